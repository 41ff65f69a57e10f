use cunning_core::games::Seat;

use super::*;
use crate::body::{Body, Goal, Order, TARGETS};
use crate::nav::Atlas;
use crate::rules::{TICK, Trigger};

fn four_bots_make_a_match_of(map: Source) {
    for seed in 1..=2 {
        let mut setup = setup(seed, &["scripted"; 4], &["map=level.map"]);
        setup.files.insert("level.map", map.clone());
        let played = play(setup);
        let (scores, measures) = (played.outcome().scores, played.measures());
        let (suicides, stuck, spread) = (measures[1], measures[2], measures[3]);
        let is_sound =
            scores.iter().any(|&frags| frags >= 25) && suicides < 12.0 && stuck < 1.0 && spread > 70.0;
        assert!(is_sound, "{}: {scores:?} {measures:?}", map.name());
    }
}

#[test]
fn four_bots_reach_the_frag_limit_on_each_shipped_map_and_every_item_can_be_reached() {
    for (name, text) in Deathmatch::INFO.files.iter().filter(|file| file.0.ends_with(".map")) {
        let game = staged(text, &[0.0]);
        let atlas = Atlas::of(&game.level, &game.rules.movement);
        let lost: Vec<_> =
            (0..game.level.items.len()).filter(|&item| atlas.cost(0, item).is_none()).collect();
        assert!(lost.is_empty(), "{name}: {:?}", game.level.items[lost[0]]);
        four_bots_make_a_match_of(Source::new(name, text));
    }
}

#[test]
#[ignore = "needs CUNNING_DATA"]
fn four_bots_reach_the_frag_limit_on_the_public_levels() {
    let folder = std::env::var("CUNNING_DATA").expect("CUNNING_DATA names the public data");
    for name in ["dm4", "dm6"] {
        four_bots_make_a_match_of(Source::read(format!("{folder}/maps/{name}.map")).unwrap());
    }
}

#[test]
fn two_levels_of_skill_win_most_duels() {
    for (better, worse) in [("3.5", "1.5"), ("8", "6")] {
        let seats = [format!("scripted:skill={worse}"), format!("scripted:skill={better}")];
        let duel =
            |seed| play(setup(seed, &[&seats[0], &seats[1]], &["players=2", "map=cistern.map"])).outcome();
        assert!((0..10).filter(|&seed| duel(seed).winner == Some(Seat(1))).count() >= 7);
    }
}

#[test]
fn a_body_takes_time_to_react_and_loses_a_hidden_enemy() {
    let fight = Order { goal: Goal::Engage(300.0), target: Some(TARGETS[1].1), ..Order::default() };
    for (skill, reaction) in [(1.0, 0.6), (8.0, 0.25)] {
        let mut game = staged(&yard("", ""), &[-700.0, -300.0]);
        game.players[1].health = 1e4;
        let mut body = Body::new(skill, Seed(1));
        let actions = obey(&mut game, &mut body, fight, 600);
        let first_shot = actions.iter().position(|action| action.trigger == Trigger::Primary).unwrap();
        assert!(first_shot as f32 * TICK >= reaction - 0.001);
        assert!(
            actions.iter().any(|action| action.left > 90) && actions.iter().any(|action| action.left < -90),
            "it strafes"
        );

        game.players[1].died_at = Some(u32::MAX / 2);
        game.players[1].motion.position.x = 700.0;
        obey(&mut game, &mut body, fight, 5);
        assert_eq!(body.foe().unwrap().last.position.x.min(0.0).signum(), -1.0, "it remembers the old place");
        obey(&mut game, &mut body, fight, 300);
        assert!(body.foe().is_none());
    }
}

#[test]
fn a_route_jumps_a_gap_hops_a_ledge_and_drops_off_it() {
    let beyond = [
        block([900, -200, -16], [1100, 200, 0], "floor"),
        block([1100, -200, -16], [1300, 200, 40], "ledge"),
        block([1300, -200, -16], [1500, 200, 0], "floor"),
    ];
    let mut game =
        staged(&yard(&beyond.concat(), &entity("weapon_minigun", &[("origin", "1420 0 0")], "")), &[600.0]);
    let order = Order { goal: Goal::Fetch(crate::body::Need::Arms), ..Order::default() };
    obey(&mut game, &mut Body::new(3.0, Seed(1)), order, 360);
    assert!(game.players[0].holds(Weapon::Minigun) && game.scores[0].deaths == 0);
}
