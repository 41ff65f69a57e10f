//! Sets an opponent's skill, match by match, so that a player wins the share that they ask for. The manual's page
//! `docs/adaptive.md` has a whole example.

mod curve;
mod player;
mod stored;
#[cfg(test)]
mod tests;

pub use cunning_core::{Problem, Source};
pub use curve::Curve;
pub use player::{Opponent, Outcome, Player};

#[cfg(doctest)]
#[doc = include_str!("../../../docs/adaptive.md")]
struct Manual;
