//! The names that the engine adds to the host's, and their values during a draw.

use cunning_core::{Problem, ReadingKind, Stream};
use cunning_expr::{Frame, Local, Scope, Type, Value};

use crate::model::Model;

const KIND: u32 = 24;
const LEVEL: u32 = 0;
const SCORE: u32 = 1;
const BEST_SCORE: u32 = 2;
const SCENARIO: u32 = 3;
const ABILITY: u32 = 4;
const DIAL: u32 = 5;

fn local(kind: u32, index: usize) -> Local {
    Local(kind << KIND | index as u32)
}

pub(crate) struct Names<'a> {
    pub model: &'a Model,
    pub scenarios: &'a [(String, f64)],
}

/// Where a name is in a list, or an error that suggests another.
pub(crate) fn find<T>(list: &[(String, T)], kind: &str, name: &str) -> Result<usize, Problem> {
    list.iter().position(|entry| entry.0 == name).ok_or_else(|| {
        Problem::new(format!("there is no {kind} `{name}`"))
            .suggesting(name, list.iter().map(|entry| &entry.0))
    })
}

impl Scope for Names<'_> {
    fn name(&mut self, name: &str) -> Option<(Local, Type)> {
        let found = match name {
            "level" => local(LEVEL, 0),
            "score" if !self.scenarios.is_empty() => local(SCORE, 0),
            "bestScore" if !self.scenarios.is_empty() => local(BEST_SCORE, 0),
            _ => local(DIAL, self.model.dials.iter().position(|dial| dial.0 == name)?),
        };
        Some((found, Type::Number))
    }

    fn query(&mut self, function: &str, name: &str) -> Option<Result<(Local, Type), Problem>> {
        Some(match function {
            "can" => {
                find(&self.model.abilities, "ability", name).map(|at| (local(ABILITY, at), Type::Boolean))
            }
            "scenario" => {
                find(self.scenarios, "scenario", name).map(|at| (local(SCENARIO, at), Type::Number))
            }
            _ => return None,
        })
    }

    fn names(&self) -> Vec<String> {
        let scored = ["score", "bestScore"].into_iter().filter(|_| !self.scenarios.is_empty());
        let dials = self.model.dials.iter().map(|dial| dial.0.as_str());
        ["level"].into_iter().chain(scored).chain(dials).map(str::to_owned).collect()
    }
}

/// What an expression sees while one ticket is weighed.
#[derive(Clone)]
pub(crate) struct Weighing<'a> {
    pub model: &'a Model,
    pub level: f64,
    /// The level as far as abilities go.
    pub form: f64,
    pub score: f64,
    pub best_score: f64,
    pub scenarios: &'a [f64],
    pub stream: Stream,
}

impl Frame for Weighing<'_> {
    fn local(&self, Local(local): Local) -> Value {
        let index = (local & ((1 << KIND) - 1)) as usize;
        match local >> KIND {
            LEVEL => self.level.into(),
            SCORE => self.score.into(),
            BEST_SCORE => self.best_score.into(),
            SCENARIO => self.scenarios.get(index).copied().unwrap_or(0.0).into(),
            ABILITY => (self.form >= self.model.abilities[index].1).into(),
            _ => self.model.dial(index, self.level).into(),
        }
    }

    fn kind_of(&self, Local(local): Local) -> ReadingKind {
        if local >> KIND == LEVEL { ReadingKind::Variable } else { ReadingKind::Derived }
    }

    fn stream(&mut self) -> &mut Stream {
        &mut self.stream
    }
}
