#![doc = include_str!("../README.md")]

mod body;
mod brain;
mod engine;
mod file;
mod library;
mod perception;
mod plugin;
mod rota;
mod society;
mod studio;
mod thinking;
mod typed;

pub use body::{Acted, Body, Fault, Kind, Of, Said};
pub use brain::Brain;
/// The vocabulary of every engine, and what brains are told and say.
pub use cunning_runtime as runtime;
pub use cunning_runtime::{Problem, Seed, Source};
pub use engine::{Brains, Engine};
pub use file::BrainFile;
pub use perception::Perception;
pub use plugin::{BrainPlugin, Thinking};
pub use society::{handle_of, restore_brains, save_brains};
pub use studio::{Studio, StudioPlugin, studio_lets_run};
#[cfg(any(
    feature = "bdi",
    feature = "cases",
    feature = "lottery",
    feature = "statechart",
    feature = "tuples"
))]
pub use typed::*;

#[cfg(all(doctest, feature = "bdi"))]
#[doc = include_str!("../../../docs/bevy.md")]
struct Manual;
