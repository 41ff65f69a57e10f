use std::collections::BTreeMap;

use super::*;

#[test]
fn each_primitive_gives_its_result() {
    let mut board = Board::new("");
    for (request, result) in [
        ("out_all([a(1), b, a(2), a(1), 7, open(X, X)])", "[a(1),b,a(2),a(1),7,open(X,X)]"),
        ("rd(a(X))", "a(1)"),
        ("rd(Anything)", "a(1)"),
        ("rdp(open(3, Y))", "open(3,3)"),
        ("inp(open(3, 4))", "failed"),
        ("nop(b)", "failed"),
        ("nop(c(X))", "c(X)"),
        ("no(b)", "waiting"),
        ("rd_all(a(_), L)", "[a(1),a(2),a(1)]"),
        ("in_all(a(1), L)", "[a(1),a(1)]"),
        ("in_all(a(1), L)", "[]"),
        ("uinp(a(X))", "a(2)"),
        ("urdp(a(X))", "failed"),
        ("in(7)", "7"),
        ("unop(b)", "failed"),
        ("unop(c)", "c"),
        ("uno(c)", "c"),
        ("uno(b)", "waiting"),
        ("no_all(b, L)", "failed"),
        ("no_all(c, L)", "[]"),
        ("get", "[b,open(X,X)]"),
        ("set([z]) ; get(L)", "[z]"),
    ] {
        assert_eq!(board.run(request), result, "{request}");
    }
}

#[test]
fn a_uniform_choice_weighs_duplicates() {
    let (mut board, mut counts) = (Board::new(""), BTreeMap::new());
    board.run("out_all([loot(gold), loot(rags), loot(rags), loot(rags)])");
    (0..2000).for_each(|_| *counts.entry(board.run("urd(loot(X))")).or_insert(0) += 1);
    assert!((430..570).contains(&counts["loot(gold)"]), "{counts:?}");
}

#[test]
fn waiting_requests_are_served_oldest_first_and_never_see_the_middle_of_a_chain() {
    let mut board = Board::new("reaction(out(x(fake)), completion, in(x(fake))).");
    let tickets = ["rd(x(A))", "in(x(A))", "in(x(A))", "no(x(_))"].map(|request| board.ask(request));
    let [Reply::Waiting(reader), Reply::Waiting(first), Reply::Waiting(second), Reply::Done(_)] = tickets
    else {
        panic!()
    };
    board.run("out(x(fake)) ; out(x(1))");
    let one = Reply::Done(parse("x(1)").unwrap());
    assert_eq!(
        [reader, first, second, first].map(|ticket| board.centres.claim(ticket)),
        [one.clone(), one, Reply::Waiting(second), Reply::Failed]
    );
    assert_eq!(board.centres.cancel(second), None);
    assert_eq!(board.run("out(x(2)) ; get"), "[x(2)]");
}

#[test]
fn a_request_with_a_repeated_variable_waits_for_a_change_that_fits() {
    let mut board = Board::new("");
    board.run("in(a(X, X)) ; in(a(Y, Y)) ; out(a(0, 1)) ; out(a(2, 2)) ; out(a(_, 3)) ; out(a(4, 4))");
    assert_eq!(board.tuples(), "a(0,1) a(4,4)");
    let Reply::Waiting(ticket) = board.ask("no(a(X, X))") else { panic!() };
    board.run("in(a(0, 1))");
    assert_eq!(board.centres.claim(ticket), Reply::Waiting(ticket));
    board.run("in(a(4, 4))");
    assert!(matches!(board.centres.claim(ticket), Reply::Done(_)));
}

