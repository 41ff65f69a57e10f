//! The heist from outside. The studio's `heist.test.mjs` follows its tutorial, and `twin/` has tests of its own.

use std::collections::BTreeSet;
use std::fs;
use std::io::Write;
use std::process::{Command, Output, Stdio};

use serde_json::{Map, Value, json};

const HEIST: &str = env!("CARGO_BIN_EXE_heist");

fn read(file: &str) -> String {
    fs::read_to_string(file).unwrap()
}

fn files(folder: &str) -> impl Iterator<Item = (String, String)> {
    let names = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().file_name());
    names.map(move |name| format!("{folder}/{}", name.display())).map(|file| (file.clone(), read(&file)))
}

fn request(seed: u64, skill: f64) -> Value {
    let groups: Map<String, Value> = toml::from_str(&read("rules.toml")).unwrap();
    let rules = groups.iter().flat_map(|(group, values)| {
        values
            .as_object()
            .unwrap()
            .iter()
            .map(move |(name, value)| (format!("{group}.{name}"), value.clone()))
    });
    json!({
        "seed": seed,
        "seats": [
            {"brain": "burglar", "file": "brains/thief.scxml"},
            {"brain": "watch", "file": "brains/guard.scxml", "options": {"skill": skill}},
        ],
        "rules": rules.collect::<Map<_, _>>(),
        "files": files("brains").map(|(name, text)| (name, text.into())).collect::<Map<_, _>>(),
    })
}

fn serve(request: &Value) -> Output {
    let mut command = Command::new(HEIST);
    command.arg("--lab").stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut game = command.spawn().unwrap();
    writeln!(game.stdin.take().unwrap(), "{request}").unwrap();
    game.wait_with_output().unwrap()
}

fn answer(request: &Value) -> Value {
    let output = serve(request);
    assert_eq!(String::from_utf8_lossy(&output.stderr), "", "no brain has a warning or a fault");
    serde_json::from_slice(&output.stdout).unwrap()
}

#[test]
fn the_glue_is_at_most_sixty_lines_and_the_rest_only_draws() {
    for glue in ["src/glue.rs", "twin/glue.py"].map(read) {
        let is_comment = |line: &str| ["//", "#", "\"\"\""].iter().any(|start| line.starts_with(start));
        let lines = glue.lines().map(str::trim).filter(|line| !line.is_empty() && !is_comment(line)).count();
        assert!(lines <= 60, "{lines} lines");
        assert!(
            !glue.contains("rustfmt") && !glue.contains("fmt:") && glue.lines().all(|it| it.len() <= 120)
        );
    }
    for (name, text) in files("src").filter(|(name, _)| name != "src/glue.rs") {
        let mut uses = text.lines().filter(|line| line.contains("cunning_runtime"));
        assert!(uses.all(|line| name == "src/drawing.rs" && line == "use cunning_runtime::Shape;"), "{name}");
    }
}

#[test]
fn nights_differ_by_seed_and_skilled_guards_win_more_of_them() {
    let [dull, sharp] =
        [0.0, 1.0].map(|skill| (1..=10).map(|seed| answer(&request(seed, skill))).collect::<Vec<_>>());
    let escapes = |nights: &[Value]| nights.iter().filter(|night| night["winner"] == 0).count();
    assert!(escapes(&dull) >= escapes(&sharp) + 3, "{} and {}", escapes(&dull), escapes(&sharp));
    assert!(dull.iter().map(|night| night["seconds"].to_string()).collect::<BTreeSet<_>>().len() >= 8);
    assert!(dull.iter().all(|night| night["winner"] == 1 || night["measures"]["jewels"] == 3.0));
    assert_eq!(answer(&request(1, 0.0)), dull[0]);
}

#[test]
fn the_thiefs_tree_escapes_from_dull_guards_on_most_nights() {
    let escapes = (1..=10).filter(|&seed| {
        let mut request = request(seed, 0.0);
        request["seats"][0] =
            json!({"brain": "prowler", "file": "brains/thief.xml", "options": {"nerve": 0.5}});
        answer(&request)["winner"] == 0
    });
    assert!(escapes.count() >= 6);
}

#[test]
fn the_captain_raises_the_alarm_on_what_the_radio_tells_him() {
    let mut request = request(1, 1.0);
    assert!(answer(&request)["measures"]["alarms"].as_f64() >= Some(1.0));
    request["files"]["brains/radio.rsp"] = read("brains/radio.rsp").replace(", out(news(At))", "").into();
    let night = answer(&request);
    assert_eq!(night["measures"]["alarms"] == 0.0, night["measures"]["jewels"] != 3.0, "{night}");
}

#[test]
fn a_mistake_in_a_brain_or_a_rule_is_named() {
    let (mut misspelt, mut backwards) = (request(1, 0.5), request(1, 0.5));
    misspelt["files"]["brains/guard.scxml"] = read("brains/guard.scxml").replace("seesFoe", "seesFo").into();
    backwards["rules"]["guard.run"] = json!(-1);
    let elsewhere = Command::new(HEIST).current_dir("src").output().unwrap();
    for (output, said) in
        [(serve(&misspelt), "seesFoe"), (serve(&backwards), "guard.run"), (elsewhere, "rules.toml")]
    {
        assert!(
            !output.status.success() && String::from_utf8_lossy(&output.stderr).contains(said),
            "{output:?}"
        );
    }
}
