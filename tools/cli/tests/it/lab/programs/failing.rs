//! Programs that die, hang or flood.

use serde_json::{Value, json};

use super::{take_log, take_requests, twisted};

#[test]
fn a_program_that_dies_is_started_again_and_the_match_is_tried_once_more() {
    let desk = twisted(
        "if (request.seed === 2 && !fs.existsSync('died')) { fs.writeFileSync('died', ''); process.exit(3) }",
    );
    assert_eq!(desk.ok("match ./heist --matches 3 --jobs 1").lines().count(), 3);
    let seeds: Vec<Value> = take_requests(&desk).iter().map(|request| request["seed"].clone()).collect();
    assert_eq!((json!(seeds), take_log(&desk, "starts").len()), (json!([1, 2, 2, 3]), 2));

    desk.write("heist/twist.js", "fs.writeSync(1, JSON.stringify(answer)); process.exit(0)");
    assert_eq!(desk.ok("match ./heist --matches 12 --jobs 4").lines().count(), 12);
}

#[test]
fn a_match_that_fails_twice_is_reported_with_its_log_and_is_in_no_figure() {
    let desk = twisted(
        "if (request.seed === 2) { console.error(`no floor in ${process.cwd()}/map`); process.exit(3) }",
    );
    let ran = desk.run("match ./heist --matches 3 --json");
    assert_eq!((ran.status, ran.out.lines().count()), (1, 2));
    assert!(ran.err.contains("seed 2: left out") && ran.err.contains("| no floor in map"), "{}", ran.err);

    // The thief wins all the others, so to count that match as anything would lower its share.
    let found = desk.json("tournament ./heist bold watch:skill=0 --seeds 5");
    assert_eq!((&found["payoffs"][0][1], &found["forfeits"][0]["seed"]), (&json!(1.0), &json!("2")));
    assert!(desk.read("tournament.html").contains("no floor in map"));
    desk.write("e.toml", "game = './heist'\n[[study]]\nseats = ['bold', 'watch:skill=0']\nrepeats = 5");
    assert_eq!(desk.json("experiment e.toml")["studies"][0]["arms"][0]["figures"]["wins %"]["value"], 100.0);
}

#[test]
fn a_program_that_never_answers_is_given_up_on() {
    let desk = twisted("for (;;);");
    desk.edit("heist/cunning.toml", "format = 1", "format = 1\ntimeout = 0.2");
    desk.refused("match ./heist", "seed 1: left out, since the program gave no answer within its `timeout`");
}

#[test]
fn a_run_in_which_most_matches_fail_stops() {
    let desk = twisted("throw new Error('no level')");
    for job in [
        "match ./heist --matches 1000",
        "tournament ./heist bold watch --seeds 1000",
        "tournament ./heist bold watch --seeds 2",
        "compare ./heist bold sneaky",
    ] {
        let ran = desk.run(&format!("{job} --jobs 2"));
        let says_why = ran.err.contains("most matches failed") && ran.err.contains("Error: no level");
        assert!(ran.status == 1 && ran.out.is_empty() && says_why, "{job}: {}", ran.err);
        assert!(take_requests(&desk).len() <= 20, "{job}");
    }
}

#[test]
fn a_brain_that_never_finishes_a_match_gets_no_verdict_and_no_rating() {
    let desk = twisted("if (request.seats[0].brain === 'bold') answer.error = 'no such move'");
    let ran = desk.run("compare ./heist bold sneaky --jobs 1");
    assert!(ran.status == 1 && (ran.out + &ran.err).contains("othing was measured"));
    let ratings = &desk.json("tournament ./heist bold coin lucky watch --seeds 4")["ratings"];
    assert_eq!((&ratings[3]["brain"], &ratings[3]["rating"]), (&json!("bold"), &json!(null)));
    assert!(ratings[2]["rating"].is_number());

    let study = "seats = ['{brain}']\nrepeats = 3\ngrid.brain = ['bold', 'coin', 'lucky']";
    desk.write("e.toml", &format!("game = './heist'\n[[study]]\n{study}"));
    let arms = &desk.json("experiment e.toml")["studies"][0]["arms"];
    assert!(
        arms[0]["figures"]["wins %"]["value"].is_null() && arms[1]["figures"]["wins %"]["value"].is_number()
    );

    desk.write("heist/twist.js", "if (request.seats[1].options.skill === 1) answer.error = 'too keen'");
    desk.refused("calibrate ./heist watch --option skill --against bold --target 0.5", "too keen");
}

#[test]
fn a_seat_that_fails_forfeits() {
    let desk = twisted("Object.assign(answer, { failed: 0, error: 'it looped' })");
    let ran = desk.run("match ./heist --seat bold --seat watch:skill=0");
    assert!(
        ran.status == 1 && ran.out.contains("guards wins") && ran.err.contains("thief forfeits: it looped")
    );
    let found = desk.json("tournament ./heist bold watch:skill=0 --seeds 3");
    assert_eq!((&found["ratings"][1]["brain"], &found["ratings"][1]["score"]), (&json!("bold"), &json!(0.0)));
    assert_eq!(found["forfeits"][0]["result"], "seat 1 forfeits: it looped");
}

#[test]
fn floods_block_nothing_and_only_the_end_of_the_log_is_kept() {
    let flood =
        "for (const write of [console.log, console.error]) write('x'.repeat(3e6) + '\\nline'.repeat(1e4));";
    let desk = twisted(flood);
    desk.write("heist/brains/large.txt", &"y".repeat(1 << 20));
    assert_eq!(desk.ok("match ./heist --matches 2").lines().count(), 2);

    desk.write("heist/twist.js", &format!("{flood} process.stderr.write('\\x1b[2J' + 'z'.repeat(1e4), () => process.exit(1)); return 'silent'"));
    let ran = desk.run("match ./heist");
    assert!(ran.status == 1 && ran.err.len() < 8000 && !ran.err.contains('\x1b'), "{}", ran.err.len());
}
