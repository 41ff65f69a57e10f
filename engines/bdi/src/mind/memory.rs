//! Holds an agent to its limit of memory, and frees the collections that it no longer has.

use cunning_logic::Term;
use cunning_logic::machine::{MemoryEstimate, SolveError, WORK_BETWEEN_COUNTS};

use super::agenda::Agenda;
use super::collections::find_collections;
use super::intention::Intention;
use super::{Alarm, Message, Mind, Thinker};
use crate::plan_edit::Change;

/// What the host makes it perceive is no fault of its own.
const BYTES_A_PERCEPT: usize = 1024;
/// Of a plan or a rule that was added, which is held as a term, as text and as code.
const BYTES_A_COMPILED_PART: usize = 128;

impl Intention {
    fn weigh(&self, estimate: &mut MemoryEstimate) {
        estimate.bytes += size_of::<Intention>();
        self.bindings.weigh(estimate);
        estimate.add_each(&self.frames, |frame| &frame.goal);
        estimate.add_each(self.loops.iter().flat_map(|inner| &inner.answers), |answer| &answer.term);
    }
}

impl Mind {
    /// Visits every term that it holds outside its beliefs, its collections, its plans and its waits.
    pub fn each_term(&mut self, mut visit: impl FnMut(&mut Term)) {
        let Mind { inbox, outbox, unheard, percepts, agenda, holdings, .. } = self;
        let mail = inbox.iter_mut().chain(outbox).map(|message| &mut message.content);
        let alarms = agenda.aside.alarms.iter_mut().filter_map(|alarm| match &mut alarm.1 {
            Alarm::Event(_, term) | Alarm::Deadline(term) => Some(term),
            Alarm::Lifecycle(_) => None,
        });
        let detached = mail
            .chain(unheard.iter_mut().map(|event| &mut event.1))
            .chain(alarms)
            .chain(&mut holdings.properties);
        detached.map(|it| &mut it.term).chain(percepts).for_each(&mut visit);
        agenda.events.iter_mut().chain(&mut agenda.aside.events).for_each(|event| visit(&mut event.literal));
        for Intention { frames, loops, bindings, .. } in agenda.intentions() {
            let goals = frames.iter_mut().map(|frame| &mut frame.goal);
            let answers = loops
                .iter_mut()
                .flat_map(|it| it.answers.iter_mut().map(|it| &mut it.term).chain([&mut it.template]));
            goals.chain(answers).chain(bindings.values_mut()).for_each(&mut visit);
        }
    }

    /// No intention may be in the hands of the cycle.
    #[cold]
    pub fn sweep_collections(&mut self) {
        let mut held = Vec::new();
        self.each_term(|term| find_collections(term, &mut held));
        let facts = self.beliefs.tables().into_iter().flat_map(|table| table.1.iter()).map(|it| &it.head);
        let awaited = self.agenda.waiting().flat_map(|waiting| waiting.awaited.terms());
        facts.chain(awaited).chain(self.rules.terms()).for_each(|term| find_collections(term, &mut held));
        self.holdings.collections.sweep(held);
    }

    fn bytes(&mut self, running: Option<&Intention>) -> usize {
        let mut estimate = MemoryEstimate::default();
        self.beliefs.weigh(&mut estimate);
        let (agenda, holdings) = (&self.agenda, &self.holdings);
        estimate.add_each(agenda.events.iter().chain(&agenda.aside.events), |event| &event.literal);
        estimate.add_each(self.inbox.iter().chain(&self.outbox), Message::content);
        agenda.waiting().flat_map(|waiting| waiting.awaited.terms()).for_each(|term| estimate.add(term));
        estimate.add_each(&agenda.aside.alarms, |alarm| match &alarm.1 {
            Alarm::Event(_, term) | Alarm::Deadline(term) => &term.term,
            Alarm::Lifecycle(_) => &Term::Nil,
        });
        estimate.bytes += agenda.aside.forks.values().map(|forks| size_of_val(&forks[..])).sum::<usize>();
        estimate.add_each(&holdings.properties, |property| &property.term);
        holdings.collections.weigh(&mut estimate);
        let plans = holdings.changes.iter().filter_map(|change| match change {
            Change::Added { plan, .. } => Some(plan),
            _ => None,
        });
        estimate.bytes += plans
            .chain(self.rules.terms())
            .map(|it| BYTES_A_COMPILED_PART * it.size() as usize)
            .sum::<usize>();
        self.agenda.intentions().for_each(|intention| intention.weigh(&mut estimate));
        running.into_iter().for_each(|intention| intention.weigh(&mut estimate));
        estimate.bytes.saturating_sub(BYTES_A_PERCEPT * self.percepts.len())
    }
}

impl Thinker<'_> {
    /// Counts the memory, if enough work has been done since the last count.
    #[inline(always)]
    pub fn check_memory(&mut self, running: Option<&Intention>) -> Result<(), SolveError> {
        if self.credit < self.count_at { self.count_memory(running) } else { Ok(()) }
    }

    /// Past the limit, all that the agent is doing is dropped; and if that is not enough, its facts too.
    #[cold]
    fn count_memory(&mut self, running: Option<&Intention>) -> Result<(), SolveError> {
        let (mind, limit) = (&mut *self.mind, self.memory_limit);
        self.count_at = self.credit - (limit / 32).min(WORK_BETWEEN_COUNTS as usize) as i64;
        if mind.bytes(running) <= limit {
            return Ok(());
        }
        mind.agenda = Agenda { numbered: mind.agenda.numbered, ..Agenda::default() };
        (mind.inbox, mind.outbox, mind.unheard) = Default::default();
        mind.sweep_collections();
        if mind.bytes(None) > limit {
            mind.beliefs.forget_facts();
            mind.forget_added_rules();
            mind.holdings.collections.forget_all();
            mind.holdings.properties.clear();
            mind.has_forgotten = true;
        }
        Err(SolveError::Memory)
    }
}
