use std::io::{BufRead, BufReader};
use std::time::Duration;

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
    desk.refused("cases export bot.db bot.db", "would overwrite");
    let lessons = uses(&desk, "bot.db");
    desk.ok("cases reset bot.db");
    assert!(lessons > 10 && uses(&desk, "bot.db") == 0);
    desk.ok("cases import bot.db bot.csv");
    assert_eq!(desk.ok("cases export bot.db"), desk.read("bot.csv"));

    desk.ok("cases import copy.db bot.csv");
    desk.ok(&format!("{SHORT} --seat cases:memory=copy.db"));
    assert!(uses(&desk, "copy.db") > lessons);
    desk.refused(&format!("{SHORT} --seat cases-classic:memory=copy.db"), "would be lost");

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
