//! The rules file, which explains each figure.

use cunning_core::Problem;
use cunning_core::games::{Limit, RuleError, RuleValues};
use serde::{Deserialize, Serialize};

pub const RULES_FILE: &str = "dungeon.toml";

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub map: String,
    pub sight: u32,
    pub limit: u32,
    pub trap: Trap,
    goblin: Nature,
    troll: Nature,
    ranger: Nature,
    paladin: Nature,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Trap {
    pub least: u32,
    pub most: u32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Nature {
    pub life: u32,
    pub disarms: f64,
}

impl Rules {
    /// By seat.
    pub fn natures(&self) -> [Nature; 4] {
        [self.goblin, self.troll, self.ranger, self.paladin]
    }
}

impl RuleValues for Rules {
    const LIMITS: &'static [Limit] = &[
        Limit("sight", 1.0, 150.0),
        Limit("limit", 1.0, 1e6),
        Limit("*.life", 1.0, 1e6),
        Limit("*.disarms", 0.0, 1.0),
    ];

    fn errors(&self) -> Vec<RuleError> {
        let error = || RuleError {
            key: "trap.most".to_owned(),
            problem: Problem::new("`trap.most` is less than `trap.least`"),
        };
        (self.trap.most < self.trap.least).then(error).into_iter().collect()
    }
}
