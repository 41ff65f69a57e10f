use serde::ser::SerializeStruct;
use serde::{Deserialize, Serialize, Serializer};

use crate::element::words_in;
use crate::{BrainElement, Place, Reading};

/// One decision, in the form that every engine reports: a question, and what became of each option.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct Decision {
    /// What was being decided, such as "In Move, what to do on `hit`?".
    pub question: String,
    /// In the order that the engine considered them.
    pub options: Vec<Candidate>,
    /// The innermost states that were active, in an engine that has states.
    pub states: Vec<String>,
    /// What called for it. `None` if only time had passed, or the host asked.
    pub trigger: Option<DecisionTrigger>,
    /// In a tuple centre, the atoms in the event and the name of its source, without quotes. They tell a host whom it concerns.
    pub mentions: Vec<String>,
}

/// What called for a [`Decision`]. Each is written in its engine's language, in full unless it takes several kilobytes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum DecisionTrigger {
    /// An event that a chart received, such as `hit`.
    Event(String),
    /// A goal to achieve, such as `!patrol(north)`.
    Goal(String),
    /// Any other event that a plan answers, such as `+sees(orc)` or `-!patrol`.
    Change(String),
    /// An operation on a tuple centre, such as `out(fell)`.
    Primitive(String),
}

impl Decision {
    /// A decision with no states, trigger or mentions yet.
    pub fn new(question: impl Into<String>, options: Vec<Candidate>) -> Decision {
        Decision {
            question: question.into(),
            options,
            states: Vec::new(),
            trigger: None,
            mentions: Vec::new(),
        }
    }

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
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct Candidate {
    /// The [`id`](BrainElement::id) of its element. The tickets of one option of a lottery share it.
    pub id: String,
    /// A short name, such as `Move -> Attack`.
    pub label: String,
    /// What else a person may call it; see [`BrainElement::names`].
    pub names: Vec<String>,
    /// What became of it.
    pub status: Status,
    /// Why, in a sentence that stands alone.
    pub reason: String,
    /// Where it is written.
    #[serde(rename = "place")]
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

/// JSON gives its place twice: as the fields of `place`, and as the `FILE:LINE` of `source`, which users' scripts read.
impl Serialize for Candidate {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Candidate { id, label, names, status, reason, source, score, condition, readings, miss } = self;
        let mut fields = serializer.serialize_struct("Candidate", 11)?;
        fields.serialize_field("id", id)?;
        fields.serialize_field("label", label)?;
        fields.serialize_field("names", names)?;
        fields.serialize_field("status", status)?;
        fields.serialize_field("reason", reason)?;
        fields.serialize_field("source", &source.as_ref().map(Place::to_string))?;
        fields.serialize_field("place", source)?;
        fields.serialize_field("score", score)?;
        fields.serialize_field("condition", condition)?;
        fields.serialize_field("readings", readings)?;
        fields.serialize_field("miss", miss)?;
        fields.end()
    }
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
    /// An option with no source, score or condition yet. Its id is its label, and it is called by any word of that.
    pub fn new(label: impl Into<String>, status: Status, reason: impl Into<String>) -> Candidate {
        let label = label.into();
        Candidate::named(label.clone(), words_in(&label), label, status, reason.into())
    }

    /// An element as an option, with its id, names and place.
    pub fn of(element: &BrainElement, status: Status, reason: impl Into<String>) -> Candidate {
        let BrainElement { id, name, names, source, .. } = element;
        let option = Candidate::named(id.clone(), names.clone(), name.clone(), status, reason.into());
        Candidate { source: Some(source.clone()), ..option }
    }

    fn named(id: String, names: Vec<String>, label: String, status: Status, reason: String) -> Candidate {
        let (source, score, condition, readings, miss) = Default::default();
        Candidate { id, label, names, status, reason, source, score, condition, readings, miss }
    }
}
