use std::collections::BTreeSet;

use cunning_cases::CaseBase;
use cunning_core::games::{Files, decode};

use super::*;

fn base_after(setup: Setup) -> CaseBase<String> {
    decode(play(setup).memories()[0].as_ref().unwrap()).unwrap()
}

fn shipped(name: &str) -> &'static str {
    Deathmatch::INFO.files.iter().find(|file| file.0 == name).unwrap().1
}

#[test]
fn the_classic_bot_has_the_published_counts_and_keeps_them() {
    let base = base_after(setup(1, &["cases-classic"], &["minutes=2"]));
    let weights: Vec<f32> = base.schema().features().iter().map(|feature| feature.weight).collect();
    assert_eq!(weights, [10.0, 45.0, 3.0, 5.0, 30.0, 10.0, 10.0, 15.0, 3.0, 30.0]);
    let behaviours: BTreeSet<_> = base.cases().iter().map(|case| case.solution()).collect();
    assert_eq!((base.cases().len(), behaviours.len(), base.learning().rule.name()), (112, 56, "classic"));
    assert!(base.cases().iter().any(|case| base.marker(case) != 0.0));
    let file: toml::Table = shipped("behaviours.toml").parse().unwrap();
    assert_eq!(file["actions"].as_table().unwrap().len(), 21);

    for (metric, counted) in
        [(2, vec!["needed"]), (3, vec!["deaths"]), (4, vec!["needed", "health", "deaths"])]
    {
        let base = base_after(setup(1, &[&format!("cases-classic:metric={metric}")], &["minutes=0.01"]));
        let features = base.schema().features().iter().filter(|feature| feature.weight > 0.0);
        assert_eq!(features.map(|feature| feature.name.as_str()).collect::<Vec<_>>(), counted);
    }
}

#[test]
fn each_reward_follows_its_formula() {
    let repertoire =
        crate::brains::load_behaviours(&Source::new("b.toml", shipped("behaviours.toml"))).unwrap();
    for (scheme, rewards) in [("always-kill", [-2.5, 1.4]), ("careful", [-0.7, 0.8]), ("flee", [3.5, 0.8])] {
        for (outcome, expected) in [[0.0, 0.0, -0.5], [2.0, 1.0, 0.0]].into_iter().zip(rewards) {
            let reward: f64 =
                repertoire.judge(scheme, outcome, &mut Seed(1).stream()).iter().map(|part| part.1).sum();
            assert!((reward - expected).abs() < 1e-9, "{scheme}: {reward}");
        }
    }
}

/// The first seat's share of all frags in the last three of ten matches.
fn late_share(brain: &str) -> f64 {
    let mut memories = Vec::new();
    let scores = (0..10).map(|seed| {
        let mut setup = setup(seed, &[brain], &[]);
        setup.memories = std::mem::take(&mut memories);
        let played = play(setup);
        memories = played.memories();
        played.outcome().scores
    });
    share(&scores.collect::<Vec<_>>()[7..])
}

fn share(scores: &[Vec<i64>]) -> f64 {
    scores.iter().map(|scores| scores[0]).sum::<i64>() as f64 / scores.iter().flatten().sum::<i64>() as f64
}

#[test]
fn the_learner_gets_better_at_whatever_it_is_rewarded_for() {
    let [learner, coward] = ["cases", "cases:reward=flee"].map(late_share);
    // Each seed gives a bot that does not learn another window, which may be a lucky one.
    let scores: Vec<_> =
        (0..6).map(|seed| play(setup(seed, &["cases-frozen"], &[])).outcome().scores).collect();
    let frozen = share(&scores);
    assert!(
        learner > 0.25 && learner > 1.5 * frozen && learner > 1.5 * coward,
        "{learner} {frozen} {coward}"
    );
}

#[test]
fn the_published_design_learns_by_its_markers_alone() {
    let [learner, frozen] = ["cases-classic", "cases-classic:markers=frozen"].map(late_share);
    assert!(learner > 0.24 && learner > 1.5 * frozen, "{learner} {frozen}");
}

#[test]
fn frozen_markers_stay_as_they_were_while_the_tastes_learn() {
    let base = base_after(setup(1, &["cases:markers=frozen"], &["minutes=2"]));
    assert!(base.cases().len() > 112, "it still breeds");
    assert!(base.rewards() == 0 && base.cases().iter().all(|case| base.marker(case) == 0.0));
    let tastes: serde_json::Value = serde_json::from_str(base.notes()).unwrap();
    assert_eq!(tastes["usual"][1], 5.0, "five runs of 25 seconds begin in two minutes");
}

#[test]
fn a_mistake_in_the_behaviours_is_found_with_its_line() {
    for (right, wrong, told) in [
        ("then = \"in_danger\"", "then = \"in_dnager\"", "did you mean `in_danger`?"),
        ("else = \"walk\"", "else = \"needs_ammo\"", "leads back to itself"),
        ("health < 70", "helth < 70", "did you mean `health`?"),
        ("fetch('armour')", "fetch('armor')", "did you mean `armour`?"),
        ("caution = 0.5", "cation = 0.5", "did you mean `caution`?"),
        ("range = [0, 8]", "range = [8, 0]", "from low to high"),
        ("\"1.2 * k\"", "\"'x'\"", "expected a number"),
    ] {
        let text = shipped("behaviours.toml");
        let line = text[..text.find(right).unwrap()].lines().count() as u32;
        let edited = Source::new("behaviours.toml", &text.replacen(right, wrong, 1));
        let problem = Deathmatch::inspect(&edited, Files::default()).unwrap().remove(0);
        assert!(
            problem.to_string().contains(told) && problem.excerpt.as_ref().unwrap().line == line,
            "{problem}"
        );
    }
}
