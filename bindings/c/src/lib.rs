//! Cunning's runtime behind a C interface. The comments on public items become those of `include/cunning.h`.

#![allow(clippy::enum_variant_names, reason = "C has one namespace, so each variant carries its prefix")]

mod agents;
mod call;
mod callbacks;
mod columns;
mod crowd;
mod files;
mod handles;
mod inbox;
mod inputs;
mod lab;
mod nodes;
mod reports;
mod runtime;
mod saving;
mod shapes;
mod signature;
mod status;
mod studio;
mod value;
mod vocabulary;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod web;
mod world;

pub use agents::*;
pub use call::*;
pub use callbacks::*;
pub use crowd::*;
pub use files::*;
pub use inputs::*;
#[cfg(not(target_family = "wasm"))]
pub use lab::*;
pub use reports::*;
pub use runtime::*;
pub use saving::*;
pub use shapes::*;
pub use status::*;
pub use studio::*;
pub use value::*;
pub use vocabulary::*;
pub use world::*;
