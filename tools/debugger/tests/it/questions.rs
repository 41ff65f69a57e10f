use cunning_core::games::Setup;
use cunning_core::{BrainElementKind, Seed, Source, Status, Ticks};
use cunning_debugger::{Coverage, History, KnownNames, LineAnchor, Search, Trigger};

use crate::{game, played, text_of};

fn search(history: &mut History, name: &str, agent: &str, condition: &str) -> Search {
    let trigger = Trigger { name: name.to_owned(), agent: agent.to_owned(), condition: condition.to_owned() };
    Search::over(history.rerun(), &trigger, KnownNames::default(), |_| true)
}

#[test]
fn every_alternative_of_every_agent_has_a_reason_and_a_real_line() {
    for game in &crate::engine_games() {
        let mut history = played(*game, 400);
        history.seek(Ticks(history.end().0 * 3 / 4));
        let (run, parts, mut placed) = (history.shown(), history.head().parts(), 0);
        for agent in run.playing.agents() {
            let account = run.foresee(agent.id);
            for alternative in account.alternatives(&parts) {
                let reasons = account.why_not(&alternative.label, &parts).unwrap();
                assert!(reasons.iter().all(|reason| !reason.remarks.is_empty()), "{}", alternative.label);
                for place in reasons.iter().filter_map(|reason| reason.source.as_ref()) {
                    assert!(
                        !text_of(&history, &place.file)
                            .lines()
                            .nth(place.line as usize - 1)
                            .unwrap()
                            .is_empty()
                    );
                    placed += 1;
                }
            }
        }
        assert!(placed > 5, "{}", game.info().name);
    }
}

#[test]
fn why_not_says_how_near_it_came_and_when_it_was_last_possible() {
    let mut history = played(game("brawler"), 1500);
    let attack = search(&mut history, "Move -> Attack", "", "").hits.remove(0);
    let (agent, parts) = (attack.agent.unwrap(), history.head().parts());
    let mut ask = |tick: Ticks| {
        history.seek(tick);
        history.shown().foresee(agent).why_not("Move -> Attack", &parts).unwrap().remove(0)
    };
    let before = ask(attack.tick - Ticks::ONE);
    assert_eq!(
        (before.status, before.last_possible, before.miss.unwrap().of),
        (Some(Status::Blocked), None, 5)
    );
    assert_eq!(ask(attack.tick).status, Some(Status::Chosen));
    assert_eq!(ask(attack.tick + Ticks(5)).last_possible, Some(attack.tick));
}

#[test]
fn why_gives_every_choice_of_the_tick() {
    let mut history = played(game("brawler"), 400);
    history.seek(Ticks(337));
    let agent = history.shown().playing.agents().into_iter().find(|agent| agent.name == "enemy-2").unwrap();
    let labels: Vec<_> =
        history.shown().foresee(agent.id).why().into_iter().map(|reason| reason.label).collect();
    assert_eq!(labels, ["Choose -> Wander", "Cross -> Choose"]);
}

#[test]
fn a_search_narrows_by_agent_and_condition_and_names_a_mistake() {
    let mut history = played(game("brawler"), 1000);
    let mut ticks = |agent, condition| -> Vec<u32> {
        search(&mut history, "Wander", agent, condition).hits.iter().map(|hit| hit.tick.0).collect()
    };
    assert_eq!(ticks("", ""), [337, 469, 683, 723, 932]);
    assert_eq!(ticks("enemy-5", ""), [683, 932]);
    assert_eq!(ticks("", "behindHero"), [337, 932]);
    assert_eq!(ticks("", "tick > 500 && agent != 'enemy-5'"), [723]);
    assert_eq!(
        search(&mut history, "Wander", "", "behindHer").problem.unwrap().help.unwrap(),
        "did you mean `behindHero`?"
    );
}

