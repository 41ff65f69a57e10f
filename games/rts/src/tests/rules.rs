use cunning_core::Ticks;
use cunning_core::games::{Game, Journal, Seat};

use super::*;
use crate::rules::{Happening, Refusal};

fn step(game: &mut Rts, actions: [Action; 2]) {
    game.step(&actions.map(Some), &mut Journal::default());
}

fn pass(game: &mut Rts, ticks: u32) {
    (0..ticks).for_each(|_| step(game, [Action::Wait; 2]));
}

fn health(game: &Rts, x: i32, y: i32) -> u32 {
    game.board.at(at(x, y)).map_or(0, |structure| structure.health)
}

#[test]
fn power_needs_an_unbroken_chain_of_collectors() {
    let mut game = game("B.C.A.C.C.....b/.......C.......");
    let lit = |game: &Rts| game.board.powered(0);
    assert_eq!(lit(&game), 3, "an attack structure passes nothing on, and a ring does not feed itself");
    pass(&mut game, 40);
    assert_eq!(game.resources, [300 + 3 + 2 * 2, 300 + 3]);
    step(&mut game, [Action::Build(Kind::Collector, at(4, 1)), Action::Wait]);
    assert_eq!(lit(&game), 7);
    assert!(game.events.iter().any(|event| event.what == Happening::Reconnected(3)));
    pass(&mut game, 10);
    step(&mut game, [Action::Scrap(at(2, 0)), Action::Wait]);
    assert_eq!(lit(&game), 1);
    assert!(game.events.iter().any(|event| event.what == Happening::Darkened(5)));
}

#[test]
fn each_illegal_action_has_its_reason() {
    let mut game = game_with("BC#......b/..........", &["resources=55"]);
    let build = |kind, x, y| Action::Build(kind, at(x, y));
    for (action, refusal) in [
        (build(Kind::Base, 0, 1), Refusal::Base),
        (build(Kind::Collector, 2, 0), Refusal::NoGround),
        (build(Kind::Collector, i32::MIN, i32::MAX), Refusal::NoGround),
        (build(Kind::Collector, 1, 0), Refusal::Occupied),
        (build(Kind::Collector, 4, 0), Refusal::Unpowered),
        (build(Kind::Collector, 8, 0), Refusal::Unpowered),
        (build(Kind::Attack, 3, 0), Refusal::TooCostly { short_by: 5 }),
        (Action::Scrap(at(0, 0)), Refusal::Base),
        (Action::Scrap(at(9, 0)), Refusal::NotYours),
    ] {
        assert_eq!(game.view_of(0).check(action), Err(refusal));
    }
    step(&mut game, [Action::Scrap(at(1, 0)), Action::Wait]);
    assert_eq!(game.resources[0], 55 + 12);
    pass(&mut game, 8);
    assert_eq!(game.view_of(0).check(build(Kind::Attack, 1, 0)), Err(Refusal::Recharging));
    pass(&mut game, 1);
    assert_eq!(game.view_of(0).check(build(Kind::Attack, 1, 0)), Ok(()));
}

#[test]
fn two_builds_on_one_cell_both_fail_at_no_cost() {
    let mut game = game("B...b");
    step(&mut game, [Action::Build(Kind::Attack, at(2, 0)), Action::Build(Kind::Defence, at(2, 0))]);
    assert_eq!((game.board.structures.len(), game.resources), (2, [300; 2]));
}

#[test]
fn equal_guns_fall_together_and_so_do_bases() {
    let mut duel = game("B.A.a.b");
    pass(&mut duel, 119);
    assert_eq!([health(&duel, 2, 0), health(&duel, 4, 0)], [10, 10]);
    pass(&mut duel, 1);
    assert_eq!(duel.board.structures.len(), 2);

    let mut race = game_with("B.A/.../.../a.b", &["base.radius=3", "attack.radius=3", "base.health=20"]);
    race.board.structures[1].target = Some(race.board.structures[3].id);
    race.board.structures[2].target = Some(race.board.structures[0].id);
    pass(&mut race, 20);
    assert!(race.is_over() && race.outcome().winner.is_none());
}

#[test]
fn a_gun_keeps_its_target_until_it_falls_and_a_dark_one_holds_fire() {
    let mut game = game("B.A.c.b/.......");
    step(&mut game, [Action::Wait, Action::Build(Kind::Collector, at(3, 0))]);
    pass(&mut game, 79);
    assert_eq!([health(&game, 3, 0), health(&game, 4, 0)], [80, 0]);
    pass(&mut game, 10);
    assert_eq!(health(&game, 3, 0), 70);

    let mut dark = super::game("B..A.c.b");
    pass(&mut dark, 50);
    assert_eq!(health(&dark, 5, 0), 80);
}

#[test]
fn a_defence_shields_its_neighbours_but_no_other_defence() {
    let mut shielded = game("B.A.cd.b/......c.");
    pass(&mut shielded, 10);
    assert_eq!([health(&shielded, 4, 0), health(&shielded, 5, 0)], [80, 290]);

    let mut walled = game("B.A.ddb");
    pass(&mut walled, 30);
    assert_eq!([health(&walled, 4, 0), health(&walled, 5, 0)], [270, 300]);
}

