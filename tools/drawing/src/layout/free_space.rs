//! Finds the place nearest to a wanted one where a box overlaps no other.

use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashSet};

use crate::geometry::Rect;

/// Before it gives up on a place nearby, and goes below all the others.
const MOST_TRIES: usize = 300;
/// Of two rectangles, for all the boxes of one parent. After that none is tried more than once.
const MOST_COMPARISONS: usize = 200_000_000;

#[derive(Default)]
pub struct FreeSpace {
    taken: Vec<Rect>,
    comparisons: usize,
}

impl FreeSpace {
    /// Takes the place, which is at least so far across or down from all that were taken before.
    pub fn take(&mut self, wanted: Rect, [across, down]: [i32; 2]) -> Rect {
        let (mut waiting, mut seen) = (BinaryHeap::from([(Reverse(0), wanted.corner())]), HashSet::new());
        let tries = if self.comparisons < MOST_COMPARISONS { MOST_TRIES } else { 1 };
        let found = (0..tries).find_map(|_| {
            let rect = wanted.at(waiting.pop()?.1);
            self.comparisons += self.taken.len();
            let room = Rect::new(
                [rect.x - across, rect.y - down],
                [rect.width + 2 * across, rect.height + 2 * down],
            );
            let Some(other) = self.taken.iter().find(|other| other.overlaps(room)) else { return Some(rect) };
            let beside = [
                [other.right() + across, rect.y],
                [rect.x, other.bottom() + down],
                [other.x - across - rect.width, rect.y],
                [rect.x, other.y - down - rect.height],
            ];
            for [x, y] in beside.into_iter().filter(|&corner| seen.insert(corner)) {
                waiting
                    .push((Reverse(i64::from(x - wanted.x).pow(2) + i64::from(y - wanted.y).pow(2)), [x, y]));
            }
            None
        });
        let lowest = || self.taken.iter().map(|other| other.bottom()).max().unwrap_or(0);
        let found = found.unwrap_or_else(|| wanted.at([wanted.x, lowest() + down]));
        self.taken.push(found);
        found
    }
}
