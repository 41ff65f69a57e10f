//! What the lab does to the files round it, and what its reports tell of them.

use std::fs;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_lab::{Arena, Job, Lab, Observer, Tournament};
use rusqlite::Connection;

use super::{desk_with_broken_bot, replays, stored};
use crate::Desk;

const TOURNAMENT: &str = "tournament dungeon random scripted --seeds 2 --set limit=40";
/// Nobody wins in so few steps, so the rules are balanced as they are.
const BALANCE: &str = "balance dungeon random scripted --vary sight=1..9 --set limit=4";

fn listing(desk: &Desk) -> Vec<(String, Vec<u8>)> {
    let entry =
        |entry: fs::DirEntry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).unwrap());
    let mut files: Vec<_> = desk.path("").read_dir().unwrap().map(Result::unwrap).map(entry).collect();
    files.sort();
    files
}

#[test]
fn a_report_replaces_only_a_report_and_anything_else_is_refused_before_a_match_is_played() {
    let desk = Desk::new();
    desk.write("tournament.html", "<!doctype html>\n<p>Our club's tournament");
    desk.write("mine.scxml", "<scxml/>");
    desk.write("study.html", "game = 'dungeon'\n[[study]]\nseats = []\nrepeats = 1");
    let before = listing(&desk);
    desk.refused(TOURNAMENT, "not an earlier report");
    desk.refused(&format!("{TOURNAMENT} --report mine.scxml"), "not an earlier report");
    desk.refused("experiment study.html", "not an earlier report");
    desk.refused(&format!("{TOURNAMENT} --report nowhere/a.html"), "cannot write");
    desk.refused(&format!("{TOURNAMENT} --report ./lab.db"), "would overwrite the results");
    desk.refused(&format!("{BALANCE} --out mine.scxml"), "not an earlier output");
    desk.refused(&format!("{BALANCE} --out lab.db"), "would overwrite the results");
    desk.refused(&format!("{BALANCE} --out a --report ./a"), "would overwrite the report");
    assert_eq!(listing(&desk), before);

    fs::write(desk.path("old.html"), include_bytes!("../../stored/report-1.html")).unwrap();
    for _ in 0..2 {
        desk.ok(&format!("{TOURNAMENT} --report old.html"));
    }
    assert!(!desk.read("old.html").contains("127.0.0.1"));
}

#[test]
fn balance_keeps_the_users_edits_and_settings_and_replaces_no_file_that_holds_others() {
    let desk = Desk::new();
    desk.ok("new dungeon .");
    desk.edit("dungeon.toml", "life = 100", "life = 123 # mine");
    let mine = desk.read("dungeon.toml");
    desk.refused(&format!("{BALANCE} --shipped --out dungeon.toml"), "not an earlier output");

    let found = desk.json(&format!("{BALANCE} --set sight=2 --out dungeon.toml"));
    assert_eq!(found["before"]["set"][0], "sight=2");
    assert_eq!(desk.read("dungeon.toml"), mine.replace("sight = 7", "sight = 2").replace("12000", "4"));
    desk.refused(&format!("{BALANCE} --shipped --out dungeon.toml"), "not an earlier output");

    desk.ok(&format!("{BALANCE} --out even.toml"));
    desk.ok(&format!("{BALANCE} --set trap.most=9 --out even.toml"));
    desk.ok("match dungeon --rules even.toml");
    desk.edit("even.toml", "most = 9", "most = 8");
    desk.refused(&format!("{BALANCE} --out even.toml"), "not an earlier output");

    desk.write("dungeon-balanced.toml", &desk.read("dungeon.toml").replace("sight = 2", "sight = 5"));
    desk.ok(BALANCE);
}

#[test]
fn no_other_database_is_taken_for_results_or_changed() {
    let (desk, source) = (Desk::new(), Desk::new());
    fs::write(desk.path("cases.db"), include_bytes!("../../stored/cases-1.db")).unwrap();
    Connection::open(desk.path("empty.db"))
        .unwrap()
        .execute_batch("CREATE TABLE t (a); DROP TABLE t")
        .unwrap();
    // As a crash leaves it, with its table still in the log.
    let live = Connection::open(source.path("crashed.db")).unwrap();
    live.execute_batch("PRAGMA journal_mode = WAL; CREATE TABLE t (a)").unwrap();
    for name in ["crashed.db", "crashed.db-wal"] {
        fs::copy(source.path(name), desk.path(name)).unwrap();
    }
    let before = listing(&desk);
    for name in ["cases.db", "empty.db", "crashed.db"] {
        desk.refused(&format!("{TOURNAMENT} --results {name}"), "some other kind of database");
        desk.refused(&format!("replay {name}@0123456789abcdef --verify"), "some other kind of database");
    }
    assert_eq!(listing(&desk), before);
}

#[test]
fn viewing_a_match_writes_nothing_and_does_not_wait_for_a_writer() {
    let desk = Desk::new();
    desk.ok(TOURNAMENT);
    let view = format!("replay {} --verify", replays(&desk.read("tournament.html"))[0]);
    let before = listing(&desk);
    desk.ok(&view);
    assert_eq!(listing(&desk), before);

    let writer = Connection::open(desk.path("lab.db")).unwrap();
    writer.execute_batch("BEGIN IMMEDIATE; DELETE FROM matches").unwrap();
    desk.ok(&view);
}

