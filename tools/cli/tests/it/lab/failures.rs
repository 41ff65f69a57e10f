//! What the lab reports when brains fail.

use serde_json::{Value, json};

use super::{QUICK_DEATHMATCH, desk_with_broken_bot};

#[test]
fn a_brain_that_fails_forfeits_with_its_seed_and_the_run_goes_on() {
    let desk = desk_with_broken_bot();
    let ran = desk.run(&format!(
        "tournament deathmatch spin.scxml random scripted --seeds 2 --seed 7 {QUICK_DEATHMATCH} --json"
    ));
    let found: Value = serde_json::from_str(&ran.out).unwrap();
    assert!(ran.status == 0 && ran.err.contains("seed 8 of spin.scxml v random"), "{}", ran.err);
    assert_eq!(
        (&found["payoffs"][2], found["forfeits"].as_array().unwrap().len()),
        (&json!([0.0, 0.0, 0.5]), 8)
    );
    desk.ok(&format!("replay {} --verify", found["forfeits"][0]["replay"].as_str().unwrap()));
}

#[test]
fn no_job_draws_a_conclusion_from_matches_that_all_fail() {
    let desk = desk_with_broken_bot();
    desk.write("twin.scxml", &desk.read("spin.scxml"));
    for (job, fact, wanted) in [
        ("compare deathmatch spin.scxml twin.scxml", "verdict", json!(null)),
        ("tournament deathmatch spin.scxml twin.scxml --seeds 3", "ratings", json!(null)),
        (
            "calibrate deathmatch spin.scxml --option skill --against twin.scxml --target 0.5",
            "reached",
            json!(false),
        ),
        ("balance deathmatch spin.scxml twin.scxml --vary player.health=50..150", "balanced", json!(false)),
    ] {
        let ran = desk.run(&format!("{job} {QUICK_DEATHMATCH}"));
        assert!(
            ran.status == 1 && ran.out.starts_with("Nothing was measured"),
            "{job}: {}{}",
            ran.out,
            ran.err
        );
        let found: Value =
            serde_json::from_str(&desk.run(&format!("{job} {QUICK_DEATHMATCH} --json")).out).unwrap();
        assert!(found[fact] == wanted && found["forfeits"][0].is_object(), "{job}");
    }
    assert!(!desk.path("deathmatch-balanced.toml").exists());

    let one_sided = desk.ok(&format!("compare deathmatch spin.scxml random {QUICK_DEATHMATCH}"));
    assert!(one_sided.contains("is worse than") && one_sided.contains("matches ended in a failure"));
}

#[test]
fn an_experiments_wins_and_draws_add_up_when_seats_forfeit() {
    let desk = desk_with_broken_bot();
    let study =
        "seats = ['spin.scxml', 'random']\nset = ['players={players}', 'map=cistern.map']\nrepeats = 2";
    desk.write(
        "e.toml",
        &format!("game = 'deathmatch'\n[[study]]\n{study}\nevery_seat = true\ngrid.players = [2, 4]"),
    );
    let ran = desk.run("experiment e.toml --json");
    let found: Value = serde_json::from_str(&ran.out).unwrap();
    assert_eq!(ran.status, 1);
    for (arm, wins, draws) in [(0, 100.0, 0.0), (1, 0.0, 100.0)] {
        let figures = found["studies"][0]["arms"][arm]["figures"].as_object().unwrap();
        let value = |name: &str| figures[name]["value"].as_f64();
        let all_wins: f64 =
            figures.keys().filter(|name| name.ends_with("wins %")).filter_map(|name| value(name)).sum();
        assert_eq!((all_wins, value("wins %"), value("draws %")), (wins, Some(0.0), Some(draws)));
        assert_eq!((value("forfeits %"), value("score"), value("seconds")), (Some(100.0), None, None));
    }
}

#[test]
fn a_calibration_that_fails_says_so_in_its_status_though_nobody_reads_it() {
    let desk = desk_with_broken_bot();
    let job = format!(
        "calibrate deathmatch spin.scxml --option skill --against random --target 0.9 {QUICK_DEATHMATCH}"
    );
    for form in ["", "--json", "--csv"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ran = desk.command(&format!("{job} {form}")).stdout(writer).output().unwrap();
        assert_eq!(ran.status.code(), Some(1), "{form}");
    }
}
