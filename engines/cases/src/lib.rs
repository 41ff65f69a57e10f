#![doc = include_str!("../README.md")]

mod base;
mod case;
#[cfg(feature = "csv")]
mod csv;
mod debug_view;
mod edit;
#[cfg(feature = "engine")]
mod engine;
mod explain;
mod markers;
mod nearest;
mod schema;
#[cfg(feature = "sqlite")]
mod store;

pub use base::{CaseBase, Learning, Recall};
pub use case::{Case, CaseId};
#[cfg(feature = "csv")]
pub use csv::{is_exported_csv, is_unedited_csv};
pub use cunning_core::{
    Candidate, Decision, ExactValue, Place, Problem, Reading, ReadingKind, Seed, Source, Status,
};
pub use debug_view::{DebugView, Gap, History, Ranked};
pub use edit::Edits;
#[cfg(feature = "engine")]
pub use engine::{CasesInstance, ENGINE};
pub use markers::MarkerRule;
pub use schema::{Feature, Schema};
#[cfg(feature = "sqlite")]
pub use store::{Store, is_damaged_store};
