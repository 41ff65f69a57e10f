use super::*;

fn watching(seed: u64) -> Show {
    let mut show = Show::of(Gym::closed(seed, &[]), seed);
    show.play(NOTHING, 1);
    assert!(show.is_in(PARTNER, "ReturnToBench") && show.reaches(PARTNER, "Watch", 300));
    show
}

#[test]
fn she_walks_to_the_bench_and_follows_him_with_her_eyes() {
    let mut show = watching(1);
    show.play(NOTHING, 1);
    let her = show.view().partner;
    assert_eq!((her.pose, her.position, her.gaze), (Pose::Sit, show.view().rules.stage.bench(), Some(HERO)));
}

#[test]
fn she_throws_one_bottle_when_he_falls_below_her_risk_level() {
    let mut show = watching(2);
    show.gym.hero_mut().health = show.view().risk_level.unwrap();
    assert!(!show.reaches(PARTNER, "ThrowBottle", 60));
    show.gym.hero_mut().health -= 1;
    assert!(show.reaches(PARTNER, "ThrowBottle", 1) && show.reaches(PARTNER, "Watch", 60));
    show.play(NOTHING, 300);
    assert_eq!(show.gym.count(CueKind::BottleThrown), 1);
}

#[test]
fn she_keeps_the_bottle_if_he_no_longer_needs_it() {
    let mut show = watching(3);
    show.gym.hero_mut().health = 1;
    assert!(show.reaches(PARTNER, "ThrowBottle", 1));
    show.gym.hero_mut().health = 100;
    assert!(show.reaches(PARTNER, "Watch", 1) && !show.sees(CueKind::BottleThrown, 100, None));
}

#[test]
fn she_cries_until_he_wakes() {
    let mut show = Show::with_hero_out(4);
    assert!(!show.reaches(PARTNER, "Watch", 100) && show.view().partner.pose == Pose::Cry);
    assert!(show.sees(CueKind::Woke, 300, Some(6)) && show.reaches(PARTNER, "Watch", 2));
}

#[test]
fn she_struggles_and_is_gone_once_carried_out() {
    let mut show = Show::with_hero_out(5);
    let kidnapper = show.gym.place("standard", -3.0, 0.0);
    assert!(show.reaches(PARTNER, "Kidnapped", 3000) && show.reaches(kidnapper, "Leaving", 2));
    assert_eq!(show.view().partner.pose, Pose::Struggle);
    assert!(show.reaches(PARTNER, "Gone", 900) && show.is_in(kidnapper, "Left") && show.gym.game.is_over());
}

#[test]
fn she_returns_to_the_bench_when_dropped() {
    let mut show = Show::with_hero_out(6);
    let kidnapper = show.gym.place("standard", -3.0, 0.0);
    assert!(show.reaches(PARTNER, "Kidnapped", 3000) && show.sees(CueKind::Woke, 200, Some(4)));
    show.play(NOTHING, 30);
    assert!(show.is_in(kidnapper, "Leaving"));
    show.gym.hero_mut().position = show.gym.body(kidnapper).position - glam::Vec3::X * 0.6;
    show.play(Pad { x: 1, ..ATTACK }, 1);
    assert!(show.reaches(PARTNER, "ReturnToBench", 20) && show.reaches(PARTNER, "Watch", 600));
}
