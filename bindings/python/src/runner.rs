//! One brain of any engine, with no runtime. `python/cunning/_brains.py` gives it a face for each.

use std::sync::Arc;

use cunning_engine::{Remap, decode, encode};
use cunning_runtime::{
    Decision, Identity, Input, Limits, Output, Problem, SavedBrain, Seed, StepContext, Words, engine_for,
};
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyTuple};

use crate::body::{Body, SavedBody};
use crate::convert::{Dict, Text, duration, plain, raise, warn_from};
use crate::reports::reload_report;
use crate::terms::Spelling::Verbatim;
use crate::values::remapping;
use crate::{inputs, state, vocabulary};

/// Names the format of a save, and its version.
const HEADER: &[u8] = b"cunning brain 1\n";

type Calls<'py> = Vec<Bound<'py, PyTuple>>;

#[pyclass(frozen, module = "cunning")]
pub struct CompiledBrain {
    brain: cunning_runtime::CompiledBrain,
    /// With each fact's first value.
    body: Body,
}

#[pyclass(module = "cunning")]
pub struct Runner {
    runner: cunning_runtime::Runner,
    body: Body,
    explains: bool,
    decisions: Vec<Decision>,
    /// The answer to the last choice.
    chosen: Option<String>,
}

#[pymethods]
impl CompiledBrain {
    /// `name` is for a source that has no file. It also tells the engine, so a file may end in any way.
    #[new]
    fn new(
        py: Python<'_>,
        name: &str,
        source: Text,
        words: Vec<String>,
        strictness: &str,
        facts: Dict,
    ) -> PyResult<Self> {
        let declared =
            words.iter().map(|json| vocabulary::declaration(json)).collect::<PyResult<Vec<_>>>()?;
        let words = Arc::new(Words::new(&declared, vocabulary::strictness(strictness)?).map_err(raise)?);
        let (engine, mut body) = (engine_for(name).map_err(raise)?, Body::new(words.clone()));
        body.learn(facts)?;
        let brain = cunning_runtime::CompiledBrain::with_engine(engine, &[source.read(name)?], &words)
            .map_err(raise)?;
        warn_from(py, brain.warnings(), 3)?;
        Ok(CompiledBrain { brain, body })
    }

    #[pyo3(signature = (seed, explains, *, name = "me", facts = None, parameters = None))]
    fn start(
        &self,
        py: Python<'_>,
        seed: u64,
        explains: bool,
        name: &str,
        facts: Dict,
        parameters: Dict,
    ) -> PyResult<Runner> {
        let identity = Identity {
            parameters: inputs::named_values(&[], parameters)?,
            ..Identity::new(name, Seed(seed))
        };
        let (runner, body) = (cunning_runtime::Runner::new(self.brain.clone(), identity), self.body.clone());
        let mut runner = Runner { runner, body, explains, decisions: Vec::new(), chosen: None };
        runner.body.learn(facts)?;
        runner.call(py, cunning_runtime::Runner::catch_up)?;
        Ok(runner)
    }
}

impl Runner {
    fn call<T>(
        &mut self,
        py: Python<'_>,
        call: impl FnOnce(&mut cunning_runtime::Runner, &mut StepContext<'_>) -> T,
    ) -> PyResult<T> {
        let mut outputs = Vec::new();
        let mut context = StepContext::new(&mut self.body, &mut outputs);
        context.explains = self.explains;
        let result = call(&mut self.runner, &mut context);
        self.hear(py, outputs).map(|()| result)
    }

    fn hear(&mut self, py: Python<'_>, outputs: Vec<Output>) -> PyResult<()> {
        for output in outputs {
            match output {
                Output::Decided(decision) => self.decisions.push(decision),
                Output::Chose { option, .. } => self.chosen = option,
                Output::Printed(line) => _ = py.import("builtins")?.call_method1("print", (line,))?,
                Output::Problem(problem) => warn_from(py, &[problem], 2)?,
                Output::Refused(problem) | Output::Fault(problem) => return Err(raise(problem)),
                _ => {}
            }
        }
        Ok(())
    }

    /// After an error in the input or the facts, nothing has changed.
    fn give(&mut self, py: Python<'_>, input: Input, facts: Dict) -> PyResult<()> {
        let input = self.runner.brain().admit(input).map_err(raise)?;
        self.body.learn(facts)?;
        self.runner.tell(input).map_err(raise)?;
        self.call(py, cunning_runtime::Runner::catch_up)
    }

    /// Replaces it with one that goes on from a save. After an error it is as it was.
    fn resume<'py>(
        &mut self,
        py: Python<'py>,
        saved: SavedBrain,
        mut body: Body,
    ) -> PyResult<Bound<'py, PyAny>> {
        let mut outputs = Vec::new();
        let mut context = StepContext::new(&mut body, &mut outputs);
        context.explains = self.explains;
        let (runner, report) =
            cunning_runtime::Runner::restore(self.runner.brain(), saved, &mut context).map_err(raise)?;
        (self.runner, self.body) = (runner, body);
        self.hear(py, outputs)?;
        reload_report(py, &report)
    }
}

