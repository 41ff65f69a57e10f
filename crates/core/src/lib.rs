//! What every part of Cunning shares: seeded randomness, source files with located errors, and one form
//! of explanation. The `games` feature adds the game and brain contracts, matches and replays.

mod decision;
#[cfg(feature = "games")]
pub mod games;
mod host;
mod part;
mod problem;
mod random;
mod source;
mod ticks;

pub use decision::{Candidate, Decision, Miss, Reading, Status};
pub use host::{Host, Offer, Parameter, Role};
pub use part::{Part, PartKind};
pub use problem::{Excerpt, Problem, Problems, Severity};
pub use random::{Seed, Stream};
pub use source::{Place, Source};
pub use ticks::Ticks;

/// False in the build that the benchmarks compare with, to show what explanations cost while they are off.
#[doc(hidden)]
pub const EXPLAINS: bool = option_env!("CUNNING_WITHOUT_EXPLANATIONS").is_none();
