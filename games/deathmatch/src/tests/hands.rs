use cunning_senses::{Profile, Sound};

use super::*;
use crate::body::{Body, Goal, Order, Preference, TARGETS};
use crate::rules::{TICK, Trigger};

/// Each seat's actions in a match.
fn tracks(seats: &[&str]) -> Vec<Vec<Action>> {
    let mut playing = GameDescriptor::of::<Deathmatch>().start(setup(1, seats, &["minutes=2"])).unwrap();
    let mut tracks = vec![Vec::new(); seats.len()];
    while !playing.is_over() {
        playing.step().unwrap();
        let actions: Vec<Action> = serde_json::from_str(&playing.last_actions()).unwrap();
        tracks.iter_mut().zip(actions).for_each(|(track, action)| track.push(action));
    }
    tracks
}

/// In degrees a second.
fn turns(track: &[Action]) -> Vec<f32> {
    let turn = |pair: &[Action]| f32::from(pair[1].yaw.wrapping_sub(pair[0].yaw).cast_signed()).abs();
    track.windows(2).map(|pair| turn(pair) * 360.0 / 65536.0 / TICK).collect()
}

/// The share of runs of equal values that are over within 50 ms.
fn fleeting<T: PartialEq>(track: &[Action], value: fn(&Action) -> T) -> f32 {
    let runs: Vec<usize> = track.chunk_by(|a, b| value(a) == value(b)).map(<[_]>::len).collect();
    runs.iter().filter(|&&length| length <= 3).count() as f32 / runs.len() as f32
}

#[test]
fn a_bot_holds_still_and_flicks_and_keeps_its_keys_and_trigger_down_for_a_while() {
    for track in tracks(&["scripted:skill=3", "scripted:skill=4", "scripted:skill=5", "cases"]) {
        let turns = turns(&track);
        let still = turns.iter().filter(|&&turn| turn == 0.0).count() as f32 / turns.len() as f32;
        let fastest = turns.iter().copied().fold(0.0, f32::max);
        assert!(still > 0.25 && (600.0..=901.0).contains(&fastest), "{still} {fastest}");
        let (trigger, keys) = (fleeting(&track, |it| it.trigger), fleeting(&track, |it| it.forward.signum()));
        assert!(trigger < 0.15 && keys < 0.1, "{trigger} {keys}");
        assert!(
            track
                .iter()
                .all(|it| it.forward * it.left.signum() == it.left * it.forward.signum() || it.forward == 0)
        );
    }
}

fn fight(weapon: Weapon, distance: f32, seed: u64) -> (Deathmatch, Vec<Action>) {
    let mut game = staged(&yard("", ""), &[-400.0, distance - 400.0]);
    give(&mut game, 0, weapon);
    game.players[1].health = 1e4;
    let (goal, target) = (Goal::Engage(distance), Some(TARGETS[1].1));
    let order = Order { goal, target, weapon: Some(Preference::Only(weapon)), ..Order::default() };
    let (mut body, places) = (Body::new(3.0, Seed(seed)), [0, 1].map(|seat| game.players[seat].motion));
    let mut actions = Vec::new();
    for _ in 0..300 {
        actions.extend(obey(&mut game, &mut body, order, 1));
        // Both are kept where they began.
        game.players.iter_mut().zip(places).for_each(|(player, place)| player.motion = place);
    }
    (game, actions)
}

#[test]
fn it_uses_the_second_fire_only_where_that_is_the_better() {
    for (weapon, distance, is_better) in [
        (Weapon::FlakCannon, 800.0, true),
        (Weapon::FlakCannon, 200.0, false),
        (Weapon::ShockRifle, 160.0, true),
        (Weapon::ShieldGun, 900.0, true),
        (Weapon::ShieldGun, 60.0, false),
        (Weapon::Minigun, 300.0, false),
    ] {
        let actions = fight(weapon, distance, 1).1;
        let held = |trigger| actions.iter().filter(|action| action.trigger == trigger).count();
        let (first, second) = (held(Trigger::Primary), held(Trigger::Secondary));
        assert!(
            if is_better { second > 20 } else { first > 5 * second },
            "{weapon:?} {distance}: {first} {second}"
        );
    }
}

#[test]
fn it_lands_combos_at_long_range() {
    // A ball or a beam does 45, so only a blast leaves a remainder.
    let harms: Vec<f32> =
        (1..=6).map(|seed| 1e4 - fight(Weapon::ShockRifle, 700.0, seed).0.players[1].health).collect();
    assert!(harms.iter().filter(|&&harm| harm > 150.0 && harm % 45.0 > 0.01).count() >= 4, "{harms:?}");
}

#[test]
fn a_rules_file_without_habits_or_water_has_the_shipped_ones() {
    let shipped = Deathmatch::INFO.files[0].1;
    let (before, after) = shipped.split_once("[water]").unwrap();
    let older =
        format!("{before}{}", &after[after.find("[player]").unwrap()..after.find("[habits]").unwrap()]);
    let (whole, mut lacking) = (setup(1, &[], &["minutes=0.3"]), setup(1, &[], &["minutes=0.3"]));
    lacking.files.insert("deathmatch.toml", Source::new("deathmatch.toml", &older));
    assert_eq!(play(lacking).checksum(), play(whole).checksum());
}

#[test]
fn habits_at_either_end_of_their_range_still_give_legal_actions() {
    let names =
        Deathmatch::INFO.files[0].1.parse::<toml::Table>().unwrap()["habits"].as_table().unwrap().clone();
    for figures in ["usual=0", "usual=1000,spread=3,mood=3", "usual=0.001,spread=3,mood=3"] {
        let mut setup = setup(1, &["scripted"; 4], &["minutes=0.5"]);
        setup.set.extend(names.keys().map(|name| format!("habits.{name}={{{figures}}}")));
        let played = play(setup);
        assert!(played.refusals() == 0 && !played.scene(None)["players"][0]["position"][0].is_null());
    }
}

#[test]
fn over_a_few_seconds_it_turns_no_faster_than_its_skill_allows() {
    for (skill, limit) in [(1.0, 165.0), (8.0, 423.0)] {
        let (mut game, mut body) = (staged(&yard("", ""), &[0.0, 300.0]), Body::new(skill, Seed(1)));
        let mut actions = Vec::new();
        for _ in 0..360 {
            // A sound that is always behind it.
            let behind = game.players[0].eye() - game.players[0].aim.with_z(0.0) * 200.0;
            body.recollection.senses.forget_noise();
            body.recollection
                .senses
                .hear(&Profile::default(), behind.to_array(), Sound::new(behind.to_array()))
                .unwrap();
            actions.extend(obey(&mut game, &mut body, Order { is_alert: true, ..Order::default() }, 1));
        }
        let mean = turns(&actions).iter().sum::<f32>() / 360.0;
        assert!(mean > 100.0 && mean <= limit + 180.0 / 6.0, "{mean}");
    }
}
