//! Where a path leads that one file gives for another.

use crate::Source;

fn folder_of(name: &str) -> &str {
    &name[..name.rfind(['/', '\\']).map_or(0, |at| at + 1)]
}

/// The name of the file that `path` leads to from `source`. `None` if that is outside the folder of `outermost`.
pub fn resolve_path(outermost: &Source, source: &Source, path: &str) -> Option<String> {
    let top = folder_of(outermost.name());
    let (top, below) = match folder_of(source.name()).strip_prefix(top) {
        Some(below) => (top, below),
        None => (folder_of(source.name()), ""),
    };
    if path.starts_with(['/', '\\']) {
        return None;
    }
    let mut parts = Vec::new();
    for part in below.split(['/', '\\']).chain(path.split(['/', '\\'])) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            _ => parts.push(part),
        }
    }
    let is_on_a_drive = parts.iter().any(|part| part.get(1..2) == Some(":"));
    (!is_on_a_drive).then(|| format!("{top}{}", parts.join("/")))
}

/// A file's name from the folder of `outermost`. Saves hold this, so that they outlast a move of that folder.
pub fn name_in_folder<'a>(outermost: &Source, name: &'a str) -> &'a str {
    name.strip_prefix(folder_of(outermost.name())).unwrap_or(name)
}
