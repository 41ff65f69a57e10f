use serde::{Deserialize, Serialize};

use crate::Symbol;
use crate::symbol::known;

/// What decides the meaning of a piece of text, beside the text.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scope {
    /// Of the beliefs, goals and triggers that name none. Their arguments are in the default one.
    pub namespace: Option<Symbol>,
    /// The namespaces that are private to the file, each as it is written and as it is known.
    pub locals: Vec<(Symbol, Symbol)>,
    /// Whether [`Term::clause_source`](crate::Term::clause_source) wrote it. There any name can stand between backticks, and `\\` is one backslash.
    pub is_generated: bool,
}

impl Scope {
    pub(super) fn resolve(&self, name: &str) -> Symbol {
        let name = if name == "this_ns" { self.namespace.unwrap_or(known::DEFAULT) } else { name.into() };
        self.locals.iter().find(|local| local.0 == name).map_or(name, |local| local.1)
    }
}
