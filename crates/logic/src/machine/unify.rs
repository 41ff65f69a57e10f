//! Unification is directional: the left term's annotations must unify with some of the right's.

use super::{Bindings, SolveError};
use crate::Symbol;
use crate::limits::DEEPEST;
use crate::namespace::LOCAL;
use crate::symbol::known;
use crate::term::{Form, Term};

/// A term and its base.
type Side<'a> = (&'a Term, u32);

fn is_pending(term: &Term) -> bool {
    matches!(term, Term::Compound(compound) if matches!(compound.form, Form::Function(_) | Form::Unnamed { .. } | Form::Qualified | Form::Body))
}

/// The steps of a body. If the other's last step is a variable, as in `{ First; Rest }`, those that are left for it
/// are gathered into one. Both are resolved.
fn with_rest(body: &Term, other: &Term) -> Vec<Term> {
    let (steps, is_open) =
        (body.arguments(), |it: &Term| it.arguments().last().is_some_and(Term::is_variable));
    let named = other.arguments().len().saturating_sub(1);
    match steps.split_at_checked(named) {
        Some((first, rest)) if is_open(other) && (!is_open(body) || rest.len() > 1) => {
            first.iter().cloned().chain([Term::body(rest.iter().cloned())]).collect()
        }
        _ => steps.to_vec(),
    }
}

impl Bindings {
    /// On failure some variables may be left bound, for the caller to undo.
    #[inline]
    pub fn unify(&mut self, left: Side<'_>, right: Side<'_>) -> Result<bool, SolveError> {
        self.unify_at(left, right, 0)
    }

    /// Whether two terms would unify. It binds nothing.
    pub fn would_unify(&mut self, left: Side<'_>, right: Side<'_>) -> Result<bool, SolveError> {
        let mark = self.mark();
        let unifies = self.unify(left, right);
        self.undo(mark);
        unifies
    }

    /// Unifies two literals that have the same key, in the way that comes after `skipped` others: the left's
    /// annotations may pair off with the right's in several.
    #[inline]
    pub fn unify_literals(
        &mut self,
        left: Side<'_>,
        right: Side<'_>,
        mut skipped: u32,
    ) -> Result<bool, SolveError> {
        Ok(self.unify_arguments(left, right, 0)?
            && (left.0.annotations().is_nil() || self.unify_annotations(left, right, &mut skipped, 0)?))
    }

