use super::*;

fn classes(gym: &Gym) -> Vec<&str> {
    let name = |enemy: &Body| match enemy.role {
        Role::Enemy(class) => gym.game.rules.classes.name(class),
        _ => unreachable!(),
    };
    gym.game.enemies.iter().map(name).collect()
}

#[test]
fn at_most_four_standard_enemies_appear_outside_across_the_entrance() {
    let mut across = Vec::new();
    for seed in 0..20 {
        let mut gym = Gym::open(seed, &[]);
        gym.play(NOTHING, 1500);
        assert_eq!(classes(&gym), ["standard"; 4]);
        for [x, _, z] in gym.heard.iter().filter(|cue| cue.kind == CueKind::Entered).map(|cue| cue.position) {
            assert!(z < -2.4 && (4.2..=6.8).contains(&x));
            across.push(x);
        }
    }
    assert!(across.iter().any(|&x| x < 4.6) && across.iter().any(|&x| x > 6.4));
}

#[test]
fn enemies_pass_the_back_wall_only_at_the_entrance() {
    let mut gym = Gym::new();
    let (at_wall, at_entrance) = (gym.place("standard", 2.0, 0.0), gym.place("standard", 5.5, 0.0));
    for enemy in [at_wall, at_entrance] {
        gym.order(enemy, Order { walk: [0, -100], ..Order::default() });
    }
    gym.play(NOTHING, 300);
    gym.order(at_entrance, Order { walk: [-100, 0], ..Order::default() });
    gym.play(NOTHING, 300);
    assert_eq!(gym.body(at_wall).position.z, -2.4);
    assert!(gym.body(at_entrance).position.abs_diff_eq(Vec3::new(4.2, 0.0, -4.4), 1e-4));
}

#[test]
fn a_demolished_enemy_flies_back_scores_and_is_replaced() {
    let mut gym = Gym::open(1, &["classes.standard.health=10"]);
    gym.play(NOTHING, 600);
    gym.game.enemies[0].position = Vec3::X;
    let first = gym.game.enemies[0].id;
    gym.attack();
    assert_eq!((gym.game.tally.score, gym.game.tally.last_hit), (10, Some(first)));
    gym.attack();
    assert_eq!((gym.game.tally.score, gym.body(first).pose), (10 + 10 + 100, Pose::Thrown));
    gym.play_until(NOTHING, |gym| gym.body(first).pose == Pose::Demolished);
    assert!(gym.body(first).position.x > 2.5);
    gym.play(NOTHING, 60);
    assert_eq!(gym.game.enemies.len(), 4);
    assert!(gym.game.enemies.iter().all(|enemy| enemy.id != first));
}

#[test]
fn waves_bring_every_class_and_the_boss_on_every_fifth() {
    let mut gym = Gym::open(1, &["mode=waves"]);
    let mut seen = std::collections::BTreeSet::new();
    let mut sizes = Vec::new();
    for wave in 1..=15 {
        let mut came = Vec::new();
        while came.is_empty() || !gym.game.arrivals.queue.is_empty() {
            gym.play_until(NOTHING, |gym| !gym.game.enemies.is_empty());
            came.extend(classes(&gym).into_iter().map(str::to_owned));
            gym.game.enemies.clear();
        }
        assert_eq!(gym.game.arrivals.wave, wave);
        assert_eq!(came.contains(&"boss".to_owned()), wave % 5 == 0);
        sizes.push(came.len());
        seen.extend(came);
    }
    assert!(seen.iter().eq(gym.game.rules.classes.names()));
    assert_eq!(sizes[10], sizes[0] + 1, "the second lap is harder");
}

#[test]
fn the_next_wave_waits_until_the_last_is_beaten() {
    let mut gym = Gym::open(1, &["mode=waves"]);
    gym.play(NOTHING, 2000);
    assert_eq!((gym.game.arrivals.wave, gym.game.enemies.len()), (1, 3));
}

#[test]
fn the_bosss_call_brings_allies_unless_it_is_interrupted() {
    let after_call = |pad| {
        let mut gym = Gym::open(1, &["mode=waves", "waves.boss_every=1"]);
        gym.play_until(NOTHING, |gym| !gym.game.enemies.is_empty());
        gym.game.enemies[0].position = Vec3::X;
        gym.deed(gym.game.enemies[0].id, Deed::Call);
        gym.play(pad, 1);
        gym.play(NOTHING, 400);
        classes(&gym).join(" ")
    };
    assert_eq!((after_call(NOTHING).as_str(), after_call(ATTACK).as_str()), ("boss standard fast", "boss"));
}

#[test]
fn illegal_actions_are_refused_with_a_reason() {
    let mut gym = Gym::new();
    let enemy = gym.place("standard", 3.0, 0.0);
    let deed = |deed| Order { deed: Some(deed), ..Order::default() };
    let refusals = [
        (HERO_SEAT, Action::Hero(Pad { x: -128, ..NOTHING }), "a direction"),
        (HERO_SEAT, Action::Gang(Vec::new()), "another seat"),
        (GANG_SEAT, Action::Gang(vec![(HERO, Order::default())]), "no enemy"),
        (GANG_SEAT, Action::Gang(vec![(enemy, Order::default()); 2]), "one order"),
        (GANG_SEAT, Action::Gang(vec![(enemy, Order { walk: [101, 0], ..Order::default() })]), "full speed"),
        (GANG_SEAT, Action::Gang(vec![(enemy, deed(Deed::Block))]), "cannot Block"),
        (GANG_SEAT, Action::Gang(vec![(enemy, deed(Deed::Call))]), "cannot Call"),
        (GANG_SEAT, Action::Gang(vec![(enemy, deed(Deed::Strike(4)))]), "cannot Strike"),
        (PARTNER_SEAT, Action::Partner(deed(Deed::Strike(0))), "cannot Strike"),
    ];
    for (seat, action, reason) in refusals {
        assert!(gym.game.check(seat, &action).unwrap_err().contains(reason), "{action:?}");
    }
}
