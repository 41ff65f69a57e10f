#![doc = include_str!("../README.md")]

mod address;
#[cfg(feature = "agentspeak")]
mod agentspeak;
mod amendments;
mod by_age;
mod centre;
mod centres;
mod client;
mod debug_view;
#[cfg(feature = "engine")]
mod engine;
mod env_request;
mod environment;
mod error;
mod event;
mod laws;
mod links;
mod queue;
mod reacting;
mod request;
mod saved;
mod shared;
mod space;
mod spelling;

#[cfg(feature = "agentspeak")]
pub use agentspeak::{Access, with_primitives};
pub use centres::Centres;
pub use client::Client;
pub use cunning_core::{
    BrainElement, Candidate, Decision, DecisionTrigger, ExactValue, Problem, Problems, Reading, ReadingKind,
    Seed, Severity, Source, Status,
};
pub use cunning_logic::{FromTerm, FromTerms, Symbol, Term};
pub use debug_view::{CentreView, DebugView, ReactionView, TupleView};
#[cfg(feature = "engine")]
pub use engine::{CentresInstance, ENGINE};
pub use env_request::EnvRequest;
pub use laws::Laws;
pub use request::{Primitive, Reply, Request, Ticket};
pub use shared::Shared;
pub use spelling::{atom, parse, spell};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/tuple-centres.md")]
struct Manual;
