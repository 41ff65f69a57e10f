//! Terms as the values of explanations.

use cunning_core::ExactValue;

use crate::{Term, prolog};

/// A watched agent reports thousands of terms several times a second, so a longer one has no exact value.
const LONGEST_SOURCE: usize = 4096;

impl Term {
    /// What it is in an expression, if it is a number, a string or an atom.
    #[doc(hidden)]
    pub fn plain(&self) -> Option<ExactValue> {
        match self {
            Term::Number(number) => Some(ExactValue::Number(*number)),
            Term::Text(text) => Some(ExactValue::Text(text.to_string())),
            Term::Atom(name) => Some(match name.name() {
                "true" => ExactValue::Boolean(true),
                "false" => ExactValue::Boolean(false),
                _ => ExactValue::Text(prolog::text_of(*name)),
            }),
            _ => None,
        }
    }

    /// All of it as `spell` writes it, unless that is too long.
    #[doc(hidden)]
    pub fn whole(&self, spell: impl FnOnce(&Term) -> String) -> Option<String> {
        let source = (self.size() as usize <= LONGEST_SOURCE).then(|| spell(self))?;
        (source.len() <= LONGEST_SOURCE).then_some(source)
    }

    /// It as the value of a variable.
    #[doc(hidden)]
    pub fn exact(&self, spell: impl FnOnce(&Term) -> String) -> Option<ExactValue> {
        match self {
            Term::Number(number) => Some(ExactValue::Number(*number)),
            _ => Some(ExactValue::Term { source: self.whole(spell)?, plain: self.plain().map(Box::new) }),
        }
    }
}
