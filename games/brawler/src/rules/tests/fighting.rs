use super::*;

fn jab_lands(x: f32, z: f32) -> bool {
    let mut gym = Gym::closed(1, &["bodies.width=0"]);
    gym.place("standard", x, z);
    gym.attack();
    gym.count(CueKind::Hit) == 1
}

#[test]
fn a_blow_reaches_as_far_as_its_row_says_and_only_ahead() {
    assert!(jab_lands(1.24, 0.0) && jab_lands(1.0, 0.54) && jab_lands(1.0, -0.54));
    assert!(!jab_lands(1.26, 0.0) && !jab_lands(1.0, 0.56) && !jab_lands(-1.0, 0.0));
}

#[test]
fn a_move_keeps_the_timing_and_damage_of_its_row() {
    let mut gym = Gym::closed(1, &["moves.jab.startup=9", "moves.jab.recovery=20", "moves.jab.damage=31"]);
    gym.play(ATTACK, 1);
    assert_eq!(gym.play_until(NOTHING, |gym| gym.hero().pose.is_free()), 9 + 3 + 20);

    let enemy = gym.place("standard", 1.0, 0.0);
    gym.play(ATTACK, 1);
    assert_eq!(gym.play_until(NOTHING, |gym| gym.count(CueKind::Hit) > 0), 9);
    gym.play(NOTHING, 60);
    assert_eq!(gym.body(enemy).health, 55 - 31, "it hits once, however long it is active");
}

#[test]
fn a_hit_freezes_both_and_then_knocks_back() {
    let mut gym = Gym::new();
    let enemy = gym.place("standard", 1.0, 0.0);
    gym.play(ATTACK, 1);
    gym.play_until(NOTHING, |gym| gym.count(CueKind::Hit) > 0);
    let at_impact = gym.hero().pose_ticks;
    gym.play(NOTHING, 3);
    assert_eq!((gym.hero().pose_ticks, gym.body(enemy).position.x), (at_impact, 1.0));
    gym.play(NOTHING, 10);
    assert!(gym.body(enemy).position.x > 1.04);
}

#[test]
fn stun_depends_on_the_victim() {
    let stun = |class| {
        let mut gym = Gym::new();
        let enemy = gym.place(class, 1.0, 0.0);
        gym.play(ATTACK, 1);
        gym.play_until(NOTHING, |gym| gym.body(enemy).pose == Pose::Stunned && !gym.body(enemy).is_frozen());
        gym.play_until(NOTHING, |gym| gym.body(enemy).pose.is_free()) + 1
    };
    assert_eq!([stun("standard"), stun("heavy"), stun("boss")], [24, 19, 9]);
}

#[test]
fn a_strong_hit_throws_the_victim_who_is_safe_until_after_he_is_up() {
    let mut gym = Gym::new();
    let enemy = gym.place("standard", 1.0, 0.0);
    gym.strike(enemy, "boot");
    gym.play_until(NOTHING, |gym| gym.hero().position.y > 0.4);
    gym.play_until(NOTHING, |gym| gym.hero().pose == Pose::Down);
    assert!(gym.hero().position.x < -1.5);

    let health = gym.hero().health;
    gym.game.enemies[0].position.x = gym.hero().position.x + 1.0;
    while !gym.hero().pose.is_free() || gym.hero().shielded > Ticks::ZERO {
        assert_eq!(gym.hero().health, health);
        gym.strike(enemy, "punch");
        gym.play(NOTHING, 1);
    }
    assert!(gym.count(CueKind::Swing) >= 3);
    gym.play(NOTHING, 40);
    gym.strike(enemy, "punch");
    gym.play_until(NOTHING, |gym| gym.hero().health < health);
}

#[test]
fn blows_that_land_on_the_same_tick_trade() {
    let mut gym = Gym::closed(1, &["moves.punch.startup=3"]);
    let enemy = gym.place("standard", 1.0, 0.0);
    gym.strike(enemy, "punch");
    gym.attack();
    assert_eq!((gym.hero().health, gym.body(enemy).health), (92, 49));
}

#[test]
fn a_block_stops_light_blows_from_the_front_only() {
    let mut gym = Gym::new();
    let enemy = gym.place("muscle", 1.0, 0.0);
    gym.deed(enemy, Deed::Block);
    gym.attack();
    gym.play(ATTACK, 1);
    assert_eq!((gym.body(enemy).health, gym.hero_move()), (80, Some("jab")), "a blocked blow earns no link");

    gym.play(NOTHING, 60);
    gym.order(enemy, Order { deed: Some(Deed::Block), face: Some(Facing::Right), ..Order::default() });
    gym.attack();
    assert_eq!(gym.body(enemy).health, 74);

    gym.play(NOTHING, 60);
    gym.deed(enemy, Deed::Block);
    gym.play(JUMP, 2);
    gym.attack();
    assert_eq!(gym.body(enemy).health, 63, "a flying kick goes through");
}

#[test]
fn a_duck_evades_a_flying_kick() {
    let mut gym = Gym::new();
    let enemy = gym.place("martial_artist", 1.0, 0.0);
    gym.play(JUMP, 10);
    gym.strike(enemy, "duck");
    gym.attack();
    assert_eq!((gym.body(enemy).health, gym.count(CueKind::Dodged)), (65, 1));
}

#[test]
fn a_jump_clears_a_quake() {
    let health_after = |pad| {
        let mut gym = Gym::new();
        let boss = gym.place("boss", 2.0, 0.0);
        gym.strike(boss, "quake");
        gym.play(NOTHING, 25);
        gym.play(pad, 60);
        gym.hero().health
    };
    assert_eq!((health_after(NOTHING), health_after(JUMP)), (82, 100));
}

#[test]
fn a_throw_sends_the_hero_behind_the_thrower() {
    let mut gym = Gym::new();
    let enemy = gym.place("acrobat", 1.0, 0.0);
    gym.strike(enemy, "throw");
    gym.play_until(NOTHING, |gym| gym.hero().pose == Pose::Down);
    assert!(gym.hero().position.x > gym.body(enemy).position.x + 1.0);
}

#[test]
fn stomps_drain_the_wake_up_bar_and_other_blows_miss_him() {
    let mut gym = Gym::closed(1, &["waking.drain=0"]);
    gym.knock_out();
    gym.mash(2, 10);
    let (filled, lying) = (gym.game.hero.wake, gym.hero().position);
    let enemy = gym.place("standard", lying.x + 1.0, lying.z);
    gym.strike(enemy, "punch");
    gym.play(NOTHING, 60);
    assert_eq!(gym.game.hero.wake, filled);
    gym.strike(enemy, "stomp");
    gym.play(NOTHING, 60);
    assert_eq!((gym.game.hero.wake, gym.hero().pose), (filled - 0.09, Pose::OutCold));
}
