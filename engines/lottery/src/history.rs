//! What a chooser remembers of one lottery: its current choice, and the options that are cooling down.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{Formula, LotteryOption};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct History {
    pub current: Option<Choice>,
    /// By option.
    pub cooldowns: BTreeMap<String, Timer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Choice {
    pub ticket: String,
    pub option: String,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Timer {
    passed: Duration,
    length: Duration,
    /// It does not begin while its option is the current choice.
    is_waiting: bool,
}

/// How far an option has got through its cooldown.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct Cooling {
    /// Seconds of game time until it can be chosen again.
    pub left: f64,
    /// Seconds in all.
    pub length: f64,
}

fn duration(seconds: f64) -> Duration {
    Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX)
}

impl History {
    pub fn is_empty(&self) -> bool {
        self.current.is_none() && self.cooldowns.is_empty()
    }

    pub fn is_current(&self, ticket: &str, option: &str) -> bool {
        self.current.as_ref().is_some_and(|current| current.ticket == ticket && current.option == option)
    }

    /// An edit that has shortened or removed a cooldown applies to one that is under way.
    pub fn cooling(&self, option: &LotteryOption) -> Option<Cooling> {
        let written = &option.cooldown.as_ref()?.seconds;
        let timer = self.cooldowns.get(&option.name).filter(|timer| !timer.is_waiting)?;
        let length = match *written {
            Formula::Number(seconds) => timer.length.min(duration(seconds)),
            _ => timer.length,
        };
        let left = length.checked_sub(timer.passed).filter(|left| !left.is_zero())?;
        Some(Cooling { left: left.as_secs_f64(), length: length.as_secs_f64() })
    }

    /// Takes the winner's ticket and option, if there is one. That begins a cooldown that waited for another to win.
    pub fn make_current(&mut self, winner: Option<(&str, &str)>) {
        for (option, timer) in &mut self.cooldowns {
            timer.is_waiting &= winner.is_some_and(|winner| winner.1 == option);
        }
        if !winner.is_some_and(|(ticket, option)| self.is_current(ticket, option)) {
            self.current =
                winner.map(|(ticket, option)| Choice { ticket: ticket.into(), option: option.into() });
        }
    }

    pub fn start_cooldown(&mut self, option: &str, seconds: f64, is_waiting: bool) {
        let timer = Timer { passed: Duration::ZERO, length: duration(seconds), is_waiting };
        self.cooldowns.insert(option.to_owned(), timer);
    }

    pub fn advance(&mut self, elapsed: Duration) {
        self.cooldowns.retain(|_, timer| {
            if !timer.is_waiting {
                timer.passed = timer.passed.saturating_add(elapsed);
            }
            timer.passed < timer.length
        });
    }
}
