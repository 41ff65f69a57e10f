//! Points and rectangles, in pixels. The y axis points down.

use serde::Serialize;
use ts_rs::TS;

/// Boxes and arrows lie on multiples of this.
pub const GRID: i32 = 10;

/// An x and a y.
pub type Point = [i32; 2];

/// A rectangle, from its top left corner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, TS)]
#[ts(export_to = "drawing.ts")]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Rect {
    pub x: i32,
    pub y: i32,
    pub width: i32,
    pub height: i32,
}

/// The nearest multiple of the grid.
pub fn snap(length: f64) -> i32 {
    (length / f64::from(GRID)).round() as i32 * GRID
}

/// The least multiple of `step` that is at least `length`.
pub fn round_up(length: i32, step: i32) -> i32 {
    (length + step - 1).div_euclid(step) * step
}

impl Rect {
    pub(crate) fn new([x, y]: Point, [width, height]: [i32; 2]) -> Rect {
        Rect { x, y, width, height }
    }

    /// The x of its right side.
    pub fn right(self) -> i32 {
        self.x + self.width
    }

    /// The y of its lower side.
    pub fn bottom(self) -> i32 {
        self.y + self.height
    }

    pub(crate) fn corner(self) -> Point {
        [self.x, self.y]
    }

    pub(crate) fn centre(self) -> Point {
        [self.x + self.width / 2, self.y + self.height / 2]
    }

    pub(crate) fn at(self, [x, y]: Point) -> Rect {
        Rect { x, y, ..self }
    }

    pub(crate) fn moved(self, [x, y]: Point) -> Rect {
        self.at([self.x + x, self.y + y])
    }

    pub(crate) fn grown(self, by: i32) -> Rect {
        Rect::new([self.x - by, self.y - by], [self.width + 2 * by, self.height + 2 * by])
    }

    /// Whether the two share more than an edge.
    pub fn overlaps(self, other: Rect) -> bool {
        self.x < other.right() && other.x < self.right() && self.y < other.bottom() && other.y < self.bottom()
    }

    /// The least rectangle that holds both.
    pub fn union(self, other: Rect) -> Rect {
        let [x, y] = [self.x.min(other.x), self.y.min(other.y)];
        Rect::new([x, y], [self.right().max(other.right()) - x, self.bottom().max(other.bottom()) - y])
    }
}
