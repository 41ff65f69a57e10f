use cunning_core::{HostDeclaration, Problem, Source};
use serde::{Deserialize, Serialize};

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
        #[derive(Deserialize)]
        struct Versioned {
            format: u32,
        }
        let placed = |error: serde_json::Error| {
            let lines = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
            let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
            let message = error.to_string();
            source
                .error(at..at + 1, message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0))
        };
        let Versioned { format } = serde_json::from_str(source.text()).map_err(placed)?;
        if format != FORMAT {
            let message = format!("this manifest has format {format}; this release reads {FORMAT}");
            return Err(Problem::new(message).in_file(source.name()));
        }
        serde_json::from_str(source.text()).map_err(placed)
    }
}
