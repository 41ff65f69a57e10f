//! Renames with the language server's own knowledge of what refers to what.

use cunning_core::Problem;

use crate::xml::draft::Draft;

/// Gives a new value to the attribute that names an element, and to every reference to that in the file.
pub fn rename(draft: &mut Draft, element: usize, attribute: &str, name: &str) -> Result<(), Problem> {
    let xml = &draft.xml;
    let Some(old) = xml[element].attribute(attribute).filter(|old| !old.value.trim().is_empty()) else {
        return draft.set(element, attribute, Some(name));
    };
    if old.value.trim() == name {
        return Ok(());
    }
    let at = old.value_range.end - xml.text()[old.value_range.clone()].trim_start().len();

    draft.apply(cunning_language::rename_in_file(&xml.source, at, name)?)
}
