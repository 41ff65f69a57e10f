//! Adding and removing facts, whose annotations merge and part.

use cunning_logic::machine::{Bindings, Clause, Detached, Form, Position, SolveError, Table, known};
use cunning_logic::{Symbol, Term};

use super::Mind;
use crate::code::{Code, Kind};
use crate::library::is_source;

/// `source(name)`
pub fn source(name: Symbol) -> Term {
    Term::literal(known::SOURCE, (name,))
}

/// The literal with `source(self)`, unless it names a source.
#[inline]
pub fn sourced(literal: Term, from_self: &Term) -> Term {
    match literal.annotations() {
        annotations if annotations.items().any(is_source) => literal,
        Term::Nil => literal.into_annotated(from_self.clone()),
        _ => literal.annotated(from_self.items().cloned()),
    }
}

/// What `-+` removes: the literal with anything for each argument.
pub fn any_like(literal: &Term, bindings: &mut Bindings) -> Term {
    let count = literal.arguments().len() as u32;
    let base = bindings.allocate(count);
    let arguments = (base..base + count).map(|slot| Term::Variable(slot, known::ANYTHING)).collect();
    let (name, form) = (literal.name().unwrap_or(known::ANYTHING), literal.form().unwrap_or(Form::Plain));
    Term::compound(name, form, arguments, literal.annotations().clone())
}

/// The first fact that a pattern matches. Its variables are left bound.
fn first_match(
    table: &Table,
    pattern: &Term,
    bindings: &mut Bindings,
) -> Result<Option<Position>, SolveError> {
    let (mark, probe) = (bindings.mark(), table.probe(pattern, 0, bindings)?);
    for (position, fact) in table.candidates(probe).filter(|found| found.1.body.is_none()) {
        bindings.spend(1)?;
        let base = bindings.allocate(fact.variables);
        if bindings.unify_literals((pattern, 0), (&fact.head, base), 0)? {
            return Ok(Some(position));
        }
        bindings.undo(mark);
    }
    Ok(None)
}

impl Mind {
    /// Returns the literal with only those annotations that are new, if any are.
    pub fn add(
        &mut self,
        literal: &Term,
        at_back: bool,
        bindings: &mut Bindings,
    ) -> Result<Option<Term>, SolveError> {
        let Some(key) = literal.key() else { return Ok(None) };
        let (table, fact) = (self.beliefs.table_mut(key), Detached::from(literal.clone()));
        let mut same = None;
        for (position, other) in table.candidates(table.probe(literal, 0, bindings)?) {
            bindings.spend(1)?;
            if other.body.is_none() && other.head.cmp_bare(&fact.term).is_eq() {
                same = Some((position, other.head.annotations().clone()));
                break;
            }
        }
        let Some((position, held)) = same else {
            self.agenda.listening.note_change(literal);
            if at_back {
                table.push_back(Clause::fact(fact))
            } else {
                table.push_front(Clause::fact(fact))
            }
            return Ok(Some(literal.clone()));
        };
        bindings.spend(held.size())?;
        let pairs = literal.annotations().items().zip(fact.term.annotations().items());
        let (new, stored): (Vec<Term>, Vec<Term>) = pairs
            .filter(|pair| held.items().all(|old| old != pair.1))
            .map(|pair| (pair.0.clone(), pair.1.clone()))
            .unzip();
        if new.is_empty() {
            return Ok(None);
        }
        // Sorting them and linking them again costs several times a visit.
        bindings.spend(8 * held.size())?;
        self.agenda.listening.note_change(literal);
        table.annotate(
            position,
            Term::set(held.items().cloned().chain(stored).collect(), Term::Nil).checked()?,
        );
        Ok(Some(literal.with_annotations(new.into())))
    }

    /// Takes the named annotations from the first fact that matches, and returns the pattern as that left it.
    pub fn remove(&mut self, pattern: &Term, bindings: &mut Bindings) -> Result<Option<Term>, SolveError> {
        let Some(key) = pattern.key() else { return Ok(None) };
        let table = self.beliefs.table_mut(key);
        let Some(position) = first_match(table, pattern, bindings)? else { return Ok(None) };
        let removed = bindings.resolve(pattern, 0)?;
        self.has_forgotten |= !is_own(&removed);
        // The fact may be more general than what is reported as removed.
        table.at(position).inspect(|fact| self.agenda.listening.note_change(&fact.head));
        let held = table.at(position).map(|fact| fact.head.annotations().clone()).unwrap_or_default();
        let left: Vec<Term> = held
            .items()
            .filter(|old| removed.annotations().items().all(|gone| gone != *old))
            .cloned()
            .collect();
        if left.iter().any(is_source) {
            table.annotate(position, left.into());
        } else {
            table.remove(position);
        }
        Ok(Some(removed))
    }

    pub fn abolish(
        &mut self,
        code: &Code,
        pattern: &Term,
        bindings: &mut Bindings,
    ) -> Result<(), SolveError> {
        let keys = match pattern.key() {
            Some(key) => vec![key],
            None => self.beliefs.tables().into_iter().map(|table| table.0).collect(),
        };
        for key in keys {
            let (table, mark, mut doomed) = (self.beliefs.table_mut(key), bindings.mark(), Vec::new());
            let probe =
                if pattern.key().is_some() { table.probe(pattern, 0, bindings)? } else { Default::default() };
            for (position, fact) in table.candidates(probe).filter(|found| found.1.body.is_none()) {
                let base = bindings.allocate(fact.variables);
                doomed.extend(bindings.unify((pattern, 0), (&fact.head, base))?.then_some(position));
                bindings.undo(mark);
            }
            for fact in table.remove_all(&doomed) {
                self.has_forgotten |= !is_own(&fact.head);
                self.agenda.listening.note_change(&fact.head);
                self.raise(code, Kind::Removed, fact.head);
            }
        }
        Ok(())
    }
}

pub fn is_own(literal: &Term) -> bool {
    literal
        .annotations()
        .items()
        .all(|annotation| is_source(annotation) && annotation.arguments()[0] == Term::Atom(known::SELF))
}
