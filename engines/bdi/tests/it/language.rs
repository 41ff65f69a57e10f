use super::*;

#[track_caller]
fn assert_body(body: &str, expected: &str) {
    assert_prints(&format!("coin(1). coin(2). !go. +!go <- {body}. -!go[error(E)] <- .print(E)."), expected);
}

#[test]
fn arithmetic_waits_for_its_variables() {
    assert_body(
        "X = Y * 2 + 1; .print(X); Y = 3; .print(X); .print(a + 1, -7 div 2, 7 mod -4)",
        "((Y*2)+1) / 7 / NaN-33",
    );
    assert_body(
        "L = [1 | T]; N = .length(L); T = [2]; .print(N, math.round(-0.5), 1e-5, -1 / 0)",
        "201.0E-5-Infinity",
    );
    assert_prints(
        "len([], 0). len([_ | T], N + 1) :- len(T, N). !go. +!go : len([a, b], N) <- .print(N).",
        "2",
    );
}

#[test]
fn functions_that_read_beliefs_work_wherever_a_term_does() {
    assert_body(
        ".print(f([.count(coin(_)) + 1])); .findall(.count(coin(D) & D <= C), coin(C), L); .print(L)",
        "f([3]) / [1,2]",
    );
    assert_prints(
        "p(1). n(.count(p(_))) :- true. !go(.count(p(_)) * 5). +!go(X) : n(N) <- .print(X + N).",
        "6",
    );
    assert_body(".findall(math.random(9), coin(_), [A, B]); A \\== B; .print(different)", "different");
}

#[test]
fn a_variable_can_be_a_goal_a_belief_a_formula_or_a_trigger() {
    assert_body("B = gem(3); +B[shiny]; ?gem(X)[shiny]; -B; .print(X, .count(B))", "30");
    assert_body("F = (coin(X) & X > 1); ?F; .print(X); A = .print(hi); A", "2 / hi");
    assert_prints("!a(1). +!G[source(S)] <- .print(G, S).", "a(1)self");
    assert_prints(
        "!a. +!a <- G = b(X); !G; .print(X). +!b(_) <- .fail. -!G : G = b(2).",
        "warning: an intention is dropped: no plan for `-!b(X)` applies",
    );
    assert_prints("!a. +!a <- +~p(1). +~B <- .print(B).", "p(1)");
}

#[test]
fn a_query_pairs_its_annotations_in_every_way() {
    assert_body("+b[source(x), source(y), n(1)]; .findall(S, b[source(S)], L); .print(L)", "[x,y]");
    assert_body(
        "f(p[a, b]) = f(p[b, a, c]); p[X | R] = p[a, b]; .print(X, R); X = f(X)",
        "a[b] / constraint_failed",
    );
    assert_body("X = f(X)", "constraint_failed");
}

#[test]
fn loops_restore_their_bindings() {
    assert_body(
        "while (coin(C)) { -coin(C); Y = C; .print(Y) } Y = done; .print(C, Y)",
        "1 / 2 / C<no-value>done",
    );
    assert_prints(
        "!go. +!go <- for (.range(I, 5, 1, -2)) { !half(I, H); .print(H) }. +!half(I, I / 2).",
        "2.5 / 1.5 / 0.5",
    );
    assert_prints(
        "!go. +!go <- for (.member(X, [1, 2])) { !try(X) }. +!try(X) <- for (.range(Y, 1, 3)) { Y < X }. -!try(X) <- .print(X).",
        "1 / 2",
    );
}

#[test]
fn lists_sets_and_strings() {
    assert_body(
        ".union([b, a], [a, 1], U); .intersection([c, b, b], [b], I); .difference([c, a], [a], D); .print(U, I, D)",
        "[1,a,b][b][c]",
    );
    assert_body(
        r#".findall(P, .substring("aa", "aaaé aa", P), L); .reverse("abc", R); .nth(1, "xy", N); .print(L, R, N)"#,
        "[0,1,5]cbay",
    );
    assert_body(
        r#".term2string(T, "f(X, X)"); T = f(1, Y); ~q(1) =.. L; .print(Y, L)"#,
        "1[default,~q,[1],[]]",
    );
    assert_body(".nth(2, [a], _)", "wrong_arguments");
    assert_body(".range(4, 0, 9, 2); not_here", "action_failed");
}

#[test]
fn a_misused_internal_action_in_a_context_is_false_and_warns() {
    assert_prints(
        "!go. +!go : .sort(3, _). +!go <- .print(next).",
        "next / warning: argument 1 of `.sort` must be a list, but it is `3`",
    );
}

