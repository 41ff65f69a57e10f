//! What a host is told of an action, and what it answers.

use serde::{Deserialize, Serialize};

/// Names one run of an action, among those of one agent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct ActionId(pub u64);

/// Why the host's function for an action is called.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The brain has just asked for it.
    Start,
    /// It was running at the last step.
    Continue,
    /// The brain no longer wants it. The answer is ignored.
    Cancel,
}

/// One call of the host's function for an action.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ActionCall {
    /// The same from its start to its end.
    pub id: ActionId,
    /// Why it is called.
    pub phase: Phase,
}

/// How an action stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    /// It is asked again at the next step.
    Running,
    /// A chart gets `NAME.done`, and a plan goes on.
    Succeeded,
    /// A chart gets `NAME.failed`, and a plan fails.
    Failed,
}
