use std::sync::Arc;

use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{MemoryEstimate, SolveError, room_for_names};
use crate::limits::{DEEPEST, LARGEST};
use crate::term::{Arguments, Compound, Form, Term};

/// The values of variables, with a trail by which to undo them.
///
/// A term from a program is read together with a *base*, which is added to its variables' slots. The terms in the
/// slots, and those that come out, have base 0. Of two variables that are unified, the younger points to the older.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Bindings {
    pub(super) slots: Vec<Option<Term>>,
    trail: Vec<u32>,
    /// Work that may still be done: about one unit for each clause tried or part of a term visited.
    #[serde(skip)]
    pub fuel: i64,
}

/// A state of the bindings to go back to.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub slots: u32,
    trail: u32,
}

/// A term that belongs to no bindings, with its variables numbered from 0.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Term", into = "Term")]
pub struct Detached {
    pub term: Term,
    pub variables: u32,
}

impl From<Term> for Detached {
    #[inline]
    fn from(term: Term) -> Detached {
        if term.is_ground() {
            return Detached { term, variables: 0 };
        }
        let (mut variables, mut is_in_order) = (0, true);
        term.each_variable(&mut |slot, _| {
            is_in_order &= slot <= variables;
            variables += u32::from(slot == variables);
        });
        if is_in_order {
            return Detached { term, variables };
        }
        let mut renaming = Renaming::from(0);
        Detached { term: renaming.apply(&term), variables: renaming.len() }
    }
}

impl From<Detached> for Term {
    fn from(detached: Detached) -> Term {
        detached.term
    }
}

/// Structures that are done with. Writing over one is several times quicker than making another.
#[derive(Default)]
pub struct Spares(Vec<Arc<Compound>>);

impl Spares {
    const MOST: usize = 32;

    #[inline(always)]
    pub fn keep(&mut self, term: Term) {
        if let Term::Compound(compound) = term
            && self.0.len() < Self::MOST
        {
            self.0.push(compound);
        }
    }
}

/// Packs the variables from a floor upward into the slots that follow it.
struct Renaming {
    floor: u32,
    /// The first few, which are quicker to scan than to hash.
    few: SmallVec<[u32; 8]>,
    others: FxHashMap<u32, u32>,
}

impl Renaming {
    fn from(floor: u32) -> Renaming {
        Renaming { floor, few: SmallVec::new(), others: FxHashMap::default() }
    }

    fn len(&self) -> u32 {
        (self.few.len() + self.others.len()) as u32
    }

    fn apply(&mut self, term: &Term) -> Term {
        term.renumbered(&mut |slot| {
            let next = self.floor + self.len();
            match self.few.iter().position(|&known| known == slot) {
                _ if slot < self.floor => slot,
                Some(index) => self.floor + index as u32,
                None if self.few.len() == self.few.inline_size() => *self.others.entry(slot).or_insert(next),
                None => {
                    self.few.push(slot);
                    next
                }
            }
        })
    }
}

impl Mark {
    /// Whether every variable of a term had a slot by then.
    pub fn covers(self, term: &Term) -> bool {
        let mut covered = true;
        term.each_variable(&mut |slot, _| covered &= slot < self.slots);
        covered
    }

    /// Whether going back to `later` leaves this mark good.
    pub fn precedes(self, later: Mark) -> bool {
        self.slots <= later.slots && self.trail <= later.trail
    }
}

impl Bindings {
    /// The values of the variables that have one.
    pub fn values_mut(&mut self) -> impl Iterator<Item = &mut Term> {
        self.slots.iter_mut().flatten()
    }

    pub fn fuelled(fuel: i64) -> Bindings {
        Bindings { fuel, ..Bindings::default() }
    }

    /// Makes room for unbound variables, and returns their base.
    #[inline]
    pub fn allocate(&mut self, count: u32) -> u32 {
        let base = self.slots.len();
        self.slots.resize_with(base + count as usize, || None);
        base as u32
    }

