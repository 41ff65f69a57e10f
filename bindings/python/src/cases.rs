use cunning_cases::{Feature, Learning, Schema};
use cunning_core::{Problem, Seed};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::{Text, entries, plain, raise};

#[pyclass(module = "cunning")]
pub struct CaseBase(cunning_cases::CaseBase<String>);

#[pyclass(frozen, module = "cunning")]
pub struct Recall {
    recall: cunning_cases::Recall,
    situation: Vec<f32>,
    #[pyo3(get)]
    solution: String,
}

#[pymethods]
impl Recall {
    #[getter]
    fn id(&self) -> u32 {
        self.recall.id.0
    }

    #[getter]
    fn distance(&self) -> f32 {
        self.recall.distance
    }
}

#[pymethods]
impl CaseBase {
    #[new]
    #[pyo3(signature = (features, cases, *, seed = 1, window = None, markers = "optimistic"))]
    fn new(
        features: &Bound<'_, PyDict>,
        cases: Vec<(Vec<f32>, String)>,
        seed: u64,
        window: Option<usize>,
        markers: &str,
    ) -> PyResult<CaseBase> {
        let feature = |(name, figures): (String, Bound<'_, PyAny>)| {
            let (least, most, weight) = figures.extract()?;
            Ok(Feature::new(&name, least..=most, weight))
        };
        let features = entries(Some(features))?.into_iter().map(feature).collect::<PyResult<Vec<_>>>()?;
        let mut learning = Learning::new(Seed(seed));
        (learning.window, learning.rule) = (window, markers.parse().map_err(raise)?);
        Ok(CaseBase(
            cunning_cases::CaseBase::new(Schema::new(features).map_err(raise)?, learning, cases)
                .map_err(raise)?,
        ))
    }

    fn retrieve(&self, situation: Vec<f32>) -> PyResult<Option<Recall>> {
        self.check(&situation)?;
        let found =
            self.0.retrieve(&situation).and_then(|recall| Some((recall, self.0.reuse(recall)?.clone())));
        Ok(found.map(|(recall, solution)| Recall { recall, situation, solution }))
    }

    fn revise(&mut self, recall: &Recall, reward: f64) -> PyResult<()> {
        self.check(&recall.situation)?;
        self.0.revise(recall.recall, &recall.situation, finite(reward)?);
        Ok(())
    }

    fn retain(&mut self, situation: Vec<f32>, solution: String, reward: f64) -> PyResult<Option<u32>> {
        self.check(&situation)?;
        Ok(self.0.retain(&situation, solution, finite(reward)?).map(|id| id.0))
    }

    fn explain<'py>(&self, py: Python<'py>, recall: &Recall) -> PyResult<Bound<'py, PyAny>> {
        self.check(&recall.situation)?;
        plain(py, &self.0.explain(&recall.situation, recall.recall, |solution| (solution.clone(), None)))
    }

    fn to_csv(&self) -> PyResult<String> {
        let mut bytes = Vec::new();
        self.0.write_csv(&mut bytes)?;
        Ok(String::from_utf8(bytes)?)
    }

    fn load_csv(&mut self, source: Text) -> PyResult<()> {
        self.0.replace_from_csv(&source.read("cases.csv")?).map_err(raise)
    }

    fn __len__(&self) -> usize {
        self.0.cases().len()
    }
}

impl CaseBase {
    fn check(&self, situation: &[f32]) -> PyResult<()> {
        let count = self.0.schema().features().len();
        if situation.len() != count {
            return Err(raise(Problem::new(format!(
                "a situation has {count} features, not {}",
                situation.len()
            ))));
        }
        situation.iter().try_for_each(|&value| finite(value.into()).map(drop))
    }
}

fn finite(number: f64) -> PyResult<f64> {
    number
        .is_finite()
        .then_some(number)
        .ok_or_else(|| raise(Problem::new(format!("{number} is not a finite number"))))
}
