//! The page's editor, as the server sees it: one file that is followed, and saves that lose nothing.

use std::sync::{Mutex, PoisonError};

use cunning_core::games::write_whole;
use cunning_core::{Problem, Source};

use crate::folder::Folder;
use crate::messages::Update;
use crate::subject::Subject;
use crate::{line_ends, spare_files};

/// Keeps two pages from both finding a file unchanged.
static SAVING: Mutex<()> = Mutex::new(());

#[derive(Default)]
pub struct Editor {
    open: Option<String>,
    /// The stored and the running text that the page has, and whether an edit in the latter is deferred.
    told: Option<(Option<Source>, Option<Source>, bool)>,
    spare_files: Vec<String>,
}

impl Editor {
    pub fn open(
        &mut self,
        file: String,
        subject: &dyn Subject,
        folder: &Folder,
    ) -> Result<Option<Update>, Problem> {
        refuse_others(&file, subject, folder)?;
        folder.stored(&file)?;
        (self.open, self.told) = (Some(file), None);
        Ok(self.follow(subject, folder))
    }

    /// The open file, if it is not as the page last heard.
    pub fn follow(&mut self, subject: &dyn Subject, folder: &Folder) -> Option<Update> {
        let file = self.open.clone()?;
        let now = (folder.stored(&file).ok()?, running(&file, subject), subject.is_deferred(&file));
        if self.told.as_ref() == Some(&now) {
            return None;
        }
        let &mut (ref stored, ref running, is_deferred) = self.told.insert(now);
        let can_be_drawn = running.as_ref().or(stored.as_ref()).is_some_and(spare_files::can_be_drawn);
        let [stored, running] =
            [stored, running].map(|it| it.as_ref().map(|source| source.text().to_owned()));
        let (is_in_use, running) = (running.is_some(), running.or(stored.clone()).unwrap_or_default());
        Some(Update::File {
            offers: subject.offers(&file),
            file,
            stored,
            running,
            is_deferred,
            is_in_use,
            can_be_drawn,
        })
    }

    /// The folder's other brains, if they are not as the page last heard.
    pub fn follow_folder(&mut self, subject: &dyn Subject, folder: &Folder) -> Option<Update> {
        let files = spare_files::list(subject, folder);
        (files != std::mem::replace(&mut self.spare_files, files.clone()))
            .then_some(Update::SpareFiles { files })
    }
}

fn running(file: &str, subject: &dyn Subject) -> Option<Source> {
    subject.sources().into_iter().find(|source| source.name() == file)
}

/// Only the subject's own files can be read or written, and the folder's other brains.
fn refuse_others(file: &str, subject: &dyn Subject, folder: &Folder) -> Result<(), Problem> {
    match running(file, subject).is_some() || spare_files::is_one(file, folder) {
        true => Ok(()),
        false => Err(Problem::new("this is not one of the files in use").in_file(file)),
    }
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
    refuse_others(file, subject, folder)?;
    let _turn = SAVING.lock().unwrap_or_else(PoisonError::into_inner);
    let path = folder.place_for(file)?;
    let stored = folder.stored(file)?;
    if stored.as_ref().map(Source::text) != base {
        return Err(Problem::new("the file has changed on disk, so it was not saved").in_file(file));
    }
    let before = stored.map_or(Ok(String::new()), |_| std::fs::read_to_string(&path));
    let before =
        before.map_err(|error| Problem::new(format!("cannot read the file: {error}")).in_file(file))?;
    write_whole(&path, line_ends::restore(source.text(), &before).as_bytes()).map_err(|it| it.in_file(file))
}
