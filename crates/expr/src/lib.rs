//! A small typed expression language in JavaScript's spelling, checked against a host's vocabulary when it
//! is compiled. Games meet [`Vocabulary`] and [`Value`], which each engine exports again; the rest is the
//! engines' own workings, and is hidden.

mod builtin;
mod datum;
mod dialect;
mod dynamic;
mod evaluate;
mod event;
mod offers;
mod parse;
mod scope;
mod simple;
mod text;
mod token;
mod tree;
mod typing;
mod value;
mod vocabulary;

#[doc(hidden)]
pub use builtin::{PureFunction, builtin_names, pure_builtin};
pub use cunning_core::Host;
#[doc(hidden)]
pub use datum::{Datum, Failure, Items};
#[doc(hidden)]
pub use dialect::Dialect;
#[doc(hidden)]
pub use evaluate::{Frame, Verdict};
pub use event::Event;
#[doc(hidden)]
pub use parse::{Assignment, Command, Compiler, Mistake, Path, is_same_text, names_set_by};
#[doc(hidden)]
pub use scope::{Recording, Scope};
#[doc(hidden)]
pub use simple::{Bounds, Condition, Fact, Linear, Predicate, Subject};
pub use text::Text;
#[doc(hidden)]
pub use tree::{Call, Comparison, Expr, Local};
pub use value::{Arguments, Handle, MOST_ARGUMENTS, Type, Typed, Value};
#[doc(hidden)]
pub use vocabulary::{Callback, Doer, Namer, Reader};
pub use vocabulary::{Vocabulary, Word, WordKind};
