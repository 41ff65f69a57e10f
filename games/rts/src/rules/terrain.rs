use std::collections::{BTreeMap, VecDeque};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize, ts_rs::TS)]
#[ts(export_to = "rts.ts")]
pub struct Cell {
    pub x: i32,
    pub y: i32,
}

impl Cell {
    /// The larger of the two differences, which is what every radius measures.
    pub fn distance(self, other: Cell) -> i32 {
        (self.x - other.x).abs().max((self.y - other.y).abs())
    }

    /// Tells apart cells that are at one distance: the square of the straight line.
    pub fn straight(self, other: Cell) -> i64 {
        i64::from(self.x - other.x).pow(2) + i64::from(self.y - other.y).pow(2)
    }

    /// The cells within a radius, itself included, on the map or off it.
    #[inline]
    pub fn around(self, radius: i32) -> impl Iterator<Item = Cell> + Clone {
        let (left, right, bottom) = (self.x - radius, self.x + radius, self.y + radius);
        let mut next = Cell { x: left, y: self.y - radius };
        std::iter::from_fn(move || {
            let cell = next;
            next =
                if cell.x < right { Cell { x: cell.x + 1, ..cell } } else { Cell { x: left, y: cell.y + 1 } };
            (cell.y <= bottom).then_some(cell)
        })
    }
}

/// For each cell, the fewest collectors that would link it to one goal, round the rocks.
pub struct Route(Vec<u32>);

/// The part of a map that never changes.
#[derive(Serialize, Deserialize)]
pub struct Terrain {
    pub width: i32,
    pub height: i32,
    /// Row by row; empty if there is no rock.
    rock: Vec<bool>,
    /// Each is worked out once, by its goal and its stride.
    #[serde(skip)]
    routes: Mutex<BTreeMap<(Cell, i32), Arc<Route>>>,
}

impl Terrain {
    pub fn new(width: i32, height: i32, rock: Vec<bool>) -> Terrain {
        Terrain {
            width,
            height,
            rock: if rock.contains(&true) { rock } else { Vec::new() },
            routes: Mutex::default(),
        }
    }

    #[inline]
    pub fn contains(&self, cell: Cell) -> bool {
        (0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y)
    }

    pub fn index(&self, cell: Cell) -> usize {
        (cell.y * self.width + cell.x) as usize
    }

    pub fn cells(&self) -> impl Iterator<Item = Cell> + use<> {
        let width = self.width;
        (0..self.height).flat_map(move |y| (0..width).map(move |x| Cell { x, y }))
    }

    #[inline]
    pub fn is_ground(&self, cell: Cell) -> bool {
        self.contains(cell) && self.rock.get(self.index(cell)) != Some(&true)
    }

    pub fn rocks(&self) -> impl Iterator<Item = Cell> {
        self.cells().zip(&self.rock).filter(|pair| *pair.1).map(|pair| pair.0)
    }

    /// `None` where there is no rock, and so every way is straight.
    pub fn route(&self, goal: Cell, stride: i32) -> Option<Arc<Route>> {
        if self.rock.is_empty() {
            return None;
        }
        let mut routes = self.routes.lock().unwrap_or_else(PoisonError::into_inner);
        Some(routes.entry((goal, stride)).or_insert_with(|| Arc::new(self.flood(goal, stride))).clone())
    }

    fn flood(&self, goal: Cell, stride: i32) -> Route {
        let (mut hops, mut open) = (vec![u32::MAX; self.rock.len()], VecDeque::from([goal]));
        hops[self.index(goal)] = 0;
        while let Some(cell) = open.pop_front() {
            for next in cell.around(stride).filter(|&next| self.is_ground(next)) {
                if hops[self.index(next)] == u32::MAX {
                    hops[self.index(next)] = hops[self.index(cell)] + 1;
                    open.push_back(next);
                }
            }
        }
        Route(hops)
    }

    pub fn hops(&self, route: &Route, from: Cell) -> u32 {
        route.0[self.index(from)]
    }
}
