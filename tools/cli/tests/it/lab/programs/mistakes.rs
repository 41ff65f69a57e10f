//! Wrong manifests, wrong commands and wrong answers.

use super::{desk_with_heist, take_log, twisted};

#[test]
fn a_mistake_in_the_manifest_is_shown_at_its_line() {
    for (from, to, reason) in [
        ("format = 1", "format = 2\nlater = true", "reads format 1, not 2"),
        ("\"heist\"", "\"../heist\"", "cannot be a name"),
        ("[\"node\", \"game.mjs\"]", "[]", "names no program"),
        ("[\"node\", \"game.mjs\"]", "\"node game.mjs\"", "expected a sequence"),
        ("[\"node\", \"game.mjs\"]", "[\"node game.mjs\"]", "cannot start `node game.mjs`"),
        ("files", "flies", "did you mean `files`?"),
        ("files", "timeout = nan\nfiles", "`timeout` must be above 0"),
        ("brains/*", "brians/*", "no file matches"),
        ("brains/*", "brains/[", "cannot list"),
        ("rules.toml", "laws.toml", "there is no file `laws.toml`"),
        ("\"guards\"", "\"thief\"", "`thief` is named twice"),
        ("[\"watch\", \"coin\", \"lucky\"]", "[]", "has no brain"),
        ("brains.watch", "brains.wacth", "did you mean `watch`?"),
        ("guard.txt", "gone.txt", "there is no file"),
        ("default = 0.5", "default = 2", "a `default` between them"),
    ] {
        let desk = desk_with_heist();
        let line = desk.edit("heist/cunning.toml", from, to);
        let ran = desk.run("match ./heist");
        let is_placed = ran.err.contains(&format!("cunning.toml:{line}:"));
        assert!(ran.status == 1 && is_placed && ran.err.contains(reason), "{to}: {}", ran.err);
    }
}

#[test]
fn a_mistake_on_the_command_line_starts_nothing() {
    let desk = desk_with_heist();
    for (command, reason) in [
        ("match heist", "write `./heist`"),
        ("match .", "there is no file `./cunning.toml`"),
        ("match ./heist --seat snaeky", "did you mean `sneaky`?"),
        ("match ./heist --seat watch", "the seat `thief` has no brain `watch`"),
        ("match ./heist --seat bold --seat gone.txt", "there is no file `gone.txt`"),
        ("match ./heist --seat bold --seat watch:skill=2", "from 0 to 1"),
        ("match ./heist --seat bold --seat watch --seat coin", "has 2 seats, not 3"),
        ("match ./heist --set alarm.rnage=1", "did you mean `alarm.range`?"),
        ("match ./heist --set alarm.range=far", "is a number, not a string"),
        ("match ./heist --set bold=inf", "must be finite"),
        ("match ./heist --record a.replay", "only for the shipped games"),
        ("compare ./heist bold watch --map a.map", "only for the shipped games"),
        ("calibrate ./heist watch --option skil --against bold --target 0.5", "did you mean `skill`?"),
    ] {
        desk.refused(command, reason);
    }
    desk.edit("heist/cunning.toml", "rules =", "# rules =");
    desk.refused("balance ./heist bold watch --vary bold=0..1", "has no rules to change");
    assert!(take_log(&desk, "starts").is_empty());
}

#[test]
fn a_wrong_answer_stops_the_run_and_is_quoted_with_its_seed() {
    for (twist, reason) in [
        ("answer.winner = 2", "`winner` must be a seat's index, from 0 to 1, or null"),
        ("answer.winner = 'thief'", "`winner` must be"),
        ("answer.failed = -1", "`failed` must be"),
        ("answer.scores = [1]", "`scores` must be a list of 2 numbers"),
        ("answer.scores = [1, null]", "`scores` must be"),
        ("answer.seconds = -1", "`seconds` must be"),
        ("answer.measures.range = 'far'", "the measure `range` must be a number"),
        ("answer.error = 5", "`error` must be a string"),
        ("console.log('{\"scores\": [NaN, 1]}'); return 'silent'", "it has a number that is not finite"),
        ("answer.padding = 'x'.repeat(2e6)", "it is longer than 1 MiB"),
    ] {
        let desk = twisted(&format!("if (request.seed === 3) {{ {twist} }}"));
        let ran = desk.run("tournament ./heist bold watch");
        let is_told =
            ran.err.contains(&format!("seed 3 is wrong: {reason}")) && ran.err.contains("it wrote {");
        assert!(ran.status == 1 && is_told && ran.out.is_empty(), "{twist}: {}", ran.err);
    }
}

#[test]
fn a_second_answer_is_not_taken_for_the_next_match() {
    let desk = twisted("console.log(JSON.stringify(answer))");
    desk.refused("tournament ./heist bold watch --seeds 500", "a second answer");
}
