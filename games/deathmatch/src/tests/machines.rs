use cunning_core::games::Seat;

use super::*;
use crate::body::{Body, Goal, Need, Order};
use crate::level::Level;
use crate::rules::{Legs, Phase, Trigger};

const STILL: Action = Action { forward: 0, ..FORWARD };

/// A wall across the yard at x = 200, with a doorway 128 wide.
fn wall() -> String {
    block([200, -200, 0], [232, -64, 300], "wall")
        + &block([200, 64, 0], [232, 200, 300], "wall")
        + &block([200, -64, 100], [232, 64, 300], "wall")
}

fn door(keys: &[(&str, &str)]) -> String {
    entity("func_door", &[&[("angle", "-1")], keys].concat(), &block([208, -64, 0], [224, 64, 100], "door"))
}

fn button(keys: &[(&str, &str)]) -> String {
    let keys = [&[("angle", "0"), ("target", "gate")], keys].concat();
    entity("func_button", &keys, &block([192, 120, 24], [200, 152, 56], "button"))
}

fn gallery() -> String {
    block([300, -200, 0], [800, 200, 200], "gallery")
}

fn lift() -> String {
    entity("func_plat", &[], &block([200, -50, 0], [300, 50, 200], "lift"))
}

/// Beyond the yard: water 200 deep, and a far shore.
fn pool() -> String {
    let parts = [
        ([800, -200, -216], [1200, 200, -200], "floor"),
        ([784, -200, -216], [800, 200, -16], "wall"),
        ([800, -200, -200], [1200, 200, -16], "*water"),
        ([1200, -200, -216], [1500, 200, 0], "floor"),
    ];
    parts.map(|(low, high, texture)| block(low, high, texture)).concat()
}

fn sees_through(game: &Deathmatch) -> bool {
    game.terrain().is_clear(Vec3::new(100.0, 0.0, 50.0), Vec3::new(300.0, 0.0, 50.0))
}

#[test]
fn a_door_stops_sight_until_someone_comes_near_and_shuts_three_seconds_after_they_leave() {
    let mut game = staged(&yard(&wall(), &door(&[])), &[0.0]);
    assert!(!sees_through(&game));
    hold(&mut game, FORWARD, 120);
    assert!(sees_through(&game) && game.players[0].position().x > 320.0);
    assert_eq!(game.offsets[0].round(), Vec3::Z * 92.0);
    hold(&mut game, STILL, 150);
    assert!(sees_through(&game));
    hold(&mut game, STILL, 100);
    assert_eq!((game.offsets[0], game.movers[0].phase), (Vec3::ZERO, Phase::Resting));
}

#[test]
fn leaves_that_touch_open_together_unless_they_are_unlinked() {
    for (flags, far_leaf) in [("0", 792.0), ("4", 0.0)] {
        let leaf = |low, high, angle| {
            entity(
                "func_door",
                &[("angle", angle), ("spawnflags", flags), ("speed", "900")],
                &block(low, high, "door"),
            )
        };
        let leaves = leaf([20, -50, 0], [100, 50, 99], "-1") + &leaf([100, -400, 0], [116, 400, 99], "90");
        let mut game = staged(&yard("", &leaves), &[-20.0]);
        hold(&mut game, STILL, 60);
        assert_eq!(game.offsets[1].y.round(), far_leaf);
    }
}

#[test]
fn a_door_with_a_name_opens_only_by_its_button_and_one_with_health_only_to_a_shot() {
    let mut game =
        staged(&yard(&wall(), &(door(&[("targetname", "gate")]) + &button(&[("delay", "1")]))), &[0.0]);
    hold(&mut game, FORWARD, 90);
    assert_eq!(game.players[0].position().x.round(), 192.0);
    game.players[0].motion.position = Vec3::new(170.0, 136.0, 0.1);
    hold(&mut game, FORWARD, 60);
    assert_eq!(game.offsets[0], Vec3::ZERO);
    hold(&mut game, STILL, 70);
    assert!(sees_through(&game));

    let mut game = staged(&yard(&wall(), &door(&[("health", "1")])), &[170.0]);
    hold(&mut game, STILL, 60);
    assert!(!sees_through(&game));
    hold(&mut game, Action { trigger: Trigger::Primary, ..STILL }, 60);
    assert!(sees_through(&game));
}

