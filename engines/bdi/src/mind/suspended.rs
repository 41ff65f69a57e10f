//! Suspended intentions, filed by what ends their wait, so that waking a few does not visit them all.

use std::collections::{BTreeMap, BTreeSet};
use std::convert::Infallible;
use std::hash::BuildHasher;
use std::time::Duration;

use cunning_logic::Term;
use cunning_logic::machine::Key;
use rustc_hash::FxBuildHasher;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::intention::{Awaited, Intention, Place, Waiting};
use super::pursuers::Pursuers;
use super::topic::Topic;
use crate::code::Kind;

/// Up to this many intentions are quicker to scan for a goal than to look up.
const FEW: usize = 8;

/// What an intention listens for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Signal {
    /// A change to a fact, which is not always announced.
    Fact(Topic),
    AnyEvent,
    AnyOfKind(Kind),
    /// With the hash of its first argument, if that has no variable.
    Event(Kind, Option<Key>, Option<u64>),
    Reply(u64),
}

/// It is stored as a list, oldest first.
#[derive(Clone, Default)]
pub struct Suspended {
    all: BTreeMap<Place, Waiting>,
    alarms: BTreeSet<(Duration, Place)>,
    signals: BTreeSet<(Signal, Place)>,
    /// Those whose facts have changed since their condition was last solved.
    stirred: BTreeSet<Place>,
    pursuers: Pursuers,
    added: Place,
    /// The questions that have stopped waiting with no answer, since `think` last began.
    pub given_up: Vec<u64>,
}

fn first_argument(literal: &Term) -> Option<u64> {
    literal.arguments().first().filter(|first| first.is_ground()).map(|first| FxBuildHasher.hash_one(first))
}

impl Waiting {
    fn alarm(&self) -> Option<Duration> {
        matches!(self.awaited, Awaited::Host).then_some(Duration::ZERO).or(self.deadline)
    }

    fn signals(&self) -> impl Iterator<Item = Signal> {
        let replies = self.awaited.questions().iter().map(|&number| Signal::Reply(number));
        self.reads.iter().map(|&topic| Signal::Fact(topic)).chain(replies).chain(self.signal())
    }

    fn signal(&self) -> Option<Signal> {
        Some(match &self.awaited {
            Awaited::Time | Awaited::Host | Awaited::Reply(..) | Awaited::Replies { .. } => return None,
            Awaited::Event(kind, pattern) if pattern.is_unnamed() => Signal::AnyOfKind(*kind),
            Awaited::Event(kind, pattern) => Signal::Event(*kind, pattern.key(), first_argument(pattern)),
            Awaited::Condition if self.reads.is_empty() => Signal::AnyEvent,
            Awaited::Condition => return None,
        })
    }
}

