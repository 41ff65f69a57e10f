use serde::{Deserialize, Deserializer, Serialize};
use serde_bytes::ByteBuf;

use super::Files;
use crate::{Cancellation, Seed};

/// In place of a brain: the seat's actions come through [`Match::submit`](super::Match::submit).
pub const PERSON: &str = "person";

/// Everything that decides how a match begins.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Setup {
    /// The source of all its randomness.
    pub seed: Seed,
    /// A brain, such as `scripted:skill=0.5`, or [`PERSON`], for each seat. The rest get their defaults.
    pub seats: Vec<String>,
    /// Changes to the rules file, each as `key=value`.
    pub set: Vec<String>,
    /// The name, among the files, of the map to play on.
    pub map: Option<String>,
    /// For each seat, what its brain learnt earlier in a series.
    #[serde(deserialize_with = "byte_strings")]
    pub memories: Vec<Option<Vec<u8>>>,
    /// Plays on past the game's tick limit, as a person would.
    pub endless: bool,
    /// The rules, brains, map and data.
    pub files: Files,
    pub(super) rules_version: u32,
    /// It is here so that every copy and fork of a match has it.
    #[serde(skip)]
    pub(super) cancellation: Cancellation,
}

fn byte_strings<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<Option<Vec<u8>>>, D::Error> {
    let memories = Vec::<Option<ByteBuf>>::deserialize(deserializer)?;
    Ok(memories.into_iter().map(|memory| memory.map(ByteBuf::into_vec)).collect())
}

impl Setup {
    /// The shipped game, with its default brains.
    pub fn new(seed: Seed) -> Setup {
        Setup { seed, ..Setup::default() }
    }

    /// The version of the rules to play by: the game's newest, or an older replay's.
    pub fn rules_version(&self) -> u32 {
        self.rules_version
    }
}

/// The key of one of [`Setup::set`], and its value without any quotes, as when that names a file.
pub fn split_setting(change: &str) -> Option<(&str, &str)> {
    change.split_once('=').map(|(key, value)| (key, value.trim().trim_matches(['"', '\''])))
}
