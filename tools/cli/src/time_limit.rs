//! Ends a command that one file keeps busy for too long. Other limits bound each tick of a replay or a recording, but
//! a stranger's may have a million slow ones. The commands that use this write nothing meanwhile, so nothing is lost.

use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError, Sender};
use std::time::Duration;

use cunning_core::Problem;

use crate::output::is_writing;

/// Time is counted in these, so that none counts while the process is suspended or its reader keeps it waiting.
const ROUND: Duration = Duration::from_millis(20);

#[derive(clap::Args)]
pub struct TimeLimit {
    /// Give up on a file after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = 60, value_parser = clap::value_parser!(u32).range(1..))]
    time_limit: u32,
}

/// The time stops running when this is dropped.
#[must_use]
pub struct Countdown {
    _is_running: Sender<()>,
}

impl TimeLimit {
    pub fn start(&self, file: &Path) -> Countdown {
        let problem = Problem::new(format!("this file takes longer than the limit of {} s", self.time_limit))
            .in_file(&file.display().to_string())
            .with_help("if you trust the file, raise the limit with --time-limit SECONDS");
        let (mut left, (sender, dropped)) = (Duration::from_secs(self.time_limit.into()), mpsc::channel());
        std::thread::spawn(move || {
            while dropped.recv_timeout(ROUND) == Err(RecvTimeoutError::Timeout) {
                left = if is_writing() { left } else { left.saturating_sub(ROUND) };
                if left.is_zero() {
                    eprintln!("{problem}");
                    std::process::exit(1);
                }
            }
        });
        Countdown { _is_running: sender }
    }
}
