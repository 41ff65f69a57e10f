//! What the studio's page draws.

use cunning_core::Ticks;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Cell, Figures, Kind, Rts, Structure};

/// A map that has more is too large to draw whole.
const MOST_ROCKS: usize = 20_000;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "rts.ts")]
pub enum Happening {
    Built(Kind),
    Scrapped(Kind),
    Destroyed(Kind),
    /// Both sides built here at once.
    Clashed,
    Fired {
        at: Cell,
        shield: Option<Cell>,
    },
    /// So many structures, of which this is the oldest.
    Darkened(usize),
    Reconnected(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export_to = "rts.ts")]
pub struct Event {
    /// The tick that it led to.
    pub tick: Ticks,
    /// Whose structure it concerns, and where that is.
    pub side: usize,
    pub cell: Cell,
    pub what: Happening,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, TS)]
#[ts(export_to = "rts.ts")]
pub struct Tally {
    pub built: u32,
    pub lost: u32,
    pub earned: u32,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "rts.ts")]
pub struct Standing {
    /// `None` for a player's opponent.
    resources: Option<u32>,
    recharge: Option<Ticks>,
    /// When the recharge ends. Each action changes it, which tells the page that its order was taken.
    ready_at: Option<Ticks>,
    /// Resources a second.
    income: f64,
    powered: usize,
    tally: Tally,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "rts.ts")]
pub struct Scene {
    width: i32,
    height: i32,
    rocks: Vec<Cell>,
    structures: Vec<Structure>,
    sides: [Standing; 2],
    /// Those of the last second.
    events: Vec<Event>,
    /// For a base, a collector, an attack and a defence.
    figures: [Figures; 4],
    /// What a collector yields more for each cell that it is the first to power.
    per_cell: u32,
    recharge: Ticks,
    refund: f64,
    late: Ticks,
    limit: Ticks,
}

impl Scene {
    pub(super) fn of(game: &Rts, viewer: Option<usize>) -> Scene {
        let standing = |side: usize| {
            let own = Some(game.view_of(side)).filter(|_| viewer.is_none_or(|viewer| viewer == side));
            Standing {
                resources: own.map(|view| view.resources),
                recharge: own.map(|view| view.recharge),
                ready_at: own.map(|_| game.ready_at[side]),
                income: game.view_of(side).income(side),
                powered: game.board.powered(side),
                tally: game.tallies[side],
            }
        };
        Scene {
            width: game.terrain.width,
            height: game.terrain.height,
            rocks: game.terrain.rocks().take(MOST_ROCKS).collect(),
            structures: game.board.structures.clone(),
            sides: [0, 1].map(standing),
            events: game.events.clone(),
            figures: Kind::ALL.map(|kind| game.rules.of(kind)),
            per_cell: game.rules.collector.per_cell,
            recharge: game.rules.recharge,
            refund: game.rules.refund,
            late: game.rules.late.after,
            limit: game.rules.late.limit,
        }
    }
}
