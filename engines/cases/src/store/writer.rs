//! The thread that writes a store's changes.

use std::collections::BTreeSet;
use std::sync::mpsc::{Receiver, TryRecvError};
use std::time::{Duration, Instant};

use rusqlite::Connection;
use serde::Serialize;

use super::tables::{self, Change, Outcome};
use crate::CaseId;

/// How long one try waits for a reader, such as a database browser, to let go of the file.
const BUSY_TIMEOUT: Duration = Duration::from_millis(100);
/// How long the tries go on once the store has been closed. Until then they go on for ever.
const PATIENCE_AT_CLOSE: Duration = Duration::from_secs(60);

pub fn run<S: Serialize>(mut file: Connection, turn: i64, changes: &Receiver<Change<S>>) -> Outcome<()> {
    file.busy_timeout(BUSY_TIMEOUT)?;
    let mut closed_at = None;
    while let Ok(mut unwritten) = changes.recv() {
        loop {
            match changes.try_recv() {
                Ok(later) => {
                    unwritten = merged(unwritten, later);
                    continue;
                }
                Err(TryRecvError::Disconnected) => _ = closed_at.get_or_insert_with(Instant::now),
                Err(TryRecvError::Empty) => {}
            }
            let has_patience = closed_at.is_none_or(|closed_at| closed_at.elapsed() < PATIENCE_AT_CLOSE);
            match tables::write(&mut file, turn, &unwritten) {
                Err(error) if tables::is_busy(&*error) && has_patience => {}
                written => break written?,
            }
        }
    }
    Ok(())
}

/// One change that does what two would, so that waiting takes no more memory than the base.
fn merged<S>(earlier: Change<S>, mut later: Change<S>) -> Change<S> {
    let outdated: BTreeSet<CaseId> =
        later.contents.cases.iter().map(|case| case.id).chain(later.dropped.iter().copied()).collect();
    later
        .contents
        .cases
        .extend(earlier.contents.cases.into_iter().filter(|case| !outdated.contains(&case.id)));
    later.dropped.extend(earlier.dropped);
    later
}
