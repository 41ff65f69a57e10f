//! One centre's tuples and reactions, and what each primitive does to them.

use std::sync::Arc;

use cunning_core::Stream;
use cunning_logic::machine::{Bindings, Detached, Key, SolveError};
use cunning_logic::syntax::{Span, Syntax};
use cunning_logic::{Symbol, Term};
use rustc_hash::FxHashSet;

use crate::address::Address;
use crate::by_age::Age;
use crate::error::{Error, items};
use crate::laws::goals::Compiler;
use crate::laws::{MOST_REACTIONS, Reaction};
use crate::queue::{Change, Queue};
use crate::space::{Space, fits};
use crate::{Laws, Primitive, Request};

/// A compiled reaction takes several times the memory of its term.
const REACTION_WEIGHT: usize = 4;

#[derive(Clone)]
pub struct Centre {
    /// As it was installed.
    pub name: Symbol,
    /// The spelling of that which links use.
    pub address: Symbol,
    pub laws: Laws,
    /// The clock when it was made, in milliseconds.
    pub born: f64,
    pub store: Store,
}

#[derive(Clone)]
pub struct Store {
    pub space: Space,
    pub waiting: Queue,
    /// In order. A transaction keeps the old list, to go back to.
    pub reactions: Arc<Vec<Arc<Reaction>>>,
    pub dice: Stream,
    /// Rises with each change that stands.
    pub revision: u64,
    /// The parts that its tuples may come to, given all else that the centres hold.
    pub room: usize,
    undo: Vec<Undo>,
}

#[derive(Clone)]
enum Undo {
    Added(Option<Key>, Age),
    Removed(Age, Detached),
    Reactions(Arc<Vec<Arc<Reaction>>>),
}

/// Each keeps variables of its own.
fn list_of(all: impl Iterator<Item = Detached>) -> Result<Detached, Error> {
    let mut variables = 0;
    let apart = all.map(|item| {
        variables += item.variables;
        item.term.renumbered(&mut |slot| slot + variables - item.variables)
    });
    let term = Term::list(apart).checked()?;
    Ok(Detached { term, variables })
}

/// What a template and its match have in common.
fn meet(template: &Detached, found: Detached, scratch: &mut Bindings) -> Result<Detached, Error> {
    if found.variables == 0 {
        return Ok(found);
    }
    let mark = scratch.mark();
    let (left, right) = (scratch.attach(template), scratch.attach(&found));
    let met = scratch.unify((&left, 0), (&right, 0)).and_then(|_| scratch.resolve(&right, 0));
    scratch.undo(mark);
    Ok(met?.into())
}

pub fn reaction_from(term: &Detached, laws: &Laws) -> Result<Arc<Reaction>, String> {
    let syntax = Syntax::at(&term.term, Span::default());
    let reaction = Reaction::compile(Compiler { defined: &laws.0.defined }, &syntax, term.variables, None);
    reaction.map(Arc::new).map_err(|mistake| mistake.problem.message)
}

impl Centre {
    pub fn new(name: Symbol, laws: Laws, born: f64, store: Store) -> Centre {
        Centre { name, address: Address::named(name).symbol(), laws, born, store }
    }

    /// The parts of its waiting requests, and of the reactions that it was given while running.
    #[inline]
    pub fn parts_beside_tuples(&self) -> usize {
        let mut parts = self.store.waiting.parts();
        for reaction in self.store.reactions.iter() {
            if reaction.written.is_none() {
                parts += REACTION_WEIGHT * reaction.term.term.size() as usize;
            }
        }
        parts
    }
}

impl Store {
    #[inline]
    pub fn check_room(&self, parts: usize) -> Result<(), Error> {
        match self.space.parts() + parts <= self.room {
            true => Ok(()),
            false => Err("the centres are full".to_owned().into()),
        }
    }

    pub fn new(reactions: Vec<Arc<Reaction>>, dice: Stream) -> Store {
        Store {
            space: Space::default(),
            waiting: Queue::default(),
            reactions: Arc::new(reactions),
            dice,
            revision: 0,
            room: 0,
            undo: Vec::new(),
        }
    }

