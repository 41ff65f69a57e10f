use super::*;

#[test]
fn he_starts_with_100_health_and_walks_in_four_directions() {
    assert_eq!(Gym::new().hero().health, 100);
    for (x, z) in [(1, 0), (-1, 0), (0, 1), (0, -1)] {
        let mut gym = Gym::new();
        gym.play(Pad { x, z, ..NOTHING }, 30);
        let expected = Vec3::new(2.0 * f32::from(x), 0.0, 1.5 * f32::from(z));
        assert!(gym.hero().position.abs_diff_eq(expected, 1e-3), "{}", gym.hero().position);
    }
}

#[test]
fn he_cannot_leave_the_floor_even_at_the_entrance() {
    let mut gym = Gym::new();
    gym.play(Pad { x: -1, z: 1, ..NOTHING }, 600);
    assert_eq!(gym.hero().position, Vec3::new(-9.0, 0.0, 2.4));
    gym.game.hero.body.position.x = 5.5;
    gym.play(Pad { z: -1, ..NOTHING }, 600);
    assert_eq!(gym.hero().position, Vec3::new(5.5, 0.0, -2.4));
}

#[test]
fn an_attack_starts_on_the_tick_of_the_press_and_stops_him() {
    let mut gym = Gym::new();
    gym.play(RIGHT, 10);
    let before = gym.hero().position;
    gym.play(Pad { attack: true, ..RIGHT }, 1);
    assert_eq!((gym.hero_move(), gym.hero().pose_ticks), (Some("jab"), Ticks::ZERO));
    gym.play(RIGHT, 10);
    assert_eq!(gym.hero().position, before);
}

#[test]
fn a_jump_can_be_steered_and_comes_down() {
    let mut gym = Gym::new();
    gym.play(JUMP, 1);
    gym.play(RIGHT, 15);
    let turn = gym.hero().position;
    assert!(turn.y > 1.0 && turn.x > 0.9);
    gym.play_until(LEFT, |gym| !gym.hero().is_airborne());
    assert!(gym.hero().position.x < turn.x - 1.0);
    assert_eq!(gym.count(CueKind::Land), 1);
}

fn moves_of_presses(gym: &mut Gym, presses: usize) -> Vec<String> {
    let press = |_| {
        gym.play(ATTACK, 1);
        let name = gym.hero_move().unwrap().to_owned();
        gym.play_until(NOTHING, |gym| gym.hero().pose.is_free());
        name
    };
    (0..presses).map(press).collect()
}

#[test]
fn landed_blows_chain_and_the_last_knocks_down() {
    let mut gym = Gym::new();
    let enemy = gym.place("standard", 1.0, 0.0);
    assert_eq!(moves_of_presses(&mut gym, 3), ["jab", "cross", "hook"]);
    assert_eq!(gym.count(CueKind::KnockDown), 0);
    assert_eq!(moves_of_presses(&mut gym, 2), ["roundhouse", "jab"]);
    assert_eq!((gym.count(CueKind::KnockDown), gym.body(enemy).health), (1, 55 - 6 - 7 - 8 - 14));
}

#[test]
fn a_miss_or_a_long_pause_restarts_the_chain() {
    let mut gym = Gym::new();
    assert_eq!(moves_of_presses(&mut gym, 2), ["jab", "jab"]);
    gym.place("standard", 1.0, 0.0);
    gym.attack();
    gym.play(NOTHING, 40);
    assert_eq!(moves_of_presses(&mut gym, 1), ["jab"]);
    gym.game.enemies.clear();
    assert_eq!(moves_of_presses(&mut gym, 2), ["cross", "jab"]);
}

#[test]
fn the_whole_chain_connects_at_any_pace_that_a_person_mashes() {
    for period in 2..=22 {
        let mut gym = Gym::new();
        let enemy = gym.place("standard", 1.2, 0.0);
        for tick in 0..200 {
            gym.play(if tick % period == 0 { ATTACK } else { NOTHING }, 1);
            let pose = gym.body(enemy).pose;
            if pose == Pose::Thrown {
                break;
            }
            assert!(
                gym.count(CueKind::Hit) == 0 || pose == Pose::Stunned,
                "he got free at a press in {period}"
            );
        }
        assert_eq!((gym.count(CueKind::Hit), gym.count(CueKind::KnockDown)), (3, 1), "a press in {period}");
    }
}