#[test]
fn guards_tell_events_apart() {
    for (guards, expected) in [
        ("true", "hero here hero here"),
        ("(req, from_agent)", "hero"),
        ("(post, success, exo, intra, to_tc)", "hero"),
        ("(internal, invocation)", "here"),
        ("(endo, from_tc, completion)", "here"),
        ("failure", ""),
        ("(operation, pre, between(9, 10), before(10), after(9))", "hero"),
        ("after(10)", ""),
        ("before(9)", ""),
    ] {
        let mut board = Board::new(&format!(
            "reaction(out(e(_)), {guards}, (event_source(S), out(S))). reaction(out(e(1)), operation, out(e(2)))."
        ));
        board.wait(10);
        board.run("out(e(1)) ; in_all(e(_), _)");
        assert_eq!(board.tuples(), expected, "{guards}");
    }
}

#[test]
fn inside_a_body_probes_count_as_their_waiting_forms_and_bulk_reads_raise_nothing() {
    let text = "
        reaction(out(go), completion, (inp(a), rdp(b), nop(c), in_all(b, _), out_all([d, d]))).
        reaction(in(T), internal, out(took(T))).
        reaction(rd(T), internal, out(read(T))).
        reaction(no(T), internal, out(lacked(T))).
        reaction(in_all(_, _), true, out(never)).
        reaction(out(d), true, out(never)).
        reaction(out_all(L), internal, out(bulk(L))).";
    assert_eq!(left(text, "set([a, b]) ; out(go)"), "go d d took(a) read(b) lacked(c) bulk([d,d])");
    assert_eq!(
        left("reaction(rd_all(a(_), L), completion, out(saw(L))).", "out(a(1)) ; rd_all(a(X), Y)"),
        "a(1) saw([a(1)])"
    );
}

#[test]
fn a_body_takes_one_match_and_backtracking_undoes_nothing() {
    assert_eq!(
        left("reaction(out(go), post, (rd(n(X)), X > 1, out(found))).", "set([n(1), n(2)]) ; out(go)"),
        "n(1) n(2) go"
    );
    assert_eq!(left("reaction(out(go), post, ((out(a), fail) ; out(b))).", "out(go)"), "go a b");
}

#[test]
fn a_failure_or_an_error_cancels_tuples_reactions_and_links() {
    for ending in
        ["fail", "_ is 1 / 0", "_ is foo + 1", "out(_)", "out_s(out(x), nonsense, true)", "G = missing, G"]
    {
        let mut board = Board::new(&format!(
            "reaction(out(go), post, (in(a), out(c), out_s(out(z), true, true), set([]), far ? out(l), {ending}))."
        ));
        board.run("set([a, b]) ; out(go)");
        assert_eq!(
            [board.tuples(), board.tuples_of("far"), board.run("rdp_s(out(z), G, B)")],
            ["a b go", "", "failed"]
        );
        assert_eq!(board.problems().contains("rolled back"), ending != "fail", "{ending}");
    }
}

#[test]
fn observations_tell_the_trigger_from_the_start_of_its_chain() {
    let mut board = Board::new(
        "reaction(out(a), post, out(b)).
         reaction(out(b), internal, (event_predicate(P), event_tuple(T), event_source(S), start_predicate(SP), start_tuple(ST),
            start_source(SS), start_target(C), current_source(H), current_time(N), set([P, T, S, SP, ST, SS, C, H, N]))).",
    );
    board.wait(25);
    board.run("out(a)");
    assert_eq!(board.tuples(), "out(b) b here out(a) a hero here here 25");
}

#[test]
fn a_request_keeps_its_time_while_it_waits_and_through_a_save() {
    let mut board = Board::new("");
    board.wait(1000);
    board.here = board.centres.install(
        "late",
        &laws(
            "reaction(in(key), (post, before(30)), (event_time(E), current_time(Now), out(waited(E, Now)))).
             reaction(in(key), (post, after(30)), out(never)).
             reaction(out(waited(_, _)), between(29, 30), (event_time(E), start_time(S), out(inside(E, S)))).",
        ),
    );
    board.wait(30);
    board.run("in(key)");
    board.wait(50);
    for mut board in [board.saved_and_restored(), board] {
        board.wait(20);
        assert_eq!(board.run("out(key) ; get"), "[waited(30,100),inside(30,30)]");
    }
}

