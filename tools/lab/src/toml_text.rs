//! Reads and changes single values of a TOML file, and leaves the rest of its text as it was written.

use std::ops::Range;

use cunning_core::{Problem, Source};

/// Where a dotted key's value is written.
pub fn span_of(source: &Source, key: &str) -> Result<Range<usize>, Problem> {
    source.span_of_key(key).map_err(|(_, missing)| missing)
}

/// Applies each `key=value`.
pub fn changed(source: &Source, changes: &[String]) -> Result<Source, Problem> {
    changes.iter().try_fold(source.clone(), |source, change| {
        let (key, value) =
            change.split_once('=').ok_or_else(|| Problem::new(format!("`{change}` is not KEY=VALUE")))?;
        let mut text = source.text().to_owned();
        text.replace_range(span_of(&source, key.trim())?, value.trim());
        Ok(Source::new(source.name(), &text))
    })
}
