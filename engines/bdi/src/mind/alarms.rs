//! What happens by the clock with no intention waiting for it, and the signals of an agent that has nothing to do.

use std::time::Duration;

use cunning_logic::Term;
use cunning_logic::machine::SolveError;
use serde::{Deserialize, Serialize};

use super::agenda::Alarm;
use super::intention::Intention;
use super::{Mind, Thinker};
use crate::Output;
use crate::code::{Effect, IDLE_SIGNALS, Kind};

#[derive(Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Wakefulness {
    #[default]
    Awake,
    /// It is answering `jag_sleeping`, which does not wake it.
    Dozing,
    Asleep,
}

/// Some milliseconds, or `None` if the term is no number.
pub fn duration(term: &Term) -> Option<Duration> {
    term.number().map(|milliseconds| Duration::from_nanos((milliseconds * 1e6).round() as u64))
}

/// From `now +3 minutes`. With no unit it is milliseconds.
pub fn delay(text: &str) -> Option<Duration> {
    let mut words = text.strip_prefix("now")?.trim().strip_prefix('+')?.split_whitespace();
    let (count, unit) = (words.next()?.parse::<u32>().ok()?, words.next().unwrap_or_default());
    let units = [("second", 1), ("minute", 60), ("hour", 3600), ("day", 86_400)];
    let seconds = units.into_iter().find(|(name, _)| unit == &name[..1] || unit.starts_with(name));
    Some(seconds.map_or(Duration::from_millis(1), |unit| Duration::from_secs(unit.1)) * count)
}

impl Mind {
    pub fn set_alarm(&mut self, after: Duration, alarm: Alarm) {
        let (time, alarms) = (self.clock.saturating_add(after), &mut self.agenda.aside.alarms);
        alarms.insert(alarms.partition_point(|other| other.0 <= time), (time, alarm));
    }

    /// A goal that is posted with `hard_deadline(Milliseconds)` fails if it lasts that long.
    pub fn note_deadline(&mut self, goal: &Term) {
        let is_a_deadline = |it: &&Term| it.name().is_some_and(|name| name.name() == "hard_deadline");
        let deadline = goal.annotations().items().find(is_a_deadline);
        if let Some(after) = deadline.and_then(|it| duration(it.arguments().first()?)) {
            self.set_alarm(after, Alarm::Deadline(goal.clone().into()));
        }
    }
}

impl Thinker<'_> {
    pub fn ring_alarms(&mut self) -> Result<(), SolveError> {
        let now = self.mind.clock;
        while let Some((_, alarm)) = self.mind.agenda.aside.alarms.pop_front_if(|alarm| alarm.0 <= now) {
            match alarm {
                Alarm::Event(kind, literal) => self.mind.raise(self.code, kind, literal.term),
                Alarm::Lifecycle(request) => self.notes.output.push(Output::Lifecycle(request)),
                Alarm::Deadline(goal) => {
                    let mut nobody = Intention::default();
                    self.take_up(&mut nobody);
                    self.interrupt(Effect::MissDeadline, &goal, &mut nobody)?;
                    self.charge(&mut nobody);
                }
            }
        }
        Ok(())
    }

    /// Comes before a cycle.
    #[cold]
    pub fn signal_idleness(&mut self) {
        let (agenda, state) = (&self.mind.agenda, self.mind.holdings.wakefulness);
        let has_work =
            agenda.events.len() + agenda.running.len() + agenda.woken.len() + self.mind.inbox.len() > 0;
        let (state, signal) = match (state, has_work) {
            (Wakefulness::Awake, false) => (Wakefulness::Dozing, Some(IDLE_SIGNALS[0])),
            (Wakefulness::Dozing, false) => (Wakefulness::Asleep, None),
            (Wakefulness::Asleep, true) => (Wakefulness::Awake, Some(IDLE_SIGNALS[1])),
            _ => return,
        };
        self.mind.holdings.wakefulness = state;
        signal.into_iter().for_each(|signal| self.mind.raise(self.code, Kind::Added, signal.into()));
        if state == Wakefulness::Dozing && self.mind.agenda.events.is_empty() {
            self.mind.holdings.wakefulness = Wakefulness::Asleep;
        }
    }
}
