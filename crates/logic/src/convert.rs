//! Between terms and a host's own types.

use crate::symbol::known;
use crate::term::Form;
use crate::{Symbol, Term};

/// A type that a host's function can take as an argument.
pub trait FromTerm: Sized {
    /// What it accepts, to finish the sentence "expected …".
    const EXPECTED: &'static str;

    /// `None` if the term is something else.
    fn from_term(term: &Term) -> Option<Self>;
}

/// The arguments of a host's function: a tuple of up to eight [`FromTerm`]s.
pub trait FromTerms: Sized {
    /// How many.
    const COUNT: usize;

    /// Reads the first [`Self::COUNT`] terms. An error gives the index of the one that does not fit, and
    /// what was expected there.
    fn from_terms(terms: &[Term]) -> Result<Self, (usize, &'static str)>;
}

/// The arguments of a literal: a tuple of up to eight values that convert to terms.
pub trait IntoTerms {
    /// How many.
    const COUNT: usize;

    /// In order.
    fn into_terms(self) -> impl Iterator<Item = Term>;
}

impl Term {
    /// Such as `at(orc, 3)`, from `Term::literal("at", ("orc", 3))`. With no arguments it is an atom.
    pub fn literal(name: impl Into<Symbol>, arguments: impl IntoTerms) -> Term {
        Term::compound(name.into(), Form::Plain, arguments.into_terms().collect(), Term::Nil)
    }
}

macro_rules! simple {
    ($($type:ty, $expected:literal, |$term:ident| $read:expr, |$value:ident| $write:expr;)*) => {$(
        impl FromTerm for $type {
            const EXPECTED: &'static str = $expected;

            fn from_term($term: &Term) -> Option<$type> {
                $read
            }
        }

        impl From<$type> for Term {
            #[inline]
            fn from($value: $type) -> Term {
                $write
            }
        }
    )*};
}

fn whole<T: TryFrom<i64>>(term: &Term) -> Option<T> {
    T::try_from(term.number().filter(|number| number.fract() == 0.0)? as i64).ok()
}

simple! {
    f64, "a number", |term| term.number(), |number| Term::Number(number);
    f32, "a number", |term| term.number().map(|number| number as f32), |number| Term::Number(number.into());
    i32, "a whole number", |term| whole(term), |number| Term::Number(number.into());
    u32, "a whole number, 0 or more", |term| whole(term), |number| Term::Number(number.into());
    usize, "a whole number, 0 or more", |term| whole(term), |number| Term::Number(number as f64);
    String, "a string", |term| term.as_text().map(str::to_owned), |text| Term::text(text);
    Symbol, "an atom", |term| if let Term::Atom(name) = term { Some(*name) } else { None }, |name| Term::Atom(name);
    bool, "`true` or `false`", |term| Symbol::from_term(term)?.name().parse().ok(),
        |holds| Term::Atom(if holds { known::TRUE } else { known::FALSE });
}

/// An atom.
impl From<&str> for Term {
    fn from(name: &str) -> Term {
        Term::Atom(Symbol::new(name))
    }
}

impl<T: Into<Term>> From<Vec<T>> for Term {
    fn from(items: Vec<T>) -> Term {
        Term::list(items)
    }
}

impl FromTerm for Term {
    const EXPECTED: &'static str = "a term";

    fn from_term(term: &Term) -> Option<Term> {
        Some(term.clone())
    }
}

impl<T: FromTerm> FromTerm for Vec<T> {
    const EXPECTED: &'static str = "a list of the right kind of item";

    fn from_term(term: &Term) -> Option<Vec<T>> {
        if term.ending().is_nil() { term.items().map(T::from_term).collect() } else { None }
    }
}

macro_rules! tuples {
    ($($count:literal: ($($type:ident $index:tt),*))*) => {$(
        impl<$($type: FromTerm),*> FromTerms for ($($type,)*) {
            const COUNT: usize = $count;

            fn from_terms(_terms: &[Term]) -> Result<Self, (usize, &'static str)> {
                Ok(($(_terms.get($index).and_then($type::from_term).ok_or(($index, $type::EXPECTED))?,)*))
            }
        }

        impl<$($type: Into<Term>),*> IntoTerms for ($($type,)*) {
            const COUNT: usize = $count;

            #[inline]
            fn into_terms(self) -> impl Iterator<Item = Term> {
                [$(self.$index.into()),*].into_iter()
            }
        }
    )*};
}

tuples! {
    0: ()
    1: (A 0)
    2: (A 0, B 1)
    3: (A 0, B 1, C 2)
    4: (A 0, B 1, C 2, D 3)
    5: (A 0, B 1, C 2, D 3, E 4)
    6: (A 0, B 1, C 2, D 3, E 4, F 5)
    7: (A 0, B 1, C 2, D 3, E 4, F 5, G 6)
    8: (A 0, B 1, C 2, D 3, E 4, F 5, G 6, H 7)
}
