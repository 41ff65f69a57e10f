#![doc = include_str!("../README.md")]

mod base;
mod case;
mod explain;
mod markers;
mod picture;
mod schema;
#[cfg(feature = "csv")]
mod sheet;
mod shelf;
#[cfg(feature = "sqlite")]
mod store;

pub use base::{CaseBase, Learning, Recall};
pub use case::{Case, CaseId};
pub use cunning_core::{Candidate, Decision, Place, Problem, Reading, Seed, Source, Status};
pub use markers::MarkerRule;
pub use picture::{Gap, History, Picture, Ranked};
pub use schema::{Feature, Schema};
#[cfg(feature = "sqlite")]
pub use store::Store;
