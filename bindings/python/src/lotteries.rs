use std::sync::Arc;

use cunning_core::Seed;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Text, plain, raise, warn};
use crate::words::{Body, Dict, declare};

#[pyclass(frozen, module = "cunning")]
pub struct Weights(Arc<cunning_lottery::Weights<Body>>, Body);

#[pyclass(module = "cunning")]
pub struct Chooser {
    weights: Arc<cunning_lottery::Weights<Body>>,
    chooser: cunning_lottery::Chooser,
    body: Body,
}

#[pymethods]
impl Weights {
    #[new]
    #[pyo3(signature = (source, *, facts = None))]
    fn new(py: Python<'_>, source: Text, facts: Dict) -> PyResult<Weights> {
        let (words, body) = declare(facts, None, None)?;
        let weights =
            cunning_lottery::Weights::compile(&source.read("weights.toml")?, &words).map_err(raise)?;
        warn(py, weights.warnings())?;
        Ok(Weights(Arc::new(weights), body))
    }

    #[pyo3(signature = (seed = 1, *, level = 0.0, explains = false))]
    fn start(&self, seed: u64, level: f64, explains: bool) -> Chooser {
        let mut chooser = cunning_lottery::Chooser::new(Seed(seed), level);
        chooser.explains = explains;
        Chooser { weights: self.0.clone(), chooser, body: self.1.clone() }
    }
}

#[pymethods]
impl Chooser {
    #[pyo3(signature = (lottery, /, **facts))]
    fn choose(&mut self, lottery: &str, facts: Option<&Bound<'_, PyDict>>) -> PyResult<Option<&str>> {
        let lottery = self.weights.lottery(lottery).map_err(raise)?;
        self.body.learn(facts)?;
        Ok(lottery.choose(&mut self.chooser, &self.body))
    }

    fn tell(&mut self, event: &str) {
        self.weights.tell(&mut self.chooser, event);
    }

    fn decisions<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.chooser.drain_draws().map(|draw| draw.decision()).collect::<Vec<_>>())
    }
}
