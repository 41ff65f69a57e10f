//! Tests that are kept from a recording.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::games::Files;
use cunning_core::{Place, Ticks};
use cunning_debugger::{BrainTest, Expectation, StepDraft, Verdict};
use cunning_runtime::recording::{Player, Recording, Track};
use cunning_runtime::*;

use crate::stealth::{self, Dice};

const DRAWN_OF_EACH_ENGINE: usize = 40;
/// Half of the tests start up to so many ticks before their decision.
const LONGEST_LEAD: usize = 180;

struct Choice<'a> {
    track: &'a Track,
    tick: u32,
    id: String,
    label: String,
    line: Option<Place>,
}

/// Every choice of every brain, by engine and then in order.
fn choices(recording: &Recording) -> BTreeMap<&'static str, Vec<Choice<'_>>> {
    let mut all: BTreeMap<_, Vec<_>> = BTreeMap::new();
    for track in recording.tracks() {
        let mut player = Player::near(recording, track, 0).unwrap();
        let found = all.entry(player.runner().brain().engine().name).or_default();
        while let Some(played) = player.next(recording, u32::MAX, true).unwrap() {
            let choice = |id, label, line| Choice { track, tick: played.call.tick, id, label, line };
            for output in played.outputs {
                match output {
                    Output::Decided(decision) => {
                        let chosen = decision.options.into_iter().filter(|it| it.status == Status::Chosen);
                        found.extend(chosen.map(|it| choice(it.id, it.label, it.source)));
                    }
                    // A plan that had no rival. A state is entered by a transition, which is the choice.
                    Output::Entered(it) if it.kind == cunning_core::BrainElementKind::Plan => {
                        found.push(choice(it.id, it.name, Some(it.source)));
                    }
                    _ => {}
                }
            }
        }
        assert_eq!(player.divergence(), None);
    }
    all
}

/// The line with its condition made false or, for a case, with another solution.
fn broken(file: &str, line: &str) -> String {
    let with = |at: usize, more: &str| format!("{}{more}{}", &line[..at], &line[at..]);
    let after = |text: &str| line.find(text).map(|at| at + text.len());
    match file.rsplit('.').next().unwrap() {
        "scxml" => after("cond=\"").map_or_else(
            || with(after("<transition").unwrap(), " cond=\"false\""),
            |at| with(at, "false &amp;&amp; "),
        ),
        "toml" => after("when = \"")
            .map_or_else(|| with(after("{").unwrap(), " when = \"false\","), |at| with(at, "false && ")),
        "asl" => after(" : ").map_or_else(
            || with(line.find(" <-").unwrap_or(line.len() - 1), " : false"),
            |at| with(at, "false & "),
        ),
        "xml" => with(after("name=").unwrap() - "name=".len(), "_failureIf=\"true\" "),
        "rsp" => with(line.rfind(", (").unwrap() + 3, "fail, "),
        _ => format!("doze{}", &line[line.find(',').unwrap()..]),
    }
}

fn expecting(option: &str, should: bool, within: u32) -> Expectation {
    Expectation { about: String::new(), option: option.to_owned(), should, within }
}

/// Writes a draft and its manifest, and gives its text.
fn write(draft: &StepDraft, folder: &Path) -> String {
    fs::write(folder.join("manifest.json"), Manifest::of_kinds(vec![draft.kind().clone()]).to_json())
        .unwrap();
    fs::write(folder.join("a.test.toml"), draft.to_toml("manifest.json")).unwrap();
    draft.to_toml("manifest.json")
}

fn run(folder: &Path) -> Result<Verdict, Problems> {
    BrainTest::run(&folder.join("a.test.toml"), &[], &Files::in_folder(folder), &[])
}

