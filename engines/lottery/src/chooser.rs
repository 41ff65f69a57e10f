use std::collections::BTreeMap;
use std::time::Duration;

use cunning_core::{Seed, Stream};

use crate::Draw;
use crate::history::History;

/// One agent: its level, its random numbers, what it is committed to, its current choices and its cooldowns. It saves
/// with any serde format, and carries a version.
#[derive(Clone, Debug)]
pub struct Chooser {
    pub(crate) level: f64,
    /// The level as far as abilities go: `level`, rounded up or down by chance.
    pub(crate) form: f64,
    pub(crate) stream: Stream,
    /// The name of the winning ticket, by lottery.
    pub(crate) commitments: BTreeMap<String, String>,
    /// By lottery. None is empty.
    pub(crate) histories: BTreeMap<String, History>,
    /// Whether to keep an account of each draw. It never changes what is drawn.
    pub explains: bool,
    pub(crate) draws: Vec<Draw>,
}

impl Chooser {
    /// An agent of a level from 0 up. At 2.4 it has the abilities of level 3 for 40% of the time, and
    /// otherwise those of level 2.
    pub fn new(seed: Seed, level: f64) -> Chooser {
        let (commitments, histories, draws) = Default::default();
        let level = level.max(0.0);
        let mut chooser = Chooser {
            level,
            form: level,
            stream: seed.stream(),
            commitments,
            histories,
            explains: false,
            draws,
        };
        chooser.draw_form();
        chooser
    }

    /// Its level.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// The name of the ticket that it is committed to in a lottery.
    pub fn commitment(&self, lottery: &str) -> Option<&str> {
        self.commitments.get(lottery).map(String::as_str)
    }

    /// Frees it from its commitment in one lottery.
    pub fn release(&mut self, lottery: &str) {
        self.commitments.remove(lottery);
    }

    /// The name of the ticket that won last, in a lottery that picks the best or has inertia or cooldowns.
    pub fn current(&self, lottery: &str) -> Option<&str> {
        Some(&self.histories.get(lottery)?.current.as_ref()?.ticket)
    }

    /// Lets game time pass. Cooldowns run by this alone, so call it in every frame if the file has any.
    pub fn advance(&mut self, elapsed: Duration) {
        self.histories.retain(|_, history| {
            history.advance(elapsed);
            !history.is_empty()
        });
    }

    /// The draws made while it [explains](Chooser::explains), oldest first. They pile up until drained.
    pub fn drain_draws(&mut self) -> impl Iterator<Item = Draw> {
        self.draws.drain(..)
    }

    pub(crate) fn form(&self) -> f64 {
        self.form
    }

    pub(crate) fn change_history(&mut self, lottery: &str, change: impl FnOnce(&mut History)) {
        let (name, mut history) =
            self.histories.remove_entry(lottery).unwrap_or_else(|| (lottery.to_owned(), History::default()));
        change(&mut history);
        if !history.is_empty() {
            self.histories.insert(name, history);
        }
    }

    pub(crate) fn draw_form(&mut self) {
        self.form = self.level.floor() + f64::from(self.stream.chance(self.level.fract()));
    }
}
