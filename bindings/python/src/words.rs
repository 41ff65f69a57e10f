//! The facts, actions and events that a Python host gives to charts and weights.
//! Facts are stored and actions are collected, so no Python runs inside a step.

use cunning_core::Problem;
use cunning_expr::{Handle, Host, Text, Type, Value, Vocabulary};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyDict, PyString, PyTuple, PyType};

use crate::convert::raise;

pub type Dict<'a, 'py> = Option<&'a Bound<'py, PyDict>>;

#[derive(Clone, Default)]
pub struct Body {
    facts: Vec<(String, Value)>,
    calls: Vec<(String, Vec<Value>)>,
}

impl Host for Body {
    type Context<'a> = Body;
}

pub fn entries<'py>(dict: Dict<'_, 'py>) -> PyResult<Vec<(String, Bound<'py, PyAny>)>> {
    dict.into_iter().flatten().map(|(name, value)| Ok((name.extract()?, value))).collect()
}

/// A value of the type that a word was declared with.
pub fn value_of(name: &str, given: &Bound<'_, PyAny>, kind: Type) -> PyResult<Value> {
    let value = match kind {
        Type::Boolean => given.extract::<bool>().map(Value::from),
        Type::Text => given.extract::<String>().map(|text| text.as_str().into()),
        Type::Vector => given.extract::<[f32; 3]>().map(Value::from),
        Type::Handle => given.extract::<Option<u64>>().map(|id| id.map(Handle).into()),
        _ => given.extract::<f64>().map(Value::from),
    };
    value.map_err(|_| PyTypeError::new_err(format!("`{name}` must be a {kind}, not {given:?}")))
}

pub fn to_python(py: Python<'_>, value: Value) -> PyResult<Bound<'_, PyAny>> {
    match value {
        Value::Number(number) => number.into_bound_py_any(py),
        Value::Boolean(truth) => truth.into_bound_py_any(py),
        Value::Text(text) => text.as_str().into_bound_py_any(py),
        Value::Vector([x, y, z]) => (x, y, z).into_bound_py_any(py),
        Value::Handle(handle) => handle.map(|handle| handle.0).into_bound_py_any(py),
        other => other.to_string().into_bound_py_any(py),
    }
}

/// Each call as its name and then its arguments.
pub fn calls_to_python(
    py: Python<'_>,
    calls: Vec<(String, Vec<Value>)>,
) -> PyResult<Vec<Bound<'_, PyTuple>>> {
    let call = |(name, arguments): (String, Vec<Value>)| {
        let parts = [name.into_bound_py_any(py)]
            .into_iter()
            .chain(arguments.into_iter().map(|value| to_python(py, value)));
        PyTuple::new(py, parts.collect::<PyResult<Vec<_>>>()?)
    };
    calls.into_iter().map(call).collect()
}

fn parameters(declared: &Bound<'_, PyAny>) -> PyResult<Vec<(String, Type)>> {
    let typed = |(name, class): (String, Bound<'_, PyAny>)| {
        let kind = match class.cast::<PyType>()?.name()?.to_cow()?.as_ref() {
            "float" | "int" => Type::Number,
            "bool" => Type::Boolean,
            "str" => Type::Text,
            "tuple" => Type::Vector,
            "object" => Type::Handle,
            other => {
                return Err(PyTypeError::new_err(format!(
                    "`{name}` must be a float, bool, str, tuple or object, not a {other}"
                )));
            }
        };
        Ok((name, kind))
    };
    entries(Some(declared.cast()?))?.into_iter().map(typed).collect()
}

/// The vocabulary, and a body with the facts' first values, which also give their types.
pub fn declare(facts: Dict, actions: Dict, events: Dict) -> PyResult<(Vocabulary<Body>, Body)> {
    let (mut words, mut body) = (Vocabulary::<Body>::new(), Body::default());
    for (index, (name, first)) in entries(facts)?.into_iter().enumerate() {
        fn fact<T: cunning_expr::Typed>(
            words: Vocabulary<Body>,
            name: &str,
            index: usize,
        ) -> Vocabulary<Body> {
            words.fact(name, "", move |body| T::from_value(body.facts[index].1))
        }
        let kind;
        (words, kind) = match &first {
            first if first.is_instance_of::<PyBool>() => (fact::<bool>(words, &name, index), Type::Boolean),
            first if first.is_instance_of::<PyString>() => (fact::<Text>(words, &name, index), Type::Text),
            first if first.is_instance_of::<PyTuple>() => {
                (fact::<[f32; 3]>(words, &name, index), Type::Vector)
            }
            first if first.is_none() => (fact::<Option<Handle>>(words, &name, index), Type::Handle),
            _ => (fact::<f64>(words, &name, index), Type::Number),
        };
        body.facts.push((name.clone(), value_of(&name, &first, kind)?));
    }
    for (name, declared) in entries(actions)? {
        let collect = {
            let name = name.clone();
            move |body: &mut Body, values: &[Value]| body.calls.push((name.clone(), values.to_vec()))
        };
        words = words.untyped_action(&name, parameters(&declared)?, collect).map_err(raise)?;
    }
    for (name, declared) in entries(events)? {
        let data = parameters(&declared)?;
        words = words.event(
            &name,
            &data.iter().map(|(name, kind)| (name.as_str(), *kind)).collect::<Vec<_>>(),
            "",
        );
    }
    Ok((words, body))
}

impl Body {
    /// Changes all of these facts, or after an error none.
    pub fn learn(&mut self, facts: Dict) -> PyResult<()> {
        let mut changes = Vec::new();
        for (name, given) in entries(facts)? {
            let unknown = || {
                raise(
                    Problem::new(format!("there is no fact `{name}`"))
                        .suggesting(&name, self.facts.iter().map(|fact| &fact.0)),
                )
            };
            let index = self.facts.iter().position(|fact| fact.0 == name).ok_or_else(unknown)?;
            changes.push((index, value_of(&name, &given, self.facts[index].1.kind())?));
        }
        changes.into_iter().for_each(|(index, value)| self.facts[index].1 = value);
        Ok(())
    }

    pub fn take_calls<'py>(&mut self, py: Python<'py>) -> PyResult<Vec<Bound<'py, PyTuple>>> {
        calls_to_python(py, std::mem::take(&mut self.calls))
    }
}