#[test]
fn of_240_decisions_drawn_at_random_each_passes_when_kept_and_none_once_its_line_is_broken() {
    let (recording, folder, mut dice) = (stealth::record(6000), tempfile::tempdir().unwrap(), Dice::new(2));
    let (folder, files) = (folder.path(), BTreeMap::from_iter(stealth::BRAINS.concat()));
    files.iter().for_each(|(name, text)| fs::write(folder.join(name), text).unwrap());
    let (all, mut texts) = (choices(&recording), String::new());
    assert_eq!(all.len(), ENGINES.len());
    for (engine, choices) in &all {
        let (mut counts, mut left) = (BTreeMap::<&str, u32>::new(), Vec::from_iter(0..choices.len()));
        for _ in 0..DRAWN_OF_EACH_ENGINE {
            let Choice { track, tick, id, label, line } = &choices[left.swap_remove(dice.below(left.len()))];
            let namesakes = choices.iter().filter(|it| it.track.id == track.id && it.label == *label);
            let earliest = namesakes.clone().filter(|it| it.tick < *tick).map(|it| it.tick + 1).max();
            let lead = (dice.below(2) * dice.below(LONGEST_LEAD)) as u32;
            let first = tick.saturating_sub(lead).max(earliest.unwrap_or(track.first()));
            // A label cannot say which of two that were chosen in one tick is meant.
            let option =
                if namesakes.into_iter().any(|it| it.tick == *tick && it.id != *id) { id } else { label };
            let draft =
                StepDraft::new(&recording, track, Ticks(first), &expecting(option, true, tick - first + 1));
            let text = write(&draft.unwrap(), folder);
            let verdict = run(folder).unwrap_or_else(|problems| panic!("{problems}\n{text}"));
            assert!(verdict.passed, "{}\n{text}", verdict.summary);

            let outcome = line.as_ref().map_or("no line", |Place { file, line }| {
                let mut lines: Vec<String> = files[&**file].lines().map(str::to_owned).collect();
                lines[*line as usize - 1] = broken(file, &lines[*line as usize - 1]);
                fs::write(folder.join(&**file), lines.join("\n")).unwrap();
                let result = run(folder);
                fs::write(folder.join(&**file), files[&**file]).unwrap();
                match result.map_err(|problems| problems.to_string()) {
                    Ok(Verdict { passed: false, .. }) => "fails",
                    Err(error) if error.contains("nothing called") => "its name is gone",
                    Err(error) if error.contains("the brain needs") => "needs a value that was never read",
                    other => panic!("with {file}:{line} broken: {other:?}\n{text}"),
                }
            });
            *counts.entry(outcome).or_default() += 1;
            texts += &text;
        }
        println!("{engine}, of {} decisions: {counts:?}", choices.len());
        assert!(*engine == "cases" || !counts.contains_key("no line"));
    }
    for part in [
        "distanceTo(",
        "near(7, _)",
        "finished =",
        "actions =",
        "mail =",
        "answer =",
        "tickets =",
        "reward =",
        "request =",
        "\"scouting.asl\"]",
        "\"18446744073709551614\"",
    ] {
        assert!(texts.contains(part), "no test has `{part}`");
    }
}

/// Records a few steps of one brain, keeps the choice that it makes in the last, and gives the test once it has passed.
#[track_caller]
fn keep<W>(
    mut runtime: Runtime<W>,
    (file, text): (&str, &str),
    world: &mut W,
    told: &[Input],
    option: &str,
) -> String {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join(file), text).unwrap();
    runtime.record(RecordOptions::new("Test")).unwrap();
    runtime.load(&[Source::new(file, text)]).unwrap();
    let me = runtime.spawn(Agent::new(Handle(1), "odd \"name\"\n").brain(file)).unwrap();
    told.iter().for_each(|input| runtime.tell(me, input.clone()).unwrap());
    (0..5).for_each(|_| drop(runtime.step(Duration::from_nanos(16_666_667), world)));
    let recording = stealth::recorded(&runtime);
    let track = recording.tracks().next().unwrap();
    let draft = StepDraft::new(&recording, track, Ticks(track.first()), &expecting(option, true, 5));
    let text = write(&draft.unwrap(), folder.path());
    assert!(run(folder.path()).unwrap_or_else(|problems| panic!("{problems}\n{text}")).passed, "{text}");
    text
}