#[test]
fn a_handler_hears_where_and_gives_its_bindings_to_the_caller() {
    assert_prints(
        "!go. +!go <- !get(X); .print(X).\n+!get(X) <- X = 1; +b.\n+b <- Y = 2; Y > 3.
         -!get(X)[code(C), code_line(L), code_src(S)] <- .print(C, L, S); X = spare.",
        "(2 > 3)3bob.asl / spare",
    );
    assert_prints("!go. +!go <- ?p(X); .print(X). +?p(_) <- .fail. -?p(7).", "7");
    assert_prints("!go. +!go <- !!lost; .print(on). -!lost[error(E)] <- .print(E).", "on / no_relevant");
}

#[test]
fn goals_can_be_ended_from_inside_and_while_queued() {
    assert_prints("!a. +!a <- !b; .print(a). +!b <- !c; .print(b). +!c <- .succeed_goal(b); .print(c).", "a");
    assert_prints(
        "!a. +!a <- !b; .print(a). +!b <- .fail_goal(b); .print(b). -!b <- .print(fell).",
        "fell / a",
    );
    assert_prints("!a. !z. @x[atomic] +!a <- .drop_intention(a); .print(a). +!z <- .print(z).", "z");
    assert_prints("!a. @x[atomic] +!a <- !!b; .fail_goal(b). +!b <- .print(b). -!b <- .print(fell).", "fell");
    assert_prints(
        "!spin(0). !stop. +!spin(N) <- !spin(N + 1). +!stop : .intend(spin(_)) <- .drop_intention(spin(_)); .print(done).",
        "done",
    );
}

#[test]
fn an_atomic_plan_holds_the_others_up_even_while_it_waits() {
    assert_prints(
        "!a. !b. @[atomic] +!a <- .wait(50); .print(a1); .fail. +!b <- .print(b).",
        "a1 / warning: an intention is dropped: `.fail` failed / b",
    );
}

#[test]
fn waits_bind_what_they_hear_and_tell_the_time() {
    assert_prints(
        "!a. !b. +!a <- .wait({+!ring(X)}); .wait(never, 30, T); .print(X, T); .wait(not .intend(b), 500, U); .print(U).
         +!b <- .wait(5); !ring(7); .wait(100); ++tick. +!ring(_).",
        "730 / 70",
    );
    assert_eq!(run("!a. !b. +!a : not done <- !a. +!a <- .print(out). +!b <- .wait(3); +done."), ["out"]);
}

#[test]
fn indexed_beliefs_answer_as_a_plain_list_does() {
    let (mut dice, mut model, mut body, mut expected) =
        (Seed(7).stream(), Vec::new(), String::new(), Vec::new());
    for round in 0..3000 {
        let fact = [dice.below(12), dice.below(4), dice.below(30)];
        let free = [0; 3].map(|_| dice.chance(0.5));
        let fits = |held: &[usize; 3]| (0..3).all(|at| free[at] || held[at] == fact[at]);
        let pattern = [0, 1, 2].map(|at| if free[at] { "_".to_owned() } else { fact[at].to_string() });
        let (pattern, [a, b, c]) = (format!("p({}, f({}), {})", pattern[0], pattern[1], pattern[2]), fact);
        match dice.below(if round / 500 % 2 == 0 { 12 } else { 6 }) {
            0 if dice.chance(0.1) => {
                body += &format!(".abolish({pattern});");
                model.retain(|held| !fits(held));
            }
            0..=2 => {
                body += &format!("-{pattern};");
                model.iter().position(fits).map(|at| model.remove(at));
            }
            3 => {
                body += &format!("for (Q = {pattern}) {{ .findall(Q, Q, L); .print(L, .count({pattern})) }}");
                let found: Vec<_> = model
                    .iter()
                    .filter(|held| fits(held))
                    .map(|[a, b, c]| format!("p({a},f({b}),{c})"))
                    .collect();
                expected.push(format!("[{}]{}", found.join(","), found.len()));
            }
            side => {
                body += &format!("+{}p({a}, f({b}), {c});", if side % 2 == 0 { ">" } else { "" });
                if !model.contains(&fact) {
                    model.insert(if side % 2 == 0 { model.len() } else { 0 }, fact);
                }
            }
        }
    }
    assert_eq!(run(&format!("!go. +!go <- {body} true.")), expected);
}

#[test]
fn rules_keep_their_place_among_indexed_facts() {
    let facts: String = (0..20).map(|n| format!("p({}, {n}). ", n % 10)).collect();
    assert_prints(
        &format!(
            "p(_, first). {facts} p(K, last) :- K < 5. !go. +!go <- +p(3, new); .findall(V, p(3, V), L); .print(L)."
        ),
        "[new,first,3,13,last]",
    );
}
