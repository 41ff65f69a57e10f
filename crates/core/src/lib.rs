//! What every part of Cunning shares: seeded randomness, source files with located errors, and one form
//! of explanation. The `games` feature adds the game and brain contracts, matches and replays.

mod cancellation;
mod decision;
mod element;
#[cfg(feature = "games")]
pub mod games;
mod host;
#[doc(hidden)]
pub mod host_failure;
#[cfg(feature = "output")]
#[doc(hidden)]
pub mod output;
mod paths;
mod problem;
mod random;
mod reading;
mod shape;
mod source;
mod ticks;
#[cfg(feature = "xml")]
#[doc(hidden)]
pub mod xml;

#[doc(hidden)]
pub use cancellation::Cancellation;
pub use decision::{Candidate, Decision, DecisionTrigger, Miss, Status};
pub use element::{BrainElement, BrainElementKind, ElementIds, words_in};
pub use host::{BrainKind, Direction, Host, HostDeclaration, Parameter, Port, Role, Scale};
pub use paths::{name_in_folder, resolve_path};
pub use problem::{Excerpt, Problem, Problems, Severity, is_misspelling};
pub use random::{Seed, Stream};
pub use reading::{ExactValue, Reading, ReadingKind};
pub use shape::{Geometry, Point, Shape};
pub use source::{Place, Source, portable_path, read_at_most};
pub use ticks::Ticks;

/// False in the build that the benchmarks compare with, to show what explanations cost while they are off.
#[doc(hidden)]
pub const EXPLAINS: bool = option_env!("CUNNING_WITHOUT_EXPLANATIONS").is_none();
