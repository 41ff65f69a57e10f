//! Where a command finds a game's files, and the note of which ones it took.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, PoisonError};

use cunning_core::games::Files;

/// Each file that has been read, and whether it has been named yet.
static TAKEN: Mutex<BTreeMap<PathBuf, bool>> = Mutex::new(BTreeMap::new());

#[derive(clap::Args)]
pub struct Folder {
    /// Use the game's files as shipped, and not those in the folder
    #[arg(long, global = true)]
    pub shipped: bool,
}

impl Folder {
    /// The current folder's files.
    pub fn files(&self) -> Files {
        self.files_in(vec![".".into()])
    }

    /// The files in the folder that holds this one.
    pub fn files_beside(&self, path: &Path) -> Files {
        self.files_in(vec![folder_of(path)])
    }

    /// Each file comes from the first of these folders that has it.
    pub fn files_in(&self, folders: Vec<PathBuf>) -> Files {
        Files::in_folders(if self.shipped { Vec::new() } else { folders }, note_taken)
    }
}

pub fn folder_of(path: &Path) -> PathBuf {
    Path::new(".").join(path.parent().unwrap_or(path))
}

fn note_taken(path: &Path) {
    let here = std::env::current_dir().unwrap_or_default();
    let path = path.strip_prefix(here).or(path.strip_prefix(".")).unwrap_or(path).to_owned();
    TAKEN.lock().unwrap_or_else(PoisonError::into_inner).entry(path).or_default();
}

/// Names the files that have been read since the last call. `main` calls it at the end; a long command, also sooner.
pub fn name_files_taken() {
    let mut taken = TAKEN.lock().unwrap_or_else(PoisonError::into_inner);
    let unnamed =
        taken.iter_mut().filter_map(|(path, is_named)| (!std::mem::replace(is_named, true)).then_some(path));
    let names: Vec<String> = unnamed.map(|path| path.display().to_string()).collect();
    if !names.is_empty() {
        eprintln!("note: using {}", names.join(", "));
    }
}
