#![doc = include_str!("../README.md")]

mod agent;
mod code;
mod debug_view;
#[cfg(feature = "engine")]
mod engine;
mod library;
mod load;
mod mind;
mod output;
mod plan_edit;
mod plan_library;
mod program;
mod refit;
mod saved;
mod society;
mod vocabulary;

pub use agent::Agent;
pub use cunning_core::{
    BrainElement, Candidate, Decision, DecisionTrigger, ExactValue, Host, Problem, Problems, Reading,
    ReadingKind, Seed, Source, Status,
};
pub use cunning_logic::{FromTerm, FromTerms, IntoTerms, Lifecycle, Symbol, Term, Verdict};
pub use debug_view::{BeliefView, DebugView, Desire, Level, Stack};
#[cfg(feature = "engine")]
pub use engine::{ENGINE, PlansInstance};
pub use load::includes::with_included_files;
#[doc(hidden)]
pub use mind::FORCES;
pub use mind::Message;
pub use output::{Output, Thought};
pub use program::Program;
pub use saved::Saved;
pub use society::run_together;
pub use vocabulary::{Vocabulary, Word, WordKind};