#[test]
fn a_report_holds_no_absolute_path_and_its_replays_still_open() {
    let (desk, elsewhere) = (Desk::new(), desk_with_broken_bot());
    elsewhere.ok("new deathmatch .");
    let far = elsewhere.path("").display().to_string();
    let rules = format!("--rules {far}deathmatch.toml --set minutes=0.1 --results {far}far.db");
    elsewhere.write("e.toml", "game = 'deathmatch'\n[[study]]\nseats = ['spin.scxml']\nrepeats = 1");
    for job in [
        format!(
            "tournament deathmatch {far}spin.scxml {far}bot.scxml --seeds 2 {rules} --map {far}cistern.map"
        ),
        format!(
            "calibrate deathmatch {far}spin.scxml --option skill --against random --target 0.5 {rules} --set map={far}cistern.map"
        ),
        format!("experiment {far}e.toml --results {far}far.db"),
    ] {
        let told = ["", "--json", "--csv"].map(|form| desk.run(&format!("{job} --report r.html {form}")).out);
        let page = desk.read("r.html");
        for text in told.iter().chain([&page]) {
            assert!(text.contains("spin.scxml") && !text.contains(&far), "{job}: {text}");
        }
        desk.ok(&format!("replay {} --verify", replays(&page)[0]));
    }
}

#[test]
fn matches_that_other_code_played_are_not_reused() {
    struct Nobody;
    impl Observer for Nobody {
        fn counted(&self, _: u64, _: u64) {}
    }
    let desk = Desk::new();
    let reused = |game: GameDescriptor| {
        let mut setup = Setup::default();
        setup.set = vec!["limit=4".to_owned()];
        let lab = Lab::open(&desk.path("lab.db"), "lab.db", 1, &Nobody).unwrap();
        let job = Tournament { brains: vec!["random".to_owned(), "scripted".to_owned()], seeds: Some(2) };
        Job::Tournament(job).run(&lab, &Arena { game: game.into(), setup, series_length: 1 }).unwrap();
        lab.reused()
    };
    let game = GameDescriptor::find(GAMES, "dungeon").unwrap();
    assert_eq!([reused(game), reused(game), reused(game.with_build("edited"))], [0, 4, 0]);
    assert_eq!(stored(&desk, "lab.db"), 8);
    assert!(GAMES.iter().all(|game| game.build().len() == 16));
}

#[test]
fn an_experiment_takes_files_from_beside_it_and_then_from_the_current_folder_and_names_them() {
    let desk = Desk::new();
    desk.ok("new dungeon .");
    desk.edit("dungeon.toml", "limit = 12000", "limit = 10");
    fs::create_dir(desk.path("study")).unwrap();
    desk.write("study/own.asl", &desk.read("skulker.asl"));
    desk.write("study/e.toml", "game = 'dungeon'\n[[study]]\nseats = ['own.asl']\nrepeats = 1");
    let rounds = |flags: &str, is_named: &dyn Fn(&str) -> bool| {
        let ran = desk.run(&format!("experiment study/e.toml --json {flags}"));
        assert!(ran.err.contains("study/own.asl") && is_named(&ran.err), "{}", ran.err);
        let found: serde_json::Value = serde_json::from_str(&ran.out).unwrap();
        found["studies"][0]["arms"][0]["figures"]["rounds"]["value"].as_f64().unwrap()
    };
    let here = rounds("", &|told| told.contains(" dungeon.toml"));
    desk.write("study/dungeon.toml", &desk.read("dungeon.toml").replace("limit = 10", "limit = 30"));
    let beside = rounds("", &|told| told.contains("study/dungeon.toml"));
    let shipped = rounds("--shipped", &|told| !told.contains("dungeon.toml"));
    assert!(here < beside && beside < shipped, "{here} {beside} {shipped}");
}

#[test]
fn a_stored_match_is_played_again_by_the_rules_that_it_had() {
    let desk = Desk::new();
    // Each roster has three creatures and their shadows, which only version 1 of the trainer's rules allows.
    fs::write(desk.path("old.db"), include_bytes!("../../stored/results-shadows-1.db")).unwrap();
    let file = Connection::open(desk.path("old.db")).unwrap();
    let id: String = file.query_row("SELECT min(id) FROM matches", [], |row| row.get(0)).unwrap();
    desk.ok(&format!("{TOURNAMENT} --results old.db"));
    desk.ok(&format!("replay old.db@{id} --verify"));
}

#[test]
fn balanced_rules_can_be_played_though_a_setting_named_a_file_elsewhere() {
    let desk = Desk::new();
    desk.ok("new dungeon near");
    desk.write("mine.map", &desk.read("near/dungeon.map"));
    let ran = desk.run(&format!("{BALANCE} --set map=mine.map --out near/even.toml"));
    assert!(ran.err.contains("play it with `--set map=mine.map`"), "{}", ran.err);
    assert!(desk.read("near/even.toml").contains("limit = 4"));
    desk.ok("match dungeon --rules near/even.toml");
    desk.ok(&format!("{BALANCE} --set map=mine.map --out even.toml"));
    assert!(desk.read("even.toml").contains("mine.map"));
    desk.ok("match dungeon --rules even.toml");
}

#[test]
fn read_only_results_are_not_written() {
    let desk = Desk::new();
    desk.ok(TOURNAMENT);
    let mut mode = fs::metadata(desk.path("lab.db")).unwrap().permissions();
    mode.set_readonly(true);
    fs::set_permissions(desk.path("lab.db"), mode).unwrap();
    let before = listing(&desk);
    desk.refused(&format!("{TOURNAMENT} --seed 9"), "read-only");
    assert!(listing(&desk) == before);
}
