//! Runs one of the lab's jobs for a page, on threads of its own.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cunning_core::games::{Entry, Setup};
use cunning_core::{Problems, Seed, Source};
use cunning_lab::{Arena, Experiment, Lab, Observer, Report};
use tokio::sync::mpsc::Sender;

use crate::folder::Folder;
use crate::messages::{Task, Update};

const RESULTS: &str = "lab.db";
const COUNT_EVERY: Duration = Duration::from_millis(100);

/// Dropping it stops the job.
pub struct Running(Arc<Reporter>);

struct Reporter {
    run: u32,
    updates: Sender<Update>,
    has_left: AtomicBool,
    counted_at: Mutex<Instant>,
}

impl Running {
    pub fn start(run: u32, task: Task, folder: Arc<Folder>, updates: Sender<Update>) -> Running {
        let reporter =
            Arc::new(Reporter { run, updates, has_left: false.into(), counted_at: Instant::now().into() });
        let own = reporter.clone();
        std::thread::spawn(move || {
            let update = match perform(task, &folder, &own) {
                Ok(report) => {
                    Update::LabReport { run, summary: Box::new(report.summary()), html: Some(report.html()) }
                }
                Err(Problems(problems)) => Update::LabFailed { run, problems },
            };
            // This fails only when the page has gone.
            let _ = own.updates.blocking_send(update);
        });
        Running(reporter)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        self.0.has_left.store(true, Relaxed);
    }
}

fn perform(task: Task, folder: &Folder, reporter: &Reporter) -> Result<Report, Problems> {
    let lab = Lab::open(folder.games, &folder.database(RESULTS)?, RESULTS, 0, reporter)?;
    match task {
        Task::Experiment { name, text } => {
            Experiment { source: Source::new(&name, &text), files: folder.files() }.run(&lab)
        }
        Task::Job { game, set, seed, series, job } => {
            let mut setup = Setup::new(Seed(seed.into()));
            (setup.set, setup.files) = (set, folder.files());
            job.run(&lab, &Arena { game: Entry::find(folder.games, &game)?, setup, series_length: series })
        }
    }
}

/// A page that has no room for news of progress goes without it.
impl Observer for Reporter {
    fn counted(&self, done: u64, expected: u64) {
        let mut counted_at = self.counted_at.lock().unwrap_or_else(PoisonError::into_inner);
        if counted_at.elapsed() >= COUNT_EVERY {
            *counted_at = Instant::now();
            let _ = self.updates.try_send(Update::LabProgress {
                run: self.run,
                done: done as f64,
                expected: expected as f64,
            });
        }
    }

    fn wants_drafts(&self) -> bool {
        true
    }

    fn drafted(&self, report: &Report) {
        let _ = self.updates.try_send(Update::LabReport {
            run: self.run,
            summary: Box::new(report.summary()),
            html: None,
        });
    }

    fn has_left(&self) -> bool {
        self.has_left.load(Relaxed)
    }
}
