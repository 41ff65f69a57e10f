//! What reactions answer, and the guards that tell one such from another.

use cunning_logic::machine::Detached;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::{Primitive, Request};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Party {
    Agent(Symbol),
    Centre(Symbol),
    /// A sensor or an actuator of the host's.
    Resource(Symbol),
}

impl Party {
    pub fn name(self) -> Symbol {
        let (Party::Agent(name) | Party::Centre(name) | Party::Resource(name)) = self;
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
    /// The template, or once there is one the result. For a primitive of two arguments, a list of both.
    pub subject: Detached,
    pub phase: Phase,
    pub source: Party,
    pub target: Party,
    /// When the outside request reached this centre, in milliseconds since the centre was made.
    pub time: f64,
}

impl Request {
    #[inline]
    pub(crate) fn event(
        &self,
        source: Party,
        target: Symbol,
        phase: Phase,
        result: Option<&Detached>,
        time: f64,
    ) -> Event {
        let subject = match self.primitive.lists_matches() {
            true => Term::list(self.arguments(Some(result.map_or(&Term::Nil, |result| &result.term)))).into(),
            false => result.unwrap_or(&self.subject).clone(),
        };
        Event { primitive: Some(self.primitive), subject, phase, source, target: Party::Centre(target), time }
    }
}

impl Event {
    /// Such as `out(step(goblin, 2, 3))`.
    pub fn call(&self) -> Term {
        let subject = &self.subject.term;
        match self.primitive {
            None => Term::literal("time", (subject.clone(),)),
            Some(primitive) if primitive.has_pair() => {
                let mut both = subject.items().cloned();
                Term::literal(
                    primitive.name(),
                    (both.next().unwrap_or_default(), both.next().unwrap_or_default()),
                )
            }
            Some(primitive) => Request::new(primitive, subject.clone()).call(None),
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
    FromEnvironment,
    ToEnvironment,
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
    (Guard::FromEnvironment, &["from_env"]),
    (Guard::ToEnvironment, &["to_env"]),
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

    #[inline]
    pub fn holds(self, event: &Event, here: Symbol) -> bool {
        let (is_from_here, is_to_here) =
            (|| event.source == Party::Centre(here), || event.target == Party::Centre(here));
        let (is_from_centre, is_to_centre) =
            (|| matches!(event.source, Party::Centre(_)), || matches!(event.target, Party::Centre(_)));
        match self {
            Guard::Invocation => event.phase == Phase::Invocation,
            Guard::Completion => event.phase != Phase::Invocation,
            Guard::Success => event.phase == Phase::Success,
            Guard::Failure => event.phase == Phase::Failure,
            Guard::FromAgent => matches!(event.source, Party::Agent(_)),
            Guard::FromCentre => is_from_centre(),
            Guard::ToAgent => false,
            Guard::ToCentre => is_to_centre(),
            Guard::FromEnvironment => matches!(event.source, Party::Resource(_)),
            Guard::ToEnvironment => matches!(event.target, Party::Resource(_)),
            Guard::Endo => is_from_here(),
            Guard::Exo => !is_from_here(),
            Guard::Intra => is_to_here(),
            Guard::Inter => !is_to_here(),
            Guard::Internal => is_from_here() && is_to_here(),
            Guard::LinkIn => is_from_centre() && !is_from_here(),
            Guard::LinkOut => is_to_centre() && !is_to_here(),
            Guard::Between(start, end) => start < event.time && event.time <= end,
        }
    }
}
