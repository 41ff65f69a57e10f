//! A game's own nodes of a behaviour tree, as Python functions.

use std::cell::RefCell;
use std::sync::Arc;

use cunning_runtime::{Binding, In, NodeCall, NodeOrder, NodeStatus, Phase, Role, Type, declare_node};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::actions::{phase_to_python, progress};
use crate::callbacks::{Callback, World};
use crate::convert::{class, raise};
use crate::values::{inferred, to_python};

/// The name and the ports of a signature, as a manifest's JSON.
#[pyfunction]
pub fn split_node_signature(signature: &str) -> PyResult<(String, String)> {
    let word = declare_node(Role::Leaf, signature, "").map_err(raise)?;
    Ok((word.name, serde_json::json!(word.parameters).to_string()))
}

/// A node whose function raises fails.
pub fn binding(callback: Callback) -> Binding<In<World>> {
    Binding::Node(Arc::new(move |me, call| {
        let (call, lent) = (RefCell::new(call), RefCell::new(None));
        let read = |order: &Bound<'_, PyAny>| {
            let lent: Py<PyAny> = lent.take().expect("the function was given it");
            take_back(&mut call.borrow_mut(), lent.bind(order.py()))?;
            order_of(order, &call.borrow(), &callback.word)
        };
        let order = callback.call(
            me,
            |py| {
                lend(py, &call.borrow())
                    .inspect(|it| _ = lent.replace(Some(it.clone().unbind())))
                    .map(|it| vec![it])
            },
            read,
        );
        order.unwrap_or(NodeOrder::Answer(NodeStatus::Failure))
    }))
}

fn status_to_python(py: Python<'_>, status: NodeStatus) -> PyResult<Bound<'_, PyAny>> {
    class(py, "NodeStatus")?.getattr(status.name().to_uppercase())
}

fn lend<'py>(py: Python<'py>, call: &NodeCall<'_>) -> PyResult<Bound<'py, PyAny>> {
    let ports = PyDict::new(py);
    for (port, value) in call.ports.iter().zip(&*call.values) {
        value.map_or(Ok(()), |value| ports.set_item(&port.name, to_python(py, value)?))?;
    }
    let (child, answer) = call.child.unzip();
    let answer = answer.map(|status| status_to_python(py, status)).transpose()?;
    let (id, phase, now) =
        (call.action.id.0, phase_to_python(py, call.action.phase)?, call.now.as_secs_f64());
    class(py, "NodeCall")?.call1((
        id,
        phase,
        call.label.as_str(),
        now,
        call.children,
        child,
        answer,
        call.memory,
        ports,
    ))
}

fn take_back(call: &mut NodeCall<'_>, lent: &Bound<'_, PyAny>) -> PyResult<()> {
    call.memory = lent.getattr("memory")?.extract()?;
    for (name, given) in lent.getattr("outputs")?.cast::<PyDict>()? {
        let name: String = name.extract()?;
        let port = call.ports.iter().find(|port| port.name == name);
        let declared =
            Type::ALL.into_iter().find(|kind| port.is_some_and(|port| port.kind == kind.to_string()));
        if !call.set(&name, inferred(&name, &given, declared)?) && call.action.phase != Phase::Cancel {
            return Err(PyValueError::new_err(format!("`{}` has no output `{name}`", call.label)));
        }
    }
    Ok(())
}

fn order_of(given: &Bound<'_, PyAny>, call: &NodeCall<'_>, word: &str) -> PyResult<NodeOrder> {
    let py = given.py();
    let refusal = |expected| PyTypeError::new_err(format!("`{word}` must give {expected}, not {given:?}"));
    let child = || given.getattr("child")?.extract();
    match call.children {
        _ if call.action.phase == Phase::Cancel => Ok(NodeOrder::Answer(NodeStatus::Failure)),
        0 => progress(given)?.map(|it| NodeOrder::Answer(it.into())).ok_or_else(|| refusal("a Progress")),
        _ if given.is_instance(&class(py, "TickChild")?)? => child().map(NodeOrder::Tick),
        _ if given.is_instance(&class(py, "HaltChild")?)? => child().map(NodeOrder::Halt),
        _ => {
            let status =
                NodeStatus::ALL.into_iter().find(|&it| status_to_python(py, it).is_ok_and(|it| it.is(given)));
            status.map(NodeOrder::Answer).ok_or_else(|| refusal("a TickChild, a HaltChild or a NodeStatus"))
        }
    }
}
