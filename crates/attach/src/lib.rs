#![doc = include_str!("../README.md")]

mod courier;
#[doc(hidden)]
pub mod handshake;
#[doc(hidden)]
pub mod json;
mod link;
mod manifest;
#[doc(hidden)]
pub mod secret;
mod trace;
#[doc(hidden)]
pub mod wire;

pub use link::Link;
pub use manifest::Manifest;
pub use trace::Trace;
