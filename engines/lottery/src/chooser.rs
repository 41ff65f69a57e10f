use std::collections::BTreeMap;

use cunning_core::{Seed, Stream};
use serde::{Deserialize, Serialize};

use crate::Draw;

const FORMAT: u32 = 1;

/// One agent: its level, its random numbers and what it is committed to. It saves with any serde format,
/// and carries a version.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Chooser {
    format: Format,
    level: f64,
    /// The level as far as abilities go: `level`, rounded up or down by chance.
    form: f64,
    pub(crate) stream: Stream,
    /// The name of the winning ticket, by lottery.
    pub(crate) commitments: BTreeMap<String, String>,
    /// Whether to keep an account of each draw. It never changes what is drawn.
    #[serde(skip)]
    pub explains: bool,
    #[serde(skip)]
    pub(crate) draws: Vec<Draw>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(try_from = "u32")]
struct Format(u32);

impl TryFrom<u32> for Format {
    type Error = String;

    fn try_from(version: u32) -> Result<Format, String> {
        match version {
            FORMAT => Ok(Format(version)),
            _ => Err(format!("this chooser was saved in format {version}, and this release reads {FORMAT}")),
        }
    }
}

impl Chooser {
    /// An agent of a level from 0 up. At 2.4 it has the abilities of level 3 for 40% of the time, and
    /// otherwise those of level 2.
    pub fn new(seed: Seed, level: f64) -> Chooser {
        let (commitments, draws) = Default::default();
        let level = level.max(0.0);
        let mut chooser = Chooser {
            format: Format(FORMAT),
            level,
            form: level,
            stream: seed.stream(),
            commitments,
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

    /// The draws made while it [explains](Chooser::explains), oldest first. They pile up until drained.
    pub fn drain_draws(&mut self) -> impl Iterator<Item = Draw> {
        self.draws.drain(..)
    }

    pub(crate) fn form(&self) -> f64 {
        self.form
    }

    pub(crate) fn draw_form(&mut self) {
        self.form = self.level.floor() + f64::from(self.stream.chance(self.level.fract()));
    }
}
