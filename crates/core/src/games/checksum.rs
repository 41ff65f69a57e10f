use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

/// Collects a game's state, to tell whether two runs are the same.
#[derive(Debug, Default)]
pub struct Checksum(Vec<u8>);

impl Checksum {
    /// Adds a value. Use names, never interned ids, which differ from run to run.
    pub fn add(&mut self, value: &impl Serialize) {
        super::stored::append(value, &mut self.0);
    }

    pub(super) fn finish(&self) -> u64 {
        xxh3_64(&self.0)
    }
}
