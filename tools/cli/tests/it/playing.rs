use serde_json::Value;

use crate::Desk;

const SHORT: &str = "match brawler --set tick_limit=900";

#[test]
fn match_i_uses_seed_n_plus_i_on_any_number_of_threads() {
    let desk = Desk::new();
    let lines = desk.ok(&format!("{SHORT} --seed 5 --matches 3 --jobs 2 --json"));
    assert_eq!(lines, desk.ok(&format!("{SHORT} --seed 5 --matches 3 --jobs 1 --json")));
    let last = lines.lines().nth(2).unwrap();
    assert!(last.starts_with(r#"{"seed":7,"ticks":900,"seconds":15.0,"winner":0,"scores":["#), "{last}");
    assert_eq!(serde_json::from_str::<Value>(last).unwrap(), desk.json(&format!("{SHORT} --seed 7")));
}

#[test]
fn a_recorded_match_verifies_with_its_files_gone() {
    let desk = Desk::with_brawler();
    desk.edit("brawler.toml", "speed = 4.0", "speed = 5.0");
    let played =
        desk.json(&format!("{SHORT} --rules brawler.toml --seat hero.scxml:skill=1 --record r.replay"));
    assert_ne!(
        played["checksum"],
        desk.json(&format!("{SHORT} --seat scripted:skill=1 --shipped"))["checksum"]
    );

    let elsewhere = Desk::new();
    std::fs::copy(desk.path("r.replay"), elsewhere.path("r.replay")).unwrap();
    assert_eq!(elsewhere.json("replay r.replay --verify")["checksum"], played["checksum"]);
    assert_eq!(elsewhere.run("why r.replay --tick 900").err, "");
}

#[test]
fn several_recorded_matches_get_a_file_each() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} --matches 2 --record r.replay"));
    assert_eq!(desk.json("replay r-2.replay --verify")["seed"], 2);
}

#[test]
fn why_gives_each_agents_latest_decision_with_its_lines() {
    let desk = Desk::with_brawler();
    desk.ok(&format!("{SHORT} --record r.replay"));
    let decisions = desk.json("why r.replay --tick 600");
    let decisions = decisions.as_array().unwrap();
    assert!(decisions.len() >= 5 && decisions[0]["agent"] == "hero");
    for decision in decisions {
        assert!(decision["tick"].as_u64().unwrap() <= 600 && decision["question"].is_string());
        let options = decision["options"].as_array().unwrap();
        // One who has only just come in has yet to choose anything.
        assert!(
            decision["tick"] == 600 || options.iter().any(|option| option["status"] == "chosen"),
            "{decision}"
        );
        for option in options {
            let (file, line) = option["source"].as_str().unwrap().split_once(':').unwrap();
            assert!(
                desk.read(file)
                    .lines()
                    .nth(line.parse::<usize>().unwrap() - 1)
                    .unwrap()
                    .contains("<transition")
            );
        }
    }
}

#[test]
fn why_not_names_the_guard_and_the_values_that_it_read() {
    let desk = Desk::new();
    desk.ok(&format!("{SHORT} --record r.replay"));
    let answer = desk.json("why r.replay --tick 600 --agent partner --not cry");
    let option = &answer[0]["options"][0];
    assert_eq!((&answer[0]["tick"], &option["status"]), (&600.into(), &"blocked".into()));
    assert_eq!(
        (&option["condition"], &option["readings"][0]["name"]),
        (&"heroHealth == 0".into(), &"heroHealth".into())
    );
    desk.refused("why r.replay --tick 600 --agent partner --not Cri", "did you mean `Cry`?");
    desk.refused("why r.replay --tick 600 --agent partnr", "did you mean `partner`?");
    desk.refused("why r.replay --tick 901", "ends at tick 900");
}

#[test]
fn a_looping_brain_is_stopped_and_named_while_the_match_goes_on() {
    let desk = Desk::new();
    let states = r#"<state id="Ping"><transition target="Pong"/></state><state id="Pong"><transition target="Ping"/></state>"#;
    desk.write("loop.scxml", &format!("<scxml>{states}</scxml>"));
    let ran = desk.run(&format!("{SHORT} --seat scripted --seat loop.scxml --json"));
    assert!(
        ran.status == 1 && ["gang", "Ping", "Pong", "loop.scxml:1"].iter().all(|word| ran.err.contains(word)),
        "{}",
        ran.err
    );
    assert!(ran.out.contains(r#""ticks":900"#));
}

#[test]
fn bad_input_is_status_1_with_the_cause() {
    let desk = Desk::new();
    desk.write("notes.txt", "hello");
    desk.refused("match brawl", "did you mean `brawler`?");
    desk.refused("match brawler --seat scriptd", "did you mean `scripted`?");
    desk.refused("match brawler --seat scripted:skill=7", "from 0 to 1");
    desk.refused("match brawler --seat person", "only play in the studio");
    desk.refused("match brawler --seat mine.scxml", "mine.scxml");
    desk.refused("match brawler --map notes.txt", "has no maps");
    desk.refused(&format!("{SHORT} --record nowhere/r.replay"), "cannot write the file");
    desk.refused("replay notes.txt --verify", "not a Cunning replay");
}

#[test]
fn a_kill_while_replays_are_written_leaves_each_one_whole() {
    let desk = Desk::new();
    let replays = || {
        let names =
            desk.path("").read_dir().unwrap().map(|file| file.unwrap().file_name().into_string().unwrap());
        names.filter(|name| name.ends_with(".replay")).collect::<Vec<_>>()
    };
    // The later rounds write over the files of the earlier.
    for round in 1..=8 {
        let mut child =
            desk.command("match dungeon --set limit=4 --matches 99999 --record r.replay").spawn().unwrap();
        std::io::BufRead::lines(std::io::BufReader::new(child.stdout.as_mut().unwrap())).nth(round);
        std::thread::sleep(std::time::Duration::from_micros(round as u64 * 613));
        child.kill().unwrap();
        child.wait().unwrap();
        assert!(replays().len() >= round);
        for name in replays() {
            assert_eq!(cunning_core::games::Replay::read(&desk.path(&name)).unwrap().ticks().0, 4);
        }
    }
}

#[test]
fn a_replay_of_each_game_prints_a_line_of_actions_for_each_tick() {
    let desk = Desk::new();
    for game in cunning_catalog::GAMES.iter().map(|game| game.info().name) {
        let short = if game == "deathmatch" { "--set minutes=0.2" } else { "" };
        let played = desk.json(&format!("match {game} {short} --record {game}.replay"));
        let lines = desk.ok(&format!("replay {game}.replay --actions"));
        let ticks: Vec<Vec<serde_json::Value>> =
            lines.lines().map(|it| serde_json::from_str(it).unwrap()).collect();
        assert_eq!(played["ticks"], ticks.len(), "{game}");
        assert!(
            ticks.iter().all(|seats| seats.len() == played["scores"].as_array().unwrap().len()),
            "{game}"
        );
        assert!(ticks.iter().any(|seats| !seats[0].is_null() && seats[0] != ticks[0][0]), "{game}");
        assert!(game != "deathmatch" || ticks[60][3]["trigger"].is_string() && ticks[60][3]["yaw"].is_u64());
    }
}
