use cunning_core::games::Seat;

use super::*;
use crate::level::Weapon::*;
use crate::rules::Trigger::{self, Primary, Secondary};

fn pull(trigger: Trigger, pitch: i16) -> Action {
    Action { trigger, pitch, ..Action::default() }
}

/// The damage that one press does to someone 100 away, aimed at the chest.
fn blow(weapon: Weapon, trigger: Trigger, ready: impl Fn(&mut Deathmatch)) -> f32 {
    let mut game = staged(&yard("", ""), &[0.0, if weapon == ShieldGun { 60.0 } else { 100.0 }]);
    give(&mut game, 0, weapon);
    game.players[1].health = 1000.0;
    ready(&mut game);
    hold(&mut game, pull(trigger, -2000), 1);
    hold(&mut game, Action::default(), 30);
    (1000.0 - game.players[1].health).round()
}

#[test]
fn each_weapon_does_its_published_damage() {
    let damage = Weapon::ALL.map(|weapon| blow(weapon, Primary, |_| {}));
    assert_eq!(damage, [41.0, 7.0, 39.0, 45.0, 30.0, 8.0, 117.0, 90.0, 70.0]);
    assert_eq!(blow(ShockRifle, Secondary, |_| {}), 45.0);
    assert!(blow(FlakCannon, Secondary, |_| {}) >= 90.0);
    assert_eq!(blow(ShieldGun, Primary, |game| game.players[0].charge = 2.5), 150.0);
    assert_eq!(blow(ShockRifle, Primary, |game| game.players[0].doubled_until = 99), 90.0);
    assert_eq!(blow(LightningGun, Primary, |game| game.players[0].motion.position.z = 20.0), 140.0);
    assert_eq!(blow(RocketLauncher, Primary, |game| game.players[1].protected_until = 99), 0.0);
}

#[test]
fn armour_absorbs_by_its_kind() {
    let through = |strong, weak| {
        blow(RocketLauncher, Primary, |game| {
            (game.players[1].armour.strong, game.players[1].armour.weak) = (strong, weak)
        })
    };
    assert_eq!(
        [through(0.0, 50.0), through(0.0, 10.0), through(100.0, 0.0), through(100.0, 50.0)],
        [45.0, 80.0, 23.0, 10.0]
    );
}

#[test]
fn a_blast_fades_with_distance_and_needs_a_line_of_sight() {
    let wall = block([-60, -99, 0], [-56, 99, 99], "wall");
    let mut game = staged(&yard(&wall, ""), &[0.0, 96.0, -96.0]);
    give(&mut game, 0, RocketLauncher);
    hold(&mut game, pull(Primary, -16384), 8);
    assert_eq!(
        game.players.iter().map(|player| player.health.round()).collect::<Vec<_>>(),
        [46.0, 55.0, 100.0]
    );
}

#[test]
fn a_beam_through_a_shock_ball_is_a_combo() {
    let mut game = staged(&yard("", ""), &[-500.0, 0.0]);
    game.players[1].motion.position.y = 60.0;
    give(&mut game, 0, ShockRifle);
    hold(&mut game, pull(Secondary, 0), 1);
    hold(&mut game, pull(Primary, 0), 37);
    assert_eq!((game.scores[0].frags, game.players[0].ammo_of(ShockRifle)), (1, 15.0));
}

#[test]
fn the_guard_stops_shots_from_the_front_only() {
    for (shooter, left) in [(200.0, (100.0, 55.0)), (-200.0, (55.0, 100.0))] {
        let mut game = staged(&yard("", ""), &[0.0, shooter]);
        give(&mut game, 0, ShieldGun);
        give(&mut game, 1, ShockRifle);
        hold(&mut game, pull(Secondary, 0), 1);
        let shot = Action { yaw: if shooter > 0.0 { 32768 } else { 0 }, ..pull(Primary, 0) };
        game.step(&[Some(pull(Secondary, 0)), Some(shot)], &mut Journal::default());
        assert_eq!((game.players[0].health, game.players[0].ammo_of(ShieldGun)), left);
    }
}

#[test]
fn a_thrown_weapon_goes_to_whoever_finds_it() {
    let mut game = staged(&yard("", ""), &[0.0, 160.0]);
    give(&mut game, 0, Minigun);
    hold(&mut game, Action { throw: true, ..Action::default() }, 60);
    assert_eq!((game.players[0].holds(Minigun), game.players[0].weapon), (false, AssaultRifle));
    assert_eq!(game.players[1].ammo_of(Minigun), 150.0);
}

#[test]
fn a_view_does_not_change_with_what_is_hidden() {
    let map = yard(
        &block([100, -200, 0], [116, 200, 200], "wall"),
        &entity("item_armor1", &[("origin", "400 150 0")], ""),
    );
    let seen = |change: &dyn Fn(&mut Deathmatch)| {
        let mut game = staged(&map, &[0.0, 300.0, -300.0, 60.0]);
        change(&mut game);
        hold(&mut game, Action::default(), 8);
        let view = game.view(Seat(0));
        (view.me.clone(), view.senses.clone(), view.scores.to_vec(), Deathmatch::observe(&view))
    };
    let plain = seen(&|_| {});
    assert_eq!(plain.1.enemies.iter().map(|enemy| enemy.seat).collect::<Vec<_>>(), [3]);
    let secrets = |game: &mut Deathmatch| {
        (game.players[1].motion.position.y, game.players[2].motion.position.x) = (-90.0, -500.0);
        (game.players[3].health, game.players[3].ammo[7], game.restocked_at[0]) = (1.0, Some(9.0), 999);
    };
    assert!(seen(&secrets) == plain);
    assert!(seen(&|game| game.players[3].motion.position.y = 40.0) != plain);
}
