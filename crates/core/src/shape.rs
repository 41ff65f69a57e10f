//! What a game sends so that the studio can draw its world.

use serde::{Deserialize, Serialize};

/// A place in the game's own units. One that is made from two numbers has a third of 0.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
pub struct Point(pub [f32; 3]);

impl From<[f32; 3]> for Point {
    fn from(parts: [f32; 3]) -> Point {
        Point(parts)
    }
}

impl From<[f32; 2]> for Point {
    fn from([x, y]: [f32; 2]) -> Point {
        Point([x, y, 0.0])
    }
}

/// Something for the studio to draw.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Shape {
    /// Where it is, and how large.
    pub geometry: Geometry,
    /// As `0xRRGGBB`. `None` leaves it to the studio.
    pub colour: Option<u32>,
    /// The handle of the agent that a click on it selects.
    pub agent: Option<u64>,
}

/// The extent of a [`Shape`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
#[allow(missing_docs, reason = "the constructors of `Shape` describe each field")]
pub enum Geometry {
    Point { at: Point, radius: f32 },
    Path { through: Vec<Point> },
    Cone { at: Point, towards: Point, angle: f32, reach: f32 },
    Box { from: Point, to: Point },
    Label { at: Point, text: String },
    Grid { from: Point, to: Point, columns: u32, cells: Vec<bool> },
}

impl Shape {
    /// A disc or a ball.
    pub fn point(at: impl Into<Point>, radius: f32) -> Shape {
        Geometry::Point { at: at.into(), radius }.into()
    }

    /// A straight line.
    pub fn line(from: impl Into<Point>, to: impl Into<Point>) -> Shape {
        Shape::path([from.into(), to.into()])
    }

    /// Lines from each place to the next.
    pub fn path(through: impl IntoIterator<Item = impl Into<Point>>) -> Shape {
        Geometry::Path { through: through.into_iter().map(Into::into).collect() }.into()
    }

    /// A field of view. `towards` is a direction, and `angle` is the whole width in radians.
    pub fn cone(at: impl Into<Point>, towards: impl Into<Point>, angle: f32, reach: f32) -> Shape {
        Geometry::Cone { at: at.into(), towards: towards.into(), angle, reach }.into()
    }

    /// A rectangle or a block along the axes, between two opposite corners.
    pub fn boxed(from: impl Into<Point>, to: impl Into<Point>) -> Shape {
        Geometry::Box { from: from.into(), to: to.into() }.into()
    }

    /// A few words.
    pub fn label(at: impl Into<Point>, text: impl Into<String>) -> Shape {
        Geometry::Label { at: at.into(), text: text.into() }.into()
    }

    /// Tiles between two opposite corners, row after row from `from`. Those that are `true` are filled. A row runs
    /// along x; the rows follow one another along y, or along z if the corners differ more in that.
    pub fn grid(
        from: impl Into<Point>,
        to: impl Into<Point>,
        columns: u32,
        cells: impl IntoIterator<Item = bool>,
    ) -> Shape {
        Geometry::Grid { from: from.into(), to: to.into(), columns, cells: cells.into_iter().collect() }
            .into()
    }

    /// Gives it a colour, as `0xRRGGBB`.
    pub fn colour(self, colour: u32) -> Shape {
        Shape { colour: Some(colour), ..self }
    }

    /// Has a click on it select the agent of this handle.
    pub fn of(self, agent: impl Into<u64>) -> Shape {
        Shape { agent: Some(agent.into()), ..self }
    }
}

impl From<Geometry> for Shape {
    fn from(geometry: Geometry) -> Shape {
        Shape { geometry, colour: None, agent: None }
    }
}
