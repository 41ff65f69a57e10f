//! Visiting and rewriting the parts of a term.

use crate::Symbol;
use crate::term::Term;

#[doc(hidden)]
impl Term {
    /// Visits each variable, left to right, as often as it appears.
    pub fn each_variable(&self, visit: &mut impl FnMut(u32, Symbol)) {
        match self {
            _ if self.is_ground() => {}
            Term::Variable(slot, name) => visit(*slot, *name),
            Term::List(_) => self.items().chain([self.ending()]).for_each(|part| part.each_variable(visit)),
            _ => {
                self.arguments().iter().chain([self.annotations()]).for_each(|part| part.each_variable(visit))
            }
        }
    }

    /// The same term, but for each part that `replace` gives another for.
    pub fn replaced(&self, replace: &mut dyn FnMut(&Term) -> Option<Term>) -> Term {
        replace(self).unwrap_or_else(|| match self {
            Term::Compound(compound) => {
                let arguments = compound.arguments.iter().map(|part| part.replaced(replace)).collect();
                let notes = &compound.annotations;
                let replaced = notes.items().map(|note| note.replaced(replace)).collect();
                Term::compound(
                    compound.name,
                    compound.form,
                    arguments,
                    Term::set(replaced, notes.ending().clone()),
                )
            }
            Term::List(_) => {
                Term::chain(self.items().map(|item| item.replaced(replace)).collect(), self.ending().clone())
            }
            _ => self.clone(),
        })
    }

    /// The same term with its variables in other slots.
    #[inline]
    pub fn renumbered(&self, slot_of: &mut impl FnMut(u32) -> u32) -> Term {
        self.with_variables(&mut |slot, name| Term::Variable(slot_of(slot), name))
    }

    /// The same term with another in the place of each variable.
    pub fn with_variables(&self, replace: &mut impl FnMut(u32, Symbol) -> Term) -> Term {
        match self {
            _ if self.is_ground() => self.clone(),
            Term::Variable(slot, name) => replace(*slot, *name),
            Term::Compound(compound) => {
                let arguments = compound.arguments.iter().map(|part| part.with_variables(replace)).collect();
                let annotations = compound.annotations.with_variables(replace);
                Term::compound(compound.name, compound.form, arguments, annotations)
            }
            _ => {
                let items = self.items().map(|item| item.with_variables(replace)).collect();
                Term::chain(items, self.ending().with_variables(replace))
            }
        }
    }
}
