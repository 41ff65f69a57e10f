use serde::Serialize;

use crate::Place;

/// One decision, in the form that every engine reports: a question, and what became of each option.
#[derive(Clone, Debug, PartialEq, Serialize)]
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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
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
#[derive(Clone, Debug, PartialEq, Serialize)]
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
}

impl Candidate {
    /// An option with no source, score or condition yet.
    pub fn new(label: impl Into<String>, status: Status, reason: impl Into<String>) -> Candidate {
        let (label, reason) = (label.into(), reason.into());
        Candidate { label, status, reason, source: None, score: None, condition: None, readings: Vec::new() }
    }
}

/// A named value, as a decision saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
pub struct Reading {
    /// As spelt in the source, such as `hp` or `distance(me, hero)`.
    pub name: String,
    /// Written for a person.
    pub value: String,
}
