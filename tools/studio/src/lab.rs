//! One of the lab's jobs, run in the background for a page.

use std::sync::Arc;

use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Problems, Seed, Source};
use cunning_lab::{Arena, Experiment, Lab, Observer, Report};

use crate::background_job::{Runner, Work};
use crate::folder::Folder;
use crate::messages::{Task, Update};

const RESULTS: &str = "lab.db";

struct Reporter<'a> {
    run: u32,
    runner: &'a Runner,
}

pub fn work(run: u32, task: Task, folder: Arc<Folder>) -> Work {
    Box::new(move |runner| {
        Ok(match perform(task, &folder, &Reporter { run, runner }) {
            Ok(report) => {
                Update::LabReport { run, summary: Box::new(report.summary()), html: Some(report.html()) }
            }
            Err(Problems(problems)) => Update::LabFailed { run, problems },
        })
    })
}

fn perform(task: Task, folder: &Folder, reporter: &Reporter) -> Result<Report, Problems> {
    let lab = Lab::open(folder.games, &folder.place_for(RESULTS)?, RESULTS, 0, reporter)?;
    match task {
        Task::Experiment { name, text } => {
            Experiment { source: Source::new(&name, &text), files: folder.files(), is_shipped: false }
                .run(&lab)
        }
        Task::Job { game, set, seed, series, job } => {
            let mut setup = Setup::new(Seed(seed.into()));
            (setup.set, setup.files) = (set, folder.files());
            job.run(
                &lab,
                &Arena {
                    game: GameDescriptor::find(folder.games, &game)?.into(),
                    setup,
                    series_length: series,
                },
            )
        }
    }
}

impl Observer for Reporter<'_> {
    fn counted(&self, done: u64, expected: u64) {
        self.runner.draft(|| Update::LabProgress {
            run: self.run,
            done: done as f64,
            expected: expected as f64,
        });
    }

    fn wants_drafts(&self) -> bool {
        true
    }

    fn drafted(&self, report: &Report) {
        self.runner.tell(Update::LabReport {
            run: self.run,
            summary: Box::new(report.summary()),
            html: None,
        });
    }

    fn has_left(&self) -> bool {
        self.runner.has_left()
    }
}
