//! One step of the SCXML Recommendation's algorithm (its Appendix D), on bit sets: select, exit, and enter.

use cunning_expr::Host;

use crate::agent::{FINISHED, LEAF};
use crate::entry::Past;
use crate::event::Class;
use crate::message::{Envelope, EventType, Message};
use crate::model::{Kind, ROOT};
use crate::step::{Notice, Run};
use crate::{Detail, Event, bits};

impl<H: Host> Run<'_, '_, H> {
    /// Picks the transitions for an event, or the eventless ones. Whether there are any.
    #[inline]
    pub(crate) fn select(&mut self, class: Option<Class>) -> bool {
        self.scratch.selected.clear();
        (class.is_some() || self.model.has_eventless) && self.search(class)
    }

    fn search(&mut self, class: Option<Class>) -> bool {
        let model = self.model;
        let explains = self.scratch.wanted() == Detail::Decisions;
        self.scratch.visited.clear();
        self.scratch.visited.resize(model.layout.active.len(), 0);
        let mut next = ROOT + 1;
        while let Some(leaf) = bits::first(self.agent.active(&model.layout), next..model.states.len()) {
            (next, self.tally.work) = (leaf + 1, self.tally.work + 1);
            if !model.states[leaf].kind.is_leaf() {
                continue;
            }
            // A shared ancestor answers once for all its regions, so that a `chance` in its guard is one draw.
            let mut index = leaf;
            'lineage: while index != ROOT && !bits::has(&self.scratch.visited, index) {
                bits::add(&mut self.scratch.visited, index);
                let state = &model.states[index];
                for &candidate in if class.is_some() { &state.on_event } else { &state.eventless } {
                    let transition = &model.transitions[candidate];
                    self.tally.work += 1 + transition.classes.len() as u64 / 8;
                    if class.is_some_and(|class| {
                        !model.classes.matches(class, &transition.classes)
                            || self.scratch.deaf.contains(&index)
                    }) {
                        continue;
                    }
                    if explains {
                        self.scratch.tested.push((candidate, self.agent.stream.clone()));
                    }
                    let known = self.found.take_if(|found| found.transition as usize == candidate);
                    if self.found.is_some() {
                        continue;
                    }
                    let untested = transition.guard.as_ref().filter(|_| known.is_none_or(|it| !it.holds));
                    if untested.is_none_or(|guard| self.passes(guard, class.is_none())) {
                        self.admit(candidate);
                        break 'lineage;
                    }
                }
                index = state.parent;
            }
        }
        if explains {
            self.explain(class);
        }
        !self.scratch.selected.is_empty()
    }

    /// Of two transitions that leave the same state, the one from deeper inside wins, or else the earlier.
    fn admit(&mut self, candidate: usize) {
        let model = self.model;
        let transition = &model.transitions[candidate];
        let domain = Past(model, &self.agent.words).domain(transition);
        let selected = &mut self.scratch.selected;
        self.tally.work += (selected.len() / 4 + transition.targets.len()) as u64;
        let clashes = |other: Option<usize>| {
            domain.zip(other).is_some_and(|(a, b)| a == b || model.is_inside(a, b) || model.is_inside(b, a))
        };
        let outranks = |other: usize| model.is_inside(transition.source, model.transitions[other].source);
        if selected.iter().all(|&(other, its_domain)| !clashes(its_domain) || outranks(other)) {
            selected.retain(|&(_, its_domain)| !clashes(its_domain));
            selected.push((candidate, domain));
        }
    }

    pub(crate) fn microstep(&mut self) {
        let model = self.model;
        let count = self.scratch.selected.len();
        // Domains do not overlap and come in document order, so this leaves states in reverse document order.
        for index in 0..if model.has_history { count } else { 0 } {
            if let (_, Some(domain)) = self.scratch.selected[index] {
                self.remember_within(domain);
            }
        }
        for index in (0..count).rev() {
            if let (_, Some(domain)) = self.scratch.selected[index] {
                self.leave_within(domain);
            }
        }
        self.scratch.entry.clear(model);
        for index in 0..count {
            let (chosen, domain) = self.scratch.selected[index];
            let transition = &model.transitions[chosen];
            if self.scratch.wanted() != Detail::Nothing {
                self.scratch.note_taken((model.number, chosen));
            }
            if self.listener.is_some() {
                let target = transition.targets.first().filter(|&&it| !model.states[it].kind.is_history());
                self.act_as(target.copied().or(domain).unwrap_or(transition.source));
            }
            self.execute(&transition.content);
            if let Some(domain) = domain {
                self.scratch.entry.add_paths(Past(model, &self.agent.words), &transition.targets, domain);
            }
        }
        self.enter(|_| false);
    }

    /// Exits the active states inside one, innermost first.
    #[inline]
    pub(crate) fn leave_within(&mut self, domain: usize) {
        let model = self.model;
        let within = &model.states[domain].descendants;
        while let Some(state) = bits::last(self.agent.active(&model.layout), within.clone()) {
            self.notify(|| Notice::Leaving(&model.states[state].key));
            self.act_as(domain);
            self.execute(&model.states[state].on_exit);
            if !model.invokes.is_empty() {
                self.cancel_invocations(state);
            }
            bits::remove(&mut self.agent.words[model.layout.active.clone()], state);
        }
    }

    /// Fills the history states of everything that is about to be left.
    fn remember_within(&mut self, domain: usize) {
        let (model, words) = (self.model, &mut self.agent.words[..]);
        let next_active =
            |words: &[u64], from, end| bits::first(&words[model.layout.active.clone()], from..end);
        let (mut next, end) = (domain + 1, model.states[domain].descendants.end);
        while let Some(parent) = next_active(words, next, end) {
            next = parent + 1;
            for history in model.states[parent].histories.iter().map(|&history| &model.states[history]) {
                words[history.memory.clone()].fill(0);
                let mut inner = parent;
                while let Some(found) = next_active(words, inner + 1, model.states[parent].descendants.end) {
                    inner = found;
                    let state = &model.states[inner];
                    if if history.kind == Kind::DeepHistory {
                        state.kind.is_leaf()
                    } else {
                        state.parent == parent
                    } {
                        bits::add(&mut words[history.memory.clone()], inner);
                    }
                }
            }
        }
    }

    /// Completes the scratch's entry set, and enters it. A state that is `resumed` does nothing on entry.
    #[inline]
    pub(crate) fn enter(&mut self, resumed: impl Fn(usize) -> bool) {
        let model = self.model;
        self.scratch.entry.complete(Past(model, &self.agent.words));
        let mut next = ROOT;
        while let Some(index) = bits::first(&self.scratch.entry.states, next..model.states.len()) {
            next = index + 1;
            let state = &model.states[index];
            bits::add(&mut self.agent.words[model.layout.active.clone()], index);
            self.agent.words[0] = self.agent.words[0] & !LEAF | index as u64;
            self.act_as(index);
            if !resumed(index) {
                if let Some(stamp) = state.stamp {
                    self.agent.words[stamp] = self.agent.clock(&model.layout);
                }
                if self.scratch.wanted() == Detail::Decisions && index != ROOT {
                    self.scratch.note_entered(model, index);
                }
                self.execute(&state.on_entry);
            }
            for &owner in std::iter::once(&index).chain(&state.histories) {
                if bits::has(&self.scratch.entry.defaults, owner) {
                    self.execute(&model.states[owner].on_default);
                }
            }
            match state.kind {
                Kind::Final if state.parent == ROOT => self.agent.halt(FINISHED),
                Kind::Final if !resumed(index) => self.announce_done(index),
                _ => {}
            }
        }
    }

    fn announce_done(&mut self, last: usize) {
        let model = self.model;
        let compound = model.states[last].parent;
        for index in model.lineage(compound) {
            let state = &model.states[index];
            if index != compound && (state.kind != Kind::Parallel || !self.is_done(index)) {
                break;
            }
            let message = match index == compound && model.states[last].done_data.is_some() {
                true => {
                    let envelope = Envelope {
                        name: state.done.into(),
                        data: self.done_data(last),
                        ..Envelope::default()
                    };
                    Message::enclosing(envelope, EventType::Platform)
                }
                false => Message::new(Event::named(state.done), EventType::Platform),
            };
            self.scratch.internal.push_back(message);
        }
    }

    fn is_done(&self, index: usize) -> bool {
        let (states, active) = (&self.model.states, self.agent.active(&self.model.layout));
        let mut children = states[index].children.iter();
        match states[index].kind {
            Kind::Parallel => children.all(|&region| self.is_done(region)),
            _ => children.any(|&child| states[child].kind == Kind::Final && bits::has(active, child)),
        }
    }
}
