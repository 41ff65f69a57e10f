//! The rules file, which explains each figure.

use cunning_core::games::{Limit, RuleError, RuleValues, decode_start, encode};
use cunning_core::{Problem, Ticks};
use serde::{Deserialize, Serialize};

use super::Kind;

pub const RULES_FILE: &str = "rts.toml";
/// In ticks.
const LONGEST_MATCH: u32 = 200_000;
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
    pub collector: Collector,
    pub attack: Attack,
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
pub struct Collector {
    cost: u32,
    health: u32,
    radius: u32,
    amount: u32,
    interval: Ticks,
    #[serde(default)]
    pub per_cell: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Attack {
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
    #[serde(default)]
    beyond: u32,
    #[serde(default)]
    per_cell: u32,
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
    #[inline]
    pub fn of(&self, kind: Kind) -> Figures {
        let Rules { base, collector: c, attack: a, defence, .. } = self;
        let (cost, health, radius, amount, interval) = match kind {
            Kind::Base => (0, base.health, base.radius, base.amount, base.interval),
            Kind::Collector => (c.cost, c.health, c.radius, c.amount, c.interval),
            Kind::Attack => (a.cost, a.health, a.radius, a.amount, a.interval),
            Kind::Defence => (defence.cost, defence.health, defence.radius, 0, Ticks::ONE),
        };
        Figures { cost, health, radius: radius as i32, amount, interval }
    }

    /// How far any structure passes power on.
    pub fn farthest_power(&self) -> i32 {
        self.base.radius.max(self.collector.radius) as i32
    }

    /// With the storm and the time limit put off for bases that are so many cells apart.
    pub fn for_distance(mut self, cells: u32) -> Rules {
        let late = &mut self.late;
        let delay = late.per_cell.saturating_mul(cells.saturating_sub(late.beyond));
        let delay = delay.min(LONGEST_MATCH.saturating_sub(late.limit.0));
        (late.after, late.limit) = (Ticks(late.after.0.saturating_add(delay)), late.limit + Ticks(delay));
        self
    }
}

/// Gives the state in a saved match of format 1 or 2 the figures that it lacks, at the values that change nothing.
pub fn migrate(saved: &[u8]) -> Result<Vec<u8>, Problem> {
    type ToCollector = (String, [u32; 4], f64, Ticks, Pace, Base, [u32; 5]);
    type ToLimit = (Attack, Defence, Ticks, f64, [u32; 3]);
    let ((first, second), rest): ((ToCollector, ToLimit), _) = decode_start(saved)?;
    Ok([&encode(&(first, 0_u32, second, [0_u32; 2])), rest].concat())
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
        Limit("late.limit", 1.0, LONGEST_MATCH as f64),
        Limit("*.per_cell", 0.0, 10_000.0),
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
