//! What bounds a term and a search, and the error for passing a bound.

use std::fmt;

/// Terms are walked by recursion, which this keeps within a small thread's stack. A list's length is no depth.
pub const DEEPEST: u16 = 1000;
/// The most parts that a term may have, with a shared part counted each time that it appears.
pub const LARGEST: u32 = 2_000_000;

/// Why a search was given up: a limit was passed, or an error raised.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SolveError {
    /// A term is nested deeper than [`DEEPEST`].
    TooDeep,
    /// A term has more parts than [`LARGEST`].
    TooLarge,
    /// Too many rules are in progress at once.
    Recursion,
    /// The fuel has run out.
    Endless,
    /// The search holds too much memory.
    Memory,
    /// Too many symbols have been made.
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
            SolveError::Names => write!(
                f,
                "more new names have been made than the limit of {} MiB",
                crate::symbol::MOST_BYTES >> 20
            ),
            SolveError::Raised => f.write_str("a goal raised an error"),
            SolveError::Endless => f.write_str("one step took more work than its limit, and may be endless"),
        }
    }
}
