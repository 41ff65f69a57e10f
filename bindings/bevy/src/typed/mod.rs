//! [`Brains`](crate::Brains) set up for one engine, from the vocabulary of that engine's typed calls.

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
