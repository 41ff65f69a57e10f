//! Lets one store at a time write a base.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::tables::Outcome;

/// A writer that is just closing gets a second to finish.
const TRIES: u32 = 50;
const PAUSE: Duration = Duration::from_millis(20);

/// A lock on a file beside the base, since one on the base itself would get in the way of SQLite's. The system
/// releases it if the process dies.
pub struct WriterLock {
    file: File,
    path: PathBuf,
}

impl WriterLock {
    /// `base` must exist.
    pub fn take(base: &Path) -> Outcome<WriterLock> {
        let mut path = base.canonicalize()?.into_os_string();
        path.push("-lock");
        for _ in 0..TRIES {
            let file = File::options().write(true).create(true).truncate(false).open(&path)?;
            match file.try_lock() {
                Ok(()) if Path::new(&path).exists() => return Ok(WriterLock { file, path: path.into() }),
                // The writer before removed the file as it left.
                Ok(()) => {}
                Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
                Err(TryLockError::Error(error)) => return Err(error.into()),
            }
        }
        Err("another match or program is writing it, and must finish first".into())
    }
}

impl Drop for WriterLock {
    fn drop(&mut self) {
        if self.file.metadata().is_ok_and(|file| file.len() == 0) {
            // One that stays behind does no harm.
            let _ = fs::remove_file(&self.path);
        }
    }
}