    #[inline]
    pub fn commit(&mut self) {
        self.revision += u64::from(!self.undo.is_empty());
        if self.waiting.len() > 0 {
            self.wake_waiting();
        }
        self.undo.clear();
    }

    #[inline(never)]
    fn wake_waiting(&mut self) {
        for undo in &self.undo {
            match undo {
                Undo::Added(key, age) => {
                    self.space.get(*key, *age).inspect(|tuple| self.waiting.wake(Change::Added, tuple));
                }
                Undo::Removed(_, tuple) => self.waiting.wake(Change::Removed, tuple),
                Undo::Reactions(before) => {
                    let sides = [
                        (Change::ReactionAdded, &self.reactions, before),
                        (Change::ReactionRemoved, before, &self.reactions),
                    ];
                    for (change, these, those) in sides {
                        let others: FxHashSet<_> = those.iter().map(Arc::as_ptr).collect();
                        let changed =
                            these.iter().filter(|reaction| !others.contains(&Arc::as_ptr(reaction)));
                        changed.for_each(|reaction| self.waiting.wake(change, &reaction.term));
                    }
                }
            }
        }
    }

    pub fn roll_back(&mut self) {
        while let Some(undo) = self.undo.pop() {
            match undo {
                Undo::Added(key, age) => drop(self.space.remove(key, age)),
                Undo::Removed(age, tuple) => self.space.put_back(age, tuple),
                Undo::Reactions(reactions) => self.reactions = reactions,
            }
        }
    }

    /// Performs an outside request, wholly or not at all.
    #[inline(always)]
    pub fn attempt(
        &mut self,
        request: &Request,
        laws: &Laws,
        scratch: &mut Bindings,
    ) -> Result<Option<Detached>, Error> {
        scratch.fuel = i64::MAX;
        if self.waiting.len() == 0
            && let Some(outcome) = self.attempt_plainly(request)
        {
            return Ok(outcome);
        }
        let outcome = self.perform(request.primitive, &request.subject, laws, scratch);
        if outcome.is_ok() {
            self.commit()
        } else {
            self.roll_back()
        }
        outcome
    }

    /// The commonest requests cannot stop halfway, so while none waits to be woken they need no undo log.
    #[inline(always)]
    fn attempt_plainly(&mut self, Request { primitive, subject }: &Request) -> Option<Option<Detached>> {
        let (term, parts) = (&subject.term, subject.term.size() as usize);
        match primitive {
            Primitive::Out if !term.is_variable() && self.space.parts() + parts <= self.room => {
                self.space.add(subject.clone());
                self.revision += 1;
                Some(Some(subject.clone()))
            }
            Primitive::In | Primitive::Inp => {
                let Some((age, _)) = self.space.first_if_plain(term)?.0 else { return Some(None) };
                self.revision += 1;
                Some(self.space.remove(term.key(), age))
            }
            _ => None,
        }
    }

    /// Returns its result, or `None` if it cannot be served now. It must be followed by a commit or a roll-back.
    pub fn perform(
        &mut self,
        primitive: Primitive,
        subject: &Detached,
        laws: &Laws,
        scratch: &mut Bindings,
    ) -> Result<Option<Detached>, Error> {
        use Primitive::*;
        match primitive {
            Out => self.add(subject.clone()).map(|()| Some(subject.clone())),
            Rd | Rdp | In | Inp => {
                let found = self.space.first(subject, scratch)?;
                self.deliver(found, matches!(primitive, In | Inp), subject, scratch)
            }
            _ => self.perform_rarer(primitive, subject, laws, scratch),
        }
    }

    #[inline(always)]
    fn deliver(
        &mut self,
        found: Option<(Age, Detached)>,
        is_taken: bool,
        template: &Detached,
        scratch: &mut Bindings,
    ) -> Result<Option<Detached>, Error> {
        let Some((age, tuple)) = found else { return Ok(None) };
        if is_taken {
            self.remove(age, tuple.term.key());
        }
        if tuple.variables == 0 { Ok(Some(tuple)) } else { meet(template, tuple, scratch).map(Some) }
    }

