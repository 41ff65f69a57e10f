//! Trees through their typed calls.

mod recorded;