#[test]
fn a_link_is_heard_as_it_leaves_and_is_timed_by_each_centre_as_it_arrives() {
    let mut board = Board::new(
        "reaction(out(go), (operation, post), (in(go), store ? in(gem))).
         reaction(in(gem), (link_out, pre), (event_time(T), event_target(C), out(left(T, C)))).
         reaction(in(gem), (link_out, post), (event_time(T), out(back(T)))).",
    );
    board.wait(10);
    let store =
        board.centres.install("store", &laws("reaction(in(gem), post, (event_time(T), out(came(T))))."));
    board.wait(5);
    board.run("out(go)");
    board.wait(100);
    board.centres.request("dwarf".into(), store, "out(gem)".parse().unwrap()).unwrap();
    assert_eq!([board.tuples(), board.tuples_of("store")], ["left(15,store) back(115)", "came(5)"]);
}

#[test]
fn uno_waits_for_a_removal_and_the_probes_of_absence_work_in_a_body() {
    let mut board = Board::new(
        "reaction(out(go), post, (unop(x), no_all(x, L), \\+ no_all(go, _), \\+ uno(go), out(none(L)))).
         reaction(uno(T), internal, out(lacked(T))).",
    );
    board.run("out(a)");
    let Reply::Waiting(ticket) = board.ask("uno(a)") else { panic!() };
    let mut board = board.saved_and_restored();
    assert_eq!(board.run("in(a) ; out(go) ; get"), "[go,none([]),lacked(x)]");
    assert_eq!(board.centres.claim(ticket), Reply::Done("a".into()));
}

#[test]
fn a_failed_probe_of_absence_completes_with_what_it_found() {
    let text = "
        reaction(nop(a(X)), failure, out(nop(X))).
        reaction(unop(b(X)), failure, out(unop(X))).
        reaction(no_all(a(_), L), true, out(all(L))).
        reaction(out(nop(_)), (internal, failure), out(in_a_failure)).";
    assert_eq!(
        left(text, "set([a(1), a(2), b(3)]) ; nop(a(_)) ; unop(b(_)) ; no_all(a(_), _)"),
        "a(1) a(2) b(3) nop(1) in_a_failure unop(3) all([]) all([a(1),a(2)])"
    );
}

#[test]
fn a_body_is_heard_by_the_reactions_that_were_there_when_it_began() {
    let text = "
        reaction(out(go), post, (in_s(out(a), _, out(old)), out_s(out(a), internal, out(new)), out(a))).
        reaction(out(a), internal, out(old)).
        reaction(out(old), internal, out(a)).
        reaction(out_s(reaction(E, _, _)), internal, out(added(E))).";
    assert_eq!(left(text, "out(go)"), "go a added(out(a)) old a new");
}

#[test]
fn a_link_waits_at_its_target_and_completes_once_at_its_sender() {
    let mut board = Board::new(
        "reaction(out(go), (operation, post), (store ? in(gem(X)), store ? inp(nothing), var(X))).
         reaction(in(gem(X)), (link_out, inter), (event_target(C), out(got(X, C)))).
         reaction(inp(T), (link_out, failure), out(lacks(T))).",
    );
    let store = board.centres.install("store", &Laws::default());
    board.run("out(go)");
    board.centres.request("dwarf".into(), store, "out(gem(ruby))".parse().unwrap()).unwrap();
    assert_eq!(
        [board.tuples(), board.tuples_of("store"), board.problems()],
        ["go lacks(nothing) got(ruby,store)", "", ""]
    );
}

#[test]
fn reactions_are_tuples_too() {
    let mut board = Board::new("reaction(out(a), post, out(old)).");
    assert_eq!(board.run("in_s(out(a), G, B)"), "reaction(out(a),post,out(old))");
    assert_eq!(board.run("nop_s(_, _, _) ; out_s(out(n(X)), (post, exo), (Y is X * 2, out(d(Y)))) ; out(a) ; out(n(4)) ; get"), "[a,n(4),d(8)]");
    assert_eq!(board.run("set_s([reaction(out(b), pre, out(c))]) ; get_s"), "[reaction(out(b),pre,out(c))]");
    let bad = board.centres.request("hero".into(), board.here, "set_s([oops])".parse().unwrap());
    assert!(bad.is_err() && board.run("rdp_s(out(b), _, _)") != "failed");
}

