//! The SCXML Recommendation's algorithm (its Appendix D), on bit sets.

use cunning_core::Problem;
use cunning_expr::{Host, Text, Vocabulary};

use crate::agent::{FINISHED, LEAF, STOPPED, timer_event};
use crate::entry::Past;
use crate::event::Class;
use crate::model::{Kind, Model, ROOT};
use crate::{Agent, Detail, Event, Scratch, bits};

/// How many times a scratch's budget one call of `advance` may spend, over all the timers that it fires.
const BUDGETS_PER_ADVANCE: u64 = 100;

/// A step that visits more states, guards and statements than this counts as several.
const WORK_A_STEP: u32 = 128;

/// What the runtime needs to hear of, and a typed host does not.
#[cfg_attr(not(feature = "engine"), expect(dead_code))]
pub(crate) enum Notice<'a> {
    /// The actions that follow belong to this state.
    Acting(&'a str),
    Leaving(&'a str),
    Mail(Text, &'a Event),
    /// The chart, the path of a file that it runs, and that run's event.
    Invoke(&'a cunning_core::Source, Text, &'a Event),
}

pub(crate) type Listener<H> = for<'c> fn(&mut <H as Host>::Context<'c>, Notice<'_>);

/// One call on one agent.
pub(crate) struct Run<'a, 'c, H: Host> {
    pub(crate) model: &'a Model,
    pub(crate) vocabulary: &'a Vocabulary<H>,
    pub(crate) listener: Option<Listener<H>>,
    pub(crate) agent: &'a mut Agent,
    pub(crate) context: &'a mut H::Context<'c>,
    pub(crate) scratch: &'a mut Scratch,
    /// The latest of this call; it has no name before the first.
    pub(crate) event: Event,
    pub(crate) fault: Option<Box<Problem>>,
    /// Since the last step was counted.
    pub(crate) work: u32,
}

impl<H: Host> Run<'_, '_, H> {
    #[inline]
    pub(crate) fn notify<'n>(&mut self, notice: impl FnOnce() -> Notice<'n>) {
        if let Some(listener) = self.listener {
            listener(self.context, notice());
        }
    }

    pub(crate) fn send(&mut self, event: &Event) -> Result<u32, Problem> {
        self.event = *event;
        let is_heard = self.select(Some(self.model.classes.of(event.name)));
        self.scratch.deaf.clear();
        if is_heard {
            self.microstep();
        }
        self.settle()
    }

    pub(crate) fn advance(&mut self, nanoseconds: u64) -> Result<(), Problem> {
        let layout = &self.model.layout;
        if let Some(clock) = layout.clock {
            // One short of the end of time, when a timer that is set to wait for ever is due.
            let end = self.agent.words[clock].saturating_add(nanoseconds).min(u64::MAX - 1);
            let mut spent = 0;
            loop {
                let Some(timer) = self.agent.timers(layout).next().filter(|timer| timer[0] <= end) else {
                    break;
                };
                let (due, send, event) = (timer[0], timer[1] as usize, timer_event(self.model, timer));
                if spent > u64::from(self.scratch.budget) * BUDGETS_PER_ADVANCE {
                    let message = format!("timers ran through {spent} steps in one advance of the clock");
                    return Err(
                        self.stop(self.model.source.error(self.model.sends[send].span.clone(), message))
                    );
                }
                self.agent.remove_timer(layout, 0);
                self.agent.words[clock] = due;
                spent += 1 + u64::from(self.send(&event)?);
            }
            self.agent.words[clock] = end;
            self.event = Event::named(Text::default());
        }
        if self.agent.is_running() { self.settle().map(drop) } else { Ok(()) }
    }

    /// Runs until nothing is enabled and the queues are empty. Gives the number of steps.
    pub(crate) fn settle(&mut self) -> Result<u32, Problem> {
        let budget = self.scratch.budget;
        let mut steps = 0u32;
        loop {
            if let Some(fault) = self.fault.take() {
                return Err(self.stop(*fault));
            }
            if self.agent.is_finished() {
                self.finish();
                return Ok(steps);
            }
            if !self.select(None) {
                let scratch = &mut *self.scratch;
                let Some(event) = scratch.internal.pop_front().or_else(|| scratch.external.pop_front())
                else {
                    return Ok(steps.saturating_add(std::mem::take(&mut self.work) / WORK_A_STEP));
                };
                self.event = event;
                self.select(Some(self.model.classes.of(event.name)));
            }
            steps = steps.saturating_add(1 + std::mem::take(&mut self.work) / WORK_A_STEP);
            if steps > budget / 2
                || self.scratch.internal.len() + self.scratch.external.len() > budget as usize / 2
            {
                self.watch_for_a_cycle(steps)?;
            } else {
                self.scratch.cycling.clear();
            }
            if !self.scratch.selected.is_empty() {
                self.microstep();
            }
        }
    }

    #[cold]
    fn watch_for_a_cycle(&mut self, steps: u32) -> Result<(), Problem> {
        const MOST_NAMED: usize = 64;
        let Scratch { cycling, selected, budget, internal, external, .. } = &mut *self.scratch;
        for &(transition, _) in selected.iter() {
            if cycling.len() < MOST_NAMED && !cycling.contains(&transition) {
                cycling.push(transition);
            }
        }
        if steps <= *budget && internal.len() + external.len() <= *budget as usize {
            return Ok(());
        }
        cycling.sort_unstable();
        let transitions = || cycling.iter().map(|&index| &self.model.transitions[index]);
        let labels: Vec<String> = transitions().map(|transition| self.model.label(transition)).collect();
        let span =
            transitions().next().map_or(self.model.states[ROOT].span.clone(), |first| first.span.clone());
        let message = match labels.is_empty() {
            true => format!("the chart raised more events than the budget of {budget}"),
            false => {
                format!("the chart did not settle within {budget} steps; it goes round {}", labels.join("; "))
            }
        };
        let help = "make a transition of the cycle wait for an event, or for `timeInState > 0`";
        Err(self.stop(self.model.source.error(span, message).with_help(help)))
    }

    #[cold]
    fn stop(&mut self, problem: Problem) -> Problem {
        self.agent.halt(STOPPED);
        self.scratch.cycling.clear();
        self.drop_queues();
        problem
    }

    #[cold]
    fn finish(&mut self) {
        let model = self.model;
        if let Some(last) =
            bits::first(self.agent.active(&model.layout), model.states[ROOT].descendants.clone())
        {
            self.execute(&model.states[last].on_exit);
        }
        self.agent.words.truncate(model.layout.timers);
        self.drop_queues();
    }

    pub(crate) fn drop_queues(&mut self) {
        self.scratch.internal.clear();
        self.scratch.external.clear();
    }

    /// Picks the transitions for an event, or the eventless ones. Whether there are any.
    fn select(&mut self, class: Option<Class>) -> bool {
        let model = self.model;
        let explains = self.scratch.wanted() == Detail::Decisions;
        self.scratch.selected.clear();
        self.scratch.visited.clear();
        self.scratch.visited.resize(model.layout.active.len(), 0);
        let mut next = ROOT + 1;
        while let Some(leaf) = bits::first(self.agent.active(&model.layout), next..model.states.len()) {
            (next, self.work) = (leaf + 1, self.work + 1);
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
                    self.work += 1 + transition.classes.len() as u32 / 8;
                    if class.is_some_and(|class| {
                        !model.classes.matches(class, &transition.classes)
                            || self.scratch.deaf.contains(&index)
                    }) {
                        continue;
                    }
                    if explains {
                        self.scratch.tested.push((candidate, self.agent.stream.clone()));
                    }
                    if transition.guard.as_ref().is_none_or(|guard| self.value(guard).holds()) {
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
        self.work += (selected.len() / 4 + transition.targets.len()) as u32;
        let clashes = |other: Option<usize>| {
            domain.zip(other).is_some_and(|(a, b)| a == b || model.is_inside(a, b) || model.is_inside(b, a))
        };
        let outranks = |other: usize| model.is_inside(transition.source, model.transitions[other].source);
        if selected.iter().all(|&(other, its_domain)| !clashes(its_domain) || outranks(other)) {
            selected.retain(|&(_, its_domain)| !clashes(its_domain));
            selected.push((candidate, domain));
        }
    }

    fn microstep(&mut self) {
        let model = self.model;
        let count = self.scratch.selected.len();
        // Domains do not overlap and come in document order, so this leaves states in reverse document order.
        for index in 0..count {
            if let (_, Some(domain)) = self.scratch.selected[index] {
                self.remember_within(domain);
            }
        }
        for index in (0..count).rev() {
            let (_, Some(domain)) = self.scratch.selected[index] else { continue };
            let within = &model.states[domain].descendants;
            while let Some(state) = bits::last(self.agent.active(&model.layout), within.clone()) {
                self.notify(|| Notice::Leaving(&model.states[state].id));
                self.notify(|| Notice::Acting(&model.states[domain].id));
                self.execute(&model.states[state].on_exit);
                bits::remove(&mut self.agent.words[model.layout.active.clone()], state);
            }
        }
        self.scratch.entry.clear(model);
        for index in 0..count {
            let (chosen, domain) = self.scratch.selected[index];
            let transition = &model.transitions[chosen];
            if self.scratch.wanted() != Detail::Nothing {
                self.scratch.note_taken(chosen);
            }
            self.notify(|| {
                let target = transition.targets.first().filter(|&&it| !model.states[it].kind.is_history());
                Notice::Acting(&model.states[target.copied().or(domain).unwrap_or(transition.source)].id)
            });
            self.execute(&transition.content);
            if let Some(domain) = domain {
                self.scratch.entry.add_paths(Past(model, &self.agent.words), &transition.targets, domain);
            }
        }
        self.enter(|_| false);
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
            self.notify(|| Notice::Acting(&state.id));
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
                Kind::Final if !resumed(index) => self.announce_done(state.parent),
                _ => {}
            }
        }
    }

    fn announce_done(&mut self, compound: usize) {
        let model = self.model;
        for index in model.lineage(compound) {
            let state = &model.states[index];
            if index != compound && (state.kind != Kind::Parallel || !self.is_done(index)) {
                break;
            }
            self.scratch.internal.push_back(Event::named(state.done));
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
