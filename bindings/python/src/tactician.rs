use std::collections::BTreeMap;

use cunning_core::Seed;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::raise;
use crate::values::calls_to_python;

#[pyclass(module = "cunning")]
pub struct Tactician(cunning_deathmatch::Tactician);

#[pymethods]
impl Tactician {
    #[new]
    fn new(brain: &str, seed: u64, memory: Option<&[u8]>) -> PyResult<Tactician> {
        cunning_deathmatch::Tactician::new(brain, Seed(seed), memory).map(Tactician).map_err(raise)
    }

    fn think<'py>(
        &mut self,
        py: Python<'py>,
        seconds: f32,
        frags: i32,
        damage: f32,
        facts: BTreeMap<String, f64>,
    ) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        calls_to_python(py, self.0.think(seconds, frags, damage, facts).map_err(raise)?)
    }

    fn memory(&self) -> Option<Vec<u8>> {
        self.0.memory()
    }
}
