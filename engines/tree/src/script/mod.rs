//! BehaviorTree.CPP's scripts, with the host's facts and functions and the built-in ones added.

mod evaluate;
mod operators;
mod parse;

use std::ops::Range;

use cunning_core::{Parameter, Problem};
use cunning_engine::{WordId, Words};
use cunning_expr::{PureFunction, Type};

pub use self::operators::Operator;
pub use self::parse::{Access, Mistake, Names, parse};
use crate::datum::Datum;

pub struct Script {
    /// The attribute that holds it, such as `_while`.
    pub attribute: &'static str,
    pub text: String,
    pub body: Expr,
    /// Where each of its conditions is in the text, if it is several joined by `&&`.
    pub parts: Vec<Range<usize>>,
}

#[derive(Clone)]
pub enum Expr {
    Literal(Datum),
    /// A port that the tree leaves out.
    Absent,
    Entry(usize),
    /// The host's fact or function, and how the call is written.
    Read(WordId, Box<[Expr]>, Box<str>),
    Pure(PureFunction, &'static [Type], Type, Box<[Expr]>),
    Random,
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Complement(Box<Expr>),
    Axis(usize, Box<Expr>),
    Binary(Operator, Box<[Expr; 2]>),
    /// Such as `a < b <= c`.
    Compare(Box<Expr>, Vec<(Operator, Expr)>),
    All(Vec<Expr>),
    Any(Vec<Expr>),
    If(Box<[Expr; 3]>),
    Assign {
        slot: usize,
        creates: bool,
        operator: Option<Operator>,
        value: Box<Expr>,
    },
    /// The last gives the value.
    Statements(Vec<Expr>),
}

impl Script {
    /// One that stands for a node, which is written as `text`.
    pub fn of(attribute: &'static str, text: String, body: Expr) -> Script {
        Script { attribute, text, body, parts: Vec::new() }
    }
}

impl Expr {
    /// Its type, where that is known before it runs.
    pub fn kind(&self, words: &Words) -> Option<Type> {
        match self {
            Expr::Literal(datum) => Some(datum.kind()),
            Expr::Read(word, ..) => words.gives(*word),
            Expr::Pure(_, _, kind, _) => Some(*kind),
            Expr::Random | Expr::Axis(..) => Some(Type::Number),
            Expr::Not(_) | Expr::Compare(..) | Expr::All(_) | Expr::Any(_) => Some(Type::Boolean),
            _ => None,
        }
    }
}

/// Whether a value of one type can ever be given for another. Text may spell anything but a handle.
pub fn can_convert(from: Type, to: Type) -> bool {
    let is_simple = |kind| matches!(kind, Type::Number | Type::Boolean | Type::Text);
    from == to || is_simple(from) && is_simple(to) || (from, to) == (Type::Text, Type::Vector)
}

/// Refuses a string that the host does not list for a parameter.
pub fn check_choice(parameter: &Parameter, literal: &Datum) -> Result<(), Problem> {
    match literal.text() {
        Some(text) if !parameter.choices.is_empty() && parameter.choices.iter().all(|it| it != text) => {
            Err(Problem::new(format!("`{text:.60}` is not a `{}`", parameter.name))
                .suggesting(text, &parameter.choices))
        }
        _ => Ok(()),
    }
}
