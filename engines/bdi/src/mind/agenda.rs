//! An agent's events and intentions. Each intention is in exactly one queue, or in the hands of the cycle.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::time::Duration;

use cunning_logic::machine::{Detached, SolveError};
use cunning_logic::{Lifecycle, Term};
use serde::{Deserialize, Serialize};

use super::intention::{Event, Intention, Waiting};
use super::suspended::Suspended;
use crate::code::Kind;

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Agenda {
    pub events: VecDeque<Event>,
    pub running: VecDeque<Box<Intention>>,
    /// They rejoin the running at the start of the next cycle.
    pub woken: VecDeque<Box<Intention>>,
    /// Those that an event can wake, and the others.
    pub listening: Suspended,
    pub sleeping: Suspended,
    /// The intention inside an atomic plan. Its event, or itself, is at the front of its queue.
    pub holder: Option<u64>,
    /// The last number given to an intention or a question.
    pub numbered: u64,
    /// A save holds this after all the rest, since its first version had no such thing.
    #[serde(skip)]
    pub aside: Aside,
}

/// What only programs that suspend, fork or set alarms have.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Aside {
    /// The numbers of the intentions that `.suspend` has stopped.
    pub suspended: BTreeSet<u64>,
    /// Those of them that could otherwise run, and the events that are held back.
    pub parked: VecDeque<Box<Intention>>,
    pub events: VecDeque<Event>,
    /// For each intention that is a branch, the forks that it is in, outermost first.
    pub forks: BTreeMap<u64, Vec<Fork>>,
    /// Earliest first.
    pub alarms: VecDeque<(Duration, Alarm)>,
}

/// A fork, as one of its branches knows it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Fork {
    /// The number of the intention that forked, which no other has until the fork is over.
    pub parent: u64,
    /// Its count of frames then.
    pub depth: usize,
    /// `|&|`
    pub needs_all: bool,
    /// The branches that have yet to reach the join.
    pub unfinished: usize,
}

#[derive(Clone, Serialize, Deserialize)]
pub enum Alarm {
    /// From `.at`.
    Event(Kind, Detached),
    /// Of a goal with a `hard_deadline`.
    Deadline(Detached),
    Lifecycle(Lifecycle),
}

impl Agenda {
    pub fn number(&mut self) -> u64 {
        self.numbered += 1;
        self.numbered
    }

    /// Notes whether an intention holds up all the others, and returns that.
    #[inline]
    pub fn holds(&mut self, intention: &Intention) -> bool {
        self.release(intention.id);
        if intention.is_atomic() {
            self.holder.get_or_insert(intention.id);
        }
        self.holder == Some(intention.id)
    }

    #[inline]
    pub fn release(&mut self, id: u64) {
        self.holder.take_if(|holder| *holder == id);
    }

    /// An intention is over.
    #[inline]
    pub fn forget(&mut self, id: u64) {
        self.release(id);
        if !self.aside.suspended.is_empty() || !self.aside.forks.is_empty() {
            self.aside.suspended.remove(&id);
            self.aside.forks.remove(&id);
        }
    }

    #[inline]
    fn is_suspended(&self, intention: &Intention) -> bool {
        !self.aside.suspended.is_empty() && self.aside.suspended.contains(&intention.id)
    }

    #[inline]
    pub fn run(&mut self, intention: Box<Intention>) {
        if self.is_suspended(&intention) {
            self.aside.parked.push_back(intention)
        } else if self.holds(&intention) {
            self.running.push_front(intention)
        } else {
            self.running.push_back(intention)
        }
    }

    #[inline]
    pub fn post(&mut self, event: Event) {
        if event.intention.as_ref().is_some_and(|intention| self.is_suspended(intention)) {
            return self.aside.events.push_back(event);
        }
        let is_first = event.intention.as_ref().is_some_and(|intention| self.holds(intention));
        if is_first { self.events.push_front(event) } else { self.events.push_back(event) }
    }

    #[inline]
    pub fn next_event(&mut self) -> Option<Event> {
        let holder = self.holder;
        self.events
            .pop_front_if(|event| holder.is_none() || holder == event.intention.as_ref().map(|own| own.id))
    }

    #[inline]
    pub fn next_intention(&mut self) -> Option<Box<Intention>> {
        let holder = self.holder;
        self.running.pop_front_if(|intention| holder.is_none_or(|id| id == intention.id))
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Waiting> {
        self.listening.iter().chain(self.sleeping.iter())
    }

    pub fn load(&self) -> usize {
        let aside = self.aside.parked.len() + self.aside.events.len() + self.aside.alarms.len();
        self.events.len() + self.running.len() + self.listening.len() + self.sleeping.len() + aside
    }

    pub fn intentions(&mut self) -> impl Iterator<Item = &mut Intention> {
        let waiting = self.listening.intentions().chain(self.sleeping.intentions());
        let calling =
            self.events.iter_mut().chain(&mut self.aside.events).flat_map(|event| &mut event.intention);
        let ready = self.running.iter_mut().chain(&mut self.woken).chain(&mut self.aside.parked);
        ready.chain(calling).chain(waiting).map(|boxed| &mut **boxed)
    }

    /// Like [`Self::intentions`], but it may pass over those that have no goal that matches.
    pub fn each_pursuer(
        &mut self,
        pattern: &Term,
        mut visit: impl FnMut(&mut Intention) -> Result<(), SolveError>,
    ) -> Result<(), SolveError> {
        let calling =
            self.events.iter_mut().chain(&mut self.aside.events).flat_map(|event| &mut event.intention);
        let ready = self.running.iter_mut().chain(&mut self.woken).chain(&mut self.aside.parked);
        ready.chain(calling).try_for_each(|it| visit(it))?;
        self.listening.each_pursuer(pattern, |_, it| visit(it))?;
        self.sleeping.each_pursuer(pattern, |_, it| visit(it))
    }

    /// Takes intentions out of their queues, and cancels their events and waits. If `pattern` has a name, each of them
    /// must have a goal that matches it.
    #[expect(clippy::vec_box, reason = "intentions move between queues in their boxes")]
    pub fn extract(&mut self, ids: &rustc_hash::FxHashSet<u64>, pattern: &Term) -> Vec<Box<Intention>> {
        let mut taken = Vec::new();
        let mut stays = |intention: &mut Box<Intention>| {
            let goes = ids.contains(&intention.id);
            taken.extend(goes.then(|| std::mem::take(intention)));
            !goes
        };
        self.running.retain_mut(&mut stays);
        self.woken.retain_mut(&mut stays);
        self.aside.parked.retain_mut(&mut stays);
        for events in [&mut self.events, &mut self.aside.events] {
            events.retain_mut(|event| event.intention.as_mut().is_none_or(&mut stays));
        }
        self.listening.retain(pattern, &mut stays);
        self.sleeping.retain(pattern, &mut stays);
        self.holder.take_if(|holder| ids.contains(holder));
        taken
    }
}
