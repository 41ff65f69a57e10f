//! Keeps a replay or a recording within the limits of time and memory. The studio may hold unsaved work, so it only
//! stops playing that file.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use cunning_core::Cancellation;
use cunning_debugger::{FileLimits, Watchdog};

use crate::background_job::Work;

/// A person may watch a file for hours, so the limit of time is for each stretch of work on it.
pub struct FileGuard {
    pub cancellation: Cancellation,
    stretch: Arc<Stretch>,
    _watchdog: Watchdog,
}

#[derive(Default)]
struct Stretch {
    workers: AtomicU32,
    rounds: AtomicU32,
}

/// Time counts until this is dropped.
#[must_use]
pub struct Working(Arc<Stretch>);

impl FileGuard {
    pub fn new(name: &str, limits: FileLimits) -> FileGuard {
        let (cancellation, stretch) = (Cancellation::default(), Arc::<Stretch>::default());
        let (cancelled, counted) = (cancellation.clone(), stretch.clone());
        let watchdog = limits.watch(
            name,
            move |round| {
                (counted.workers.load(Relaxed) > 0)
                    .then(|| round * (counted.rounds.fetch_add(1, Relaxed) + 1))
            },
            move |mut problem| {
                problem.message.push_str(", so the studio has stopped playing it");
                cancelled.cancel(problem)
            },
        );
        FileGuard { cancellation, stretch, _watchdog: watchdog }
    }

    pub fn working(&self) -> Working {
        self.stretch.workers.fetch_add(1, Relaxed);
        Working(self.stretch.clone())
    }

    /// The same work, with its time counted. What it finds after the file has been given up is only a part, and is not told.
    pub fn counted(&self, work: Work) -> Work {
        let (working, cancellation) = (self.working(), self.cancellation.clone());
        Box::new(move |runner| {
            let _working = working;
            let update = work(runner);
            cancellation.check().map_or_else(|reason| Err(reason.into()), |()| update)
        })
    }

    /// Ends the stretch, unless a job is still at work.
    pub fn rest(&self) {
        if self.stretch.workers.load(Relaxed) == 0 {
            self.stretch.rounds.store(0, Relaxed);
        }
    }
}

impl Drop for Working {
    fn drop(&mut self) {
        self.0.workers.fetch_sub(1, Relaxed);
    }
}
