//! Standard output for a reader that may leave early, as `head` does. That must not change a command's status.

use std::io::{self, ErrorKind, Write};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

static READER_HAS_LEFT: AtomicBool = AtomicBool::new(false);
static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// Discards what is written once the pipe has closed.
pub struct Stdout(io::Stdout);

pub fn stdout() -> Stdout {
    Stdout(io::stdout())
}

pub fn reader_has_left() -> bool {
    READER_HAS_LEFT.load(Relaxed)
}

/// A write lasts for as long as the reader likes, as under `less`.
pub fn is_writing() -> bool {
    IS_WRITING.load(Relaxed)
}

fn unless_closed<T>(write: impl FnOnce() -> io::Result<T>, done: T) -> io::Result<T> {
    IS_WRITING.store(true, Relaxed);
    let result = write();
    IS_WRITING.store(false, Relaxed);
    if result.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        READER_HAS_LEFT.store(true, Relaxed);
        return Ok(done);
    }
    result
}

impl Write for Stdout {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        unless_closed(|| self.0.write(bytes), bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        unless_closed(|| self.0.flush(), ())
    }
}