    #[inline(never)]
    fn perform_rarer(
        &mut self,
        primitive: Primitive,
        subject: &Detached,
        laws: &Laws,
        scratch: &mut Bindings,
    ) -> Result<Option<Detached>, Error> {
        use Primitive::*;
        match primitive {
            Out | Rd | Rdp | In | Inp => return self.perform(primitive, subject, laws, scratch),
            Urd | Urdp | Uin | Uinp => {
                let found = self.dice.pick(&self.space.matches(subject, scratch)?).cloned();
                return self.deliver(found, matches!(primitive, Uin | Uinp), subject, scratch);
            }
            No | Nop | Uno | Unop | NoAll if self.space.first(subject, scratch)?.is_some() => {
                return Ok(None);
            }
            NoS | NopS if self.find_reaction(subject, scratch)?.is_some() => return Ok(None),
            No | Nop | Uno | Unop | NoS | NopS => {}
            NoAll => return Ok(Some(Term::Nil.into())),
            GetEnv | SetEnv if items(&subject.term)?.count() == 2 => {}
            GetEnv | SetEnv => return Err(format!("`{}` needs a key and a value", primitive.name()).into()),
            Get => return list_of(self.space.all().into_iter().map(|entry| entry.1.clone())).map(Some),
            Set | OutAll => {
                let old = if primitive == Set { self.space.all() } else { Vec::new() };
                let old: Vec<_> = old.into_iter().map(|(age, tuple)| (age, tuple.clone())).collect();
                old.iter().for_each(|(age, tuple)| self.remove(*age, tuple.term.key()));
                items(&subject.term)?.try_for_each(|tuple| self.add(tuple.clone().into()))?;
            }
            RdAll | InAll => {
                let found = self.space.matches(subject, scratch)?;
                found
                    .iter()
                    .filter(|_| primitive == InAll)
                    .for_each(|(age, tuple)| self.remove(*age, tuple.term.key()));
                return list_of(found.into_iter().map(|entry| entry.1)).map(Some);
            }
            OutS => self.add_reaction(subject, laws)?,
            RdS | RdpS | InS | InpS => {
                let Some(index) = self.find_reaction(subject, scratch)? else { return Ok(None) };
                let found = self.reactions[index].term.clone();
                if matches!(primitive, InS | InpS) {
                    self.edit_reactions().remove(index);
                }
                return meet(subject, found, scratch).map(Some);
            }
            GetS => return list_of(self.reactions.iter().map(|reaction| reaction.term.clone())).map(Some),
            SetS => {
                self.edit_reactions().clear();
                items(&subject.term)?.try_for_each(|term| self.add_reaction(&term.clone().into(), laws))?;
            }
        }
        Ok(Some(subject.clone()))
    }

    #[inline(always)]
    pub fn add(&mut self, tuple: Detached) -> Result<(), Error> {
        if tuple.term.is_variable() {
            return Err(format!("`{}` has no value, and cannot be a tuple", tuple.term).into());
        }
        self.check_room(tuple.term.size() as usize)?;
        self.undo.push(Undo::Added(tuple.term.key(), self.space.add(tuple)));
        Ok(())
    }

    #[inline(always)]
    pub fn remove(&mut self, age: Age, key: Option<Key>) {
        if let Some(tuple) = self.space.remove(key, age) {
            self.undo.push(Undo::Removed(age, tuple));
        }
    }

    pub fn edit_reactions(&mut self) -> &mut Vec<Arc<Reaction>> {
        if !matches!(self.undo.last(), Some(Undo::Reactions(_))) {
            self.undo.push(Undo::Reactions(self.reactions.clone()));
        }
        Arc::make_mut(&mut self.reactions)
    }

    fn add_reaction(&mut self, term: &Detached, laws: &Laws) -> Result<(), Error> {
        if self.reactions.len() >= MOST_REACTIONS {
            return Err(format!("the centre holds its limit of {MOST_REACTIONS} reactions").into());
        }
        let parts = REACTION_WEIGHT * term.term.size() as usize;
        self.check_room(parts)?;
        let reaction = reaction_from(term, laws)?;
        self.room -= parts;
        self.edit_reactions().push(reaction);
        Ok(())
    }

    fn find_reaction(
        &self,
        template: &Detached,
        scratch: &mut Bindings,
    ) -> Result<Option<usize>, SolveError> {
        for (index, reaction) in self.reactions.iter().enumerate() {
            if fits(template, &reaction.term, scratch)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}
