//! A user's game names each brain within its own folder, such as `brains`, and the studio may be started above that.

use std::cell::LazyCell;
use std::collections::BTreeMap;
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cunning_core::{Problem, Source, portable_path};
use walkdir::{DirEntry, WalkDir};

const DEEPEST: usize = 4;
const MOST_ENTRIES: usize = 50_000;
/// Builds leave copies of a game's files in these.
const PASSED_OVER: [&str; 6] = ["target", "node_modules", "build", "dist", "bin", "obj"];

/// By the game's name for a file: its path below the studio's folder, if it is only there, or why that is in doubt.
type Paths = BTreeMap<String, Result<Option<String>, Problem>>;

#[derive(Default)]
pub struct Subfolders(Mutex<Paths>);

impl Subfolders {
    /// Looks for those that it has not looked for. `is_live` is for a game that would be sent whatever is found.
    pub fn find(&self, top: &Path, sources: Vec<Source>, is_live: bool) {
        let (mut found, folders) = (self.lock(), LazyCell::new(|| folders_below(top)));
        for source in sources {
            let name = source.name();
            if !found.contains_key(name) {
                let is_below = Path::new(name).is_relative() && top.join(name).symlink_metadata().is_err();
                let path = if is_below { choose(top, &folders, &source, is_live) } else { Ok(None) };
                found.insert(name.to_owned(), path);
            }
        }
    }

    pub fn forget(&self) {
        self.lock().clear();
    }

    pub fn path_of(&self, name: &str) -> Result<Option<String>, Problem> {
        self.lock().get(name).cloned().unwrap_or(Ok(None))
    }

    fn lock(&self) -> MutexGuard<'_, Paths> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The one with the game's text. A recording's file may have been edited since, so there the only one will do.
fn choose(top: &Path, folders: &[String], source: &Source, is_live: bool) -> Result<Option<String>, Problem> {
    let paths = folders.iter().map(|folder| format!("{folder}/{}", source.name()));
    let is_the_same = |path: &String| Source::read(top.join(path)).is_ok_and(|it| it.text() == source.text());
    let (same, others): (Vec<_>, Vec<_>) =
        paths.filter(|path| top.join(path).is_file()).partition(is_the_same);
    let doubt = match (&same[..], &others[..]) {
        ([], []) => return Ok(None),
        ([path], _) => return Ok(Some(path.clone())),
        ([], [path]) if !is_live => return Ok(Some(path.clone())),
        ([], [path]) => format!("this could be `{path}`, but the game has another text"),
        ([first, second, ..], _) | ([], [first, second, ..]) => {
            format!("this could be `{first}` or `{second}`")
        }
    };
    Err(Problem::new(doubt)
        .in_file(source.name())
        .with_help("start the studio in the folder that your game loads"))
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_running_game_is_not_given_a_namesake_with_another_text() {
        let top = tempfile::tempdir().unwrap();
        for folder in ["other", "target"] {
            std::fs::create_dir(top.path().join(folder)).unwrap();
            std::fs::write(top.path().join(folder).join("a.asl"), "b.").unwrap();
        }
        let find = |text, is_live| {
            let subfolders = Subfolders::default();
            subfolders.find(top.path(), vec![Source::new("a.asl", text)], is_live);
            subfolders.path_of("a.asl")
        };
        let found = Ok(Some("other/a.asl".to_owned()));
        assert_eq!([&find("b.", true), &find("c.", false)], [&found; 2]);
        assert!(find("c.", true).unwrap_err().message.contains("the game has another text"));
    }
}
