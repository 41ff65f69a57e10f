use cunning_core::{HostDeclaration, Problem, Source};
use serde::{Deserialize, Serialize};

use crate::json;

const FORMAT: u32 = 1;

/// A game's facts, events and actions as a JSON file, for `--host`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Manifest {
    format: u32,
    words: Vec<HostDeclaration>,
}

impl Manifest {
    /// From the `offers()` of one vocabulary or of several.
    pub fn new(words: impl IntoIterator<Item = HostDeclaration>) -> Manifest {
        Manifest { format: FORMAT, words: words.into_iter().collect() }
    }

    /// Its words.
    pub fn words(&self) -> &[HostDeclaration] {
        &self.words
    }

    /// The contents of its file.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }

    /// Reads its file.
    pub fn read(source: &Source) -> Result<Manifest, Problem> {
        let format = json::format_of(source)?;
        if format != FORMAT {
            let message = format!("this manifest has format {format}; this release reads {FORMAT}");
            return Err(Problem::new(message).in_file(source.name()));
        }
        json::parse(source)
    }
}
