//! The one order of all terms: numbers, strings, lists, literals, variables.

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::term::{Form, Term};

fn rank(term: &Term) -> u8 {
    match term {
        Term::Number(_) => 0,
        Term::Text(_) => 1,
        Term::Nil => 2,
        Term::List(_) => 3,
        Term::Atom(_) | Term::Compound(_) => 4,
        Term::Variable(..) => 5,
    }
}

/// The same for equal numbers, as 0 and -0 are, and as every NaN is here.
#[inline]
pub fn number_bits(number: f64) -> u64 {
    let bits = if number.is_nan() { f64::NAN.to_bits() } else { (number + 0.0).to_bits() };
    // Whole numbers differ only in their high bits, which a multiplying hash would not spread.
    bits.swap_bytes()
}

impl Term {
    /// Orders two literals as if they had no annotations of their own.
    #[doc(hidden)]
    pub fn cmp_bare(&self, other: &Term) -> Ordering {
        let is_negated =
            |term: &Term| matches!(term.form(), Some(Form::Negated | Form::Unnamed { negated: true }));
        (self.name().cmp(&other.name()))
            .then_with(|| is_negated(self).cmp(&is_negated(other)))
            .then_with(|| self.arguments().cmp(other.arguments()))
    }
}

impl Ord for Term {
    fn cmp(&self, other: &Term) -> Ordering {
        match (self, other) {
            (Term::Number(a), Term::Number(b)) => {
                a.partial_cmp(b).unwrap_or_else(|| a.is_nan().cmp(&b.is_nan()))
            }
            (Term::Atom(a), Term::Atom(b)) => a.cmp(b),
            (Term::Text(a), Term::Text(b)) => a.cmp(b),
            (Term::List(_), Term::List(_)) => {
                self.items().cmp(other.items()).then_with(|| self.ending().cmp(other.ending()))
            }
            (Term::Variable(a, _), Term::Variable(b, _)) => a.cmp(b),
            (Term::Atom(_) | Term::Compound(_), Term::Atom(_) | Term::Compound(_)) => {
                self.cmp_bare(other).then_with(|| self.annotations().cmp(other.annotations()))
            }
            _ => rank(self).cmp(&rank(other)),
        }
    }
}

impl PartialOrd for Term {
    fn partial_cmp(&self, other: &Term) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Term {
    #[inline]
    fn eq(&self, other: &Term) -> bool {
        match (self, other) {
            (Term::Number(a), Term::Number(b)) => a == b || a.is_nan() && b.is_nan(),
            (Term::Atom(a), Term::Atom(b)) => a == b,
            (Term::Compound(a), Term::Compound(b)) if Arc::ptr_eq(a, b) => true,
            _ => are_equal(self, other),
        }
    }
}

fn are_equal(left: &Term, right: &Term) -> bool {
    match (left, right) {
        (Term::Nil, Term::Nil) => true,
        (Term::List(a), Term::List(b)) if Arc::ptr_eq(a, b) => true,
        (Term::Compound(a), Term::Compound(b)) if (a.form, b.form) == (Form::Plain, Form::Plain) => {
            a.name == b.name && a.arguments == b.arguments && a.annotations == b.annotations
        }
        _ => left.cmp(right).is_eq(),
    }
}

impl Eq for Term {}

/// Annotations are left out, so that ground terms which unify have the same hash.
impl Hash for Term {
    #[inline]
    fn hash<H: Hasher>(&self, state: &mut H) {
        match self {
            Term::Number(number) => state.write_u64(number_bits(*number)),
            Term::Atom(name) => Some(name).hash(state),
            _ => hash_parts(self, state),
        }
    }
}

fn hash_parts<H: Hasher>(term: &Term, state: &mut H) {
    match term {
        Term::Text(text) => text.hash(state),
        Term::Nil | Term::List(_) => {
            term.items().for_each(|item| item.hash(state));
            state.write_u8(b']');
        }
        Term::Variable(slot, _) => state.write_u32(*slot),
        _ => {
            term.name().hash(state);
            term.arguments().iter().for_each(|argument| argument.hash(state));
        }
    }
}