#[test]
fn a_flying_kick_knocks_down_and_locks_his_direction_until_he_lands() {
    let mut gym = Gym::new();
    let enemy = gym.place("standard", 2.5, 0.0);
    gym.play(Pad { jump: true, ..RIGHT }, 8);
    gym.play(Pad { attack: true, ..RIGHT }, 1);
    while gym.hero().is_airborne() {
        assert_eq!((gym.hero_move(), gym.hero().facing), (Some("flying_kick"), Facing::Right));
        assert_eq!(gym.hero().velocity.x, 4.0);
        gym.play(LEFT, 1);
    }
    assert!(gym.body(enemy).pose.is_floored());
    gym.play(LEFT, 1);
    assert_eq!(gym.hero().facing, Facing::Left);
}

#[test]
fn a_full_power_bar_released_hits_all_around() {
    let mut gym = Gym::new();
    let near = [(2.5, 0.0), (-2.5, 0.0), (0.0, 2.0)].map(|(x, z)| gym.place("standard", x, z));
    let far = gym.place("standard", 5.0, 0.0);
    gym.play_until(Pad { attack: true, ..RIGHT }, |gym| gym.game.public_view().power == 1.0);
    assert_eq!((gym.hero().position, gym.count(CueKind::PowerFull)), (Vec3::ZERO, 1));
    gym.play(NOTHING, 10);
    assert!(near.iter().all(|&enemy| gym.body(enemy).pose == Pose::Thrown));
    assert!(gym.body(near[0]).velocity.x > 0.0 && gym.body(near[1]).velocity.x < 0.0);
    assert_eq!((gym.body(far).health, gym.game.public_view().power), (55, 0.0));
}

#[test]
fn the_power_bar_is_lost_if_released_early_or_hit() {
    let mut gym = Gym::new();
    gym.play(ATTACK, 50);
    assert!(gym.game.public_view().power > 0.5);
    gym.play(NOTHING, 30);
    assert_eq!((gym.count(CueKind::ShockWave), gym.game.public_view().power), (0, 0.0));

    gym.play(ATTACK, 30);
    let enemy = gym.place("standard", -1.0, 0.0);
    gym.strike(enemy, "punch");
    gym.play_until(ATTACK, |gym| gym.hero().pose == Pose::Stunned);
    assert_eq!(gym.game.public_view().power, 0.0);
}

#[test]
fn at_no_health_he_is_out_cold_and_mashing_wakes_him() {
    let mut gym = Gym::new();
    gym.knock_out();
    let lying = gym.hero().position;
    gym.play(Pad { jump: true, ..RIGHT }, 300);
    assert_eq!((gym.hero().pose, gym.hero().position), (Pose::OutCold, lying));
    gym.mash(10, 240);
    assert_eq!((gym.hero().pose, gym.hero().health), (Pose::GetUp, 60));
}

#[test]
fn the_wake_up_bar_drains() {
    let mut gym = Gym::new();
    gym.knock_out();
    gym.mash(4, 20);
    let filled = gym.game.hero.wake;
    gym.play(ATTACK, 1);
    gym.play(ATTACK, 60);
    assert!((filled + 0.12 - 0.22 - gym.game.hero.wake).abs() < 0.01, "holding is one press");
    gym.mash(60, 1200);
    assert_eq!(gym.hero().pose, Pose::OutCold);
}

#[test]
fn he_can_wake_any_number_of_times_while_she_is_there() {
    let mut gym = Gym::new();
    for _ in 0..30 {
        gym.knock_out();
        assert!(!gym.game.is_over());
        gym.mash(9, 900);
        assert!(gym.hero().health > 0);
    }
}
