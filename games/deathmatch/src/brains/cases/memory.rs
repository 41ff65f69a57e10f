//! A learner's memory: as bytes between matches, and as a file between commands and visits.

use std::path::Path;

use cunning_cases::{CaseBase, Store};
use cunning_core::Problem;
use cunning_core::games::{Keeper, decode, encode};

struct CaseFile {
    store: Store<String>,
    found: Option<CaseBase<String>>,
}

pub fn keeper(path: &Path) -> Result<Box<dyn Keeper>, Problem> {
    let (store, found) = Store::open(path)?;
    Ok(Box::new(CaseFile { store, found }))
}

/// The behaviours of the five best-marked cases that have been used.
pub fn favourites(memory: &[u8]) -> Vec<String> {
    let Ok(base) = decode::<CaseBase<String>>(memory) else { return Vec::new() };
    let mut used: Vec<_> = base.ranked().into_iter().filter(|case| case.uses() > 0).collect();
    used.sort_by(|a, b| base.marker(b).total_cmp(&base.marker(a)));
    used.iter().take(5).map(|case| case.solution().clone()).collect()
}

impl Keeper for CaseFile {
    fn found(&self) -> Option<Vec<u8>> {
        self.found.as_ref().map(encode)
    }

    fn keep(&mut self, memory: &[u8]) -> Result<(), Problem> {
        self.store.keep(&decode(memory)?);
        self.store.failure().cloned().map_or(Ok(()), Err)
    }

    fn close(self: Box<Self>) -> Result<(), Problem> {
        self.store.close()
    }
}
