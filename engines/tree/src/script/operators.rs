//! What the operators between two values do.

use std::cmp::Ordering;

use cunning_expr::Value;

use crate::datum::{Datum, TOLERANCE};

/// Of text that a script makes, in bytes.
const LONGEST_TEXT: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Join,
    BitAnd,
    BitOr,
    BitXor,
    Equal,
    Unequal,
    Less,
    Greater,
    AtMost,
    AtLeast,
}

use Operator::*;

const SYMBOLS: [(&str, Operator); 14] = [
    ("+", Add),
    ("-", Subtract),
    ("*", Multiply),
    ("/", Divide),
    ("..", Join),
    ("&", BitAnd),
    ("|", BitOr),
    ("^", BitXor),
    ("==", Equal),
    ("!=", Unequal),
    ("<", Less),
    (">", Greater),
    ("<=", AtMost),
    (">=", AtLeast),
];

impl Operator {
    pub fn named(symbol: &str) -> Option<Operator> {
        SYMBOLS.iter().find(|entry| entry.0 == symbol).map(|entry| entry.1)
    }

    pub fn apply(self, a: &Datum, b: &Datum) -> Result<Datum, String> {
        if self == Join || self == Add && a.text().is_some() && b.text().is_some() {
            let joined = [a.spelt(), b.spelt()].concat();
            return match joined.len() {
                ..=LONGEST_TEXT => Ok(Datum::Joined(joined.into())),
                _ => Err(format!("this makes text longer than the limit of {LONGEST_TEXT} bytes")),
            };
        }
        let bits = |combine: fn(i64, i64) -> i64| Some(Datum::from(combine(a.whole()?, b.whole()?) as f64));
        let result = match self {
            BitAnd => bits(|a, b| a & b),
            BitOr => bits(|a, b| a | b),
            BitXor => bits(|a, b| a ^ b),
            _ => a
                .number()
                .zip(b.number())
                .map(|(a, b)| self.on_numbers(a, b).into())
                .or_else(|| self.on_vectors(a, b)),
        };
        result.ok_or_else(|| self.refusal(a, b))
    }

    pub fn compare(self, a: &Datum, b: &Datum) -> Result<bool, String> {
        let (is_equal, order) = match (a.text().zip(b.text()), a.number().zip(b.number())) {
            (Some((a, b)), _) => (a == b, Some(a.cmp(b))),
            (_, Some((a, b))) => (a == b || (a - b).abs() <= TOLERANCE, a.partial_cmp(&b)),
            _ if a.kind() == b.kind() && matches!(self, Equal | Unequal) => (a == b, None),
            _ => return Err(self.refusal(a, b)),
        };
        Ok(match self {
            Equal => is_equal,
            Unequal => !is_equal,
            Less => order.is_some_and(Ordering::is_lt),
            Greater => order.is_some_and(Ordering::is_gt),
            AtMost => order.is_some_and(Ordering::is_le),
            _ => order.is_some_and(Ordering::is_ge),
        })
    }

    fn on_numbers(self, a: f64, b: f64) -> f64 {
        match self {
            Add => a + b,
            Subtract => a - b,
            Multiply => a * b,
            _ => a / b,
        }
    }

    fn on_vectors(self, a: &Datum, b: &Datum) -> Option<Datum> {
        let spread = |datum: &Datum| datum.number().map(|number| [number; 3]);
        let vector = |datum: &Datum| {
            if let Datum::Plain(Value::Vector(it)) = datum { Some(it.map(f64::from)) } else { None }
        };
        let (a, b) = match self {
            Add | Subtract => (vector(a)?, vector(b)?),
            Multiply if a.number().is_some() => (spread(a)?, vector(b)?),
            _ => (vector(a)?, spread(b)?),
        };
        Some([0, 1, 2].map(|axis| self.on_numbers(a[axis], b[axis]) as f32).into())
    }

    fn refusal(self, a: &Datum, b: &Datum) -> String {
        let symbol = SYMBOLS.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0);
        format!("`{symbol}` cannot take {} and {}", a.describe(), b.describe())
    }
}
