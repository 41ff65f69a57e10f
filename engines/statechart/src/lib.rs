#![doc = include_str!("../README.md")]

mod agent;
mod bits;
mod chart;
mod entry;
mod event;
mod execute;
mod explain;
mod load;
mod model;
mod parts;
mod picture;
mod routes;
mod saved;
mod scratch;
mod step;

pub use agent::Agent;
pub use chart::Chart;
pub use cunning_core::{Candidate, Decision, Part, Problem, Problems, Seed, Source, Status};
pub use cunning_expr::{Handle, Host, Text, Type, Value, Vocabulary, Word, WordKind};
pub use event::Event;
pub use picture::{Picture, Trail};
pub use saved::Saved;
pub use scratch::{Detail, Log, Scratch};
