#![doc = include_str!("../README.md")]

mod agent;
mod bits;
mod chart;
mod debug_view;
#[cfg(feature = "engine")]
mod engine;
mod entry;
mod event;
mod eventless;
mod execute;
mod explain;
mod frame;
mod invoking;
mod load;
mod memory;
mod message;
mod microstep;
mod model;
mod parts;
mod routes;
mod saved;
mod scratch;
mod sending;
mod statement;
mod step;

pub use agent::Agent;
pub use chart::Chart;
pub use cunning_core::{
    BrainElement, Candidate, Decision, DecisionTrigger, ExactValue, Problem, Problems, ReadingKind, Seed,
    Source, Status,
};
pub use cunning_expr::{Event, Handle, Host, Text, Type, Value, Vocabulary, Word, WordKind};
pub use debug_view::{DebugView, Trail};
#[cfg(feature = "engine")]
pub use engine::{ChartInstance, ENGINE};
pub use saved::Saved;
pub use scratch::{Detail, Log, Scratch};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/expressions.md")]
struct ExpressionsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/statecharts.md")]
struct Manual;
