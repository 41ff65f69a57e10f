use super::*;

fn stopped(text: &str) -> String {
    let mut agent = start(text);
    agent.step_limit = 1_000_000;
    let problem = run_all(&mut [agent], 3_000_000).unwrap_err();
    assert!(problem.excerpt.is_some(), "{problem}");
    problem.message
}

#[test]
fn endless_programs_are_stopped_and_named() {
    for (text, message) in [
        ("!a. +!a <- !a.", "still at work"),
        ("!a. +!a <- .wait(1000); !a.", "still at work"),
        ("!a. +!a <- while (true) {}.", "still at work"),
        ("!a. +!a <- .print(a); !a.", "still at work"),
        ("!a. +!a <- !a; .print(back).", "recursion is too deep"),
        ("!a. +!a <- !!a; !!a; !!a; !!a.", "more than 1000000 events"),
        ("p :- p & q. !a. +!a : p.", "recursion is too deep"),
        ("p :- not p. !a. +!a : p.", "recursion is too deep"),
        ("p :- .count(p) > 0. !a. +!a : p.", "recursion is too deep"),
        ("p :- p. !a. +!a : p.", "more work than its limit"),
        ("!a. +!a : .range(X, 0, 1e18) & X < 0.", "more work than its limit"),
        ("!a(x). +!a(X) <- !a(f(X)).", "nested deeper"),
        ("!a(X). +!a(X) <- !a(X + 1).", "nested deeper"),
        ("!a(x). +!a(X) <- !a(f(X, X)).", "more parts"),
        ("!a([x]). +!a(X) <- .concat(X, X, Y); !a(Y).", "more parts"),
        (r#"!a("x"). +!a(X) <- .concat(X, X, Y); !a(Y)."#, "more parts"),
        ("!a. +!a <- .findall(X, .range(X, 1, 1999), L); for (.sublist(S, L)) {}.", "more memory"),
        ("!a(_). +!a([x | R]) <- !b(R). +!b([x | R]) <- !a(R); true.", "more memory"),
        ("!a(0). +!a(N) <- .findall(f(X), .range(X, 1, 9999), L); +b(N, L); !a(N + 1).", "more memory"),
        (
            "p(L) :- .reverse(L, M) & p(M) & M > 1. !a. +!a : .findall(X, .range(X, 1, 99999), L) & p(L).",
            "more memory",
        ),
        (
            "t(0, x). t(N, f(Y, Y)) :- t(N - 1, Y). !a. +!a : t(60, A) & t(60, B) & A = B.",
            "more work than its limit",
        ),
    ] {
        assert!(stopped(text).contains(message), "{text}: {}", stopped(text));
    }
}

#[test]
fn a_long_name_counts_toward_a_terms_size() {
    let text = format!("!a. +!a <- .findall({}, .range(X, 1, 99999), L); .print(L).", "a".repeat(9999));
    assert!(stopped(&text).contains("more parts"));
}

#[test]
fn an_agent_that_hoards_over_many_thoughts_loses_its_hoard_and_keeps_its_rules() {
    for hoard in ["+b(N, [N, N, N])", "!!rest(N)", ".send(other, tell, b(N))"] {
        let mut agent = start(&format!(
            "fine :- true. !a(0). +!a(N) <- {hoard}; !a(N + 1). +!rest(_) <- .wait(9999). +!check : fine <- .print(ok)."
        ));
        agent.memory_limit = 100_000;
        agent.meet("other".into());
        let problem = (0..1000).find_map(|_| agent.think(Duration::ZERO, 50, &mut ()).err()).unwrap();
        assert!(problem.message.contains("more memory"), "{problem}");
        assert_eq!((agent.beliefs().count(), agent.drain_mail().count()), (0, 0));
        agent.adopt("check".into()).unwrap();
        assert_eq!(think(&mut agent, 0), ["ok"]);
    }
}

#[test]
fn the_others_go_on_after_an_intention_passes_a_limit() {
    let mut agent = start("p :- p. !a. !b. @[atomic] +!a <- ?p. +!b <- .print(b).");
    agent.step_limit = 1000;
    assert!(agent.think(Duration::ZERO, 100, &mut ()).is_err());
    assert_eq!(think(&mut agent, 0), ["b"]);
}

#[test]
fn tail_calls_take_constant_space() {
    for text in [
        "!a(0). +!a(N) <- !a(N + 1).",
        "!go. +!go <- !a(0, R); .print(R). +!a(N, R) <- if (N >= 0) { S = R; !a(N + 1, S) }.",
        "!a(_). +!a(X) <- X = 1; !a(_).",
        "!ping. +!ping <- !pong. +!pong <- !ping.",
        "!a. +!a <- .fail. -!a <- !a.",
        "n(0). +n(N) <- -+n(N + 1).",
    ] {
        let mut agent = start(text);
        let held = allocation_counter::measure(|| {
            assert_eq!(agent.think(Duration::ZERO, 200_000, &mut ()), Ok(Thought::Busy))
        });
        assert!(held.bytes_max < 100_000, "{text}: {held:?}");
    }
}

#[test]
fn long_lists_and_deep_recursion_within_the_limits_work() {
    let text = "sum([], 0). sum([H | T], S) :- sum(T, R) & S = R + H.
        copy([], []). copy([H | T], [H | U]) :- copy(T, U).
        even(N) :- N == 0 | not even(N - 1).
        !go. +!go <- .findall(X, .range(X, 1, 50000), L); ?sum(L, S); ?copy(L, C); C == L; ?even(5000); !down(50000, D);
            !nest(990, x, T); +kept(T); .term2string(T, Text); .print(S, \" \", D, \" \", .length(Text)).
        +!down(0, 0). +!down(N, D) <- !down(N - 1, E); D = E + 1.
        +!nest(0, T, T). +!nest(N, T, U) <- !nest(N - 1, f(T), U).";
    assert_eq!(run(text), ["1250025000 50000 2971"]);
}

#[test]
fn thinking_resumes_where_the_budget_ran_out() {
    let mut agent = start("!a(0). +!a(N) <- .print(N); !a(N + 1).");
    let mut lines = Vec::new();
    for _ in 0..50 {
        assert_eq!(agent.think(Duration::ZERO, 10, &mut ()), Ok(Thought::Busy));
        let printed: Vec<_> = agent.drain_output().map(said).collect();
        assert!(printed.len() <= 5);
        lines.extend(printed);
    }
    assert!(lines.len() > 20 && lines.iter().enumerate().all(|(index, line)| *line == index.to_string()));
}

/// What it prints after it has done a step for each `I` from 1 to `count`, and then once more for 1.
fn after_each(count: u32, step: &str) -> Vec<String> {
    run(&format!(
        "!go. +!go <- for (.range(I, 1, {count})) {{ {step} }}; I = 1; {step}; .print(ok). -!go[error_msg(M)] <- .print(M)."
    ))
}

#[test]
fn what_an_agent_may_hold_is_counted_and_a_repeat_takes_no_room() {
    for (step, most, message) in [
        (".df_register(s(I))", 256, "the limit is 256 services"),
        (".df_subscribe(s(I))", 256, "the limit is 256 subscriptions"),
        (".namespace_set_prop(n, I, a)", 4096, "the limit is 4096 properties of namespaces"),
    ] {
        assert_eq!([after_each(most, step), after_each(most + 1, step)], [["ok"], [message]]);
    }
    assert!(after_each(1, &format!(".df_register({})", "a".repeat(1001)))[0].contains("limit of 1000 bytes"));
}

#[test]
fn work_that_grows_with_a_list_or_with_what_is_held_is_counted() {
    let list = ".findall(X, .range(X, 1, 500), L)";
    for body in [
        format!("{list}; .count(.sublist([a | _], L), _)"),
        format!("{list}; for (.range(I, 1, 200)) {{ .namespace_set_prop(n, k(L, I), a) }}"),
        "for (.range(I, 1, 256)) { .df_subscribe(s(I)) }; for (.range(_, 1, 1000)) { .df_deregister(a) }"
            .to_owned(),
    ] {
        assert!(run_all(&mut [start(&format!("!go. +!go <- {body}."))], 200_000).is_err(), "{body}");
    }
    let lengths =
        ".prefix(P, L); .suffix(S, L); .sublist(U, L); .print(.length(P) + .length(S) + .length(U))";
    assert_eq!(run(&format!("!go. +!go <- .findall(X, .range(X, 1, 3000), L); {lengths}.")), ["9000"]);
}
