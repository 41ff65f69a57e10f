//! What the command writes: files, and pipes whose reader has left.

use std::fs;

use cunning_core::games::Replay;

use crate::Desk;

const SHORT: &str = "match brawler --set tick_limit=60";

#[test]
fn a_replay_replaces_only_a_replay_and_is_refused_before_any_match() {
    let desk = Desk::new();
    desk.write("mine.scxml", "<scxml/>");
    desk.write("r-3.replay", "my notes");
    desk.write("empty.replay", "");
    for (flags, told) in [
        ("--record mine.scxml", "not an earlier replay"),
        ("--record r.replay --matches 3", "not an earlier replay"),
        ("--record missing/r.replay", "cannot write"),
        ("--record .", "it is a folder"),
    ] {
        let ran = desk.run(&format!("{SHORT} {flags}"));
        assert!(ran.status == 1 && ran.err.contains(told) && ran.out.is_empty(), "{flags}: {}", ran.err);
    }
    assert_eq!([desk.read("mine.scxml"), desk.read("r-3.replay")], ["<scxml/>", "my notes"]);
    assert!(!desk.path("r-1.replay").exists());

    for seed in [1, 2] {
        desk.ok(&format!("{SHORT} --seed {seed} --record empty.replay"));
        assert_eq!(desk.json("replay empty.replay --verify")["seed"], seed);
    }
}

#[test]
fn neither_a_replay_nor_an_export_replaces_a_database() {
    let (desk, learn) = (Desk::new(), "match deathmatch --set minutes=0.1 --seat cases:memory=bot.db");
    desk.refused(&format!("{learn} --record ./bot.db"), "would replace a brain's memory");
    desk.ok(learn);
    rusqlite::Connection::open(desk.path("lab.db")).unwrap().execute_batch("CREATE TABLE t (x)").unwrap();
    desk.write("typed.csv", "solution,x\na,1\n");
    let files = || ["bot.db", "lab.db", "typed.csv"].map(|name| fs::read(desk.path(name)).unwrap());
    let before = files();
    desk.refused(&format!("{learn} --record bot.db"), "not an earlier replay");
    for name in ["bot.db", "lab.db", "typed.csv"] {
        desk.refused(&format!("cases export bot.db {name}"), "not an earlier export");
    }
    assert!(files() == before);
    (0..2).for_each(|_| _ = desk.ok("cases export bot.db bot.csv"));
    assert!(!desk.path("bot.backup-1.csv").exists());
    desk.edit("bot.csv", "attack-1", "attack-2");
    let edited = desk.read("bot.csv");
    desk.ok("cases export bot.db bot.csv");
    assert_eq!(desk.read("bot.backup-1.csv"), edited);
}

#[cfg(unix)]
#[test]
fn a_write_follows_links_keeps_the_mode_and_respects_a_read_only_file() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let desk = Desk::new();
    let set_mode =
        |name, mode| fs::set_permissions(desk.path(name), PermissionsExt::from_mode(mode)).unwrap();
    fs::create_dir(desk.path("kept")).unwrap();
    symlink("kept/real.replay", desk.path("link.replay")).unwrap();
    desk.ok(&format!("{SHORT} --record link.replay"));
    set_mode("kept/real.replay", 0o640);
    desk.ok(&format!("{SHORT} --seed 2 --record link.replay"));
    assert!(desk.path("link.replay").is_symlink());
    assert_eq!(desk.path("kept/real.replay").metadata().unwrap().permissions().mode() & 0o777, 0o640);

    set_mode("kept/real.replay", 0o444);
    desk.refused(&format!("{SHORT} --seed 3 --record link.replay"), "read-only");
    assert_eq!(desk.json("replay kept/real.replay --verify")["seed"], 2);

    desk.write("a.csv", "solution,x\na,1\n");
    desk.ok("cases import a.db a.csv");
    set_mode("a.db", 0o444);
    ["cases import a.db a.csv", "cases reset a.db"]
        .iter()
        .for_each(|command| desk.refused(command, "read-only"));
    desk.ok("cases list a.db");
}

#[test]
fn a_replay_holds_no_absolute_path_and_its_brains_still_play_the_same() {
    let (desk, away) = (Desk::new(), Desk::new());
    ["rts", "deathmatch", "trainer"].iter().for_each(|game| _ = away.ok(&format!("new {game} .")));
    away.write("attack.asl", &format!("{}\n// mine\n", away.read("attack.asl")));
    let there = away.0.path().display().to_string();
    for (flags, tick) in [
        ("rts --rules @/rts.toml --map @/crater.map --seat @/commander.asl:skill=1 --set late.limit=60", 50),
        (
            "deathmatch --seat cases:memory=@/bot.db --seat @/bot.scxml --set minutes=0.05 --set map=@/spire.map",
            50,
        ),
        ("trainer --seat @/weights.toml --set data=@/creatures.json", 20),
    ] {
        let played = desk.json(&format!("match {} --record r.replay", flags.replace('@', &there)));
        let stored = format!("{:?}", Replay::read(&desk.path("r.replay")).unwrap());
        assert!(!stored.contains(&there), "{flags}");
        assert_eq!(desk.json("replay r.replay --verify")["checksum"], played["checksum"]);
        assert_eq!(desk.run(&format!("why r.replay --tick {tick}")).err, "");
    }
}

#[test]
fn a_closed_pipe_never_makes_a_failure_pass_or_panic() {
    let desk = Desk::new();
    desk.write("bad.scxml", "<scxml><state id='a'><transition target='b'/></state></scxml>");
    desk.write("loop.scxml", "<scxml><state id='a'><transition target='b'/></state><state id='b'><transition target='a'/></state></scxml>");
    desk.write("bad.test.toml", "format = 1");
    for (command, status) in [
        ("check bad.scxml", 1),
        ("check --json bad.scxml", 1),
        ("test .", 1),
        (&format!("{SHORT} --seat loop.scxml"), 1),
        ("why missing.replay --tick 1", 1),
        (SHORT, 0),
        ("games", 0),
        (&format!("{SHORT} --matches 100000000"), 141),
    ] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let ended =
            desk.command(command).stdout(writer.try_clone().unwrap()).stderr(writer).status().unwrap();
        assert_eq!(ended.code(), Some(status), "{command}");
    }
}
