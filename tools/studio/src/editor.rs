//! The page's editor, as the server sees it: one file that is followed, and saves that lose nothing.

use std::sync::{Mutex, PoisonError};

use cunning_core::games::write_whole;
use cunning_core::{Problem, Source};

use crate::folder::Folder;
use crate::messages::Update;
use crate::subject::Subject;

/// Keeps two pages from both finding a file unchanged.
static SAVING: Mutex<()> = Mutex::new(());

#[derive(Default)]
pub struct Editor {
    open: Option<String>,
    /// The stored and the running text that the page has, and whether an edit in the latter is deferred.
    told: Option<(Option<Source>, Source, bool)>,
}

impl Editor {
    pub fn open(
        &mut self,
        file: String,
        subject: &dyn Subject,
        folder: &Folder,
    ) -> Result<Option<Update>, Problem> {
        running(&file, subject)?;
        folder.stored(&file)?;
        *self = Editor { open: Some(file), told: None };
        Ok(self.follow(subject, folder))
    }

    /// The open file, if it is not as the page last heard.
    pub fn follow(&mut self, subject: &dyn Subject, folder: &Folder) -> Option<Update> {
        let file = self.open.clone()?;
        let now = (folder.stored(&file).ok()?, running(&file, subject).ok()?, subject.is_deferred(&file));
        if self.told.as_ref() == Some(&now) {
            return None;
        }
        let &mut (ref stored, ref running, is_deferred) = self.told.insert(now);
        let (stored, running) =
            (stored.as_ref().map(|source| source.text().to_owned()), running.text().to_owned());
        Some(Update::File { offers: subject.offers(&file), file, stored, running, is_deferred })
    }
}

/// Only the subject's own files can be read or written.
fn running(file: &str, subject: &dyn Subject) -> Result<Source, Problem> {
    let found = subject.sources().into_iter().find(|source| source.name() == file);
    found.ok_or_else(|| Problem::new("this is not one of the files in use").in_file(file))
}

/// A text from the page, unless it is too large.
pub fn draft(file: &str, text: &str) -> Result<Source, Problem> {
    if text.len() as u64 > Source::MAX_BYTES {
        let message = format!("the file is larger than the limit of {} MiB", Source::MAX_BYTES >> 20);
        return Err(Problem::new(message).in_file(file));
    }
    Ok(Source::new(file, text))
}

/// Writes a file whole, with the line ends and byte-order mark that it had, unless it is no longer `base`.
pub fn save(
    source: &Source,
    base: Option<&str>,
    subject: &dyn Subject,
    folder: &Folder,
) -> Result<(), Problem> {
    let file = source.name();
    running(file, subject)?;
    let _turn = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
    let path = folder.place_for(file)?;
    let stored = folder.stored(file)?;
    if stored.as_ref().map(Source::text) != base {
        return Err(Problem::new("the file has changed on disk, so it was not saved").in_file(file));
    }
    let before = stored.map_or(Ok(String::new()), |_| std::fs::read_to_string(&path));
    let before =
        before.map_err(|error| Problem::new(format!("cannot read the file: {error}")).in_file(file))?;
    let text =
        if before.contains("\r\n") { source.text().replace('\n', "\r\n") } else { source.text().to_owned() };
    let mark = if before.starts_with('\u{feff}') { "\u{feff}" } else { "" };
    write_whole(&path, [mark, &text].concat().as_bytes()).map_err(|problem| problem.in_file(file))
}
