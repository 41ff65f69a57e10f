#![doc = include_str!("../README.md")]

mod chooser;
mod curve;
mod debug_view;
mod draw;
#[cfg(feature = "engine")]
mod engine;
mod explain;
mod hat;
mod history;
mod load;
mod lottery;
mod model;
mod odds;
mod scope;
mod stored;
mod ticket;
mod weights;

pub use chooser::Chooser;
pub use cunning_core::{
    BrainElement, Candidate, Decision, ExactValue, Problem, Problems, Reading, ReadingKind, Seed, Source,
    Status,
};
pub use cunning_expr::{Handle, Host, Text, Type, Value, Vocabulary, Word, WordKind};
pub use debug_view::{Board, CurveView, DebugView};
#[cfg(feature = "engine")]
pub use engine::{ChooserInstance, ENGINE};
pub use history::Cooling;
pub use lottery::Lottery;
pub use odds::{CurveInput, Draw, Factor, Odds};
pub use ticket::{Rehearsal, Ticket};
pub use weights::Weights;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/lotteries.md")]
struct Manual;
