//! A user's game names each brain within its own folder, such as `brains`, and the studio may be started above that.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cunning_core::{Problem, Source, portable_path};
use walkdir::{DirEntry, WalkDir};

const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 50_000;
/// Builds leave copies of a game's files in these.
const PASSED_OVER: [&str; 6] = ["target", "node_modules", "build", "dist", "bin", "obj"];

/// By the game's name for a file, the paths below the studio's folder that it could be. One in the folder itself has none.
#[derive(Default)]
pub struct Subfolders(Mutex<BTreeMap<String, Vec<String>>>);

impl Subfolders {
    /// Looks for those that it has not looked for. Of several namesakes, it prefers any with the game's text.
    pub fn find(&self, top: &Path, mut sources: Vec<Source>) {
        let mut found = self.lock();
        sources.retain(|source| !found.contains_key(source.name()));
        found.extend(sources.iter().map(|source| (source.name().to_owned(), Vec::new())));
        sources.retain(|it| {
            Path::new(it.name()).is_relative() && top.join(it.name()).symlink_metadata().is_err()
        });
        if sources.is_empty() {
            return;
        }
        let folders = folders_below(top);
        for source in sources {
            let paths = folders.iter().map(|folder| format!("{folder}/{}", source.name()));
            let mut paths: Vec<String> = paths.filter(|path| top.join(path).is_file()).collect();
            let is_the_same =
                |path: &String| Source::read(top.join(path)).is_ok_and(|it| it.text() == source.text());
            if paths.iter().any(is_the_same) {
                paths.retain(is_the_same);
            }
            found.insert(source.name().to_owned(), paths);
        }
    }

    pub fn forget(&self) {
        self.lock().clear();
    }

    /// `None` if it was not found below, and an error if it could be several.
    pub fn path_of(&self, name: &str) -> Result<Option<String>, Problem> {
        match self.lock().get(name).map_or(&[][..], Vec::as_slice) {
            [first, second, ..] => {
                let problem = Problem::new(format!("this could be `{first}` or `{second}`")).in_file(name);
                Err(problem.with_help("start the studio in the folder that your game loads"))
            }
            paths => Ok(paths.first().cloned()),
        }
    }

    fn lock(&self) -> MutexGuard<'_, BTreeMap<String, Vec<String>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn folders_below(top: &Path) -> Vec<String> {
    let is_searched = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !name.starts_with('.') && !PASSED_OVER.contains(&&*name)
    };
    let entries = WalkDir::new(top).min_depth(1).max_depth(DEEPEST).into_iter().filter_entry(is_searched);
    let folders = entries.take(MOST_ENTRIES).flatten().filter(|entry| entry.file_type().is_dir());
    let mut names: Vec<String> = folders
        .filter_map(|entry| Some(portable_path(entry.path().strip_prefix(top).ok()?.to_str()?)))
        .collect();
    names.sort();
    names
}
