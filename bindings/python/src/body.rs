//! The world of a brain that runs alone. Facts are stored and actions are collected, so no Python runs inside a step.

use std::sync::Arc;

use cunning_engine::Remap;
use cunning_runtime::{
    ActionCall, Environment, Misfit, Problem, Progress, Role, Term, Value, Verdict, WordId, Words,
};
use pyo3::prelude::*;
use pyo3::types::PyTuple;
use serde::{Deserialize, Serialize};

use crate::convert::{Dict, entries, raise};
use crate::terms::Spelling::Verbatim;
use crate::values::{all_to_python, call, value_of};

#[derive(Clone)]
pub struct Body {
    words: Arc<Words>,
    /// By word; only a fact's is read.
    values: Vec<Value>,
    /// By name, since a reload may renumber the words before they are taken.
    calls: Vec<(String, Arguments)>,
}

#[derive(Serialize, Deserialize)]
pub struct SavedBody {
    facts: Vec<(String, Value)>,
    /// Those that have yet to be taken.
    calls: Vec<(String, Arguments)>,
}

#[derive(Clone, Serialize, Deserialize)]
enum Arguments {
    Values(Vec<Value>),
    Terms(Vec<Term>),
}

impl Body {
    pub fn new(words: Arc<Words>) -> Body {
        Body { values: vec![false.into(); words.declared().len()], words, calls: Vec::new() }
    }

    /// Changes all of these facts, or after an error none.
    pub fn learn(&mut self, facts: Dict) -> PyResult<()> {
        let read = |(name, given): (String, Bound<'_, PyAny>)| {
            let word = self.words.find(Role::Fact, &name);
            let (word, kind) =
                word.and_then(|word| Some((word, self.words.gives(word)?))).ok_or_else(|| {
                    let known = self.words.with_role(Role::Fact).map(|fact| &fact.1.name);
                    raise(Problem::new(format!("there is no fact `{name}`")).suggesting(&name, known))
                })?;
            Ok((word, value_of(&name, &given, kind)?))
        };
        let changes = entries(facts)?.into_iter().map(read).collect::<PyResult<Vec<_>>>()?;
        changes.into_iter().for_each(|(word, value)| self.values[word.0] = value);
        Ok(())
    }

    pub fn save(&self) -> SavedBody {
        let facts =
            self.words.with_role(Role::Fact).map(|(word, fact)| (fact.name.clone(), self.values[word.0]));
        SavedBody { facts: facts.collect(), calls: self.calls.clone() }
    }

    /// Its words may have changed since, so a fact that it no longer has with that type is left out.
    pub fn restore(&mut self, saved: SavedBody) {
        for (name, value) in saved.facts {
            if let Ok(word) = self.words.fact_for(&name, value) {
                self.values[word.0] = value;
            }
        }
        self.calls = saved.calls;
    }

    pub fn take_calls<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let calls = self.calls.drain(..).map(|(name, arguments)| match arguments {
            Arguments::Values(values) => call(py, &name, all_to_python(py, &values)?),
            Arguments::Terms(terms) => call(py, &name, Verbatim.all_to_python(py, &terms)?),
        });
        calls.collect()
    }
}

impl SavedBody {
    pub fn remap_handles(&mut self, remap: &mut Remap<'_>) {
        self.facts.iter_mut().for_each(|fact| fact.1 = remap.value(fact.1));
        for (_, arguments) in &mut self.calls {
            match arguments {
                Arguments::Values(values) => values.iter_mut().for_each(|value| *value = remap.value(*value)),
                Arguments::Terms(terms) => terms.iter_mut().for_each(|term| remap.term(term)),
            }
        }
    }
}

impl Environment for Body {
    fn read(&self, word: WordId, _: &[Value]) -> Value {
        self.values[word.0]
    }

    fn query(&self, _: WordId, _: &[Term]) -> Result<Option<Vec<Term>>, Misfit> {
        Ok(None)
    }

    fn act(&mut self, word: WordId, arguments: &[Value], _: ActionCall) -> Progress {
        self.calls.push((self.words.get(word).name.clone(), Arguments::Values(arguments.to_vec())));
        Progress::Succeeded
    }

    fn act_on_terms(&mut self, word: WordId, arguments: &[Term]) -> Result<Verdict, Misfit> {
        self.calls.push((self.words.get(word).name.clone(), Arguments::Terms(arguments.to_vec())));
        Ok(Verdict::Done)
    }
}
