use super::*;

struct Game;
struct Turn<'a> {
    doors: &'a [i32],
    at: &'a mut i32,
}

impl Host for Game {
    type Context<'a> = Turn<'a>;
}

fn hosted(text: &str) -> Result<Program<Game>, Problems> {
    let walk = |turn: &mut Turn<'_>, (to,): (i32,)| {
        *turn.at += (to - *turn.at).signum();
        if to < 0 {
            Verdict::Refused
        } else if to == *turn.at {
            Verdict::Done
        } else {
            Verdict::Underway
        }
    };
    let words = Vocabulary::<Game>::new()
        .closed()
        .percept("at(X)", "")
        .test("map.is_door(X)", "", |turn, (x,)| turn.doors.contains(&x))
        .query("map.door_past(X, Door, Gap)", "", |turn, (x,): (i32,)| {
            turn.doors.iter().filter(|&&door| door > x).map(|&door| (door, door - x)).collect::<Vec<_>>()
        })
        .action("walk(X)", "", walk);
    Program::compile(&[Source::new("a.asl", text)], &words)
}

fn play(text: &str, ticks: usize) -> Vec<String> {
    let (mut agent, mut at, mut lines) = (hosted(text).unwrap().start("a", Seed(1)), 0, Vec::new());
    for tick in 0..ticks {
        agent.perceive([Term::literal("at", (at,))]).unwrap();
        agent.think(Duration::ZERO, 1000, &mut Turn { doors: &[1, 3, 4], at: &mut at }).unwrap();
        lines.extend(agent.drain_output().map(|output| format!("{tick}: {}", said(output))));
    }
    lines
}

#[test]
fn an_action_holds_up_only_its_own_intention_and_is_seen_before_the_next_step() {
    let text = "!go. +!go : map.door_past(0, D, Gap) & Gap > 1 <- walk(D); ?at(X); map.is_door(X); .print(through, X).
        -at(X)[source(percept)] <- .print(left, X).";
    assert_eq!(play(text, 5), ["1: left0", "2: left1", "3: left2", "3: through3"]);
}

#[test]
fn a_refused_or_mistyped_action_fails_its_goal() {
    let text =
        "!go(-1). !go(north). +!go(X) <- walk(X). -!go(_)[error(action_failed), error_msg(M)] <- .print(M).";
    let expected = [
        "0: the action `walk(-1)` failed",
        "0: argument 1 of `walk` must be a whole number, but it is `north`",
    ];
    assert_eq!(play(text, 1), expected);
}

#[test]
fn names_are_resolved_when_the_file_loads() {
    for (text, words) in [
        ("+!a <- wakl(1).", "did you mean `walk`"),
        ("+!a <- walk(1, 2).", "it is `walk(X)`"),
        ("+!a <- walk(1.5).", "must be a whole number"),
        ("+!a : map.is_dor(1).", "did you mean `map.is_door`"),
        ("+!a : att(X).", "did you mean `at`"),
        ("+!a <- .wait({+att(_)}).", "did you mean `at`"),
        ("+!patrol <- !patrl.", "did you mean `patrol`"),
    ] {
        let problems = hosted(text).err().unwrap().to_string();
        assert!(problems.contains(words), "{problems}");
    }
}

#[test]
fn what_is_still_in_sight_is_perceived_again() {
    let mut agent = start("+!blink <- .abolish(lit). +lit[source(_)] <- .print(lit).");
    let [bare, near] = ["lit", "lit[near]"].map(|text| text.parse::<Term>().unwrap());
    for _ in 0..2 {
        agent.perceive([bare.clone()]).unwrap();
        agent.adopt("blink".into()).unwrap();
        assert_eq!(think(&mut agent, 0), ["lit"]);
    }
    for kept in [&bare, &near] {
        agent.perceive([bare.clone(), near.clone()]).unwrap();
        agent.perceive([kept.clone()]).unwrap();
        assert_eq!(agent.beliefs().count(), 1);
    }
}

#[test]
fn a_percept_leaves_the_agents_own_copy_alone() {
    let mut agent = start("+!note <- +lit.");
    agent.perceive(["lit".into()]).unwrap();
    agent.adopt("note".into()).unwrap();
    think(&mut agent, 0);
    assert!(agent.perceive([3.into()]).is_err() && agent.adopt(3.into()).is_err());
    assert_eq!(agent.beliefs().next().unwrap().to_string(), "lit[source(percept),source(self)]");
    agent.perceive([]).unwrap();
    assert_eq!(agent.beliefs().next().unwrap().to_string(), "lit[source(self)]");
}

#[test]
fn a_list_that_is_handed_to_the_host_is_paid_for_by_its_length() {
    let words =
        Vocabulary::<()>::new().test("list.is_empty(L)", "", |_, (list,): (Vec<i32>,)| list.is_empty());
    let finishes = |length| {
        let text = format!(
            "!go. +!go : .findall(I, .range(I, 1, {length}), L) & not (.range(_, 1, 100) & list.is_empty(L))."
        );
        let mut agent = Program::compile(&[Source::new("a.asl", &text)], &words).unwrap().start("a", Seed(1));
        agent.step_limit = 2000;
        agent.think(Duration::ZERO, 10_000, &mut ()).is_ok()
    };
    assert_eq!([10, 1000].map(finishes), [true, false]);
}

#[test]
fn percepts_that_move_or_repeat_raise_an_event_only_when_they_come_or_go() {
    let mut agent = start("+p(N) <- .print(N). -p(N) <- .print(gone, N).");
    let (mut dice, mut given) = (Seed(1).stream(), Vec::<usize>::new());
    for _ in 0..400 {
        let before = given.clone();
        for _ in 0..dice.below(4) {
            given.insert(dice.below(given.len() + 1), dice.below(60));
        }
        while !given.is_empty() && dice.chance(if given.len() > 12 { 0.8 } else { 0.4 }) {
            given.remove(dice.below(given.len()));
        }
        if dice.chance(0.1) {
            given.reverse();
        }
        agent.perceive(given.iter().map(|&number| Term::literal("p", (number,)))).unwrap();
        let changed = (0..60).filter(|number| before.contains(number) != given.contains(number)).count();
        assert_eq!(think(&mut agent, 0).len(), changed, "{before:?} to {given:?}");
        let believed = |number: &usize| agent.beliefs().any(|it| it.arguments()[0] == Term::from(*number));
        assert!((0..60).all(|number| believed(&number) == given.contains(&number)));
    }
}
