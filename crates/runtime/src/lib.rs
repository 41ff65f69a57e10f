#![doc = include_str!("../README.md")]

mod brain;
mod engines;
#[cfg(feature = "games")]
mod games;
mod linking;
mod questions;
#[doc(hidden)]
#[allow(missing_docs, reason = "it is for Cunning's own tools")]
pub mod recording;
mod runner;
mod runtime;
mod saved;
mod sense_words;
mod studio;
mod studio_link;
mod used_files;

pub use brain::CompiledBrain;
pub use cunning_attach::{IS_SHIPPING, Manifest};
pub use cunning_core::{
    BrainElement, BrainKind, Candidate, Decision, Direction, Geometry, Host, HostDeclaration, Parameter,
    Point, Port, Problem, Problems, Reading, Role, Seed, Severity, Shape, Source, Status,
};
pub use cunning_engine::{
    ActionCall, ActionId, Activity, Addressee, Binding, Content, DebugView, Directory, Engine, Environment,
    Identity, Input, Instance, Item, Limits, Mail, NoEnvironment, NodeCall, NodeOrder, NodeStatus, Output,
    Phase, Progress, ReloadReport, Reply, ReplyStatus, Row, RunningAction, SavedState, Strictness, TestFile,
    Ticket, ToTerm, UnknownName, Vocabulary, WordId, Words, declare_node, from_term, literal, reading,
};
pub use cunning_expr::{Event, Handle, Text, Type, Value};
pub use cunning_logic::{Lifecycle, Misfit, Symbol, Term, Verdict, answer};
/// Sight, hearing and memory, which [`SenseWords`] gives to brains.
pub use cunning_senses as senses;
pub use engines::*;
pub use recording::{CallBuffer, RecordOptions, Recorder};
pub use runner::{Runner, StepContext};
#[doc(hidden)]
pub use runtime::brains_in_folder;
pub use runtime::{Agent, In, Me, Report, Runtime};
pub use saved::{SavedAgent, SavedAgents, SavedBrain};
pub use sense_words::SenseWords;
pub use used_files::{open_on_disk, with_used_files, with_used_files_on_disk};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/runtime.md")]
struct Manual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/mixing.md")]
struct MixingManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/trees.md")]
struct TreesManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/recordings.md")]
struct RecordingsManual;

#[cfg(doctest)]
#[doc = include_str!("../../../docs/senses.md")]
struct SensesManual;
