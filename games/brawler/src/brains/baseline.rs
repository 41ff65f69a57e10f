//! The two brains that others are measured against.

use cunning_core::games::{Brain, Game, Journal, decode, encode};
use cunning_core::{Problems, Seed, Stream};
use serde::{Deserialize, Serialize};

use crate::rules::{Action, Brawler, View};

#[derive(Clone)]
pub struct Idle;

impl Brain<Brawler> for Idle {
    fn act(&mut self, view: &View<'_>, _journal: &mut Journal) -> Action {
        Action::nothing(view.seat)
    }

    fn duplicate(&self) -> Box<dyn Brain<Brawler>> {
        Box::new(Idle)
    }

    fn save(&self) -> Vec<u8> {
        Vec::new()
    }

    fn restore(&mut self, _saved: &[u8]) -> Result<(), Problems> {
        Ok(())
    }
}

/// Changes each of its controls now and then. Changing all of them on every tick would only tremble.
#[derive(Clone, Serialize, Deserialize)]
pub struct Random {
    random: Stream,
    held: Vec<usize>,
}

impl Random {
    const CHANGES_A_TICK: f64 = 0.08;

    pub fn new(seed: Seed) -> Random {
        Random { random: seed.stream(), held: Vec::new() }
    }
}

impl Brain<Brawler> for Random {
    fn act(&mut self, view: &View<'_>, _journal: &mut Journal) -> Action {
        let choices = Brawler::choices(view);
        self.held.resize(choices.len(), 0);
        for (held, legal) in self.held.iter_mut().zip(&choices) {
            if self.random.chance(Self::CHANGES_A_TICK) {
                *held = self.random.below(legal.len());
            }
            if !legal[*held] {
                *held = 0;
            }
        }
        Brawler::action(view, &self.held)
    }

    fn duplicate(&self) -> Box<dyn Brain<Brawler>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(self)
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problems> {
        *self = decode(saved)?;
        Ok(())
    }
}
