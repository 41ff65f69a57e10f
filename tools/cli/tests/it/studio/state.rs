//! What the studio keeps in its folder.

use serde_json::{Value, json};

use super::{Page, Server};
use crate::Desk;

const FILE: &str = ".cunning/studio.json";

fn remember(page: &mut Page, id: u32, values: Value, revision: Value) -> Value {
    page.send(json!({"type": "remember", "id": id, "values": values, "revision": revision}));
    page.next_where("remembered", |update| update["answered"] == id)
}

#[test]
fn two_studios_keep_each_others_values_and_a_change_made_from_old_ones_is_turned_back() {
    let desk = Desk::new();
    let servers = [Server::start(&desk, "studio"), Server::start(&desk, "studio")];
    let mut pages = servers.each_ref().map(Server::page);
    let seen = pages[1].next("remembered")["revision"].clone();
    assert!(!desk.path(".cunning").exists());
    std::thread::scope(|scope| {
        for (side, page) in pages.iter_mut().enumerate() {
            let write = move |id| remember(page, id, json!({format!("{side}.{id}"): id}), Value::Null);
            scope.spawn(|| (0..20).map(write).count());
        }
    });
    let late = remember(&mut pages[1], 99, json!({"rating": 1}), seen);
    assert!(late["isOutdated"] == true && late["values"].as_object().unwrap().len() == 40);
    remember(&mut pages[1], 100, json!({"rating": 2}), late["revision"].clone());
    pages[0].next_where("remembered", |update| update["values"]["rating"] == 2);
}

#[test]
fn format_1_opens_and_a_file_that_cannot_be_read_is_never_written_over() {
    let desk = Desk::new();
    std::fs::create_dir(desk.path(".cunning")).unwrap();
    let anchor =
        r#"{"line": 1, "text": "<final id=\"Die\"/>", "is_unique": true, "before": [], "after": []}"#;
    let breakpoint = format!(
        r#"{{"id": 7, "trigger": {{"name": "enemy.scxml:1", "agent": "", "condition": ""}}, "anchor": {anchor}}}"#
    );
    let stored = format!(
        r#"{{"format": 1, "revision": 3, "values": {{"a": 5}}, "breakpoints": {{"brawler": [{breakpoint}]}}}}"#
    );
    desk.write(FILE, &stored);
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    assert_eq!(page.next("remembered")["values"], json!({"a": 5}));
    page.start(&[], true);
    assert_eq!(page.next("breakpoints")["breakpoints"][0]["id"], 7);
    drop(page);

    for (text, reason) in [
        (r#"{"format": 2, "more": 1}"#, "format 2"),
        (r#"{"format": 1, "valeus": {}}"#, "valeus"),
        ("{\"format\": 1,\n", "EOF"),
    ] {
        desk.write(FILE, text);
        let mut page = server.page();
        page.next("home");
        page.send(json!({"type": "remember", "id": 1, "values": {"a": 6}, "revision": null}));
        let answer = page.next("remembered");
        assert!(
            answer["answered"].is_null() && answer["problem"]["message"].as_str().unwrap().contains(reason)
        );
        assert_eq!(desk.read(FILE), text);
    }
}

#[test]
fn a_picked_file_is_kept_once_a_match_has_started_on_it() {
    let (desk, shipped) = (Desk::new(), Desk::new());
    shipped.ok("new trainer .");
    let server = Server::start(&desk, "studio");
    let start_on = |name: &str, text: Value| {
        let mut page = server.page();
        page.send(json!({"type": "supply", "name": name, "text": text}));
        let set = [format!("data=picked/{name}")];
        page.send(
            json!({"type": "start", "game": "trainer", "seats": [], "set": set, "seed": 1, "paused": true}),
        );
        page.next("startAnswered")["isAccepted"] == true
    };
    let good = json!(shipped.read("creatures.json"));
    assert!(!start_on("mine.json", Value::Null));
    assert!(start_on("mine.json", good.clone()));
    assert!(!start_on("mine.json", json!("{")));
    assert!(start_on("mine.json", Value::Null));
    assert!(!start_on("../../../escape.json", good) && !desk.path("escape.json").exists());
}