#[test]
fn late_in_a_match_shields_weaken_and_the_smaller_network_decays_faster() {
    let mut game = game_with("B.A.cd.b/......c.", &["late.after=0"]);
    pass(&mut game, 10);
    assert_eq!([0, 4, 5, 7].map(|x| health(&game, x, 0)), [1490, 75, 295, 1498]);

    let mut idle = game_with("B.....b", &["late.limit=50"]);
    pass(&mut idle, 50);
    assert!(idle.is_over() && idle.outcome().winner.is_none());
}

#[test]
fn each_cell_pays_one_collector_and_passes_to_another_when_that_goes() {
    let rows = "B.C.C#......b/..C........../............./.............";
    let mut game = game_with(rows, &["collector.per_cell=10"]);
    let yields = |game: &Rts| game.board.of(0).map(|own| game.view_of(0).yield_of(own)).collect::<Vec<_>>();
    // The base has three columns of three rows. The rock pays nobody, and the last collector adds only a row.
    assert_eq!(yields(&game), [3, 2 + 60, 2 + 50, 2 + 50]);
    pass(&mut game, 20);
    assert_eq!(game.resources[0], 300 + 62 + 52 + 52);
    step(&mut game, [Action::Scrap(at(2, 0)), Action::Wait]);
    assert_eq!(yields(&game), [3, 2 + 110, 2 + 50]);
    assert_eq!(game.view_of(0).income(0), 3.0 / 4.0 + (112.0 + 52.0) / 2.0);
}

#[test]
fn a_shipped_collector_on_open_ground_earns_faster_than_the_base() {
    let rules = Rules::read(&Source::new(RULES_FILE, SHIPPED_RULES), &[]).unwrap();
    let mut game = Rts::new(rules, Map::open_field(20, 20));
    let of_base = game.view_of(0).income(0);
    game.act([Action::Build(Kind::Collector, at(4, 4)), Action::Wait]);
    assert!(game.view_of(0).income(0) > 2.0 * of_base);
}

#[test]
fn the_storm_and_the_limit_come_later_where_the_bases_are_far_apart() {
    let times = |width: u32, set: &[&str]| {
        let mut setup = setup(1, ["random"; 2]);
        setup.set = set.iter().map(|it| it.to_string()).chain([format!("width={width}")]).collect();
        let mut playing = GAME.start(setup).unwrap();
        let scene = playing.scene(None);
        playing
            .reload(&[(RULES_FILE.into(), Source::new(RULES_FILE, &format!("{SHIPPED_RULES}\n")))])
            .unwrap();
        assert_eq!(playing.scene(None), scene);
        ["late", "limit"].map(|key| scene[key].as_u64().unwrap())
    };
    assert_eq!([times(10, &[]), times(20, &[]), times(120, &[])], [[3000, 6000], [3000, 6000], [5000, 8000]]);
    assert_eq!(times(5000, &["late.per_cell=10000"]), [197_000, 200_000]);
}

#[test]
fn the_enemys_purse_and_recharge_are_hidden() {
    let (before, mut after) = (game("B.C...c.b"), game("B.C...c.b"));
    (after.resources[1], after.ready_at[1]) = (7, Ticks(9));
    let seen = |game: &Rts, seat| {
        (Rts::observe(&game.view(seat)), serde_json::to_string(&game.scene(Some(seat))).unwrap())
    };
    assert_eq!(seen(&before, Seat(0)), seen(&after, Seat(0)));
    assert_ne!(seen(&before, Seat(1)), seen(&after, Seat(1)));
}

/// Random legal play, and the same with the seats exchanged, must stay each other's image.
#[test]
fn neither_seat_gains_from_the_order_of_a_tick() {
    for seed in 0..10 {
        let open = "/......./......./......./";
        let set = ["resources=999", "recharge=1"];
        let mut games = [format!("B......{open}......b"), format!("b......{open}......B")]
            .map(|rows| game_with(&rows, &set));
        let mut dice = Seed(seed).stream();
        while !games[0].is_over() && games[0].tick < Ticks(900) {
            let mut draw = |side| {
                let cell = at(dice.below(7) as i32, dice.below(5) as i32);
                let action = Kind::BUILT
                    .get(dice.below(4))
                    .map_or(Action::Scrap(cell), |&kind| Action::Build(kind, cell));
                games[0].view_of(side).check(action).map_or(Action::Wait, |()| action)
            };
            let [first, second] = [draw(0), draw(1)];
            step(&mut games[0], [first, second]);
            step(&mut games[1], [second, first]);
            for side in 0..2 {
                let state = |game: &Rts, side| {
                    (
                        game.resources[side],
                        game.board.of(side).map(|own| (own.cell, own.health)).collect::<Vec<_>>(),
                    )
                };
                assert_eq!(state(&games[0], side), state(&games[1], 1 - side));
            }
        }
    }
}
