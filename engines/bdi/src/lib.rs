#![doc = include_str!("../README.md")]

mod agent;
mod code;
mod library;
mod load;
mod mind;
mod picture;
mod program;
mod refit;
mod saved;
mod society;
mod vocabulary;

pub use agent::{Agent, Output, Thought};
pub use cunning_core::{Candidate, Decision, Host, Part, Problem, Problems, Reading, Seed, Source, Status};
pub use cunning_logic::{FromTerm, FromTerms, IntoTerms, Symbol, Term};
pub use mind::Message;
pub use picture::{Desire, Level, Picture, Stack};
pub use program::Program;
pub use saved::Saved;
pub use society::run_together;
pub use vocabulary::{Verdict, Vocabulary, Word, WordKind};
