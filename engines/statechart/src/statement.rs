//! Executable content, after loading.

use std::ops::{Deref, Range};

use cunning_expr::{Call, Expr, Text};

use crate::message::Target;

/// An expression, and where it is written.
#[derive(Debug)]
pub(crate) struct Code {
    pub(crate) expr: Expr,
    pub(crate) span: Range<usize>,
}

impl Deref for Code {
    type Target = Expr;

    #[inline]
    fn deref(&self) -> &Expr {
        &self.expr
    }
}

pub(crate) type Block = Vec<Statement>;

#[derive(Debug)]
pub(crate) enum Statement {
    /// To a variable of a plain type, which is in this word.
    Assign {
        variable: usize,
        word: usize,
        value: Code,
    },
    /// To any other.
    Store {
        variable: usize,
        value: Code,
    },
    Call(Call, Range<usize>),
    Raise(Text),
    If(Vec<(Option<Code>, Block)>),
    ForEach(Box<Loop>),
    Log {
        label: String,
        message: Option<Code>,
        offset: usize,
    },
    Send(usize),
    Cancel(Code),
    RunTree(Box<TreeRun>),
    /// Gives this variable its first value, where binding is late.
    Bind(usize),
    /// Where work goes on after an error: the start of the next `<onentry>` or `<onexit>`.
    Resume,
}

#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) list: Code,
    /// Variables.
    pub(crate) item: usize,
    pub(crate) index: Option<usize>,
    pub(crate) body: Block,
}

#[derive(Debug)]
pub(crate) struct Send {
    pub(crate) span: Range<usize>,
    /// Empty if it is computed.
    pub(crate) event: Text,
    /// Empty if it has none.
    pub(crate) id: Text,
    pub(crate) target: Target,
    pub(crate) delay: Delay,
    pub(crate) data: Payload,
    /// These four need envelopes.
    pub(crate) event_code: Option<Code>,
    pub(crate) target_code: Option<Code>,
    pub(crate) type_code: Option<Code>,
    pub(crate) id_location: Option<usize>,
}

#[derive(Debug)]
pub(crate) enum Delay {
    /// In nanoseconds.
    Fixed(u64),
    /// A string such as `'2s'`, or a number of `unit` seconds.
    Computed { code: Code, unit: f64 },
}

/// The `namelist` and `<param>`s of an element, or else its `<content>`.
#[derive(Debug, Default)]
pub(crate) struct Payload {
    pub(crate) fields: Vec<(Text, Code)>,
    pub(crate) content: Option<Code>,
}

/// An `<invoke>` of a tree, which the runtime runs as an action.
#[derive(Debug)]
#[cfg_attr(not(feature = "engine"), expect(dead_code))]
pub(crate) struct TreeRun {
    /// That of the action. It changes with the file or the id, so that an edit of either starts it again.
    pub(crate) name: String,
    /// As the runtime knows it.
    pub(crate) file: Text,
    /// What its ends are told as, before `.success` or `.failure`.
    pub(crate) event: Text,
    pub(crate) parameters: Vec<(Text, Code)>,
}

impl Statement {
    pub(crate) fn may_fail(&self) -> bool {
        match self {
            Statement::Assign { value, .. } => value.may_fail(),
            Statement::Call(call, _) => call.may_fail(),
            Statement::If(branches) => branches.iter().flat_map(|branch| &branch.1).any(Statement::may_fail),
            Statement::Raise(_) | Statement::Log { .. } | Statement::Bind(_) | Statement::Resume => false,
            _ => true,
        }
    }
}

impl Send {
    pub(crate) fn may_wait(&self) -> bool {
        !matches!(self.delay, Delay::Fixed(0))
    }
}

/// The seconds in one of a unit such as `ms`.
pub(crate) fn parse_unit(unit: &str) -> Option<f64> {
    let units = [("ms", 1e-3), ("s", 1.0), ("m", 60.0), ("h", 3600.0), ("d", 86_400.0)];
    units.into_iter().find(|known| known.0.eq_ignore_ascii_case(unit.trim())).map(|known| known.1)
}

/// Reads a time such as `250ms` or `1.5s`, as seconds.
pub(crate) fn parse_seconds(text: &str) -> Option<f64> {
    let (number, unit) = text.split_at(text.trim_end().trim_end_matches(char::is_alphabetic).len());
    let number = number.trim().parse::<f64>().ok().filter(|number| number.is_finite() && *number >= 0.0)?;
    Some(number * parse_unit(unit)?)
}

pub(crate) fn nanoseconds(seconds: f64) -> u64 {
    (seconds * 1e9).round() as u64
}
