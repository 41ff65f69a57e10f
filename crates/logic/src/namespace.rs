//! A literal's namespace is a part of its name, as in `red::hp`, so nothing that has none pays for them.

use crate::Symbol;
use crate::symbol::known;
use crate::term::{Form, Term};

/// Begins the name of a namespace that is private to one file.
pub const LOCAL: char = '#';

/// A name's namespace, unless that is the default one, and the rest of it.
pub fn split_name(name: &str) -> (Option<&str>, &str) {
    match name.split_once("::") {
        Some((namespace, rest)) if !namespace.starts_with('\'') || namespace[1..].ends_with('\'') => {
            (Some(namespace), rest)
        }
        _ => (None, name),
    }
}

#[doc(hidden)]
impl Term {
    /// Whether it is a literal whose name or namespace is still a variable.
    pub fn is_unnamed(&self) -> bool {
        self.is_variable() || matches!(self.form(), Some(Form::Unnamed { .. } | Form::Qualified))
    }

    /// That of a literal, which may be `default`.
    pub fn namespace(&self) -> Symbol {
        self.key().and_then(|key| split_name(key.name.name()).0).map_or(known::DEFAULT, Symbol::new)
    }

    /// The same literal in another namespace. Any other term, and an internal action, is left as it is.
    pub fn in_namespace(&self, namespace: Symbol) -> Term {
        let (Some(key), Some(form), None) = (self.key(), self.form(), self.dotted_name()) else {
            return self.clone();
        };
        let name = match split_name(key.name.name()) {
            _ if [known::TRUE, known::FALSE].contains(&key.name) => return self.clone(),
            (None, _) if namespace == known::DEFAULT => return self.clone(),
            (_, own) if namespace == known::DEFAULT => Symbol::new(own),
            (_, own) => Symbol::new(&format!("{namespace}::{own}")),
        };
        Term::compound(name, form, self.arguments().into(), self.annotations().clone())
    }
}
