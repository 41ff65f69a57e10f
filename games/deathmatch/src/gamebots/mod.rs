//! GameBots2004, from both ends: this game as its [`Server`], and this game's brains as a [`Client`] of any.
//!
//! Either way, whoever is at the other end of a socket has a person's seat in an ordinary [`Match`]. So the match
//! keeps memories, records and explains as any other does.

mod classes;
mod client;
mod commands;
mod server;
mod units;

pub use client::{Client, RemoteMatch};
use cunning_core::games::{Match, Seat};
use serde_json::Value;
#[doc(hidden)]
pub use server::rehearse;
pub use server::{Server, ServerOptions};

pub(crate) use self::client::{RemoteScene, RemoteScenery};

/// Supplies the actions of the seats of a match that are played from elsewhere.
pub trait RemoteSeats {
    /// Waits until the next step is due, and gives what to [`Match::submit`] before it.
    fn actions(&mut self, playing: &Match) -> Vec<(Seat, Value)>;

    /// Tells the other ends what came of the step.
    fn follow(&mut self, playing: &Match);
}

/// The flags of a link between two navigation points.
mod link_flags {
    pub const WALK: u32 = 1;
    pub const FLY: u32 = 2;
    pub const SWIM: u32 = 4;
    pub const JUMP: u32 = 8;
    pub const DOOR: u32 = 16;
    pub const SPECIAL: u32 = 32;
    pub const LADDER: u32 = 64;
    pub const FORBIDDEN: u32 = 128;
    pub const PLAYERS_ONLY: u32 = 512;
}

/// The start of a text from the other end, with nothing in it that a terminal would act on.
fn printable(text: &str) -> String {
    text.chars().take(64).map(|it| if it.is_control() { '_' } else { it }).collect()
}
