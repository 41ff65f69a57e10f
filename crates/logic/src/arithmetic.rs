use serde::{Deserialize, Serialize};

use crate::term::{Form, Term};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Function {
    Add,
    Subtract,
    Multiply,
    Divide,
    Quotient,
    Remainder,
    Power,
    Negate,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Round,
    Min,
    Max,
    Sum,
    Average,
    Length,
}

/// Those that are called by name, with each count of arguments that they take.
pub const NAMED_FUNCTIONS: &[(&str, usize, Function)] = &[
    ("math.abs", 1, Function::Abs),
    ("math.sqrt", 1, Function::Sqrt),
    ("math.floor", 1, Function::Floor),
    ("math.ceil", 1, Function::Ceil),
    ("math.round", 1, Function::Round),
    ("math.min", 1, Function::Min),
    ("math.min", 2, Function::Min),
    ("math.max", 1, Function::Max),
    ("math.max", 2, Function::Max),
    ("math.sum", 1, Function::Sum),
    ("math.average", 1, Function::Average),
    (".length", 1, Function::Length),
];

impl Function {
    #[inline]
    pub(crate) fn of_two(self, a: f64, b: f64) -> f64 {
        match self {
            Function::Add => a + b,
            Function::Subtract => a - b,
            Function::Multiply => a * b,
            Function::Divide => a / b,
            Function::Quotient => (a.trunc() / b.trunc()).trunc(),
            Function::Remainder => a % b,
            Function::Power => libm::pow(a, b),
            Function::Min | Function::Max if a.is_nan() || b.is_nan() => f64::NAN,
            Function::Min => a.min(b),
            Function::Max => a.max(b),
            _ => f64::NAN,
        }
    }

    fn of_one(self, a: f64) -> f64 {
        match self {
            Function::Negate => -a,
            Function::Abs => a.abs(),
            Function::Sqrt => a.sqrt(),
            Function::Floor => a.floor(),
            Function::Ceil => a.ceil(),
            Function::Round => a.floor() + f64::from(a - a.floor() >= 0.5),
            _ => f64::NAN,
        }
    }

    /// `None` while an operand waits for a variable, or is a function that only an engine can compute.
    pub(crate) fn of_terms(self, arguments: &[Term]) -> Option<f64> {
        let operand = |term: &Term| match term {
            Term::Number(number) => Some(*number),
            _ if term.is_variable() || matches!(term.form(), Some(Form::Function(_))) => None,
            _ if term.dotted_name().is_some() => None,
            _ => Some(f64::NAN),
        };
        match (self, arguments) {
            (_, [a, b]) => Some(self.of_two(operand(a)?, operand(b)?)),
            (Function::Length, [Term::Text(text)]) => Some(text.chars().count() as f64),
            (_, [list]) if list.is_list() && list.ending().is_variable() => None,
            (Function::Length, [list]) if list.is_list() => Some(list.items().count() as f64),
            (_, [list]) if list.is_list() => {
                let numbers = list.items().map(operand).collect::<Option<Vec<f64>>>()?.into_iter();
                Some(match self {
                    Function::Sum => numbers.sum(),
                    Function::Average => numbers.clone().sum::<f64>() / numbers.len() as f64,
                    Function::Min | Function::Max => {
                        numbers.reduce(|a, b| self.of_two(a, b)).unwrap_or(f64::NAN)
                    }
                    _ => f64::NAN,
                })
            }
            (_, [a]) => Some(self.of_one(operand(a)?)),
            _ => Some(f64::NAN),
        }
    }
}
