//! A user's game that has been taken back to an earlier tick, to play on with edits.

use cunning_core::{Problem, Source, Ticks};
use cunning_debugger::recorded::ForkComparison;

use super::run::RecordedRun;
use crate::folder::Folder;
use crate::fork::Draft;
use crate::messages::Update;

pub struct GameFork {
    pub from: Ticks,
    /// As they were at that tick.
    pub running: Vec<Source>,
    pub drafts: Vec<Draft>,
    /// Those that it plays with.
    pub files: Vec<Source>,
    /// `None` until the game has forked.
    pub original: Option<RecordedRun>,
    pub comparison: ForkComparison,
    /// Whether the page was last told of a parting.
    pub told: Option<bool>,
}

/// Each file as a draft or else the folder has it, or else as it was.
pub fn with_edits(running: &[Source], drafts: &[Draft], folder: &Folder) -> Result<Vec<Source>, Problem> {
    let edited = |old: &Source| match drafts.iter().find(|draft| draft.source.name() == old.name()) {
        Some(draft) => Ok(draft.source.clone()),
        None => Ok(folder.stored(old.name())?.unwrap_or_else(|| old.clone())),
    };
    running.iter().map(edited).collect()
}

impl GameFork {
    pub fn new(from: Ticks, running: Vec<Source>, drafts: Vec<Draft>, files: Vec<Source>) -> GameFork {
        GameFork {
            from,
            running,
            drafts,
            files,
            original: None,
            comparison: ForkComparison::from(from),
            told: None,
        }
    }

    /// What is known of it, if that is new.
    pub fn take_news(&mut self) -> Option<Update> {
        let parting = &self.comparison.parting;
        if self.original.is_none() || self.told.replace(parting.is_some()) == Some(parting.is_some()) {
            return None;
        }
        let edited = || self.files.iter().filter(|file| !self.running.contains(file));
        let unsaved = edited().filter(|file| self.drafts.iter().any(|draft| draft.source == **file));
        Some(Update::Forked {
            tick: self.from,
            edited: edited().map(|file| file.name().to_owned()).collect(),
            unsaved: unsaved.map(|file| file.name().to_owned()).collect(),
            parting: parting.clone(),
            drift: None,
        })
    }
}
