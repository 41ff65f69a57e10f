//! The editor's questions about a place in a text, and their answers.

use cunning_core::Problem;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Debug, Deserialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(export_to = "messages.ts")]
pub enum Question {
    Complete,
    Hover,
    Definition,
    References,
    /// What a rename here would be of.
    Renamable,
    Rename {
        name: String,
    },
}

#[derive(Debug, Serialize, TS)]
#[serde(tag = "type", rename_all = "camelCase")]
#[ts(export_to = "messages.ts")]
pub enum Answer {
    Nothing,
    Completions {
        from: u32,
        options: Vec<Suggestion>,
    },
    Hover {
        from: u32,
        to: u32,
        title: String,
        about: String,
    },
    /// `count` is of them all, which may be more than are listed.
    Places {
        places: Vec<FoundPlace>,
        count: u32,
    },
    Renamable {
        name: String,
    },
    Changes {
        changes: Vec<FileChange>,
    },
    Refused {
        problem: Problem,
    },
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct Suggestion {
    pub label: String,
    pub detail: String,
    pub about: String,
}

/// A name in a file, as that is in the editor or else in the folder.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct FoundPlace {
    pub file: String,
    pub from: u32,
    pub to: u32,
    pub line: u32,
    /// That of the line.
    pub text: String,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct FileChange {
    pub file: String,
    /// The text that the splices are for.
    pub before: String,
    pub splices: Vec<TextSplice>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct TextSplice {
    pub from: u32,
    pub to: u32,
    pub insert: String,
}
