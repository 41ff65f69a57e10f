//! The grid, as the centre `hell` has it.

use cunning_tuples::{FromTerms, Term};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub const WIDEST: i32 = 100;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(export_to = "dungeon.ts")]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

/// One step. `Stay` is legal only for a character that is walled in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "dungeon.ts")]
pub enum Way {
    North,
    South,
    East,
    West,
    Stay,
}

impl Way {
    pub const ALL: [Way; 5] = [Way::North, Way::South, Way::East, Way::West, Way::Stay];

    pub fn name(self) -> &'static str {
        ["north", "south", "east", "west", "stay"][self as usize]
    }
}

impl Cell {
    /// From a tuple's first two arguments. Edited laws may put anything there.
    pub fn of(tuple: &Term) -> Option<Cell> {
        let (x, y): (i32, i32) = FromTerms::from_terms(tuple.arguments()).ok()?;
        [x, y].iter().all(|part| (0..WIDEST).contains(part)).then_some(Cell { x, y })
    }

    pub fn toward(self, way: Way) -> Cell {
        let (across, down) = [(0, -1), (0, 1), (1, 0), (-1, 0), (0, 0)][way as usize];
        Cell { x: self.x + across, y: self.y + down }
    }

    /// In steps, were there no walls.
    pub fn distance(self, other: Cell) -> i32 {
        (self.x - other.x).abs() + (self.y - other.y).abs()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Floor {
    pub width: i32,
    pub height: i32,
    /// Row by row.
    walls: Vec<bool>,
}

impl Floor {
    pub fn new(width: i32, height: i32, walls: impl Iterator<Item = Cell>) -> Floor {
        let [width, height] = [width, height].map(|side| side.clamp(0, WIDEST));
        let mut floor = Floor { width, height, walls: vec![false; (width * height) as usize] };
        for wall in walls {
            if let Some(index) = floor.index(wall) {
                floor.walls[index] = true;
            }
        }
        floor
    }

    pub fn index(&self, cell: Cell) -> Option<usize> {
        ((0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y))
            .then(|| (cell.y * self.width + cell.x) as usize)
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell { x, y }))
    }

    pub fn is_open(&self, cell: Cell) -> bool {
        self.index(cell).is_some_and(|index| !self.walls[index])
    }

    pub fn exits(&self, from: Cell) -> impl Iterator<Item = (Way, Cell)> {
        Way::ALL[..4].iter().map(move |&way| (way, from.toward(way))).filter(|exit| self.is_open(exit.1))
    }

    pub fn allows(&self, from: Cell, way: Way) -> bool {
        if way == Way::Stay { self.exits(from).next().is_none() } else { self.is_open(from.toward(way)) }
    }

    /// Sight is mutual, and does not slip between two walls that meet at a corner.
    pub fn in_sight(&self, a: Cell, b: Cell, reach: u32) -> bool {
        let is_clear = |from: Cell, to: Cell| {
            let steps = (to.x - from.x).abs().max((to.y - from.y).abs());
            let along = |start: i32, end: i32, step: i32| {
                start + (end - start).signum() * (2 * (end - start).abs() * step + steps) / (2 * steps)
            };
            let at = |step| Cell { x: along(from.x, to.x, step), y: along(from.y, to.y, step) };
            (1..=steps).all(|step| {
                let (last, next) = (at(step - 1), at(step));
                let has_gap = last.distance(next) == 1
                    || self.is_open(Cell { x: last.x, ..next })
                    || self.is_open(Cell { y: last.y, ..next });
                has_gap && (step == steps || self.is_open(next))
            })
        };
        (a.x - b.x).pow(2) + (a.y - b.y).pow(2) <= reach.pow(2) as i32 && (is_clear(a, b) || is_clear(b, a))
    }
}
