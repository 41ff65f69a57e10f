use std::time::Duration;

use serde_json::{Value, json};

use super::{replays, stored};
use crate::Desk;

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
then = { after = 4, set = ["minutes=0.25"] }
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
fn every_arm_of_the_shipped_experiments_can_be_set_up() {
    let desk = Desk::new();
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../experiments");
    std::fs::create_dir(desk.path("situations")).unwrap();
    for map in folder.join("situations").read_dir().unwrap().map(Result::unwrap) {
        std::fs::copy(map.path(), desk.path("situations").join(map.file_name())).unwrap();
    }
    let studies = ["brawler", "trainer", "rts", "deathmatch", "dungeon"].map(|game| format!("{game}-study"));
    for name in studies.into_iter().chain(["deathmatch-shipped-maps".to_owned()]) {
        // A last study that cannot be is refused only after all the others have been set up.
        let text = std::fs::read_to_string(folder.join(format!("{name}.toml"))).unwrap();
        desk.write("study.toml", &format!("{text}\n[[study]]\nseats = []\nrepeats = 0\n"));
        desk.refused("experiment study.toml", "`repeats` must be");
    }
}

fn figure(report: &Value, study: usize, name: &str) -> f64 {
    report["studies"][study]["arms"][0]["figures"][name]["value"].as_f64().unwrap()
}

#[test]
fn with_swap_every_figure_follows_its_brain() {
    let desk = Desk::new();
    let study = |seats: &str, swap: bool| {
        let set = r#"["players=2", "frag_limit=3", "map=cistern.map"]"#;
        format!("[[study]]\nseats = [{seats}]\nset = {set}\nrepeats = 3\nevery_seat = true\nswap = {swap}\n")
    };
    let (strong_first, weak_first) =
        (r#""scripted:skill=8", "scripted:skill=1""#, r#""scripted:skill=1", "scripted:skill=8""#);
    let studies = [(strong_first, true), (weak_first, true), (strong_first, false), (weak_first, false)];
    desk.write(
        "swap.toml",
        &format!("game = 'deathmatch'\n{}", studies.map(|it| study(it.0, it.1)).concat()),
    );
    let found = desk.json("experiment swap.toml");
    let names = found["studies"][0]["arms"][0]["figures"].as_object().unwrap().keys();
    let second = names.into_iter().find(|name| name.ends_with(" wins %")).unwrap();
    assert_eq!(
        [0, 1].map(|study| [figure(&found, study, "wins %"), figure(&found, study, second)]),
        [[100.0, 0.0], [0.0, 100.0]]
    );
    // The weak brain dies once for each frag of the strong one's, in whichever seat.
    assert!(figure(&found, 1, "deaths") >= 3.0 && figure(&found, 0, "deaths") < 1.0, "{found}");
    assert!(figure(&found, 3, "deaths") >= 3.0 && figure(&found, 2, "deaths") < 1.0, "{found}");
}

#[test]
fn with_swap_a_measure_of_one_role_counts_only_the_first_brain_in_that_role() {
    let desk = Desk::new();
    let study = "[[study]]\nseats = ['scripted', 'random']\nset = ['tick_limit=1500']\nrepeats = 2\n";
    desk.write("swap.toml", &format!("game = 'brawler'\n{study}{study}swap = true\n"));
    let found = desk.json("experiment swap.toml");
    assert!(figure(&found, 0, "best_combo") > 0.0);
    for measure in ["demolished", "best_combo", "knockouts"] {
        assert_eq!(figure(&found, 1, measure), figure(&found, 0, measure), "{measure}");
    }
}

#[test]
fn then_changes_the_rules_on_top_of_the_studys_own() {
    let desk = Desk::new();
    let study = "seats = []\nset = ['limit=7', 'sight=2']\nrepeats = 1\nseries = 2\nthen = { after = 1, set = ['sight=3'] }";
    desk.write("e.toml", &format!("game = 'dungeon'\n[[study]]\n{study}"));
    desk.ok("experiment e.toml");
    let page = desk.read("e.html");
    assert!(page.contains("limit=7 sight=2") && page.contains("limit=7 sight=3"));
    let ticks = |replay: &&str| desk.json(&format!("replay {replay} --verify"))["ticks"].clone();
    assert_eq!(replays(&page).iter().map(ticks).collect::<Vec<_>>(), [7, 7]);
}

#[test]
fn whatever_in_a_study_would_have_no_effect_is_refused_at_its_line() {
    let desk = Desk::new();
    let copy = "{ of = 'dungeon.toml', set = ['sight=1'] }";
    let write = |rest: &str| {
        desk.write(
            "e.toml",
            &format!("game = 'dungeon'\n[[study]]\nseats = ['random']\nrepeats = 1\n{rest}"),
        );
    };
    for (rest, told) in [
        ("grid = { sight = [1, 7] }", "nothing uses `sight`"),
        ("grid = { run = [1, 2] }\npool = ['run']", "nothing uses `run`"),
        ("rows = [{ sight = 1 }, { sight = 2, lfe = 3 }]\nset = ['sight={sight}']", "nothing uses `lfe`"),
        ("rows = [{ sight = 1 }]\ngrid.sight = [2]\nset = ['sight={sight}']", "both this row and the grid"),
        ("grid.sight = [1, 1]\nset = ['sight={sight}']", "the value 1 twice"),
        ("set = ['sight={n}', 'sight=3']\ngrid.n = [1, 2]", "`sight` is set twice"),
        ("rows = [{ label = 'a', n = 1 }, { label = 'a', n = 2 }]\nset = ['sight={n}']", "also called `a`"),
        ("rows = [{ n = 1 }, { n = 1 }]\nset = ['sight={n}']", "also called `n=1`"),
        ("then = { after = 20, seats = ['scripted'] }", "never comes"),
        ("then = { after = 2, seats = ['scripted'] }\nseries = 2", "never comes"),
        ("then = { after = 0, seats = ['scripted'] }\nseries = 2", "never be played as it begins"),
        ("then = { after = 1, seats = ['random'] }\nseries = 2", "changes nothing"),
        ("then = { after = 1, set = ['sight = 7'] }\nseries = 2", "changes nothing"),
        (
            "grid.n = [1, 2]\nset = ['sight=3']\ncopies.'dungeon.toml' = { of = 'dungeon.toml', set = ['sight={n}'] }",
            "every value of `n` gives the same matches",
        ),
        (&format!("copies.'other.toml' = {copy}"), "no match reads the copy `other.toml`"),
    ] {
        write(rest);
        desk.refused("experiment e.toml", told);
        desk.refused("experiment e.toml", "e.toml:5");
    }
    assert_eq!(stored(&desk, "lab.db"), 0);

    write(&format!("set = ['limit=5']\ncopies.'dungeon.toml' = {copy}"));
    desk.ok("experiment e.toml");
}

#[test]
fn arms_that_differ_only_in_a_pooled_seat_share_a_row() {
    let desk = Desk::new();
    let study = "seats = ['{brain}']\nset = ['limit=5']\nrepeats = 1\ngrid.brain = ['random', 'scripted']\npool = ['brain']";
    desk.write("e.toml", &format!("game = 'dungeon'\n[[study]]\n{study}"));
    let found = desk.json("experiment e.toml");
    assert_eq!((found["studies"][0]["arms"].as_array().unwrap().len(), &found["matches"]), (1, &json!(2)));
}
