//! `cunning new --project`. The Rust starter is compiled here as a module; the Python package's tests run the other.

use std::collections::BTreeSet;

use cunning_runtime::{Runtime, Seed};
use serde_json::{Value, json};

use crate::Desk;

#[allow(dead_code, reason = "only the lab's side of it is called")]
#[path = "../../starter/rust/src/main.rs"]
mod yard;

#[test]
fn the_starters_brains_pass_its_check_and_its_test_and_its_manifest_is_the_games() {
    let desk = Desk::new();
    desk.ok("new --project .");
    let readme = desk.read("README.md");
    let commands = readme.split('`').filter_map(|code| code.strip_prefix("cunning "));
    let commands: Vec<_> =
        commands.filter(|it| it.starts_with("check ") || it.starts_with("test ")).collect();
    assert!(commands.len() == 2 && commands.iter().all(|command| desk.ok(command).contains("ok")));
    assert_eq!(
        desk.read("tests/manifest.json"),
        Runtime::new(yard::words::words(), Seed(0)).manifest().to_json()
    );
    assert!(
        !readme.contains("{{")
            && desk.read("cunning.toml").contains(r#"["cargo", "run", "--quiet", "--", "--lab"]"#)
    );

    desk.edit("brains/guard.scxml", "timeInState > 3", "false");
    assert_eq!(desk.run("test tests").status, 1);
}

#[test]
fn either_side_can_win_the_starters_match_and_sight_helps_the_guard() {
    let desk = Desk::new();
    desk.ok("new --project .");
    let play = |seed: u64, sight: f64, chart: &str| -> Value {
        let request = json!({
            "seed": seed,
            "seats": [{ "brain": "thief", "file": "a.asl" }, { "brain": "guard", "file": "b.scxml", "options": { "sight": sight } }],
            "files": { "a.asl": desk.read("brains/thief.asl"), "b.scxml": chart },
        });
        json!(yard::play_match(&serde_json::from_value(request).unwrap()))
    };
    let chart = desk.read("brains/guard.scxml");
    let [blind, usual] = [0.0, 4.0]
        .map(|sight| Vec::from_iter((0..40).map(|seed| play(seed, sight, &chart)["winner"].as_u64())));
    assert_eq!(BTreeSet::from_iter(usual.clone()), [Some(0), Some(1)].into());
    let catches = |winners: Vec<_>| winners.into_iter().filter(|&it| it == Some(1)).count();
    assert!(catches(blind) + 4 < catches(usual));
    assert_eq!(play(1, 4.0, "<scxml>")["failed"], 1);
}

#[test]
fn a_project_names_where_cunning_is_and_overwrites_nothing() {
    let desk = Desk::new();
    desk.ok("new --project here");
    let manifest = desk.read("here/Cargo.toml");
    let paths: Vec<_> =
        manifest.split("path = \"").skip(1).map(|rest| rest.split('"').next().unwrap()).collect();
    assert!(
        paths.len() == 2 && paths.iter().all(|path| std::path::Path::new(path).join("Cargo.toml").is_file())
    );

    desk.ok("new --project rust --cunning https://git.example/cunning");
    assert!(
        desk.read("rust/Cargo.toml").contains(r#"cunning-serve = { git = "https://git.example/cunning" }"#)
    );
    desk.ok("new --project python --language python --cunning https://git.example/cunning");
    assert!(desk.read("python/requirements.txt").starts_with("cunning @ git+https://git.example/cunning#"));
    desk.refused("new --project other --cunning rust", "`rust` is not a checkout of Cunning");

    desk.refused("new --project here --language python", "README.md already exists, so nothing was written");
    assert!(!desk.path("here/game.py").exists() && !desk.path("other").exists());
    for usage in ["new", "new brawler", "new brawler my --project my", "new brawler my --language python"] {
        assert_eq!(desk.run(usage).status, 2, "{usage}");
    }
}
