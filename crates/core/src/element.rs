use serde::{Deserialize, Serialize};

use crate::Place;

/// A piece of a brain file that can run. Coverage counts parts, and breakpoints name them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct BrainElement {
    /// What it is.
    pub kind: BrainElementKind,
    /// As a [`Candidate`](crate::Candidate) is labelled, or a state's id.
    pub name: String,
    /// Where it is written.
    #[cfg_attr(feature = "typescript", ts(type = "string"))]
    pub source: Place,
    /// When it is considered, as the end of a sentence: "in Move, on `hit`". Empty if there is nothing to say.
    pub when: String,
}

/// What a [`BrainElement`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum BrainElementKind {
    /// Of a chart.
    State,
    /// Of a chart.
    Transition,
    /// In AgentSpeak.
    Plan,
    /// Of a tuple centre.
    Reaction,
    /// Of a lottery.
    Option,
    /// What a case's solution is made of.
    Behaviour,
}

impl BrainElement {
    /// A part with nothing yet said of when it is considered.
    pub fn new(kind: BrainElementKind, name: impl Into<String>, source: Place) -> BrainElement {
        BrainElement { kind, name: name.into(), source, when: String::new() }
    }

    /// Says when it is considered.
    pub fn considered(self, when: impl Into<String>) -> BrainElement {
        BrainElement { when: when.into(), ..self }
    }
}