    /// Makes room for variables, of which the first have these resolved values.
    #[inline(always)]
    pub fn allocate_with(&mut self, values: &[Term], count: u32) {
        self.slots.extend(values.iter().map(|value| Some(value.clone())));
        self.slots.extend((values.len()..count as usize).map(|_| None));
    }

    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len() as u32, trail: self.trail.len() as u32 }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        while self.trail.len() > mark.trail as usize {
            if let Some(slot) = self.trail.pop().and_then(|slot| self.slots.get_mut(slot as usize)) {
                *slot = None;
            }
        }
        if self.slots.len() > mark.slots as usize {
            self.slots.truncate(mark.slots as usize);
        }
    }

    #[inline]
    pub fn spend(&mut self, work: u32) -> Result<(), SolveError> {
        self.fuel -= i64::from(work);
        if self.fuel < 0 { Err(SolveError::Endless) } else { Ok(()) }
    }

    #[inline(always)]
    pub(super) fn set(&mut self, slot: u32, value: Term) {
        self.slots[slot as usize] = Some(value);
        self.trail.push(slot);
    }

    /// Gives a detached term fresh variables here.
    #[inline]
    pub fn attach(&mut self, detached: &Detached) -> Term {
        if detached.variables == 0 {
            return detached.term.clone();
        }
        let base = self.allocate(detached.variables);
        detached.term.renumbered(&mut |slot| base + slot)
    }

    /// Frees the slots made since a mark, and keeps what older variables have been bound to, and the meaning of
    /// `kept`, which must be resolved.
    #[inline(always)]
    pub fn settle(&mut self, mark: Mark, kept: &mut Term) -> Result<(), SolveError> {
        let (mut older, mut is_simple) = (mark.trail as usize, kept.is_ground());
        for index in mark.trail as usize..self.trail.len() {
            let slot = self.trail[index];
            if slot < mark.slots {
                is_simple &= self.slots[slot as usize].as_ref().is_none_or(Term::is_ground);
                self.trail[older] = slot;
                older += 1;
            }
        }
        self.trail.truncate(older);
        if !is_simple {
            return self.relocate(mark, kept);
        }
        self.slots.truncate(mark.slots as usize);
        Ok(())
    }

    #[inline(never)]
    fn relocate(&mut self, mark: Mark, kept: &mut Term) -> Result<(), SolveError> {
        let (mut renaming, mut values) = (Renaming::from(mark.slots), Vec::new());
        for index in mark.trail as usize..self.trail.len() {
            let slot = self.trail[index] as usize;
            if let Some(value) = self.slots[slot].clone() {
                values.push((slot, renaming.apply(&self.resolve(&value, 0)?)));
            }
        }
        *kept = renaming.apply(kept);
        values.into_iter().for_each(|(slot, value)| self.slots[slot] = Some(value));
        self.slots.truncate(mark.slots as usize);
        self.allocate(renaming.len());
        Ok(())
    }

    /// What a term stands for at its top, and the base to read that with.
    #[inline]
    pub fn follow<'a>(&'a self, mut term: &'a Term, mut base: u32) -> (&'a Term, u32) {
        while let Term::Variable(slot, _) = term
            && let Some(value) = &self.slots[(base + slot) as usize]
        {
            (term, base) = (value, 0);
        }
        (term, base)
    }

    /// The value of simple arithmetic, without building anything. `None` means only that it is not simple.
    #[inline(always)]
    pub fn number(&self, term: &Term, base: u32) -> Option<f64> {
        match term {
            Term::Compound(compound) => self.calculate(compound, base),
            _ => self.follow(term, base).0.number(),
        }
    }

    fn calculate(&self, compound: &Compound, base: u32) -> Option<f64> {
        let (Form::Function(function), [a, b]) = (compound.form, &compound.arguments[..]) else {
            return None;
        };
        Some(function.of_two(self.number(a, base)?, self.number(b, base)?))
    }

    /// A term with its bound variables replaced, and its arithmetic done.
    #[inline]
    pub fn resolve(&mut self, term: &Term, base: u32) -> Result<Term, SolveError> {
        self.resolve_at(term, base, 0)
    }

    /// Like [`Self::resolve`], for a literal with a name and ground annotations. It writes over a spare, if there is one.
    #[inline(always)]
    pub fn instantiate(
        &mut self,
        literal: &Term,
        base: u32,
        spares: &mut Spares,
        into: &mut Term,
    ) -> Result<(), SolveError> {
        if let Term::Compound(model) = literal
            && !literal.is_ground()
            && let Some(mut spare) = spares.0.pop()
            && let Some(compound) = Arc::get_mut(&mut spare)
        {
            self.spend(model.arguments.len() as u32 + 1)?;
            compound.rewrite(model, |argument, into| {
                *into = match self.number(argument, base) {
                    Some(number) => Term::Number(number),
                    None => self.resolve_at(argument, base, 1)?,
                };
                Ok(())
            })?;
            *into = Term::Compound(spare);
            return Ok(());
        }
        *into = self.resolve(literal, base)?;
        Ok(())
    }

    #[inline(always)]
    fn resolve_at(&mut self, term: &Term, base: u32, depth: u16) -> Result<Term, SolveError> {
        match self.follow(term, base) {
            (Term::Number(number), _) => Ok(Term::Number(*number)),
            (Term::Variable(slot, name), base) => Ok(Term::Variable(base + slot, *name)),
            (found, _) if found.is_ground() => Ok(found.clone()),
            (found, base) if term.is_variable() => self.rebuild(&found.clone(), base, depth),
            _ => self.rebuild(term, base, depth),
        }
    }

    fn rebuild(&mut self, term: &Term, base: u32, depth: u16) -> Result<Term, SolveError> {
        if depth > DEEPEST {
            return Err(SolveError::TooDeep);
        }
        let Term::Compound(compound) = term else { return self.rebuild_list(term, base, depth) };
        if compound.form != Form::Plain || !compound.annotations.is_nil() {
            return self.rebuild_special(compound, base, depth);
        }
        self.spend(compound.arguments.len() as u32 + 1)?;
        let stays = |argument: &Term| match argument {
            Term::Variable(slot, _) => self.slots[*slot as usize].is_none(),
            _ => argument.is_ground(),
        };
        if base == 0 && compound.arguments.iter().all(stays) {
            return term.clone().checked();
        }
        let mut arguments = Arguments::new();
        for argument in &compound.arguments {
            arguments.push(self.resolve_at(argument, base, depth + 1)?);
        }
        Term::as_given(compound.name, Form::Plain, arguments, Term::Nil).checked()
    }

    /// For a structure that has annotations, or is not a plain literal.
    #[inline(never)]
    fn rebuild_special(&mut self, compound: &Compound, base: u32, depth: u16) -> Result<Term, SolveError> {
        if let Some(number) = self.calculate(compound, base) {
            return Ok(Term::Number(number));
        }
        self.spend(compound.arguments.len() as u32 + 1)?;
        let mut arguments = Arguments::new();
        for argument in &compound.arguments {
            arguments.push(self.resolve_at(argument, base, depth + 1)?);
        }
        let annotations = match &compound.annotations {
            sorted if sorted.is_ground() => sorted.clone(),
            open => self.resolve_annotations(open, base, depth)?,
        };
        match (compound.form, &arguments[..]) {
            (Form::Unnamed { negated }, [literal]) if !literal.is_variable() => {
                named(literal, negated, &annotations)
            }
            (Form::Qualified, _) => {
                room_for_names()?;
                Term::compound(compound.name, compound.form, arguments, annotations)
            }
            (Form::Function(_), [list]) => {
                self.spend(list.size())?;
                Term::compound(compound.name, compound.form, arguments, annotations)
            }
            _ => Term::compound(compound.name, compound.form, arguments, annotations),
        }
        .checked()
    }

    fn resolve_annotations(&mut self, annotations: &Term, base: u32, depth: u16) -> Result<Term, SolveError> {
        let list = self.resolve_at(annotations, base, depth)?;
        let tail = Some(list.ending()).filter(|tail| tail.is_variable());
        Ok(Term::set(list.items().cloned().collect(), tail.cloned().unwrap_or_default()))
    }

    #[inline(never)]
    fn rebuild_list(&mut self, list: &Term, mut base: u32, depth: u16) -> Result<Term, SolveError> {
        let (mut items, mut rest, mut size) = (Vec::new(), list.clone(), 0);
        while let Term::List(link) = &rest
            && !rest.is_ground()
        {
            self.spend(2)?;
            let item = self.resolve_at(&link.head, base, depth + 1)?;
            size += item.size();
            if size > LARGEST {
                return Err(SolveError::TooLarge);
            }
            items.push(item);
            let (tail, tail_base) = self.follow(&link.tail, base);
            (rest, base) = (tail.clone(), tail_base);
        }
        Term::chain(items, self.resolve_at(&rest, base, depth + 1)?).checked()
    }

    pub fn weigh(&self, estimate: &mut MemoryEstimate) {
        estimate.bytes +=
            size_of::<Option<Term>>() * self.slots.capacity() + size_of::<u32>() * self.trail.capacity();
        self.slots.iter().flatten().for_each(|value| estimate.add(value));
    }

    /// Whether bindings that were read from outside are safe to use, and to take back to any of these marks.
    pub fn is_sound(&self, mut marks: Vec<Mark>) -> bool {
        marks.sort_by_key(|mark| (mark.slots, mark.trail));
        marks.push(self.mark());
        let bound_at: FxHashMap<u32, u32> = self.trail.iter().copied().zip(1..).collect();
        marks.is_sorted_by(|a, b| a.precedes(*b))
            && (0..).zip(&self.slots).all(|(slot, value)| {
                let Some(value) = value else { return true };
                let time = bound_at.get(&slot).copied().unwrap_or(0);
                let earliest_kept =
                    marks[marks.partition_point(|mark| mark.slots <= slot || mark.trail < time)];
                earliest_kept.covers(value) && !matches!(value, Term::Variable(target, _) if *target >= slot)
            })
    }
}

/// What `X[annotations]` or `~X` is, once `X` is known.
fn named(value: &Term, negated: bool, annotations: &Term) -> Term {
    let (Some(name), Some(form)) = (value.name(), value.form()) else { return value.clone() };
    let form = if negated && form == Form::Plain { Form::Negated } else { form };
    let all = value.annotations().items().chain(annotations.items()).cloned().collect();
    let arguments = value.arguments().iter().cloned().collect();
    Term::compound(name, form, arguments, Term::set(all, annotations.ending().clone()))
}
