//! `cunning test` on the brains of a user's game.

use std::fs;
use std::time::Duration;

use cunning_runtime::*;
use serde_json::json;

use crate::Desk;
use crate::studio::{Page, Server};

const MANUAL: &str = include_str!("../../../../docs/tests.md");

/// The manual's blocks, each as its language, its first line and the rest.
fn blocks() -> impl Iterator<Item = (&'static str, &'static str, &'static str)> {
    MANUAL.split("```").skip(1).step_by(2).map(|block| {
        let mut parts = block.splitn(3, '\n');
        (parts.next().unwrap(), parts.next().unwrap(), parts.next().unwrap())
    })
}

/// With the manual's files. Each is a block that starts with its name in a comment.
fn desk() -> Desk {
    let words = Vocabulary::<In<()>>::new()
        .fact("stamina", "", |_| 0.0)
        .fact("thief", "", |_| None::<Handle>)
        .function("distanceTo(who)", "", |_, _: Option<Handle>| 0.0)
        .event("noise", &[("loud", Type::Number)], "")
        .running_action("walkTo(who)", "", |_, _: Option<Handle>, _| Progress::Running);
    let desk = Desk::new();
    fs::create_dir(desk.path("tests")).unwrap();
    desk.write("tests/manifest.json", &Runtime::new(words, Seed(1)).manifest().to_json());
    for (_, first, text) in blocks().filter(|block| block.1.starts_with(['#', '<'])) {
        desk.write(first.split(' ').nth(1).unwrap(), text);
    }
    desk
}

#[test]
fn the_manuals_tests_print_what_it_says() {
    let (desk, shown) = (desk(), Vec::from_iter(blocks().filter(|block| block.0 == "console")));
    assert!(shown.len() >= 4);
    for (_, command, printed) in shown {
        let ran = desk.run(command.strip_prefix("$ cunning ").unwrap());
        let all = ran.out + &ran.err;
        assert!(printed.lines().all(|line| all.contains(line.trim())), "{command}: {all}");
    }
}

#[test]
fn the_host_option_takes_the_place_of_the_manifest_that_a_test_names() {
    let desk = desk();
    fs::rename(desk.path("tests/manifest.json"), desk.path("game.json")).unwrap();
    desk.refused("test tests/tired.test.toml", "there is no manifest `manifest.json` beside this test");
    desk.ok("test tests/tired.test.toml --host game.json");
}

#[test]
fn junit_has_each_pass_failure_and_error_and_replaces_only_its_own_file() {
    let (desk, odd) = (desk(), "a&b'<c>");
    let tired = desk.read("tests/tired.test.toml");
    desk.write(
        &format!("tests/{odd}.test.toml"),
        &tired.replace("should_not", "agent = \"]]>\\\"\\u0001\"\nshould"),
    );
    assert_eq!([(); 2].map(|()| desk.run("test tests --junit out.xml").status), [1, 1]);

    let text = desk.read("out.xml");
    let report = roxmltree::Document::parse(&text).unwrap();
    let find = |tag| report.descendants().find(|it| it.has_tag_name(tag)).unwrap();
    let totals = ["tests", "failures", "errors"].map(|name| find("testsuite").attribute(name).unwrap());
    assert_eq!(totals, ["5", "1", "1"]);
    assert_eq!(report.descendants().filter(|it| it.has_tag_name("testcase")).count(), 5);
    let (failure, error) = (find("failure"), find("error"));
    assert_eq!(failure.parent().unwrap().attribute("name"), Some(odd));
    assert_eq!(failure.attribute("message"), Some("]]>\"\u{fffd} should choose `Chase`, but did not"));
    assert!(failure.text().unwrap().contains("stamina > 20"), "{text}");
    assert!(error.text().unwrap().contains("fresh.test.toml:1"), "{text}");

    desk.refused("test tests --junit guard.scxml", "not an earlier JUnit report");
}

