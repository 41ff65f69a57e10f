//! Holds an agent to its limit of memory.

use cunning_logic::machine::{Census, Trouble, WORK_BETWEEN_COUNTS};

use super::agenda::{Agenda, Awaited, Intention};
use super::{Message, Mind, Thinker};

/// What the host makes it perceive is no fault of its own.
const BYTES_A_PERCEPT: usize = 1024;

impl Intention {
    fn weigh(&self, census: &mut Census) {
        census.bytes += size_of::<Intention>();
        self.bindings.weigh(census);
        census.add_each(&self.frames, |frame| &frame.goal);
        census.add_each(self.loops.iter().flat_map(|inner| &inner.answers), |answer| &answer.term);
    }
}

impl Mind {
    fn bytes(&mut self, running: Option<&Intention>) -> usize {
        let mut census = Census::default();
        self.beliefs.weigh(&mut census);
        census.add_each(&self.agenda.events, |event| &event.literal);
        census.add_each(self.inbox.iter().chain(&self.outbox), Message::term);
        for waiting in self.agenda.waiting() {
            if let Awaited::Reply(_, term) | Awaited::Event(_, term) = &waiting.awaited {
                census.add(term);
            }
        }
        self.agenda.intentions().for_each(|intention| intention.weigh(&mut census));
        running.into_iter().for_each(|intention| intention.weigh(&mut census));
        census.bytes.saturating_sub(BYTES_A_PERCEPT * self.percepts.len())
    }
}

impl Thinker<'_> {
    /// Counts the memory, if enough work has been done since the last count.
    #[inline(always)]
    pub fn check_memory(&mut self, running: Option<&Intention>) -> Result<(), Trouble> {
        if self.credit < self.count_at { self.count_memory(running) } else { Ok(()) }
    }

    /// Past the limit, all that the agent is doing is dropped; and if that is not enough, its facts too.
    #[cold]
    fn count_memory(&mut self, running: Option<&Intention>) -> Result<(), Trouble> {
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
        Err(Trouble::Memory)
    }
}
