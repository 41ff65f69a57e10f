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
