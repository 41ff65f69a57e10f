//! The rules file, which explains each figure.

use cunning_core::games::{Limit, RuleError, RuleValues};
use cunning_core::{Problem, Ticks};
use serde::{Deserialize, Serialize};

use super::Kind;

pub const RULES_FILE: &str = "rts.toml";
#[cfg(test)]
pub const SHIPPED_RULES: &str = include_str!("../../assets/rts.toml");

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub map: String,
    pub width: u32,
    pub height: u32,
    pub resources: u32,
    pub store: u32,
    pub refund: f64,
    pub recharge: Ticks,
    pub pace: Pace,
    pub base: Base,
    pub collector: Worker,
    pub attack: Worker,
    pub defence: Defence,
    pub late: Late,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pace {
    pub least: Ticks,
    pub most: Ticks,
    pub waiting: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Base {
    health: u32,
    radius: u32,
    amount: u32,
    interval: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Worker {
    cost: u32,
    health: u32,
    radius: u32,
    amount: u32,
    interval: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Defence {
    cost: u32,
    health: u32,
    radius: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Late {
    pub after: Ticks,
    pub shield: f64,
    pub decay: u32,
    pub decay_behind: u32,
    pub limit: Ticks,
}

/// The figures of any kind of structure, with 0 for those that it lacks.
#[derive(Clone, Copy, Debug, Serialize, ts_rs::TS)]
#[ts(export_to = "rts.ts")]
pub struct Figures {
    pub cost: u32,
    pub health: u32,
    pub radius: i32,
    pub amount: u32,
    pub interval: Ticks,
}

impl Rules {
    pub fn of(&self, kind: Kind) -> Figures {
        let (cost, health, radius, amount, interval) = match (kind, &self.base, &self.defence) {
            (Kind::Base, base, _) => (0, base.health, base.radius, base.amount, base.interval),
            (Kind::Defence, _, defence) => (defence.cost, defence.health, defence.radius, 0, Ticks::ONE),
            _ => {
                let worker = if kind == Kind::Attack { &self.attack } else { &self.collector };
                (worker.cost, worker.health, worker.radius, worker.amount, worker.interval)
            }
        };
        Figures { cost, health, radius: radius as i32, amount, interval }
    }

    /// How far any structure passes power on.
    pub fn farthest_power(&self) -> i32 {
        self.base.radius.max(self.collector.radius) as i32
    }
}

impl RuleValues for Rules {
    const LIMITS: &'static [Limit] = &[
        Limit("width", 6.0, 5000.0),
        Limit("height", 6.0, 1000.0),
        Limit("refund", 0.0, 1.0),
        Limit("recharge", 1.0, 1000.0),
        Limit("pace.*", 1.0, 1000.0),
        Limit("*.radius", 1.0, 6.0),
        Limit("*.health", 1.0, 1e6),
        Limit("*.interval", 1.0, 1e6),
        Limit("late.shield", 0.0, 1.0),
        Limit("late.limit", 1.0, 200_000.0),
    ];

    fn errors(&self) -> Vec<RuleError> {
        let faults = [
            (self.pace.most < self.pace.least, "pace.most", "`pace.most` is less than `pace.least`"),
            (self.resources > self.store, "resources", "`resources` is more than the `store` can hold"),
        ];
        let error = |(_, key, message): (bool, &str, &str)| RuleError {
            key: key.to_owned(),
            problem: Problem::new(message),
        };
        faults.into_iter().filter(|fault| fault.0).map(error).collect()
    }
}
