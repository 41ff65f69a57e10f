//! Terms as Python values: a number, an atom as a string, a list, and a literal as a tuple that starts with its name.

use cunning_core::Problem;
use cunning_logic::machine::Form;
use cunning_logic::{IntoTerms, Symbol, Term};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::convert::raise;

const DEEPEST: u32 = 64;
const MOST_PARTS: u32 = 1_000_000;

struct Arguments(Vec<Term>);

impl IntoTerms for Arguments {
    const COUNT: usize = 0;

    fn into_terms(self) -> impl Iterator<Item = Term> {
        self.0.into_iter()
    }
}

/// A string that stands alone is source text for `parse`. One inside a tuple or a list is an atom, whatever it holds.
pub fn term_of(given: &Bound<'_, PyAny>, parse: impl Fn(&str) -> Result<Term, Problem>) -> PyResult<Term> {
    match given.extract::<String>() {
        Ok(text) => parse(&text).map_err(raise),
        Err(_) => build(given, 0, &mut 0),
    }
}

fn build(given: &Bound<'_, PyAny>, depth: u32, parts: &mut u32) -> PyResult<Term> {
    *parts += 1;
    if depth > DEEPEST || *parts > MOST_PARTS {
        return Err(PyValueError::new_err(format!(
            "a term has at most {DEEPEST} levels and {MOST_PARTS} parts"
        )));
    }
    let mut inner = |items: Vec<Bound<'_, PyAny>>| {
        items.iter().map(|item| build(item, depth + 1, parts)).collect::<PyResult<Vec<_>>>()
    };
    if let Ok(tuple) = given.cast::<PyTuple>() {
        let name = tuple.get_item(0).and_then(|name| name.extract::<String>());
        let name =
            name.map_err(|_| PyTypeError::new_err(format!("{given} must start with its name, as a string")))?;
        Ok(Term::literal(Symbol::new(&name), Arguments(inner(tuple.iter().skip(1).collect())?)))
    } else if let Ok(list) = given.cast::<PyList>() {
        Ok(Term::list(inner(list.iter().collect())?))
    } else if let Ok(name) = given.extract::<String>() {
        Ok(Term::Atom(Symbol::new(&name)))
    } else if let Ok(truth) = given.extract::<bool>() {
        Ok(Term::Atom(Symbol::new(&truth.to_string())))
    } else {
        let number = given.extract::<f64>().ok().filter(|number| number.is_finite());
        number.map(Term::Number).ok_or_else(|| {
            PyTypeError::new_err(format!("{given:?} is not a finite number, a string, a list or a tuple"))
        })
    }
}

/// What has no Python form, such as a variable, is given as its source text.
pub fn to_python<'py>(py: Python<'py>, term: &Term) -> PyResult<Bound<'py, PyAny>> {
    let each = |terms: &mut dyn Iterator<Item = &Term>| {
        terms.map(|term| to_python(py, term)).collect::<PyResult<Vec<_>>>()
    };
    match (term.number(), term.as_text(), term.name()) {
        (Some(number), ..) if number.fract() == 0.0 && number.abs() < 1e15 => {
            (number as i64).into_bound_py_any(py)
        }
        (Some(number), ..) => number.into_bound_py_any(py),
        (_, Some(text), _) => text.into_bound_py_any(py),
        _ if term.is_list() => each(&mut term.items())?.into_bound_py_any(py),
        (.., Some(name)) if term.arguments().is_empty() => name.name().into_bound_py_any(py),
        (.., Some(name)) if term.form() == Some(Form::Plain) => {
            literal(py, name.name(), term.arguments())?.into_bound_py_any(py)
        }
        _ => term.to_string().into_bound_py_any(py),
    }
}

pub fn literal<'py>(py: Python<'py>, name: &str, arguments: &[Term]) -> PyResult<Bound<'py, PyTuple>> {
    let parts =
        [name.into_bound_py_any(py)].into_iter().chain(arguments.iter().map(|term| to_python(py, term)));
    PyTuple::new(py, parts.collect::<PyResult<Vec<_>>>()?)
}
