//! Files with what Windows, web pages and word processors put into them.

use std::fs;

use crate::Desk;

#[test]
fn an_error_at_a_character_that_looks_like_another_names_it() {
    let desk = Desk::new();
    for (name, text, advice) in [
        ("a.toml", "[tactic]\npick =\u{a0}'best'\njab = {}", "no-break or wide space (U+00A0)"),
        ("b.toml", "[tactic]\njab = { base = \u{200b}1 }", "invisible character (U+200B)"),
        ("c.xml", "<root BTCPP_format=“4”/>", "expected a quote not '“'"),
        ("d.scxml", "<scxml><state id=“A”/></scxml>", "curly quote (U+201C)"),
        ("e.asl", "depth(–1).", "a dash (U+2013)"),
    ] {
        desk.write(name, text);
        desk.refused(&format!("run {name}"), advice);
    }
}

#[test]
fn a_test_finds_its_brain_and_its_manifest_by_paths_with_backslashes() {
    let desk = Desk::new();
    fs::create_dir(desk.path("game")).unwrap();
    desk.write(
        "game/guard.scxml",
        "<scxml><state id='A'><transition cond='health > 1' target='B'/></state><state id='B'/></scxml>",
    );
    desk.write("game/manifest.json", include_str!("../stored/kept/manifest.json"));
    for format in [1, 2] {
        let paths = "brain = 'game\\guard.scxml'\nhost = 'game\\manifest.json'";
        desk.write(
            "a.test.toml",
            &format!("format = {format}\n{paths}\nin = ['A']\nshould = 'B'\nfacts.health = 2"),
        );
        assert!(desk.ok("test a.test.toml").ends_with("1 of 1 passed\n"));
    }
}
