//! Holds an agent to its limit of memory.

use cunning_logic::machine::{MemoryEstimate, SolveError, WORK_BETWEEN_COUNTS};

use super::agenda::{Agenda, Awaited, Intention};
use super::{Message, Mind, Thinker};

/// What the host makes it perceive is no fault of its own.
const BYTES_A_PERCEPT: usize = 1024;

impl Intention {
    fn weigh(&self, estimate: &mut MemoryEstimate) {
        estimate.bytes += size_of::<Intention>();
        self.bindings.weigh(estimate);
        estimate.add_each(&self.frames, |frame| &frame.goal);
        estimate.add_each(self.loops.iter().flat_map(|inner| &inner.answers), |answer| &answer.term);
    }
}

impl Mind {
    fn bytes(&mut self, running: Option<&Intention>) -> usize {
        let mut estimate = MemoryEstimate::default();
        self.beliefs.weigh(&mut estimate);
        estimate.add_each(&self.agenda.events, |event| &event.literal);
        estimate.add_each(self.inbox.iter().chain(&self.outbox), Message::term);
        for waiting in self.agenda.waiting() {
            if let Awaited::Reply(_, term) | Awaited::Event(_, term) = &waiting.awaited {
                estimate.add(term);
            }
        }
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
        if mind.bytes(None) > limit {
            mind.beliefs.forget_facts();
            mind.has_forgotten = true;
        }
        Err(SolveError::Memory)
    }
}
