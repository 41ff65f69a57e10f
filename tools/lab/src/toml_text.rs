//! Reads and changes single values of a TOML file, and leaves the rest of its text as it was written.

use std::ops::Range;

use cunning_core::{Problem, Source};
use toml_edit::{DocumentMut, Item, TomlError, Value};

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

/// Writes a match's settings into its rules file. As in a match, a bare word is a string, and a key may be new.
pub fn with_settings(rules: &Source, set: &[String]) -> Result<Source, Problem> {
    let mut document: DocumentMut = (rules.toml_text()?.parse())
        .map_err(|error: TomlError| rules.error(error.span().unwrap_or_default(), error.message()))?;
    for change in set {
        let unplaced = || Problem::new(format!("`{change}` is not KEY=VALUE with a key of {}", rules.name()));
        let (key, text) = change.split_once('=').ok_or_else(unplaced)?;
        let (parents, last) = key.trim().rsplit_once('.').unwrap_or(("", key.trim()));
        let mut parents = parents.split('.').filter(|part| !part.is_empty());
        let table = parents.try_fold(document.as_item_mut(), |item, part| item.get_mut(part));
        let table = table.and_then(Item::as_table_like_mut).ok_or_else(unplaced)?;
        let mut value = text.trim().parse().unwrap_or_else(|_| Value::from(text.trim()));
        if let Some(old) = table.get_mut(last).and_then(Item::as_value_mut) {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        } else {
            table.insert(last, Item::Value(value));
        }
    }
    Ok(Source::new(rules.name(), &document.to_string()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn settings_of_every_shape_are_written_in_and_comments_stay() {
        let text = "# Mine.\nmode = \"a\" # why\nhero = { life = 1 }\n\n[pace] # slow\nleast = 2\n\n[[wave]]\nsize = 1\n";
        let set = ["mode=waves", "hero.life=5", "pace.most=3", "wave=[{size=4}]"].map(str::to_owned);
        let changed = with_settings(&Source::new("r.toml", text), &set).unwrap();
        let wanted = "mode='waves'\nhero.life=5\npace={least=2,most=3}\nwave=[{size=4}]";
        assert_eq!(changed.toml::<toml::Table>().unwrap(), wanted.parse().unwrap());
        assert!(
            ["# Mine.", "\"waves\" # why", "[pace] # slow"].iter().all(|kept| changed.text().contains(kept))
        );
    }
}
