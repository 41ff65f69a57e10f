//! The lab on a user's own game: here a Node.js script, in the folder `heist`.

mod failing;
mod mistakes;
mod safety;

use std::fs;
use std::path::Path;

use cunning_adaptive::Curve;
use cunning_core::Source;
use serde_json::{Value, json};

use crate::Desk;

pub fn desk_with_heist() -> Desk {
    let desk = Desk::new();
    fs::create_dir_all(desk.path("heist/brains")).unwrap();
    for name in ["cunning.toml", "game.mjs", "rules.toml", "brains/guard.txt"] {
        let original = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/inputs/heist").join(name);
        fs::copy(original, desk.path("heist").join(name)).unwrap();
    }
    desk
}

/// With some JavaScript that runs before each answer.
pub fn twisted(twist: &str) -> Desk {
    let desk = desk_with_heist();
    desk.write("heist/twist.js", twist);
    desk
}

/// The lines that the game has added to one of its logs since the last call.
fn take_log(desk: &Desk, name: &str) -> Vec<String> {
    let path = desk.path(&format!("heist/{name}.log"));
    let text = fs::read_to_string(&path).unwrap_or_default();
    let _ = fs::remove_file(path);
    text.lines().map(str::to_owned).collect()
}

pub fn take_requests(desk: &Desk) -> Vec<Value> {
    take_log(desk, "requests").iter().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn a_request_is_whole_and_its_answer_is_printed() {
    let desk = desk_with_heist();
    desk.write("heist/brains/.guard.txt.swp", "an editor's");
    let played = "match ./heist --seed 7 --seat bold --seat watch:skill=0 --set alarm.range=3 --set mode=day";
    assert_eq!(desk.ok(played), "seed 7: thief wins after 2.5 s; scores: thief 1, guards 0; range 3\n");
    let wanted = json!({
        "seed": 7,
        "seats": [
            {"brain": "bold", "options": {}},
            {"brain": "watch", "options": {"skill": 0}, "file": "brains/guard.txt"},
        ],
        "rules": {"alarm.range": 3, "alarm.rooms": [1, 2], "bold": 0.3, "mode": "day"},
        "files": {"brains/guard.txt": "0\n"},
    });
    assert_eq!(take_requests(&desk), [wanted]);
    let printed = json!({"seed": 7, "seconds": 2.5, "winner": 0, "scores": [1, 0], "measures": {"range": 3}});
    assert_eq!(desk.json(played), printed);

    assert!(desk.command("match .").current_dir(desk.path("heist")).output().unwrap().status.success());
    let seats = take_requests(&desk).pop().unwrap()["seats"].take();
    assert_eq!((&seats[0]["brain"], &seats[1]["options"]), (&json!("sneaky"), &json!({"skill": 0.5})));
}

#[test]
fn a_file_takes_the_place_of_the_brain_that_runs_its_kind() {
    let desk = desk_with_heist();
    fs::create_dir(desk.path("brains")).unwrap();
    desk.write("brains/guard.txt", "9");
    desk.write("heist/other.txt", "-9");
    desk.write("other.toml", "bold = 1\nalarm.range = 2");
    let played = "match heist/ --rules other.toml --seat bold --seat";
    assert_eq!(desk.json(&format!("{played} brains/guard.txt:skill=1"))["winner"], 1);
    assert_eq!(desk.json(&format!("{played} other.txt"))["winner"], 0);
    let request = &take_requests(&desk)[0];
    assert_eq!(
        request["seats"][1],
        json!({"brain": "watch", "options": {"skill": 1}, "file": "./brains/guard.txt"})
    );
    assert_eq!(request["files"], json!({"./brains/guard.txt": "9", "brains/guard.txt": "0\n"}));
    assert_eq!(request["rules"], json!({"bold": 1, "alarm.range": 2}));
}

#[test]
fn files_may_be_shared_with_another_folder_and_the_rules_text_follows_the_settings() {
    let desk = desk_with_heist();
    desk.write("shared.txt", "ours");
    desk.edit("heist/cunning.toml", "\"brains/*\"", "\"../*.txt\", \"rules.toml\"");
    desk.ok("match ./heist --set alarm.range=3");
    let files = &take_requests(&desk)[0]["files"];
    assert_eq!((&files["../shared.txt"], &files["brains/guard.txt"]), (&json!("ours"), &json!("0\n")));
    assert!(files["rules.toml"].as_str().unwrap().contains("range = 3"));
}

#[test]
fn each_thread_has_one_process_which_ends_by_itself_and_the_figures_are_the_same() {
    let desk = desk_with_heist();
    let job = "tournament ./heist sneaky bold watch --seeds 30";
    let one = desk.json(&format!("{job} --jobs 1"));
    assert_eq!((take_log(&desk, "starts").len(), take_log(&desk, "ends").len()), (1, 1));
    // The paired thieves meet `watch`, the default, in the very matches that rate it.
    assert_eq!((&one["ratings"][0]["brain"], &one["matches"]), (&json!("bold"), &json!(60)));
    assert_eq!(take_requests(&desk).len(), 60);
    assert_eq!(desk.json(&format!("{job} --jobs 3")), one);
    assert!((1..=3).contains(&take_log(&desk, "starts").len()));
}

#[test]
fn windows_line_ends_and_byte_order_marks_change_nothing() {
    let desk = desk_with_heist();
    let before = (desk.json("match ./heist"), take_requests(&desk));
    for name in ["heist/cunning.toml", "heist/rules.toml", "heist/brains/guard.txt"] {
        desk.write(name, &format!("\u{feff}{}", desk.read(name).replace('\n', "\r\n")));
    }
    desk.write("heist/twist.js", r"console.log(`\ufeff${JSON.stringify(answer)}\r`); return 'silent'");
    assert_eq!((desk.json("match ./heist"), take_requests(&desk)), before);
}

/// Two rules can even the game, and one of them does it by running matches into the clock.
fn desk_with_a_clock() -> Desk {
    let desk = desk_with_heist();
    let twist = "const range = request.rules['alarm.range'];
        const isTimedOut = (request.seed * 0.41421) % 1 < (range - 8) / 10;
        if (isTimedOut) answer.winner = request.seed % 2;
        Object.assign(answer, { seconds: isTimedOut ? 600 : 100, measures: { timed_out: Number(isTimedOut) } });";
    desk.write("heist/twist.js", twist);
    desk
}

#[test]
fn balance_points_out_a_game_that_it_has_changed_and_keeps_to_constraints() {
    let desk = desk_with_a_clock();
    let job = "balance ./heist bold watch --vary alarm.range=8..18 --generations 3";
    let told = desk.run(job).out;
    assert!(
        told.contains("The game has changed: in the strategies' matches, seconds went from 100 to"),
        "{told}"
    );

    let ran = desk.run(&format!("{job} --require timed_out=..0.1 --json"));
    let found: Value = serde_json::from_str(&ran.out).unwrap();
    assert!(ran.status == 1 && found["balanced"] == false && found["after"]["meetsConstraints"] == true);

    let found = desk.json(&format!(
        "{job} --vary bold=-0.3..0.4 --require timed_out=..0.2 --require median:seconds=..100"
    ));
    let measures = &found["after"]["measures"];
    assert!(found["balanced"] == true && measures["timed_out"]["value"].as_f64().unwrap() <= 0.2, "{found}");
    assert_eq!(measures["median:seconds"]["value"], 100.0);
}

#[test]
fn balanced_rules_that_break_a_constraint_are_changed_and_a_wrong_constraint_is_named() {
    let desk = desk_with_a_clock();
    let job = "balance ./heist sneaky watch --vary alarm.range=8..18 --generations 2";
    let found = desk.json(&format!("{job} --require seconds=300.."));
    assert!(found["before"]["meetsConstraints"] == false && found["balanced"] == true, "{found}");
    let ran = desk.run(&format!("{job} --require seconds=..50"));
    assert!(ran.out.contains("seconds is 100, and must be at most 50."));
    desk.refused(&format!("{job} --require timed_uot=..1"), "it has draws, seconds, timed_out, top_score");
    desk.refused("balance rts rush boom --require storm=..1", "rts has no measure `storm`");
    for wrong in ["seconds", "seconds=..", "seconds=9..1", "seconds=nan..1", "seconds=0,5..1"] {
        desk.refused(&format!("{job} --require {wrong}"), "is not a constraint");
    }
}

#[test]
fn calibrate_writes_a_curve_that_keeps_its_scale_and_replaces_no_other_file() {
    let desk = desk_with_heist();
    let job = "calibrate ./heist watch --option skill --against sneaky --curve";
    let found = desk.json(&format!("{job} curve.toml"));
    let curve = || Curve::read(&Source::new("", &desk.read("curve.toml"))).unwrap();
    let rating = |value| curve().points().iter().find(|point| point.0 == value).unwrap().1;
    // The guards win the share that is their skill, so from a half to three quarters is odds of three to one.
    assert!(rating(0.0) == 1000.0 && (rating(0.75) - rating(0.5) - 191.0).abs() < 25.0, "{found}");
    for run in found["standIns"].as_array().unwrap() {
        assert!((run["won"].as_f64().unwrap() - run["wanted"].as_f64().unwrap()).abs() <= 0.05, "{found}");
    }
    desk.ok("check curve.toml");

    let raised = curve().points().iter().map(|&(value, rating)| (value, rating + 500.0)).collect();
    desk.write("curve.toml", &Curve::new("watch", "skill", raised).unwrap().to_string());
    desk.ok(&format!("{job} curve.toml"));
    assert!((rating(0.0) - 1500.0).abs() <= 1.0);

    desk.refused(&format!("{job} heist/rules.toml"), "not an earlier curve");
    desk.refused("calibrate ./heist watch --option skill --curve new.toml", "cannot play against itself");
    desk.write("heist/twist.js", "answer.winner = request.seed % 2;");
    desk.refused(&format!("{job} new.toml"), "makes no clear difference");
    assert!(!desk.path("new.toml").exists());
}

#[test]
fn calibrate_finds_an_option_and_balance_a_rule() {
    let desk = desk_with_heist();
    let found = desk.json("calibrate ./heist watch --option skill --against sneaky --target 0.7");
    assert!((found["value"].as_f64().unwrap() - 0.7).abs() < 0.06, "{found}");

    assert_eq!(
        desk.json("balance ./heist bold watch --vary bold=-0.3..0.4 --set mode=day")["balanced"],
        true
    );
    assert!(desk.read("heist-balanced.toml").starts_with("# Metres.\nmode = \"day\""));
    desk.ok("match ./heist --rules heist-balanced.toml");
    let bold = take_requests(&desk).pop().unwrap()["rules"]["bold"].as_f64().unwrap();
    assert!(bold.abs() < 0.15, "{bold}");
}

#[test]
fn an_experiment_names_the_folder_from_its_own_and_averages_the_programs_measures() {
    let desk = twisted("if (request.seed === 2) answer.measures.score = 0.25; delete answer.seconds");
    let study =
        "seats = ['bold', 'watch:skill=0']\nset = ['alarm.range={range}']\nrepeats = 4\ngrid.range = [1, 5]";
    desk.write("heist/ranges.toml", &format!("game = '.'\n[[study]]\n{study}"));
    let arms = &desk.json("experiment heist/ranges.toml")["studies"][0]["arms"];
    let values =
        ["wins %", "score", "range", "measures.score", "seconds"].map(|it| &arms[1]["figures"][it]["value"]);
    assert_eq!(json!(values), json!([100.0, 1.0, 5.0, 0.25, null]));
    assert!(!desk.read("ranges.html").contains("replay"));
}

#[test]
fn paths_with_backslashes_name_the_same_files() {
    let desk = desk_with_heist();
    let with_slashes = desk.json("match ./heist");
    desk.edit("heist/cunning.toml", r#""brains/*""#, r"'brains\*'");
    desk.edit("heist/cunning.toml", r#""brains/guard.txt""#, r"'brains\guard.txt'");
    desk.edit("heist/cunning.toml", r#""rules.toml""#, r"'brains\..\rules.toml'");
    assert_eq!(desk.json("match ./heist"), with_slashes);
}
