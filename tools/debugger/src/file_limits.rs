//! Gives up on a file that costs too much. Other limits bound each tick and each brain of a replay or a recording,
//! but a stranger's may have a million of either.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use cunning_core::Problem;
use memory_stats::memory_stats;

/// Time is counted in these, so that none counts while the process is suspended.
const ROUND: Duration = Duration::from_millis(20);

static WATCHED: AtomicUsize = AtomicUsize::new(0);

#[derive(Clone, Copy)]
pub struct FileLimits {
    pub seconds: u32,
    pub mebibytes: u32,
}

/// The limits hold until this is dropped.
#[must_use]
pub struct Watchdog {
    _is_running: Sender<()>,
}

impl FileLimits {
    pub const USUAL: FileLimits = FileLimits { seconds: 60, mebibytes: 900 };

    /// `spent` is told of each while that passes. It gives the time that counts so far, or `None` if no work is being done.
    pub fn watch(
        self,
        file: &str,
        mut spent: impl FnMut(Duration) -> Option<Duration> + Send + 'static,
        give_up: impl FnOnce(Problem) + Send + 'static,
    ) -> Watchdog {
        // Only the whole process's memory is known, so it has one allowance for each file that has been open with this.
        let mut files = WATCHED.fetch_add(1, Relaxed) + 1;
        let (file, (sender, dropped)) = (file.to_owned(), mpsc::channel());
        // What an earlier file has freed may not have gone back to the system.
        let least = mebibytes_used() + self.mebibytes as usize / 8;
        std::thread::spawn(move || {
            while dropped.recv_timeout(ROUND) == Err(RecvTimeoutError::Timeout) {
                files = files.max(WATCHED.load(Relaxed));
                let most = least.max(files.saturating_mul(self.mebibytes as usize));
                if let Some(problem) = spent(ROUND).and_then(|spent| self.excess(spent, most)) {
                    return give_up(problem.in_file(&file));
                }
            }
        });
        Watchdog { _is_running: sender }
    }

    fn excess(self, spent: Duration, most_mebibytes: usize) -> Option<Problem> {
        let FileLimits { seconds, mebibytes } = self;
        let (excess, option) = if spent.as_secs() >= seconds.into() {
            (format!("takes longer than the limit of {seconds} s"), "--time-limit SECONDS")
        } else if mebibytes_used() >= most_mebibytes {
            (format!("needs more memory than the limit of {mebibytes} MiB"), "--memory-limit MIB")
        } else {
            return None;
        };
        let help = format!("if you trust the file, run the command again with a higher {option}");
        Some(Problem::new(format!("this file {excess}")).with_help(help))
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        WATCHED.fetch_sub(1, Relaxed);
    }
}

fn mebibytes_used() -> usize {
    memory_stats().map_or(0, |used| used.physical_mem >> 20)
}