#[test]
fn a_timer_repeats_by_installing_the_next() {
    let mut board = Board::new(
        "reaction(time(0), true, tick).
         tick :- current_time(Now), out(at(Now)), Next is Now + 100, out_s(time(Next), true, tick).",
    );
    board.wait(250);
    let mut restored = board.saved_and_restored();
    restored.wait(50);
    assert_eq!(
        [board.tuples(), restored.tuples()],
        ["at(0) at(100) at(200)", "at(0) at(100) at(200) at(300)"]
    );
}

#[test]
fn the_dialect_of_2004_runs() {
    let text = "
        reaction(in(ticket(_)), (pre, in_r(next(N)), M is N + 1, out_r(next(M)), out_r(ticket(N)))).
        reaction(out_r(ticket(N)), (no_r(closed), rd_r(next(_)), current_agent(A), out_r(issued(N, A)))).
        reaction(out(next(N)), (post, out_r(opened(N)))).";
    assert_eq!(left(text, "out(next(1)) ; in(ticket(X))"), "opened(1) next(2) issued(1,hero)");
    assert_eq!(left("reaction(in(a), (post, out_tc(here, b))).", "out(a) ; in(a)"), "b");
}

#[test]
fn whatever_never_ends_is_stopped_and_named_and_the_centre_goes_on() {
    for (text, named) in [
        (
            "reaction(out(go), post, out(ping)).\nreaction(out(ping), post, (in(ping), out(go))).",
            "`out(ping)` (laws.rsp:2)",
        ),
        ("reaction(out(go), post, (out(go), out(go))).", "`out(go)` (laws.rsp:1)"),
        ("reaction(out(go), post, spin). spin :- spin.", "`out(go)` (laws.rsp:1)"),
        ("reaction(out(go), post, deep). deep :- deep, nl.", "`out(go)` (laws.rsp:1)"),
        ("reaction(out(go), post, here ? out(go)).", "`out(go)` (laws.rsp:1)"),
        ("reaction(out(go), post, again). again :- out_s(time(0), true, again).", "`time(0)`"),
    ] {
        let mut board = Board::new(text);
        (board.centres.budget, board.centres.explains) = (50_000, true);
        let Reply::Waiting(ticket) = board.ask("rd(go)") else { panic!() };
        assert_eq!(board.run("out(go)"), "go");
        let problems = board.problems();
        assert!(problems.contains("did not end") && problems.contains(named), "{problems}");
        assert_eq!(board.centres.claim(ticket), Reply::Done("go".into()));
        assert_eq!([board.run("out(other) ; in(other)"), board.problems()], ["other", ""]);
    }
}

#[test]
fn a_long_chain_that_ends_is_not_stopped() {
    assert_eq!(
        left("reaction(out(n(N)), post, (N < 20000, in(n(N)), M is N + 1, out(n(M)))).", "out(n(0))"),
        "n(20000)"
    );
}

#[test]
fn a_match_among_many_costs_no_more_than_one_among_few() {
    let mut board = Board::new(
        "reaction(out(find), post, (in(cell(99, 199, _)), in(unit(at(150, _), _)), in(cell(_, _, 19998)), no(cell(_, 200, _)), out(found))).",
    );
    let unit = Symbol::new("unit");
    let tuples = (0..20_000).flat_map(|n| {
        [
            Term::literal("cell", (n / 200, n % 200, n)),
            Term::literal(unit, (Term::literal("at", (n % 200, n)), n)),
        ]
    });
    board.centres.request(unit, board.here, Request::new(Primitive::OutAll, Term::list(tuples))).unwrap();
    board.centres.budget = 100;
    assert_eq!([board.run("out(find) ; rdp(found)"), board.problems()], ["found", ""]);
}
