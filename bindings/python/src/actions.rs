//! The phase and the progress of an action that takes time, as Python's enums.

use cunning_runtime::{Phase, Progress};
use pyo3::prelude::*;

use crate::convert::class;

pub fn phase_to_python(py: Python<'_>, phase: Phase) -> PyResult<Bound<'_, PyAny>> {
    let phase = match phase {
        Phase::Start => "START",
        Phase::Continue => "CONTINUE",
        Phase::Cancel => "CANCEL",
    };
    class(py, "Phase")?.getattr(phase)
}

pub fn progress(given: &Bound<'_, PyAny>) -> PyResult<Option<Progress>> {
    let members = class(given.py(), "Progress")?;
    let all =
        [("RUNNING", Progress::Running), ("SUCCEEDED", Progress::Succeeded), ("FAILED", Progress::Failed)];
    Ok(all.into_iter().find(|(name, _)| members.getattr(*name).is_ok_and(|it| it.is(given))).map(|it| it.1))
}
