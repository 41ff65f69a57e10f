#![doc = include_str!("../README.md")]

mod courier;
#[doc(hidden)]
pub mod handshake;
#[doc(hidden)]
pub mod json;
mod link;
#[doc(hidden)]
pub mod log;
mod manifest;
#[doc(hidden)]
pub mod pipe;
#[doc(hidden)]
pub mod secret;
mod trace;
#[doc(hidden)]
pub mod wire;

pub use link::Link;
pub use manifest::Manifest;
pub use trace::Trace;

/// Whether the build was made with the environment variable `CUNNING_SHIPPING=1`. Then no link listens and nothing is
/// recorded, and the optimiser leaves out the code for both.
pub const IS_SHIPPING: bool = match option_env!("CUNNING_SHIPPING") {
    Some(setting) => !matches!(setting.as_bytes(), b"" | b"0"),
    None => false,
};
