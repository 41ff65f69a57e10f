//! Centres with arguments and nodes in their names.

use super::*;

const CHAIR: &str = "
    reaction(out(hungry), (operation, post),
        (in(hungry), current_target(chair(L, R)@localhost:'20504'), pantry@localhost:'20505' ? in(pair(L, R)))).
    reaction(in(pair(_, _)), (link_out, post), out(eating)).
    reaction(in(eating), (operation, post), (current_target(chair(L, R)@_), pantry@localhost:20505 ? out_all([fork(L), fork(R)]))).";

const PANTRY: &str = "
    reaction(in(pair(L, R)), (link_in, pre), (out(wants(L, R)), deal)).
    reaction(out_all(_), post, deal).
    deal :- rd_all(wants(_, _), All), forall(member(wants(L, R), All), give(L, R)).
    give(L, R) :- rd(fork(L)), rd(fork(R)), !, in(fork(L)), in(fork(R)), in(wants(L, R)), out(pair(L, R)).
    give(_, _).";

impl Board {
    fn run_at(&mut self, centre: &str, requests: &str) -> String {
        self.here = centre.into();
        self.run(requests)
    }
}

#[test]
fn philosophers_at_chairs_of_their_own_all_eat_and_never_beside_a_neighbour() {
    for (pantry, warnings) in [("pantry@localhost:20505", 0), ("pantry", 1)] {
        let mut board = Board::new("");
        let chairs: Vec<String> = (0..5).map(|left| format!("chair({left}, {})", (left + 1) % 5)).collect();
        chairs.iter().for_each(|chair| _ = board.centres.install(chair, &laws(CHAIR)));
        board.centres.install(pantry, &laws(PANTRY));
        board.run_at(pantry, "set([fork(0), fork(1), fork(2), fork(3), fork(4)])");
        chairs.iter().for_each(|chair| _ = board.run_at(chair, "out(hungry)"));
        assert_eq!(board.problems().matches("stands in").count(), warnings);
        for expected in [&[0, 2][..], &[1, 4], &[3]] {
            board = board.saved_and_restored();
            let eating: Vec<usize> = (0..5).filter(|&at| board.tuples_of(&chairs[at]) == "eating").collect();
            assert_eq!(eating, expected);
            eating.iter().for_each(|&at| _ = board.run_at(&chairs[at], "in(eating)"));
            assert_eq!(board.problems(), "");
        }
        assert_eq!(board.tuples_of(pantry).matches("fork").count(), 5);
    }
}

#[test]
fn every_spelling_of_an_address_finds_one_centre() {
    for (installed, linked) in [
        ("b", "b@localhost"),
        ("b", "b@'127.0.0.1':'20504'"),
        ("b@localhost:20504", "b"),
        ("room(1, 'A')", "room(1,'A')@localhost:20504"),
        ("b@10.0.0.7:9", "b@'10.0.0.7':'9'"),
        ("'My b'@'Far':'9'", "'My b'@far:9"),
        ("b@far:9", "'b@far:9'"),
    ] {
        let mut board = Board::new(&format!("reaction(out(go), (operation, post), {linked} ? out(got))."));
        board.centres.install(installed, &Laws::default());
        board.run("out(go)");
        assert_eq!([board.tuples_of(installed), board.problems()], ["got", ""], "{linked}");
    }
}

#[test]
fn a_centre_on_another_node_is_another_centre() {
    for (links, made) in [
        ("b@far:20504 ? out(x)", "b@far"),
        ("here@localhost:20505 ? out(x)", "here@localhost:20505"),
        ("b ? nop(y), b@localhost:20505 ? out(x)", "b@localhost:20505"),
        ("placed@localhost:20505 ? out(x)", "placed@localhost:20505"),
    ] {
        let mut board = Board::new(&format!("reaction(in(go), post, ({links}))."));
        let locals = ["here", "b", "placed@localhost:20504"];
        locals[1..].iter().for_each(|name| _ = board.centres.install(name, &Laws::default()));
        board.run("out(go) ; in(go)");
        assert_eq!(
            (locals.map(|name| board.tuples_of(name)).concat(), board.tuples_of(made)),
            ("".into(), "x".into())
        );
        assert!(board.problems().contains("which is no centre: it is made"), "{links}");
    }
}

#[test]
fn an_observation_gives_the_name_in_the_form_that_is_asked_for() {
    for (name, goal, expected) in [
        ("a", "current_target(X)", "a"),
        ("a", "current_target(N@H:P), X = [N, H, P]", "[a,localhost,'20504']"),
        ("a", "current_target(Me), Me = X@_", "a"),
        ("a", "event_target(X@localhost:20504)", "a"),
        ("a", "start_target(a@localhost), current_source(a), X = yes", "yes"),
        ("a(7)", "current_target(a(X))", "7"),
        ("a@localhost:20504", "current_target(X)", "a@localhost:'20504'"),
        ("a(7)@far:9", "event_target(X)", "a(7)@far:'9'"),
        ("a@far:9", "\\+ event_target(a), \\+ event_target(_@localhost:_), X = yes", "yes"),
        ("a", "this ? out(n(1)), this@localhost ? in(n(X))", "1"),
    ] {
        let mut board = Board::new("");
        board.centres.install(name, &laws(&format!("reaction(in(go), post, ({goal}, out(x(X)))).")));
        let found = board.run_at(name, "out(go) ; in(go) ; rdp(x(_))");
        assert_eq!([found, board.problems()], [format!("x({expected})"), String::new()], "{goal}");
    }
}

#[test]
fn a_reply_reaches_the_node_that_asked() {
    let mut board =
        Board::new("reaction(out(ping), (link_in, post), (event_source(From), From ? out(pong))).");
    let asker = "reaction(out(go), post, here ? out(ping)).";
    ["b", "b@far:9"].into_iter().for_each(|name| _ = board.centres.install(name, &laws(asker)));
    board.run_at("b@far:9", "out(go)");
    assert_eq!([board.tuples_of("b"), board.tuples_of("b@far:9")], ["", "go pong"]);
}

#[test]
fn laws_that_expect_another_name_are_warned_of() {
    let problems = Board::new(CHAIR).problems();
    assert!(problems.contains("never matches the centre's name, `here`") && problems.contains("laws.rsp:3"));
}
