//! Errors, files, times and plain data, between the two languages.

use std::ffi::CString;
use std::path::PathBuf;
use std::time::Duration;

use cunning_core::{Problem, Problems, Source};
use pyo3::exceptions::{PyException, PyUserWarning, PyValueError};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyDict;

pyo3::create_exception!(cunning, Error, PyException, "Bad input, with its file and line if it has them.");

pub fn raise(problems: impl Into<Problems>) -> PyErr {
    Error::new_err(problems.into().to_string())
}

pub fn warn(py: Python<'_>, warnings: &[Problem]) -> PyResult<()> {
    warn_from(py, warnings, 1)
}

/// `level` counts Python's frames up to the user's, whose line the warning names.
pub fn warn_from(py: Python<'_>, warnings: &[Problem], level: i32) -> PyResult<()> {
    let category = py.get_type::<PyUserWarning>();
    warnings
        .iter()
        .try_for_each(|warning| PyErr::warn(py, &category, &CString::new(warning.to_string())?, level))
}

/// A brain's text, or the path of its file.
#[derive(FromPyObject)]
pub enum Text {
    Given(String),
    File(PathBuf),
}

impl Text {
    /// `name` is for one that has no file.
    pub fn read(self, name: &str) -> PyResult<Source> {
        match self {
            Text::Given(text) if text.len() as u64 > Source::MAX_BYTES => Err(raise(Problem::new(format!(
                "the text is larger than the limit of {} MiB",
                Source::MAX_BYTES >> 20
            )))),
            Text::Given(text) => Ok(Source::new(name, &text)),
            Text::File(path) => Source::read(path).map_err(raise),
        }
    }
}

pub fn duration(seconds: f64) -> PyResult<Duration> {
    Duration::try_from_secs_f64(seconds)
        .map_err(|_| PyValueError::new_err(format!("{seconds} is not a number of seconds")))
}

pub fn plain<'py>(py: Python<'py>, value: &impl serde::Serialize) -> PyResult<Bound<'py, PyAny>> {
    py.import("json")?.call_method1("loads", (serde_json::json!(value).to_string(),))
}

pub type Dict<'a, 'py> = Option<&'a Bound<'py, PyDict>>;

pub fn entries<'py>(dict: Dict<'_, 'py>) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    dict.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value))).collect()
}

/// One of the classes that the package defines in Python.
pub fn class<'py>(py: Python<'py>, name: &str) -> PyResult<Bound<'py, PyAny>> {
    static PACKAGE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    PACKAGE.get_or_try_init(py, || py.import("cunning").map(Bound::unbind))?.bind(py).getattr(name)
}
