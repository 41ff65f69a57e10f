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
#[ignore = "needs the public data, in CUNNING_DATA"]
fn the_public_scxml_tests_pass_through_the_command() {
    let folder = PathBuf::from(std::env::var("CUNNING_DATA").expect("CUNNING_DATA")).join("scxml/open");
    let charts = folder.read_dir().unwrap().map(|file| file.unwrap().path());
    let charts: Vec<_> = charts.filter(|path| path.extension().is_some_and(|kind| kind == "scxml")).collect();
    assert_eq!(charts.len(), 109);
    let sorted = |ids: &Value| {
        ids.as_array().unwrap().iter().map(Value::to_string).collect::<std::collections::BTreeSet<_>>()
    };
    let desk = Desk::new();
    for chart in charts {
        let test: Value =
            serde_json::from_slice(&std::fs::read(chart.with_extension("json")).unwrap()).unwrap();
        let (mut input, mut expected) = (String::new(), vec![sorted(&test["initialConfiguration"])]);
        for step in test["events"].as_array().unwrap() {
            let wait = step["after"].as_u64().unwrap_or(0);
            input += &format!("wait {wait}\nevent {}\n", step["event"]["name"].as_str().unwrap());
            expected.push(sorted(&step["nextConfiguration"]));
        }
        std::fs::write(desk.path("test.scxml"), std::fs::read(&chart).unwrap()).unwrap();
        let ran = desk.run_with_input("run test.scxml", &input);
        let printed: Vec<_> =
            ran.out.lines().step_by(2).map(|line| sorted(&serde_json::from_str(line).unwrap())).collect();
        assert_eq!((ran.status, printed), (0, expected), "{}: {}", chart.display(), ran.err);
    }
}
