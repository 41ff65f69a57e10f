use super::*;

#[test]
fn arithmetic() {
    assert_body_prints(
        r#".print([math.sin(math.pi / 2), math.cos(0), math.tan(0), math.asin(1) * 2, math.acos(1), math.atan(0)]);
        .print([math.log(math.e), math.mean([1, a, 2]), math.median([9, 1, 4, 2]), math.std_dev([1, 3, 5])])"#,
        "[1,1,0,3.141592653589793,0,0] / [1,1.5,3,2]",
    );
}

#[test]
fn slices_come_longest_first() {
    assert_body_prints(
        r#".findall(X, .prefix(X, [a, b]), P); .findall(X, .suffix(X, "ab"), S); .findall(X, .sublist(X, [a, b, c]), L);
        .print(P, S, L); .sublist([b, Y], [a, b, c]); .prefix([a | T], [a, b]); .print(Y, T); not .prefix([b], [a, b]);
        .prefix("", ""); .suffix([a, b, c], [b, c])"#,
        r#"[[a,b],[a],[]]["ab","b",""][[a,b,c],[a,b],[a],[b,c],[b],[c],[]] / c[b] / ia_failed"#,
    );
}

#[test]
fn deleting_and_counting() {
    assert_body_prints(
        r#".delete(1, 3, "abcd", A); .delete(1, 9, "abcd", B); .delete(1, 9, [a, b, c], C); .delete("[0-9]+", "a12b3", D);
        .delete(f(X), [f(1), g, f(2), f(1)], E); .findall(I, .range(I, 1.5, 3.9), F); .print([A, B, C, D, E, X, F]);
        .max(V, .member(V, [2, 7, 3]), G); .min(V * 2, .member(V, [2, 7]), H); .print(G, H)"#,
        r#"["ad","abcd",[a],"ab",[g,f(2)],X,[1,2,3]] / 74"#,
    );
}

#[test]
fn strings() {
    assert_body_prints(
        r#".substring(a(10, 20), A, 5); .substring("hello", B, 1, 3); .substring("20)", a(10, 20), 5, End);
        .replace("a-1 b-2", "([a-z])-([0-9])", "$2$1", C); .print([A, B, End, C]); N = "x"; .puts("is #{N} #{n} #{");
        .puts("<#{N}>", D); .print(D); .log(info, a, 1); .log(fine, b); .substring("abc", _, 5)"#,
        r#"["20)","el",7,"1a 2b"] / is x n #{ / <x> / a1 / wrong_arguments"#,
    );
}

#[test]
fn printf_rounds_and_pads_as_java_does() {
    assert_body_prints(
        r#".printf("%08.0f|%10.3f|%-4s|%+d|%,d|%x|%b|%%", 461012, math.pi, ab, 3, 1234567, 255, false);
        .printf("%.2f %.2f %.1f %.2e %05d", 0.125, 2.675, 99.96, 9995, -42); .printf("%d", 1.5)"#,
        "00461012|     3.142|ab  |+3|1,234,567|ff|false|% / 0.13 2.68 100.0 1.00e+04 -0042 / wrong_arguments",
    );
}

#[test]
fn literals_are_taken_apart_and_annotated() {
    assert_body_prints(
        r#"n::~f(1)[x] =.. A; f(1) =.. [B, _, _]; C =.. [n, g, [1], [y]]; D =.. [h, [2]]; .print([A, B, C, D]);
        .add_annot([a, b[x]], y, E); .add_nested_source(a[source(cy)], ann, F); .remove_source_annot(F, G);
        .copy_term(f(X, X, Y), f(1, H, 2)); .eval(I, X = 1 & Y = 2); .eval(J, 1 > 2); .print([E, F, G, H, X, I, J]);
        .findall(T, .type(b, T), K); .findall(T, .type(_, T), L); .print(K, L); .internal_action({ .print }); not .internal_action(a);
        (P & Q) = (a & b & c); .print(Q)"#,
        "[[n,~f,[1],[x]],f,n::g(1)[y],h(2)] / [[a[y],b[x,y]],a[source(ann)[source(cy)]],a,1,X,true,false] / \
         [atom,literal,ground][free] / (b & c)",
    );
}

#[test]
fn a_name_that_begins_with_an_underscore_is_new_each_time_unless_it_is_a_number() {
    assert_body_prints("f(_X, _X) = f(1, 2); .print(a); f(_1, _1) = f(1, 2)", "a / constraint_failed");
}

#[test]
fn a_failure_can_be_annotated() {
    assert_prints(
        r#"!go. +!go <- X = 3; .fail(error(no_ammo), error_msg("empty"), left(X)).
        -!go[error(no_ammo), error_msg(M), left(N)] <- .print(M, N)."#,
        "empty3",
    );
}

