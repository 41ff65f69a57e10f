use std::collections::BTreeSet;

use cunning_core::Status;
use cunning_core::games::{AgentId, Explanation, Watch};

use super::*;
use crate::brains::picking::Matchups;
use crate::brains::slots;

const FAR: AgentId = AgentId(1);

/// What the far seat explains at each step: while the near side has shown only its lead's fast move, and after.
fn decisions(seed: u64, opponent: &str, roster: &[Build]) -> (Vec<Vec<Explanation>>, Vec<Vec<Explanation>>) {
    let mut playing = challenge(seed, opponent, roster, &[]);
    playing.watch(Watch::Agent(FAR));
    playing.step().unwrap();
    let (mut hidden, mut revealed) = (Vec::new(), Vec::new());
    while !playing.is_over() {
        let is_hidden = playing.scene(Some(Seat(1)))["field"]["teams"][0]["active"] == 0;
        step_meekly(&mut playing);
        if is_hidden { &mut hidden } else { &mut revealed }.push(playing.take_explanations());
    }
    (hidden, revealed)
}

#[test]
fn a_hidden_team_and_unused_moves_change_no_decision_until_they_are_revealed() {
    let lead = |charged: &[&str]| Build {
        charged: Some(charged.iter().map(|key| key.to_string()).collect()),
        ..build("loafer")
    };
    let one = [lead(&["BELLY_FLOP"]), build("zaplet"), build("drippet")];
    let other = [lead(&["GRAND_FINALE", "BRAMBLE_SNAG"]), build("cairnie"), build("sheetling")];
    for opponent in ["novice", "rival", "elite", "champion", "master"] {
        let mut compared = 0;
        for seed in 1..=3 {
            let (one, other) = (decisions(seed, opponent, &one), decisions(seed, opponent, &other));
            assert!(one.0 == other.0 && one.1 != other.1, "{opponent}");
            compared += one.0.iter().flatten().count();
        }
        assert!(compared > 15, "{opponent} decided too little to tell");
    }
}

#[test]
fn it_counts_the_other_sides_energy_and_marks_unseen_moves_as_guesses() {
    let mut playing = challenge(1, "elite", &["loafer", "zaplet", "drippet"].map(build), &[]);
    playing.step().unwrap();
    (0..14).for_each(|_| step_meekly(&mut playing));
    while !playing.must_act(Seat(1)) {
        step_meekly(&mut playing);
    }
    let energy = playing.scene(None)["field"]["teams"][0]["members"][0]["vitals"]["energy"].to_string();
    step_meekly(&mut playing);
    let rows = &json!(playing.mind(FAR))["state"]["boards"][1]["rows"];
    assert!(energy != "0" && rows[1][2][0] == energy, "{rows}");
    let moves = rows[1][3][0].as_str().unwrap();
    assert!(
        moves.starts_with("Head Bonk, ") && moves.matches('?').count() == 2 && rows[2][0][0] == "not seen",
        "{rows}"
    );
}

fn explained(level: &str, set: &[&str]) -> Vec<Explanation> {
    let mut all = Vec::new();
    for seed in 0..25 {
        let mut playing = GAME.start(setup(seed, ["elite", level], set)).unwrap();
        playing.watch(Watch::Agent(FAR));
        while !playing.is_over() {
            playing.step().unwrap();
            all.extend(playing.take_explanations());
        }
    }
    all
}

/// The first word of each option that was ever chosen.
fn chosen(explanations: &[Explanation]) -> BTreeSet<&str> {
    let options = explanations.iter().flat_map(|explanation| &explanation.options);
    options
        .filter(|option| option.status == Status::Chosen)
        .filter_map(|option| option.label.split(' ').next())
        .collect()
}

#[test]
fn each_level_uses_its_abilities_and_none_of_those_above() {
    let unlocked = [("block", 0), ("switch", 1), ("farm", 2), ("bait", 2), ("catch", 3), ("stall", 3)];
    for (level, name) in ["novice", "rival", "elite", "champion"].into_iter().enumerate() {
        let explanations = explained(name, &[]);
        for (option, from) in unlocked {
            assert_eq!(chosen(&explanations).contains(option), level >= from, "{name} {option}");
        }
    }
}

