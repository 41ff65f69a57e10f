//! `|&|` and `|||`. Each branch is a copy of the whole intention, and the one that gets past the join carries on as it.

use cunning_logic::Term;
use cunning_logic::machine::SolveError;
use rustc_hash::FxHashSet;

use super::Thinker;
use super::agenda::{Agenda, Fork};
use super::intention::Intention;
use super::outcome::Outcome;

impl Agenda {
    /// The intentions that are branches of the one that had this number.
    pub fn branches(&self, parent: u64) -> FxHashSet<u64> {
        let forks =
            self.aside.forks.iter().filter(|(_, forks)| forks.iter().any(|fork| fork.parent == parent));
        forks.map(|entry| *entry.0).collect()
    }

    /// The forks that an intention leaves if it is cut back to a frame, outermost first.
    fn forks_from(&self, id: u64, frame: usize) -> &[Fork] {
        let forks = self.aside.forks.get(&id).map_or(&[][..], Vec::as_slice);
        &forks[forks.iter().take_while(|fork| fork.depth <= frame).count()..]
    }

    /// Makes a branch the intention that forked.
    fn succeed_parent(&mut self, intention: &mut Intention, parent: u64) {
        let mut forks = self.aside.forks.get(&intention.id).cloned().unwrap_or_default();
        forks.truncate(forks.iter().take_while(|fork| fork.parent != parent).count());
        self.forget(std::mem::replace(&mut intention.id, parent));
        self.aside.forks.extend((!forks.is_empty()).then_some((parent, forks)));
    }

    /// For a cut that every branch of a fork gets. It is true for the first, which goes on for all. `rejoined` remembers that.
    pub fn rejoin(&mut self, intention: &mut Intention, frame: usize, rejoined: &mut FxHashSet<u64>) -> bool {
        let Some(&Fork { parent, .. }) = self.forks_from(intention.id, frame).first() else { return true };
        let is_first = rejoined.insert(parent);
        if is_first {
            self.succeed_parent(intention, parent)
        } else {
            self.forget(intention.id)
        }
        is_first
    }
}

impl Thinker<'_> {
    pub fn fork(
        &mut self,
        firsts: &[u32],
        needs_all: bool,
        intention: &mut Intention,
    ) -> Result<Outcome, SolveError> {
        let mut forks = self.mind.agenda.aside.forks.get(&intention.id).cloned().unwrap_or_default();
        let (parent, depth) = (intention.id, intention.frames.len());
        let answers: usize = intention.loops.iter().map(|inner| inner.answers.len()).sum();
        let size = 16 + 4 * (depth + forks.len()) + answers + intention.bindings.mark().slots as usize;
        intention.bindings.spend((size * firsts.len()).try_into().unwrap_or(u32::MAX))?;
        if size * firsts.len() * size_of::<Term>() > self.memory_limit {
            return Err(SolveError::Memory);
        }
        self.charge(intention);
        forks.push(Fork { parent, depth, needs_all, unfinished: firsts.len() });
        let (model, agenda) = (self.detach(intention), &mut self.mind.agenda);
        agenda.forget(parent);
        for &first in firsts {
            let mut branch = Box::new(Intention { id: agenda.number(), ..Intention::clone(&model) });
            branch.frames[depth - 1].next = first;
            agenda.aside.forks.insert(branch.id, forks.clone());
            agenda.run(branch);
        }
        Ok(Outcome::Proceed)
    }

    pub fn join(&mut self, intention: &mut Intention) -> Result<Outcome, SolveError> {
        let forks = &mut self.mind.agenda.aside.forks;
        let Some(&fork) = forks.get(&intention.id).and_then(|forks| forks.last()) else {
            return Ok(Outcome::Proceed);
        };
        intention.bindings.spend(forks.len() as u32)?;
        if fork.needs_all && fork.unfinished > 1 {
            forks
                .values_mut()
                .flatten()
                .filter(|it| it.parent == fork.parent)
                .for_each(|it| it.unfinished = fork.unfinished - 1);
            let finished = self.detach(intention);
            self.end(finished);
        } else {
            self.take_over(intention, fork.parent);
        }
        Ok(Outcome::Proceed)
    }

    /// Drops the other branches, and goes on as the intention that forked.
    fn take_over(&mut self, intention: &mut Intention, parent: u64) {
        let others = self.mind.agenda.branches(parent);
        self.credit -= self.mind.agenda.load() as i64;
        for other in self.mind.agenda.extract(&others, &Term::Nil) {
            self.drop_intention(other, 0);
        }
        self.mind.agenda.succeed_parent(intention, parent);
        self.current = parent;
    }

    /// A failure goes back to a frame. That fails each `|&|` on the way, but it stops at a `|||`, whose other branches
    /// may yet succeed. Returns whether it gets there.
    pub fn fail_forks(&mut self, intention: &mut Intention, frame: usize) -> bool {
        let forks = self.mind.agenda.forks_from(intention.id, frame);
        let failed = forks.iter().rev().take_while(|fork| fork.needs_all);
        let (gets_there, outermost) = (failed.clone().count() == forks.len(), failed.last().copied());
        outermost.into_iter().for_each(|fork| self.take_over(intention, fork.parent));
        gets_there
    }
}
