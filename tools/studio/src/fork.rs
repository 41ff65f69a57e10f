//! A match that has left another at some tick, with the folder's files or a person in a seat.

use cunning_core::games::{Match, Seat};
use cunning_core::{Problem, Problems, Source, Ticks};
use cunning_debugger::{Comparison, History, edited_files};

use crate::editor;
use crate::folder::Folder;
use crate::messages::Update;

/// How far a fork is played ahead at the least, in game seconds, to find where it parts.
const LOOK_AHEAD: u32 = 30;

pub struct Fork {
    pub history: History,
    pub comparison: Comparison,
    pub from: Ticks,
    pub taken: Option<Seat>,
    /// The original at that tick.
    pub origin: Match,
    /// The files that took the place of its own.
    pub edited: Vec<(String, Source)>,
    pub drafts: Vec<Draft>,
    told: Option<(bool, Option<Ticks>)>,
}

/// The editor's text of a file, which a fork uses without writing it.
#[derive(Clone)]
pub struct Draft {
    pub source: Source,
    /// What the folder held then, if it could be read.
    stored: Option<Option<Source>>,
}

impl Draft {
    pub fn all(unsaved: &[(String, String)], folder: &Folder) -> Result<Vec<Draft>, Problem> {
        let draft = |(file, text): &(String, String)| {
            Ok(Draft { source: editor::draft(file, text)?, stored: folder.stored(file).ok() })
        };
        unsaved.iter().map(draft).collect()
    }

    /// Whether its file has been saved since, from the page or from anywhere.
    pub fn is_saved(&self, folder: &Folder) -> bool {
        folder.stored(self.source.name()).ok() != self.stored
    }
}

/// Those of a match's files that a draft, or else the folder, has another text for.
pub fn edits(playing: &Match, drafts: &[Draft], folder: &Folder) -> Result<Vec<(String, Source)>, Problem> {
    edited_files(playing, |name| {
        match drafts.iter().find(|draft| folder.local(draft.source.name()) == name) {
            Some(draft) => Ok(Some(draft.source.clone())),
            None => folder.stored(name),
        }
    })
}

impl Fork {
    /// From the tick that the original shows.
    pub fn of(
        original: &History,
        taken: Option<Seat>,
        drafts: Vec<Draft>,
        folder: &Folder,
    ) -> Result<Fork, Problems> {
        let (origin, from) = (original.shown().playing.clone(), original.tick());
        let edited = edits(&origin, &drafts, folder)?;
        let mut history = original.fork(taken, folder.files(), &edited)?;
        if taken.is_none() && original.head().person().is_none() && original.is_live() {
            history.look_ahead_to(from + Ticks(LOOK_AHEAD * origin.info().ticks_per_second));
        }
        Ok(Fork {
            history,
            comparison: Comparison::new(original, taken),
            from,
            taken,
            origin,
            edited,
            drafts,
            told: None,
        })
    }

    pub fn drop_saved_drafts(&mut self, folder: &Folder) {
        if self.drafts.extract_if(.., |draft| draft.is_saved(folder)).count() > 0 {
            self.told = None;
        }
    }

    /// What is known of it, if that is new.
    pub fn take_news(&mut self) -> Option<Update> {
        let Comparison { parting, drift, .. } = &self.comparison;
        let known = Some((parting.is_some(), *drift));
        (std::mem::replace(&mut self.told, known) != known).then(|| Update::Forked {
            tick: self.from,
            edited: self.edited.iter().map(|file| file.0.clone()).collect(),
            unsaved: self
                .edited
                .iter()
                .filter(|file| self.drafts.iter().any(|draft| draft.source == file.1))
                .map(|file| file.0.clone())
                .collect(),
            parting: parting.clone(),
            drift: *drift,
        })
    }
}
