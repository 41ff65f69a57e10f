use std::collections::{BTreeMap, BTreeSet};

use cunning_core::games::{AgentId, Explanation, Setup};
use cunning_core::{BrainElementKind, Seed, Source, Status, Ticks};
use cunning_debugger::{Coverage, DecisionLog, History, KnownNames, LineAnchor, Search, Step, Trigger};
use cunning_statechart::{Chart, Detail, Event, Scratch};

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
        "near(hero, 2) && nameOf(a) == 'x' && nameOf(a) != null",
    ] {
        assert_eq!(check(sound), Ok(()), "{sound}");
    }
    for (broken, column) in
        [("(((", 4), ("a == 'x' && (b", 15), ("a = 1", 3), ("a == 'x' b", 10), ("abs(1, 2)", 1)]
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

#[test]
fn every_choice_has_the_id_of_an_element_and_no_two_elements_of_a_file_share_one() {
    for game in &crate::engine_games() {
        let mut playing = game.start(Setup::new(Seed(1))).unwrap();
        let mut parts = playing.parts();
        // Several seats may run one file.
        parts.sort_by_key(|part| (part.source.file.clone(), part.id.clone()));
        parts.dedup();
        let places: BTreeMap<_, _> =
            parts.iter().map(|part| ((&part.source.file, &part.id), &part.source)).collect();
        assert_eq!(places.len(), parts.len(), "{}", game.info().name);
        let mut checked = 0;
        for step in (0..400).map_while(|_| Step::of(&mut playing).unwrap()) {
            // The deathmatch lists its behaviours, and not its cases.
            let options =
                step.explanations.iter().flat_map(|it| &it.options).filter(|it| !it.id.starts_with('#'));
            let weighed = options.filter_map(|option| Some((&option.id, option.source.as_ref()?)));
            for (id, place) in weighed.chain(step.entered.iter().map(|(_, part)| (&part.id, &part.source))) {
                assert_eq!(places.get(&(&place.file, id)), Some(&place), "{id}");
                checked += 1;
            }
        }
        assert!(checked > 5, "{}", game.info().name);
    }
}

#[test]
fn a_behaviour_keeps_its_id_when_another_is_written_above_it() {
    let mut history = played(game("deathmatch"), 1);
    let ids =
        |history: &History| history.head().parts().into_iter().map(|part| part.id).collect::<BTreeSet<_>>();
    let mut before = ids(&history);
    let edit = crate::edited(
        &history,
        "behaviours.toml",
        "attack-2 =",
        "idle = { branches = { stance = 'attacking' } }\nattack-2 =",
    );
    history.present().unwrap().reload(&edit).unwrap();
    before.insert("idle".to_owned());
    assert_eq!(ids(&history), before);
}

#[test]
fn namesakes_on_one_line_are_counted_and_explained_apart() {
    let go = |rage| format!("<transition event='go' cond='{rage} > 1' target='B'/>");
    let text = format!("<scxml><state id='A'>{}{}</state><state id='B'/></scxml>", go(0), go(2));
    let chart: Chart = Chart::compile(&Source::new("a.scxml", &text), &Default::default()).unwrap();
    let mut scratch = Scratch::new();
    let mut agent = chart.start(Seed(1), &mut (), &mut scratch).unwrap();
    scratch.detail = Detail::Decisions;
    chart.send(&mut agent, &Event::new("go"), &mut (), &mut scratch).unwrap();
    let decision =
        Explanation::new(AgentId(0), String::new(), Ticks::ZERO, scratch.drain_decisions().next().unwrap());
    let step = Step { explanations: vec![decision.into()], ..Step::default() };

    let (parts, mut log) = (chart.parts(), DecisionLog::default());
    let mut coverage = Coverage::new(parts.clone());
    coverage.take_in(&step);
    assert_eq!([coverage.counts[2].runs, coverage.counts[3].runs], [0, 1]);
    step.file_under(AgentId(0), &mut log);
    let statuses = |name: &str| {
        log.why_not(name, &parts).unwrap().iter().map(|it| it.status.unwrap()).collect::<Vec<_>>()
    };
    assert_eq!(statuses("B"), [Status::Blocked, Status::Chosen]);
    assert_eq!(statuses(&parts[2].id), [Status::Blocked]);
    assert!(log.why_not("A", &parts).is_err());
}
