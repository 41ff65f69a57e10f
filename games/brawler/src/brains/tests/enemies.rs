use std::collections::BTreeSet;

use super::*;

#[test]
fn they_walk_in_and_come_for_the_hero() {
    let mut show = Show::of(Gym::open(1, &[]), 1);
    show.play(NOTHING, 5);
    let first = show.view().enemies[0].id;
    assert!(show.is_in(first, "Enter") && show.is_in(first, "NotHit"));
    assert!(show.reaches(first, "Move", 200) && show.reaches(first, "Attack", 600));
}

#[test]
fn they_close_in_along_one_axis_or_both_or_wander_first() {
    let ways = ["CloseAcross", "CloseInOut", "CloseBoth", "Wander"];
    let first_way = |seed| {
        let mut show = Show::new(seed);
        let enemy = show.enemy_at("standard", 5.0, -1.7);
        ways.into_iter().find(|way| show.is_in(enemy, way)).unwrap()
    };
    assert_eq!((0..40).map(first_way).collect::<BTreeSet<_>>(), ways.into());
}

#[test]
fn two_take_him_from_both_sides_while_the_others_hang_back() {
    let (mut flanked, mut crowded, mut samples) = (0, 0, 0);
    for seed in 0..5 {
        let mut show = Show::new(seed);
        let gang = [3.0, 4.0, 5.0, 6.0].map(|x| show.gym.place("standard", x, -1.7));
        for tick in 0..1500 {
            show.gym.hero_mut().position.x = 0.0;
            show.play(NOTHING, 1);
            let [a, b, c, d] = gang.map(|id| show.gym.body(id).position.x);
            if tick > 400 {
                samples += 1;
                flanked += u32::from(a * b < 0.0);
                crowded += u32::from(c.abs().min(d.abs()) < 2.0);
            }
        }
    }
    assert!(flanked > samples * 7 / 10 && crowded < samples / 10, "{flanked} and {crowded} of {samples}");
}

#[test]
fn a_cornered_enemy_gets_out() {
    for seed in 0..5 {
        let mut show = Show::new(seed);
        show.gym.hero_mut().position.x = 7.0;
        let enemy = show.enemy_at("standard", 8.9, 0.0);
        let is_out = (0..600).any(|_| {
            show.gym.hero_mut().position.x = 7.0;
            show.play(NOTHING, 1);
            show.gym.body(enemy).position.x < 6.0
        });
        assert!(is_out, "{seed}");
    }
}

#[test]
fn attacks_vary_in_kind_and_rhythm() {
    let mut show = Show::new(1);
    let enemy = show.enemy_at("standard", 2.0, 0.0);
    let moves = show.moves_of(enemy, 4000);
    assert_eq!(
        moves.iter().map(|made| made.1.as_str()).collect::<BTreeSet<_>>(),
        ["boot", "haymaker", "punch"].into()
    );
    assert!(
        moves.windows(2).map(|pair| pair[1].0 - pair[0].0).collect::<BTreeSet<_>>().len() > moves.len() / 2
    );
}

#[test]
fn they_taunt_him_when_he_is_down_and_from_afar() {
    let mut show = Show::new(2);
    let gang = [3.0, 4.0, 5.0, 6.0].map(|x| show.gym.place("standard", x, -1.7));
    let mut seen = BTreeSet::new();
    for _ in 0..12 {
        assert!(show.sees(CueKind::Taunt, 2000, None));
        let taunt = show.gym.heard.iter().rfind(|cue| cue.kind == CueKind::Taunt).unwrap();
        seen.insert((show.gym.hero().pose.is_floored(), gang[2..].contains(&taunt.who)));
    }
    assert!(seen.iter().any(|&(is_down, _)| is_down) && seen.contains(&(false, true)), "{seen:?}");
}

#[test]
fn his_waking_and_his_shock_wave_astonish_them() {
    let mut show = Show::with_hero_out(1);
    let enemy = show.gym.place("standard", 8.0, 2.0);
    assert!(show.sees(CueKind::Woke, 100, Some(3)) && show.reaches(enemy, "Astonished", 1));
    show.play(NOTHING, 60);
    for _ in 0..120 {
        show.gym.enemy_mut(enemy).position.x = 8.0;
        show.play(ATTACK, 1);
    }
    assert!(show.sees(CueKind::ShockWave, 20, None) && show.reaches(enemy, "Astonished", 1));
    assert_eq!(show.gym.body(enemy).pose, Pose::Astonished);
}

#[test]
fn kidnapping_is_likelier_than_preventing_waking() {
    let kidnaps = |&seed: &u64| {
        let mut show = Show::with_hero_out(seed);
        let enemy = show.gym.place("standard", 5.5, -1.7);
        show.play(NOTHING, 2);
        assert!(show.is_in(enemy, "Kidnap") != show.is_in(enemy, "PreventWaking"));
        show.is_in(enemy, "Kidnap")
    };
    assert!((31..55).contains(&(0..60).filter(kidnaps).count()));
}

#[test]
fn once_one_holds_her_the_others_go_for_the_hero() {
    let mut show = Show::with_hero_out(3);
    let gang = [-4.0, -3.0, 2.0, 3.0].map(|x| show.gym.place("standard", x, -1.7));
    assert!(show.reaches(PARTNER, "Kidnapped", 3000));
    show.play(NOTHING, 2);
    let count = |state| gang.iter().filter(|&&id| show.is_in(id, state)).count();
    assert_eq!((count("Leaving"), count("PreventWaking")), (1, 3));
    assert!(show.sees(CueKind::Hit, 300, None));
}

#[test]
fn blows_lead_to_hit_falling_and_die() {
    let mut show = Show::new(1);
    let enemy = show.enemy_at("standard", 1.0, 0.0);
    let mut seen = Vec::new();
    for tick in 0..600 {
        if show.view().body(enemy).is_some_and(|body| !body.pose.is_floored()) {
            show.gym.hero_mut().position = show.gym.body(enemy).position - glam::Vec3::X;
        }
        show.play(if tick % 6 == 0 { Pad { x: 1, ..ATTACK } } else { NOTHING }, 1);
        seen.extend(["Hit", "Falling", "Die"].into_iter().filter(|state| show.is_in(enemy, state)));
    }
    seen.dedup();
    assert_eq!(seen, ["Hit", "Falling", "Hit", "Die"]);
    assert!(show.view().enemies.is_empty());
}
