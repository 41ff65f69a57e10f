use std::collections::BTreeMap;
use std::io::ErrorKind;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::GameInfo;
use crate::{Problem, Source};

/// The text files that a match is made from, by name.
///
/// A name is looked up among those already open, then in the folders, then among those that the game
/// ships. Only the open ones are stored, so a replay is whole and never reads the disk.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Files {
    pub(super) open: BTreeMap<String, Source>,
    #[serde(skip)]
    search: Arc<SearchPath>,
    #[serde(skip)]
    pub(super) shipped: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Debug, Default)]
struct SearchPath {
    folders: Vec<PathBuf>,
    follows_links_out: bool,
    /// The folders of the files that were given by path, as their names spell them.
    given: Vec<String>,
    on_read: Option<fn(&Path)>,
}

impl Files {
    /// Files in this folder take the place of the shipped ones. Nothing outside it is read.
    pub fn in_folder(folder: impl Into<PathBuf>) -> Files {
        let search = SearchPath { folders: vec![folder.into()], ..SearchPath::default() };
        Files { search: Arc::new(search), ..Files::default() }
    }

    /// Each file comes from the first of these folders that has it, wherever a link there leads.
    /// `on_read` is told each path that is read, so that a command can name them.
    pub fn in_folders(folders: Vec<PathBuf>, on_read: fn(&Path)) -> Files {
        let search =
            SearchPath { folders, follows_links_out: true, given: Vec::new(), on_read: Some(on_read) };
        Files { search: Arc::new(search), ..Files::default() }
    }

    /// Lets a game's shipped files stand in for those that are not found, as starting a match does.
    pub fn or_shipped(self, game: &GameInfo) -> Files {
        Files { shipped: game.files, ..self }
    }

    /// Supplies a file that the user named by its path. If `name` is such a path too, [`Files::beside`] looks in its folder.
    pub fn insert_path(&mut self, name: &str, path: &Path) -> Result<Source, Problem> {
        let source = Source::read(path)?;
        self.search.on_read.inspect(|on_read| on_read(path));
        if !folder_of(name).is_empty() {
            Arc::make_mut(&mut self.search).given.push(folder_of(name).to_owned());
        }
        self.insert(name, source.clone());
        Ok(source)
    }

    /// The name to open a brain's companion by: the one in the folder of `file` if there is one, and else `name`.
    pub fn beside(&self, file: &str, name: &str) -> String {
        let sibling = format!("{}{name}", folder_of(file));
        let is_there = self.open.contains_key(&sibling) || !matches!(self.locate(&sibling), Ok(None));
        if is_there { sibling } else { name.to_owned() }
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

    /// Reads a file afresh from the folders, or else as shipped.
    pub fn look_up(&self, name: &str) -> Result<Source, Problem> {
        if let Some(source) = self.on_disk(name)? {
            return Ok(source);
        }
        self.refuse_escape(name)?;
        match self.shipped.iter().find(|file| file.0 == name) {
            Some((name, text)) => Ok(Source::new(name, text)),
            None => Err(Problem::new(format!("there is no file `{name}`"))
                .suggesting(name, self.shipped.iter().map(|file| file.0))),
        }
    }

    /// Reads a file afresh from the folders, if one has it. One that is there but cannot be read is an error.
    pub fn on_disk(&self, name: &str) -> Result<Option<Source>, Problem> {
        let Some(path) = self.locate(name)? else { return Ok(None) };
        let source = Source::read(&path).map_err(|problem| problem.in_file(name))?;
        self.search.on_read.inspect(|on_read| on_read(&path));
        Ok(Some(source.renamed(name)))
    }

    /// Where a file of the folder is, if it exists. A name or a link that leads out of it is an error.
    pub fn path_in_folder(&self, name: &str) -> Result<Option<PathBuf>, Problem> {
        self.refuse_escape(name)?;
        Ok(self.locate(name)?.and_then(|path| path.canonicalize().ok()))
    }

    fn refuse_escape(&self, name: &str) -> Result<(), Problem> {
        if is_local(name) || self.search.folders.is_empty() { Ok(()) } else { Err(outside(name)) }
    }

    fn locate(&self, name: &str) -> Result<Option<PathBuf>, Problem> {
        let SearchPath { folders, follows_links_out, given, .. } = &*self.search;
        let unreadable = |why: String| Problem::new(format!("cannot read the file: {why}")).in_file(name);
        let is_given = given.iter().any(|folder| folder == folder_of(name));
        let as_named = [PathBuf::new()];
        let folders = if is_given { &as_named[..] } else { folders };
        for folder in folders.iter().filter(|_| is_given || is_local(name)) {
            let path = folder.join(name);
            match path.symlink_metadata() {
                Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {
                    continue;
                }
                found => found.map_err(|error| unreadable(error.to_string()))?,
            };
            let real = path
                .canonicalize()
                .map_err(|_| unreadable("it is a link to a file or folder that is missing".to_owned()))?;
            let is_inside = || folder.canonicalize().is_ok_and(|folder| real.starts_with(folder));
            return match real.is_file() {
                _ if !(is_given || *follows_links_out || is_inside()) => Err(outside(name)),
                true => Ok(Some(path)),
                false => Err(unreadable("it is a folder or a device".to_owned())),
            };
        }
        Ok(None)
    }

    /// Keeps the open files, and looks for others where `other` does.
    pub(super) fn look_as(&mut self, other: Files, shipped: &'static [(&'static str, &'static str)]) {
        (self.search, self.shipped) = (other.search, shipped);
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

/// A name up to and with its last separator.
pub(super) fn folder_of(name: &str) -> &str {
    &name[..name.rfind(std::path::is_separator).map_or(0, |at| at + 1)]
}

fn is_local(name: &str) -> bool {
    Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

fn outside(name: &str) -> Problem {
    Problem::new(format!("`{name}` is outside the folder in use")).in_file(name)
}