#[test]
fn chance_and_time_come_from_the_seed_and_the_agents_clock() {
    assert_body_prints(
        r#".random([a], A); .findall(X, .random([b], X, 3), B); .random(Y, 0) & Y > 0.9; .count(.random(_, 4), C);
        .set_random_seed(7); .random(D); .set_random_seed(7); D == math.random; .print(A, B, C);
        .wait(59 * 86400000 + 3723004); .date(YY, MM, DD); .time(H, M, S, MS); .print([YY, MM, DD, H, M, S, MS]);
        T = system.time; .nano_time(N); .print(N / T)"#,
        "a[b,b,b]4 / [1970,3,1,1,2,3,4] / 1000000",
    );
}

#[test]
fn beliefs_can_be_asked_for_by_a_variable() {
    assert_prints(
        "a[source(cy)]. b. n::b. r :- b. !go. +!go <- .findall(X, X[source(cy)], A); .findall(N, N::b, B);
        .findall(N, .namespace(N), C); not .belief(r); .assertz(c(1)); .asserta(c(2)); .findall(X, .belief(c(X)), D);
        .namespace_set_prop(n, k, 1); .namespace_get_prop(n, K, V); .namespace_get_prop(n, j, W, 0);
        .abolish(n::_); not n::b; .print(A, B, C, D, K, V, W).",
        "[a][default,n][default,n][2,1]k10",
    );
}

#[test]
fn sets_queues_and_maps_change_in_place() {
    assert_body_prints(
        r#".set.create(S); .set.add_all(S, [b, 5, a, b]); .set.copy(S, T); .set.remove(S, b); .set.intersection(T, [b, 5]);
        .print(S, f(T), .length(S)); .member(a, S); .findall(X, .member(X, S), L); .type(S, set); .print(L);
        .queue.create(Q, priority); .queue.add_all(Q, [3, 1, 2, 1]); .queue.remove(Q, H); .print(H, Q);
        .queue.create(R); .queue.add(R, b); .queue.add(R, a); .queue.head(R, b); .queue.clear(R); .empty(R);
        .map.create(M); .map.put(M, b, 1); .map.put(M, a, 2); .map.put(M, b, 3); .map.get(M, c, D, 0); .print(M, D);
        .map.remove(M, a, V); .findall(K - W, .map.key(M, b) & K = 9 & .map.value(M, W), N); .print(V, N); .set.add(M, 1)"#,
        "{5,a}f({5,b})2 / [5,a] / 1[1, 2, 3] / {a->2,b->3}0 / 2[6] / wrong_arguments",
    );
}

#[test]
fn explaining_a_context_leaves_its_collections_alone() {
    assert_prints(
        "!go. +!go <- .queue.create(Q); .queue.add_all(Q, [1, 2, 3]); !take(Q); .print(Q).
        +!take(Q) : .queue.remove(Q, 0). +!take(Q) : .queue.remove(Q, X) <- .print(X).",
        "2 / [3]",
    );
}

#[test]
fn collections_that_nothing_holds_are_freed() {
    let mut agent = start(
        "!go. +!go <- .set.add(Kept, 1); .map.create(M); .map.put(M, a, Kept); +held(M); !!churn(20000).
        +!churn(0) : held(M) & .map.get(M, a, S) <- .print(S). +!churn(N) <- .set.add(S, N); !churn(N - 1).",
    );
    agent.memory_limit = 1 << 20;
    assert_eq!(run_all(&mut [agent], 10_000_000).unwrap(), ["{1}"]);
}

#[test]
fn a_dotted_name_of_the_users_own_is_the_hosts() {
    struct Log;
    impl Host for Log {
        type Context<'a> = Vec<f64>;
    }
    let text = "!go. +!go <- my.Plot.add(my.twice(2) + 1); A = my.Plot.add(7); A.";
    let words = Vocabulary::<Log>::new().action("my.Plot.add(X)", "", |log, (x,): (f64,)| log.push(x)).query(
        "my.twice(X, Y)",
        "",
        |_, (x,): (f64,)| Some((2.0 * x,)),
    );
    let (program, mut log) = (Program::compile(&[Source::new("bob", text)], &words).unwrap(), Vec::new());
    run_together(&mut [program.start("bob", Seed(1))], 1000, &mut log, |_, it| panic!("{it:?}")).unwrap();
    assert_eq!(log, [5.0, 7.0]);

    let refusal =
        Program::compile(&[Source::new("bob", "+!a : my.Plot.add(1) <- my.Plot.ad(1).")], &words).err();
    let refusal = refusal.unwrap().to_string();
    assert!(
        refusal.contains("only be a step") && refusal.contains("did you mean `my.Plot.add`"),
        "{refusal}"
    );
    let alone = compile("!go. +!go <- my.act(1). -!go <- .print(failed).").unwrap();
    assert_eq!(alone.warnings()[0].message, "there is no action `my.act`");
    assert_eq!(run_both_ways(&[("bob", alone)]), ["failed"]);
}
