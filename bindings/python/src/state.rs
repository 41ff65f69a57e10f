//! What Python can read of one brain. `view` and `doing` serve any engine, so a new one needs nothing here.

use cunning_runtime::{
    CasesInstance, CentresInstance, ChartInstance, Directory, PlansInstance, Problem, Runner, TreeInstance,
};
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{class, plain, raise};
use crate::reports::problem;
use crate::terms::Spelling;
use crate::values::{all_to_python, to_python};

/// It holds a copy, so that it can be read while the runtime is in a call.
#[pyclass(frozen, module = "cunning")]
pub struct BrainState(pub Runner);

pub fn states(runner: &Runner) -> Vec<&str> {
    runner.instance_as::<ChartInstance>().into_iter().flat_map(ChartInstance::active_leaves).collect()
}

pub fn variable<'py>(py: Python<'py>, runner: &Runner, name: &str) -> PyResult<Bound<'py, PyAny>> {
    let value = runner.instance_as::<ChartInstance>().and_then(|chart| chart.variable(name));
    let value = value.or_else(|| runner.instance_as::<TreeInstance>()?.get(name));
    to_python(py, value.ok_or_else(|| raise(Problem::new(format!("there is no variable `{name}`"))))?)
}

pub fn beliefs<'py>(
    py: Python<'py>,
    runner: &Runner,
    spelling: Spelling,
) -> PyResult<Vec<Bound<'py, PyAny>>> {
    spelling
        .all_to_python(py, runner.instance_as::<PlansInstance>().into_iter().flat_map(PlansInstance::beliefs))
}

#[pymethods]
impl BrainState {
    #[getter]
    fn file(&self) -> &str {
        self.0.brain().name()
    }

    #[getter]
    fn engine(&self) -> &str {
        self.0.brain().engine().name
    }

    #[getter]
    fn doing(&self) -> Option<String> {
        self.0.doing()
    }

    #[getter]
    fn fault<'py>(&self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyAny>>> {
        self.0.fault().map(|fault| problem(py, fault)).transpose()
    }

    #[getter]
    fn running_actions<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let actions = self.0.running_actions().map(|action| {
            let arguments = PyTuple::new(py, all_to_python(py, &action.arguments)?)?;
            class(py, "RunningAction")?.call1((action.id.0, &action.name, arguments))
        });
        actions.collect()
    }

    fn view<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.debug_view(&|handle| Directory::EMPTY.describe(handle)))
    }

    #[getter]
    fn states(&self) -> Vec<&str> {
        states(&self.0)
    }

    fn is_in(&self, state: &str) -> bool {
        self.0.instance_as::<ChartInstance>().is_some_and(|chart| chart.is_in(state))
    }

    fn variable<'py>(&self, py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
        variable(py, &self.0, name)
    }

    #[getter]
    fn beliefs<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        beliefs(py, &self.0, Spelling::Shared)
    }

    #[getter]
    fn tuples<'py>(&self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>> {
        let tuples = self.0.instance_as::<CentresInstance>().map(CentresInstance::tuples);
        Spelling::Shared.all_to_python(py, tuples.iter().flatten())
    }

    fn to_csv(&self) -> PyResult<String> {
        let cases = self.0.instance_as::<CasesInstance>();
        let cases =
            cases.ok_or_else(|| raise(Problem::new("this brain holds no cases").in_file(self.file())))?;
        let mut bytes = Vec::new();
        cases.base().write_csv(&mut bytes)?;
        Ok(String::from_utf8(bytes)?)
    }
}
