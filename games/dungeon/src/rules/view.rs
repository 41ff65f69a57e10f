use std::collections::BTreeSet;

use cunning_core::Reading;

use super::floor::{Cell, Floor, Way};
use super::{Figure, Rules};

/// What a character knows: the walls, those in its sight, who still lives, and the traps that it has seen stepped on.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) seat: usize,
    pub(crate) round: u32,
    pub(crate) rules: &'a Rules,
    pub(crate) floor: &'a Floor,
    /// By seat, itself included.
    pub(crate) seen: [Option<Figure>; 4],
    pub(crate) living: [bool; 4],
    pub(crate) traps: &'a BTreeSet<Cell>,
}

impl View<'_> {
    pub(crate) fn me(&self) -> Figure {
        self.seen[self.seat].unwrap_or(Figure { seat: self.seat, cell: Cell::default(), life: 0 })
    }

    pub(crate) fn others(&self) -> impl Iterator<Item = Figure> {
        self.seen.into_iter().flatten().filter(|other| other.seat != self.seat)
    }

    pub(crate) fn allows(&self, way: Way) -> bool {
        self.floor.allows(self.me().cell, way)
    }

    /// What it sees and remembers, for the debugger.
    pub(crate) fn readings(&self) -> Vec<Reading> {
        let Figure { cell, life, .. } = self.me();
        let own = [
            ("round", self.round as i32),
            ("life", life),
            ("x", cell.x),
            ("y", cell.y),
            ("inSight", self.others().count() as i32),
        ];
        let seen = self.others().map(|Figure { seat, cell, life }| {
            Reading::remark(
                "sees",
                format!("{} at {}, {} with {life} life", super::NAMES[seat], cell.x, cell.y),
            )
        });
        let traps = self.traps.iter().map(|cell| Reading::remark("trap", format!("{}, {}", cell.x, cell.y)));
        own.into_iter()
            .map(|(name, value)| Reading::number(name, value.into()))
            .chain(seen)
            .chain(traps)
            .collect()
    }

    /// Wall and trap for each of 11 by 11 cells round itself; then where it is, and what it knows of each character.
    pub(crate) fn numbers(&self) -> Vec<f32> {
        const REACH: i32 = 5;
        const SIDE: i32 = 2 * REACH + 1;
        let me = self.me();
        let corner = Cell { x: me.cell.x - REACH, y: me.cell.y - REACH };
        let mut numbers = Vec::with_capacity(2 * (SIDE * SIDE) as usize + 2 + 5 * self.seen.len());
        for y in corner.y..corner.y + SIDE {
            for x in corner.x..corner.x + SIDE {
                numbers.extend([f32::from(!self.floor.is_open(Cell { x, y })), 0.0]);
            }
        }
        for trap in self.traps {
            let [across, down] = [trap.x.wrapping_sub(corner.x), trap.y.wrapping_sub(corner.y)];
            if (0..SIDE).contains(&across) && (0..SIDE).contains(&down) {
                numbers[2 * (down * SIDE + across) as usize + 1] = 1.0;
            }
        }
        numbers.extend([me.cell.x as f32, me.cell.y as f32]);
        for (seen, lives) in self.seen.into_iter().zip(self.living) {
            let [across, down, life] =
                seen.map_or([0; 3], |other| [other.cell.x - me.cell.x, other.cell.y - me.cell.y, other.life]);
            numbers.extend([lives.into(), seen.is_some().into(), across as f32, down as f32, life as f32]);
        }
        numbers
    }
}
