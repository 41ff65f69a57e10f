#![doc = include_str!("../README.md")]

mod contact;
mod explanation;
mod hearing;
mod profile;
mod senses;
mod sight;
mod vector;

pub use contact::{Contact, LastKnown, Sense};
pub use cunning_core::Problem;
pub use explanation::{Audibility, Explanation, HearingExplanation, SightExplanation};
pub use hearing::{Noise, Sound};
pub use profile::{Cone, Profile};
pub use senses::{MOST_TARGETS, Senses};
pub use sight::{Eye, Target, Visibility};
pub use vector::Vector;

/// Seconds within which two times count as equal, so that a delay of a whole number of frames takes exactly that many.
const SLACK: f64 = 1e-4;

/// What is left of a delay after some seconds.
fn count_down(left: f64, seconds: f64) -> f64 {
    if left - seconds > SLACK { left - seconds } else { 0.0 }
}