#[test]
fn a_toggling_door_with_two_named_leaves_opens_at_one_press_and_shuts_at_the_next() {
    let keys = [("targetname", "gate"), ("spawnflags", "32")];
    let mut game =
        staged(&yard(&wall(), &(door(&keys) + &door(&keys) + &button(&[("health", "1")]))), &[0.0]);
    game.players[0].motion.position.y = 136.0;
    for is_open in [true, false] {
        hold(&mut game, Action { trigger: Trigger::Primary, ..STILL }, 1);
        hold(&mut game, STILL, 600);
        assert_eq!(sees_through(&game), is_open);
    }
}

#[test]
fn relays_in_a_circle_do_no_harm_and_a_door_that_nothing_starts_opens_to_anyone() {
    let relay = |name, target| entity("trigger_relay", &[("targetname", name), ("target", target)], "");
    let plate = entity("trigger_multiple", &[("target", "a")], &block([-50, -50, 0], [50, 50, 8], "trigger"));
    let entities =
        door(&[("targetname", "orphan"), ("spawnflags", "8")]) + &plate + &relay("a", "b") + &relay("b", "a");
    let mut game = staged(&yard(&wall(), &entities), &[0.0]);
    hold(&mut game, FORWARD, 120);
    assert!(game.players[0].position().x > 300.0);
}

#[test]
fn a_lift_carries_its_rider_waits_for_them_to_leave_and_turns_back_from_a_head() {
    let mut game = staged(&yard(&gallery(), &lift()), &[100.0, -300.0]);
    hold(&mut game, FORWARD, 30);
    hold(&mut game, STILL, 600);
    assert_eq!(game.players[0].position().z.round(), 200.0);
    assert!(game.view(Seat(0)).mover(0).is_some());
    game.players[1].motion.position.x = -700.0;
    assert!(game.view(Seat(1)).mover(0).is_none(), "a far lift would give its rider away");
    hold(&mut game, FORWARD, 30);
    hold(&mut game, STILL, 160);
    assert_eq!(game.movers[0].phase, Phase::Resting);

    let thin = entity("func_plat", &[("height", "192")], &block([200, -50, 192], [300, 50, 200], "lift"));
    let mut game = staged(&yard(&gallery(), &thin), &[100.0]);
    hold(&mut game, FORWARD, 30);
    hold(&mut game, STILL, 100);
    game.players[0].motion.position = Vec3::new(250.0, 0.0, 0.1);
    hold(&mut game, STILL, 150);
    assert_eq!((game.players[0].health, game.players[0].position().z.round()), (99.0, 0.0));
    assert_eq!(game.movers[0].phase, Phase::Going);
}

#[test]
fn a_swimmer_sinks_slowly_rises_with_the_jump_key_and_can_climb_out() {
    let mut game = staged(&yard(&pool(), ""), &[0.0]);
    game.players[0].motion.position = Vec3::new(900.0, 0.0, -60.0);
    hold(&mut game, STILL, 60);
    assert_eq!(game.players[0].motion.velocity, Vec3::NEG_Z * 90.0);
    hold(&mut game, Action { pitch: 6000, ..FORWARD }, 30);
    let velocity = game.players[0].motion.velocity;
    assert!(velocity.z > 50.0 && (velocity.length() - 224.0).abs() < 1.0, "{velocity}");
    hold(&mut game, Action { legs: Legs::Jump, ..FORWARD }, 120);
    let feet = game.players[0].position();
    assert!(feet.x > 1200.0 && feet.z >= 0.0, "{feet}");
}

