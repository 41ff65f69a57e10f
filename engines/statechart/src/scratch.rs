use std::collections::VecDeque;

use cunning_core::{BrainElement, Decision, Place, Problem, Stream};

use crate::entry::EntrySet;
use crate::message::Message;
use crate::model::Model;

/// How many transitions a [`Trail`](crate::Trail) keeps, and how many logs.
pub(crate) const TRAIL_LENGTH: usize = 12;

/// How much a [`Scratch`] records. It never changes what an agent does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Detail {
    /// Nothing, which is fastest.
    #[default]
    Nothing,
    /// What `<log>` says, and the transitions taken. A [`Trail`](crate::Trail) collects both.
    Trace,
    /// Those, and every decision with its reasons.
    Decisions,
}

/// What a `<log>` said.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Log {
    /// Where it is written.
    pub place: Place,
    /// Its label and its value.
    pub text: String,
}

/// The queues and working sets of a step, so that agents need not carry their own. One serves any number of
/// agents and charts; keep one for each thread. It allocates only while it grows to fit them.
#[derive(Clone, Debug)]
pub struct Scratch {
    /// How much to record from now on. Logs and decisions pile up until they are drained.
    pub detail: Detail,
    /// How many transitions and events one event or timer may lead to before the agent is stopped.
    pub budget: u32,
    pub(crate) internal: VecDeque<Message>,
    pub(crate) external: VecDeque<Message>,
    /// What an invoked chart has sent to the one that invoked it.
    pub(crate) to_parent: Vec<Message>,
    /// For invoked charts, which run in the middle of their parent's step.
    inner: Option<Box<Scratch>>,
    pub(crate) errors: Vec<Problem>,
    /// Transitions, each with its domain if it has targets.
    pub(crate) selected: Vec<(usize, Option<usize>)>,
    pub(crate) visited: Vec<u64>,
    /// The states that do not hear the next event.
    pub(crate) deaf: Vec<usize>,
    pub(crate) entry: EntrySet,
    /// The transitions taken while the budget ran low.
    pub(crate) cycling: Vec<usize>,
    /// Each guard tested for this decision, with the random numbers that it was given.
    pub(crate) tested: Vec<(usize, Stream)>,
    /// Each as the number of its chart, and its own.
    pub(crate) taken: Vec<(usize, usize)>,
    pub(crate) logs: Vec<Log>,
    /// The bytes of the logs, and the states and options that the decisions name.
    pub(crate) logged: usize,
    pub(crate) explained: usize,
    pub(crate) decisions: Vec<Decision>,
    pub(crate) entered: VecDeque<BrainElement>,
}

impl Scratch {
    #[inline(always)]
    pub(crate) fn wanted(&self) -> Detail {
        if cunning_core::EXPLAINS { self.detail } else { Detail::Nothing }
    }

    /// One that records nothing, with a budget of 10,000.
    pub fn new() -> Scratch {
        Scratch {
            detail: Detail::Nothing,
            budget: 10_000,
            internal: VecDeque::new(),
            external: VecDeque::new(),
            to_parent: Vec::new(),
            inner: None,
            errors: Vec::new(),
            selected: Vec::new(),
            visited: Vec::new(),
            deaf: Vec::new(),
            entry: EntrySet::default(),
            cycling: Vec::new(),
            tested: Vec::new(),
            taken: Vec::new(),
            logs: Vec::new(),
            logged: 0,
            explained: 0,
            decisions: Vec::new(),
            entered: VecDeque::new(),
        }
    }

    /// One for an invoked chart, with what is left of the budget and of the limits.
    pub(crate) fn lend(&mut self, spent: u32) -> Box<Scratch> {
        let mut inner = self.inner.take().unwrap_or_default();
        (inner.detail, inner.budget) = (self.detail, self.budget.saturating_sub(spent));
        (inner.logged, inner.explained) = (self.logged, self.explained);
        inner
    }

    pub(crate) fn take_back(&mut self, mut inner: Box<Scratch>) {
        (self.logged, self.explained) = (inner.logged, inner.explained);
        self.external.extend(inner.to_parent.drain(..));
        self.logs.append(&mut inner.logs);
        self.decisions.append(&mut inner.decisions);
        inner.entered.drain(..).for_each(|state| self.keep_entered(state));
        inner.taken.drain(..).for_each(|transition| self.note_taken(transition));
        inner.errors.drain(..).for_each(|error| self.note_error(error));
        inner.drop_queues();
        self.inner = Some(inner);
    }

    pub(crate) fn drop_queues(&mut self) {
        self.internal.clear();
        self.external.clear();
    }

    /// Keeps only so many, so that a host need not drain them.
    pub(crate) fn note_error(&mut self, error: Problem) {
        const MOST_ERRORS: usize = 16;
        if self.errors.len() < MOST_ERRORS && !self.errors.contains(&error) {
            self.errors.push(error);
        }
    }

    /// Keeps only as many as a trail does, so that a host with no trail need not drain them.
    pub(crate) fn note_taken(&mut self, transition: (usize, usize)) {
        if self.taken.len() == TRAIL_LENGTH {
            self.taken.remove(0);
        }
        self.taken.push(transition);
    }

    #[cold]
    pub(crate) fn note_entered(&mut self, model: &Model, state: usize) {
        self.keep_entered(model.elements().states[state].clone());
    }

    /// Keeps only so many, so that a host need not drain them.
    fn keep_entered(&mut self, state: BrainElement) {
        const MOST_ENTERED: usize = 1024;
        if self.entered.len() == MOST_ENTERED {
            self.entered.pop_front();
        }
        self.entered.push_back(state);
    }

    /// Each `error.execution` and `error.communication` that no transition took, with its place. The agent went on.
    pub fn drain_errors(&mut self) -> impl Iterator<Item = Problem> {
        self.errors.drain(..)
    }

    /// The states that were entered at [`Detail::Decisions`], in order.
    pub fn drain_entered(&mut self) -> impl Iterator<Item = BrainElement> {
        self.entered.drain(..)
    }

    /// What `<log>` said.
    pub fn drain_logs(&mut self) -> impl Iterator<Item = Log> {
        self.logged = 0;
        self.logs.drain(..)
    }

    /// Each choice among transitions, including those where every guard said no.
    pub fn drain_decisions(&mut self) -> impl Iterator<Item = Decision> {
        self.explained = 0;
        self.decisions.drain(..)
    }
}

impl Default for Scratch {
    fn default() -> Scratch {
        Scratch::new()
    }
}
