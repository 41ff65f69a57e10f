use std::fmt;

use serde::{Deserialize, Serialize};

use crate::markers::Record;

/// Names a case for as long as its base lasts, and is never given to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct CaseId(pub u32);

impl fmt::Display for CaseId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "#{}", self.0)
    }
}

/// A situation, and what to do in it. Its base knows its marker.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Case<S> {
    pub(crate) id: CaseId,
    pub(crate) situation: Vec<f32>,
    pub(crate) solution: S,
    pub(crate) record: Record,
    pub(crate) learnt: bool,
    /// The base's revision when this last changed.
    pub(crate) revision: u64,
}

impl<S> Case<S> {
    /// Its id.
    pub fn id(&self) -> CaseId {
        self.id
    }

    /// A value for each feature.
    pub fn situation(&self) -> &[f32] {
        &self.situation
    }

    /// What to do.
    pub fn solution(&self) -> &S {
        &self.solution
    }

    /// How many rewards it has had.
    pub fn uses(&self) -> u32 {
        self.record.uses
    }

    /// Whether it was retained in play, and so may be dropped for a better one.
    pub fn is_learnt(&self) -> bool {
        self.learnt
    }
}
