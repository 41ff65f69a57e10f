use super::*;
use crate::rules::Legs;

fn after_a_run(brushes: &str, entities: &str, ticks: u32) -> Deathmatch {
    let mut game = staged(&yard(brushes, entities), &[0.0]);
    hold(&mut game, FORWARD, ticks);
    game
}

#[test]
fn a_player_runs_at_320_and_steps_up_18_but_not_19() {
    for (height, climbs) in [(18, true), (19, false)] {
        let motion = after_a_run(&block([100, -99, 0], [700, 99, height], "step"), "", 60).players[0].motion;
        assert_eq!(
            (motion.position.x > 250.0, motion.velocity.x.round()),
            (climbs, if climbs { 320.0 } else { 0.0 })
        );
    }
}

#[test]
fn slopes_and_stairs_are_run_up_and_down_at_full_pace_without_leaving_the_ground() {
    let slope = block([100, -99, -16], [300, 99, 999], "ramp")
        .replace("( 0 0 999 ) ( 0 1 999 ) ( 1 0 999 )", "( 100 0 0 ) ( 100 1 0 ) ( 300 0 160 )");
    let stairs: String =
        (0..10).map(|step| block([100 + 20 * step, -99, 0], [300, 99, 16 * (step + 1)], "step")).collect();
    for climb in [slope, stairs] {
        let mut game = after_a_run(&(climb + &block([300, -99, 0], [800, 99, 160], "top")), "", 15);
        for (forward, height) in [(127, 160.0), (-127, 0.0)] {
            hold(&mut game, Action { forward, ..FORWARD }, if forward > 0 { 0 } else { 20 });
            for _ in 0..75 {
                let before = game.players[0].position().x;
                hold(&mut game, Action { forward, ..FORWARD }, 1);
                let motion = game.players[0].motion;
                assert!(motion.grounded && (motion.position.x - before).abs() > 5.2, "{motion:?}");
            }
            assert_eq!(game.players[0].position().z.round(), height);
        }
    }
}

#[test]
fn a_jump_is_45_high_and_can_be_doubled_once() {
    for (presses, expected) in [(1, 45.0), (2, 90.0), (3, 90.0)] {
        let (mut game, mut highest) = (staged(&yard("", ""), &[0.0]), 0.0_f32);
        for tick in 0..90 {
            let legs = if tick % 22 == 0 && tick / 22 < presses { Legs::Jump } else { Legs::Run };
            hold(&mut game, Action { legs, ..Action::default() }, 1);
            highest = highest.max(game.players[0].position().z);
        }
        assert!((highest - expected).abs() < 1.0, "{highest}");
    }
}

#[test]
fn a_dodge_is_quicker_than_a_run_and_needs_a_rest() {
    let mut game = staged(&yard("", ""), &[-600.0]);
    let mut leaps = Vec::new();
    for tick in 0..60 {
        let was_grounded = game.players[0].motion.grounded;
        hold(&mut game, Action { legs: [Legs::Dodge, Legs::Run][tick % 2], ..FORWARD }, 1);
        if was_grounded && !game.players[0].motion.grounded {
            leaps.push((tick, game.players[0].motion.velocity.x.round()));
        }
    }
    assert_eq!(leaps, [(0, 480.0), (48, 480.0)]);
}

#[test]
fn clip_stops_players_but_not_shots_and_liquids_stop_nothing() {
    let wall = |texture| block([100, -99, 0], [116, 99, 99], texture);
    for (texture, stops_players, stops_shots) in
        [("clip", true, false), ("wall", true, true), ("*water", false, false)]
    {
        let game = after_a_run(&wall(texture), "", 60);
        assert_eq!(game.players[0].position().x < 100.0, stops_players);
        assert_eq!(!game.level.walls.is_clear(Vec3::Z * 30.0, Vec3::new(200.0, 0.0, 30.0)), stops_shots);
    }
}

#[test]
fn a_teleporter_turns_a_player_and_a_pad_throws_one() {
    let trigger = block([60, -99, 0], [70, 99, 64], "trigger");
    let exit = entity(
        "info_teleport_destination",
        &[("targetname", "a"), ("origin", "-500 -150 0"), ("angle", "90")],
        "",
    );
    let game = after_a_run("", &(entity("trigger_teleport", &[("target", "a")], &trigger) + &exit), 50);
    assert!(game.players[0].position().x.round() == -500.0 && game.players[0].position().y > -100.0);
    let game = after_a_run("", &entity("trigger_push", &[("angle", "-1"), ("speed", "80")], &trigger), 60);
    assert!(game.players[0].position().z > 300.0);
}

#[test]
fn lava_and_the_abyss_each_cost_a_frag() {
    for lava in [block([-800, -200, 0], [800, 200, 8], "*lava1"), String::new()] {
        let game = after_a_run(&lava, "", 250 - 130 * u32::from(!lava.is_empty()));
        assert_eq!((game.scores[0].frags, game.scores[0].deaths), (-1, 1));
    }
}

#[test]
fn items_fill_to_their_caps_and_come_back_while_weapons_stay() {
    let item = |class, flags| entity(class, &[("origin", "-8 -8 0"), ("spawnflags", flags)], "");
    let items = [
        item("item_health", "2"),
        item("item_health", "0"),
        item("item_armor1", "0"),
        item("weapon_minigun", "0"),
    ];
    let mut game = staged(&yard("", &items.concat()), &[0.0]);
    let stocked = |game: &Deathmatch| game.restocked_at.iter().map(|&at| at <= game.tick).collect::<Vec<_>>();
    let me = &game.players[0];
    assert_eq!((me.health, me.armour.total(), me.ammo_of(Weapon::Minigun)), (199.0, 50.0, 150.0));
    assert_eq!(stocked(&game), [false, true, false, true]);
    hold(&mut game, Action::default(), 30 * 60);
    assert_eq!(stocked(&game), [false, true, true, true]);
}
