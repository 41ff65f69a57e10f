#![no_main]

//! The small readers, which all get each text: manifests and models of nodes, senses, curves and players, a program's
//! `cunning.toml`, rules and answers, and the lab's requests.

use std::sync::Arc;
use std::time::Duration;

use cunning_adaptive::{Curve, Outcome, Player};
use cunning_core::Source;
use cunning_debugger::{StubHost, hosted};
use cunning_fuzz::game::Game;
use cunning_fuzz::{accepted, sow, sow_one};
use cunning_runtime::senses::{Eye, Profile, Senses, Sound, Target};
use cunning_runtime::{Strictness, Words, read_nodes_model, write_nodes_model};

// The lab's readers, without its database and its plots.
#[allow(dead_code)]
#[path = "../../tools/lab/src/program/answer.rs"]
mod answer;
#[path = "../../tools/lab/src/program/brains.rs"]
mod brains;
#[path = "../../tools/lab/src/lock.rs"]
mod lock;
#[allow(dead_code)]
#[path = "../../tools/lab/src/program/log.rs"]
mod log;
#[allow(dead_code)]
#[path = "../../tools/lab/src/program/manifest.rs"]
mod manifest;
#[allow(dead_code)]
#[path = "../../tools/lab/src/number.rs"]
mod number;
#[path = "../../tools/lab/src/program/rules.rs"]
mod rules;
#[allow(dead_code)]
#[path = "../../tools/lab/src/toml_text.rs"]
mod toml_text;

fn host(source: &Source) -> Option<()> {
    let kinds = accepted(cunning_language::read_host(source))?;
    for (name, text) in [
        (
            "a.scxml",
            "<scxml><state><transition cond='health > 1'><do action='say(1)'/></transition></state></scxml>",
        ),
        ("a.xml", "<root><BehaviorTree><Cycle><Act to='1'/><say number='1'/></Cycle></BehaviorTree></root>"),
        ("a.asl", "+sees(X) : host.near(1, Y) & health(H) <- say(H); walkTo(X, Y)."),
    ] {
        hosted::inspect(&[Source::new(name, text)], &kinds);
    }
    for kind in &kinds {
        accepted(read_nodes_model(&Source::new("again.xml", &write_nodes_model(&kind.words))));
        let words = Arc::new(accepted(Words::new(&kind.words, Strictness::Closed))?);
        accepted(StubHost::vocabulary(&words));
    }
    Some(())
}

fn sense(profile: &Profile, mut senses: Senses) -> Option<()> {
    for step in 0..8 {
        let (eye, target) = (Eye::new([0.0, 0.0], [1.0, 0.0]), Target::new(7, [f64::from(step), 0.0]));
        accepted(senses.look(profile, Duration::from_millis(200), eye, [target], |_, to| to.x() < 5.0))?;
        accepted(senses.hear(profile, [0.0, 0.0], Sound::new([0.0, f64::from(step)])))?;
        senses.explanations().for_each(|explanation| drop(explanation.at_tick(step, 60)));
    }
    Some(())
}

fn adapt(curve: &Curve, mut player: Player) {
    for outcome in [Outcome::Win, Outcome::Draw, Outcome::Loss] {
        let opponent = player.opponent(curve, 0.6).unwrap();
        assert!(opponent.value.is_finite() && player.record(curve, &opponent, outcome).is_finite());
        assert_eq!(Player::restore(&Source::new("player.toml", &player.save())).unwrap(), player);
    }
    assert_eq!(Curve::read(&Source::new("curve.toml", &curve.to_string())).unwrap(), *curve);
}

/// Its first line, without the `#`, is also tried as a seat's brain and as a setting.
fn program(source: &Source) {
    let typed = source.text().lines().next().unwrap_or_default().trim_start_matches('#');
    if let Some(manifest) = accepted(manifest::Manifest::read(source)) {
        _ = Duration::from_secs_f64(manifest.timeout());
        accepted(brains::SeatedBrain::parse(&manifest, typed, Some(0)));
    }
    if accepted(rules::read(source, &[typed.to_owned()])).is_some() {
        accepted(toml_text::with_settings(source, &[typed.to_owned()]));
    }
    for (line, _) in log::lines(source.text().as_bytes()).filter(|line| answer::is_answer(&line.0)) {
        accepted(answer::Answer::parse(&line, 2));
    }
    let play = |_: &_| cunning_serve::Answer::new(None, [0.0]);
    accepted(cunning_serve::serve_on(source.text().as_bytes(), std::io::sink(), play));
}

fn prepare() {
    sow("settings");
    let manifest = Game::loading(&[]).runtime.manifest();
    sow_one(
        "settings",
        "manifest-1.json",
        include_str!("../../tools/cli/tests/stored/guard/manifest-1.json"),
    );
    sow_one("settings", "manifest-2.json", serde_json::to_vec(&manifest).unwrap());
    sow_one("settings", "model.xml", write_nodes_model(&manifest.kinds()[0].words));
    sow_one("settings", "senses.json", include_str!("../../tools/cli/tests/stored/senses-1.json"));
}

libfuzzer_sys::fuzz_target!(init: prepare(), |text: &str| {
    let source = Source::new("fuzz.toml", text);
    host(&source);
    program(&source);
    if let Ok(profile) = source.toml() {
        sense(&profile, Senses::new());
    }
    if let Ok(senses) = serde_json::from_str(text) {
        sense(&Profile::default(), senses);
    }
    if let Some(curve) = accepted(Curve::read(&source)) {
        adapt(&curve, Player::new(&curve));
    }
    if let Some(player) = accepted(Player::restore(&source)) {
        adapt(&Curve::new("a", "b", vec![(0.0, -200.0), (1.0, 300.0)]).unwrap(), player);
    }
});
