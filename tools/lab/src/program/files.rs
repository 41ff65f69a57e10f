//! The files that `cunning.toml` names. They are read once, so that an edit cannot change a job half-way.

use std::collections::BTreeMap;
use std::path::Path;

use cunning_core::{Problem, Source};
use glob::{MatchOptions, Pattern};

use super::manifest::{Manifest, Text};

const MOST_FILES: usize = 1000;
const MOST_BYTES: usize = 16 << 20;

/// Those that go with each request, by their paths from the folder.
pub fn read_sent(
    folder: &Path,
    manifest: &Manifest,
    source: &Source,
) -> Result<BTreeMap<String, Source>, Problem> {
    let mut files = BTreeMap::new();
    let mut add = |name: String, named_at: &Text| {
        let file = read(folder, &name, named_at, source)?;
        files.insert(name, file);
        if files.len() > MOST_FILES || files.values().map(|it| it.text().len()).sum::<usize>() > MOST_BYTES {
            let message =
                format!("a request has at most {MOST_FILES} files, of {} MiB in all", MOST_BYTES >> 20);
            return Err(source.error(named_at.span(), message));
        }
        Ok(())
    };
    for pattern in &manifest.files {
        let names =
            matching(folder, pattern.get_ref()).map_err(|problem| source.at(pattern.span(), problem))?;
        names.into_iter().try_for_each(|name| add(name, pattern))?;
    }
    for file in manifest.brains.values().filter_map(|brain| brain.file.as_ref()) {
        add(file.get_ref().clone(), file)?;
    }
    Ok(files)
}

/// A file that is missing is the fault of the line that names it.
pub fn read(folder: &Path, name: &str, named_at: &Text, source: &Source) -> Result<Source, Problem> {
    let path = folder.join(name);
    if !path.is_file() {
        return Err(source.error(named_at.span(), format!("there is no file `{name}`")));
    }
    Source::read(path)
}

fn matching(folder: &Path, pattern: &str) -> Result<Vec<String>, Problem> {
    let unreadable =
        |error: &dyn std::fmt::Display| Problem::new(format!("cannot list `{pattern}`: {error}"));
    let folder = std::path::absolute(folder).map_err(|error| unreadable(&error))?;
    let whole = Path::new(&Pattern::escape(&folder.to_string_lossy())).join(pattern);
    // Editors leave hidden files beside those that they edit.
    let options = MatchOptions { require_literal_leading_dot: true, ..MatchOptions::new() };
    let mut names = Vec::new();
    for path in glob::glob_with(&whole.to_string_lossy(), options).map_err(|error| unreadable(&error.msg))? {
        let path = path.map_err(|error| unreadable(&error))?;
        if path.is_file() {
            let name = path.strip_prefix(&folder).unwrap_or(&path).to_string_lossy();
            names.push(name.replace(std::path::MAIN_SEPARATOR, "/"));
        }
        if names.len() > MOST_FILES {
            break;
        }
    }
    if names.is_empty() { Err(Problem::new(format!("no file matches `{pattern}`"))) } else { Ok(names) }
}
