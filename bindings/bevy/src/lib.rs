#![doc = include_str!("../README.md")]

mod body;
mod brain;
mod engine;
mod file;
mod library;
mod plugin;
mod studio;
mod thinking;

#[cfg(feature = "bdi")]
pub mod bdi;
#[cfg(feature = "cases")]
pub mod cases;
#[cfg(feature = "lottery")]
pub mod lottery;
#[cfg(feature = "statechart")]
pub mod statechart;
#[cfg(feature = "tuples")]
pub mod tuples;

pub use body::{Acted, Body, Fault, Kind, Of};
pub use brain::Brain;
pub use cunning_core::{Problem, Seed, Source};
pub use engine::Engine;
pub use file::BrainFile;
pub use plugin::{BrainPlugin, Thinking};
pub use studio::{Studio, StudioPlugin};
