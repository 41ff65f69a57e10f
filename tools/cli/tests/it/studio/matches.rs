//! What becomes of edits, orders and memories in a live match.

use serde_json::{Value, json};

use super::{Page, Server};
use crate::Desk;

const LEARNER: &str = "cases:memory=bot.db";

fn ask_for(page: &mut Page, game: &str, seats: &[&str], set: &[&str]) -> bool {
    page.send(json!({"type": "start", "game": game, "seats": seats, "set": set, "seed": 1, "paused": false}));
    let is_accepted = page.next("startAnswered")["isAccepted"] == true;
    page.send(json!({"type": "speed", "factor": 16}));
    is_accepted
}

/// The first problem whose message has these words, once one does. No file may be said to have reloaded before it.
#[track_caller]
fn problem_saying(page: &mut Page, words: &str) -> Value {
    let has_words = |problem: &&Value| problem["message"].as_str().unwrap().contains(words);
    let mut found = None;
    page.until(|update| {
        assert_ne!(update["type"], "reloaded");
        found = update["problems"].as_array().and_then(|problems| problems.iter().find(has_words).cloned());
        found.is_some()
    });
    found.unwrap()
}

fn seek(page: &mut Page, tick: u64) -> Value {
    page.send(json!({"type": "pause", "paused": true}));
    page.send(json!({"type": "seek", "tick": tick}));
    page.next_where("frame", |frame| frame["tick"] == tick && frame["paused"] == true)
}

/// Waits until the memory's file holds something else than it does now.
fn assert_saves(desk: &Desk, page: &mut Page) {
    let sheet = || desk.run("cases list bot.db").out;
    let before = sheet();
    page.next_where("frame", |_| sheet() != before);
}

#[test]
fn an_answer_to_a_question_that_is_not_asked_is_dropped_and_an_illegal_one_is_refused() {
    let desk = Desk::new();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.send(json!({"type": "start", "game": "trainer", "seats": ["person"], "set": [], "seed": 1, "paused": true}));
    page.next("started");
    page.send(json!({"type": "act", "action": "proceed"}));
    page.send(json!({"type": "act", "action": "dance"}));
    let refusal = page.next("refused")["problems"][0]["message"].to_string();
    assert!(refusal.contains("dance"), "{refusal}");
}

#[test]
fn an_edit_that_the_match_cannot_play_by_is_not_called_reloaded() {
    for (game, set, file, from, to, words) in [
        (
            "brawler",
            Some("mode=classic"),
            "brawler.toml",
            "mode = \"classic\"",
            "mode = \"waves\"",
            "overrides",
        ),
        ("rts", None, "rts.toml", "map = \"\"", "map = \"crater.map\"", "next match"),
        ("deathmatch", None, "cases.csv", "\n", "\n\n", "takes effect"),
    ] {
        let desk = Desk::new();
        desk.ok(&format!("new {game} ."));
        let server = Server::start(&desk, "studio");
        let mut page = server.page();
        page.send(json!({"type": "start", "game": game, "seats": [], "set": set.as_slice(), "seed": 1, "paused": true}));
        page.next("frame");
        desk.edit(file, from, to);
        assert_eq!(problem_saying(&mut page, words)["file"], file);
        if game == "brawler" {
            desk.edit(file, "Johnny Thunder", "Someone Else");
            page.next("reloaded");
        }
    }
}

#[test]
fn a_rules_edit_leaves_a_finished_match_finished() {
    let desk = Desk::new();
    desk.ok("new deathmatch .");
    desk.edit("deathmatch.toml", "frag_limit = 25", "frag_limit = 1");
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    ask_for(&mut page, "deathmatch", &["scripted"; 4], &[]);
    let end = page.next_where("frame", |frame| !frame["outcome"].is_null());
    desk.edit("deathmatch.toml", "frag_limit = 1", "frag_limit = 9");
    problem_saying(&mut page, "this match is over");
    page.send(json!({"type": "step"}));
    let now = page.next("frame");
    assert_eq!((&now["tick"], &now["outcome"]), (&end["tick"], &end["outcome"]));
}

