use serde_json::{Value, json};

use crate::Desk;

fn battle() -> Value {
    let side = |species, fast, charged, hp, energy| json!({ "species": species, "level": 20, "ivs": [0, 0, 0], "fast": fast, "charged": [charged], "shields": 1, "hp": hp, "energy": energy });
    json!({
        "sides": [side("drippet", "SPOUT", "WET_SLAP", 50, 40), side("loafer", "HEAD_BONK", "BELLY_FLOP", 1, 0)],
        "decisions": [{ "turn": 1, "side": 0, "charged": "WET_SLAP", "shielded": true }, { "turn": 1, "side": 1, "fast": "HEAD_BONK" }],
    })
}

#[test]
fn replay_prints_a_line_for_each_battle_and_names_the_line_of_a_bad_one() {
    let (desk, line) = (Desk::new(), battle().to_string());
    let ran = desk.run_with_input("trainer replay", &format!("\u{feff}{line}\r\n\r\n  {line}"));
    let ends: Vec<Value> =
        ran.out.lines().map(|line| serde_json::from_str::<Value>(line).unwrap()["end"].clone()).collect();
    assert_eq!(
        (ends.len(), &ends[1]["clock_ms"], &ends[1]["energy"], &ends[1]["shields"]),
        (2, &json!(10_000), &json!([5, 0]), &json!([1, 0]))
    );

    let mistakes = [
        (line.replace("drippet", "dripet"), "did you mean `drippet`?"),
        (line.replace("\"energy\":40", "\"energy\":4"), "not enough energy"),
        (line.replace("\"hp\":1,", "\"hp\":99,"), "side 0 is free on turn 2"),
        (line[..90].to_owned(), "cut off"),
    ];
    for (bad, reason) in mistakes {
        let ran = desk.run_with_input("trainer replay", &format!("{line}\n{bad}\n"));
        assert!(ran.status == 1 && ran.err.contains("stdin:2:") && ran.err.contains(reason), "{}", ran.err);
    }
}

#[test]
fn rank_agrees_with_matchup_and_places_a_bad_entry() {
    let desk = Desk::new();
    desk.write("pool.json", "[\n{\"species\": \"loafer\"},\n{\"species\": \"wickwit\"}\n]");
    let (ranking, matchup) = (
        desk.json("trainer rank --pool pool.json --shields 0,1"),
        desk.json("trainer matchup loafer Wickwit"),
    );
    assert_eq!(
        (&ranking["species"], matchup["battles"].as_array().unwrap().len()),
        (&json!(["loafer", "wickwit"]), 36)
    );
    assert_eq!(ranking["ratings"][0][1], matchup["battles"][1]["ratings"][0]);
    assert!(desk.ok("trainer rank --pool pool.json").lines().nth(1).unwrap().ends_with("wickwit"));

    desk.edit("pool.json", "\"wickwit\"", "\"wickwit\", \"level\": 50");
    assert!(desk.run("trainer rank --pool pool.json").err.contains("pool.json:3: `wickwit`: its CP is"));
    desk.edit("pool.json", "wickwit", "wikwit");
    desk.refused("trainer rank --pool pool.json", "pool.json:3:");
    desk.refused("trainer matchup loafer:HEAD_BONK,BELY_FLOP wickwit", "`BELLY_FLOP`");
}

#[test]
fn best_play_is_the_same_in_rank_and_matchup_and_a_second_move_lowers_none_of_its_ratings() {
    let desk = Desk::new();
    let ratings = |command: &str| -> Vec<i64> {
        let battles = desk.json(&format!("trainer matchup {command}"))["battles"].clone();
        battles.as_array().unwrap().iter().map(|battle| battle["ratings"][0].as_i64().unwrap()).collect()
    };
    let is_lowered = |flag: &str| {
        let one = ratings(&format!("loafer:HEAD_BONK,BELLY_FLOP drippet {flag}"));
        let two = ratings(&format!("loafer:HEAD_BONK,BELLY_FLOP,GRAND_FINALE drippet {flag}"));
        two.iter().zip(&one).any(|(two, one)| two < one)
    };
    assert!(is_lowered("") && !is_lowered("--best"));

    desk.write("pool.json", r#"[{"species": "loafer"}, {"species": "drippet"}]"#);
    let ranking = desk.json("trainer rank --pool pool.json --best");
    assert_eq!(ranking["ratings"][0][1], ratings("loafer drippet --best")[4]);
}

#[test]
fn a_match_takes_its_data_slots_and_weights_from_files_and_its_replay_needs_none_of_them() {
    let desk = Desk::new();
    desk.ok("new trainer my");
    desk.write("slots.json", &desk.ok("trainer slots").replace("loafer", "idler"));
    desk.write("data.json", &desk.read("my/creatures.json").replace("loafer", "idler"));
    assert_eq!(
        desk.ok("check my/trainer.toml my/weights.toml data.json").matches("(trainer): ok").count(),
        3
    );
    desk.refused("match trainer --set slots=slots.json", "no species `idler`");
    desk.refused("match trainer --set data=gone.json", "cannot read the file");
    desk.ok("match trainer --set data=data.json --set slots=slots.json --seat my/weights.toml:level=2.4 --record r.replay");
    ["slots.json", "data.json", "my/weights.toml"]
        .into_iter()
        .for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    desk.ok("replay r.replay --verify");
    let options = desk.json("why r.replay --tick 40 --agent near")[0]["options"].clone();
    let chances: f64 = options.as_array().unwrap().iter().filter_map(|option| option["score"].as_f64()).sum();
    assert!(
        (chances - 1.0).abs() < 1e-9
            && options[0]["source"].as_str().unwrap().starts_with("my/weights.toml:"),
        "{options}"
    );
}
