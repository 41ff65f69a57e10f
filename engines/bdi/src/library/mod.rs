//! The internal actions, and the workings of those that depend on their arguments alone.

mod format;
mod lists;
mod literals;
mod strings;
mod table;

use cunning_logic::machine::{Answers, Bindings, LARGEST, SolveError};
use cunning_logic::{Misfit, Term};
pub use format::printf;
pub use literals::{is_source, nested_source, parsed_plan, trigger_of, without_sources};
pub use strings::{joined, spelt};
pub use table::{ACTIONS, Change, Meaning, Primitive, REFUSED, id_of};

/// Why an internal action gives no answer.
pub enum ArgumentError {
    Misfit(Misfit),
    Limit(SolveError),
}

impl From<SolveError> for ArgumentError {
    fn from(error: SolveError) -> ArgumentError {
        ArgumentError::Limit(error)
    }
}

pub fn misfit(index: usize, expected: &'static str) -> ArgumentError {
    ArgumentError::Misfit((index, expected))
}

/// The resolved arguments of a call.
#[derive(Clone, Copy)]
pub struct Given<'a>(pub &'a [Term]);

impl Given<'_> {
    pub fn list(self, index: usize) -> Result<Vec<Term>, ArgumentError> {
        let list = Some(&self.0[index]).filter(|term| term.is_list());
        Ok(list.ok_or(misfit(index, "a list"))?.items().cloned().collect())
    }

    pub fn number(self, index: usize) -> Result<f64, ArgumentError> {
        self.0[index].number().filter(|number| !number.is_nan()).ok_or(misfit(index, "a number"))
    }

    /// Its items, or a string's characters.
    fn sequence(self, index: usize) -> Result<Vec<Term>, ArgumentError> {
        match self.0[index].as_text() {
            Some(text) if text.len() > LARGEST as usize / 2 => Err(SolveError::TooLarge.into()),
            Some(text) => Ok(text.chars().map(Term::text).collect()),
            None => self.list(index).map_err(|_| misfit(index, "a list or a string")),
        }
    }

    /// The last argument must unify with this.
    pub fn result(self, value: impl Into<Term>) -> Answers {
        Answers::Unify(self.0[self.0.len() - 1].clone(), value.into())
    }

    /// The arguments from this one on must unify with the start of each row in turn.
    pub fn rows(self, first: usize, rows: impl IntoIterator<Item = Vec<Term>>) -> Answers {
        let count = self.0.len() - first;
        let rows: Vec<Term> = rows.into_iter().map(|row| Term::list(row.into_iter().take(count))).collect();
        each(&self.0[first..].to_vec().into(), rows.into_iter())
    }
}

/// A list of these items, or their string if `model` is a string.
fn like(model: &Term, items: Vec<Term>) -> Term {
    match model.as_text() {
        Some(_) => Term::text(items.iter().filter_map(Term::as_text).collect::<String>()),
        None => items.into(),
    }
}

pub fn each(pattern: &Term, terms: impl Iterator<Item = Term> + 'static) -> Answers {
    Answers::Each(pattern.clone(), Box::new(terms))
}

pub fn items_or_itself(term: &Term) -> Vec<&Term> {
    if term.is_list() { term.items().collect() } else { vec![term] }
}

pub fn compute(
    primitive: Primitive,
    given: Given<'_>,
    bindings: &mut Bindings,
) -> Result<Answers, ArgumentError> {
    use Primitive::*;
    if let Some(holds) = literals::test(primitive, &given.0[0]) {
        return Ok(Answers::Holds(holds));
    }
    if primitive != Member {
        given.0.iter().try_for_each(|term| bindings.spend(term.size()))?;
    }
    if matches!(primitive, Nth | Reverse | Delete | Substring | Prefix | Suffix) {
        // These take a string apart, or hold a copy of it while they have more answers.
        given
            .0
            .iter()
            .filter_map(Term::as_text)
            .try_for_each(|text| bindings.spend(4 * text.len() as u32))?;
    }
    match primitive {
        Substring | Replace | TermToString | UpperCase | LowerCase => {
            strings::compute(primitive, given, bindings)
        }
        Delete if given.0[0].as_text().is_some() && !given.0[1].is_list() => {
            strings::compute(primitive, given, bindings)
        }
        Univ | Type | AddAnnotation | AddNestedSource | RemoveSources | CopyTerm => {
            literals::compute(primitive, given, bindings)
        }
        _ => lists::compute(primitive, given, bindings),
    }
}
