//! Calls a game's Python functions from inside a step, and keeps what they raise until the step is over.

use std::cell::RefCell;

use cunning_core::host_failure;
use cunning_runtime::{Handle, Me};
use pyo3::exceptions::PyException;
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::values::to_python;

/// A crowd that shares a mistake makes it many times in one step.
const MOST_NOTED: usize = 8;

/// What one call on a runtime lends to its words.
pub struct World {
    functions: Py<PyList>,
    /// What functions are given for each handle. With none, they are given the handle.
    entities: Option<Py<PyAny>>,
    failures: RefCell<Failures>,
}

#[derive(Default)]
struct Failures {
    /// Each with where it was raised.
    noted: Vec<(PyErr, String)>,
    count: usize,
    /// Which of those was added last. Its brain gives its line only after the function has returned.
    last: usize,
}

/// A function, by its place in the runtime's list. Words hold no Python object, since the garbage collector could
/// not see it there.
pub struct Callback {
    pub index: usize,
    pub word: String,
}

impl Callback {
    /// Calls it with the agent and then these arguments, and reads what it returns. `None` if any of that raises.
    pub fn call<T>(
        &self,
        me: &Me<'_, World>,
        arguments: impl for<'py> FnOnce(Python<'py>) -> PyResult<Vec<Bound<'py, PyAny>>>,
        read: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<T>,
    ) -> Option<T> {
        Python::attach(|py| {
            let call = || {
                let agent = match &me.world.entities {
                    Some(entities) => entities.bind(py).get_item(me.id.0)?,
                    None => to_python(py, me.id)?,
                };
                let arguments = PyTuple::new(py, [vec![agent], arguments(py)?].concat())?;
                read(&me.world.functions.bind(py).get_item(self.index)?.call1(arguments)?)
            };
            let note = |error| {
                let place = format!("in `{}`, for the agent {}", self.word, me.id.0);
                me.world.failures.borrow_mut().add(py, error, place);
                host_failure::note(&self.word);
            };
            call().map_err(note).ok()
        })
    }
}

impl Failures {
    /// Ctrl+C and `sys.exit` go first, so that they are what is raised.
    fn add(&mut self, py: Python<'_>, error: PyErr, place: String) {
        self.place_last();
        self.last = if error.is_instance_of::<PyException>(py) { self.noted.len() } else { 0 };
        self.noted.insert(self.last, (error, place));
        self.noted.truncate(MOST_NOTED);
        self.count += 1;
    }

    fn place_last(&mut self) {
        if self.count > 0
            && let Some(at) = host_failure::take_place()
            && let Some((_, place)) = self.noted.get_mut(self.last)
        {
            *place += &format!(", at {}:{}", at.file, at.line);
        }
    }
}

impl World {
    pub fn new(functions: Py<PyList>, entities: Option<Py<PyAny>>) -> World {
        World { functions, entities, failures: RefCell::default() }
    }

    /// Calls a function that is about no agent. `None` if it raises.
    pub fn call(&self, function: &Callback, argument: Option<&Py<PyAny>>) -> Option<Py<PyAny>> {
        Python::attach(|py| {
            let call =
                || self.functions.bind(py).get_item(function.index)?.call1(PyTuple::new(py, argument)?);
            let note = |error| self.failures.borrow_mut().add(py, error, format!("in `{}`", function.word));
            call().map(Bound::unbind).map_err(note).ok()
        })
    }

    /// Calls a function with an agent's handle, and reads what it returns.
    pub fn call_with_handle(
        &self,
        function: &Callback,
        agent: Handle,
        read: impl FnOnce(&Bound<'_, PyAny>) -> PyResult<()>,
    ) {
        Python::attach(|py| {
            let call =
                || read(&self.functions.bind(py).get_item(function.index)?.call1((to_python(py, agent)?,))?);
            if let Err(error) = call() {
                let place = format!("in `{}`, for the agent {}", function.word, agent.0);
                self.failures.borrow_mut().add(py, error, place);
            }
        })
    }

    /// Raises the first exception of the call, with the others as its notes.
    pub fn raise_failures(self, py: Python<'_>) -> PyResult<()> {
        self.failures.borrow_mut().place_last();
        let Failures { noted, count, .. } = self.failures.into_inner();
        let Some(((first, place), others)) = noted.split_first() else { return Ok(()) };
        let others = others.iter().map(|(error, place)| format!("also {place}: {error}"));
        let rest = (count > noted.len()).then(|| format!("and {} more", count - noted.len()));
        for note in [place.clone()].into_iter().chain(others).chain(rest) {
            // An exception that takes no notes is still raised.
            _ = first.value(py).call_method1("add_note", (note,));
        }
        Err(first.clone_ref(py))
    }
}
