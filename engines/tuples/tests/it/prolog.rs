use super::*;

const HELPERS: &str = "
    sign(X, minus) :- X < 0, !.
    sign(0, zero) :- !.
    sign(_, plus).
    /* A cut inside a branch cuts its clause. */
    pick(X) :- (member(X, [1, 2, 3]), X > 1, ! ; X = none).
    pick(late).
    last(_, mine).";

/// `X` after a body, or `no`.
fn solved(body: &str) -> String {
    let result =
        left(&format!("{HELPERS} reaction(out(go), post, (in(go), ({body}), out(x(X))))."), "out(go)");
    result.strip_prefix("x(").and_then(|rest| rest.strip_suffix(')')).unwrap_or("no").to_owned()
}

#[test]
fn goals_mean_what_they_do_in_prolog() {
    for (body, expected) in [
        ("X is 2 + 3 * 4 - -1", "15"),
        ("X is 10 - 3 - 2 + 2 ** 3", "13"),
        (
            "A is -7 // 2, B is -7 mod 2, C is -7 rem 2, D is 7 / 2, E is - (abs(-2)), X = [A, B, C, D, E]",
            "[-3,1,-1,3.5,-2]",
        ),
        ("X = 1 + 2", "1+2"),
        ("1 + 2 =:= 3, 1 + 2 \\== 3, a \\= b, a @< b, \\+ 2 =< 1, not(fail), X = yes", "yes"),
        ("findall(S, (member(N, [-1, 0, 1]), sign(N, S)), X)", "[minus,zero,plus]"),
        ("findall(P, pick(P), X)", "[2]"),
        ("findall(A-B, (member(A, [1, 2]), (member(B, [x, y]) -> true ; B = z)), X)", "[1-x,2-x]"),
        ("findall(B, (fail -> B = a ; 1 > 2 -> B = b ; member(B, [c, d])), X)", "[c,d]"),
        ("findall(A, (member(A, [1, 2]), \\+ (!, fail), once(member(_, [p, q]))), X)", "[1,2]"),
        ("(fail -> X = a)", "no"),
        ("forall(between(1, 3, N), N > 0), \\+ forall(between(1, 3, N), N > 1), X = yes", "yes"),
        ("G = append([1], [2], X), call(G)", "[1,2]"),
        ("last([1], X)", "mine"),
        ("delete([a, b, a], a, K), delete(a, [a, b, a], K), element(1, K, E), text_concat(E, c, X)", "bc"),
        (
            "sort([c, a, c], S), msort([2, 1, 2], M), length(M, L), nth1(2, S, N), max_list(M, H), X = f(S, M, L, N, H)",
            "f([a,c],[1,2,2],3,c,2)",
        ),
        (
            "T =.. ['Orc', 1, 2], functor(T, F, A), arg(2, T, Y), T =.. P, X = f(F, A, Y, P)",
            "f('Orc',2,2,['Orc',1,2])",
        ),
        (
            "atomic_list_concat(['Orc', ' hits ', 4], A), atom_concat(a, 'b', ab), atom_length(A, L), X = A/L",
            "'Orc hits 4'/10",
        ),
    ] {
        assert_eq!(solved(body), expected, "{body}");
    }
}

#[test]
fn a_term_is_spelt_so_that_it_reads_back() {
    for text in [
        "a- -1",
        "1-(2-3)",
        "1-2-3",
        "(a,b;c->d)",
        "f((a,b),[x|T],T)",
        "-(1)",
        "\\+(a)",
        "'it\\'s'",
        "\"a \\\"b\\\"\"",
        "X is 1 mod 2",
        "(a:-b)=c",
        "[]",
        "''",
    ] {
        let term = parse(text).unwrap();
        assert_eq!(parse(&spell(&term)).unwrap(), term);
        assert_eq!(spell(&term), text.strip_prefix("(a,").map_or(text.to_owned(), |_| "a,b;c->d".into()));
    }
    assert_eq!(parse("f('abc', 'it''s')").unwrap(), parse("f(abc, 'it\\'s')").unwrap());
    assert_eq!(
        parse("'Wall'(1, 2)").unwrap(),
        "'Wall'(1, 2)".parse().unwrap(),
        "AgentSpeak reads the same term"
    );
}
