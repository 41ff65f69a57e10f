//! Terms in Prolog's spelling.

use cunning_core::{Problem, Source};
use cunning_logic::prolog::{self, Reader, Spelt};
use cunning_logic::{Symbol, Term};

/// Reads a term in Prolog's spelling.
pub fn parse(text: &str) -> Result<Term, Problem> {
    Ok(Reader::new(&Source::new("term", text))?.only_term()?.term)
}

/// Writes a term in Prolog's spelling.
pub fn spell(term: &Term) -> String {
    Spelt(term).to_string()
}

/// The atom that has this text, in quotes if it needs them, as `'Goblin'` does.
pub fn atom(text: &str) -> Symbol {
    prolog::atom(text)
}

pub(crate) fn is_named(term: &Term, name: &str) -> bool {
    term.name().is_some_and(|own| own.name() == name)
}

/// The two sides of a term that has this operator.
pub(crate) fn operands_of<'a>(term: &'a Term, operator: &str) -> Option<(&'a Term, &'a Term)> {
    match term.arguments() {
        [left, right] if is_named(term, operator) => Some((left, right)),
        _ => None,
    }
}
