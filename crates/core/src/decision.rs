use serde::{Deserialize, Serialize};

use crate::Place;

/// One decision, in the form that every engine reports: a question, and what became of each option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
pub struct Decision {
    /// What was being decided, such as "In Move, what to do on `hit`?".
    pub question: String,
    /// In the order that the engine considered them.
    pub options: Vec<Candidate>,
}

impl Decision {
    /// Whether any option was taken. When none was, the agent carried on as before.
    pub fn chose(&self) -> bool {
        self.options.iter().any(|option| option.status == Status::Chosen)
    }
}

/// What became of an option.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
pub enum Status {
    /// It was taken.
    Chosen,
    /// It was possible, but another came first or scored higher.
    Outscored,
    /// A condition ruled it out.
    Blocked,
}

/// One option of a [`Decision`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct Candidate {
    /// A short name, such as `Move -> Attack`.
    pub label: String,
    /// What became of it.
    pub status: Status,
    /// Why, in a sentence that stands alone.
    pub reason: String,
    /// Where it is written.
    #[cfg_attr(feature = "typescript", ts(type = "string | null"))]
    pub source: Option<Place>,
    /// Its number, in an engine that scores or ranks options.
    pub score: Option<f64>,
    /// The condition that decided it, as written. For a blocked option, the part that failed.
    pub condition: Option<String>,
    /// The values that the condition or the score read.
    pub readings: Vec<Reading>,
    /// How near it came, if it was not taken and the engine can tell.
    pub miss: Option<Miss>,
}

/// How near an option came to being taken.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
pub struct Miss {
    /// How many of its conditions held before one failed.
    pub passed: usize,
    /// How many it has.
    pub of: usize,
    /// The gap between the two numbers of the comparison that it lost.
    pub short_by: Option<f64>,
}

impl Miss {
    /// Whether this came nearer than another miss of the same option.
    pub fn is_nearer_than(&self, other: &Miss) -> bool {
        let gap = |miss: &Miss| miss.short_by.unwrap_or(f64::INFINITY);
        self.passed > other.passed || self.passed == other.passed && gap(self) < gap(other)
    }
}

impl Candidate {
    /// An option with no source, score or condition yet.
    pub fn new(label: impl Into<String>, status: Status, reason: impl Into<String>) -> Candidate {
        let (label, reason) = (label.into(), reason.into());
        let (source, score, condition, readings, miss) = Default::default();
        Candidate { label, status, reason, source, score, condition, readings, miss }
    }
}

/// A named value, as a decision saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
pub struct Reading {
    /// As spelt in the source, such as `hp` or `distance(me, hero)`.
    pub name: String,
    /// Written for a person.
    pub value: String,
}
