use std::path::PathBuf;

use serde_json::Value;

use crate::Desk;

const DOOR: &str = r#"<scxml xmlns="http://www.w3.org/2005/07/scxml" version="1.0">
  <state id="shut"><transition event="push" target="open"/></state>
  <parallel id="open">
    <onentry><send event="swing" delay="1s"/><log label="door" expr="'creak'"/></onentry>
    <transition event="swing" target="shut"/>
    <transition event="kick" target="broken"/>
    <state id="draughty"/>
    <state id="bright"/>
  </parallel>
  <final id="broken"/>
</scxml>"#;

#[test]
fn run_prints_the_active_states_after_each_line() {
    let desk = Desk::new();
    desk.write("door.scxml", DOOR);
    let script = "event push\nwait 999\nwait 1\nevent push\nevent kick\nevent push\n";
    let (shut, open, broken) = (r#"["shut"]"#, r#"["draughty","bright"]"#, r#"["broken"]"#);
    for input in
        [script.to_owned(), format!("\u{feff}{}", script.replace('\n', " \r\n\r\n").replace(' ', "  "))]
    {
        let ran = desk.run_with_input("run door.scxml", &input);
        assert_eq!(ran.out.lines().collect::<Vec<_>>(), [shut, open, open, shut, open, broken, broken]);
        assert!(ran.status == 0 && ran.err.contains("creak"));
    }
}

#[test]
fn a_bad_line_is_refused_with_its_number() {
    let desk = Desk::new();
    desk.write("door.scxml", DOOR);
    for line in ["evnt push", "event", "event a b", "wait soon", "wait -1", "wait 1e99"] {
        let ran = desk.run_with_input("run door.scxml", &format!("event push\n{line}\n"));
        assert!(ran.status == 1 && ran.err.contains("stdin:2:"), "{line}: {}", ran.err);
    }
}

#[test]
fn an_endless_loop_is_status_1_and_names_its_states() {
    let desk = Desk::new();
    desk.write("loop.scxml", r#"<scxml><state id="ping"><transition target="pong"/></state><state id="pong"><transition target="ping"/></state></scxml>"#);
    desk.refused("run loop.scxml", "pong");
}

#[test]
fn an_element_outside_the_subset_is_named() {
    let desk = Desk::new();
    desk.write("a.scxml", r#"<scxml><state id="a"><invoke/></state></scxml>"#);
    desk.refused("run a.scxml", "invoke");
}

#[test]
fn charts_that_were_misread_run_as_meant_or_are_refused() {
    let desk = Desk::new();
    for (name, expected) in [
        ("event-forgotten-after-wait", Ok("a b c")),
        ("foreign-element-refused", Ok("a b")),
        ("no-error-execution", Ok("b")),
        ("numeric-delayexpr-is-seconds", Err("no unit")),
        ("prefix-decrement-does-nothing", Err("`--`")),
    ] {
        let path = PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(format!("tests/faults/scxml-{name}.scxml"));
        desk.write("a.scxml", &std::fs::read_to_string(&path).unwrap());
        let ran = desk
            .run_with_input("run a.scxml", &std::fs::read_to_string(path.with_extension("stdin")).unwrap());
        let states =
            ran.out.lines().map(|line| line.trim_matches(['[', '"', ']'])).collect::<Vec<_>>().join(" ");
        match expected {
            Ok(expected) => assert_eq!((ran.status, states.as_str()), (0, expected), "{}", ran.err),
            Err(says) => assert!(ran.status == 1 && ran.err.contains(says), "{}", ran.err),
        }
    }
}

/// How many of a folder's tests pass, and how many are refused at load. None may end wrongly.
fn run_public_tests(folder: &str) -> (usize, usize) {
    let folder = PathBuf::from(std::env::var("CUNNING_DATA").expect("CUNNING_DATA")).join(folder);
    let files: Vec<_> = folder.read_dir().unwrap().map(|file| file.unwrap().path()).collect();
    let sorted = |ids: &Value| {
        ids.as_array().map(|ids| ids.iter().map(Value::to_string).collect::<std::collections::BTreeSet<_>>())
    };
    let (desk, mut passed, mut refused) = (Desk::new(), 0, 0);
    let name = |path: &PathBuf| path.file_name().unwrap().to_str().unwrap().to_owned();
    files.iter().for_each(|file| _ = std::fs::copy(file, desk.path(&name(file))).unwrap());
    for path in files.iter().filter(|path| path.extension().is_some_and(|kind| kind == "json")) {
        let (test, chart): (Value, _) = (
            serde_json::from_slice(&std::fs::read(path).unwrap()).unwrap(),
            name(&path.with_extension("scxml")),
        );
        let (mut input, mut expected) = (String::new(), vec![sorted(&test["initialConfiguration"])]);
        for step in test["events"].as_array().unwrap() {
            let wait = step["after"].as_u64().unwrap_or(0);
            input += &format!("wait {wait}\nevent {}\n", step["event"]["name"].as_str().unwrap());
            expected.push(sorted(&step["nextConfiguration"]));
        }
        let ran = desk.run_with_input(&format!("run {chart}"), &input);
        if ran.status != 0 && desk.run(&format!("check {chart}")).status != 0 {
            refused += 1;
            continue;
        }
        let mut printed: Vec<_> =
            ran.out.lines().step_by(2).map(|line| sorted(&serde_json::from_str(line).unwrap())).collect();
        printed[0].take_if(|_| expected[0].is_none());
        assert_eq!((ran.status, printed), (0, expected), "{chart}: {}", ran.err);
        passed += 1;
    }
    (passed, refused)
}

#[test]
#[ignore = "needs the public data, in CUNNING_DATA"]
fn the_public_scxml_tests_pass_through_the_command_or_are_refused() {
    assert_eq!(["scxml/open", "scxml-more"].map(run_public_tests), [(109, 0), (51, 13)]);
}
