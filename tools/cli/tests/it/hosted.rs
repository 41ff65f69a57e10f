//! `check` and `run` on the brains of a user's own game, by its manifest.

use cunning_core::{BrainKind, Source};
use cunning_runtime::{In, Manifest, Progress, Vocabulary};

use crate::Desk;

const BRAINS: &str = "guard.scxml captain.asl barks.toml squad.rsp";

/// A small game of guards and a thief. `game.json` is its manifest in format 1, and `kinds.json` the same by kinds.
fn stealth() -> Desk {
    let (desk, folder) = (Desk::new(), concat!(env!("CARGO_MANIFEST_DIR"), "/tests/stealth"));
    for file in std::fs::read_dir(folder).unwrap().flatten() {
        std::fs::copy(file.path(), desk.path("").join(file.file_name())).unwrap();
    }
    let guessed = Manifest::read(&Source::read(desk.path("game.json")).unwrap()).unwrap();
    let [guard, barks, captain] = guessed.kinds() else { panic!("{guessed:?}") };
    let own = |words: Vocabulary<In<()>>| words.words().declared().to_vec();
    let kind = |file: &str, words| BrainKind {
        name: file.to_owned(),
        files: vec![file.to_owned()],
        words,
        closed: false,
    };
    let choices =
        Vocabulary::new().choice("bark", &[], "").choice("target", &["foe"], "").event("rethink", &[], "");
    let tuples =
        Vocabulary::new().tuple("sighting(X, Y)", "").tuple("flank(Side, X, Y)", "").tuple("done(Who)", "");
    let kinds = vec![
        kind("guard*.scxml", guard.words.clone()),
        kind("barks.toml", [barks.words.clone(), own(choices)].concat()),
        kind("*.asl", [captain.words.clone(), own(Vocabulary::new().goal("respond(X, Y)", ""))].concat()),
        kind("squad.rsp", own(tuples)),
        kind("tactics.csv", barks.words.clone()),
    ];
    desk.write("kinds.json", &Manifest::of_kinds(kinds).to_json());
    desk.write("tactics.csv", "solution,health,foeDistance\ncharge,90,1\nhide,10,9\n");
    desk
}

#[test]
fn sound_brains_pass_against_either_format_of_manifest() {
    let desk = stealth();
    for manifest in ["game.json", "kinds.json"] {
        let out = desk.ok(&format!("check --host {manifest} {BRAINS} captain-edited.asl tactics.csv"));
        assert_eq!(out.matches(": ok\n").count(), 6, "{out}");
    }
}

#[test]
fn a_misspelt_name_is_an_error_in_every_kind_of_brain() {
    for (file, good, bad, manifests) in [
        ("captain.asl", "+seen(", "+seeen(", "game kinds"),
        ("captain.asl", "idle(G", "idel(G", "game kinds"),
        ("captain.asl", "; !respond(", "; !repsond(", "game kinds"),
        ("captain.asl", "-!respond(", "-!respnd(", "game kinds"),
        ("barks.toml", "foeLoot", "foeLot", "game kinds"),
        ("tactics.csv", "health", "helth", "game kinds"),
        ("barks.toml", "[bark]", "[brak]", "kinds"),
        ("barks.toml", "foe = ", "fo = ", "kinds"),
        ("squad.rsp", "reaction(out(sighting", "reaction(out(sigthing", "kinds"),
        ("squad.rsp", "out(flank(", "out(flnak(", "kinds"),
    ] {
        let desk = stealth();
        let line = desk.edit(file, good, bad);
        for manifest in manifests.split(' ') {
            let ran = desk.run(&format!("check --host {manifest}.json {file}"));
            let is_placed = ran.err.contains(&format!("{file}:{line}:"));
            assert!(
                ran.status == 1 && is_placed && ran.err.contains("did you mean"),
                "{bad}, {manifest}: {}",
                ran.err
            );
        }
    }
}

#[test]
fn a_guard_cannot_use_the_words_of_the_barks() {
    let desk = stealth();
    desk.edit("guard.scxml", "!hasFlank", "alert");
    desk.refused("check --host kinds.json guard.scxml", "alert");
    let ran = desk.run("check --host game.json guard.scxml");
    assert!(ran.status == 0 && ran.err.contains("more than one of the game's vocabularies"), "{}", ran.err);
    desk.write("thief.scxml", r#"<scxml><state id="A"/></scxml>"#);
    desk.refused("check --host kinds.json thief.scxml", "no kind of brain in the manifest has this file");
}

#[test]
fn other_toml_is_not_taken_for_weights() {
    let desk = stealth();
    desk.write("rules.toml", "[guard]\nspeed = 3\n");
    let ran = desk.run("check --host game.json rules.toml");
    assert!(ran.status == 0 && ran.err.contains("does not look like weights"), "{}", ran.err);
}

#[test]
fn run_drives_every_engine_by_the_manifest() {
    let desk = stealth();
    for (files, input, expected) in [
        (
            "guard.scxml",
            "set nextWaypoint vec(1, 2, 0)\nevent noise loud=1 at=vec(4,5,0)\n",
            "do: walkTo(vec(1,2,0))\n[\"Patrol\"]\ndo: bark()\ndo: walkTo(vec(4,5,0))\n[\"Investigate\"]\n",
        ),
        (
            "captain.asl",
            "answer ring F\nperceive [seen(1, 1), idle(bob, 2, 2)]\n",
            "do: order(bob)\nthe bell is out of reach\ndo: ring()\n",
        ),
        ("barks.toml", "set alert true\nchoose bark health=0\nchoose target\n", "\"help\"\n\"foe\"\n"),
        (
            "tactics.csv",
            "set health 95\nchoose tactics\nreward -1\nchoose tactics health=5\n",
            "\"charge\"\n\"hide\"\n",
        ),
        (
            "squad.rsp",
            "out(sighting(5, 1))\n",
            "out(sighting(5,1))\ntuples:\nseen(5,1)\nflank(left,2,1)\nflank(right,8,1)\n",
        ),
    ] {
        let ran = desk.run_with_input(&format!("run --host kinds.json {files}"), input);
        assert_eq!((ran.out.as_str(), ran.err.as_str(), ran.status), (expected, "", 0));
    }
    for (input, error) in [
        ("set helth 1", "did you mean `health`?"),
        ("set health yes", "must be a number"),
        ("event nois", "did you mean `noise`?"),
        ("reward 1", "cannot take a reward"),
    ] {
        let ran = desk.run_with_input("run --host kinds.json guard.scxml", &format!("\n{input}\n"));
        assert!(ran.status == 1 && ran.err.contains(error) && ran.err.contains("stdin:2:"), "{}", ran.err);
    }
}

#[test]
fn run_shows_running_actions_and_carries_mail_between_engines() {
    let (desk, words) =
        (Desk::new(), Vocabulary::<In<()>>::new().running_action("walk()", "", |_, (), _| Progress::Running));
    desk.write(
        "game.json",
        &Manifest::of_kinds(vec![words.event("halt", &[], "").words().kind("any", &["*"])]).to_json(),
    );
    desk.write(
        "bob.scxml",
        r#"<scxml><state id="Go"><onentry><do action="walk()"/></onentry><transition event="halt" target="Stand"/></state><state id="Stand"/></scxml>"#,
    );
    desk.write("boss.asl", "+!stop <- .send(bob, tell, halt).");
    let ran = desk.run_with_input("run --host game.json bob.scxml boss.asl", "answer walk R\ngoal stop\n");
    assert_eq!(ran.out, "do: walk()\nbob: [\"Go\"]\ncancel: walk()\nbob: [\"Stand\"]\n", "{}", ran.err);
}
