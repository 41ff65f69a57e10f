//! The two brains that others are measured against.

use cunning_core::Seed;
use cunning_core::games::{Brain, Game, reflex};

use crate::rules::{Action, Brawler};

const CHANGES_A_TICK: f64 = 0.08;

pub fn idle() -> Box<dyn Brain<Brawler>> {
    reflex::<Brawler, _>((), |(), view, _| Action::nothing(view.seat))
}

/// Changes each of its controls now and then. Changing all of them on every tick would only tremble.
pub fn random(seed: Seed) -> Box<dyn Brain<Brawler>> {
    reflex::<Brawler, _>((seed.stream(), Vec::<usize>::new()), |(dice, held), view, _| {
        let choices = Brawler::choices(view);
        held.resize(choices.len(), 0);
        for (held, legal) in held.iter_mut().zip(&choices) {
            if dice.chance(CHANGES_A_TICK) {
                *held = dice.below(legal.len());
            }
            if !legal[*held] {
                *held = 0;
            }
        }
        Brawler::action(view, held)
    })
}
