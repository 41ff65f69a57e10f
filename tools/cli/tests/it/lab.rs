use std::time::Duration;

use serde_json::{Value, json};

use crate::Desk;

const QUICK_DEATHMATCH: &str = "--set map=cistern.map --set frag_limit=2 --set minutes=0.5";

fn stored(desk: &Desk, name: &str) -> u32 {
    let count =
        |file: rusqlite::Connection| file.query_row("SELECT count(*) FROM matches", [], |row| row.get(0));
    let file =
        rusqlite::Connection::open_with_flags(desk.path(name), rusqlite::OpenFlags::SQLITE_OPEN_READ_WRITE);
    file.and_then(count).unwrap_or(0)
}

fn replays(page: &str) -> Vec<&str> {
    page.split("</a>")
        .filter_map(|before| before.rsplit('>').next())
        .filter(|name| name.contains(".db@"))
        .collect()
}

#[test]
fn a_tournament_is_the_same_on_any_threads_and_in_any_order_and_agrees_with_its_matches() {
    let desk = Desk::new();
    let one = desk.json("tournament trainer random champion novice --seeds 20 --jobs 1 --results one.db");
    assert_eq!(
        one,
        desk.json("tournament trainer novice random champion --seeds 20 --jobs 3 --results three.db")
    );
    let order: Vec<_> =
        one["ratings"].as_array().unwrap().iter().map(|rating| rating["brain"].as_str().unwrap()).collect();
    assert_eq!((order, &one["matches"]), (vec!["champion", "novice", "random"], &json!(120)));

    let points = |seats: &str, seat: u64| -> f64 {
        let played = desk.ok(&format!("match trainer {seats} --matches 20 --json"));
        let winners =
            played.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["winner"].as_u64());
        winners.map(|winner| winner.map_or(0.5, |winner| f64::from(winner == seat))).sum()
    };
    let score =
        (points("--seat champion --seat novice", 0) + points("--seat novice --seat champion", 1)) / 40.0;
    assert!((one["payoffs"][0][1].as_f64().unwrap() - score).abs() < 1e-9);
    assert!(
        desk.ok("tournament trainer random champion novice --seeds 20 --results one.db --csv")
            .contains("\nRatings,champion,rating,")
    );
}

#[test]
fn compare_tells_better_worse_and_same_in_games_of_two_seats_and_of_four() {
    let desk = Desk::new();
    let crowded = format!("deathmatch scripted:skill=8 scripted:skill=1 {QUICK_DEATHMATCH}");
    for (pair, verdict) in [
        ("trainer champion random", "better"),
        ("trainer random champion", "worse"),
        ("trainer novice novice", "same"),
        (&crowded, "better"),
    ] {
        let found = desk.json(&format!("compare {pair}"));
        let figure = |name: &str| found[name].as_f64().unwrap();
        assert!(
            found["verdict"] == verdict
                && figure("low") <= figure("score")
                && figure("score") <= figure("high"),
            "{found}"
        );
        assert!(figure("matches") < 300.0);
    }
}

#[test]
fn a_calibrated_brain_gets_its_score_on_other_seeds() {
    let desk = Desk::new();
    let duel = "--set players=2 --set map=cistern.map --set frag_limit=1";
    let found = desk.json(&format!(
        "calibrate deathmatch scripted --option skill --against scripted --target 0.7 {duel}"
    ));
    let brain = found["brain"].as_str().unwrap();
    let fresh =
        desk.json(&format!("tournament deathmatch {brain} scripted --seed 900000 --seeds 500 {duel}"));
    assert!(
        fresh["ratings"][0]["brain"] == brain
            && (fresh["payoffs"][0][1].as_f64().unwrap() - 0.7).abs() < 0.05,
        "{fresh}"
    );

    let hopeless = desk.run(&format!(
        "calibrate deathmatch scripted --option skill --against scripted:skill=8 --target 0.9 {duel}"
    ));
    assert!(hopeless.status == 1 && hopeless.out.starts_with("No value from 1 to 8"), "{}", hopeless.out);
    desk.refused(
        "calibrate trainer tuned --option levle --against novice --target 0.5",
        "did you mean `level`?",
    );
    desk.refused("calibrate trainer tuned --option level --against novice --target 60", "give 0.65");
}

#[test]
fn balance_finds_the_rule_that_evens_a_lopsided_pair_and_writes_it_out() {
    let desk = Desk::new();
    desk.ok("new deathmatch .");
    // One chart never fires while it has over 60 health, and so wins nothing until players spawn with less.
    desk.write("plain.scxml", &desk.read("bot.scxml"));
    desk.edit(
        "bot.scxml",
        "<transition cond=\"!alive\" target=\"Dead\"/>",
        "<transition cond=\"!alive || health > 60\" target=\"Dead\"/>",
    );
    desk.edit("bot.scxml", "cond=\"alive\"", "cond=\"alive &amp;&amp; health &lt;= 60\"");
    desk.edit(
        "bot.scxml",
        "<state id=\"Dead\">",
        "<state id=\"Dead\"><onentry><do action=\"holdFire()\"/></onentry>",
    );
    let job = "balance deathmatch bot.scxml plain.scxml --set players=2 --set map=cistern.map --set frag_limit=1 --set minutes=2";
    let ran = desk.run(&format!("{job} --vary player.health=5..120 --generations 2 --json"));
    let found: Value = serde_json::from_str(&ran.out).unwrap();
    assert!(found["before"]["payoffs"][0][1].as_f64().unwrap() < 0.3 && found["balanced"] == true, "{found}");

    let change = found["after"]["set"][0].as_str().unwrap().strip_prefix("player.health=").unwrap();
    assert_eq!(
        desk.read("deathmatch-balanced.toml"),
        desk.read("deathmatch.toml").replace("health = 100\n", &format!("health = {change}\n"))
    );
    desk.refused(&format!("{job} --vary player.helth=5..9"), "did you mean `health`?");
    desk.refused(&format!("{job} --vary player.health=0..9"), "must be from 1");
}

