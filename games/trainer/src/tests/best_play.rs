//! Properties of the exact solver of duels.

use super::duels::{any_position, enacted, with_moves};
use super::*;
use crate::rules::Physics;
use crate::sim::duel::{Contender, Style, best_play, ratings};
use crate::sim::scenario::{SCENARIOS, contenders};

/// With one shield each: how often a second charged move lowers a rating, at quick and at best play, and of how many.
pub fn lowered_by_a_second_move(workshop: &Workshop, pool: &[Fighter]) -> [usize; 3] {
    let rate = |own: &Fighter, foe: &Fighter| {
        let both = contenders([own, foe], [1, 1], SCENARIOS[0]);
        [ratings(&workshop.physics, both)[0], best_play(&workshop.physics, both).unwrap().1[0]]
    };
    let [mut quick, mut best, mut tried] = [0; 3];
    for own in pool {
        for foe in pool.iter().filter(|&foe| !std::ptr::eq(foe, own)) {
            let with_both = rate(own, foe);
            for with_one in [0, 1].map(|slot| rate(&with_moves(workshop, own, slot, None), foe)) {
                quick += usize::from(with_both[0] < with_one[0]);
                best += usize::from(with_both[1] < with_one[1]);
                tried += 1;
            }
        }
    }
    [quick, best, tried]
}

#[test]
fn what_it_finds_is_what_the_real_rules_give_from_any_position() {
    let (workshop, mut dice) = (workshop(), Seed(2).stream());
    let pool = workshop.usual_pool().fighters;
    for _ in 0..500 {
        let (physics, fighters, shields, scenario) = any_position(&workshop, &pool, &mut dice);
        let both = contenders(fighters.each_ref(), shields, scenario);
        let (line, ratings) = best_play(&physics, both).unwrap();
        assert_eq!(ratings, enacted(&physics, both, &line), "{line:?}");
    }
}

#[test]
fn a_second_move_a_shield_or_a_freer_style_never_lowers_a_rating_in_either_seat() {
    let (workshop, mut dice) = (workshop(), Seed(3).stream());
    let (pool, mut raised) = (workshop.usual_pool().fighters, [0; 5]);
    for side in [0, 1].into_iter().cycle().take(250) {
        let (physics, mut fighters, shields, _) = any_position(&workshop, &pool, &mut dice);
        // Extreme stages can make a battle too long to solve.
        fighters.iter_mut().for_each(|fighter| fighter.stages = fighter.stages.map(i8::signum));
        let both = contenders(fighters.each_ref(), shields, SCENARIOS[0]);
        let rate = |own: Contender<'_>| {
            best_play(&physics, if side == 0 { [own, both[1]] } else { [both[0], own] }).unwrap().1[side]
        };
        let (own, whole) = (both[side], rate(both[side]));
        let singles = [0, 1].map(|slot| with_moves(&workshop, own.fighter, slot, None));
        let lesser = [
            Contender { fighter: &singles[0], ..own },
            Contender { fighter: &singles[1], ..own },
            Contender { shields: own.shields.saturating_sub(1), ..own },
            Contender { style: Style::NoBait, ..own },
            Contender { style: Style::Farm, ..own },
        ];
        for (kind, rating) in lesser.map(rate).into_iter().enumerate() {
            assert!(whole >= rating, "option {kind} turns {rating} into {whole}: {fighters:?}");
            raised[kind] += usize::from(whole > rating);
        }
    }
    assert!(raised.iter().all(|&count| count > 10), "{raised:?}");
}

#[test]
fn a_battle_that_is_too_long_to_solve_is_given_up() {
    let physics = Physics { turn: 100, charged: 2000, time_limit: 600_000, ..workshop().physics };
    let mut endless = fighter("loafer");
    (endless.hp, endless.full_hp) = (30_000, 30_000);
    assert!(best_play(&physics, contenders([&endless; 2], [2, 2], SCENARIOS[0])).is_none());
}
