//! A `cunning.Vocabulary` as the runtime's: each word's declaration, bound to its Python function.

use std::sync::Arc;

use cunning_runtime::{
    ActionCall, Binding, Directory, HostDeclaration, In, Misfit, Phase, Problem, Progress, Role, Strictness,
    Term, Type, Verdict, Vocabulary, answer, from_term,
};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyString, PyTuple};

use crate::actions::{phase_to_python, progress};
use crate::callbacks::{Callback, World};
use crate::convert::{class, raise};
use crate::terms::Spelling::Shared;
use crate::terms::count_in_all;
use crate::values::{all_to_python, to_python, typed};

/// A generator that never ends must not take all the memory.
const MOST_ANSWERS: usize = 100_000;

#[derive(FromPyObject)]
struct Word<'py> {
    /// As a manifest has it.
    json: String,
    function: Option<Bound<'py, PyAny>>,
    /// The types of a query's inputs, where `term` takes any.
    inputs: Vec<String>,
}

/// The name and the arguments of a signature such as `shoot(Who)`.
#[pyfunction]
pub fn split_signature(signature: &str) -> PyResult<(String, Vec<String>)> {
    let literal: Term = signature.parse().map_err(raise)?;
    let key = literal.key().ok_or_else(|| {
        raise(Problem::new(format!("`{signature}` must be a literal with no dot, such as `shoot(Who)`")))
    })?;
    let name = format!("{}{}", if key.negated { "~" } else { "" }, key.name);
    Ok((name, literal.arguments().iter().map(Term::to_string).collect()))
}

pub fn declaration(json: &str) -> PyResult<HostDeclaration> {
    serde_json::from_str(json).map_err(|error| raise(Problem::new(format!("this word is unsound: {error}"))))
}

pub fn strictness(name: &str) -> PyResult<Strictness> {
    match name {
        "lenient" => Ok(Strictness::Lenient),
        "misspellings" => Ok(Strictness::Misspellings),
        "closed" => Ok(Strictness::Closed),
        _ => Err(PyValueError::new_err(format!("`{name}` is not lenient, misspellings or closed"))),
    }
}

/// Its functions are added to `functions`, which each call lends back.
pub fn bind(given: &Bound<'_, PyAny>, functions: &Bound<'_, PyList>) -> PyResult<Vocabulary<In<World>>> {
    if !given.is_instance(&class(given.py(), "Vocabulary")?)? {
        return Err(PyTypeError::new_err(format!("the words must be a Vocabulary, not {given:?}")));
    }
    let keep = |word: &str, function: Bound<'_, PyAny>| {
        functions.append(function).map(|()| Callback { index: functions.len() - 1, word: word.to_owned() })
    };
    let mut vocabulary = Vocabulary::<In<World>>::new()
        .strictness(strictness(&given.getattr("strictness")?.extract::<String>()?)?);
    if let Some(find) = given.getattr("_senses")?.extract()? {
        vocabulary = crate::senses::declare(vocabulary, keep("senses", find)?);
    }
    for Word { json, function, inputs } in given.getattr("_words")?.extract::<Vec<Word>>()? {
        let word = declaration(&json)?;
        let callback = function.map(|function| keep(&word.name, function)).transpose()?;
        let binding = callback.map_or(Binding::None, |callback| binding(&word, &inputs, callback));
        vocabulary.declare(word, binding).map_err(raise)?;
    }
    let Some(namer) = given.getattr("_namer")?.extract()? else { return Ok(vocabulary) };
    let namer = keep("naming", namer)?;
    Ok(vocabulary.naming(move |me, handle| {
        let read = |name: &Bound<'_, PyAny>| name.extract().map_err(|_| misfit(&namer, "a string", name));
        let name = namer.call(me, |py| Ok(vec![to_python(py, handle)?]), read);
        name.unwrap_or_else(|| Directory::EMPTY.describe(handle))
    }))
}

fn type_named(name: &str) -> Option<Type> {
    Type::ALL.into_iter().find(|kind| kind.to_string() == name)
}

fn misfit(callback: &Callback, expected: &str, given: &Bound<'_, PyAny>) -> PyErr {
    PyTypeError::new_err(format!("`{}` must give {expected}, not {given:?}", callback.word))
}

