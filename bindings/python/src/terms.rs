//! Terms as Python values: a number, an atom as a string, a list, and a literal as a tuple that starts with its name.

use cunning_core::Problem;
use cunning_logic::machine::Form;
use cunning_logic::prolog::{atom, text_of};
use cunning_logic::{Symbol, Term};
use cunning_runtime::{ToTerm, Type, from_term};
use pyo3::IntoPyObjectExt;
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyList, PyTuple};

use crate::convert::raise;
use crate::values;

const DEEPEST: u32 = 64;
const MOST_PARTS: usize = 1_000_000;
/// Of all the answers to one query, or all the percepts of one call.
const MOST_PARTS_IN_ALL: usize = 4_000_000;
/// A string is read at each place that has it, so so many of its bytes count as a part.
const BYTES_A_PART: usize = 32;

/// Adds to the parts of terms that are given together. A few objects may stand for a great many, since lists can be shared.
pub fn count_in_all(term: Term, parts: &mut usize) -> PyResult<Term> {
    *parts += term.size() as usize;
    if *parts > MOST_PARTS_IN_ALL {
        return Err(PyValueError::new_err(format!(
            "answers or percepts have at most {MOST_PARTS_IN_ALL} parts in all"
        )));
    }
    Ok(term)
}

#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    /// For `Plans` and `Centres`: a string is an atom's name as it stands, and no term is special.
    Verbatim,
    /// For a runtime, whose engines share values: `"Orc"` is `'Orc'`, and handles, vectors and booleans keep their types.
    Shared,
}

impl Spelling {
    /// A string that stands alone is source text for `parse`. One inside a tuple or a list is an atom, whatever it holds.
    pub fn term_of(
        self,
        given: &Bound<'_, PyAny>,
        parse: impl Fn(&str) -> Result<Term, Problem>,
    ) -> PyResult<Term> {
        match given.extract::<String>() {
            Ok(text) => parse(&text).map_err(raise),
            Err(_) => self.argument(given),
        }
    }

    /// A term that is part of another, so that a string is an atom.
    pub fn argument(self, given: &Bound<'_, PyAny>) -> PyResult<Term> {
        self.build(given, 0, &mut 0)
    }

    /// What has no Python form, such as a variable, is given as its source text.
    pub fn to_python<'py>(self, py: Python<'py>, term: &Term) -> PyResult<Bound<'py, PyAny>> {
        let mut kinds =
            [Type::Handle, Type::Vector, Type::Boolean].into_iter().filter(|_| self == Self::Shared);
        if let Some(value) = kinds.find_map(|kind| from_term(term, kind).ok()) {
            return values::to_python(py, value);
        }
        match (term.number(), term.as_text(), term.name().map(|name| self.text(name))) {
            (Some(number), ..) if number.fract() == 0.0 && number.abs() < 1e15 => {
                (number as i64).into_bound_py_any(py)
            }
            (Some(number), ..) => number.into_bound_py_any(py),
            (_, Some(text), _) => text.into_bound_py_any(py),
            _ if term.is_list() => self.all_to_python(py, term.items())?.into_bound_py_any(py),
            (.., Some(name)) if term.arguments().is_empty() => name.into_bound_py_any(py),
            (.., Some(name)) if term.form() == Some(Form::Plain) => {
                values::call(py, &name, self.all_to_python(py, term.arguments())?)?.into_bound_py_any(py)
            }
            _ => term.to_string().into_bound_py_any(py),
        }
    }

    pub fn all_to_python<'py, 't>(
        self,
        py: Python<'py>,
        terms: impl IntoIterator<Item = &'t Term>,
    ) -> PyResult<Vec<Bound<'py, PyAny>>> {
        terms.into_iter().map(|term| self.to_python(py, term)).collect()
    }

    fn symbol(self, text: &str) -> Symbol {
        if self == Self::Shared { atom(text) } else { Symbol::new(text) }
    }

    fn text(self, symbol: Symbol) -> String {
        if self == Self::Shared { text_of(symbol) } else { symbol.name().to_owned() }
    }

    fn build(self, given: &Bound<'_, PyAny>, depth: u32, parts: &mut usize) -> PyResult<Term> {
        *parts += 1;
        if depth > DEEPEST || *parts > MOST_PARTS {
            return Err(PyValueError::new_err(format!(
                "a term has at most {DEEPEST} levels and {MOST_PARTS} parts"
            )));
        }
        if let Some(term) = self.shared_value(given)? {
            return Ok(term);
        }
        let mut inner = |items: Vec<Bound<'_, PyAny>>| {
            items.iter().map(|item| self.build(item, depth + 1, parts)).collect::<PyResult<Vec<_>>>()
        };
        if let Ok(tuple) = given.cast::<PyTuple>() {
            let name = tuple.get_item(0).and_then(|name| name.extract::<String>());
            let name = name.map_err(|_| {
                PyTypeError::new_err(format!("{given} must start with its name, as a string"))
            })?;
            let arguments = inner(tuple.iter().skip(1).collect())?;
            *parts += name.len() / BYTES_A_PART;
            Ok(Term::compound(self.symbol(&name), Form::Plain, arguments.into(), Term::Nil))
        } else if let Ok(list) = given.cast::<PyList>() {
            Ok(Term::list(inner(list.iter().collect())?))
        } else if let Ok(name) = given.extract::<String>() {
            *parts += name.len() / BYTES_A_PART;
            Ok(Term::Atom(self.symbol(&name)))
        } else if let Ok(truth) = given.extract::<bool>() {
            Ok(truth.into())
        } else {
            let number = given.extract::<f64>().ok().filter(|number| number.is_finite());
            number.map(Term::Number).ok_or_else(|| {
                PyTypeError::new_err(format!("{given:?} is not a finite number, a string, a list or a tuple"))
            })
        }
    }

    /// A handle, `None`, or a tuple of three numbers.
    fn shared_value(self, given: &Bound<'_, PyAny>) -> PyResult<Option<Term>> {
        let value = match self {
            Self::Shared if given.is_instance_of::<PyTuple>() => values::typed(given, Type::Vector),
            Self::Shared if given.is_none() || values::is_handle(given)? => {
                Some(values::value_of("a handle", given, Type::Handle)?)
            }
            _ => None,
        };
        Ok(value.map(ToTerm::to_term))
    }
}
