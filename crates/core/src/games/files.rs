use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{Problem, Source};

/// The text files that a match is made from, by name.
///
/// A name is looked up among those already open, then in the folder, then among those that the game
/// ships. Only the open ones are stored, so a replay is whole and never reads the disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    open: BTreeMap<String, Source>,
    #[serde(skip)]
    folder: Option<PathBuf>,
    #[serde(skip)]
    pub(super) shipped: &'static [(&'static str, &'static str)],
}

impl Files {
    /// Files in this folder take the place of the shipped ones. Nothing outside it is read.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Files {
        Files { folder: Some(folder.into()), ..Files::default() }
    }

    /// Supplies a file, in place of any other of that name.
    pub fn insert(&mut self, name: &str, source: Source) {
        self.open.insert(name.to_owned(), source);
    }

    /// Finds a file, and keeps it as it is now.
    pub fn open(&mut self, name: &str) -> Result<Source, Problem> {
        if let Some(source) = self.open.get(name) {
            return Ok(source.clone());
        }
        let source = self.look_up(name)?;
        self.insert(name, source.clone());
        Ok(source)
    }

    /// The files that have been opened, by name.
    pub fn opened(&self) -> impl Iterator<Item = (&str, &Source)> {
        self.open.iter().map(|(name, source)| (name.as_str(), source))
    }

    /// Reads a file afresh from the folder, or else as shipped.
    pub fn look_up(&self, name: &str) -> Result<Source, Problem> {
        if let Some(path) = self.path_in_folder(name)? {
            return Source::read(path)
                .map(|source| source.renamed(name))
                .map_err(|error| error.in_file(name));
        }
        match self.shipped.iter().find(|file| file.0 == name) {
            Some((name, text)) => Ok(Source::new(name, text)),
            None => Err(Problem::new(format!("there is no file `{name}`"))
                .suggesting(name, self.shipped.iter().map(|file| file.0))),
        }
    }

    /// Where a file of the folder is, if it exists. A name or a link that leads out of it is an error.
    pub fn path_in_folder(&self, name: &str) -> Result<Option<PathBuf>, Problem> {
        let Some(folder) = self.folder.as_deref().and_then(|folder| folder.canonicalize().ok()) else {
            return Ok(None);
        };
        let outside = || Problem::new(format!("`{name}` is outside the folder in use")).in_file(name);
        if !Path::new(name).components().all(|part| matches!(part, std::path::Component::Normal(_))) {
            return Err(outside());
        }
        match folder.join(name).canonicalize() {
            Ok(path) if !path.starts_with(&folder) => Err(outside()),
            found => Ok(found.ok().filter(|path| path.is_file())),
        }
    }

    /// Keeps the open files, and looks for others where `other` does.
    pub(super) fn look_as(&mut self, other: Files, shipped: &'static [(&'static str, &'static str)]) {
        (self.folder, self.shipped) = (other.folder, shipped);
    }

    pub(super) fn replace(&mut self, files: &[(String, Source)]) {
        self.open.extend(files.iter().cloned());
    }

    /// The files that are new or different since `earlier`.
    pub(super) fn changed_since(&self, earlier: &Files) -> Vec<(String, Source)> {
        let changed = self.open.iter().filter(|(name, source)| earlier.open.get(*name) != Some(source));
        changed.map(|(name, source)| (name.clone(), source.clone())).collect()
    }
}

/// Writes a file. If that is interrupted, what was there before is still whole.
pub fn write_whole(path: &Path, bytes: &[u8]) -> Result<(), Problem> {
    let write = || -> io::Result<()> {
        let mut file = atomic_write_file::AtomicWriteFile::open(path)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| {
        Problem::new(format!("cannot write the file: {error}")).in_file(&path.display().to_string())
    })
}
