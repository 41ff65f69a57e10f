//! What reactions answer, and the guards that tell one such from another.

use cunning_logic::machine::Detached;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::Primitive;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    Agent(Symbol),
    Centre(Symbol),
}

impl Party {
    pub fn name(self) -> Symbol {
        let (Party::Agent(name) | Party::Centre(name)) = self;
        name
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    Invocation,
    Success,
    Failure,
}

#[derive(Clone, Debug)]
pub struct Event {
    /// `None` for a timer.
    pub primitive: Option<Primitive>,
    /// The template, or once there is one the result. For `rd_all` and `in_all`, a list of the two.
    pub subject: Detached,
    pub phase: Phase,
    pub source: Party,
    pub target: Symbol,
}

impl Event {
    /// Such as `out(step(goblin, 2, 3))`.
    pub fn call(&self) -> Term {
        let subject = &self.subject.term;
        match self.primitive {
            None => Term::literal("time", (subject.clone(),)),
            Some(primitive) if primitive.lists_matches() => {
                let mut both = subject.items().cloned();
                Term::literal(
                    primitive.name(),
                    (both.next().unwrap_or_default(), both.next().unwrap_or_default()),
                )
            }
            Some(primitive) => crate::Request::new(primitive, subject.clone()).call(None),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Guard {
    Invocation,
    Completion,
    Success,
    Failure,
    FromAgent,
    FromCentre,
    ToAgent,
    ToCentre,
    Endo,
    Exo,
    Intra,
    Inter,
    Internal,
    LinkIn,
    LinkOut,
    /// After the first instant, and up to the second.
    Between(f64, f64),
}

pub const GUARDS: &[(Guard, &[&str])] = &[
    (Guard::Invocation, &["invocation", "request", "req", "inv", "pre"]),
    (Guard::Completion, &["completion", "response", "resp", "compl", "post"]),
    (Guard::Success, &["success"]),
    (Guard::Failure, &["failure"]),
    // An agent's request always goes to a centre.
    (Guard::FromAgent, &["from_agent", "operation"]),
    (Guard::FromCentre, &["from_tc"]),
    (Guard::ToAgent, &["to_agent"]),
    (Guard::ToCentre, &["to_tc"]),
    (Guard::Endo, &["endo"]),
    (Guard::Exo, &["exo"]),
    (Guard::Intra, &["intra"]),
    (Guard::Inter, &["inter"]),
    (Guard::Internal, &["internal"]),
    (Guard::LinkIn, &["link_in"]),
    (Guard::LinkOut, &["link_out"]),
];

impl Guard {
    pub fn of(name: &str, arguments: &[Term]) -> Option<Guard> {
        Some(match (name, arguments) {
            (_, []) => GUARDS.iter().find(|known| known.1.contains(&name))?.0,
            ("before", [end]) => Guard::Between(f64::NEG_INFINITY, end.number()?),
            ("after", [start]) => Guard::Between(start.number()?, f64::INFINITY),
            ("between", [start, end]) => Guard::Between(start.number()?, end.number()?),
            _ => return None,
        })
    }

    pub fn is_of_phase(self) -> bool {
        matches!(self, Guard::Invocation | Guard::Completion)
    }

    /// `now` is in milliseconds.
    pub fn holds(self, event: &Event, here: Symbol, now: f64) -> bool {
        let (is_from_here, is_to_here) = (event.source == Party::Centre(here), event.target == here);
        let is_from_agent = matches!(event.source, Party::Agent(_));
        match self {
            Guard::Invocation => event.phase == Phase::Invocation,
            Guard::Completion => event.phase != Phase::Invocation,
            Guard::Success => event.phase == Phase::Success,
            Guard::Failure => event.phase == Phase::Failure,
            Guard::FromAgent => is_from_agent,
            Guard::FromCentre => !is_from_agent,
            Guard::ToAgent => false,
            Guard::ToCentre => true,
            Guard::Endo => is_from_here,
            Guard::Exo => !is_from_here,
            Guard::Intra => is_to_here,
            Guard::Inter => !is_to_here,
            Guard::Internal => is_from_here && is_to_here,
            Guard::LinkIn => !is_from_agent && !is_from_here,
            Guard::LinkOut => !is_to_here,
            Guard::Between(start, end) => start < now && now <= end,
        }
    }
}
