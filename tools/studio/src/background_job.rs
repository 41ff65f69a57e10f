//! Slow work for a page, on a thread of its own.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use cunning_core::Problems;
use tokio::sync::mpsc::Sender;

use crate::messages::Update;

const DRAFT_EVERY: Duration = Duration::from_millis(100);

/// It gives the last update.
pub type Work = Box<dyn FnOnce(&Runner) -> Result<Update, Problems> + Send>;

/// Dropping it tells the work to stop.
pub struct BackgroundJob(Arc<Runner>);

pub struct Runner {
    updates: Sender<Update>,
    has_left: AtomicBool,
    drafted_at: Mutex<Instant>,
}

impl BackgroundJob {
    pub fn start(work: Work, updates: &Sender<Update>) -> BackgroundJob {
        let runner = Arc::new(Runner {
            updates: updates.clone(),
            has_left: false.into(),
            drafted_at: Instant::now().into(),
        });
        let own = runner.clone();
        std::thread::spawn(move || {
            let update = work(&own).unwrap_or_else(|Problems(problems)| Update::Refused { problems });
            if !own.has_left() || matches!(update, Update::LabFailed { .. } | Update::LabReport { .. }) {
                // This fails only when the page has gone.
                let _ = own.updates.blocking_send(update);
            }
        });
        BackgroundJob(runner)
    }
}

impl Drop for BackgroundJob {
    fn drop(&mut self) {
        self.0.has_left.store(true, Relaxed);
    }
}

impl Runner {
    pub fn has_left(&self) -> bool {
        self.has_left.load(Relaxed)
    }

    /// News of progress. A page that has no room for it goes without.
    pub fn tell(&self, update: Update) {
        let _ = self.updates.try_send(update);
    }

    /// The same, but no more than ten times a second.
    pub fn draft(&self, update: impl FnOnce() -> Update) {
        let mut drafted_at = self.drafted_at.lock().unwrap_or_else(PoisonError::into_inner);
        if drafted_at.elapsed() >= DRAFT_EVERY && !self.has_left() {
            *drafted_at = Instant::now();
            self.tell(update());
        }
    }
}
