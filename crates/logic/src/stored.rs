//! A term is stored flat, parts before wholes, so that reading one needs no recursion.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::Symbol;
use crate::term::{Form, Term};

#[derive(Serialize, Deserialize)]
enum Piece {
    Number(f64),
    /// JSON has no infinity and no NaN, so these go by their bits.
    Unbounded(u64),
    Atom(Symbol),
    Text(String),
    Nil,
    Variable(u32, Symbol),
    /// Of this many items and then a tail.
    List(usize),
    /// Of this many arguments and then annotations.
    Compound(Symbol, Form, usize),
}

fn flatten(term: &Term, pieces: &mut Vec<Piece>) {
    let piece = match term {
        Term::Number(number) if number.is_finite() => Piece::Number(*number),
        Term::Number(number) => Piece::Unbounded(number.to_bits()),
        Term::Atom(name) => Piece::Atom(*name),
        Term::Text(text) => Piece::Text(text.to_string()),
        Term::Nil => Piece::Nil,
        Term::Variable(slot, name) => Piece::Variable(*slot, *name),
        Term::List(_) => {
            term.items().chain([term.ending()]).for_each(|part| flatten(part, pieces));
            Piece::List(term.items().count())
        }
        Term::Compound(compound) => {
            compound.arguments.iter().chain([&compound.annotations]).for_each(|part| flatten(part, pieces));
            Piece::Compound(compound.name, compound.form, compound.arguments.len())
        }
    };
    pieces.push(piece);
}

fn assemble(pieces: Vec<Piece>) -> Option<Term> {
    let mut built: Vec<Term> = Vec::new();
    for piece in pieces {
        let mut take = |count: usize| Some((built.pop()?, built.split_off(built.len().checked_sub(count)?)));
        let term = match piece {
            Piece::Number(number) => Term::Number(number),
            Piece::Unbounded(bits) => Term::Number(f64::from_bits(bits)),
            Piece::Atom(name) => Term::Atom(name),
            Piece::Text(text) => Term::text(text),
            Piece::Nil => Term::Nil,
            Piece::Variable(slot, name) => Term::Variable(slot, name),
            Piece::List(count) => take(count).map(|(tail, items)| Term::chain(items, tail))?,
            Piece::Compound(name, form, count) => {
                let (annotations, arguments) = take(count).filter(|parts| parts.0.name().is_none())?;
                Term::compound(name, form, arguments.into(), annotations)
            }
        };
        built.push(term.checked().ok()?);
    }
    built.pop().filter(|_| built.is_empty())
}

impl Serialize for Term {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut pieces = Vec::new();
        flatten(self, &mut pieces);
        pieces.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Term {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Term, D::Error> {
        assemble(Vec::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("a stored term is damaged"))
    }
}
