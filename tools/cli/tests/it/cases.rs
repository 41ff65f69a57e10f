use std::fs;
use std::io::{BufRead, BufReader};
use std::time::Duration;

use cunning_cases::Store;

use crate::Desk;

const SHORT: &str = "match deathmatch --set minutes=1 --set map=cistern.map --json";

fn uses(desk: &Desk, base: &str) -> u64 {
    desk.json(&format!("cases list {base}"))
        .as_array()
        .unwrap()
        .iter()
        .map(|case| case["uses"].as_u64().unwrap())
        .sum()
}

#[test]
fn a_memory_file_carries_a_series_from_one_command_to_the_next() {
    let desk = Desk::new();
    let series = desk.ok(&format!("{SHORT} --seat cases --matches 4"));
    let resumed =
        [1, 3].map(|seed| desk.ok(&format!("{SHORT} --seat cases:memory=bot.db --seed {seed} --matches 2")));
    assert_eq!(resumed.concat(), series);
    assert!(!series.ends_with(&desk.ok(&format!("{SHORT} --seat cases --seed 4"))));
}

#[test]
fn neither_a_replay_nor_a_frozen_bot_teaches_a_memory() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} --seat cases:memory=bot.db --matches 2 --record r.replay"));
    let learnt = desk.ok("cases export bot.db");
    desk.ok("replay r-2.replay --verify");
    let why = desk.json("why r-2.replay --tick 900 --agent amber");
    let options = why[0]["options"].as_array().unwrap();
    let count = |status| options.iter().filter(|option| option["status"] == status).count();
    assert!(count("chosen") == 1 && count("outscored") >= 24 && count("blocked") >= 86);
    assert!(options[0]["source"].as_str().unwrap().starts_with("behaviours.toml:"));
    desk.ok(&format!("{SHORT} --seat cases-frozen:memory=bot.db"));
    assert_eq!(desk.ok("cases export bot.db"), learnt);
}

#[test]
fn a_base_goes_through_a_spreadsheet_and_can_be_reset() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} --seat cases-classic:memory=bot.db"));
    assert!(desk.ok("cases list bot.db").lines().nth(27).unwrap().contains("the window ends here"));
    desk.ok("cases export bot.db bot.csv");
    let lessons = uses(&desk, "bot.db");
    desk.ok("cases reset bot.db");
    // Two runs of 25 seconds fit in the minute, and a third is judged at its end.
    assert_eq!((lessons, uses(&desk, "bot.db")), (3, 0));
    desk.ok("cases import bot.db bot.csv");
    assert_eq!(desk.ok("cases export bot.db"), desk.read("bot.csv"));

    desk.write("bad.csv", "solution,health\nwalk,lots\n");
    desk.refused("cases import new.db bad.csv", "bad.csv:2");
    desk.write("bare.csv", "solution,health\n");
    desk.refused("cases import new.db bare.csv", "no cases");
    desk.refused("cases reset new.db", "cannot read");
    assert!(!desk.path("new.db").exists());
    desk.refused(&format!("{SHORT} --seat cases:memory=bot.csv"), "not a database");
    desk.refused(&format!("{SHORT} --seat cases:memory=a.db --seat cases:memory=./a.db"), "two seats");
}

#[test]
fn a_base_plays_the_same_after_a_trip_through_csv() {
    for brain in ["cases:reward=careful,window=9,", "cases-classic:"] {
        let desk = Desk::new();
        desk.ok(&format!("{SHORT} --seat {brain}memory=bot.db --matches 3"));
        desk.ok("cases export bot.db bot.csv");
        desk.ok("cases import copy.db bot.csv");
        desk.ok("cases import emptied.db bot.csv");
        desk.ok("cases reset emptied.db");
        desk.ok("cases import emptied.db bot.csv");
        let play = |name| desk.ok(&format!("{SHORT} --seat {brain}memory={name} --seed 9"));
        assert_eq!([play("copy.db"), play("emptied.db")], [(); 2].map(|()| play_once(&desk, brain)));
    }
}

