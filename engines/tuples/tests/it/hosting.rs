use std::time::Duration;

use cunning_bdi::{Host, Output, Program, Vocabulary};

use super::*;

#[test]
fn a_rolled_back_reaction_is_explained_by_the_goal_that_failed() {
    let mut board = Board::new(examples::FIGHT);
    board.centres.explains = true;
    board.run("set([hp(goblin,100), hp(troll,200)]) ; out(attack(goblin,troll))");
    let decisions: Vec<_> = board.centres.drain_decisions().map(|entry| entry.1).collect();
    assert_eq!(decisions.len(), 2);
    assert_eq!(decisions[0].question, "What follows when `out(attack(goblin,troll))` from hero completes?");
    let [lost, won] = &decisions[0].options[..] else { panic!() };
    assert_eq!(
        (lost.label.as_str(), lost.status, won.status),
        ("The attacker wins", Status::Blocked, Status::Chosen)
    );
    assert_eq!(lost.reason, "it was rolled back: `X >= Y` failed, with X = 100, Y = 200");
    assert_eq!(lost.source.as_ref().unwrap().to_string(), "laws.rsp:3");
    assert!(won.reason.ends_with("`out(dead(goblin))`, `out(hp(troll,101))`"));
    let picture = &board.centres.picture().centres[0];
    assert_eq!(
        (&picture.recent[1], &picture.reactions[1].last.as_ref().unwrap().options[0]),
        (&decisions[0], won)
    );
}

#[test]
fn explaining_a_throw_of_the_dice_does_not_throw_them() {
    let text = "reaction(out(go), post, (in(go), rand_int(6, N), uin(n(M)), N < M, out(won(N, M)))).";
    assert!(
        left(text, &format!("set([n(1), n(2), n(3), n(4), n(5), n(6)]){}", " ; out(go)".repeat(8)))
            .contains("won")
    );
}

#[test]
fn new_laws_keep_tuples_waiters_added_reactions_and_spent_timers() {
    let text = "reaction(time(0), true, out(once)). reaction(out(a), post, out(old)).";
    let mut board = Board::new(text);
    let Reply::Waiting(ticket) = board.ask("in(gift)") else { panic!() };
    board.run("out_s(out(a), post, out(added))");
    let mut board = board.saved_and_restored();
    board
        .centres
        .install("here", &laws(&(text.replace("old", "new") + " reaction(time(0), true, out(gift)).")));
    assert_eq!(board.run("out(a) ; get"), "[once,a,new,added]");
    assert_eq!(board.centres.claim(ticket), Reply::Done("gift".into()));
}

#[test]
fn restored_centres_keep_their_capacity() {
    let mut board = Board::new("");
    board.centres.capacity = 77;
    assert_eq!(board.saved_and_restored().centres.capacity, 77);
}

#[test]
fn a_request_that_waits_is_woken_by_whatever_may_match_and_keeps_its_turn() {
    let reaction = "out(a), true, out(b)";
    for (waiting, then, served) in [
        (
            "in(X) ; in(job(N)) ; in(job(1)) ; in(job(M))",
            "out_all([job(1), job(2), job(1)])",
            "job(1) job(2) job(1)",
        ),
        ("in(job(1)) ; in(pair(X, X)) ; in(pair(X, Y))", "out(pair(1, 2)) ; out(job(_))", "job(1) pair(1,2)"),
        ("in(7) ; in([H | T]) ; in(8)", "out(8) ; out([1])", "[1] 8"),
        ("out(a(1)) ; out(a(2)) ; no(a(_)) ; no(a(2))", "in(a(2))", "a(2)"),
        (&format!("rd_s({reaction})"), &format!("out_s({reaction})"), "reaction(out(a),true,out(b))"),
        (&format!("out_s({reaction}) ; no_s({reaction})"), "set_s([])", "reaction(out(a),true,out(b))"),
    ] {
        let mut board = Board::new("");
        assert_eq!(board.run(waiting), "waiting");
        board.run(then);
        assert_eq!(board.centres.drain_served().map(|it| spell(&it.1)).collect::<Vec<_>>().join(" "), served);
    }
}

#[test]
fn a_newer_format_is_refused() {
    let saved =
        serde_json::to_string(&Board::new("").centres).unwrap().replace("\"version\":3", "\"version\":4");
    assert!(serde_json::from_str::<Centres>(&saved).err().unwrap().to_string().contains("format 4"));
}

#[test]
fn a_client_keeps_its_place_and_puts_back_what_it_no_longer_wants() {
    let (Board { mut centres, here }, take) = (Board::new(""), || "in(token)".parse().unwrap());
    let [mut first, mut second] = ["orc", "elf"].map(Client::new);
    for _ in 0..3 {
        assert!(matches!(first.ask(&mut centres, here, take()), Ok(Reply::Waiting(_))));
        assert!(matches!(second.ask(&mut centres, here, take()), Ok(Reply::Waiting(_))));
        first.withdraw_unwanted(&mut centres).unwrap();
    }
    centres.request(here, here, "out(token)".parse().unwrap()).unwrap();
    assert!(matches!(second.ask(&mut centres, here, take()), Ok(Reply::Waiting(_))));
    first.withdraw_unwanted(&mut centres).unwrap();
    assert_eq!(second.ask(&mut centres, here, take()), Ok(Reply::Done("token".into())));
}