#[test]
fn every_value_comes_back_exactly() {
    const ODD: &str = "it's \"odd\"\n\\ \u{7f}…";
    let numbers = [0.1 + 0.2, -0.0, 1e300, 5e-324, 9007199254740993.0, f64::NAN, f64::NEG_INFINITY];
    let values = numbers.map(Value::from).into_iter().chain([
        Value::Vector([0.1, f32::MIN_POSITIVE, 7.038531e-26]),
        Value::Vector([f32::NAN, -0.0, f32::INFINITY]),
        Handle(u64::MAX - 1).into(),
        Handle((1 << 53) + 1).into(),
        Value::Handle(None),
        ODD.into(),
        "null".into(),
    ]);
    for value in values {
        let (mut words, kind) = (Vocabulary::<In<()>>::new(), value.kind());
        let mut fact = HostDeclaration::new(Role::Fact, "odd", Vec::new(), "");
        let mut function = HostDeclaration::new(Role::Function, "isIt", vec![Parameter::new("it", kind)], "");
        (fact.gives, function.gives) = (Some(kind.to_string()), Some("boolean".to_owned()));
        words.declare(fact, Binding::Read(Arc::new(move |_: &Me<'_, ()>, _| value))).unwrap();
        words.declare(function, Binding::Read(Arc::new(|_: &Me<'_, ()>, _| true.into()))).unwrap();
        // A function's value is found by the bits of its argument, so the test passes only if those come back.
        let chart = r#"<scxml><state id="A"><transition event="go" cond="isIt(odd) &amp;&amp; isIt(_event.data.it)" target="B"/></state><state id="B"/></scxml>"#;
        let runtime = Runtime::new(words.event("go", &[("it", kind)], ""), Seed(1));
        keep(runtime, ("a.scxml", chart), &mut (), &[Event::new("go").with("it", value).into()], "B");
    }
}

#[test]
fn every_term_comes_back_exactly() {
    let odd = [
        f64::NAN.into(),
        (-0.0).into(),
        0.1.into(),
        Term::text("a \"b\"\n"),
        "it's".to_term(),
        "Capital".into(),
        "two words".into(),
    ];
    for term in odd {
        let given = term.clone();
        let words = Vocabulary::<In<()>>::new().percept("sees(What)", "", move |_| [given.clone()]);
        let told = [Input::Goal(literal("check", term.clone()))];
        let text = keep(
            Runtime::new(words, Seed(1)),
            ("a.asl", "@same +!check(X) : sees(X).\n+!check(_)."),
            &mut (),
            &told,
            "same",
        );
        assert_eq!(text.contains("%exactly"), term != Term::from(0.1), "{text}");
    }
}

#[test]
fn a_fact_that_an_action_changes_has_both_values() {
    let words =
        Vocabulary::<In<u32>>::new()
            .fact("coins", "", |me| *me.world)
            .action("earn()", "", |me, ()| *me.world += 1);
    let chart = r#"<scxml><state id="Poor"><onentry><do action="earn()"/></onentry>
        <transition cond="coins == 3" target="Rich"/><transition target="Poor"/></state><state id="Rich"/></scxml>"#;
    let text = keep(Runtime::new(words, Seed(1)), ("a.scxml", chart), &mut 0, &[], "Rich");
    assert!(
        text.contains("coins = 1\n") && text.contains("{ action = \"earn\", facts = { coins = 3 } }"),
        "{text}"
    );
}

#[test]
fn a_shared_label_is_kept_by_its_id_and_a_name_that_nothing_has_as_undeclared() {
    let chart = r#"<scxml><state id="A"><transition event="one" target="B"/><transition event="two" target="B"/></state><state id="B"/></scxml>"#;
    let told = ["tow", "two"].map(|name| Event::new(name).with("z", Handle(3)).with("a", 1).into());
    let kept = |option| {
        keep(Runtime::new(Vocabulary::<In<()>>::new(), Seed(1)), ("a.scxml", chart), &mut (), &told, option)
    };
    let text = kept("A -> B");
    assert!(text.contains("should = \"A -> B/") && text.contains("undeclared = [\"tow\"]"), "{text}");
    assert!(text.contains("data = { z = { handle = 3 }, a = 1 }") && text.contains("repeat = 4"), "{text}");
    assert!(kept("B").contains("should = \"B\""));
}

#[test]
fn a_test_that_is_kept_by_id_follows_an_edit_of_its_own_line_and_no_other() {
    let (plans, folder) =
        ("!go.\n+!go : health(H) & H < 40.\n+!go : health(H) & H > 60.", tempfile::tempdir().unwrap());
    let runtime = Runtime::new(Vocabulary::<In<()>>::new().fact("health", "", |_| 30), Seed(1));
    let manifest = runtime.manifest().to_json();
    fs::write(folder.path().join("a.test.toml"), keep(runtime, ("a.asl", plans), &mut (), &[], "+!go"))
        .unwrap();
    fs::write(folder.path().join("manifest.json"), manifest).unwrap();
    let edited = |plans: String| {
        fs::write(folder.path().join("a.asl"), plans).unwrap();
        run(folder.path())
            .map(|verdict| verdict.passed)
            .map_err(|problems| problems.0[0].help.clone().unwrap())
    };
    assert_eq!([edited(plans.replace("40", "35")), edited(plans.replace("40", "25"))], [Ok(true), Ok(false)]);
    assert_eq!(edited(plans.replace("60", "20")), Ok(true));
    // The other plan would be chosen, and must not be taken for the one that is gone.
    let help = edited("!go.\n+!go : health(H) & H > 20.".to_owned()).unwrap_err();
    assert!(help.contains("there is now `+!go/") && help.contains("a.asl:2"), "{help}");
}
