//! What must hold of every engine.

use std::collections::BTreeSet;

use crate::specimens::{Specimen, sources, specimens};
use crate::*;

const TICKS: u32 = 60;

pub fn game(specimen: &Specimen, seed: u64) -> Game {
    let mut game = Game::loading(&[(specimen.file, specimen.text)], seed);
    game.runtime.spawn(Agent::new(ME, "me").brain(specimen.file)).unwrap();
    game
}

/// Offers an input of every kind in turn, of which a brain takes those that it can.
pub fn tick(game: &mut Game) -> Vec<Report> {
    let (tick, foe) = (game.world.tick, game.world.foe());
    let request = |call: Term| Input::Request { who: Symbol::new("elf"), call };
    let inputs = [
        (3, Event::new("noise").with("who", foe).into()),
        (11, Input::Goal(literal("guard", foe))),
        (2, Input::Reward(f64::from(tick % 5) - 2.5)),
        (1, Input::choose("tactic")),
        (4, request(literal("out", literal("job", foe)))),
        (3, request(literal("in", literal("claimed", (foe, "_".parse::<Term>().unwrap()))))),
    ];
    for (_, input) in inputs.into_iter().filter(|input| tick % input.0 == 0) {
        if game.runtime.brains(ME).any(|runner| runner.brain().admit(input.clone()).is_ok()) {
            game.runtime.tell(ME, input).unwrap();
        }
    }
    game.step()
}

/// All that the agent does and says, with `between` called before each tick.
fn transcript(mut game: Game, mut between: impl FnMut(&mut Game)) -> Vec<String> {
    let mut lines = Vec::new();
    for _ in 0..TICKS {
        between(&mut game);
        let reports = tick(&mut game);
        let said = reports
            .iter()
            .filter(|it| it.agent.is_some() && !matches!(it.output, Output::Decided(_) | Output::Entered(_)));
        let foes =
            (0..3).map(|foe| (format!("handle({})", game.world.first_foe + foe), format!("foe-{foe}")));
        lines.extend(
            said.map(|report| {
                foes.clone().fold(report.to_string(), |line, foe| line.replace(&foe.0, &foe.1))
            }),
        );
        lines.extend(game.world.log.drain(..).chain(game.runtime.doing(ME)));
    }
    lines
}

fn plain(specimen: &Specimen) -> Vec<String> {
    let lines = transcript(game(specimen, 1), |_| {});
    assert!(lines.iter().collect::<BTreeSet<_>>().len() > 3, "{}: {lines:?}", specimen.file);
    assert!(lines.iter().all(|line| !line.contains("error") && !line.contains("warning")), "{lines:#?}");
    lines
}

#[test]
fn the_same_seed_gives_the_same_run_and_another_seed_another() {
    for specimen in specimens() {
        assert_eq!(plain(specimen), plain(specimen), "{}", specimen.file);
        assert!(
            (2..6).any(|seed| transcript(game(specimen, seed), |_| {}) != plain(specimen)),
            "{}",
            specimen.file
        );
    }
}

#[test]
fn a_restored_agent_goes_on_identically_from_every_tick_and_saves_the_same_bytes() {
    for specimen in specimens() {
        let moved = transcript(game(specimen, 1), |game| {
            let (saved, before) = (game.runtime.save(), game.world.log.len());
            game.runtime = Game::loading(&[(specimen.file, specimen.text)], 99).runtime;
            game.runtime.restore(&saved, Some, &mut game.world).unwrap();
            assert!(game.runtime.save() == saved && game.world.log.len() == before, "{}", specimen.file);
        });
        assert_eq!(moved, plain(specimen), "{}", specimen.file);
    }
}

#[test]
fn handles_follow_their_entities_through_a_restore() {
    for specimen in specimens() {
        let moved = transcript(game(specimen, 1), |game| {
            let remap = |old: Handle| Some(if old == ME { old } else { Handle(old.0 + 2) });
            game.world.first_foe += 2;
            game.runtime.restore(&game.runtime.save(), remap, &mut game.world).unwrap();
        });
        assert_eq!(moved, plain(specimen), "{}", specimen.file);
    }
}

