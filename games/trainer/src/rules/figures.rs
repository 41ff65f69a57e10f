//! The rules file.

use cunning_core::games::{Files, Limit, RuleError, RuleValues};
use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::fighter::Fighter;
use crate::data::{Charter, Move, Potency, Settings};

pub const RULES_FILE: &str = "trainer.toml";
pub const SHIPPED_RULES: &str = include_str!("../../assets/trainer.toml");
pub const MOST_ENERGY: i32 = 100;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub data: String,
    pub slots: String,
    pub format: Format,
    pub wins: u32,
    pub cp_limit: u32,
    pub level_limit: f64,
    pub rosters: Rosters,
    pub same_difficulty: u32,
    pub spreads: usize,
    pub battle: Physics,
    pub pace: Pace,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "lowercase")]
#[ts(export_to = "trainer.ts")]
pub enum Format {
    Single,
    Tournament,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Rosters {
    Own,
    Same,
}

/// Times are milliseconds.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Physics {
    pub shields: u8,
    pub turn: i32,
    pub charged: i32,
    pub time_limit: i32,
    pub switch_clock: i32,
    pub replacement: i32,
    pub least_charge: f64,
    pub same_type: f64,
    pub bonus: f64,
    pub strong: f64,
    pub resisted: f64,
    pub shrugged: f64,
    pub most_stages: i8,
    pub stage_divisor: f64,
    pub shadow_attack: f64,
    pub shadow_defence: f64,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pace {
    pub before_round: u32,
    pub after_charged: u32,
    pub after_faint: u32,
}

impl RuleValues for Rules {
    const LIMITS: &'static [Limit] = &[
        Limit("wins", 1.0, 10.0),
        Limit("cp_limit", 100.0, 1e6),
        Limit("level_limit", 1.0, 55.0),
        Limit("same_difficulty", 0.0, 3.0),
        Limit("spreads", 1.0, 4096.0),
        Limit("battle.shields", 0.0, 5.0),
        Limit("battle.turn", 100.0, 1e4),
        Limit("battle.charged", 2000.0, 1e5),
        Limit("battle.time_limit", 0.0, 6e5),
        Limit("battle.switch_clock", 0.0, 1e6),
        Limit("battle.replacement", 0.0, 6e4),
        Limit("battle.least_charge", 0.0, 1.0),
        Limit("battle.*", 0.1, 16.0),
        Limit("pace.*", 0.0, 20.0),
    ];

    fn errors(&self) -> Vec<RuleError> {
        let problem = Problem::new("levels go in half steps");
        ((self.level_limit * 2.0).fract() != 0.0)
            .then(|| RuleError { key: "level_limit".into(), problem })
            .into_iter()
            .collect()
    }
}

impl Rules {
    pub fn shipped() -> Rules {
        Rules::read(&Source::new(RULES_FILE, SHIPPED_RULES), &[]).expect("the shipped rules are tested")
    }

    pub fn charter(&self, files: &mut Files) -> Result<Charter, Problem> {
        let Rules { cp_limit, level_limit, spreads, .. } = *self;
        Ok(Charter { data: files.open(&self.data)?, cp_limit, level_limit, spreads, has_no_floors: false })
    }

    pub fn roster_size(&self) -> usize {
        if self.format == Format::Tournament { 6 } else { 3 }
    }
}

impl Physics {
    pub fn with(self, settings: Settings) -> Physics {
        Physics {
            most_stages: settings.max_buff_stages.map_or(self.most_stages, |stages| stages as i8),
            stage_divisor: settings.buff_divisor.unwrap_or(self.stage_divisor),
            shadow_attack: settings.shadow_atk_mult.unwrap_or(self.shadow_attack),
            shadow_defence: settings.shadow_def_mult.unwrap_or(self.shadow_defence),
            ..self
        }
    }

    /// Of a fully charged move that is not shielded, at the fighters' present stages.
    #[inline]
    pub fn damage(&self, blow: &Move, attacker: &Fighter, defender: &Fighter) -> i32 {
        self.damage_at(
            self.force(blow, attacker),
            self.advantage(attacker, attacker.stages[0], defender, defender.stages[1]),
            self.potency(blow, defender),
            1.0,
        )
    }

    /// The order of the products matters: another would round differently.
    #[inline]
    pub fn damage_at(&self, force: f64, advantage: f64, potency: f64, charge: f64) -> i32 {
        ((force * advantage * potency * charge * 0.5 * self.bonus).min(1e5)) as i32 + 1
    }

    #[inline]
    pub fn force(&self, blow: &Move, attacker: &Fighter) -> f64 {
        blow.power * if attacker.types.contains(&blow.element) { self.same_type } else { 1.0 }
    }

    /// Attack over defence.
    #[inline]
    pub fn advantage(
        &self,
        attacker: &Fighter,
        attack_stage: i8,
        defender: &Fighter,
        defence_stage: i8,
    ) -> f64 {
        let attack = attacker.attack
            * (self.stage(attack_stage) * if attacker.is_shadow { self.shadow_attack } else { 1.0 });
        attack
            / (defender.defence
                * (self.stage(defence_stage) * if defender.is_shadow { self.shadow_defence } else { 1.0 }))
    }

    #[inline]
    pub fn potency(&self, blow: &Move, defender: &Fighter) -> f64 {
        let factors = [1.0, self.strong, self.resisted, self.shrugged];
        let factor = |element| {
            factors[match blow.element.against(element) {
                Potency::Even => 0,
                Potency::Strong => 1,
                Potency::Resisted => 2,
                Potency::Shrugged => 3,
            }]
        };
        factor(defender.types[0]) * factor(defender.types[1])
    }

    #[inline]
    pub fn staged(&self, stages: [i8; 2], change: [i8; 2]) -> [i8; 2] {
        [0, 1]
            .map(|stat| stages[stat].saturating_add(change[stat]).clamp(-self.most_stages, self.most_stages))
    }

    #[inline]
    fn stage(&self, stage: i8) -> f64 {
        match stage {
            0 => 1.0,
            1.. => (self.stage_divisor + f64::from(stage)) / self.stage_divisor,
            _ => self.stage_divisor / (self.stage_divisor - f64::from(stage)),
        }
    }
}
