//! Guards that are Prolog goals.

use super::*;

#[test]
fn a_guard_is_any_goal_over_the_event_the_helpers_and_the_tuples() {
    for (guards, expected) in [
        ("(post, N > 1)", "2 3"),
        ("(odd(N), post)", "1 3"),
        ("(post, (N = 1 ; N = 2))", "1 2"),
        ("(post, \\+ member(N, [1, 3]))", "2"),
        ("(post, rd(limit(L)), N >= L)", "2 3"),
        ("(pre, no(n(1)))", "1"),
        ("((failure ; invocation), event_source(hero), N == 3)", "3"),
        ("(post, T is 2 - N, after(T))", "3"),
        ("fail", ""),
    ] {
        let text = format!("reaction(out(n(N)), {guards}, out(N)). odd(N) :- N mod 2 =:= 1.");
        let requests = "out(limit(2)) ; out(n(1)) ; out(n(2)) ; out(n(3)) ; in_all(n(_), _) ; in(limit(_))";
        assert_eq!(left(&text, requests), expected, "{guards}");
    }
}

#[test]
fn a_guard_sees_the_centre_at_the_instant_of_its_event_and_raises_nothing() {
    let text = "
        reaction(out(go), post, (out(a), out(b))).
        reaction(out(go), (post, no(a)), out(before_the_first_body)).
        reaction(out(a), (rd(a), no(b)), out(between)).
        reaction(out(a), (rd(a), rd(b)), out(never)).
        reaction(rd(_), true, out(never)).";
    assert_eq!(left(text, "out(go)"), "go a b before_the_first_body between");
}

#[test]
fn timers_and_added_reactions_have_them_too_and_keep_them_through_a_save() {
    let mut board =
        Board::new("reaction(time(5), rd(armed), out(bang)). reaction(time(5), no(armed), out(never)).");
    board.run("out(armed) ; out_s(out(n(N)), (post, N > 1), out(big(N)))");
    let mut board = board.saved_and_restored();
    board.wait(5);
    assert_eq!(board.run("out(n(1)) ; out(n(2)) ; get"), "[armed,bang,n(1),n(2),big(2)]");
}

#[test]
fn the_body_does_not_get_a_guards_bindings_and_is_warned() {
    let text = "reaction(out(go), (post, rd(n(X))), (var(X), out(fresh))).";
    assert_eq!(left(text, "out(n(1)) ; out(go)"), "n(1) go fresh");
    assert!(laws(text).warnings()[0].message.contains("gives to `X`"));
    assert_eq!(laws("reaction(out(n(X)), X > 1, out(X)).").warnings(), []);
}

#[test]
fn why_not_names_the_goal_that_failed_with_its_values() {
    for request in ["out(hit(3))", "out(swing)"] {
        let mut board = Board::new(
            "reaction(out(hit(D)), (post, rd(armour(A)), D  >  A), out(hurt)).
             reaction(out(swing), post, out(hit(3))).",
        );
        board.centres.explains = true;
        board.run(&format!("out(armour(5)) ; {request}"));
        let (_, decision) = board.centres.drain_decisions().last().unwrap();
        let option = &decision.options[0];
        assert_eq!((option.status, option.condition.as_deref()), (Status::Blocked, Some("D > A")));
        assert_eq!(option.reason, "its guard `D > A` is false, with D = 3, A = 5");
        assert!(board.tuples().ends_with("hit(3)"));
    }
}

#[test]
fn explaining_a_guard_of_chance_changes_no_draw() {
    let text = "reaction(out(go), (post, rand_int(4, A), rand_int(4, B), A < B), out(won)).";
    let tuples = left(text, &["out(go)"; 30].join(" ; "));
    assert!((3..25).contains(&tuples.matches("won").count()), "{tuples}");
}

#[test]
fn an_error_or_a_change_makes_a_guard_false_and_spares_the_body_that_raised_its_event() {
    for (guard, expected) in [("X > 1", "`a` is not a number"), ("take", "cannot use `in`")] {
        let mut board = Board::new(&format!(
            "reaction(out(go), post, out(n(a))).\nreaction(out(n(X)), {guard}, out(never)). take :- in(go)."
        ));
        assert_eq!(board.run("out(go) ; get"), "[go,n(a)]");
        let problems = board.problems();
        assert!(problems.contains(expected) && problems.contains("laws.rsp:2"), "{problems}");
    }
}

#[test]
fn an_endless_guard_is_stopped_and_named() {
    for (request, explains) in [("out(a)", false), ("out(go)", false), ("out(go)", true)] {
        let mut board =
            Board::new("reaction(out(go), post, out(a)).\nreaction(out(a), spin, true). spin :- spin.");
        (board.centres.budget, board.centres.explains) = (20_000, explains);
        board.run(request);
        let problems = board.problems();
        assert!(problems.contains("did not end") && problems.contains("`out(a)` (laws.rsp:2)"), "{problems}");
        assert_eq!([board.run("out(other)"), board.problems()], ["other", ""]);
    }
}
