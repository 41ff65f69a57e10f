use cunning_core::{Seed, Stream, Ticks};
use serde::{Deserialize, Serialize};

use crate::rules::{Action, View};

/// At skill 0 the pauses are this many times as long.
const SLOWEST: f64 = 2.5;

/// The pauses between actions, which are the same for every brain.
#[derive(Clone, Serialize, Deserialize)]
pub struct Pace {
    pub dice: Stream,
    pub skill: f64,
    /// Before its first action it pauses too, as a person takes in the map.
    next_turn: Option<Ticks>,
}

impl Pace {
    pub fn new(seed: Seed, skill: f64) -> Pace {
        Pace { dice: seed.stream(), skill, next_turn: None }
    }

    pub fn is_due(&mut self, view: &View<'_>) -> bool {
        if self.next_turn.is_none() {
            self.pause(view, true);
        }
        self.next_turn <= Some(view.tick) && view.recharge == Ticks::ZERO
    }

    pub fn rest_after(&mut self, view: &View<'_>, action: Action) -> Action {
        self.pause(view, action != Action::Wait);
        action
    }

    fn pause(&mut self, view: &View<'_>, has_acted: bool) {
        let pace = &view.rules.pace;
        let ticks = if has_acted {
            pace.least.0 + self.dice.below((pace.most - pace.least).0 as usize + 1) as u32
        } else {
            pace.waiting.0
        };
        let slowness = SLOWEST + (1.0 - SLOWEST) * self.skill;
        self.next_turn = Some(view.tick + Ticks((f64::from(ticks) * slowness).round() as u32));
    }
}
