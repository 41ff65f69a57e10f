//! What has happened in a battle.

use serde::{Deserialize, Serialize};

use super::Event;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct LoggedEvent {
    pub event: Event,
    /// The step of the match that first shows it.
    pub step: u32,
    pub turn: u32,
    pub clock: i32,
    /// The share of its HP that each team has left.
    pub health: [f32; 2],
    /// The other side's fighter.
    pub facing: usize,
}

/// Whether the other side has seen this fighter.
pub fn has_shown(log: &[LoggedEvent], side: usize, place: usize) -> bool {
    place == 0 || log.iter().any(|LoggedEvent { event, .. }| (event.side, event.place) == (side, place))
}
