//! What waits and goals are filed under.

use std::hash::BuildHasher;

use cunning_logic::Term;
use cunning_logic::machine::Key;
use rustc_hash::FxBuildHasher;

/// No budget pays for hashing, so it must stay small.
const LARGEST_HASHED: u32 = 256;

/// A literal's key, and the hash of its first argument if that is small and has no variable.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Topic(pub Key, pub Option<u64>);

pub fn hash_if_ground(term: &Term) -> Option<u64> {
    (term.is_ground() && term.size() <= LARGEST_HASHED).then(|| FxBuildHasher.hash_one(term))
}

impl Topic {
    pub fn of(literal: &Term) -> Option<Topic> {
        Some(Topic(literal.key()?, literal.arguments().first().and_then(hash_if_ground)))
    }

    /// The first and last of each run of topics whose literals may unify with one of this topic.
    pub fn matching(self) -> impl Iterator<Item = (Topic, Topic)> {
        let open = Topic(self.0, None);
        let others = match self.1 {
            Some(_) => (self, self),
            None => (Topic(self.0, Some(0)), Topic(self.0, Some(u64::MAX))),
        };
        [(open, open), others].into_iter()
    }
}
