use std::collections::BTreeMap;

use cunning_runtime::recording::Recording;
use cunning_runtime::senses::*;

use super::*;

const THIEF: u64 = 7;

type Yard = BTreeMap<Handle, Senses>;

fn guard(file: &str, text: &str) -> (Runtime<Yard>, Yard) {
    let words = Vocabulary::<In<Yard>>::new()
        .senses(|me| &me.world[&me.id])
        .naming(|_, who| format!("thief-{}", who.0));
    let mut runtime = Runtime::new(words, Seed(1));
    runtime.keep_senses(|yard, agent| yard.get_mut(&agent));
    runtime.load(&[Source::new(file, text)]).unwrap();
    runtime.spawn(Agent::new(ME, "bob").brain(file)).unwrap();
    (runtime, Yard::from([(ME, Senses::new())]))
}

fn profile() -> Profile {
    Profile { reaction: 0.2, ..Profile::new([Cone::new(10.0, 90.0)]) }
}

/// Frames with the thief so far ahead. There is a wall at 8 metres.
fn play(runtime: &mut Runtime<Yard>, yard: &mut Yard, frames: usize, metres: f64) -> Vec<String> {
    let frame = |_| {
        let (eye, thief) = (Eye::new([0.0, 0.0], [1.0, 0.0]), Target::new(THIEF, [metres, 0.0]));
        yard.get_mut(&ME).unwrap().look(&profile(), TICK, eye, [thief], |_, to| to.x() < 8.0).unwrap();
        runtime.step(TICK, yard)
    };
    (0..frames).flat_map(frame).map(|report| report.to_string()).collect()
}

fn facts(runtime: &Runtime<Yard>, agent: Handle, yard: &mut Yard) -> String {
    let known = runtime.knows(agent, yard).remove(0);
    known.iter().map(|fact| format!("{}={}", fact.name, fact.value)).collect::<Vec<_>>().join(" ")
}

#[test]
fn plans_perceive_what_is_seen_remembered_and_heard() {
    let plans = r#"+sees(Who, At) : host.canSee(Who) <- .print("sees ", Who, At).
        +remembers(Who, _) : host.lastKnownPlace(Who, At) & host.awarenessOf(Who, A) & A < 1 <- .print("lost ", At).
        +heard(At) <- .print("heard ", At)."#;
    let (mut runtime, mut yard) = guard("guard.asl", plans);
    assert_eq!(play(&mut runtime, &mut yard, 2, 5.0), [""; 0]);
    assert_eq!(play(&mut runtime, &mut yard, 2, 5.0), ["bob: sees handle(7)vec(5,0,0)"]);
    yard.get_mut(&ME).unwrap().hear(&profile(), [0.0, 0.0], Sound::new([0.0, 3.0])).unwrap();
    assert_eq!(play(&mut runtime, &mut yard, 4, 9.0), ["bob: lost vec(5,0,0)", "bob: heard vec(0,3,0)"]);
}

#[test]
fn senses_are_saved_with_their_agent_and_their_handles_remapped() {
    let (mut runtime, mut yard) = guard("aim.toml", "[aim]\nshoot = { when = 'seesFoe' }");
    assert!(
        facts(&runtime, ME, &mut yard)
            .starts_with("seesFoe=false knowsFoe=false foe=(0, 0, 0) foeHandle=null")
    );
    play(&mut runtime, &mut yard, 3, 5.0);
    assert_eq!(runtime.choose(ME, "aim", &mut yard).unwrap().as_deref(), Some("shoot"));
    play(&mut runtime, &mut yard, 4, 9.0);
    let (saved, before) = (runtime.save_with_senses(&mut yard), facts(&runtime, ME, &mut yard));
    let expected = "seesFoe=false knowsFoe=true foe=(5, 0, 0) foeHandle=thief-7 foeHeading=(0, 0, 0) foeAge=0.4 \
        awareness=0.8 glimpse=(5, 0, 0) heardNoise=false noisePlace=(0, 0, 0) noiseAge=inf level=0";
    assert_eq!(before, expected);

    let (moved, mut loaded) =
        (|old: Handle| Some(Handle(old.0 + 100)), Yard::from([(Handle(101), Senses::new())]));
    runtime.restore(&saved, moved, &mut loaded).unwrap();
    assert_eq!(facts(&runtime, Handle(101), &mut loaded), before.replace("thief-7", "thief-107"));
    let report = runtime.restore(&saved, moved, &mut Yard::new()).unwrap();
    assert!(report.to_string().contains("senses"), "{report}");
}

#[test]
fn a_recording_says_at_each_tick_why_the_thief_was_not_seen_and_only_changes_take_room() {
    let (mut runtime, mut yard) = guard("guard.scxml", r#"<scxml><state id="Stand"/></scxml>"#);
    runtime.record(RecordOptions::new("Yard")).unwrap();
    for (frames, metres) in [(10, 20.0), (10, 5.0), (400, 9.0)] {
        play(&mut runtime, &mut yard, frames, metres);
    }
    let bytes = runtime.recording().unwrap();
    assert!(bytes.len() < 4000, "{}", bytes.len());
    let recording = Recording::from_bytes(&bytes).unwrap();
    let said = |tick| {
        let readings = recording.senses(recording.tracks().next().unwrap(), tick);
        readings.iter().map(|it| format!("{}: {}", it.name, it.value)).collect::<String>()
    };
    assert_eq!(said(60), "sight of thief-7: not seen: out of range since tick 6");
    assert_eq!(said(72), "sight of thief-7: not seen yet: reacting since tick 66");
    assert_eq!(said(125), "sight of thief-7: seen since tick 78");
    assert!(
        said(700).ends_with("not seen: behind a wall since tick 126; last seen at (5, 0, 0) in tick 120")
    );
    assert!(said(2500).ends_with("not seen: behind a wall since tick 126"));
}