#[test]
fn a_search_for_what_is_not_there_is_an_error_and_capitals_make_no_difference() {
    let mut history = played(game("brawler"), 500);
    assert_eq!(search(&mut history, "wander", "Enemy-2", "").count, 2);
    for (name, agent, condition, reason) in [
        ("Wandr", "", "", "did you mean `Wander`?"),
        ("", "enmy-2", "", "did you mean `enemy-2`?"),
        ("Wander", "enemy-99", "", "no agent `enemy-99`"),
        ("Wander", "", "agent == 'Enemy-2'", "no agent `Enemy-2`"),
        ("", "", "agent == 'enemi-2'", "no agent `enemi-2`"),
        ("Kidnap", "", "(((", "expected a value"),
    ] {
        let problem = search(&mut history, name, agent, condition).problem.unwrap().to_string();
        assert!(problem.contains(reason), "{problem}");
    }
    let never = search(&mut history, "Kidnap", "enemy-2", "");
    assert_eq!((never.count, never.problem), (0, None));
}

#[test]
fn a_condition_is_checked_without_knowing_the_types_of_its_names() {
    let check = |condition: &str| {
        KnownNames::default().check(&Trigger { condition: condition.to_owned(), ..Trigger::default() })
    };
    for sound in [
        "a",
        "!a && b > 1 || c == 'x'",
        "a == 'x' && b == 'y' && c == 'z' && d == true && e != null && f.x < 1 && g == 'w'",
        "(a ? b : c) == 'x'",
        "a == b && b == 'x'",
    ] {
        assert_eq!(check(sound), Ok(()), "{sound}");
    }
    for (broken, column) in
        [("(((", 4), ("a == 'x' && (b", 15), ("a = 1", 3), ("a == 'x' b", 10), ("nothing(1)", 1)]
    {
        assert_eq!(check(broken).unwrap_err().excerpt.unwrap().column, column, "{broken}");
    }
}

#[test]
fn a_line_is_found_again_when_it_moves_or_is_edited_and_not_when_it_is_deleted() {
    let source = |words: &str| Source::new("f", &words.replace(' ', "\n"));
    let anchor = LineAnchor::at(&source("a b twin c d e twin f g"), 7).unwrap();
    for (edited, line) in [
        ("new new a b twin c d e twin f g", Some(9)),
        ("a b twin c d e twin f g new", Some(7)),
        ("a b twin c d e new twin f g", Some(8)),
        ("e twin f g a b twin c d", Some(2)),
        ("new a b twin c d e changed f g", Some(8)),
        ("a b twin c d e f g", None),
    ] {
        assert_eq!(anchor.find(&source(edited)), line, "{edited}");
    }
}

#[test]
fn every_engines_choices_can_be_searched_for_by_name() {
    for game in &crate::engine_games() {
        let mut history = played(*game, 200);
        let last = search(&mut history, "", "", "tick >= 0").hits.pop().unwrap();
        assert!(search(&mut history, &last.label, &last.name, "").hits.contains(&last), "{last:?}");
    }
}

#[test]
fn coverage_agrees_with_a_search_and_finds_what_never_ran() {
    let mut setup = Setup::new(Seed(1));
    setup.set = vec!["tick_limit=1000".to_owned()];
    let coverage = Coverage::over(game("brawler"), &setup, 1, |_| {}, || true).unwrap();
    let runs = |name: &str| {
        let found = coverage
            .counts
            .iter()
            .find(|count| count.part.name == name && &*count.part.source.file == "enemy.scxml");
        found.unwrap().runs
    };
    assert_eq!([runs("Wander"), runs("Choose -> Wander"), runs("Kidnap")], [5, 5, 0]);
}

#[test]
fn coverage_counts_the_parts_of_every_engine() {
    for (name, set, kind) in [
        ("rts", None, BrainElementKind::Plan),
        ("dungeon", None, BrainElementKind::Reaction),
        ("trainer", None, BrainElementKind::Option),
        ("deathmatch", Some("minutes=1"), BrainElementKind::Behaviour),
    ] {
        let mut setup = Setup::new(Seed(1));
        setup.set = set.into_iter().map(str::to_owned).collect();
        let coverage = Coverage::over(game(name), &setup, 2, |_| {}, || true).unwrap();
        assert!(coverage.counts.iter().any(|count| count.part.kind == kind && count.matches == 2), "{name}");
    }
}