#[test]
fn a_maps_left_out_entities_are_shown() {
    let desk = Desk::new();
    desk.ok("new deathmatch .");
    desk.write(
        "foundry.map",
        &(desk.read("foundry.map") + "{\n\"classname\" \"func_plat\"\n\"origin\" \"0 0 0\"\n}\n"),
    );
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    ask_for(&mut page, "deathmatch", &["scripted"], &[]);
    assert_eq!(problem_saying(&mut page, "func_plat")["severity"], "warning");
}

#[test]
fn an_order_given_in_the_past_is_played_at_the_present_but_an_old_answer_is_not() {
    let desk = Desk::new();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&["person"], false);
    page.frame_after(5);
    let end = seek(&mut page, 2)["end"].as_u64().unwrap();
    page.send(json!({"type": "act", "action": {"hero": {"x": 0, "z": 0, "jump": false, "attack": true}}}));
    page.next("actionHeld");
    seek(&mut page, end);
    page.send(json!({"type": "step"}));
    assert_eq!(page.frame_after(end)["scene"]["figures"][0]["strike"]["animation"], "jab");

    ask_for(&mut page, "dungeon", &["bdi", "person"], &[]);
    page.next_where("frame", |frame| frame["scene"]["turn"] == 1);
    seek(&mut page, 0);
    page.send(json!({"type": "act", "action": "north"}));
    problem_saying(&mut page, "this is the past");
    page.send(json!({"type": "seek", "tick": u32::MAX}));
    page.next("refusalLifted");
}

#[test]
fn a_second_page_and_a_refused_start_leave_the_learner_saving() {
    let desk = Desk::new();
    desk.write("damaged.db", "this is no database, though it is long enough to be taken for one");
    let server = Server::start(&desk, "studio");
    let (mut first, mut second) = (server.page(), server.page());
    assert!(ask_for(&mut first, "deathmatch", &[LEARNER], &[]));
    assert!(ask_for(&mut second, "deathmatch", &[LEARNER], &[]));
    assert_eq!(problem_saying(&mut second, "another tab")["file"], "bot.db");
    second.frame_after(10);
    drop(second);
    assert_saves(&desk, &mut first);

    assert!(!ask_for(&mut first, "deathmatch", &[LEARNER, "cases:memory=damaged.db"], &[]));
    assert_saves(&desk, &mut first);
    std::fs::remove_file(desk.path("damaged.db")).unwrap();
    first.next("refusalLifted");

    first.send(json!({"type": "home"}));
    first.next("home");
    let mut third = server.page();
    assert!(ask_for(&mut third, "deathmatch", &[LEARNER], &[]));
    assert_saves(&desk, &mut third);
}

#[cfg(unix)]
#[test]
fn a_save_follows_a_link_keeps_the_mode_and_respects_a_read_only_file() {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};

    let desk = Desk::with_brawler();
    fs::rename(desk.path("enemy.scxml"), desk.path("real.txt")).unwrap();
    symlink("real.txt", desk.path("enemy.scxml")).unwrap();
    let server = Server::start(&desk, "studio");
    let mut page = server.page();
    page.start(&[], true);
    for (mode, is_written) in [(0o640, true), (0o444, false)] {
        fs::set_permissions(desk.path("real.txt"), Permissions::from_mode(mode)).unwrap();
        let base = desk.read("real.txt");
        page.send(
            json!({"type": "saveFile", "file": "enemy.scxml", "text": format!("{base}\n"), "base": base}),
        );
        assert_eq!(page.next("written")["problem"].is_null(), is_written);
        assert_eq!(desk.read("real.txt") != base, is_written);
        assert!(desk.path("enemy.scxml").is_symlink());
        assert_eq!(desk.path("real.txt").metadata().unwrap().permissions().mode() & 0o777, mode);
    }
}
