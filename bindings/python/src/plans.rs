use cunning_bdi::{Agent, FromTerms, Host, Output, Program, Symbol, Term, Vocabulary};
use cunning_core::{Problem, Seed};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{Text, duration, plain, raise, warn};
use crate::terms::{literal, term_of, to_python};

/// Collects an agent's actions.
struct Deeds(Vec<(Symbol, Vec<Term>)>);

impl Host for Deeds {
    type Context<'a> = Deeds;
}

/// Any terms, so many of them.
struct Any<const COUNT: usize>(Vec<Term>);

impl<const COUNT: usize> FromTerms for Any<COUNT> {
    const COUNT: usize = COUNT;

    fn from_terms(terms: &[Term]) -> Result<Self, (usize, &'static str)> {
        Ok(Any(terms.to_vec()))
    }
}

type Words = Vocabulary<Deeds>;

fn with_action<const COUNT: usize>(words: Words, signature: &str, name: Symbol) -> Words {
    words.action(signature, "", move |deeds, Any::<COUNT>(arguments)| deeds.0.push((name, arguments)))
}

/// By the number of arguments.
const WITH_ACTION: [fn(Words, &str, Symbol) -> Words; 7] = [
    with_action::<0>,
    with_action::<1>,
    with_action::<2>,
    with_action::<3>,
    with_action::<4>,
    with_action::<5>,
    with_action::<6>,
];

fn name_and_count(signature: &str) -> PyResult<(Symbol, usize)> {
    let key = signature.parse::<Term>().map_err(raise)?.key().filter(|key| !key.name.name().contains('.'));
    let key = key.ok_or_else(|| {
        raise(Problem::new(format!("`{signature}` must be a literal with no dot, such as `shoot(Who)`")))
    })?;
    Ok((key.name, key.arity as usize))
}

#[pyclass(frozen, module = "cunning")]
pub struct Plans(Program<Deeds>);

#[pyclass(module = "cunning")]
pub struct PlansAgent(Agent<Deeds>);

#[pymethods]
impl Plans {
    #[new]
    #[pyo3(signature = (source, *, percepts = Vec::new(), actions = Vec::new()))]
    fn new(py: Python<'_>, source: Text, percepts: Vec<String>, actions: Vec<String>) -> PyResult<Plans> {
        let mut words = Words::new().closed();
        for signature in percepts {
            name_and_count(&signature)?;
            words = words.percept(&signature, "");
        }
        for signature in actions {
            let (name, count) = name_and_count(&signature)?;
            let too_many = || {
                raise(Problem::new(format!(
                    "`{signature}` has more than {} arguments",
                    WITH_ACTION.len() - 1
                )))
            };
            words = WITH_ACTION.get(count).ok_or_else(too_many)?(words, &signature, name);
        }
        let program = Program::compile(&[source.read("plans.asl")?], &words).map_err(raise)?;
        warn(py, program.warnings())?;
        Ok(Plans(program))
    }

    #[pyo3(signature = (seed = 1, *, name = "me", explains = false))]
    fn start(&self, seed: u64, name: &str, explains: bool) -> PlansAgent {
        let mut agent = self.0.start(name, Seed(seed));
        agent.explains = explains;
        PlansAgent(agent)
    }
}

#[pymethods]
impl PlansAgent {
    fn perceive(&mut self, percepts: Vec<Bound<'_, PyAny>>) -> PyResult<()> {
        let percepts =
            percepts.iter().map(|percept| term_of(percept, str::parse)).collect::<PyResult<Vec<_>>>()?;
        self.0.perceive(percepts).map_err(raise)
    }

    fn adopt(&mut self, goal: &Bound<'_, PyAny>) -> PyResult<()> {
        self.0.adopt(term_of(goal, str::parse)?).map_err(raise)
    }

    #[pyo3(signature = (seconds, budget = 1000))]
    fn think<'py>(
        &mut self,
        py: Python<'py>,
        seconds: f64,
        budget: u32,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        let (time, mut deeds) = (duration(seconds)?, Deeds(Vec::new()));
        self.0.think(time, budget, &mut deeds).map_err(raise)?;
        self.0.drain_entered().for_each(drop);
        for output in self.0.drain_output() {
            match output {
                Output::Warning(problem) => warn(py, &[problem])?,
                Output::Line(line) => _ = py.import("builtins")?.call_method1("print", (line,))?,
                _ => {}
            }
        }
        deeds.0.iter().map(|(name, arguments)| literal(py, name.name(), arguments)).collect()
    }

    #[getter]
    fn beliefs<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        self.0.beliefs().map(|belief| to_python(py, belief)).collect()
    }

    fn decisions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.drain_decisions().collect::<Vec<_>>())
    }
}
