//! Reads and changes single values of a TOML file, and leaves the rest of its text as it was written.

use std::ops::Range;

use cunning_core::{Problem, Source};
use toml::de::{DeTable, DeValue};

/// Where a dotted key's value is written.
pub fn span_of(source: &Source, key: &str) -> Result<Range<usize>, Problem> {
    let root = DeTable::parse(source.text())
        .map_err(|error| source.error(error.span().unwrap_or_default(), error.message()))?;
    let root = DeValue::Table(root.into_inner());
    let (mut value, mut span) = (&root, 0..0);
    for part in key.split('.') {
        let inner = value.get(part).ok_or_else(|| {
            let known = value
                .as_table()
                .into_iter()
                .flat_map(|table| table.keys())
                .map(|key| key.get_ref().to_string());
            Problem::new(format!("{} has no key `{key}`", source.name())).suggesting(part, known)
        })?;
        (value, span) = (inner.get_ref(), inner.span());
    }
    Ok(span)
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
