//! `check` agrees with the commands that use a file.

use crate::Desk;

#[test]
fn check_refuses_what_match_refuses() {
    for (game, file, from, to, checked) in [
        ("brawler", "hero.scxml", "<scxml", "<scxm", "brawler.toml"),
        ("brawler", "partner.scxml", "<scxml", "<scxm", "brawler.toml"),
        ("dungeon", "arena.rsp", "reaction(", "reaction((", "dungeon.toml"),
        ("dungeon", "skulker.asl", "<-", "<- <-", "dungeon.toml"),
        ("rts", "attack.asl", "<-", "<- <-", "rts.toml"),
        ("trainer", "weights.toml", "gap <= 1", "gapp <= 1", "trainer.toml"),
        ("deathmatch", "cases.csv", "health", "helth", "cases.csv"),
        ("deathmatch", "cases.csv", "health", "helth", "deathmatch.toml"),
        ("deathmatch", "behaviours.toml", "1.2 * k", "1.2 * kk", "behaviours.toml"),
        ("deathmatch", "behaviours.toml", "attack-1 =", "charge =", "behaviours.toml"),
    ] {
        let desk = Desk::new();
        desk.ok(&format!("new {game} ."));
        desk.ok(&format!("check {checked}"));
        desk.edit(file, from, to);
        desk.refused(&format!("match {game}"), file);
        desk.refused(&format!("check {checked}"), file);
        if checked == format!("{game}.toml") {
            desk.write("hard.toml", &desk.read(checked));
            desk.refused("check hard.toml", file);
        }
    }
}

#[test]
fn an_early_slip_does_not_make_check_guess_another_game() {
    let desk = Desk::new();
    desk.write("kicker.scxml", include_str!("../inputs/kicker.scxml"));
    let ran = desk.run("check kicker.scxml");
    assert_eq!(ran.out, "kicker.scxml (brawler): 1 error\n");
    assert!(ran.err.contains("`knockeddown`") && ran.err.contains("`knockedDown`"), "{}", ran.err);

    desk.write(
        "enemy.scxml",
        "<scxml><state id='a'><transition event='hit poked' target='a'/></state></scxml>",
    );
    assert_eq!(desk.ok("check enemy.scxml"), "enemy.scxml: ok\n");
}

#[test]
fn every_shipped_file_passes_as_its_games_under_any_name() {
    for game in ["trainer", "rts", "deathmatch", "dungeon"] {
        let desk = Desk::new();
        let written = desk.ok(&format!("new {game} ."));
        let names = written.lines().map(|path| &path[2..]).filter(|name| !name.ends_with(".md"));
        for name in names.filter(|name| !name.ends_with(".rsp")) {
            let is_part =
                ["commander", "attack", "defence", "resources"].iter().any(|it| name.starts_with(it));
            let copy = if is_part { name.to_owned() } else { format!("my-{name}") };
            desk.write(&copy, &desk.read(name));
            assert!(desk.ok(&format!("check {copy}")).contains(&format!("({game})")), "{copy}");
        }
    }
}

#[test]
fn a_pool_is_checked_as_a_pool() {
    let desk = Desk::new();
    desk.write(
        "pool.json",
        r#"[{"species": "loafer", "level": 20, "_why": "bulk"}, {"species": "wickwit"}]"#,
    );
    assert_eq!(desk.ok("check pool.json"), "pool.json (trainer): ok\n");
    desk.edit("pool.json", "wickwit", "wickwot");
    desk.refused("check pool.json", "did you mean `wickwit`?");
}

#[test]
fn a_misspelt_key_in_a_pool_slots_or_creatures_is_refused_at_its_line() {
    let shipped = Desk::new();
    shipped.ok("new trainer .");
    let (slots, creatures) = (shipped.ok("trainer slots"), shipped.read("creatures.json"));
    let pool = "[{\"species\": \"loafer\"},\n{\"species\": \"wickwit\", \"level\": 20}]";
    for (text, key, slip, command) in [
        (pool, "level", "levl", "trainer rank --pool mine.json"),
        (&slots, "synergies", "synergys", "match trainer --set slots=mine.json"),
        (&slots, "fastMove", "fastmove", "match trainer --set slots=mine.json"),
        (&creatures, "speciesName", "speciesNme", "match trainer --set data=mine.json"),
        (&creatures, "energyGain", "energygain", "trainer slots --data mine.json"),
    ] {
        let desk = Desk::new();
        desk.write("mine.json", text);
        let line = desk.edit("mine.json", key, slip);
        for command in [command, "check mine.json"] {
            desk.refused(command, &format!("mine.json:{line}:"));
            desk.refused(command, &format!("did you mean `{key}`?"));
        }
    }
}

#[test]
fn a_misspelt_key_in_a_manifest_is_refused() {
    let desk = Desk::new();
    desk.write("a.scxml", "<scxml><state id='a'/></scxml>");
    desk.write("game.json", r#"{"format": 1, "words": [{"role": "action", "name": "go", "paramters": []}]}"#);
    desk.refused("check --host game.json a.scxml", "paramters");
}

#[test]
fn a_test_an_experiment_and_a_manifest_are_not_taken_for_a_games_files() {
    let desk = Desk::new();
    for (name, text, command) in [
        ("a.test.toml", "format = 1\nbrain = 'a.scxml'", "cunning test"),
        ("e.toml", "game = 'dungeon'\n[[study]]\nseats = []", "cunning experiment"),
        ("game.json", r#"{"format": 1, "words": []}"#, "--host"),
    ] {
        desk.write(name, text);
        desk.refused(&format!("check {name}"), command);
    }
}