#[test]
fn keep_writes_tests_of_a_recording_and_one_manifest_for_them_all() {
    let (desk, words) = (Desk::new(), Vocabulary::<In<f64>>::new);
    desk.write(
        "a.scxml",
        r#"<scxml><state id="A"><transition cond="fear > 2" target="B"/></state><state id="B"/></scxml>"#,
    );
    desk.write("b.asl", "@run +dread(5).");
    let mut runtime = Runtime::new(words().fact("fear", "", |me| *me.world), Seed(1));
    runtime.add_kind("plans", &["*.asl"], words().fact("dread", "", |me| *me.world));
    runtime.record(RecordOptions::new("Cave")).unwrap();
    runtime.load_folder(desk.path("")).unwrap();
    runtime.spawn(Agent::new(Handle(1), "orc").brain("a.scxml").brain("b.asl")).unwrap();
    (1..9).for_each(|tick| drop(runtime.step(Duration::from_secs(1) / 60, &mut f64::from(tick))));
    runtime.write_recording(desk.path("a.recording")).unwrap();

    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.send(json!({"type": "openReplay", "name": "a.recording"}));
    page.send(json!({"type": "pause", "paused": true}));
    page.send(json!({"type": "seek", "tick": 2}));
    let agents =
        page.next_where("frame", |frame| frame["tick"] == 2 && frame["paused"] == true)["agents"].clone();
    let mut keep = |agent: usize, option: &str, within: u32| {
        let expectation = json!({"about": "", "option": option, "should": true, "within": within});
        page.send(json!({"type": "select", "agent": agents[agent]["id"]}));
        page.send(json!({"type": "keep", "expectation": expectation, "mustPass": true}));
        page.next("kept")
    };
    assert_eq!(keep(0, "B", 1)["verdict"]["passed"], false);
    assert!(!desk.path("tests").exists());
    assert_eq!(keep(0, "B", 2)["file"], "tests/b-1.test.toml");
    assert_eq!(keep(1, "run", 4)["file"], "tests/run-1.test.toml");
    assert_eq!(desk.path("tests").read_dir().unwrap().count(), 3);
    assert!(desk.ok("test tests").ends_with("2 of 2 passed\n"));

    desk.write("tests/manifest.json", "mine");
    assert!(keep(0, "B", 3)["problems"][0]["help"].as_str().unwrap().contains("move the file away"));
    assert_eq!(desk.read("tests/manifest.json"), "mine");
}

const DOG: &str = r#"<scxml><state id="Nap"><transition event="bark" cond="fear > 2" target="Run"/></state><state id="Run"/></scxml>"#;

/// A project whose game loads the folder `brains`, with a recording beside that.
fn project() -> Desk {
    let desk = Desk::new();
    std::fs::create_dir(desk.path("brains")).unwrap();
    desk.write("brains/dog.scxml", DOG);
    let words = Vocabulary::<In<f64>>::new().fact("fear", "", |me| *me.world).event("bark", &[], "");
    let mut runtime = Runtime::new(words, Seed(1));
    runtime.record(RecordOptions::new("Yard")).unwrap();
    runtime.load_folder(desk.path("brains")).unwrap();
    runtime.spawn(Agent::new(Handle(1), "rex").brain("dog.scxml")).unwrap();
    (1..9).for_each(|_| drop(runtime.step(Duration::from_secs(1) / 60, &mut 0.0)));
    runtime.write_recording(desk.path("a.recording")).unwrap();
    desk
}

fn open_recording(server: &Server) -> Page {
    let mut page = server.page();
    page.send(json!({"type": "openReplay", "name": "a.recording"}));
    page.send(json!({"type": "pause", "paused": true}));
    page.send(json!({"type": "seek", "tick": 2}));
    let frame = page.next_where("frame", |frame| frame["tick"] == 2 && frame["paused"] == true);
    page.send(json!({"type": "select", "agent": frame["agents"][0]["id"]}));
    page
}

#[test]
fn a_studio_above_the_folder_of_brains_saves_into_it_and_keeps_tests_of_it() {
    let desk = project();
    std::fs::create_dir(desk.path("attic")).unwrap();
    desk.write("attic/dog.scxml", "<scxml/>");
    let (server, edited) = (Server::start(&desk, "studio"), DOG.replace("> 2", "> 3"));
    let mut page = open_recording(&server);
    page.send(json!({"type": "saveFile", "file": "dog.scxml", "text": edited, "base": DOG}));
    assert_eq!(page.next("written")["problem"], json!(null));
    assert_eq!((desk.read("brains/dog.scxml"), desk.path("dog.scxml").exists()), (edited, false));

    let expectation = json!({"about": "", "option": "Run", "should": false, "within": 1});
    page.send(json!({"type": "keep", "expectation": expectation, "mustPass": true}));
    let summary = page.next("kept")["verdict"]["summary"].to_string();
    assert!(summary.contains("but never weighed it: it is considered only in Nap, on `bark`"), "{summary}");
    assert!(desk.ok("test tests").ends_with("1 of 1 passed\n"));
    assert_eq!(desk.ok("check --host tests/manifest.json brains tests"), "brains/dog.scxml: ok\n");
    desk.refused("check tests", "no brain in this folder");

    // Now neither has the recorded text.
    let server = Server::start(&desk, "studio");
    let mut page = open_recording(&server);
    page.send(json!({"type": "saveFile", "file": "dog.scxml", "text": DOG, "base": null}));
    assert!(page.next("written").to_string().contains("could be `attic/dog.scxml` or `brains/dog.scxml`"));
    assert!(!desk.path("dog.scxml").exists());
}

#[test]
fn an_input_at_the_top_of_a_test_is_shown_its_place() {
    let desk = project();
    desk.write("a.test.toml", "format = 2\nbrain = 'brains/dog.scxml'\nevent = 'bark'\nshould = 'Run'");
    desk.refused("test a.test.toml", r#"`inputs = [{ event = "bark" }]`"#);
}
