//! Bindings, unification, indexed clauses, and a solver that keeps its stack on the heap.

mod bindings;
mod estimate;
mod goal;
mod solve;
mod table;
mod unify;

pub use bindings::{Bindings, Detached, Mark, Spares};
pub use estimate::{MOST_BYTES, MemoryEstimate, WORK_BETWEEN_COUNTS};
pub use goal::{Collection, Comparison, Conjunction, Goal, Proof};
pub use solve::{Answers, Builtins, Solver};
pub use table::{Clause, Database, Position, Table};

pub use crate::arithmetic::NAMED_FUNCTIONS;
pub use crate::limits::{DEEPEST, LARGEST, SolveError};
pub use crate::namespace::{LOCAL, split_name};
pub use crate::symbol::{fingerprint, known, room_for_names};
pub use crate::term::{Arguments, BYTES_A_PART, Form, Key};
