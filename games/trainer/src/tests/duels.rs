//! Properties of the one-against-one simulator, over every pair of the shipped creatures.

use cunning_core::Stream;

use super::*;
use crate::commands::matchup::enact;
use crate::data::Moveset;
use crate::rules::{Physics, Side, rating};
use crate::sim::duel::{Contender, Throw, line, ratings};
use crate::sim::scenario::{SCENARIOS, Scenario, contenders};

fn rate(physics: &Physics, fighters: [&Fighter; 2], shields: [u8; 2]) -> i32 {
    ratings(physics, contenders(fighters, shields, SCENARIOS[0]))[0]
}

pub fn with_moves(workshop: &Workshop, fighter: &Fighter, first: usize, second: Option<usize>) -> Fighter {
    let id = |slot: usize| fighter.charged()[slot.min(fighter.charged().len() - 1)].id;
    let moves = Moveset { fast: fighter.fast.id, first: id(first), second: second.map(id) };
    let mut changed = Fighter::new(&workshop.league, (fighter.species, crate::data::Spread::LOWEST, moves));
    (changed.attack, changed.defence, changed.full_hp, changed.hp) =
        (fighter.attack, fighter.defence, fighter.full_hp, fighter.hp);
    (changed.energy, changed.stages) = (fighter.energy, fighter.stages);
    changed
}

/// Wins that became losses, with an extra move and against fewer shields, each with the number of cases tried.
pub fn reversals(workshop: &Workshop, pool: &[Fighter]) -> [(usize, usize); 2] {
    let (mut by_move, mut by_shields) = (Vec::new(), Vec::new());
    for (index, own) in pool.iter().enumerate() {
        let singles = [0, 1].map(|slot| with_moves(workshop, own, slot, None));
        for foe in pool.iter().enumerate().filter(|foe| foe.0 != index).map(|foe| foe.1) {
            let table = [0, 1, 2]
                .map(|held| [0, 1, 2].map(|faced| rate(&workshop.physics, [own, foe], [held, faced])));
            by_move.extend(
                singles
                    .iter()
                    .map(|single| table[1][1] < 499 && rate(&workshop.physics, [single, foe], [1, 1]) > 500),
            );
            by_shields.extend(
                table.iter().flat_map(|row| row.windows(2)).map(|pair| pair[0] < 499 && pair[1] > 500),
            );
        }
    }
    [by_move, by_shields].map(|cases| (cases.iter().filter(|&&reversed| reversed).count(), cases.len()))
}

/// Two of the pool, often in mid-fight, and sometimes with little time left.
pub fn any_position(
    workshop: &Workshop,
    pool: &[Fighter],
    dice: &mut Stream,
) -> (Physics, [Fighter; 2], [u8; 2], Scenario) {
    let fighters = [0, 1].map(|_| {
        let mut fighter = *dice.pick(pool).unwrap();
        if dice.chance(0.5) {
            (fighter.hp, fighter.energy) =
                (1 + dice.below(fighter.hp as usize) as i32, dice.below(101) as i32);
            fighter.stages = [0, 1].map(|_| dice.below(9) as i8 - 4);
        }
        fighter
    });
    let time_limit = if dice.chance(0.2) { 500 * dice.below(80) as i32 } else { 240_000 };
    let shields = [0, 1].map(|_| dice.below(3) as u8);
    (Physics { time_limit, ..workshop.physics }, fighters, shields, *dice.pick(&SCENARIOS).unwrap())
}

/// The ratings that a line leads to by the real rules.
pub fn enacted(physics: &Physics, both: [Contender<'_>; 2], line: &[Throw]) -> [i32; 2] {
    let sides = enact(physics, both, line, |_, _| {}).sides;
    let [first, second] = sides.each_ref().map(Side::fighter).map(|fighter| [fighter.hp, fighter.full_hp]);
    [rating(first, second), rating(second, first)]
}

#[test]
fn what_it_finds_is_what_the_real_rules_give_from_any_position() {
    let (workshop, mut dice) = (workshop(), Seed(1).stream());
    let pool = workshop.usual_pool().fighters;
    for _ in 0..4000 {
        let (physics, fighters, shields, scenario) = any_position(&workshop, &pool, &mut dice);
        let both = contenders(fighters.each_ref(), shields, scenario);
        let line = line(&physics, both);
        assert_eq!(ratings(&physics, both), enacted(&physics, both, &line), "{line:?}");
    }
}

#[test]
fn the_order_of_moves_never_matters_nor_does_the_seat() {
    let workshop = workshop();
    let pool = workshop.usual_pool().fighters;
    for own in &pool {
        let swapped = with_moves(&workshop, own, 1, Some(0));
        for (foe, shields) in pool.iter().zip([[0, 0], [1, 1], [2, 1], [1, 2]].into_iter().cycle()) {
            let rating = rate(&workshop.physics, [own, foe], shields);
            assert_eq!(rating, rate(&workshop.physics, [&swapped, foe], shields));
            let reseated =
                ratings(&workshop.physics, contenders([foe, own], [shields[1], shields[0]], SCENARIOS[0]))[1];
            assert!(rating == reseated || own.attack == foe.attack);
        }
    }
}

#[test]
fn an_extra_move_or_a_foe_with_fewer_shields_turns_no_more_wins_into_losses_than_the_manual_says() {
    let workshop = workshop();
    assert_eq!(reversals(&workshop, &workshop.usual_pool().fighters), [(2, 5724), (1, 17172)]);
}

#[test]
fn it_throws_nothing_when_a_fast_move_wins_and_does_not_save_for_a_move_that_it_will_not_live_to_use() {
    let (physics, mut own, mut foe) = (workshop().physics, fighter("loafer"), fighter("drippet"));
    let throws = |own: &Fighter, foe: &Fighter| {
        line(&physics, contenders([own, foe], [0, 0], SCENARIOS[0]))
            .iter()
            .filter(|throw| throw.side == 0)
            .map(|throw| throw.slot)
            .collect::<Vec<_>>()
    };
    (own.energy, own.hp) = (own.charged()[0].energy, 1);
    assert_eq!(throws(&own, &foe), [0]);
    (own.hp, foe.hp) = (own.full_hp, 1);
    assert_eq!(throws(&own, &foe), [0; 0]);
}

#[test]
fn it_sometimes_keeps_a_shield_back_for_a_worse_move() {
    let workshop = workshop();
    let pool = workshop.usual_pool().fighters;
    let keeps = |own, foe| {
        line(&workshop.physics, contenders([own, foe], [1, 1], SCENARIOS[0]))
            .first()
            .is_some_and(|throw| !throw.shielded)
    };
    assert!(pool.iter().any(|own| pool.iter().any(|foe| keeps(own, foe))));
}