#[test]
fn reloading_the_same_brain_changes_nothing_even_in_other_text() {
    for specimen in specimens() {
        let texts = [specimen.text.to_owned(), specimen.text.to_owned(), (specimen.reworded)(specimen.text)];
        let (mut texts, mut kept) = (texts.iter().cycle(), 0);
        let reloaded = transcript(game(specimen, 1), |game| {
            let report = game.reload(specimen.file, texts.next().unwrap());
            assert!(report.restarted.is_empty() && report.dropped.is_empty(), "{}: {report}", specimen.file);
            kept += report.kept.len();
        });
        assert!(kept > 0, "{}", specimen.file);
        assert_eq!(reloaded, plain(specimen), "{}", specimen.file);
    }
}

#[test]
fn explaining_changes_nothing_and_names_the_brains_own_elements() {
    for specimen in specimens() {
        let explained = transcript(game(specimen, 1), |game| {
            game.runtime.explain(ME, true).unwrap();
            let view = game.runtime.brains(ME).next().unwrap().debug_view(&|it| it.0.to_string());
            assert!(view.is_none_or(|view| serde_json::to_value(view).unwrap().is_object()));
        });
        assert_eq!(explained, plain(specimen), "{}", specimen.file);

        let mut game = game(specimen, 1);
        game.runtime.explain(ME, true).unwrap();
        let decided = |report: Report| {
            if let Output::Decided(decision) = report.output { decision.options } else { Vec::new() }
        };
        let options: Vec<Candidate> = (0..TICKS).flat_map(|_| tick(&mut game)).flat_map(decided).collect();
        let elements = game.runtime.brains(ME).next().unwrap().brain().elements();
        assert!(options.iter().any(|option| option.status == Status::Chosen), "{}", specimen.file);
        for option in options.iter().filter(|option| option.source.is_some()) {
            let element = elements.iter().find(|element| element.id == option.id);
            assert_eq!(element.map(|element| &element.source), option.source.as_ref(), "{option:?}");
        }
    }
}

#[test]
fn ids_are_unique_and_stay_the_same_when_lines_move() {
    for specimen in specimens() {
        let ids = |text: &str| {
            let brain = CompiledBrain::new(&sources(specimen.file, text), words().words()).unwrap();
            brain.elements().into_iter().map(|element| element.id).collect::<Vec<_>>()
        };
        let own = ids(specimen.text);
        assert!(own.len() > 2 && own.iter().collect::<BTreeSet<_>>().len() == own.len(), "{own:?}");
        assert_eq!(ids(&(specimen.reworded)(specimen.text)), own);
    }
}

#[test]
fn a_parameter_changes_one_agent_and_outlasts_an_edit_of_its_default() {
    for specimen in specimens() {
        let (name, value) = specimen.parameter;
        let given = || {
            let mut game = Game::loading(&[(specimen.file, specimen.text)], 1);
            let misspelt = game
                .runtime
                .spawn(Agent::new(ME, "me").brain(specimen.file).parameter(&format!("{name}x"), value));
            assert_eq!(misspelt.unwrap_err().help, Some(format!("did you mean `{name}`?")));
            game.runtime.spawn(Agent::new(ME, "me").brain(specimen.file).parameter(name, value)).unwrap();
            game
        };
        let own = transcript(given(), |_| {});
        assert_ne!(own, plain(specimen), "{}", specimen.file);
        let mut texts =
            ["0.9", "0.1", "0.5"].into_iter().cycle().map(|default| specimen.text.replace("0.5", default));
        assert_eq!(transcript(given(), |game| _ = game.reload(specimen.file, &texts.next().unwrap())), own);
    }
}

#[test]
fn a_bad_file_is_refused_at_its_line_and_changes_nothing() {
    for specimen in specimens() {
        let mut mistakes = specimen.mistakes.iter().cycle();
        let refused = transcript(game(specimen, 1), |game| {
            let (good, bad, said) = mistakes.next().unwrap();
            let line = specimen.text[..specimen.text.find(good).unwrap()].matches('\n').count() as u32 + 1;
            let edited = Source::new(specimen.file, &specimen.text.replacen(good, bad, 1));
            let problems = game.runtime.reload(edited, &mut game.world).expect_err(bad);
            let is_it = |it: &Problem| {
                it.to_string().contains(said)
                    && it.excerpt.as_ref().unwrap().line.abs_diff(line) <= u32::from(*said == "expected")
            };
            assert!(problems.0.iter().any(is_it), "{bad}: {problems}");
        });
        assert_eq!(refused, plain(specimen), "{}", specimen.file);
    }
}

