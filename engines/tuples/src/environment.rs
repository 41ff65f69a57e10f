//! `getEnv` and `setEnv`: what reactions ask of the host's sensors and actuators.

use std::collections::VecDeque;
use std::fmt;

use cunning_core::Problem;
use cunning_logic::machine::known;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::event::Party;
use crate::{Centres, Primitive, Request};

const MOST_UNSERVED: usize = 10_000;

/// A reaction's `Resource ? getEnv(Key, _)` or `Resource ? setEnv(Key, Value)`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct EnvRequest {
    /// The centre that asks.
    pub centre: Symbol,
    /// The sensor or actuator, without its node.
    pub resource: Symbol,
    /// The property, such as `temperature`.
    pub key: Term,
    /// What `setEnv` gives it. `None` for `getEnv`.
    pub value: Option<Term>,
}

/// The requests that the host has yet to serve, oldest first.
#[derive(Clone, Default)]
pub struct Unserved {
    pub requests: VecDeque<EnvRequest>,
    /// A measure of its memory.
    pub parts: usize,
    /// The calls of `advance` that have found requests here since the host last served them.
    pub advances: u8,
}

impl EnvRequest {
    fn parts(&self) -> usize {
        (self.key.size() + self.value.as_ref().map_or(0, Term::size)) as usize + 2
    }

    fn with(&self, value: Term) -> Request {
        let primitive = if self.value.is_some() { Primitive::SetEnv } else { Primitive::GetEnv };
        Request::new(primitive, Term::list([self.key.clone(), value]))
    }

    fn not_done(&self, why: &str) -> Problem {
        Problem::new(format!("`{self:.120}` from `{}` is not done: {why}", self.centre)).into_warning()
    }
}

impl fmt::Display for EnvRequest {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.value.clone().unwrap_or(Term::Variable(0, known::ANYTHING));
        f.pad(&format!("{} ? {}", self.resource, self.with(value)))
    }
}

impl Unserved {
    pub fn push(&mut self, request: EnvRequest) {
        self.parts += request.parts();
        self.requests.push_back(request);
    }

    fn pop(&mut self) -> Option<EnvRequest> {
        self.requests.pop_front().inspect(|request| self.parts -= request.parts())
    }
}

impl Centres {
    /// Gives the host each `getEnv` and `setEnv` that reactions have made, and those that its answers lead to.
    ///
    /// The host returns the value that it read or set, which the centre hears as an event `from_env`. If it returns a
    /// reason why not, there is a warning and no event.
    pub fn serve_environment(&mut self, mut host: impl FnMut(&EnvRequest) -> Result<Term, String>) {
        self.unserved.advances = 0;
        self.reactor.begin(self.budget, self.explains);
        while let Some(asked) = self.unserved.pop() {
            let heard = host(&asked).and_then(|value| {
                let answer = asked.with(value);
                answer.term().clone().checked().map(|_| answer).map_err(|error| error.to_string())
            });
            match (heard, self.index_of(asked.centre)) {
                (Ok(answer), Some(index)) => {
                    self.admit(index, Party::Resource(asked.resource), answer, &mut None);
                    self.settle(&mut None);
                }
                (Err(why), _) => self.reactor.report(asked.not_done(&why)),
                (_, None) => {}
            }
        }
    }

    pub(crate) fn ask_environment(&mut self, centre: Symbol, resource: Symbol, request: &Request) {
        let mut arguments = request.term().items().cloned();
        let key = arguments.next().unwrap_or_default();
        let value = arguments.next().filter(|_| request.primitive == Primitive::SetEnv);
        let asked = EnvRequest { centre, resource, key, value };
        if self.unserved.requests.len() >= MOST_UNSERVED {
            self.reactor.report(asked.not_done(&format!("the limit of {MOST_UNSERVED} wait for the host")));
        } else if self.parts_held() + asked.parts() > self.capacity {
            self.reactor.report(asked.not_done("the centres are full"));
        } else {
            self.unserved.push(asked);
        }
    }

    /// A host that knows nothing of the environment would otherwise leave reactions waiting in silence.
    pub(crate) fn remind_of_environment(&mut self) {
        let Some(oldest) = self.unserved.requests.front() else { return };
        self.unserved.advances = self.unserved.advances.saturating_add(1);
        if self.unserved.advances == 2 {
            self.reactor.report(oldest.not_done("the host has not called `serve_environment`"));
        }
    }
}
