//! The last request that was refused, kept so that the page can be told when its cause has gone.

use std::mem::{Discriminant, discriminant};

use cunning_core::{Problem, Source};

use crate::folder::Folder;
use crate::messages::Request;

/// What is needed of a request once it has been carried out.
#[derive(Clone, Copy)]
pub struct RequestKind {
    variant: Discriminant<Request>,
    pub is_start: bool,
    moves_time: bool,
}

pub struct Refusal {
    request: RequestKind,
    /// The files that it blames, as they were. `None` stands for one that is no text.
    files: Vec<(String, Option<Option<Source>>)>,
}

impl RequestKind {
    pub fn of(request: &Request) -> RequestKind {
        use Request::{Pause, Seek, Start, Step, StepToChoice};
        RequestKind {
            variant: discriminant(request),
            is_start: matches!(request, Start { .. }),
            moves_time: matches!(request, Seek { .. } | Step | StepToChoice { .. } | Pause { paused: false }),
        }
    }
}

impl Refusal {
    pub fn new(request: RequestKind, problems: &[Problem], folder: &Folder) -> Refusal {
        let names = problems.iter().filter_map(|problem| problem.file.clone());
        Refusal { request, files: names.map(|name| (name.clone(), folder.stored(&name).ok())).collect() }
    }

    /// Whether a request that succeeded puts it in the past. A refused start is the page's to clear, since only that
    /// knows a new try from the demonstration behind a menu.
    pub fn is_lifted_by(&self, request: RequestKind) -> bool {
        !self.request.is_start
            && (request.variant == self.request.variant || request.moves_time && self.files.is_empty())
    }

    pub fn has_edited_file(&self, folder: &Folder) -> bool {
        self.files.iter().any(|(name, before)| folder.stored(name).ok() != *before)
    }
}
