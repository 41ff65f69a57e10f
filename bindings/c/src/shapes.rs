//! What a game sends so that the studio can draw its world.

use std::ffi::c_char;

use cunning_runtime::Shape;

use crate::runtime::{CunningRuntime, on};
use crate::status::{CunningStatus, Error, Outcome, array, member, text};

/// Says what a shape's points and other fields are.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CunningShapeKind {
    /// A disc or a ball at one point, whose radius is `size`.
    CunningPoint,
    /// Lines from each point to the next.
    CunningPath,
    /// A field of view: its apex, and then its direction. It is `angle` radians wide, and reaches `size`.
    CunningCone,
    /// A rectangle or a block between two opposite corners.
    CunningBox,
    /// `text` at one point.
    CunningLabel,
    /// Tiles between two opposite corners. `text` has a line for each row, in which `#` is a tile that is filled.
    CunningGrid,
}

/// Something for the studio to draw. Leave what you do not need as zero.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningShape {
    /// The agent that a click on it selects, if `has_agent`.
    pub agent: u64,
    /// A CunningShapeKind.
    pub kind: u32,
    /// As 0xRRGGBB. With 0 the studio chooses.
    pub colour: u32,
    /// In the game's own units.
    pub size: f32,
    /// Of a cone.
    pub angle: f32,
    /// Of the points.
    pub count: u32,
    /// Whether `agent` counts.
    pub has_agent: bool,
    /// Three numbers for each point.
    pub points: *const f32,
    /// Of a label or a grid.
    pub text: *const c_char,
}

impl CunningShape {
    unsafe fn to_shape(self) -> Outcome<Shape> {
        use CunningShapeKind::*;
        let kind = member(
            "kind",
            &[CunningPoint, CunningPath, CunningCone, CunningBox, CunningLabel, CunningGrid],
            self.kind,
        )?;
        let mut shape = match (kind, unsafe { array("points", self.points.cast::<[f32; 3]>(), self.count) }?)
        {
            (CunningPoint, &[at]) => Shape::point(at, self.size),
            (CunningPath, through) => Shape::path(through.iter().copied()),
            (CunningCone, &[at, towards]) => Shape::cone(at, towards, self.angle, self.size),
            (CunningBox, &[from, to]) => Shape::boxed(from, to),
            (CunningLabel, &[at]) => Shape::label(at, unsafe { text("text", self.text) }?),
            (CunningGrid, &[from, to]) => {
                let rows = unsafe { text("text", self.text) }?.lines();
                let columns = rows.clone().next().map_or(0, |row| row.chars().count());
                if rows.clone().any(|row| row.chars().count() != columns) {
                    return Err(Error::argument("the rows of a grid must be of one length"));
                }
                Shape::grid(from, to, columns as u32, rows.flat_map(str::chars).map(|tile| tile == '#'))
            }
            _ => {
                return Err(Error::argument(format!("this kind of shape cannot have {} points", self.count)));
            }
        };
        (shape.colour, shape.agent) =
            (Some(self.colour).filter(|&it| it > 0), self.has_agent.then_some(self.agent));
        Ok(shape)
    }
}

/// Has the studio draw these shapes from the next step on, in place of those of the same layer. It does nothing unless
/// the runtime records.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_draw(
    runtime: CunningRuntime,
    layer: *const c_char,
    shapes: *const CunningShape,
    count: u32,
) -> CunningStatus {
    on(runtime, |host| unsafe {
        let (layer, shapes) = (text("layer", layer)?, array("shapes", shapes, count)?);
        let shapes = shapes.iter().filter(|_| host.runtime.is_recording()).map(|shape| shape.to_shape());
        let shapes = shapes.collect::<Outcome<Vec<_>>>()?;
        host.runtime.draw(layer, || shapes);
        Ok(())
    })
}
