//! An intention, the event that it raises, and what it waits for.

use std::time::Duration;

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, Key, Mark, SolveError};
use serde::{Deserialize, Serialize};

use super::topic::Topic;
use crate::code::{END, Kind};

/// In place of a plan's index, in a frame that is spent and whose plan a reload took away.
pub const RETIRED: u32 = u32::MAX;

/// One plan in progress.
#[derive(Clone, Serialize, Deserialize)]
pub struct Frame {
    pub plan: u32,
    /// The step that it took last, and the one to take next.
    pub at: u32,
    pub next: u32,
    /// The event that it answers.
    pub kind: Kind,
    pub goal: Term,
    /// Whether it, or any frame beneath it, is atomic.
    pub is_atomic: bool,
    /// All from here up is freed when it ends. A frame that replaces another inherits this.
    pub floor: Mark,
    /// Before its trigger was unified; its variables start here.
    pub entered: Mark,
    /// After its context was solved, which is where a failure goes back to.
    pub chosen: Mark,
}

impl Frame {
    /// The handler of a goal's failure stands for the goal.
    pub fn pursues(&self, key: Option<Key>) -> bool {
        matches!(self.kind, Kind::Achieve | Kind::AchieveFailed) && (key.is_none() || key == self.goal.key())
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Loop {
    /// The count of frames, and the step in the top one.
    pub place: (usize, u32),
    pub mark: Mark,
    /// What a `for` unifies with each of its answers, and those that are left, last first.
    pub template: Term,
    pub answers: Vec<Detached>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Intention {
    pub id: u64,
    pub frames: Vec<Frame>,
    pub loops: Vec<Loop>,
    pub bindings: Bindings,
}

impl Intention {
    pub fn is_atomic(&self) -> bool {
        self.frames.last().is_some_and(|frame| frame.is_atomic)
    }

    /// Drops the frames above one, and leaves that one with nothing more to do.
    pub fn cut_to(&mut self, index: usize) -> &mut Frame {
        self.frames.truncate(index + 1);
        while self.loops.pop_if(|inner| inner.place.0 > index).is_some() {}
        self.frames[index].next = END;
        &mut self.frames[index]
    }

    /// The outermost frame whose goal matches.
    pub fn find_goal(&mut self, pattern: &Detached) -> Result<Option<usize>, SolveError> {
        for (index, frame) in
            self.frames.iter().enumerate().filter(|frame| frame.1.pursues(pattern.term.key()))
        {
            if matches(&mut self.bindings, pattern, &frame.goal)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }
}

/// Whether a pattern from elsewhere would unify with a term of these bindings.
pub fn matches(bindings: &mut Bindings, pattern: &Detached, term: &Term) -> Result<bool, SolveError> {
    let mark = bindings.mark();
    let base = bindings.allocate(pattern.variables);
    let unifies = bindings.unify((&pattern.term, base), (term, 0));
    bindings.undo(mark);
    unifies
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Event {
    pub kind: Kind,
    /// In its intention's bindings, or else with variables numbered from 0.
    pub literal: Term,
    pub intention: Option<Box<Intention>>,
    /// Whether its plan takes the place of the intention's top frame, which is spent.
    pub replaces: bool,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Awaited {
    /// The deadline alone.
    Time,
    /// The next `think`.
    Host,
    /// The message with this number, and what to unify its content with.
    Reply(u64, Term),
    Event(Kind, Term),
    /// That of the step that it is at.
    Condition,
    /// The messages with these numbers, the answers so far, and what to unify the list of them with.
    Replies {
        numbers: Vec<u64>,
        answers: Vec<Term>,
        wanted: Term,
    },
}

impl Awaited {
    pub fn terms(&self) -> impl Iterator<Item = &Term> {
        let (first, others) = match self {
            Awaited::Reply(_, term) | Awaited::Event(_, term) => (Some(term), &[][..]),
            Awaited::Replies { answers, wanted, .. } => (Some(wanted), &answers[..]),
            _ => (None, &[][..]),
        };
        first.into_iter().chain(others)
    }

    /// The numbers of the questions that have no answer yet.
    pub fn questions(&self) -> &[u64] {
        match self {
            Awaited::Reply(number, _) => std::slice::from_ref(number),
            Awaited::Replies { numbers, .. } => numbers,
            _ => &[],
        }
    }
}

#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub intention: Box<Intention>,
    pub awaited: Awaited,
    pub since: Duration,
    pub deadline: Option<Duration>,
    /// Receives the milliseconds waited.
    pub elapsed: Option<Term>,
    /// The facts that alone can make its condition true. With none, it is solved at every event.
    #[serde(skip)]
    pub reads: Vec<Topic>,
}

/// Of a waiting intention in its queue. Those that were suspended earlier have smaller ones.
pub type Place = u64;
