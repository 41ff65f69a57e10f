use cunning_core::Ticks;
use cunning_core::games::AgentId;
use serde::{Deserialize, Serialize};

use super::figures::Rules;

/// The score, and the counts behind the game's measures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Tally {
    pub score: u32,
    pub combo: u32,
    pub best_combo: u32,
    pub demolished: u32,
    pub damage_taken: u32,
    pub healed: u32,
    pub last_hit: Option<AgentId>,
    combo_left: Ticks,
}

impl Tally {
    pub fn age(&mut self) {
        self.combo_left = self.combo_left - Ticks::ONE;
        if self.combo_left == Ticks::ZERO {
            self.combo = 0;
        }
    }

    pub fn enemy_was_hit(&mut self, enemy: AgentId, points: u32, rules: &Rules) {
        self.score = self.score.saturating_add(points);
        self.combo += 1;
        self.best_combo = self.best_combo.max(self.combo);
        (self.combo_left, self.last_hit) = (rules.hero.combo_window, Some(enemy));
    }

    pub fn enemy_was_demolished(&mut self, points: u32) {
        self.score = self.score.saturating_add(points);
        self.demolished += 1;
    }

    pub fn hero_was_hit(&mut self, damage: u32) {
        self.damage_taken = self.damage_taken.saturating_add(damage);
        self.combo = 0;
    }
}
