//! What an engine tells the compiler of its own names.

use cunning_core::Problem;

use crate::{Dialect, Local, Type};

/// The names that an engine adds to the host's. They hide the host's words.
pub trait Scope {
    /// A value that is read by name. The name may have dots.
    fn name(&mut self, name: &str) -> Option<(Local, Type)>;

    /// A value that is written as a call with one literal string, such as `In('Attack')`.
    /// `None` if the engine has no such function.
    fn query(&mut self, _function: &str, _argument: &str) -> Option<Result<(Local, Type), Problem>> {
        None
    }

    /// The names to suggest for a misspelt one.
    fn names(&self) -> Vec<String>;

    /// The language of its expressions, if it takes lists, records and the rest of [`Type::Any`].
    fn dialect(&self) -> Option<Dialect> {
        None
    }

    /// Whether [`Scope::name`] knows every part of this one, so that any other is misspelt.
    fn lists_parts_of(&self, _name: &str) -> bool {
        false
    }

    /// An expression asks whether this value is set, which only one of [`Type::Any`] can tell.
    fn loosen(&mut self, _local: Local) {}

    /// Itself, if its values are an explanation's readings.
    fn recording(&mut self) -> Option<&mut dyn Recording> {
        None
    }
}

/// A scope with no host behind it, only a record of what a brain read.
pub trait Recording {
    /// What a call gave, found by all of its text. With `None` it is compiled as any other call is.
    fn call(&mut self, function: &str, text: &str) -> Option<Result<(Local, Type), Problem>>;

    /// A string that is a value as it was shown, so that a handle can be compared with its entity's name.
    fn shown(&mut self, local: Local) -> Local;
}
