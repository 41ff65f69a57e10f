//! Renames with the language server's own knowledge of what refers to what.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ops::Range;

use cunning_core::Problem;

use crate::xml::Xml;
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
    draft.apply(cunning_language::rename_in_file(&xml.source, start_of(xml, &old.value_range), name)?)
}

/// Numbers those of these elements whose names are among `theirs`, as [`free_name`](crate::xml::fragment::free_name)
/// would. They are renamed together, since each rename reads the whole text.
pub fn rename_clashes(
    draft: &mut Draft,
    elements: &[usize],
    attribute: &str,
    theirs: &HashSet<String>,
) -> Result<(), Problem> {
    let xml = &draft.xml;
    let named = || elements.iter().filter_map(|&element| xml[element].attribute(attribute));
    let own: HashSet<&str> = named().map(|it| &*it.value).collect();
    let (mut names, mut numbers) = (BTreeMap::new(), HashMap::new());
    for old in named().filter(|it| theirs.contains(&it.value)) {
        let stem = old.value.trim().trim_end_matches(|letter: char| letter.is_ascii_digit());
        let mut numbered = numbers.entry(stem).or_insert(2_u32..).map(|number| format!("{stem}{number}"));
        let name = numbered.find(|name| !theirs.contains(name) && !own.contains(&**name));
        names.insert(start_of(xml, &old.value_range), name.unwrap_or_default());
    }
    if names.is_empty() {
        return Ok(());
    }
    draft.apply(cunning_language::rename_each_in_file(&xml.source, &names)?)
}

/// Where the name in an attribute's value starts.
fn start_of(xml: &Xml, value: &Range<usize>) -> usize {
    value.end - xml.text()[value.clone()].trim_start().len()
}
