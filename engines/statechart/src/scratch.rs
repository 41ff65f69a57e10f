use std::collections::VecDeque;

use cunning_core::{BrainElement, Decision, Place, Stream};

use crate::entry::EntrySet;
use crate::model::Model;
use crate::{Event, Trail};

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
    pub(crate) internal: VecDeque<Event>,
    pub(crate) external: VecDeque<Event>,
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
    pub(crate) taken: Vec<usize>,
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

    /// Keeps only as many as a trail does, so that a host with no trail need not drain them.
    pub(crate) fn note_taken(&mut self, transition: usize) {
        if self.taken.len() == Trail::LENGTH {
            self.taken.remove(0);
        }
        self.taken.push(transition);
    }

    /// Keeps only so many, so that a host need not drain them.
    #[cold]
    pub(crate) fn note_entered(&mut self, model: &Model, state: usize) {
        const MOST_ENTERED: usize = 1024;
        if self.entered.len() == MOST_ENTERED {
            self.entered.pop_front();
        }
        self.entered.push_back(model.elements().states[state].clone());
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
