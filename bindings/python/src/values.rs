//! The values of expressions as Python values: a number, a boolean, a string, a vector or a handle.

use std::collections::HashMap;

use cunning_runtime::{Handle, Type, Value};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyMapping, PyString, PyTuple};

use crate::convert::class;

/// The value, if it is of this type.
pub fn typed(given: &Bound<'_, PyAny>, kind: Type) -> Option<Value> {
    match kind {
        Type::Boolean => given.extract::<bool>().ok().map(Value::from),
        Type::Text => given.extract::<String>().ok().map(|text| text.as_str().into()),
        Type::Vector => given.extract::<[f32; 3]>().ok().map(Value::from),
        Type::Handle => given.extract::<Option<u64>>().ok().map(|id| id.map(Handle).into()),
        _ => given.extract::<f64>().ok().map(Value::from),
    }
}

/// A value of the type that a word was declared with.
pub fn value_of(name: &str, given: &Bound<'_, PyAny>, kind: Type) -> PyResult<Value> {
    typed(given, kind)
        .ok_or_else(|| PyTypeError::new_err(format!("`{name}` must be a {kind}, not {given:?}")))
}

/// The same, but with no declaration its Python class gives its type.
pub fn inferred(name: &str, given: &Bound<'_, PyAny>, declared: Option<Type>) -> PyResult<Value> {
    let kind = match declared {
        Some(kind) => kind,
        None if given.extract::<bool>().is_ok() => Type::Boolean,
        None if given.is_instance_of::<PyString>() => Type::Text,
        None if given.is_instance_of::<PyTuple>() => Type::Vector,
        None if given.is_none() || is_handle(given)? => Type::Handle,
        None => Type::Number,
    };
    value_of(name, given, kind)
}

pub fn is_handle(given: &Bound<'_, PyAny>) -> PyResult<bool> {
    given.is_instance(&class(given.py(), "Handle")?)
}

pub fn to_python(py: Python<'_>, value: impl Into<Value>) -> PyResult<Bound<'_, PyAny>> {
    match value.into() {
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Boolean(truth) => truth.into_bound_py_any(py),
        Value::Text(text) => text.as_str().into_bound_py_any(py),
        Value::Vector([x, y, z]) => (x, y, z).into_bound_py_any(py),
        Value::Handle(None) => Ok(py.None().into_bound(py)),
        Value::Handle(Some(Handle(id))) => class(py, "Handle")?.call1((id,)),
        other => other.to_string().into_bound_py_any(py),
    }
}

pub fn all_to_python<'py>(py: Python<'py>, values: &[Value]) -> PyResult<Vec<Bound<'py, PyAny>>> {
    values.iter().map(|&value| to_python(py, value)).collect()
}

/// A name and then its arguments.
pub fn call<'py>(
    py: Python<'py>,
    name: &str,
    arguments: Vec<Bound<'py, PyAny>>,
) -> PyResult<Bound<'py, PyTuple>> {
    PyTuple::new(py, [vec![name.into_bound_py_any(py)?], arguments].concat())
}

pub fn calls_to_python(
    py: Python<'_>,
    calls: Vec<(String, Vec<Value>)>,
) -> PyResult<Vec<Bound<'_, PyTuple>>> {
    calls.iter().map(|(name, arguments)| call(py, name, all_to_python(py, arguments)?)).collect()
}

/// From a mapping that has the new handle for each that has changed, or `None` for an entity that is gone.
pub fn remapping(
    handles: Option<&Bound<'_, PyMapping>>,
) -> PyResult<impl Fn(Handle) -> Option<Handle> + use<>> {
    let pairs: Vec<(u64, Option<u64>)> =
        handles.map_or(Ok(Vec::new()), |handles| handles.items()?.extract())?;
    let changed: HashMap<_, _> = pairs.into_iter().collect();
    Ok(move |old: Handle| changed.get(&old.0).map_or(Some(old), |new| new.map(Handle)))
}
