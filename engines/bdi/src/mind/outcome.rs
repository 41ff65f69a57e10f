use std::time::Duration;

use cunning_logic::Term;

use super::failure::Failure;
use super::intention::Awaited;
use crate::code::Kind;
use crate::plan_edit::Edit;

/// What a step leaves its intention to do.
pub enum Outcome {
    Proceed,
    /// Wait for a plan to answer an event.
    Call(Kind),
    Fail(Box<Failure>),
    Wait(Box<(Awaited, Patience)>),
    Edit(Box<Edit>),
}

impl Outcome {
    pub fn failure(error: &'static str, message: impl Into<String>) -> Outcome {
        Outcome::Fail(Box::new(Failure::new(error, message)))
    }

    pub fn wait(awaited: Awaited, patience: Patience) -> Outcome {
        Outcome::Wait(Box::new((awaited, patience)))
    }
}

/// How long to wait, and what receives the time waited.
#[derive(Default)]
pub struct Patience {
    pub timeout: Option<Duration>,
    pub elapsed: Option<Term>,
}
