//! What brains say, as the classes of `python/cunning/_reports.py`.

use std::collections::BTreeMap;

use cunning_logic::prolog::text_of;
use cunning_runtime::{Item, Output, Problem, ReloadReport, Reply, ReplyStatus, Report, Severity};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::convert::{class, plain};
use crate::terms::Spelling::Shared;
use crate::values::to_python;

pub fn report<'py>(py: Python<'py>, report: &Report) -> PyResult<Bound<'py, PyAny>> {
    let (name, own) = match &report.output {
        Output::Printed(line) => ("Printed", (line,).into_pyobject(py)?),
        Output::Logged(place, line) => ("Logged", (line, &*place.file, place.line).into_pyobject(py)?),
        Output::Problem(it) => ("ProblemFound", (problem(py, it)?,).into_pyobject(py)?),
        Output::Refused(it) => ("Refused", (problem(py, it)?,).into_pyobject(py)?),
        Output::Fault(it) => ("Faulted", (problem(py, it)?,).into_pyobject(py)?),
        Output::Reloaded(_, it) => ("Reloaded", (reload_report(py, it)?,).into_pyobject(py)?),
        Output::Reply(it) => ("Served", (reply(py, it)?,).into_pyobject(py)?),
        Output::Decided(decision) => ("Decided", (plain(py, decision)?,).into_pyobject(py)?),
        Output::Entered(element) => ("Entered", (plain(py, element)?,).into_pyobject(py)?),
        _ => ("Report", PyTuple::empty(py)),
    };
    let common = (to_python(py, report.agent)?, &*report.about, report.to_string()).into_pyobject(py)?;
    class(py, name)?.call1(PyTuple::new(py, common.iter().chain(own).collect::<Vec<_>>())?)
}

pub fn problem<'py>(py: Python<'py>, problem: &Problem) -> PyResult<Bound<'py, PyAny>> {
    let (line, column) = problem.excerpt.as_ref().map(|excerpt| (excerpt.line, excerpt.column)).unzip();
    let Problem { message, file, help, .. } = problem;
    let is_warning = problem.severity == Severity::Warning;
    class(py, "Problem")?.call1((message, file, line, column, help, is_warning, problem.to_string()))
}

pub fn reload_report<'py>(py: Python<'py>, report: &ReloadReport) -> PyResult<Bound<'py, PyAny>> {
    let counts = |items: &BTreeMap<Item, u32>| {
        let counts = items.iter().map(|(item, &agents)| ((item.kind, item.name.as_str()), agents));
        counts.collect::<BTreeMap<_, _>>().into_bound_py_any(py)
    };
    let fields =
        (counts(&report.kept)?, counts(&report.restarted)?, counts(&report.dropped)?, report.to_string());
    class(py, "ReloadReport")?.call1(fields)
}

pub fn reply<'py>(py: Python<'py>, reply: &Reply) -> PyResult<Bound<'py, PyAny>> {
    let (status, result) = match &reply.status {
        ReplyStatus::Done(result) | ReplyStatus::Served(result) => {
            ("done", Some(Shared.to_python(py, result)?))
        }
        ReplyStatus::Failed => ("failed", None),
        ReplyStatus::Waiting => ("waiting", None),
    };
    class(py, "Reply")?.call1((text_of(reply.who), reply.spelt(), status, result))
}
