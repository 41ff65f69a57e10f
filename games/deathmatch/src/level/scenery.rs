//! A level as the page draws it: each face that can be seen, with a grid of the light on it.

use std::fmt::Write;

use glam::{Vec2, Vec3};
use serde::Serialize;
use ts_rs::TS;

use super::brush::Face;
use super::contents::is_drawn;
use super::{Brush, Effect, Goods, Level, Mover};

const FINEST_GRID: f32 = 16.0;
/// A larger level gets a coarser grid.
const MOST_SAMPLES: f32 = 160_000.0;
const LONGEST_GRID: f32 = 250.0;

/// What does not change during a match.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct Scenery {
    title: String,
    surfaces: Vec<Surface>,
    /// In the order of `Scene.movers`, each where the map draws it.
    movers: Vec<Vec<Surface>>,
    /// In the order of `Scene.stocked`.
    items: Vec<(Goods, [f32; 3])>,
    /// Whether each is a teleporter, else a pad; and its lowest and highest corners.
    gates: Vec<(bool, [f32; 3], [f32; 3])>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "deathmatch.ts")]
struct Surface {
    texture: String,
    normal: [f32; 3],
    /// Anticlockwise: x, y and z, then the column and row in the grid of light.
    corners: Vec<[f32; 5]>,
    columns: usize,
    /// Six hexadecimal digits for each sample, row by row. 80 is a surface's own colour.
    light: String,
    /// Whether it faces the void round the level, and so only hides things from above.
    outer: bool,
}

impl Scenery {
    pub(super) fn of(level: &Level) -> Scenery {
        let sheets = sheets_of(level.walls.brushes().iter().chain(level.liquids.brushes()));
        let area: f32 = sheets.iter().map(|sheet| sheet.size.x * sheet.size.y).sum();
        let spacing = FINEST_GRID.max((area / MOST_SAMPLES).sqrt());
        let gate = |gate: &super::Gate| {
            (matches!(gate.effect, Effect::Teleport(_)), gate.brush.low.into(), gate.brush.high.into())
        };
        // A face that a wall hides now may come out from behind it.
        let moving = |mover: &Mover| {
            let sheets = sheets_of(mover.walls.brushes().iter());
            sheets.iter().map(|sheet| Surface { outer: false, ..sheet.lit(level, spacing) }).collect()
        };
        Scenery {
            title: level.title.clone(),
            surfaces: (sheets.iter().filter(|sheet| sheet.shows(level, spacing)))
                .map(|sheet| sheet.lit(level, spacing))
                .collect(),
            movers: level.movers.iter().map(moving).collect(),
            items: level.items.iter().map(|item| (item.goods, item.position.into())).collect(),
            gates: level.gates.iter().map(gate).collect(),
        }
    }
}

fn sheets_of<'a>(brushes: impl Iterator<Item = &'a Brush>) -> Vec<Sheet<'a>> {
    let faces = brushes.flat_map(|brush| &brush.faces);
    faces.filter(|face| is_drawn(&face.texture)).map(Sheet::new).collect()
}

/// A face, and the rectangle round it in its own plane.
struct Sheet<'a> {
    face: &'a Face,
    across: Vec3,
    up: Vec3,
    start: Vec3,
    size: Vec2,
}

