//! What a `think` gives its caller.

use cunning_core::Problem;
use cunning_logic::Lifecycle;

/// How a [`think`](crate::Agent::think) ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Thought {
    /// The budget ran out. The next `think` goes on from there.
    Busy,
    /// There is nothing to do until time passes, or something is perceived or delivered.
    Idle,
}

/// What an agent has to say.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Output {
    /// From `.print` or `.println`.
    Line(String),
    /// An intention was dropped, or an internal action was given what it cannot use.
    Warning(Problem),
    /// From `.create_agent`, `.kill_agent` or `.stopMAS`, which only a program with no actions may use.
    Lifecycle(Lifecycle),
}
