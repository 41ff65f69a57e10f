//! The contracts between games, brains and tools.
//!
//! A game implements [`Game`] (its rules) and [`Playable`] (its description and brains). A tool holds a
//! [`GameDescriptor`] and plays a [`Match`], and so works with any game.

mod brain_spec;
mod checksum;
mod contract;
mod deferred;
mod descriptor;
mod files;
mod info;
mod inspect;
mod journal;
mod matches;
mod memory_files;
mod portable;
mod recent;
mod reflex;
mod replay;
mod rewind;
mod rules_file;
mod setup;
mod stored;
mod table;

pub use crate::output::{Output, write_whole};
pub use brain_spec::{BrainSpec, split_brain};
pub use checksum::Checksum;
pub use contract::{Brain, Game, MemoryFile, Playable, Seating};
pub use descriptor::GameDescriptor;
pub use files::Files;
pub use info::{
    AgentId, AgentInfo, BrainInfo, GameInfo, MeasureInfo, OptionInfo, OptionValues, Outcome, Seat, SeatInfo,
};
#[doc(hidden)]
pub use journal::Notes;
pub use journal::{Explanation, Fault, Incident, Journal, Mind, Watch};
pub use matches::{Match, Progress};
pub use memory_files::MemoryFiles;
pub use recent::Recent;
pub use reflex::reflex;
pub use replay::Replay;
#[doc(hidden)]
pub use rewind::Snapshot;
pub use rules_file::{Limit, RuleError, RuleValues, TunableValue};
pub use setup::{PERSON, Setup, split_setting};
pub use stored::{decode, decode_start, encode};
