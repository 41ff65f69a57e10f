use cunning_cases::MarkerRule::{Classic, Optimistic, Printed};
use cunning_cases::*;

use crate::{learning, line, marker, reward, summary};

#[test]
fn classic_markers_add_up_and_printed_ones_forget() {
    for (rule, expected) in [(Classic, 0.1), (Printed, -0.08)] {
        let mut base = line(rule, None, &["a", "b"]);
        reward(&mut base, 1, 0.0, 2.0);
        reward(&mut base, 1, 0.0, -1.0);
        assert!((marker(&base, 1) - expected).abs() < 1e-12);
        assert_eq!(marker(&base, 2), 0.0);
    }
}

#[test]
fn optimistic_markers_match_the_rule_worked_step_by_step() {
    let mut base = line(Optimistic, Some(2), &["a"; 4]);
    let (mut sums, mut counts, mut mean, mut variance) = ([0.0; 4], [0.0; 4], 0.0, 1.0);
    let mut random = Seed(3).stream();
    for step in 1..=500 {
        let (case, earned) = (random.below(4), random.unit() * 4.0 - 1.0);
        reward(&mut base, case as u32 + 1, case as f32 * 10.0, earned);
        (sums, counts) = (sums.map(|sum| sum * 0.998), counts.map(|count| count * 0.998));
        sums[case] += earned;
        counts[case] += 1.0;
        mean += (1.0 / f64::from(step)).max(0.02) * (earned - mean);
        variance += 0.02 * ((earned - mean).powi(2) - variance);
        for (at, case) in base.cases().iter().enumerate() {
            let marker = (sums[at] + mean) / (counts[at] + 1.0);
            assert!((base.marker(case) - marker).abs() < 1e-9);
            assert!(
                (base.standing(case) - marker - 0.5 * (variance / (counts[at] + 1.0)).sqrt()).abs() < 1e-9
            );
        }
    }
}

#[test]
fn only_a_proven_case_that_did_well_far_from_home_is_retained() {
    for rule in [Optimistic, Classic] {
        let mut base = line(rule, None, &["good", "bad"]);
        (0..20).for_each(|_| _ = reward(&mut base, 2, 90.0, -1.0));
        assert!((0..5).all(|_| reward(&mut base, 1, 50.0, 1.0).is_none()), "not yet proven");
        assert_eq!(reward(&mut base, 1, 9.0, 1.0), None, "too near");
        assert_eq!(reward(&mut base, 1, 50.0, -2.0), None, "did badly");
        assert_eq!(reward(&mut base, 1, 50.0, 1.0), (rule == Optimistic).then_some(CaseId(3)));
        let nearest = base.reuse(base.retrieve(&[50.0]).unwrap()).unwrap();
        assert_eq!(nearest, if rule == Optimistic { "good" } else { "bad" });
    }
}

#[test]
fn the_worst_learnt_case_makes_room_and_a_reset_forgets_them_all() {
    let mut base = line(Optimistic, None, &["given"]);
    let fresh = summary(&base);
    reward(&mut base, 1, 0.0, -9.0);
    for at in 0..28 {
        base.retain(&[at as f32], format!("learnt {at}"), if at == 7 { -1.0 } else { 1.0 });
    }
    let doomed = base.retrieve(&[7.0]).unwrap();
    base.retain(&[99.0], "newest".into(), 0.0);
    assert_eq!((base.cases().len(), base.reuse(doomed)), (29, None));
    assert_eq!(base.revise(doomed, &[7.0], 1.0), None);
    base.reset();
    assert_eq!(summary(&base), fresh);
}

#[test]
fn retuning_keeps_markers_and_refuses_to_lose_a_feature() {
    let mut base = line(Optimistic, None, &["a", "b"]);
    reward(&mut base, 2, 10.0, 3.0);
    reward(&mut base, 1, 0.0, -1.0);
    let before = marker(&base, 2);
    let (x, y) = (Feature::new("x", 0.0..=100.0, 1.0), Feature::new("y", 0.0..=8.0, 1.0));
    base.retune(Schema::new([y.clone(), x]).unwrap(), learning(Classic, Some(1))).unwrap();
    assert_eq!((marker(&base, 2), base.cases()[1].situation()), (before, &[4.0, 10.0][..]));
    assert!(base.retune(Schema::new([y]).unwrap(), base.learning()).unwrap_err().message.contains("`x`"));
}

#[test]
fn a_base_survives_a_hosts_own_save() {
    let mut base = line(Optimistic, Some(2), &["a", "b", "c"]);
    reward(&mut base, 2, 10.0, 3.0);
    let saved = serde_json::to_string(&base).unwrap();
    assert_eq!(summary(&serde_json::from_str(&saved).unwrap()), summary(&base));
    let newer = serde_json::from_str::<CaseBase<String>>(&saved.replacen("[1,", "[2,", 1));
    assert!(newer.unwrap_err().to_string().contains("version 2"));
}
