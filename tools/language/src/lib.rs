//! What an editor knows of brain and rules files. `cunning check`, `cunning lsp` and the studio all ask here.
//!
//! Errors come from the engines, through a [`Checker`]. All else comes from an [`Analysis`], which reads text that may
//! be half typed. A [`Workspace`] finds the files and the host for both. Every offset is in bytes of a [`Source`]'s text.
//!
//! [`Source`]: cunning_core::Source

mod analysis;
mod builtins;
mod check;
mod completer;
mod completion;
mod file;
mod host_words;
mod hover;
mod index;
mod indexing;
mod language;
mod languages;
mod manifest;
mod outline;
mod programs;
mod rename;
mod syntax;
mod workspace;

pub use analysis::{Analysis, Location};
pub use builtins::{BuiltInNode, built_in_nodes};
pub use check::{Checked, Checker, Host};
pub use completer::Completion;
pub use completion::Completions;
pub use hover::Hover;
pub use index::{Kind, OutlineItem};
pub use manifest::{project_folders, read_host};
pub use rename::{FileEdit, rename_each_in_file, rename_in_file};
pub use workspace::Workspace;
