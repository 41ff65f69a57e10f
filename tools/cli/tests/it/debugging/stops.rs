//! Breakpoints, as the server keeps them.

use serde_json::{Value, json};

use crate::Desk;
use crate::studio::{Page, Server};

fn add(page: &mut Page, name: &str, agent: &str, condition: &str) {
    page.send(
        json!({"type": "addBreakpoint", "trigger": {"name": name, "agent": agent, "condition": condition}}),
    );
}

fn listed(page: &mut Page, wanted: impl Fn(&[Value]) -> bool) -> Value {
    page.next_where("breakpoints", |update| wanted(update["breakpoints"].as_array().unwrap()))["breakpoints"]
        .clone()
}

#[test]
fn a_breakpoint_that_is_a_mistake_is_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&[], false);
    page.frame_after(30);
    let long = "x".repeat(1001);
    page.send(json!({"type": "search", "trigger": {"name": long, "agent": "", "condition": ""}}));
    assert!(page.next("found")["search"]["problem"].to_string().contains("at most 1000 bytes"));
    for (name, agent, condition, reason) in [
        ("Wandr", "", "", "did you mean `Wander`?"),
        ("Xylophone", "", "", "nothing in this match is called"),
        ("enemy.scxml:9999", "", "", "nothing in this match is called"),
        ("Wander", "enmy-2", "", "no agent `enmy-2`"),
        ("Wander", "", "(((", "expected a value"),
        ("Wander", "", "agent == 'Enemy-2'", "no agent `Enemy-2`"),
        ("Wander", "", "'enemi-2' != agent", "no agent `enemi-2`"),
        ("", "", "heroHelth < 5", "did you mean `heroHealth`?"),
        (&long, "", "", "at most 1000 bytes"),
        ("", &long, "", "at most 1000 bytes"),
        ("", "", &long, "at most 1000 bytes"),
    ] {
        add(&mut page, name, agent, condition);
        let refusal = page.next("breakpointRefused").to_string();
        assert!(refusal.contains(reason), "{refusal}");
    }
    add(&mut page, &format!("{:1000}", "wander"), "Enemy-40", "behindHero && agent != 'hero'");
    assert_eq!(listed(&mut page, |all| !all.is_empty()).as_array().unwrap().len(), 1);
}

#[test]
fn a_breakpoint_keeps_its_count_follows_its_line_and_outlasts_a_restart() {
    let desk = Desk::with_brawler();
    let run_to_a_stop = |page: &mut Page| {
        page.send(json!({"type": "speed", "factor": 16}));
        page.send(json!({"type": "pause", "paused": false}));
        let hit = page.next("stopped")["hit"].clone();
        (
            hit["tick"].as_u64().unwrap(),
            format!("{}:{}", hit["source"]["file"].as_str().unwrap(), hit["source"]["line"]),
        )
    };
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&[], true);
    add(&mut page, "enemy.scxml:46", "", "");
    assert_eq!(run_to_a_stop(&mut page), (337, "enemy.scxml:46".to_owned()));
    add(&mut page, "Kidnap", "", "");
    assert_eq!(listed(&mut page, |all| all.len() == 2)[0]["count"], 1);

    page.send(json!({"type": "step"}));
    desk.edit("enemy.scxml", "<scxml", "<!-- one -->\n<!-- two -->\n<scxml");
    assert_eq!(listed(&mut page, |all| all[0]["trigger"]["name"] == "enemy.scxml:48")[0]["count"], 1);
    assert_eq!(run_to_a_stop(&mut page), (469, "enemy.scxml:48".to_owned()));

    drop(server);
    desk.edit("enemy.scxml", "<scxml", "<!-- three -->\n<scxml");
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&[], true);
    assert_eq!(run_to_a_stop(&mut page), (337, "enemy.scxml:49".to_owned()));

    page.send(json!({"type": "step"}));
    let line = desk.read("enemy.scxml").lines().nth(48).unwrap().to_owned();
    desk.edit("enemy.scxml", &format!("{line}\n"), "");
    let lost = listed(&mut page, |all| all[0]["hasLostItsLine"] == true);
    page.send(json!({"type": "removeBreakpoint", "id": lost[0]["id"]}));
    listed(&mut page, |all| all.len() == 1);
    assert!(!desk.read(".cunning/studio.json").contains("enemy.scxml"));
}
