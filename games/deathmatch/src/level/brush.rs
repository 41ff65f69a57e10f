//! A convex solid, from the planes that a map gives for it.

use cunning_core::{Problem, Source};
use glam::{DVec3, Vec3};

use super::Stuff;
use super::read::Outline;

/// How far from the origin a level may reach, along any axis.
pub const EXTENT: f32 = 16_384.0;
const THIN: f64 = 0.01;

#[derive(Clone, Copy, Debug)]
pub struct Plane {
    pub normal: Vec3,
    pub distance: f32,
}

#[derive(Clone, Debug)]
pub struct Face {
    pub normal: Vec3,
    /// Anticlockwise, seen from outside.
    pub corners: Vec<Vec3>,
    pub texture: String,
}

#[derive(Clone, Debug)]
pub struct Brush {
    pub stuff: Stuff,
    pub low: Vec3,
    pub high: Vec3,
    /// Its faces' planes, and bevels that keep a swept box from catching on its edges.
    pub planes: Vec<Plane>,
    pub faces: Vec<Face>,
}

impl Brush {
    pub fn new(outline: &Outline<'_>, source: &Source, rules_version: u32) -> Result<Brush, Problem> {
        let malformed = |why: &str| source.error(outline.opening.clone(), format!("this brush {why}"));
        if outline.sides.len() < 4 {
            return Err(malformed(&format!("has {} faces, and a solid needs four", outline.sides.len())));
        }
        let mut sides: Vec<(DVec3, f64, &str)> = Vec::new();
        for side in &outline.sides {
            let [a, b, c] = side.points;
            let normal = ((a - b).cross(c - b).try_normalize())
                .ok_or_else(|| source.error(side.span.clone(), "this face's three points are in a line"))?;
            if !sides
                .iter()
                .any(|known| known.0.dot(normal) > 0.999_999 && (known.1 - normal.dot(b)).abs() < THIN)
            {
                sides.push((normal, normal.dot(b), side.texture));
            }
        }

        let face = |(index, &(normal, distance, texture)): (usize, &(DVec3, f64, &str))| {
            let others = sides.iter().enumerate().filter(|other| other.0 != index);
            let corners = others.fold(whole_plane(normal, distance), |corners, (_, other)| {
                behind(&corners, other.0, other.1)
            });
            let corners: Vec<Vec3> =
                corners.iter().map(|corner| ((corner * 1024.0).round() / 1024.0).as_vec3()).collect();
            let plane = Plane { normal: normal.as_vec3(), distance: distance as f32 };
            (corners.len() >= 3)
                .then(|| (plane, Face { normal: plane.normal, corners, texture: texture.to_lowercase() }))
        };
        let (planes, faces): (Vec<Plane>, Vec<Face>) = sides.iter().enumerate().filter_map(face).unzip();
        let corners = || faces.iter().flat_map(|face| face.corners.iter().copied());
        if corners().any(|corner| corner.abs().max_element() > EXTENT) {
            let problem = malformed(&format!("is open on one side, or reaches past ±{EXTENT}"));
            return Err(problem.with_help("a face may be missing, or have its points in the wrong order"));
        }
        let has_depth =
            |plane: &Plane| corners().any(|corner| plane.distance - plane.normal.dot(corner) > THIN as f32);
        if faces.len() < 4 || !planes.iter().all(has_depth) {
            return Err(
                malformed("encloses nothing").with_help("a face's points go clockwise, seen from outside")
            );
        }
        let (low, high) = (corners().fold(Vec3::MAX, Vec3::min), corners().fold(Vec3::MIN, Vec3::max));
        let stuff = if rules_version > 1 {
            Stuff::of_brush(&outline.sides)
        } else {
            Stuff::in_quake_1(&faces[0].texture)
        };
        let mut brush = Brush { stuff, low, high, planes, faces };
        brush.bevel();
        Ok(brush)
    }

    fn bevel(&mut self) {
        let corners: Vec<Vec3> = self.faces.iter().flat_map(|face| face.corners.iter().copied()).collect();
        let mut planes = std::mem::take(&mut self.planes);
        let mut add = |normal: Vec3, touching: Option<Vec3>| {
            if planes.iter().all(|plane| plane.normal.dot(normal) < 0.9999) {
                let distance = corners.iter().map(|corner| corner.dot(normal)).fold(f32::MIN, f32::max);
                if touching.is_none_or(|edge| edge.dot(normal) > distance - 0.1) {
                    planes.push(Plane { normal, distance });
                }
            }
        };
        Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).for_each(|axis| add(axis, None));
        for (from, to) in self.faces.iter().flat_map(Face::edges) {
            let along = (to - from).normalize_or_zero();
            for across in
                Vec3::AXES.map(|axis| along.cross(axis)).into_iter().filter(|across| across.length() > 0.1)
            {
                add(across.normalize(), Some(from));
                add(-across.normalize(), Some(from));
            }
        }
        self.planes = planes;
    }

    /// Whether a box overlaps it.
    pub fn touches(&self, centre: Vec3, half: Vec3) -> bool {
        (centre + half).cmpge(self.low).all()
            && (centre - half).cmple(self.high).all()
            && self.planes.iter().all(|plane| plane.height_of(centre, half) <= 0.0)
    }
}

impl Plane {
    /// How far a box is in front of it.
    #[inline]
    pub fn height_of(&self, centre: Vec3, half: Vec3) -> f32 {
        self.normal.dot(centre) - (self.distance + self.normal.abs().dot(half))
    }
}

impl Face {
    pub fn edges(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.corners.iter().copied().zip(self.corners.iter().copied().cycle().skip(1))
    }
}

fn whole_plane(normal: DVec3, distance: f64) -> Vec<DVec3> {
    let across = normal.any_orthonormal_vector() * f64::from(EXTENT) * 8.0;
    let up = normal.cross(across);
    [across + up, up - across, -across - up, across - up].map(|corner| normal * distance + corner).into()
}

/// The part of a polygon that is behind a plane.
fn behind(corners: &[DVec3], normal: DVec3, distance: f64) -> Vec<DVec3> {
    let mut kept = Vec::new();
    for (&from, &to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
        let (a, b) = (normal.dot(from) - distance, normal.dot(to) - distance);
        if a <= THIN {
            kept.push(from);
        }
        if a.min(b) < -THIN && a.max(b) > THIN {
            kept.push(from.lerp(to, a / (a - b)));
        }
    }
    kept
}