#[test]
fn a_bot_fetches_what_lies_beyond_a_door_a_button_a_lift_or_deep_water() {
    let named = door(&[("targetname", "gate")]);
    let secret = entity(
        "func_door_secret",
        &[("angle", "90"), ("spawnflags", "0")],
        &block([200, -64, 0], [232, 64, 100], "wall"),
    );
    let called = entity(
        "func_door",
        &[("angle", "-2"), ("targetname", "gate"), ("speed", "200"), ("wait", "2")],
        &block([200, -50, 0], [300, 50, 200], "lift"),
    );
    for (name, brushes, entities, origin) in [
        ("a door", wall(), door(&[]), "500 0 0"),
        ("a button", wall(), named.clone() + &button(&[]), "500 0 0"),
        ("a button to shoot", wall(), named + &button(&[("health", "1")]), "500 0 0"),
        ("a secret door", wall(), secret, "500 0 0"),
        ("a lift", gallery(), lift(), "500 0 200"),
        (
            "a lift that is called down",
            gallery() + &block([200, 100, 0], [300, 200, 200], "wall"),
            called + &button(&[]),
            "500 0 200",
        ),
        ("a pool's far shore", pool(), String::new(), "1400 0 0"),
        ("a pool's floor", pool(), String::new(), "1000 0 -200"),
    ] {
        // A spawn point there keeps it from counting as a trap, where the way back is not mapped.
        let spawn = entity("info_player_deathmatch", &[("origin", &origin.replace(" 0 ", " 100 "))], "");
        let map = yard(&brushes, &(entities + &spawn + &entity("weapon_minigun", &[("origin", origin)], "")));
        for seed in 1..=5 {
            let (mut game, mut body) = (staged(&map, &[0.0]), Body::new(3.0, Seed(seed)));
            obey(&mut game, &mut body, Order { goal: Goal::Fetch(Need::Arms), ..Order::default() }, 720);
            assert!(
                game.players[0].holds(Weapon::Minigun),
                "{name}, seed {seed}: {:?}",
                game.players[0].motion
            );
        }
    }
}

#[test]
fn a_mistake_in_a_mover_is_refused_with_its_line_but_not_under_the_first_rules() {
    for (wrong, line, told) in [
        (door(&[("speed", "fast")]), 19, "`speed` must be a number"),
        (door(&[("speed", "-5")]), 19, "`speed` must be above 0"),
        (entity("trigger_relay", &[], "").repeat(513), 1553, "past the limit of 512"),
    ] {
        let map = Source::new("bad.map", &yard("", &wrong));
        let problem = Level::load(&map).unwrap_err();
        assert!(
            problem.message.contains(told) && problem.excerpt.as_ref().unwrap().line == line,
            "{problem}"
        );
        assert!(Level::load_under(1, &map).unwrap().movers.is_empty());
    }
}

#[test]
fn a_match_among_movers_goes_on_the_same_after_a_save() {
    let game = GameDescriptor::of::<Deathmatch>();
    let mut playing = game.start(setup(1, &["scripted"; 4], &["map=sluice.map", "minutes=1"])).unwrap();
    let at_rest = playing.scene(None)["movers"].clone();
    while playing.tick().0 < 600 || playing.scene(None)["movers"] == at_rest {
        assert!(!playing.is_over(), "nothing moved");
        playing.step().unwrap();
    }
    let mut restored = game.restore(&playing.save()).unwrap();
    playing.run().unwrap();
    restored.run().unwrap();
    assert_eq!(playing.scene(None), restored.scene(None));
}

#[test]
fn movers_with_absurd_figures_are_played_among_without_harm() {
    for key in ["speed", "wait", "lip", "height", "delay", "dmg", "t_width"] {
        for value in
            ["0.000001", "9999999", "-9999999"].into_iter().filter(|value| key != "speed" || *value > "0")
        {
            let mover = |class, x| {
                entity(
                    class,
                    &[(key, value), ("target", "a"), ("targetname", "a")],
                    &block([x, -50, 0], [x + 64, 50, 64], "door"),
                )
            };
            let movers =
                [("func_door", -200), ("func_plat", 60), ("func_door_secret", 200), ("func_button", -400)];
            let mut setup = setup(1, &["scripted"; 4], &["map=odd.map", "minutes=0.2"]);
            setup.files.insert(
                "odd.map",
                Source::new("odd.map", &yard("", &movers.map(|(class, x)| mover(class, x)).concat())),
            );
            assert!(play(setup).scene(None)["players"][0]["position"][0].is_number(), "{key} {value}");
        }
    }
}