#[pymethods]
impl Runner {
    fn step<'py>(&mut self, py: Python<'py>, seconds: f64, facts: Dict) -> PyResult<Calls<'py>> {
        let elapsed = duration(seconds)?;
        self.body.learn(facts)?;
        self.call(py, |runner, context| runner.step(elapsed, context))?;
        self.body.take_calls(py)
    }

    fn send<'py>(&mut self, py: Python<'py>, event: &str, data: Dict, facts: Dict) -> PyResult<Calls<'py>> {
        self.give(py, inputs::event(&[self.runner.brain().words()], event, data, false)?, facts)?;
        self.body.take_calls(py)
    }

    fn choose(&mut self, py: Python<'_>, choice: &str, facts: Dict) -> PyResult<Option<String>> {
        self.give(py, Input::choose(choice), facts)?;
        Ok(self.chosen.take())
    }

    fn perceive(&mut self, py: Python<'_>, percepts: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        self.give(py, inputs::percepts(&percepts, Verbatim)?, None)
    }

    /// A goal that has no plan is only a warning, as it is when a plan asks for one.
    fn adopt(&mut self, py: Python<'_>, goal: &Bound<'_, PyAny>) -> PyResult<()> {
        match self.runner.brain().admit(inputs::goal(goal, Verbatim)?) {
            Ok(goal) => self.give(py, goal, None),
            Err(problem) => warn_from(py, &[problem.with_help("it has no plan for that").into_warning()], 2),
        }
    }

    fn set_limits(&mut self, steps_a_turn: u32, endless: u64) {
        self.runner.set_limits(Limits { steps_a_turn, endless: Some(endless), memory: None });
    }

    fn reload<'py>(&mut self, py: Python<'py>, to: &CompiledBrain) -> PyResult<Bound<'py, PyAny>> {
        let held = std::mem::replace(&mut self.body, to.body.clone()).save();
        self.body.restore(held);
        let report = self.call(py, |runner, context| {
            let report = runner.reload(&to.brain, context);
            runner.catch_up(context);
            report
        })?;
        reload_report(py, &report)
    }

    fn save(&self) -> Vec<u8> {
        [HEADER, &encode(&(self.body.save(), self.runner.save().to_bytes()))].concat()
    }

    fn restore<'py>(
        &mut self,
        py: Python<'py>,
        saved: &[u8],
        handles: Option<&Bound<'_, PyMapping>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        let unknown = || raise(Problem::new("this is not a save of one brain that this release reads"));
        let (mut held, brain): (SavedBody, Vec<u8>) =
            decode(saved.strip_prefix(HEADER).ok_or_else(unknown)?).map_err(raise)?;
        let (mut brain, mut remap) = (SavedBrain::from_bytes(&brain).map_err(raise)?, remapping(handles)?);
        brain.remap_handles(&remap).map_err(raise)?;
        held.remap_handles(&mut Remap(&mut remap));
        let mut body = self.body.clone();
        body.restore(held);
        self.resume(py, brain, body)
    }

    fn decisions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &std::mem::take(&mut self.decisions))
    }

    fn states(&self) -> Vec<&str> {
        state::states(&self.runner)
    }

    fn variable<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        state::variable(py, &self.runner, name)
    }

    fn beliefs<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        state::beliefs(py, &self.runner, Verbatim)
    }
}
