//! The map as three by three sectors.

use super::Survey;
use crate::rules::{Cell, Kind};

pub const SECTORS: usize = 9;

#[derive(Clone, Copy)]
pub struct Sector {
    pub centre: Cell,
    pub cells: i32,
    /// The cells where it can build.
    pub room: usize,
    /// Own and enemy; attack and defence.
    pub structures: [[u32; 2]; 2],
}

/// Where each third of a side begins, and the last ends. The outer two are equal, so that turning the map changes nothing.
fn thirds(length: i32) -> [i32; 4] {
    let outer = (length + 1) / 3;
    [0, outer, length - outer, length]
}

impl Survey<'_> {
    /// From 0 at the top left, row by row.
    pub fn sector_of(&self, cell: Cell) -> usize {
        let third = |at: i32, length: i32| thirds(length)[1..3].iter().filter(|&&start| at >= start).count();
        3 * third(cell.y, self.view.terrain.height) + third(cell.x, self.view.terrain.width)
    }

    pub fn sectors(&self) -> [Sector; SECTORS] {
        let (columns, rows) = (thirds(self.view.terrain.width), thirds(self.view.terrain.height));
        let mut sectors = std::array::from_fn(|index| {
            let ([left, right], [top, bottom]) =
                ([0, 1].map(|edge| columns[index % 3 + edge]), [0, 1].map(|edge| rows[index / 3 + edge]));
            let centre = Cell { x: (left + right) / 2, y: (top + bottom) / 2 };
            Sector { centre, cells: (right - left) * (bottom - top), room: 0, structures: [[0; 2]; 2] }
        });
        self.sites().iter().for_each(|site| sectors[self.sector_of(site.0)].room += 1);
        for arm in self.view.board.structures.iter().filter(|structure| !structure.kind.gives_power()) {
            let counts = &mut sectors[self.sector_of(arm.cell)].structures;
            counts[usize::from(arm.side != self.view.side)][usize::from(arm.kind == Kind::Defence)] += 1;
        }
        sectors
    }
}
