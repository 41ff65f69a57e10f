//! `getEnv` and `setEnv` in the typed calls.

use super::*;

const GATE: &str = "
    reaction(in(level(_)), (operation, pre), gauge@localhost:20504 ? getEnv(water, _)).
    reaction(getEnv(water, W), (from_env, post), out(level(W))).
    reaction(getEnv(water, W), (from_env, post, W > 5), setEnv(sluice, open, W)).
    reaction(setEnv(open, _), (to_env, endo, inter), (event_target(R), out(told(R)))).
    reaction(setEnv(open, W), (from_env, to_tc, exo, post), (event_source(R), out(opened(R, W)))).";

fn gate() -> Board {
    Board::new(GATE)
}

/// What the host was asked. Its gauge reads 7.
fn serve(board: &mut Board) -> Vec<String> {
    let mut asked = Vec::new();
    board.centres.serve_environment(|request| {
        asked.push(format!("{}: {request}", request.centre));
        Ok(request.value.clone().unwrap_or(7.into()))
    });
    asked
}

#[test]
fn the_host_reads_and_sets_and_its_answers_are_events() {
    let mut board = gate();
    let Reply::Waiting(ticket) = board.ask("in(level(L))") else { panic!() };
    for mut board in [board.saved_and_restored(), board] {
        assert_eq!(serve(&mut board), ["here: gauge ? getEnv(water,_)", "here: sluice ? setEnv(open,7)"]);
        assert_eq!(board.centres.claim(ticket), Reply::Done(parse("level(7)").unwrap()));
        assert_eq!([board.tuples(), board.problems()], ["told(sluice) opened(sluice,7)", ""]);
    }
}

#[test]
fn a_sensor_can_speak_unasked() {
    let mut board = gate();
    assert_eq!(board.run("getEnv(water, 2) ; setEnv(open, 1) ; get"), "[level(2),opened(hero,1)]");
    assert!(
        board.centres.request("gauge".into(), board.here, Request::new(Primitive::GetEnv, 1.into())).is_err()
    );
}

#[test]
fn a_body_that_is_rolled_back_never_reaches_the_host() {
    for (body, problem) in [("a ? setEnv(k, 1), fail", ""), ("a ? setEnv(k, _)", "has no value for the host")]
    {
        let mut board = Board::new(&format!("reaction(out(go), post, ({body}))."));
        board.run("out(go)");
        assert!(serve(&mut board).is_empty() && board.problems().contains(problem));
    }
}

#[test]
fn a_refusal_and_a_host_that_never_serves_are_warnings() {
    let mut board = gate();
    board.run("in(level(L))");
    board.wait(1);
    assert_eq!(board.problems(), "");
    board.wait(1);
    assert!(board.problems().contains("has not called `serve_environment`"));
    board.centres.serve_environment(|_| Err("it is frozen".into()));
    assert!(board.problems().contains("`gauge ? getEnv(water,_)` from `here` is not done: it is frozen"));
    assert_eq!(board.tuples(), "");
}

#[test]
fn endless_polling_is_stopped() {
    let mut board = Board::new("reaction(getEnv(k, _), (from_env, post), s ? getEnv(k, _)).");
    board.centres.budget = 5000;
    board.run("getEnv(k, 0)");
    assert!((10..5000).contains(&serve(&mut board).len()) && board.problems().contains("did not end"));
}
