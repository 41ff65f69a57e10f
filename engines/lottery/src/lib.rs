#![doc = include_str!("../README.md")]

mod chooser;
mod debug_view;
mod draw;
#[cfg(feature = "engine")]
mod engine;
mod explain;
mod load;
mod lottery;
mod model;
mod scope;
mod ticket;
mod weights;

pub use chooser::Chooser;
pub use cunning_core::{
    BrainElement, Candidate, Decision, ExactValue, Problem, Problems, Reading, ReadingKind, Seed, Source,
    Status,
};
pub use cunning_expr::{Handle, Host, Text, Type, Value, Vocabulary, Word, WordKind};
pub use debug_view::{Board, DebugView};
#[cfg(feature = "engine")]
pub use engine::{ChooserInstance, ENGINE};
pub use explain::{Draw, Factor, Odds};
pub use lottery::Lottery;
pub use ticket::{Rehearsal, Ticket};
pub use weights::Weights;
