//! Which files a command plays.

use std::fs;

use crate::Desk;

#[test]
fn every_command_takes_the_current_folders_files_and_names_them() {
    let map = "B.......\n........\n.......b\n";
    for (game, file, from, to, command) in [
        ("brawler", "brawler.toml", "speed = 4.0", "speed = 5.0", "match brawler --set tick_limit=600"),
        (
            "dungeon",
            "dungeon.toml",
            "limit = 12000",
            "limit = 9",
            "tournament dungeon random scripted --seeds 2 --csv",
        ),
        ("trainer", "trainer.toml", "cp_limit = 1500", "cp_limit = 500", "trainer matchup loafer wickwit"),
        (
            "trainer",
            "creatures.json",
            "\"atk\": 188, \"def\": 201",
            "\"atk\": 99, \"def\": 201",
            "trainer matchup loafer wickwit",
        ),
        ("rts", "rts.toml", "cost = 50", "cost = 500", "rts decide small.map --resources 100"),
    ] {
        let desk = Desk::new();
        desk.write("small.map", map);
        let shipped = desk.ok(command);
        desk.ok(&format!("new {game} ."));
        desk.edit(file, from, to);
        let edited = desk.run(command);
        assert!(
            edited.status == 0 && edited.out != shipped && edited.err.contains(file),
            "{command}: {}",
            edited.err
        );
        let ignoring = desk.run(&format!("{command} --shipped"));
        assert!(ignoring.out == shipped && !ignoring.err.contains(file), "{command}: {}", ignoring.err);
    }
}

#[test]
fn a_seats_file_brings_its_own_siblings() {
    let desk = Desk::new();
    desk.ok("new rts my");
    desk.ok("new brawler my");
    desk.write("my/attack.asl", "+!broken <- ");
    desk.write("my/gang.rsp", "reaction(");
    desk.refused("match rts --seat my/commander.asl", "my/attack.asl");
    desk.refused("match rts --seat my/defence.asl --shipped", "my/attack.asl");
    desk.refused("match brawler --set mode=waves --seat scripted --seat my/enemy.scxml", "my/gang.rsp");

    fs::remove_file(desk.path("my/attack.asl")).unwrap();
    let short = "match rts --set late.limit=200";
    assert_eq!(desk.json(&format!("{short} --seat my/commander.asl")), desk.json(short));
}

#[test]
fn a_file_that_is_there_but_unreadable_is_an_error() {
    let (desk, short) = (Desk::new(), "match brawler --set tick_limit=9");
    fs::create_dir(desk.path("hero.scxml")).unwrap();
    desk.refused(short, "hero.scxml");
    fs::remove_dir(desk.path("hero.scxml")).unwrap();
    for bytes in [&b"<scxml>\xe9</scxml>"[..], b"<\0s\0c\0"] {
        fs::write(desk.path("hero.scxml"), bytes).unwrap();
        desk.refused(short, "save the file as UTF-8");
    }
    #[cfg(unix)]
    {
        let away = Desk::new();
        fs::remove_file(desk.path("hero.scxml")).unwrap();
        std::os::unix::fs::symlink(away.path("mine.scxml"), desk.path("hero.scxml")).unwrap();
        desk.refused(short, "missing");
        away.write("mine.scxml", "<scxml><state id='a'><transition target='nowhere'/></state></scxml>");
        desk.refused(short, "nowhere");
    }
}

#[test]
fn a_map_is_a_path_or_a_shipped_name_and_needs_a_game_with_maps() {
    let desk = Desk::new();
    let short = "match rts --set late.limit=200";
    assert_eq!(
        desk.json(&format!("{short} --map crater.map")),
        desk.json(&format!("{short} --set map=crater.map"))
    );
    desk.refused(&format!("{short} --map cratr.map"), "cratr.map");
    desk.write("small.map", "B..b\n");
    for game in ["brawler", "trainer"] {
        desk.refused(&format!("match {game} --map small.map"), "has no maps");
    }
}

#[test]
fn tests_are_found_in_subfolders_and_run_against_the_projects_brains_from_anywhere() {
    let (desk, wander) = (Desk::with_brawler(), "chance(0.3 - 0.25 * skill)");
    fs::create_dir_all(desk.path("tests/gang/habits")).unwrap();
    desk.ok("match brawler --set tick_limit=400 --record tests/gang/habits/r.replay");
    let test =
        "format = 1\nreplay = 'r.replay'\ntick = 337\nagent = 'enemy-2'\nshould_not = 'Wander'\nwithin = 30";
    desk.write("tests/gang/habits/a.test.toml", test);
    desk.edit("enemy.scxml", wander, &format!("!behindHero &amp;&amp; {wander}"));
    #[cfg(unix)]
    let _away = {
        let away = Desk::new();
        fs::rename(desk.path("enemy.scxml"), away.path("mended.scxml")).unwrap();
        std::os::unix::fs::symlink(away.path("mended.scxml"), desk.path("enemy.scxml")).unwrap();
        away
    };
    for (from, path) in [
        ("", "."),
        ("", "tests"),
        ("", "tests/gang/habits"),
        ("tests", "gang"),
        ("tests/gang/habits", "a.test.toml"),
    ] {
        let ran = desk.command(&format!("test {path}")).current_dir(desk.path(from)).output().unwrap();
        let [out, err] = [ran.stdout, ran.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert!(out.ends_with("1 of 1 passed\n") && err.contains("enemy.scxml"), "{from} {path}: {out}{err}");
    }
    assert!(desk.run("test tests --shipped").out.ends_with("0 of 1 passed\n"));
}
