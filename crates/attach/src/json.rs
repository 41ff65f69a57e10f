//! Reads a versioned JSON file, with a place for each mistake.

use cunning_core::{Problem, Source};
use serde::Deserialize;
use serde::de::DeserializeOwned;

pub fn parse<T: DeserializeOwned>(source: &Source) -> Result<T, Problem> {
    serde_json::from_str(source.text()).map_err(|error| {
        let lines = source.text().split_inclusive('\n').take(error.line().saturating_sub(1));
        let at = lines.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
        let message = error.to_string();
        source.error(at..at + 1, message.rsplit_once(" at line ").map_or(message.as_str(), |parts| parts.0))
    })
}

/// It is read apart, since the rest of a later format may not parse.
pub fn format_of(source: &Source) -> Result<u32, Problem> {
    #[derive(Deserialize)]
    struct Versioned {
        format: u32,
    }
    parse(source).map(|Versioned { format }| format)
}
