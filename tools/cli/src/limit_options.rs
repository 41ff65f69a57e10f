//! The options that say how much one file may cost. The commands that they end store nothing meanwhile, so nothing is lost.

use std::path::Path;
use std::time::Duration;

use clap::value_parser;
use cunning_debugger::{FileLimits, Watchdog};

use crate::output::is_writing;

#[derive(clap::Args, Clone, Copy)]
pub struct LimitOptions {
    /// Give up on a file after so many seconds
    #[arg(long, value_name = "SECONDS", default_value_t = FileLimits::USUAL.seconds, value_parser = value_parser!(u32).range(1..))]
    time_limit: u32,
    #[command(flatten)]
    memory: MemoryOption,
}

#[derive(clap::Args, Clone, Copy)]
pub struct MemoryOption {
    /// Give up on a file that needs so many MiB of memory
    #[arg(long, value_name = "MIB", default_value_t = FileLimits::USUAL.mebibytes, value_parser = value_parser!(u32).range(1..))]
    memory_limit: u32,
}

impl Default for LimitOptions {
    fn default() -> LimitOptions {
        let FileLimits { seconds, mebibytes } = FileLimits::USUAL;
        LimitOptions { time_limit: seconds, memory: MemoryOption { memory_limit: mebibytes } }
    }
}

impl LimitOptions {
    pub fn limits(self) -> FileLimits {
        FileLimits { seconds: self.time_limit, mebibytes: self.memory.memory_limit }
    }

    /// Ends the command at a limit. No time counts while the reader of its output keeps it waiting.
    pub fn watch(self, file: &Path) -> Watchdog {
        let mut spent = Duration::ZERO;
        let count = move |round| {
            spent += if is_writing() { Duration::ZERO } else { round };
            Some(spent)
        };
        self.limits().watch(&file.to_string_lossy(), count, |problem| {
            eprintln!("{problem}");
            std::process::exit(1)
        })
    }
}

impl MemoryOption {
    /// Ends the command at the limit, and leaves its time open.
    pub fn watch(self, file: &Path) -> Watchdog {
        LimitOptions { time_limit: u32::MAX, memory: self }.watch(file)
    }
}