#[test]
fn threads_block_and_no_tuple_is_lost_or_taken_twice() {
    const EACH: u32 = 500;
    let Board { centres, here } =
        Board::new("reaction(in(job(_)), post, (in(count(N)), M is N + 1, out(count(M)))).");
    let shared = Shared::new(centres);
    let ask =
        |request: &str, patience| shared.request(here, here, request.parse().unwrap(), patience).unwrap();
    ask("out(count(0))", Duration::MAX);
    let mut taken: Vec<Term> = std::thread::scope(|scope| {
        // The impatient ones withdraw their requests over and over, in a race with the producers.
        let takers = [Duration::MAX, Duration::ZERO, Duration::from_micros(20)].map(|patience| {
            scope.spawn(move || {
                std::iter::repeat_with(|| ask("in(job(N))", patience))
                    .flatten()
                    .take(EACH as usize)
                    .collect::<Vec<_>>()
            })
        });
        for producer in 0..3 {
            scope.spawn(move || {
                (0..EACH)
                    .for_each(|job| drop(ask(&format!("out(job({}))", producer * EACH + job), Duration::MAX)))
            });
        }
        takers.into_iter().flat_map(|taker| taker.join().unwrap()).collect()
    });
    taken.sort();
    assert_eq!(taken, (0..3 * EACH).map(|job| Term::literal("job", (job,))).collect::<Vec<_>>());
    assert_eq!(shared.with(|centres| centres.tuples(here)), [Term::literal("count", (3 * EACH,))]);
}

struct Desk(Centres, Client);

impl Host for Desk {
    type Context<'a> = Desk;
}

impl Access for Desk {
    fn ask(&mut self, centre: Symbol, request: Request) -> Reply {
        self.1.ask(&mut self.0, centre, request).unwrap_or(Reply::Failed)
    }
}

#[test]
fn a_waiting_request_suspends_one_agentspeak_intention() {
    let text = r#"!take. !give.
        +!take <- in(here, job(X)); .print("got ", X); rd_all(here, spare(_), L); .print(L); inp(here, job(_)).
        -!take <- .print("no more").
        +!give <- .wait(50); .print("giving"); out_all(here, [spare(1), spare(2), job(3 + 4)])."#;
    let program =
        Program::compile(&[Source::new("clerk.asl", text)], &with_primitives(Vocabulary::<Desk>::new()))
            .unwrap();
    let (mut agent, mut desk, mut lines) =
        (program.start("clerk", Seed(1)), Desk(Board::new("").centres, Client::new("clerk")), Vec::new());
    for _ in 0..12 {
        agent.think(Duration::from_millis(10), 100, &mut desk).unwrap();
        lines.extend(agent.drain_output());
    }
    assert_eq!(
        lines,
        ["giving", "got 7", "[spare(1),spare(2)]", "no more"].map(|line| Output::Line(line.into()))
    );
}

#[test]
fn capacity_is_shared_by_all_centres_and_comes_back_when_tuples_go() {
    let mut board = Board::new(
        "reaction(out(go), completion, out(n(0))).
         reaction(out(n(X)), true, (Y is X + 1, there ? out(big(Y)), out(n(Y)))).",
    );
    board.centres.capacity = 1000;
    board.run("out(go)");
    assert!(board.problems().contains("the centres are full"));
    assert_eq!(board.tuples_of("there"), "");
    let refusal = board.centres.request("hero".into(), board.here, "out(more(1, 2, 3, 4))".parse().unwrap());
    assert_eq!(refusal.unwrap_err().message, "the centres are full");
    assert_eq!(board.run("in_all(n(_), _) ; out(more)"), "more");
}

#[test]
fn a_body_that_writes_without_end_is_stopped_and_rolled_back() {
    let mut board = Board::new("reaction(out(go), completion, (between(1, 99999999, X), out(a(X)), fail)).");
    board.centres.budget = u64::MAX;
    board.run("out(go)");
    assert!(board.problems().contains("were stopped"));
    assert_eq!(board.tuples(), "go");
}

#[test]
fn ids_are_unique_and_outlast_other_edits() {
    let ids = |text: &str| laws(text).parts().into_iter().map(|part| part.id).collect::<Vec<_>>();
    let before =
        ids("reaction(out(a(X)), completion, out(b(X))). reaction(out(a(X)), completion, out(c(X))).");
    let twin = "reaction(out(a(X)), completion, out(d(X))).\n";
    let rest = "% Renamed\nreaction( out(a(X)),\n completion, ( out(b(X)) ) ).\nreaction(out(a(X)), completion, out(c(X))).";
    let after = ids(&[twin, twin, rest].concat());
    assert_eq!(after.iter().collect::<std::collections::BTreeSet<_>>().len(), after.len(), "{after:?}");
    assert_eq!(before, after[2..]);
}

#[test]
fn a_decision_has_its_primitive_and_the_atoms_that_it_mentions() {
    let mut board = Board::new("reaction(out(hit(_, _, _)), completion, out(done)).");
    board.centres.explains = true;
    board.run("out(hit('enemy-1', [orc, by(elf)], \"imp\"))");
    let mut decision = board.centres.drain_decisions().next().unwrap().1;
    decision.mentions.sort();
    assert_eq!(decision.mentions, ["elf", "enemy-1", "hero", "orc"]);
    let Some(DecisionTrigger::Primitive(call)) = decision.trigger else { panic!("it has no primitive") };
    assert_eq!(parse(&call), parse("out(hit('enemy-1', [orc, by(elf)], \"imp\"))"));
}
