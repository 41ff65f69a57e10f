//! The terms that Cunning's logic-based engines hold, such as `seen(orc, 3)[source(scout)]`.
//!
//! ```
//! use cunning_logic::Term;
//!
//! let seen = Term::literal("seen", ("orc", 3));
//! assert_eq!(seen, "seen(orc, 1 + 2)".parse()?);
//! assert_eq!(seen.arguments()[1].number(), Some(3.0));
//! # Ok::<(), cunning_core::Problem>(())
//! ```

mod arithmetic;
mod convert;
mod exact;
mod limits;
mod namespace;
mod order;
mod print;
mod reply;
mod stored;
mod symbol;
mod term;
mod walk;

// The engines' own workings, which change with them and are no part of the public interface.
#[doc(hidden)]
pub mod machine;
#[doc(hidden)]
pub mod prolog;
#[doc(hidden)]
pub mod syntax;

pub use convert::{FromTerm, FromTerms, IntoTerms};
pub use reply::{Lifecycle, Misfit, Verdict, answer};
pub use symbol::Symbol;
pub use term::Term;
