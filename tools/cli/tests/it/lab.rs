use serde_json::{Value, json};

use crate::Desk;

mod experiments;
mod failures;
mod files;
pub mod programs;
mod sides;

const QUICK_DEATHMATCH: &str = "--set map=cistern.map --set frag_limit=2 --set minutes=0.5";

/// With `spin.scxml`, a deathmatch bot that fails at once.
fn desk_with_broken_bot() -> Desk {
    let desk = Desk::new();
    let spin = r#"<state id="A"><transition cond="true" target="B"/></state><state id="B"><transition cond="true" target="A"/></state>"#;
    desk.write(
        "spin.scxml",
        &format!(r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">{spin}</scxml>"#),
    );
    desk
}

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
    let wanted = (desk.read("deathmatch.toml").replace("health = 100\n", &format!("health = {change}\n")))
        .replace("map = \"foundry.map\"", "map = \"cistern.map\"")
        .replace("players = 4", "players = 2")
        .replace("frag_limit = 25", "frag_limit = 1")
        .replace("minutes = 30", "minutes = 2");
    let written = desk.read("deathmatch-balanced.toml");
    assert_eq!(written.split("# Written by `cunning balance`").next().unwrap(), wanted);
    assert!(found["after"]["equilibrium"].as_array().unwrap().iter().all(|it| it.as_f64().unwrap() > 0.2));
    desk.refused(&format!("{job} --vary player.helth=5..9"), "did you mean `health`?");
    desk.refused(&format!("{job} --vary player.health=0..9"), "must be from 1");
}

#[test]
fn the_shipped_rts_is_balanced() {
    let desk = Desk::new();
    let found = desk.json("balance rts rush turtle boom --require median:seconds=180..300 --require late=..0.3 --require top_score=..0.85");
    assert!(found["balanced"] == true && found["before"] == found["after"]);
    for row in found["after"]["payoffs"].as_array().unwrap() {
        assert!(row.as_array().unwrap().iter().any(|score| score.as_f64().unwrap() < 0.5), "{found}");
    }
}
