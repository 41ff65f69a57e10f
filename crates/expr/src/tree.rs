use std::ops::Range;

use crate::{Text, Type, Value};

/// An engine's own number for one of the values that it provides, such as a variable.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Local(pub u32);

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub(crate) operation: Operation,
    pub(crate) operands: Box<[Node]>,
    pub(crate) kind: Type,
    pub(crate) span: Range<usize>,
    pub(crate) depth: usize,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Operation {
    Constant(Value),
    Local(Local),
    /// A host's fact or function.
    Read(usize),
    Random,
    Chance,
    Not,
    And,
    Or,
    Choose,
    Equal(bool),
    Compare(Comparison),
    Arithmetic(Arithmetic),
    /// Strings and values run together, in a message.
    Join,
    Pure(fn(&[Value]) -> Value),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Comparison {
    Below,
    AtMost,
    Above,
    AtLeast,
}

impl Comparison {
    #[inline(always)]
    pub(crate) fn holds(self, left: f64, right: f64) -> bool {
        match self {
            Comparison::Below => left < right,
            Comparison::AtMost => left <= right,
            Comparison::Above => left > right,
            Comparison::AtLeast => left >= right,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
}

/// A compiled expression.
#[derive(Clone, Debug)]
pub struct Expr {
    pub(crate) root: Node,
    pub(crate) text: Box<str>,
}

impl Expr {
    /// A rough measure of the work of evaluating it, in guards of a usual size.
    #[inline]
    pub fn cost(&self) -> u32 {
        self.text.len() as u32 / 32
    }
}

impl Call {
    /// See [`Expr::cost`].
    #[inline]
    pub fn cost(&self) -> u32 {
        self.arguments.iter().map(|argument| argument.span.len() as u32 / 32).sum()
    }
}

/// A compiled call of one of the host's actions.
#[derive(Clone, Debug)]
pub struct Call {
    pub(crate) action: usize,
    pub(crate) arguments: Box<[Node]>,
}

/// A condition that holds when a local number is from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds {
    /// The number tested.
    pub local: Local,
    /// The least that passes.
    pub low: f64,
    /// The most that passes.
    pub high: f64,
}

/// A number that is `local * factor + offset` to the last bit, or `offset` alone.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Linear {
    /// The number read, if any.
    pub local: Option<Local>,
    /// What it is multiplied by.
    pub factor: f64,
    /// What is then added.
    pub offset: f64,
}

impl Expr {
    /// The type of its value.
    pub fn kind(&self) -> Type {
        self.root.kind
    }

    /// As it was written.
    pub fn text(&self) -> &str {
        self.text.trim()
    }

    /// Its value, if it is a literal.
    pub fn constant(&self) -> Option<Value> {
        if let Operation::Constant(value) = self.root.operation { Some(value) } else { None }
    }

    /// The same condition as range checks that must all pass, if it is that simple.
    pub fn as_bounds(&self) -> Option<Vec<Bounds>> {
        self.root.conjuncts().into_iter().map(Node::as_bounds).collect()
    }

    /// The same number as one multiplication and addition, if it is that simple.
    pub fn as_linear(&self) -> Option<Linear> {
        // Adding minus zero changes no number, not even a zero's sign.
        let linear = |local, factor, offset| Some(Linear { local, factor, offset });
        match (self.root.operation, self.root.local_and_number()) {
            (Operation::Constant(Value::Number(number)), _) => linear(None, 0.0, number),
            (Operation::Local(local), _) if self.kind() == Type::Number => linear(Some(local), 1.0, -0.0),
            (Operation::Arithmetic(arithmetic), Some((local, number))) => match arithmetic {
                Arithmetic::Add => linear(Some(local), 1.0, number),
                Arithmetic::Subtract => linear(Some(local), 1.0, -number),
                Arithmetic::Multiply => linear(Some(local), number, -0.0),
                Arithmetic::Divide => None,
            },
            _ => None,
        }
    }
}

impl Node {
    /// The parts that `&&` joins at the top, in order.
    pub(crate) fn conjuncts(&self) -> Vec<&Node> {
        match self.operation {
            Operation::And => self.operands.iter().flat_map(Node::conjuncts).collect(),
            _ => vec![self],
        }
    }

    /// The string literals that it may give, through any `?:`.
    pub(crate) fn literals(&self) -> Vec<(Text, Range<usize>)> {
        match self.operation {
            Operation::Constant(Value::Text(text)) => vec![(text, self.span.clone())],
            Operation::Choose => self.operands[1..].iter().flat_map(Node::literals).collect(),
            _ => Vec::new(),
        }
    }

    fn local_and_number(&self) -> Option<(Local, f64)> {
        let [left, right] = &*self.operands else { return None };
        match (left.operation, right.operation) {
            (Operation::Local(local), Operation::Constant(Value::Number(number))) if number.is_finite() => {
                Some((local, number))
            }
            _ => None,
        }
    }

    fn as_bounds(&self) -> Option<Bounds> {
        let (local, number) = self.local_and_number()?;
        let (low, high) = match self.operation {
            Operation::Compare(Comparison::Below) => (f64::NEG_INFINITY, number.next_down()),
            Operation::Compare(Comparison::AtMost) => (f64::NEG_INFINITY, number),
            Operation::Compare(Comparison::Above) => (number.next_up(), f64::INFINITY),
            Operation::Compare(Comparison::AtLeast) => (number, f64::INFINITY),
            Operation::Equal(true) => (number, number),
            _ => return None,
        };
        Some(Bounds { local, low, high })
    }
}
