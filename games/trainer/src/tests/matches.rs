use super::*;

fn trio() -> [Build; 3] {
    ["drippet", "zaplet", "loafer"].map(build)
}

fn asked(playing: &Match) -> Value {
    playing.scene(Some(Seat(0)))["question"].clone()
}

#[test]
fn a_poor_charge_does_a_quarter_of_the_damage() {
    let mut playing = challenge(1, "novice", &trio(), &["battle.shields=0"]);
    while asked(&playing) != "charge" {
        if playing.submit(Seat(0), json!({ "order": { "charged": 0 } })).is_ok() {
            playing.step().unwrap();
        } else {
            step_meekly(&mut playing);
        }
    }
    let damage = |quality: u8| {
        let mut playing = playing.clone();
        let before = playing.outcome().scores[1];
        playing.submit(Seat(0), json!({ "charge": quality })).unwrap();
        playing.step().unwrap();
        before - playing.outcome().scores[1]
    };
    assert!(damage(100) > 8 && damage(0) == (damage(100) - 1) / 4 + 1, "{} {}", damage(0), damage(100));
}

#[test]
fn a_persons_scene_holds_nothing_that_the_other_side_has_not_shown() {
    let mut playing = challenge(2, "novice", &trio(), &[]);
    while asked(&playing) != "shield" {
        step_meekly(&mut playing);
    }
    let (seen, whole) = (playing.scene(Some(Seat(0))), playing.scene(None));
    let members = &seen["field"]["teams"][1]["members"];
    assert_eq!(
        (&members[1], &members[0]["vitals"], &seen["rosters"][1]),
        (&Value::Null, &Value::Null, &json!([]))
    );
    assert_eq!(
        (members[0]["moves"].as_array().unwrap().len(), &seen["field"]["throwing"]),
        (1, &json!([1, null]))
    );
    assert!(whole["field"]["throwing"][1]["name"].is_string());
}

#[test]
fn an_order_that_comes_too_late_does_not_answer_the_next_prompt() {
    let mut playing = challenge(2, "novice", &trio(), &[]);
    while asked(&playing) != "shield" {
        (0..2).for_each(|_| drop(playing.submit(Seat(0), json!({ "order": "fast" }))));
        playing.step().unwrap();
    }
    assert_eq!(playing.step().unwrap(), cunning_core::games::Progress::Waiting);
}

#[test]
fn a_tournament_shows_both_rosters_and_goes_to_two_wins() {
    let mut playing = GAME.start(setup(3, ["champion", "random"], &["format=tournament"])).unwrap();
    playing.step().unwrap();
    assert_eq!(playing.scene(Some(Seat(0)))["rosters"][1].as_array().unwrap().len(), 6);
    playing.run().unwrap();
    let outcome = playing.outcome();
    assert_eq!(
        (outcome.scores.iter().max(), outcome.scores.iter().sum::<i64>() as f64),
        (Some(&2), playing.measures()[0])
    );
}

#[test]
fn the_report_adds_up_and_the_coach_tells_a_player_who_never_throws_to_throw() {
    let mut playing = challenge(4, "novice", &trio(), &[]);
    while !playing.is_over() {
        step_meekly(&mut playing);
    }
    let report = &playing.scene(Some(Seat(0)))["report"];
    for tally in report["tallies"][0].as_array().unwrap() {
        assert!(
            tally["energyGained"].as_i64() > Some(0) && tally["energyGained"] == tally["energyWasted"],
            "{tally}"
        );
    }
    let advice = report["advice"][0].as_array().unwrap();
    assert!(
        advice.iter().any(|advice| advice["better"].as_str().unwrap().starts_with("throwing")),
        "{advice:?}"
    );
    assert_eq!(report["timeline"].as_array().unwrap().last().unwrap()[1][0], 0.0);
}

#[test]
fn extreme_rules_and_a_tiny_league_still_play_to_an_end() {
    let tiny = edited_data(|data| data["creatures"].as_array_mut().unwrap().truncate(6));
    for change in [
        "cp_limit=100",
        "cp_limit=1000000",
        "battle.shields=5",
        "battle.time_limit=0",
        "battle.bonus=0.1",
        "battle.bonus=16",
        "battle.switch_clock=0",
        "battle.replacement=0",
        "level_limit=1",
    ] {
        let mut setup = setup(1, ["champion", "tuned:level=3.1"], &[change, "format=tournament"]);
        setup.files.insert("creatures.json", tiny.clone());
        let mut playing = GAME.start(setup).unwrap();
        playing.run().unwrap();
        assert!(playing.refusals() == 0 && playing.scene(None)["report"].is_object(), "{change}");
    }
}