fn play_once(desk: &Desk, brain: &str) -> String {
    fs::copy(desk.path("bot.db"), desk.path("once.db")).unwrap();
    desk.ok(&format!("{SHORT} --seat {brain}memory=once.db --seed 9"))
}

#[test]
fn a_base_stays_with_its_brain_and_its_options() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} --seat cases-classic:memory=classic.db"));
    let before = desk.ok("cases export classic.db");
    desk.refused(&format!("{SHORT} --seat cases:memory=classic.db"), "the memory of `cases-classic`");
    assert_eq!(desk.ok("cases export classic.db"), before);

    let options = "window=7,metric=4,markers=printed,reward=flee";
    let series = desk.ok(&format!("{SHORT} --seat cases:{options},memory=told.db --matches 2"));
    let first = desk.ok(&format!("{SHORT} --seat cases:{options},memory=bot.db"));
    assert_eq!(first + &desk.ok(&format!("{SHORT} --seat cases:memory=bot.db --seed 2")), series);
    assert_eq!(desk.ok("cases export bot.db"), desk.ok("cases export told.db"));
    desk.refused(&format!("{SHORT} --seat cases-classic:memory=bot.db"), "the memory of `cases`");
}

#[test]
fn a_frozen_bot_needs_its_base_keeps_it_through_a_series_and_leaves_the_writer_alone() {
    let (desk, frozen) = (Desk::new(), "--seat cases-frozen:memory=bot.db");
    desk.refused(&format!("{SHORT} {frozen}"), "cannot read the case base");
    assert!(!desk.path("bot.db").exists());
    desk.ok(&format!("{SHORT} --seat cases:memory=bot.db --matches 2"));

    let (mut writer, base) = Store::<String>::open(desk.path("bot.db")).unwrap();
    let learner = |name| format!("{SHORT} {frozen} {frozen} --seat cases:memory={name}");
    let series = desk.ok(&format!("{} --matches 2", learner("a.db")));
    assert_eq!([1, 2].map(|seed| desk.ok(&format!("{} --seed {seed}", learner("b.db")))).concat(), series);
    desk.refused(&format!("{SHORT} --seat cases:memory=bot.db"), "is writing it");
    writer.keep(&base.unwrap());
    writer.close().unwrap();
}

#[test]
fn a_bot_that_an_experiment_freezes_keeps_what_it_had_learnt() {
    let desk = Desk::new();
    let study = "seats = ['cases']\nset = ['minutes=1', 'map=cistern.map']\nrepeats = 1\nseries = 4";
    let then = "then = { after = 2, seats = ['cases-frozen'] }";
    desk.write("freeze.toml", &format!("game = 'deathmatch'\n[[study]]\n{study}\n{then}"));
    desk.ok("experiment freeze.toml");
    let results = rusqlite::Connection::open(desk.path("lab.db")).unwrap();
    let mut query = results.prepare("SELECT memories FROM matches ORDER BY rowid").unwrap();
    let memories: Vec<Vec<u8>> = query.query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect();
    assert!(memories[0] != memories[1] && memories[1] == memories[2] && memories[2] == memories[3]);
}

#[test]
fn an_import_keeps_a_backup_and_refuses_what_the_game_could_not_play() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} --seat cases:memory=bot.db"));
    let learnt = desk.ok("cases export bot.db");
    desk.write("bot.csv", &learnt);
    let line = desk.edit("bot.csv", "attack-1", "atack-1");
    desk.refused("cases import bot.db bot.csv", &format!("bot.csv:{line}:"));
    assert_eq!(desk.ok("cases export bot.db"), learnt);

    desk.write("bot.csv", &learnt.lines().take(9).collect::<Vec<_>>().join("\n"));
    desk.ok("cases import bot.db bot.csv");
    desk.ok("cases reset bot.db");
    assert_eq!(desk.ok("cases export bot.backup-1.db"), learnt);
    assert_eq!(desk.json("cases list bot.backup-2.db").as_array().unwrap().len(), 8);
}

