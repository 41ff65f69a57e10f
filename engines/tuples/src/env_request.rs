//! A reaction's request of a sensor or an actuator, and the queue of them.

use std::collections::VecDeque;
use std::fmt;

use cunning_core::Problem;
use cunning_logic::machine::known;
use cunning_logic::{Symbol, Term};
use serde::{Deserialize, Serialize};

use crate::{Primitive, Request};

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
    pub(crate) fn parts(&self) -> usize {
        (self.key.size() + self.value.as_ref().map_or(0, Term::size)) as usize + 2
    }

    pub(crate) fn with(&self, value: Term) -> Request {
        let primitive = if self.value.is_some() { Primitive::SetEnv } else { Primitive::GetEnv };
        Request::new(primitive, Term::list([self.key.clone(), value]))
    }

    pub(crate) fn not_done(&self, why: &str) -> Problem {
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

    pub(crate) fn pop(&mut self) -> Option<EnvRequest> {
        self.requests.pop_front().inspect(|request| self.parts -= request.parts())
    }
}