#[test]
fn a_poor_option_has_a_small_chance_and_never_none() {
    let explanations = explained("champion", &[]);
    let chances: Vec<f64> = explanations
        .iter()
        .flat_map(|explanation| &explanation.options)
        .filter_map(|option| option.score)
        .collect();
    assert!(chances.iter().all(|&chance| chance > 0.0) && chances.iter().any(|&chance| chance < 0.01));
}

#[test]
fn it_draws_a_strategy_only_when_something_has_changed() {
    let mut playing = GAME.start(setup(5, ["novice", "champion"], &[])).unwrap();
    playing.watch(Watch::Agent(FAR));
    let mut drawn = 0.0;
    while !playing.is_over() {
        playing.step().unwrap();
        drawn += playing
            .take_explanations()
            .iter()
            .filter(|explanation| explanation.question.contains("matchup"))
            .count() as f64;
    }
    let [_, faints, switches, charged] = playing.measures()[..] else { panic!() };
    assert!(drawn >= 3.0 && drawn <= 1.0 + faints + 2.0 * switches + charged, "{drawn}");
}

#[test]
fn a_roster_keeps_within_one_of_its_difficulty_and_is_the_same_for_every_level_when_rosters_are() {
    let league = workshop().league;
    let slots = slots::derive(&league);
    let roster = |seed, level, set: &[&str]| {
        let mut playing = GAME.start(setup(seed, ["novice", level], set)).unwrap();
        playing.step().unwrap();
        playing.scene(None)["rosters"][1]
            .as_array()
            .unwrap()
            .iter()
            .map(|kind| league.find_species(kind["key"].as_str().unwrap()).unwrap())
            .collect::<Vec<_>>()
    };
    let difficulty = |species| {
        slots
            .iter()
            .flat_map(|slot| &slot.members)
            .find(|member| member.species == species)
            .unwrap()
            .difficulty
    };
    for (level, expected) in [("novice", [0, 1]), ("master", [2, 3])] {
        let met: BTreeSet<u8> =
            (0..20).flat_map(|seed| roster(seed, level, &["format=tournament"])).map(difficulty).collect();
        assert_eq!(met, expected.into());
        assert_eq!(roster(1, level, &["rosters=same"]), roster(1, "random", &["rosters=same"]));
    }
}

#[test]
fn each_pick_strategy_builds_the_team_that_it_names() {
    // Their first is their best. Our 0 scores most but loses to their 0 and 1, which our 1 beats; our 2 counters their 0.
    let matchups = Matchups(
        [
            [300, 300, 900, 900],
            [600, 700, 300, 400],
            [700, 100, 400, 450],
            [100, 650, 800, 750],
            [200, 200, 200, 950],
            [100, 100, 100, 100],
        ]
        .map(|row| row.map(f64::from).into())
        .into(),
    );
    let team = |strategy, seed| matchups.team(strategy, Some(([5, 4, 3], 3)), &mut Seed(seed).stream());
    let teams = |strategy| (0..40).map(|seed| team(strategy, seed)).collect::<BTreeSet<_>>();
    assert_eq!(teams("basic"), [[0, 1, 2], [1, 2, 3], [2, 3, 4], [3, 4, 5]].into());
    assert_eq!(teams("best"), [[0, 1, 2], [1, 0, 2]].into());
    assert_eq!(
        ["counter", "unbalanced", "sameTeam", "newLead", "counterLead"].map(|strategy| team(strategy, 1)),
        [[2, 3, 1], [1, 0, 3], [5, 4, 3], [4, 5, 3], [4, 1, 0]]
    );
    let explanations = explained("rival", &["format=tournament"]);
    assert!(
        ["best", "counter", "unbalanced", "sameTeam", "newLead", "counterLead"]
            .iter()
            .all(|strategy| chosen(&explanations).contains(strategy))
    );
}

#[test]
fn saved_weights_change_the_opponent_in_mid_battle() {
    let mut playing = GAME.start(setup(1, ["novice", "novice"], &[])).unwrap();
    (0..8).for_each(|_| drop(playing.step()));
    let pacifist = shipped("weights.toml").replace("\"!second || can('secondMove')\"", "'false'");
    playing.reload(&[("weights.toml".into(), Source::new("weights.toml", &pacifist))]).unwrap();
    playing.run().unwrap();
    assert_eq!(playing.measures()[3], 0.0);
}