/// A function that raises gives an unset value, has no answers, or fails.
fn binding(word: &HostDeclaration, inputs: &[String], callback: Callback) -> Binding<In<World>> {
    match word.role {
        Role::Fact | Role::Function => {
            let kind = word.gives.as_deref().and_then(type_named).unwrap_or(Type::Number);
            Binding::Read(Arc::new(move |me, values| {
                let read = |value: &Bound<'_, PyAny>| {
                    typed(value, kind).ok_or_else(|| misfit(&callback, &format!("a {kind}"), value))
                };
                callback.call(me, |py| all_to_python(py, values), read).unwrap_or(kind.unset())
            }))
        }
        Role::Query | Role::Percept => asking(word, inputs, callback),
        Role::Deed => Binding::DoWithTerms(Arc::new(move |me, terms| {
            let read = |done: &Bound<'_, PyAny>| {
                done.extract::<Option<bool>>().map_err(|_| misfit(&callback, "a boolean or None", done))
            };
            Ok(match callback.call(me, |py| Shared.all_to_python(py, terms), read) {
                Some(None | Some(true)) => Verdict::Done,
                _ => Verdict::Refused,
            })
        })),
        role if role.is_node() => crate::nodes::binding(callback),
        _ if word.runs => Binding::Run(Arc::new(move |me, values, call| {
            let read = |given: &Bound<'_, PyAny>| match call.phase {
                Phase::Cancel => Ok(Progress::Failed),
                _ => progress(given)?.ok_or_else(|| misfit(&callback, "a Progress", given)),
            };
            callback
                .call(me, |py| Ok([vec![action_call(py, call)?], all_to_python(py, values)?].concat()), read)
                .unwrap_or(Progress::Failed)
        })),
        _ => Binding::Do(Arc::new(move |me, values| {
            callback.call(me, |py| all_to_python(py, values), |_| Ok(()));
        })),
    }
}

fn asking(word: &HostDeclaration, inputs: &[String], callback: Callback) -> Binding<In<World>> {
    let inputs: Vec<Option<Type>> = inputs.iter().map(|name| type_named(name)).collect();
    let outputs = word.parameters.len().saturating_sub(inputs.len());
    Binding::Ask(Arc::new(move |me, terms| {
        let read = |(index, (term, kind)): (usize, (&Term, &Option<Type>))| {
            kind.map(|kind| from_term(term, kind).map_err(|expected| (index, expected))).transpose()
        };
        let values = terms.iter().zip(&inputs).enumerate().map(read).collect::<Result<Vec<_>, Misfit>>()?;
        let found = callback.call(
            me,
            |py| {
                let given = terms.iter().zip(values);
                given
                    .map(|(term, value)| {
                        value.map_or_else(|| Shared.to_python(py, term), |it| to_python(py, it))
                    })
                    .collect()
            },
            |rows| answers(&callback, rows, outputs),
        );
        Ok(found.unwrap_or_default())
    }))
}

/// With no output the function says whether it holds, and with one each answer is that value.
fn answers(callback: &Callback, rows: &Bound<'_, PyAny>, outputs: usize) -> PyResult<Vec<Term>> {
    if outputs == 0 {
        let holds = rows.extract::<bool>().map_err(|_| misfit(callback, "a boolean", rows))?;
        return Ok(holds.then(|| answer([])).into_iter().collect());
    }
    let each = rows.try_iter().ok().filter(|_| !rows.is_instance_of::<PyString>());
    let each = each.ok_or_else(|| misfit(callback, "an iterable of answers", rows))?;
    let mut parts = 0;
    let mut term = |given: Bound<'_, PyAny>| {
        Shared.argument(&given).and_then(|term| count_in_all(term, &mut parts)).map_err(|error| {
            // What is past a limit is too large to quote.
            match error.is_instance_of::<PyValueError>(given.py()) {
                true => PyValueError::new_err(format!(
                    "`{}` gave an answer that does not fit: {}",
                    callback.word,
                    error.value(given.py())
                )),
                false => misfit(callback, "terms", &given),
            }
        })
    };
    let read = |(index, row): (usize, PyResult<Bound<'_, PyAny>>)| {
        let row = row?;
        match row.cast::<PyTuple>() {
            _ if index == MOST_ANSWERS => Err(PyValueError::new_err(format!(
                "`{}` has more than {MOST_ANSWERS} answers",
                callback.word
            ))),
            _ if outputs == 1 => Ok(answer([term(row.clone())?])),
            Ok(row) if row.len() == outputs => {
                Ok(answer(row.iter().map(&mut term).collect::<PyResult<Vec<_>>>()?))
            }
            _ => Err(misfit(callback, &format!("tuples of {outputs} values"), &row)),
        }
    };
    each.enumerate().map(read).collect()
}

fn action_call(py: Python<'_>, call: ActionCall) -> PyResult<Bound<'_, PyAny>> {
    class(py, "ActionCall")?.call1((call.id.0, phase_to_python(py, call.phase)?))
}
