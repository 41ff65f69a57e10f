use cunning_core::{BrainElement, Decision, Place, Problem, Reading, ReadingKind};
use cunning_expr::{Handle, Value};
use cunning_logic::{Lifecycle, Symbol, Term};

use crate::{Mail, ReloadReport};

/// What a brain has to say.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Output {
    /// A line from `.print`.
    Printed(String),
    /// A line from `<log>`, with where that is written.
    Logged(Place, String),
    /// A warning, or an error after which the brain goes on.
    Problem(Problem),
    /// An input made no sense, and changed nothing.
    Refused(Problem),
    /// The brain is stopped until its next reload.
    Fault(Problem),
    /// The file of this name was edited, and this is what became of the agents that ran it.
    Reloaded(String, ReloadReport),
    /// For another agent.
    Mail(Mail),
    /// The answer to [`Input::Choose`](crate::Input::Choose).
    Chose {
        /// What was asked.
        choice: String,
        /// `None` if every option is blocked.
        option: Option<String>,
        /// False if it keeps to an earlier choice.
        is_new: bool,
    },
    /// The answer to [`Input::Request`](crate::Input::Request).
    Reply(Reply),
    /// A decision with its reasons, while the brain explains.
    Decided(Decision),
    /// What it began with no choice of its own, while it explains.
    Entered(BrainElement),
    /// For the host's [`Directory`](crate::Directory). A brain that is restored says these again.
    Service {
        /// What others search for.
        name: String,
        /// False if the agent has withdrawn it.
        is_offered: bool,
    },
    /// A program that runs with no game wants an agent made or removed, or the run ended.
    Lifecycle(Lifecycle),
}

/// What became of a request to a tuple centre.
#[derive(Clone, Debug, PartialEq)]
pub struct Reply {
    /// Who asked.
    pub who: Symbol,
    /// The request, with any match filled in: `in(job(3))`.
    pub call: Term,
    /// How it stands.
    pub status: ReplyStatus,
}

/// How a request stands.
#[derive(Clone, Debug, PartialEq)]
pub enum ReplyStatus {
    /// With the tuple that it read, took or added, or the list of them.
    Done(Term),
    /// A probe, such as `inp`, found the centre otherwise.
    Failed,
    /// A second reply follows when it is served.
    Waiting,
    /// It was done after waiting.
    Served(Term),
}

impl Reply {
    /// The call as Prolog spells it.
    pub fn spelt(&self) -> String {
        cunning_logic::prolog::Spelt(&self.call).to_string()
    }
}

impl Output {
    /// What is wrong, if that is what it says.
    pub fn problem(&self) -> Option<&Problem> {
        match self {
            Output::Problem(problem) | Output::Refused(problem) | Output::Fault(problem) => Some(problem),
            _ => None,
        }
    }
}

/// A value as a debugger shows it, with a handle by its name.
pub fn reading(kind: ReadingKind, name: &str, value: Value, namer: &dyn Fn(Handle) -> String) -> Reading {
    match value {
        Value::Handle(Some(handle)) => Reading::shown_as(kind, name, namer(handle), Some(value.into())),
        _ => Reading::new(kind, name, value.into()),
    }
}
