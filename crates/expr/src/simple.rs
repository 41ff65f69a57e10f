//! An expression taken apart, for an engine that works the usual kinds out without walking a tree.

use crate::tree::{Arithmetic, Comparison, Expr, Local, Node, Operation};
use crate::{Host, Reader, Type, Value, Vocabulary};

/// It reads and draws what its [`Expr`] does, in the same order.
#[derive(Debug)]
pub enum Condition {
    /// `!a`
    Not(Box<Condition>),
    /// `a && b`
    And(Box<[Condition; 2]>),
    /// `a || b`
    Or(Box<[Condition; 2]>),
    /// Anything else. It has no text, and so cannot be explained.
    Test(Expr),
}

/// What a simple test reads.
#[derive(Clone, Copy, Debug)]
pub enum Subject {
    /// One of the engine's own values.
    Local(Local),
    /// One of the host's.
    Fact(Fact),
}

/// What a simple test asks of that.
#[derive(Clone, Copy, Debug)]
pub enum Predicate {
    /// See [`Value::holds`].
    Holds,
    /// It equals this.
    Is(Value),
    /// It is a number in this range.
    Within(Bounds),
    /// It stands so to a local number.
    Against(Comparison, Local),
}

/// A range of numbers, with both its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(f64, f64);

/// A fact of the vocabulary that an expression was compiled with.
#[derive(Clone, Copy, Debug)]
pub struct Fact(usize);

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

impl Bounds {
    /// It is false for `NaN`.
    #[inline(always)]
    pub fn contain(self, number: f64) -> bool {
        (self.0 <= number) & (number <= self.1)
    }
}

impl Fact {
    /// The host's function for it, which takes no arguments.
    pub fn reader<H: Host>(self, vocabulary: &Vocabulary<H>) -> Reader<H> {
        vocabulary.readers[self.0].clone()
    }
}

impl Expr {
    /// `None` if it [may fail](Expr::may_fail).
    pub fn as_condition(&self) -> Option<Condition> {
        (!self.may_fail()).then(|| condition(&self.root))
    }

    /// The same condition as a test of one value, if it is that simple.
    pub fn as_test(&self) -> Option<(Subject, Predicate)> {
        test(&self.root)
    }

    /// The same condition as ranges that local numbers must all be in, if it is that simple.
    pub fn as_bounds(&self) -> Option<Vec<(Local, Bounds)>> {
        let bounds = |part| match test(part)? {
            (Subject::Local(local), Predicate::Within(bounds)) => Some((local, bounds)),
            (Subject::Local(local), Predicate::Is(Value::Number(it))) => Some((local, Bounds(it, it))),
            _ => None,
        };
        self.root.conjuncts().into_iter().map(bounds).collect()
    }

    /// The same number as one multiplication and addition, if it is that simple.
    pub fn as_linear(&self) -> Option<Linear> {
        // Adding minus zero changes no number, not even a zero's sign.
        let linear = |local, factor, offset| Some(Linear { local, factor, offset });
        match (self.root.operation, &*self.root.operands) {
            (Operation::Constant(Value::Number(number)), _) => linear(None, 0.0, number),
            (Operation::Local(local), _) if self.kind() == Type::Number => linear(Some(local), 1.0, -0.0),
            (Operation::Arithmetic(arithmetic), [Node { operation: Operation::Local(local), .. }, right]) => {
                match (arithmetic, finite(right)?) {
                    (Arithmetic::Add, number) => linear(Some(*local), 1.0, number),
                    (Arithmetic::Subtract, number) => linear(Some(*local), 1.0, -number),
                    (Arithmetic::Multiply, number) => linear(Some(*local), number, -0.0),
                    (Arithmetic::Divide, _) => None,
                }
            }
            _ => None,
        }
    }
}

fn condition(node: &Node) -> Condition {
    let test =
        |operation| Condition::Test(Expr { root: Node { operation, ..node.clone() }, text: "".into() });
    match (node.operation, &*node.operands) {
        (Operation::Not, [only]) => Condition::Not(Box::new(condition(only))),
        (Operation::And, [left, right]) => Condition::And(Box::new([left, right].map(condition))),
        (Operation::Or, [left, right]) => Condition::Or(Box::new([left, right].map(condition))),
        (Operation::Equal(false), _) => Condition::Not(Box::new(test(Operation::Equal(true)))),
        (operation, _) => test(operation),
    }
}

fn test(node: &Node) -> Option<(Subject, Predicate)> {
    let [left, right] = &*node.operands else { return Some((subject(node)?, Predicate::Holds)) };
    let predicate = match (node.operation, right.operation) {
        (Operation::Equal(true), Operation::Constant(value)) => Predicate::Is(value),
        (Operation::Compare(comparison), Operation::Local(local)) => Predicate::Against(comparison, local),
        (Operation::Compare(comparison), _) => Predicate::Within(match (comparison, finite(right)?) {
            (Comparison::Below, number) => Bounds(f64::NEG_INFINITY, number.next_down()),
            (Comparison::AtMost, number) => Bounds(f64::NEG_INFINITY, number),
            (Comparison::Above, number) => Bounds(number.next_up(), f64::INFINITY),
            (Comparison::AtLeast, number) => Bounds(number, f64::INFINITY),
        }),
        _ => return None,
    };
    Some((subject(left)?, predicate))
}

fn subject(node: &Node) -> Option<Subject> {
    match node.operation {
        Operation::Local(local) => Some(Subject::Local(local)),
        Operation::Read(reader) if node.operands.is_empty() => Some(Subject::Fact(Fact(reader))),
        _ => None,
    }
}

fn finite(node: &Node) -> Option<f64> {
    match node.operation {
        Operation::Constant(Value::Number(number)) if number.is_finite() => Some(number),
        _ => None,
    }
}
