use std::sync::Arc;

use cunning_core::{Problem, Seed};
use cunning_statechart::{Agent, Detail, Event, Scratch, Vocabulary, WordKind};
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::convert::{Text, duration, plain, raise, warn};
use crate::words::{Body, Dict, declare, entries, to_python, value_of};

struct Compiled {
    chart: cunning_statechart::Chart<Body>,
    words: Vocabulary<Body>,
    body: Body,
}

#[pyclass(frozen, module = "cunning")]
pub struct Chart(Arc<Compiled>);

#[pyclass(module = "cunning")]
pub struct ChartAgent {
    compiled: Arc<Compiled>,
    agent: Agent,
    body: Body,
    scratch: Scratch,
}

#[pymethods]
impl Chart {
    #[new]
    #[pyo3(signature = (source, *, facts = None, actions = None, events = None))]
    fn new(py: Python<'_>, source: Text, facts: Dict, actions: Dict, events: Dict) -> PyResult<Chart> {
        let (words, body) = declare(facts, actions, events)?;
        let chart =
            cunning_statechart::Chart::compile(&source.read("chart.scxml")?, &words).map_err(raise)?;
        warn(py, chart.warnings())?;
        Ok(Chart(Arc::new(Compiled { chart, words, body })))
    }

    #[pyo3(signature = (seed = 1, *, facts = None, explains = false))]
    fn start(&self, seed: u64, facts: Dict, explains: bool) -> PyResult<ChartAgent> {
        let (mut body, mut scratch) = (self.0.body.clone(), Scratch::new());
        body.learn(facts)?;
        scratch.detail = if explains { Detail::Decisions } else { Detail::Nothing };
        let agent = self.0.chart.start(Seed(seed), &mut body, &mut scratch).map_err(raise)?;
        Ok(ChartAgent { compiled: self.0.clone(), agent, body, scratch })
    }
}

#[pymethods]
impl ChartAgent {
    #[pyo3(signature = (seconds, /, **facts))]
    fn advance<'py>(
        &mut self,
        py: Python<'py>,
        seconds: f64,
        facts: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let time = duration(seconds)?;
        self.body.learn(facts)?;
        self.compiled
            .chart
            .advance(&mut self.agent, time, &mut self.body, &mut self.scratch)
            .map_err(raise)?;
        self.body.take_calls(py)
    }

    #[pyo3(signature = (event, data = None, /, **facts))]
    fn send<'py>(
        &mut self,
        py: Python<'py>,
        event: &str,
        data: Dict,
        facts: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let is_its_kind = |name: &str| {
            event.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
        };
        let declared = self
            .compiled
            .words
            .words()
            .filter(|word| word.kind == WordKind::Event && is_its_kind(&word.name));
        let (fields, data): (Vec<_>, _) =
            (declared.flat_map(|word| &word.parameters).collect(), entries(data)?);
        if data.len() > Event::MOST_DATA {
            return Err(raise(Problem::new(format!("an event carries at most {} values", Event::MOST_DATA))));
        }
        let mut sent = Event::new(event);
        for (name, given) in data {
            let unknown = || {
                raise(
                    Problem::new(format!("`{event}` has no `{name}`"))
                        .suggesting(&name, fields.iter().map(|field| &field.0)),
                )
            };
            sent = sent.with(
                &name,
                value_of(&name, &given, fields.iter().find(|field| field.0 == name).ok_or_else(unknown)?.1)?,
            );
        }
        self.body.learn(facts)?;
        self.compiled.chart.send(&mut self.agent, &sent, &mut self.body, &mut self.scratch).map_err(raise)?;
        self.body.take_calls(py)
    }

    #[getter]
    fn states(&self) -> Vec<&str> {
        self.compiled.chart.active_leaves(&self.agent).collect()
    }

    fn variable<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        let value = self.compiled.chart.variable(&self.agent, name);
        to_python(py, value.ok_or_else(|| raise(Problem::new(format!("there is no variable `{name}`"))))?)
    }

    fn decisions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.scratch.drain_entered().for_each(drop);
        self.scratch.drain_logs().for_each(drop);
        plain(py, &self.scratch.drain_decisions().collect::<Vec<_>>())
    }
}
