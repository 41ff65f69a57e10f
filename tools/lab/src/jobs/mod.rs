//! The five jobs. Their fields are those of the commands' flags.

mod balance;
mod calibrate;
mod compare;
mod experiment;
mod findings;
mod plan;
mod study;
mod tournament;

pub use balance::Balance;
pub use calibrate::{Calibrate, with_option};
pub use compare::Compare;
use cunning_core::games::Setup;
use cunning_core::{Problem, Problems, Source};
pub use experiment::Experiment;
use serde::Deserialize;
pub use tournament::Tournament;
use ts_rs::TS;

use crate::duel::Duel;
use crate::report::{Cell, Table};
use crate::statistics::Estimate;
use crate::{Lab, Report, Simulator};

const MOST_BRAINS: usize = 32;
const MOST_MATCHES: usize = 1_000_000;

/// Something to measure in one game.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[ts(export_to = "lab.ts")]
#[non_exhaustive]
pub enum Job {
    /// Rates brains.
    Tournament(Tournament),
    /// Tells which of two is stronger.
    Compare(Compare),
    /// Finds an option's value.
    Calibrate(Calibrate),
    /// Tunes the rules.
    Balance(Balance),
}

/// Where a job's matches are played.
pub struct Arena {
    /// The game.
    pub game: Simulator,
    /// Its files and rules, and the first seed. The job fills the seats.
    pub setup: Setup,
    /// The matches in a learner's series.
    pub series_length: u32,
}

impl Job {
    /// Plays whatever the results lack, and reports.
    pub fn run(&self, lab: &Lab<'_>, arena: &Arena) -> Result<Report, Problems> {
        within("the length of a series", arena.series_length as usize, 1, 10_000)?;
        let job = (format!("{self:?}"), &arena.setup, arena.series_length);
        lab.run_job(&arena.game, &job, || match self {
            Job::Tournament(job) => job.run(lab, arena),
            Job::Compare(job) => job.run(lab, arena),
            Job::Calibrate(job) => job.run(lab, arena),
            Job::Balance(job) => job.run(lab, arena),
        })
    }
}

impl Arena {
    /// The rules file that its matches are played by, without the set-up's changes to it.
    pub fn rules_file(&self) -> Result<Source, Problems> {
        let mut files = self.game.prepare(self.setup.clone(), None)?.setup.files;
        Ok(files.open(self.game.rules_file()?)?)
    }

    fn duel(&self, lab: &Lab<'_>, brains: [&str; 2], are_opponents: bool) -> Result<Duel, Problems> {
        Duel::new(lab, &self.game, &self.setup, brains, self.series_length, are_opponents)
    }
}

fn within(what: &str, count: usize, least: usize, most: usize) -> Result<(), Problem> {
    let is_within = (least..=most).contains(&count);
    is_within
        .then_some(())
        .ok_or_else(|| Problem::new(format!("{what} must be from {least} to {most}, not {count}")))
}

fn distinct(brains: &[String]) -> Result<(), Problem> {
    within("the number of brains", brains.len(), 2, MOST_BRAINS)?;
    let twice = brains.iter().enumerate().find(|(at, brain)| brains[..*at].contains(brain));
    twice.map_or(Ok(()), |(_, brain)| Err(Problem::new(format!("`{brain}` is named twice"))))
}

/// Each brain's score against each other, in the given order. `pairs` has two brains and the first's score.
fn payoff_table(
    title: &str,
    brains: &[String],
    order: &[usize],
    pairs: &[(usize, usize, Estimate)],
) -> Table {
    let cell = |row: usize, column: usize| match pairs
        .iter()
        .find(|pair| [(row, column), (column, row)].contains(&(pair.0, pair.1)))
    {
        Some(&(first, _, score)) => {
            Cell::Range(if first == row { score } else { score.reversed() }.percent())
        }
        None => "".into(),
    };
    let row = |&row: &usize| {
        [Cell::from(&brains[row])].into_iter().chain(order.iter().map(|&column| cell(row, column))).collect()
    };
    Table::new(
        title,
        ["brain"].into_iter().chain(order.iter().map(|&brain| brains[brain].as_str())),
        order.iter().map(row),
    )
}
