//! Bindings, unification, indexed clauses, and a solver that keeps its stack on the heap.

mod bindings;
mod estimate;
mod goal;
mod solve;
mod table;
mod unify;

use std::fmt;

pub use bindings::{Bindings, Detached, Mark, Spares};
pub use estimate::{MOST_BYTES, MemoryEstimate, WORK_BETWEEN_COUNTS};
pub use goal::{Collection, Comparison, Conjunction, Goal, Proof};
pub use solve::{Answers, Builtins, Solver};
pub use table::{Clause, Database, Position, Table};

pub use crate::arithmetic::NAMED_FUNCTIONS;
pub use crate::namespace::{LOCAL, split_name};
pub use crate::symbol::{fingerprint, known, room_for_names};
pub use crate::term::{Arguments, BYTES_A_PART, DEEPEST, Form, Key, LARGEST};

/// Why a search was given up: a limit was passed, or an error raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveError {
    TooDeep,
    TooLarge,
    Recursion,
    Endless,
    Memory,
    Names,
    /// One of an engine's predicates met an error, which the engine has kept.
    Raised,
}

impl fmt::Display for SolveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            SolveError::TooDeep => write!(f, "a term is nested deeper than the limit of {DEEPEST}"),
            SolveError::TooLarge => write!(f, "a term has more parts than the limit of {LARGEST}"),
            SolveError::Recursion => f.write_str("the recursion is too deep, and may be endless"),
            SolveError::Memory => f.write_str("it holds more memory than its limit, and may be endless"),
            SolveError::Names => f.write_str("more new names have been made than the limit"),
            SolveError::Raised => f.write_str("a goal raised an error"),
            SolveError::Endless => f.write_str("one step took more work than its limit, and may be endless"),
        }
    }
}
