//! Which states a transition enters.

use crate::bits;
use crate::model::{Kind, Model, Transition};

#[derive(Clone, Debug, Default)]
pub(crate) struct EntrySet {
    pub(crate) states: Vec<u64>,
    /// The compound and history states whose default was followed.
    pub(crate) defaults: Vec<u64>,
}

/// A chart and an agent's words, for what its history states remember.
#[derive(Clone, Copy)]
pub(crate) struct Past<'a>(pub(crate) &'a Model, pub(crate) &'a [u64]);

impl Past<'_> {
    /// Visits the states that a target stands for, and each history state whose default is used.
    fn resolve(self, target: usize, visit: &mut impl FnMut(usize)) {
        let state = &self.0.states[target];
        if !state.kind.is_history() {
            return visit(target);
        }
        let memory = &self.1[state.memory.clone()];
        if memory.iter().any(|&word| word != 0) {
            return bits::members(memory).for_each(visit);
        }
        visit(target);
        state.default.iter().for_each(|&default| self.resolve(default, visit));
    }

    /// `None` for a transition with no target.
    #[inline]
    pub(crate) fn domain(self, transition: &Transition) -> Option<usize> {
        if transition.domain.is_some() || transition.targets.is_empty() {
            return transition.domain;
        }
        let (mut first, mut last) = (usize::MAX, 0);
        for &target in &transition.targets {
            self.resolve(target, &mut |state| {
                if !self.0.states[state].kind.is_history() {
                    (first, last) = (first.min(state), last.max(state));
                }
            });
        }
        Some(self.0.domain(transition, first, last))
    }
}

impl EntrySet {
    #[inline]
    pub(crate) fn clear(&mut self, model: &Model) {
        for set in [&mut self.states, &mut self.defaults] {
            set.clear();
            set.resize(model.layout.active.len(), 0);
        }
    }

    /// Adds the targets and their ancestors below `domain`.
    #[inline]
    pub(crate) fn add_paths(&mut self, past: Past<'_>, targets: &[usize], domain: usize) {
        for &target in targets {
            past.resolve(target, &mut |mut state| {
                if past.0.states[state].kind.is_history() {
                    return bits::add(&mut self.defaults, state);
                }
                while state != domain {
                    bits::add(&mut self.states, state);
                    state = past.0.states[state].parent;
                }
            });
        }
    }

    /// Adds the regions and default children that the states so far imply. Children come after their
    /// parent, so one pass is enough.
    #[inline]
    pub(crate) fn complete(&mut self, past: Past<'_>) {
        let states = &past.0.states;
        let mut next = 0;
        while let Some(index) = bits::first(&self.states, next..states.len()) {
            let state = &states[index];
            match state.kind {
                Kind::Parallel => state.children.iter().for_each(|&child| bits::add(&mut self.states, child)),
                Kind::Compound if bits::first(&self.states, state.descendants.clone()).is_none() => {
                    bits::add(&mut self.defaults, index);
                    self.add_paths(past, &state.default, index);
                }
                _ => {}
            }
            next = index + 1;
        }
    }
}