impl Suspended {
    #[inline]
    pub fn len(&self) -> usize {
        self.all.len()
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Waiting> {
        self.all.values()
    }

    /// Oldest first.
    pub fn into_waiting(self) -> impl Iterator<Item = Waiting> {
        self.all.into_values()
    }

    pub fn intentions(&mut self) -> impl Iterator<Item = &mut Box<Intention>> {
        self.all.values_mut().map(|waiting| &mut waiting.intention)
    }

    pub fn at(&mut self, place: Place) -> Option<(&mut Intention, &Awaited)> {
        self.all.get_mut(&place).map(|waiting| (&mut *waiting.intention, &waiting.awaited))
    }

    pub fn push(&mut self, waiting: Waiting) -> Place {
        self.added += 1;
        self.alarms.extend(waiting.alarm().map(|alarm| (alarm, self.added)));
        self.signals.extend(waiting.signals().map(|signal| (signal, self.added)));
        self.all.insert(self.added, waiting);
        self.added
    }

    pub fn remove(&mut self, place: Place) -> Option<Waiting> {
        let waiting = self.all.remove(&place)?;
        waiting.alarm().inspect(|&alarm| _ = self.alarms.remove(&(alarm, place)));
        waiting.signals().for_each(|signal| _ = self.signals.remove(&(signal, place)));
        self.stirred.remove(&place);
        self.pursuers.remove(place);
        self.given_up.extend(waiting.awaited.questions());
        Some(waiting)
    }

    /// Visits those that may have a goal that matches, oldest first. A pattern with no name may match any.
    pub fn each_pursuer<E>(
        &mut self,
        pattern: &Term,
        mut visit: impl FnMut(Place, &mut Box<Intention>) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(topic) = (self.len() > FEW).then(|| Topic::of(pattern)).flatten() else {
            return self
                .all
                .iter_mut()
                .try_for_each(|(&place, waiting)| visit(place, &mut waiting.intention));
        };
        self.pursuers.find(topic, &self.all).into_iter().try_for_each(|place| {
            self.all.get_mut(&place).map_or(Ok(()), |waiting| visit(place, &mut waiting.intention))
        })
    }

    /// Only those that may have a goal that matches are asked whether they stay.
    pub fn retain(&mut self, pattern: &Term, mut stays: impl FnMut(&mut Box<Intention>) -> bool) {
        let mut leaving = Vec::new();
        let Ok(()) = self.each_pursuer::<Infallible>(pattern, |place, intention| {
            leaving.extend((!stays(intention)).then_some(place));
            Ok(())
        });
        leaving.into_iter().for_each(|place| drop(self.remove(place)));
    }

    /// When the first wait ends by itself. One for the host ends at once.
    #[inline]
    pub fn next_alarm(&self) -> Option<Duration> {
        self.alarms.first().map(|alarm| alarm.0)
    }

    /// Takes out those whose time has come, oldest first.
    pub fn take_due(&mut self, now: Duration) -> Vec<Waiting> {
        let due: BTreeSet<Place> = self.alarms.range(..=(now, Place::MAX)).map(|alarm| alarm.1).collect();
        due.into_iter().filter_map(|place| self.remove(place)).collect()
    }

    pub fn take_asker(&mut self, number: u64) -> Option<Waiting> {
        let place = self.listening_for(Signal::Reply(number), Signal::Reply(number)).next()?;
        let before = self.given_up.len();
        self.remove(place).inspect(|_| self.given_up.truncate(before))
    }

    /// Has the conditions that read a fact solved again at the next event.
    #[inline]
    pub fn note_change(&mut self, fact: &Term) {
        if !matches!(self.signals.first(), Some((Signal::Fact(_), _))) {
            return;
        }
        for (first, last) in Topic::of(fact).into_iter().flat_map(Topic::matching) {
            let readers = self.signals.range((Signal::Fact(first), 0)..=(Signal::Fact(last), Place::MAX));
            self.stirred.extend(readers.map(|entry| entry.1));
        }
    }

    pub fn stir(&mut self, place: Place) {
        self.stirred.insert(place);
    }

    /// Its condition is being solved with the facts as they are.
    pub fn settle(&mut self, place: Place) {
        self.stirred.remove(&place);
    }

    /// Those whose wait one of these events may end, oldest first.
    pub fn concerned<'a>(&self, events: impl Iterator<Item = (Kind, &'a Term)>) -> Vec<Place> {
        let mut signals = vec![(Signal::AnyEvent, Signal::AnyEvent)];
        // Where all wait for conditions, as in a loop of proposals, the events need not be looked at.
        if self.signals.last().is_some_and(|last| last.0 > Signal::AnyEvent) {
            for (kind, literal) in events {
                let with = |first| Signal::Event(kind, literal.key(), first);
                signals.push((Signal::AnyOfKind(kind), Signal::AnyOfKind(kind)));
                match first_argument(literal) {
                    None => signals.push((with(None), with(Some(u64::MAX)))),
                    first => signals.extend([(with(None), with(None)), (with(first), with(first))]),
                }
            }
            signals.sort_unstable();
            signals.dedup();
        }
        let mut places: Vec<Place> = signals
            .into_iter()
            .flat_map(|(a, b)| self.listening_for(a, b))
            .chain(self.stirred.iter().copied())
            .collect();
        places.sort_unstable();
        places.dedup();
        places
    }

    fn listening_for(&self, first: Signal, last: Signal) -> impl Iterator<Item = Place> {
        self.signals.range((first, 0)..=(last, Place::MAX)).map(|entry| entry.1)
    }
}

impl Serialize for Suspended {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.all.values())
    }
}

impl<'de> Deserialize<'de> for Suspended {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Suspended, D::Error> {
        let mut suspended = Suspended::default();
        Vec::deserialize(deserializer)?.into_iter().for_each(|waiting| _ = suspended.push(waiting));
        Ok(suspended)
    }
}