    #[inline(always)]
    fn unify_arguments(&mut self, left: Side<'_>, right: Side<'_>, depth: u16) -> Result<bool, SolveError> {
        for (a, b) in left.0.arguments().iter().zip(right.0.arguments()) {
            if !self.unify_at((a, left.1), (b, right.1), depth + 1)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    #[inline(always)]
    fn unify_at(&mut self, left: Side<'_>, right: Side<'_>, depth: u16) -> Result<bool, SolveError> {
        let (slot, value) = match (self.follow(left.0, left.1), self.follow(right.0, right.1)) {
            ((Term::Number(a), _), (Term::Number(b), _)) => return Ok(a == b || a.is_nan() && b.is_nan()),
            ((Term::Atom(a), _), (Term::Atom(b), _)) => return Ok(a == b),
            ((Term::Variable(slot, _), base), (value, _)) | ((value, _), (Term::Variable(slot, _), base))
                if value.is_ground() =>
            {
                (base + slot, value.clone())
            }
            ((&Term::Variable(a, a_name), a_base), (&Term::Variable(b, b_name), b_base))
                if depth <= DEEPEST =>
            {
                self.spend(1)?;
                match (a_base + a, b_base + b) {
                    (a, b) if a < b => (b, Term::Variable(a, a_name)),
                    (a, b) if a > b => (a, Term::Variable(b, b_name)),
                    _ => return Ok(true),
                }
            }
            _ => return self.unify_slowly(left, right, depth),
        };
        self.set(slot, value);
        Ok(true)
    }

    /// The same as a call, so that the rare cases stay small.
    #[inline(never)]
    fn unify_deeper(&mut self, left: Side<'_>, right: Side<'_>, depth: u16) -> Result<bool, SolveError> {
        self.unify_at(left, right, depth)
    }

    fn unify_slowly(&mut self, left: Side<'_>, right: Side<'_>, depth: u16) -> Result<bool, SolveError> {
        if depth > DEEPEST {
            return Err(SolveError::TooDeep);
        }
        self.spend(1)?;
        // The usual case needs no copy of either term.
        if let (Term::Compound(a), Term::Compound(b)) = (left.0, right.0)
            && matches!((a.form, b.form), (Form::Plain, Form::Plain))
            && a.annotations.is_nil()
        {
            let is_alike = a.name == b.name && a.arguments.len() == b.arguments.len();
            return Ok(is_alike
                && self
                    .spend(a.arguments.len() as u32)
                    .and_then(|()| self.unify_arguments(left, right, depth))?);
        }
        self.unify_revealed(left, right, depth)
    }

    #[inline(never)]
    fn unify_revealed(&mut self, left: Side<'_>, right: Side<'_>, depth: u16) -> Result<bool, SolveError> {
        let ((a, a_base), (b, b_base)) = (self.reveal(left)?, self.reveal(right)?);
        let (left, right) = ((&a, a_base), (&b, b_base));
        match (&a, &b) {
            (Term::Variable(slot, name), _) => self.bind(a_base + slot, *name, right),
            (_, Term::Variable(slot, name)) => self.bind(b_base + slot, *name, left),
            (Term::List(_), Term::List(_)) => self.unify_lists((a, a_base), (b, b_base), depth),
            _ if a.form() == Some(Form::Qualified) && b.key().is_some() => {
                self.unify_qualified(left, right, false, depth)
            }
            _ if b.form() == Some(Form::Qualified) && a.key().is_some() => {
                self.unify_qualified(right, left, true, depth)
            }
            _ if a.form() == Some(Form::Body) && b.form() == Some(Form::Body) => {
                let (a, b) = (with_rest(&a, &b), with_rest(&b, &a));
                Ok(a.len() == b.len() && self.unify_deeper((&a.into(), 0), (&b.into(), 0), depth + 1)?)
            }
            (Term::Atom(_) | Term::Compound(_), Term::Atom(_) | Term::Compound(_)) => Ok(self
                .unify_bare(left, right, depth)?
                && (a.annotations().is_nil() || self.unify_annotations(left, right, &mut 0, depth)?)),
            _ => Ok(a == b),
        }
    }

    /// `N::p` or `n::X` with a literal. A variable never stands for a namespace that is private to a file.
    #[cold]
    fn unify_qualified(
        &mut self,
        (pattern, base): Side<'_>,
        (literal, literal_base): Side<'_>,
        is_swapped: bool,
        depth: u16,
    ) -> Result<bool, SolveError> {
        let ([wanted, inner], namespace) = (pattern.arguments(), literal.namespace()) else {
            return Ok(false);
        };
        let bare = literal.in_namespace(known::DEFAULT);
        let (inner, bare) = ((inner, base), (&bare, literal_base));
        let (left, right) = if is_swapped { (bare, inner) } else { (inner, bare) };
        Ok(!(wanted.is_variable() && namespace.name().starts_with(LOCAL))
            && self.unify_deeper((wanted, base), (&Term::Atom(namespace), 0), depth + 1)?
            && self.unify_deeper(left, right, depth + 1)?)
    }

    /// What a term stands for, with any arithmetic at its top done.
    #[inline(always)]
    fn reveal(&mut self, (term, base): Side<'_>) -> Result<(Term, u32), SolveError> {
        match self.follow(term, base) {
            (found, _) if is_pending(found) => Ok((self.resolve(term, base)?, 0)),
            (found, base) => Ok((found.clone(), base)),
        }
    }

    fn bind(&mut self, slot: u32, name: Symbol, (term, base): Side<'_>) -> Result<bool, SolveError> {
        match self.resolve(term, base)? {
            Term::Variable(other, _) if other == slot => {}
            Term::Variable(other, _) if other > slot => self.set(other, Term::Variable(slot, name)),
            value => {
                let mut contains_itself = false;
                value.each_variable(&mut |inner, _| contains_itself |= inner == slot);
                if contains_itself {
                    return Ok(false);
                }
                self.set(slot, value);
            }
        }
        Ok(true)
    }

    fn unify_lists(
        &mut self,
        mut left: (Term, u32),
        mut right: (Term, u32),
        depth: u16,
    ) -> Result<bool, SolveError> {
        while let (Term::List(a), Term::List(b)) = (&left.0, &right.0) {
            self.spend(1)?;
            if !self.unify_deeper((&a.head, left.1), (&b.head, right.1), depth + 1)? {
                return Ok(false);
            }
            (left, right) = (self.reveal((&a.tail, left.1))?, self.reveal((&b.tail, right.1))?);
        }
        self.unify_deeper((&left.0, left.1), (&right.0, right.1), depth + 1)
    }

    /// All but the annotations.
    fn unify_bare(&mut self, left: Side<'_>, right: Side<'_>, depth: u16) -> Result<bool, SolveError> {
        let (a, b) = (left.0, right.0);
        if a.name() == b.name() && a.form() == b.form() && a.arguments().len() == b.arguments().len() {
            self.spend(a.arguments().len() as u32)?;
            return self.unify_arguments(left, right, depth);
        }
        for ((unnamed, base), (literal, literal_base)) in [(left, right), (right, left)] {
            if let (Some(Form::Unnamed { negated }), [variable], Some(key)) =
                (unnamed.form(), unnamed.arguments(), literal.key())
                && (key.negated || !negated)
            {
                let form = if key.negated && !negated { Form::Negated } else { Form::Plain };
                let bare =
                    Term::compound(key.name, form, literal.arguments().iter().cloned().collect(), Term::Nil);
                return self.unify_deeper((variable, base), (&bare, literal_base), depth + 1);
            }
        }
        Ok(false)
    }

    fn unify_annotations(
        &mut self,
        left: Side<'_>,
        right: Side<'_>,
        skipped: &mut u32,
        depth: u16,
    ) -> Result<bool, SolveError> {
        let wanted = self.resolve(left.0.annotations(), left.1)?;
        let offered = self.resolve(right.0.annotations(), right.1)?;
        self.pair_off(&wanted, &offered, &mut Vec::new(), skipped, depth + 1)
    }

    fn pair_off(
        &mut self,
        wanted: &Term,
        offered: &Term,
        used: &mut Vec<usize>,
        skipped: &mut u32,
        depth: u16,
    ) -> Result<bool, SolveError> {
        if depth > DEEPEST {
            return Err(SolveError::TooDeep);
        }
        let Term::List(link) = wanted else {
            let unused = offered.items().enumerate().filter(|(index, _)| !used.contains(index));
            if wanted.is_variable()
                && !self.unify_deeper(
                    (wanted, 0),
                    (&Term::list(unused.map(|item| item.1.clone())), 0),
                    depth,
                )?
            {
                return Ok(false);
            }
            return Ok(skipped.checked_sub(1).inspect(|&fewer| *skipped = fewer).is_none());
        };
        let mark = self.mark();
        for (index, annotation) in offered.items().enumerate() {
            self.spend(1)?;
            used.push(index);
            if self.unify_deeper((&link.head, 0), (annotation, 0), depth)?
                && self.pair_off(&link.tail, offered, used, skipped, depth + 1)?
            {
                return Ok(true);
            }
            used.pop();
            self.undo(mark);
        }
        Ok(false)
    }
}
