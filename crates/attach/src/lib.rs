#![doc = include_str!("../README.md")]

mod courier;
mod link;
mod manifest;
mod trace;
#[doc(hidden)]
pub mod wire;

pub use link::Link;
pub use manifest::Manifest;
pub use trace::Trace;