#[test]
fn the_shipped_rts_is_balanced() {
    let desk = Desk::new();
    let found = desk.json("balance rts rush turtle boom");
    assert!(found["balanced"] == true && found["before"] == found["after"]);
    assert!(
        found["after"]["equilibrium"].as_array().unwrap().iter().all(|share| share.as_f64().unwrap() > 0.25)
    );
}

const STUDY: &str = r#"
title = "<b>Learners</b>"
game = "deathmatch"
[[study]]
title = "=1+1"
seats = ["cases:window={window}"]
set = ["map=cistern.map", "minutes=0.5"]
repeats = 3
series = 8
grid.window = [5, 25]
then = { after = 4, set = ["map=cistern.map", "minutes=0.25"] }
"#;

#[test]
fn a_killed_experiment_resumes_its_series_with_no_match_lost_or_repeated() {
    let desk = Desk::new();
    desk.write("study.toml", STUDY);
    let whole = desk.json("experiment study.toml --results whole.db");
    let arms = whole["studies"][0]["arms"].as_array().unwrap();
    assert_eq!((arms.len(), &arms[0]["figures"]["seconds"]["value"]), (2, &json!(22.5)));
    assert!(arms[1]["arm"] == "window=25" && arms[1]["scoreCurve"].as_array().unwrap().len() == 8);

    let mut child = desk.command("experiment study.toml --jobs 1").spawn().unwrap();
    while stored(&desk, "lab.db") < 3 && child.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(5));
    }
    child.kill().unwrap();
    child.wait().unwrap();
    let survivors = stored(&desk, "lab.db");
    let resumed = desk.run("experiment study.toml --json");
    assert!(
        survivors >= 3 && resumed.err.contains(&format!("{survivors} matches were already in")),
        "{}",
        resumed.err
    );
    assert_eq!((serde_json::from_str::<Value>(&resumed.out).unwrap(), stored(&desk, "lab.db")), (whole, 48));

    let page = desk.read("study.html");
    assert!(
        page.contains("<svg")
            && page.contains("&lt;b&gt;Learners")
            && !page.contains("<b>")
            && !page.contains("src=")
    );
    assert!(desk.ok("experiment study.toml --csv").lines().skip(1).all(|row| row.starts_with("'=1+1")));
    assert_eq!(replays(&page).len(), 48);
    for replay in replays(&page).iter().step_by(7) {
        desk.ok(&format!("replay {replay} --verify"));
    }
    desk.refused("replay lab.db@0123456789abcdef --verify", "there is no match");
}

#[test]
fn a_mistake_in_an_experiment_is_refused_with_its_line_before_anything_is_played() {
    let desk = Desk::new();
    for (right, wrong, told) in [
        ("{window}", "{widow}", "did you mean `window`?"),
        ("repeats", "repaets", "did you mean `repeats`?"),
        ("[5, 25]", "[5, -1]", "study.toml:4"),
        ("series = 8", "series = 999999", "must be from 1 to 1000000"),
        ("\"deathmatch\"", "\"dethmatch\"", "study.toml:3"),
        ("window={window}", "memory=a.db", "cannot seat"),
    ] {
        desk.write("study.toml", &STUDY.replace(right, wrong));
        desk.refused("experiment study.toml", told);
    }
    assert_eq!(stored(&desk, "lab.db"), 0);
    desk.refused("compare trainer novice rival --results study.toml", "not a database");
}

#[test]
fn a_brain_that_fails_forfeits_with_its_seed_and_the_run_goes_on() {
    let desk = Desk::new();
    let spin = r#"<state id="A"><transition cond="true" target="B"/></state><state id="B"><transition cond="true" target="A"/></state>"#;
    desk.write(
        "spin.scxml",
        &format!(r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{spin}</scxml>"#),
    );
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
fn every_arm_of_the_shipped_experiments_can_be_set_up() {
    let desk = Desk::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../experiments");
    std::fs::create_dir(desk.path("situations")).unwrap();
    for map in folder.join("situations").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(map.path(), desk.path("situations").join(map.file_name())).unwrap();
    }
    for game in ["brawler", "trainer", "rts", "deathmatch", "dungeon"] {
        // A last study that cannot be is refused only after all the others have been set up.
        let text = std::fs::read_to_string(folder.join(format!("{game}-study.toml"))).unwrap();
        desk.write("study.toml", &format!("{text}\n[[study]]\nseats = []\nrepeats = 0\n"));
        desk.refused("experiment study.toml", "`repeats` must be");
    }
}