#[test]
fn a_loop_is_stopped_at_its_line_while_the_others_go_on_and_a_reload_mends_it() {
    for specimen in specimens() {
        let Some((sound, endless)) = specimen.endless else { continue };
        let bystander = r#"<scxml><state id="A"><onentry><do action="say(7)"/></onentry><transition cond="timeInState > 0" target="A"/></state></scxml>"#;
        let mut game =
            Game::new(&[(specimen.file, &specimen.text.replace(sound, endless)), ("other.scxml", bystander)]);
        let reports: Vec<Report> = (0..30).flat_map(|_| tick(&mut game)).collect();
        let errors = || {
            reports.iter().filter(|it| it.output.problem().is_some_and(|it| it.severity == Severity::Error))
        };
        let error = errors().next().expect(specimen.file);
        let problem = error.output.problem().unwrap();
        assert!(
            error.agent == Some(ME)
                && problem.file.as_deref() == Some(specimen.file)
                && problem.excerpt.is_some()
        );
        let fault = game.runtime.brains(ME).next().unwrap().fault();
        assert!(fault.is_none_or(|fault| fault == problem && errors().count() == 1), "{}", specimen.file);
        assert_eq!(game.world.log.iter().filter(|line| *line == "say 7").count(), 31);
        assert!(game.world.walks.is_empty(), "{}", specimen.file);

        game.runtime.despawn(Handle(2), &mut game.world);
        game.reload(specimen.file, specimen.text);
        let mended =
            transcript(game, |game| assert!(game.runtime.brains(ME).all(|brain| brain.fault().is_none())));
        assert!(
            mended.iter().collect::<BTreeSet<_>>().len() > 3 && !mended.concat().contains("error"),
            "{mended:?}"
        );
    }
}

#[test]
fn a_damaged_save_is_refused_or_runs_and_never_panics() {
    for specimen in specimens() {
        let mut game = game(specimen, 1);
        (0..13).for_each(|_| drop(tick(&mut game)));
        let (saved, mut dice) = (game.runtime.save(), Seed(1).stream());
        for length in 0..saved.len() {
            assert!(game.runtime.restore(&saved[..length], Some, &mut game.world).is_err());
        }
        assert!(game.runtime.save() == saved);
        for _ in 0..1500 {
            let mut damaged = saved.clone();
            damaged[dice.below(saved.len())] = dice.below(256) as u8;
            // The world's own functions trust their handles.
            let mut harmless = Runtime::<()>::new(stand_in(), Seed(1));
            harmless.load(&sources(specimen.file, specimen.text)).unwrap();
            if harmless.restore(&damaged, Some, &mut ()).is_ok() {
                drop(harmless.choose(ME, "tactic", &mut ()));
                (0..3).for_each(|_| drop(harmless.step(TICK, &mut ())));
            }
        }
    }
}

/// The same words, built while the program runs, with nothing behind them.
fn stand_in() -> Vocabulary<In<()>> {
    let (words, mut built) = (words().words().clone(), Vocabulary::new());
    for (id, word) in (0..).map(WordId).zip(words.declared()) {
        let binding = match (word.role, words.gives(id)) {
            (_, Some(kind)) => Binding::Read(std::sync::Arc::new(move |_: &Me<'_, ()>, _| kind.unset())),
            (Role::Query, _) => Binding::Ask(std::sync::Arc::new(|_: &Me<'_, ()>, _| Ok(Vec::new()))),
            (Role::Action, _) if word.runs => {
                Binding::Run(std::sync::Arc::new(|_: &mut Me<'_, ()>, _, _| Progress::Running))
            }
            (Role::Action, _) => Binding::Do(std::sync::Arc::new(|_: &mut Me<'_, ()>, _| {})),
            (role, _) if role.is_node() => {
                Binding::Node(std::sync::Arc::new(|_: &mut Me<'_, ()>, call| call.stand_in()))
            }
            _ => Binding::None,
        };
        built.declare(word.clone(), binding).unwrap();
    }
    built
}
