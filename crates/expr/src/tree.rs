use std::ops::Range;

use crate::datum::Failure;
use crate::{Datum, Text, Type, Value};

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
    Dynamic(Dynamic),
}

pub(crate) type Unary = fn(&Datum) -> Result<Datum, Failure>;
pub(crate) type Binary = fn(&Datum, &Datum) -> Result<Datum, Failure>;

/// What takes or gives a [`Datum`], and so may fail. If its node has a plain type, its result is held to that.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Dynamic {
    Undefined,
    Local(Local),
    List,
    /// Its operands are keys and values in turn.
    Record,
    /// `owner[key]`
    Part,
    /// A copy of the first operand, with the last at the keys between them.
    With,
    Choose,
    /// `&&` or `||` that gives an operand: the first if `holds` of it is `stops_at`.
    Either {
        stops_at: bool,
        holds: fn(&Datum) -> bool,
    },
    Holds(fn(&Datum) -> bool),
    Cast,
    Unary(Unary),
    Binary(Binary),
}

/// How two numbers must stand.
#[derive(Clone, Copy, Debug)]
pub enum Comparison {
    /// `<`
    Below,
    /// `<=`
    AtMost,
    /// `>`
    Above,
    /// `>=`
    AtLeast,
}

impl Comparison {
    /// It is false if either is `NaN`.
    #[inline(always)]
    pub fn holds(self, left: f64, right: f64) -> bool {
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

impl Arithmetic {
    #[inline(always)]
    pub(crate) fn of(self, left: f64, right: f64) -> f64 {
        match self {
            Arithmetic::Add => left + right,
            Arithmetic::Subtract => left - right,
            Arithmetic::Multiply => left * right,
            Arithmetic::Divide => left / right,
        }
    }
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

    /// See [`Expr::may_fail`].
    pub fn may_fail(&self) -> bool {
        self.arguments.iter().any(Node::may_fail)
    }
}

/// A compiled call of one of the host's actions.
#[derive(Clone, Debug)]
pub struct Call {
    pub(crate) action: usize,
    pub(crate) arguments: Box<[Node]>,
}

impl Expr {
    /// One that gives this string.
    pub fn string(string: &str) -> Expr {
        let operation = Operation::Constant(string.into());
        let root = Node { operation, operands: [].into(), kind: Type::Text, span: 0..string.len(), depth: 1 };
        Expr { root, text: string.into() }
    }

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

    /// Whether it checks types while it runs.
    pub fn may_fail(&self) -> bool {
        self.root.may_fail()
    }

    /// Each local that it reads.
    pub fn locals(&self) -> Vec<Local> {
        self.root.locals()
    }

    /// Whether it is a literal, or a list or a record of those.
    pub fn is_literal(&self) -> bool {
        self.root.is_literal()
    }

    /// The same value, of this type or failing.
    pub fn cast(self, kind: Type) -> Expr {
        Expr { root: self.root.cast(kind), ..self }
    }

    /// The number and the string of an expression such as `wait + 'ms'`.
    pub fn as_number_and_unit(&self) -> Option<(Expr, Text)> {
        let (Operation::Dynamic(Dynamic::Binary(_)), [number, unit]) =
            (self.root.operation, &*self.root.operands)
        else {
            return None;
        };
        let symbol = self.text[number.span.end..unit.span.start].trim();
        match (number.kind, symbol, unit.operation) {
            (Type::Number, "+" | "..", Operation::Constant(Value::Text(unit))) => {
                Some((Expr { root: number.clone(), text: self.text.clone() }, unit))
            }
            _ => None,
        }
    }
}

impl Node {
    /// One that takes up the text of its operands.
    pub(crate) fn over(operation: Dynamic, kind: Type, operands: Vec<Node>) -> Node {
        let span = operands[0].span.start..operands[operands.len() - 1].span.end;
        let depth = 1 + operands.iter().map(|operand| operand.depth).max().unwrap_or(0);
        Node { operation: Operation::Dynamic(operation), operands: operands.into(), kind, span, depth }
    }

    /// It is left as it is unless its type is known only while running.
    pub(crate) fn cast(self, kind: Type) -> Node {
        if self.kind == Type::Any && kind != Type::Any {
            Node::over(Dynamic::Cast, kind, vec![self])
        } else {
            self
        }
    }

    /// Whether it is surely a string that is made while running.
    pub(crate) fn is_joined(&self) -> bool {
        matches!((self.operation, self.kind), (Operation::Dynamic(Dynamic::Binary(_)), Type::Any))
            && self.operands.iter().any(|operand| operand.kind == Type::Text || operand.is_joined())
    }

    fn may_fail(&self) -> bool {
        matches!(self.operation, Operation::Dynamic(_)) || self.operands.iter().any(Node::may_fail)
    }

    fn locals(&self) -> Vec<Local> {
        match self.operation {
            Operation::Local(local) | Operation::Dynamic(Dynamic::Local(local)) => vec![local],
            _ => self.operands.iter().flat_map(Node::locals).collect(),
        }
    }

    fn is_literal(&self) -> bool {
        matches!(self.operation, Operation::Constant(_) | Operation::Dynamic(Dynamic::List | Dynamic::Record))
            && self.operands.iter().all(Node::is_literal)
    }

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
}