impl<'a> Sheet<'a> {
    fn new(face: &'a Face) -> Sheet<'a> {
        let across = Vec3::Z.cross(face.normal).try_normalize().unwrap_or(Vec3::X);
        let (up, first) = (face.normal.cross(across), face.corners[0]);
        let flat = || {
            face.corners.iter().map(|&corner| Vec2::new(across.dot(corner - first), up.dot(corner - first)))
        };
        let (low, high) = (flat().fold(Vec2::MAX, Vec2::min), flat().fold(Vec2::MIN, Vec2::max));
        Sheet {
            face,
            across,
            up,
            start: first + across * low.x + up * low.y,
            size: (high - low).max(Vec2::splat(0.01)),
        }
    }

    /// The columns and rows of a grid that spans it.
    fn grid(&self, spacing: f32) -> (usize, usize) {
        let cells = (self.size / spacing).ceil().min(Vec2::splat(LONGEST_GRID));
        (cells.x as usize + 1, cells.y as usize + 1)
    }

    /// Each point of the grid, moved inside the face and just off it; `None` where a wall covers it.
    fn samples(&self, level: &Level, (columns, rows): (usize, usize)) -> impl Iterator<Item = Option<Vec3>> {
        (0..columns * rows).map(move |at| {
            let share = Vec2::new(
                (at % columns) as f32 / (columns - 1) as f32,
                (at / columns) as f32 / (rows - 1) as f32,
            );
            let mut point =
                self.start + self.across * share.x * self.size.x + self.up * share.y * self.size.y;
            for (from, to) in self.face.edges() {
                let inward = self.face.normal.cross(to - from).normalize_or_zero();
                point += inward * (0.5 - inward.dot(point - from)).max(0.0);
            }
            Some(point + self.face.normal * 0.5)
                .filter(|&point| level.walls.stuff_at(point, Vec3::ZERO).is_none())
        })
    }

    /// It looks more finely than the light is sampled, so that a face that shows only through a slit is kept.
    fn shows(&self, level: &Level, spacing: f32) -> bool {
        self.samples(level, self.grid(spacing / 2.5)).flatten().next().is_some()
    }

    fn lit(&self, level: &Level, spacing: f32) -> Surface {
        let Face { normal, corners, texture } = self.face;
        let (low, high) = (
            corners.iter().copied().fold(Vec3::MAX, Vec3::min),
            corners.iter().copied().fold(Vec3::MIN, Vec3::max),
        );
        let lamps = level.lighting.near(low, high, *normal, corners[0]);
        let (columns, rows) = self.grid(spacing);
        let mut outer = true;
        let mut light = |point: Vec3| {
            let (light, is_inside) = level.lighting.at(level, &lamps, point, *normal);
            outer = outer && !is_inside && !is_enclosed(level, point, *normal);
            light
        };
        let samples: Vec<Option<Vec3>> =
            self.samples(level, (columns, rows)).map(|point| point.map(&mut light)).collect();

        let mut digits = String::new();
        for at in 0..samples.len() {
            let light = samples[at].unwrap_or_else(|| beside(&samples, at, columns));
            // Bright lamps ease off, and do not clip to white.
            let eased = 255.0 * light / (light + 1.0);
            let _ = write!(digits, "{:02x}{:02x}{:02x}", eased.x as u8, eased.y as u8, eased.z as u8);
        }
        let corner = |&corner: &Vec3| {
            let share =
                Vec2::new(self.across.dot(corner - self.start), self.up.dot(corner - self.start)) / self.size;
            [corner.x, corner.y, corner.z, share.x * (columns - 1) as f32, share.y * (rows - 1) as f32]
        };
        let corners = corners.iter().map(corner).collect();
        Surface { texture: texture.clone(), normal: (*normal).into(), corners, columns, light: digits, outer }
    }
}

/// Whether there is something overhead, or a spawn point in sight.
fn is_enclosed(level: &Level, point: Vec3, normal: Vec3) -> bool {
    let meets = |way: Vec3| !level.walls.is_clear(point, point + way * level.low.distance(level.high));
    meets(normal) && meets(Vec3::Z) && meets(Vec3::NEG_Z)
        || level
            .spawns
            .iter()
            .take(8)
            .any(|spawn| level.walls.is_clear(point, spawn.position + Vec3::Z * 48.0))
}

/// A covered sample takes after its open neighbours, so that a wall casts no smudge at its foot.
fn beside(samples: &[Option<Vec3>], at: usize, columns: usize) -> Vec3 {
    let around = |middle: usize, count: usize| middle.saturating_sub(1)..(middle + 2).min(count);
    let rows = around(at / columns, samples.len() / columns);
    let open = rows.flat_map(|row| {
        around(at % columns, columns).filter_map(move |column| samples[row * columns + column])
    });
    let (sum, count) = open.fold((Vec3::ZERO, 0.0), |(sum, count), light| (sum + light, count + 1.0));
    if count == 0.0 { Vec3::splat(0.3) } else { sum / count * 0.85 }
}
