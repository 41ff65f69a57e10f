//! The floor plan, lines of sight, and routes.
//!
//! In `museum.txt`, `#` is a wall, `+` a door, `E` an exit and `*` a jewel. The thief starts at `T`, and the captain
//! and the radio are at `C` and `R`. Each small letter marks the waypoints of one guard.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::LazyLock;

use crate::vector::Vector;

pub static MUSEUM: LazyLock<Museum> = LazyLock::new(|| Museum::new(include_str!("../museum.txt")));

/// An index into the floor plan, which goes row by row from the bottom left.
pub type Tile = usize;

pub struct Museum {
    pub width: usize,
    pub height: usize,
    tiles: Vec<u8>,
    middles: Vec<Vector>,
    /// Each with the cost of the step there.
    neighbours: Vec<Vec<(Tile, u32)>>,
}

/// The cheapest way from one tile to each other. A straight step costs 10.
pub struct Routes {
    /// `None` where there is no way.
    pub costs: Vec<Option<u32>>,
    previous: Vec<Option<Tile>>,
}

impl Museum {
    fn new(plan: &str) -> Museum {
        let tiles: Vec<u8> = plan.lines().rev().flat_map(str::bytes).collect();
        let height = plan.lines().count();
        let width = tiles.len() / height;
        let middle = |tile| Vector::new((tile % width) as f64 + 0.5, (tile / width) as f64 + 0.5);
        let middles = (0..tiles.len()).map(middle).collect();
        let plan = Museum { width, height, tiles, middles, neighbours: Vec::new() };
        Museum { neighbours: plan.tiles().map(|tile| plan.steps_from(tile).collect()).collect(), ..plan }
    }

    pub fn tiles(&self) -> std::ops::Range<Tile> {
        0..self.tiles.len()
    }

    /// The nearest, for a place that is outside.
    pub fn tile(&self, at: Vector) -> Tile {
        (at.y as usize).min(self.height - 1) * self.width + (at.x as usize).min(self.width - 1)
    }

    pub fn middle(&self, tile: Tile) -> Vector {
        self.middles[tile]
    }

    pub fn is_wall(&self, tile: Tile) -> bool {
        self.tiles[tile] == b'#'
    }

    pub fn marked(&self, mark: u8) -> Vec<Vector> {
        self.tiles().filter(|&tile| self.tiles[tile] == mark).map(|tile| self.middle(tile)).collect()
    }

    pub fn is_clear(&self, from: Vector, to: Vector) -> bool {
        let samples = (from.distance(to) * 4.0) as u32 + 1;
        (1..samples)
            .all(|n| !self.is_wall(self.tile(from + (to - from) * (f64::from(n) / f64::from(samples)))))
    }

    /// `extra` is what it costs to enter each tile, beside the step itself. The search ends at the first tile that,
    /// with its cost, `is_far_enough`; the ways to dearer tiles are then unfinished.
    pub fn routes(&self, from: Vector, extra: &[u32], is_far_enough: impl Fn(Tile, u32) -> bool) -> Routes {
        let mut routes =
            Routes { costs: vec![None; self.tiles.len()], previous: vec![None; self.tiles.len()] };
        routes.costs[self.tile(from)] = Some(0);
        let mut open = BinaryHeap::from([Reverse((0, self.tile(from)))]);
        while let Some(Reverse((cost, tile))) = open.pop() {
            if routes.costs[tile] != Some(cost) {
                continue;
            }
            if is_far_enough(tile, cost) {
                break;
            }
            for &(next, step) in &self.neighbours[tile] {
                let cost = cost + step + extra[next];
                if routes.costs[next].is_none_or(|known| cost < known) {
                    (routes.costs[next], routes.previous[next]) = (Some(cost), Some(tile));
                    open.push(Reverse((cost, next)));
                }
            }
        }
        routes
    }

    /// Nobody cuts a wall's corner.
    fn steps_from(&self, tile: Tile) -> impl Iterator<Item = (Tile, u32)> {
        let floor = move |right, up| {
            let x = (tile % self.width).checked_add_signed(right).filter(|&x| x < self.width)?;
            let y = (tile / self.width).checked_add_signed(up).filter(|&y| y < self.height)?;
            Some(y * self.width + x).filter(|&next| !self.is_wall(next))
        };
        let steps = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];
        steps.into_iter().filter_map(move |(right, up)| {
            let next = floor(right, 0).and(floor(0, up)).and(floor(right, up))?;
            Some((next, if right * up == 0 { 10 } else { 14 }))
        })
    }
}

impl Routes {
    /// The first of the tiles that can be reached and score least. `score` is also given the cost of getting there.
    pub fn best(&self, score: impl Fn(Tile, u32) -> f64) -> Tile {
        let scored = MUSEUM.tiles().filter_map(|tile| Some((score(tile, self.costs[tile]?), tile)));
        scored.min_by(|a, b| a.0.total_cmp(&b.0)).expect("the start can be reached").1
    }

    /// The places to pass, with the next one last. It ends as near to `goal` as can be reached.
    pub fn towards(&self, goal: Vector) -> Vec<Vector> {
        let within = Some(MUSEUM.tile(goal)).filter(|&tile| self.costs[tile].is_some());
        let end = within.unwrap_or_else(|| self.best(|tile, _| MUSEUM.middle(tile).distance(goal)));
        let back = std::iter::successors(Some(end), |&tile| self.previous[tile]);
        back.filter(|&tile| tile == end || self.previous[tile].is_some())
            .map(|tile| MUSEUM.middle(tile))
            .collect()
    }
}
