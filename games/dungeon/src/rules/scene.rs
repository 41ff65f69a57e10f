//! What the studio's page draws.

use cunning_core::Ticks;
use cunning_tuples::Term;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::centres::WORDS;
use super::floor::Cell;
use super::{Dungeon, Figure};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "dungeon.ts")]
pub enum Happening {
    Sprang,
    Disarmed,
    /// The seat of the occupant.
    Attacked(usize),
    /// Life points gained or lost.
    Changed(i32),
    Died,
}

/// Something that the laws did, as told by the tuples before and after a step.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, TS)]
#[ts(export_to = "dungeon.ts")]
pub struct Cue {
    /// The tick that it led to.
    pub tick: Ticks,
    pub seat: usize,
    pub cell: Cell,
    pub what: Happening,
}

/// Any tuple of the arena that is a quoted name and a cell, such as `'Trap'(3, 5)`.
#[derive(Serialize, TS)]
#[ts(export_to = "dungeon.ts")]
pub struct Thing {
    name: String,
    cell: Cell,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "dungeon.ts")]
pub struct Scene {
    /// `#` is a wall, `.` floor in sight, and `,` floor out of it.
    rows: Vec<String>,
    things: Vec<Thing>,
    figures: Vec<Figure>,
    graves: Vec<Figure>,
    living: [bool; 4],
    /// What each began with.
    full: [u32; 4],
    /// Whose step is next; a player is told only of their own.
    turn: Option<usize>,
    round: u32,
    cues: Vec<Cue>,
}

impl Scene {
    /// The dead see everything.
    pub(super) fn of(game: &Dungeon, viewer: Option<usize>) -> Scene {
        let eyes = viewer.and_then(|seat| game.figures[seat]).filter(|_| game.winner.is_none());
        let sees =
            |cell: Cell| eyes.is_none_or(|eyes| game.floor.in_sight(eyes.cell, cell, game.rules.sight));
        let letter = |cell: Cell| {
            if !game.floor.is_open(cell) {
                '#'
            } else if sees(cell) {
                '.'
            } else {
                ','
            }
        };
        let thing = |tuple: &Term| {
            let (name, cell) = (
                tuple.name()?,
                Cell::of(tuple).filter(|&cell| tuple.arguments().len() == 2 && game.floor.is_open(cell))?,
            );
            let is_known = if name == WORDS.trap {
                eyes.is_none_or(|eyes| game.known_traps[eyes.seat].contains(&cell))
            } else {
                sees(cell)
            };
            (is_known && name.name().starts_with('\''))
                .then(|| Thing { name: name.name().trim_matches('\'').to_owned(), cell })
        };
        let visible = |all: &[Option<Figure>; 4]| {
            all.iter().flatten().copied().filter(|figure| sees(figure.cell)).collect()
        };
        let witnessed =
            game.cues.iter().filter(|(_, witnesses)| eyes.is_none_or(|eyes| witnesses[eyes.seat]));
        Scene {
            rows: (0..game.floor.height)
                .map(|y| (0..game.floor.width).map(|x| letter(Cell { x, y })).collect())
                .collect(),
            things: game.centres.tuples(WORDS.arena).iter().filter_map(thing).collect(),
            figures: visible(&game.figures),
            graves: visible(&game.graves),
            living: game.figures.map(|figure| figure.is_some()),
            full: game.rules.natures().map(|nature| nature.life),
            turn: game.turn().filter(|&seat| eyes.is_none_or(|eyes| eyes.seat == seat)),
            round: game.round,
            cues: witnessed.map(|entry| entry.0).collect(),
        }
    }
}
