//! Keeps a base in a SQLite file, from a thread of its own.

mod lock;
mod tables;
mod writer;

use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::sync::mpsc::{Sender, channel};
use std::sync::{Arc, OnceLock};
use std::thread::JoinHandle;

use cunning_core::Problem;
use lock::WriterLock;
use rusqlite::{Connection, OpenFlags};
use serde::Serialize;
use serde::de::DeserializeOwned;
use tables::{Change, Outcome};

use crate::base::Contents;
use crate::{CaseBase, CaseId};

/// A file that one base is kept in. Each write is a transaction, so a crash leaves the base as it was moments before.
///
/// A file has one writer: until that is closed, [`Store::open`] refuses others, and [`Store::read`] still works.
pub struct Store<S> {
    writer: Option<(Sender<Change<S>>, JoinHandle<()>)>,
    failure: Arc<OnceLock<Problem>>,
    /// The cases in the file, in the base's order, once the thread has caught up.
    written: Vec<CaseId>,
    /// The base's revision at the last write; `None` before the first, which writes everything.
    revision: Option<u64>,
    notes: String,
}

impl<S: Clone + Serialize + DeserializeOwned + Send + 'static> Store<S> {
    /// Opens or makes a file, and gives the base that it holds, if any.
    pub fn open(path: impl AsRef<Path>) -> Result<(Store<S>, Option<CaseBase<S>>), Problem> {
        let path = path.as_ref().to_owned();
        let (lock, file, (turn, base)) = claim(&path).map_err(|error| blame("open", &path, &*error))?;
        let (sender, changes) = channel();
        let failure = Arc::new(OnceLock::new());
        let report = failure.clone();
        let thread = std::thread::spawn(move || {
            if let Err(error) = writer::run(file, turn, &changes) {
                report.get_or_init(|| blame("write", &path, &*error));
            }
            drop(lock);
        });
        let written = base.iter().flat_map(CaseBase::cases).map(|case| case.id).collect();
        Ok((
            Store { writer: Some((sender, thread)), failure, written, revision: None, notes: String::new() },
            base,
        ))
    }

    /// Reads a file's base without becoming its writer.
    pub fn read(path: impl AsRef<Path>) -> Result<CaseBase<S>, Problem> {
        let read = || {
            std::fs::metadata(&path)?;
            let mut file = connect(path.as_ref(), OpenFlags::empty())?;
            tables::read(&*file.transaction()?)?.ok_or_else(|| "it holds no cases yet".into())
        };
        read().map_err(|error: Box<dyn std::error::Error>| blame("read", path.as_ref(), &*error))
    }

    /// Hands what has changed to the writing thread, and returns at once. Give it the same base each time.
    pub fn keep(&mut self, base: &CaseBase<S>) {
        let all = &base.contents;
        if self.revision == Some(all.revision) && self.notes == all.notes {
            return;
        }
        let since = self.revision.filter(|&revision| revision <= all.revision);
        let has_moved = |slot: usize| self.written.get(slot) != all.cases.get(slot).map(|case| &case.id);
        let dropped =
            (0..self.written.len()).filter(|&slot| has_moved(slot)).map(|slot| self.written[slot]).collect();
        let changed = all
            .cases
            .iter()
            .enumerate()
            .filter(|(slot, case)| Some(case.revision) > since || has_moved(*slot));
        let cases = changed.map(|(_, case)| case.clone()).collect();
        let contents = Contents { schema: all.schema.clone(), notes: all.notes.clone(), cases, ..*all };
        if let Some((sender, _)) = &self.writer {
            // This fails only when the thread has stopped, which `failure` reports.
            let _ = sender.send(Change { contents, dropped });
        }
        self.written = all.cases.iter().map(|case| case.id).collect();
        (self.revision, self.notes) = (Some(all.revision), all.notes.clone());
    }
}

impl<S> Store<S> {
    /// Why writing has stopped, if it has.
    pub fn failure(&self) -> Option<&Problem> {
        self.failure.get()
    }

    /// Waits until all that was kept is in the file. Dropping a store waits too, but cannot report a failure.
    pub fn close(mut self) -> Result<(), Problem> {
        self.wait();
        self.failure().cloned().map_or(Ok(()), Err)
    }

    fn wait(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            if thread.join().is_err() {
                self.failure.get_or_init(|| Problem::new("writing a solution to the case base panicked"));
            }
        }
    }
}

impl<S> Drop for Store<S> {
    fn drop(&mut self) {
        self.wait();
    }
}

/// Whether a file has been a case base, or is no database at all, and cannot be read as one for damage.
/// Another program's database is not damaged, and nor is a base of a later release.
pub fn is_damaged_store(path: impl AsRef<Path>) -> bool {
    let read = || tables::read::<serde_json::Value>(&connect(path.as_ref(), OpenFlags::empty())?);
    let mut header = Vec::new();
    let opened = File::open(&path).and_then(|file| file.take(tables::HEADER_BYTES).read_to_end(&mut header));
    opened.is_ok() && !tables::is_foreign(&header) && read().is_err_and(|error| !tables::is_busy(&*error))
}

type Claimed<S> = (WriterLock, Connection, (i64, Option<CaseBase<S>>));

fn claim<S: DeserializeOwned>(path: &Path) -> Outcome<Claimed<S>> {
    if path.metadata().is_ok_and(|file| file.permissions().readonly()) {
        return Err("it is read-only".into());
    }
    let mut file = connect(path, OpenFlags::SQLITE_OPEN_CREATE)?;
    let lock = WriterLock::take(path)?;
    let claimed = tables::claim(&mut file)?;
    Ok((lock, file, claimed))
}

/// Even a reader may have to write, to undo a transaction that a crash cut short.
fn connect(path: &Path, more: OpenFlags) -> Outcome<Connection> {
    // With a folder in front, SQLite cannot take a name for a URI or for `:memory:`.
    Ok(Connection::open_with_flags(Path::new(".").join(path), OpenFlags::SQLITE_OPEN_READ_WRITE | more)?)
}

fn blame(verb: &str, path: &Path, error: &dyn std::error::Error) -> Problem {
    Problem::new(format!("cannot {verb} the case base: {error}")).in_file(&path.display().to_string())
}
