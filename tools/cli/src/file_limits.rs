//! Ends a command that one file costs too much. Other limits bound each tick and each brain of a replay or a recording,
//! but a stranger's may have a million of either. The commands that use this store nothing meanwhile, so nothing is lost.

use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use cunning_core::Problem;
use memory_stats::memory_stats;

use crate::output::is_writing;

/// Time is counted in these, so that none counts while the process is suspended or its reader keeps it waiting.
const ROUND: Duration = Duration::from_millis(20);

static WATCHED: AtomicUsize = AtomicUsize::new(0);
/// Only the whole process's memory is known, so it may have one allowance for each file that has been open at once.
static MOST_WATCHED: AtomicUsize = AtomicUsize::new(0);

#[derive(clap::Args, Clone, Copy)]
pub struct FileLimits {
    /// Give up on a file after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: u32,
    /// Give up on a file that needs so many MiB of memory
    #[arg(long, value_name = "MIB", default_value_t = 900, value_parser = clap::value_parser!(u32).range(1..))]
    memory_limit: u32,
}

/// The limits hold until this is dropped.
#[must_use]
pub struct Watchdog {
    _is_running: Sender<()>,
}

impl FileLimits {
    pub fn watch(self, file: &Path) -> Watchdog {
        MOST_WATCHED.fetch_max(WATCHED.fetch_add(1, Relaxed) + 1, Relaxed);
        let (file, (sender, dropped)) = (file.display().to_string(), mpsc::channel());
        std::thread::spawn(move || {
            let mut spent = Duration::ZERO;
            while dropped.recv_timeout(ROUND) == Err(RecvTimeoutError::Timeout) {
                spent += if is_writing() { Duration::ZERO } else { ROUND };
                if let Some((excess, option)) = self.excess(spent) {
                    let help = format!("if you trust the file, raise the limit with {option}");
                    eprintln!("{}", Problem::new(excess).in_file(&file).with_help(help));
                    std::process::exit(1);
                }
            }
        });
        Watchdog { _is_running: sender }
    }

    /// Which limit is passed, and the option that sets it.
    fn excess(self, spent: Duration) -> Option<(String, &'static str)> {
        let FileLimits { time_limit, memory_limit } = self;
        let mebibytes = memory_stats().map_or(0, |used| used.physical_mem >> 20);
        if spent.as_secs() >= time_limit.into() {
            Some((format!("this file takes longer than the limit of {time_limit} s"), "--time-limit SECONDS"))
        } else if mebibytes / MOST_WATCHED.load(Relaxed).max(1) >= memory_limit as usize {
            Some((
                format!("this file needs more memory than the limit of {memory_limit} MiB"),
                "--memory-limit MIB",
            ))
        } else {
            None
        }
    }
}

impl Drop for Watchdog {
    fn drop(&mut self) {
        WATCHED.fetch_sub(1, Relaxed);
    }
}