#[test]
fn every_case_of_an_imported_sheet_can_be_found_and_keeps_its_text() {
    let desk = Desk::new();
    let rows: String = (1..=40).map(|minor| format!("1.{minor},{minor}\n")).collect();
    desk.write("versions.csv", &format!("solution,x\n{rows}"));
    desk.ok("cases import new.db versions.csv");
    for case in desk.json("cases list new.db").as_array().unwrap() {
        let minor = case["situation"]["x"].as_f64().unwrap();
        assert!(case["inWindow"] == true && case["solution"] == format!("1.{minor}"), "{case}");
    }
}

#[test]
fn reset_mends_a_damaged_base_and_touches_no_other_file() {
    let (desk, play) = (Desk::new(), format!("{SHORT} --seat cases:memory=bot.db"));
    let first = desk.ok(&play);
    let whole = fs::read(desk.path("bot.db")).unwrap();
    for (number, damaged) in
        (1..).zip([&whole[..5000], b"not a database, but long enough to be taken for one"])
    {
        fs::write(desk.path("bot.db"), damaged).unwrap();
        desk.refused(&play, "bot.db");
        desk.ok("cases reset bot.db");
        assert!(fs::read(desk.path(&format!("bot.backup-{number}.db"))).unwrap() == damaged);
        assert_eq!(desk.ok(&play), first);
    }
    rusqlite::Connection::open(desk.path("lab.db")).unwrap().execute_batch("CREATE TABLE t (x)").unwrap();
    desk.refused("cases reset lab.db", "some other program");
    desk.write("notes.txt", "not a database, but long enough to be taken for one");
    desk.refused("cases reset notes.txt", "not a database");
}

#[test]
fn a_kill_at_any_moment_leaves_a_whole_base_that_goes_on_growing() {
    let desk = Desk::new();
    let mut before = 0;
    for round in 0..6 {
        let mut child = desk
            .command(&format!("{SHORT} --seat cases-classic:memory=bot.db --matches 99999"))
            .spawn()
            .unwrap();
        let mut results = BufReader::new(child.stdout.take().unwrap()).lines();
        while results.next().is_some() && uses_if_ready(&desk) <= before {}
        std::thread::sleep(Duration::from_micros(round * 7919));
        child.kill().unwrap();
        child.wait().unwrap();
        assert_eq!(desk.json("cases list bot.db").as_array().unwrap().len(), 112);
        assert!(uses(&desk, "bot.db") > before);
        before = uses(&desk, "bot.db");
    }
}

fn uses_if_ready(desk: &Desk) -> u64 {
    if desk.run("cases list bot.db").status == 0 { uses(desk, "bot.db") } else { 0 }
}

#[test]
fn the_rules_say_how_many_seats_are_filled() {
    let desk = Desk::new();
    for (more, seats) in
        [("", 4), ("--set players=2", 2), ("--set players=16", 16), (&"--seat random ".repeat(5), 5)]
    {
        let played = desk.json(&format!("match deathmatch --set minutes=0.1 {more}"));
        assert_eq!(played["scores"].as_array().unwrap().len(), seats);
    }
}

#[test]
fn an_imported_sheet_gets_no_window_from_a_match_that_names_none() {
    for brain in ["cases", "cases-classic"] {
        let desk = Desk::new();
        desk.ok(&format!("{SHORT} --seat {brain}:memory=first.db"));
        let sheet = desk.ok("cases export first.db");
        let columns = sheet.lines().next().unwrap().split(',').count() - 1;
        let bare = sheet.lines().map(|row| row.split(',').take(columns).collect::<Vec<_>>().join(","));
        desk.write("bare.csv", &bare.collect::<Vec<_>>().join("\n"));
        desk.ok("cases import bot.db bare.csv");
        let has_a_window = |options: &str| {
            desk.ok(&format!("{SHORT} --seat {brain}:{options}memory=bot.db"));
            desk.ok("cases list bot.db").contains("the window ends here")
        };
        assert_eq!(["", "", "window=9,", ""].map(has_a_window), [false, false, true, true]);
    }
}
