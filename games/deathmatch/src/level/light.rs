//! A level's lamps and sun, with the keys that Quake's light compilers read. Light is for the eye: no rule reads it.

use cunning_core::Problem;
use glam::Vec3;

use super::read::Entity;
use super::{Level, Stuff, heading};

/// The `light` value that shows a surface in its own colour.
const FULL: f32 = 150.0;
/// Dark corners still show who stands in them.
const LEAST_AMBIENT: f32 = 45.0;
const MOST_LAMPS_ON_A_FACE: usize = 24;
/// How far a nearby surface shades a corner.
const NOOK: f32 = 56.0;

#[derive(Debug, Default)]
pub struct Lighting {
    ambient: Vec3,
    /// The direction to it, and its light.
    sun: Option<(Vec3, Vec3)>,
    lamps: Vec<Lamp>,
}

/// It fades evenly to nothing at its reach.
#[derive(Debug)]
pub struct Lamp {
    position: Vec3,
    light: Vec3,
    reach: f32,
}

/// The strength that one key gives, and the colour that it or another does.
fn light_of(entity: &Entity<'_>, [strength, colour]: [&str; 2]) -> Result<(Option<f32>, Vec3), Problem> {
    let (strength, own) = entity.light(strength)?.unzip();
    let given =
        entity.vector(colour)?.or(own.flatten()).unwrap_or(Vec3::new(1.0, 0.93, 0.82)).max(Vec3::ZERO);
    Ok((strength, given / given.max_element().max(0.01)))
}

impl Lighting {
    pub fn new(world: &Entity<'_>) -> Result<Lighting, Problem> {
        let angles = world.vector("_sun_mangle")?.unwrap_or(Vec3::new(0.0, -90.0, 0.0));
        let toward = -heading(angles.x.to_radians(), angles.y.to_radians());
        let (sun, sun_colour) = light_of(world, ["_sunlight", "_sunlight_color"])?;
        let (ambient, ambient_colour) = light_of(world, ["_minlight", "_minlight_color"])?;
        Ok(Lighting {
            ambient: ambient_colour * ambient.unwrap_or(0.0).max(LEAST_AMBIENT) / FULL,
            sun: sun.map(|strength| (toward, sun_colour * strength / FULL)),
            lamps: Vec::new(),
        })
    }

    pub fn add(&mut self, entity: &Entity<'_>) -> Result<(), Problem> {
        let (strength, colour) = light_of(entity, ["light", "_color"])?;
        let strength = strength.unwrap_or(300.0);
        let fading = entity.number("wait")?.filter(|&fading| fading > 0.0).unwrap_or(1.0);
        let light = colour * strength / FULL;
        self.lamps.push(Lamp { position: entity.origin()?, light, reach: strength / fading });
        Ok(())
    }

    /// The lamps that matter most to a face inside these bounds.
    pub fn near(&self, low: Vec3, high: Vec3, normal: Vec3, corner: Vec3) -> Vec<&Lamp> {
        let spare = |lamp: &Lamp| lamp.reach - lamp.position.clamp(low, high).distance(lamp.position);
        let shines = |lamp: &&Lamp| spare(lamp) > 0.0 && normal.dot(lamp.position - corner) > 0.0;
        let mut lamps: Vec<&Lamp> = self.lamps.iter().filter(shines).collect();
        lamps.sort_by(|a, b| spare(b).total_cmp(&spare(a)));
        lamps.truncate(MOST_LAMPS_ON_A_FACE);
        lamps
    }

    /// The light at a point just off a surface, and whether any of it came straight from a lamp or through the sky.
    pub fn at(&self, level: &Level, lamps: &[&Lamp], point: Vec3, normal: Vec3) -> (Vec3, bool) {
        let mut direct = Vec3::ZERO;
        for lamp in lamps {
            let (toward, distance) = (lamp.position - point).normalize_and_length();
            if distance < lamp.reach && level.walls.is_clear(point, lamp.position) {
                direct += lamp.light * (1.0 - distance / lamp.reach) * (0.4 + 0.6 * normal.dot(toward)) * 0.7;
            }
        }
        let mut is_inside = direct != Vec3::ZERO;
        if let Some((toward, light)) = self.sun.filter(|sun| sun.0.dot(normal) > 0.0) {
            let met =
                level.walls.ray(point, point + toward * level.low.distance(level.high)).map(|hit| hit.stuff);
            is_inside |= met == Some(Stuff::Sky);
            if met != Some(Stuff::Wall) {
                direct += light * (0.35 + 0.65 * toward.dot(normal));
            }
        }
        let (across, up) = normal.any_orthonormal_pair();
        let room = |side: Vec3| {
            level.walls.ray(point, point + (side + normal * 0.6) * NOOK).map_or(1.0, |hit| hit.fraction)
        };
        let openness = [across, up, -across, -up].map(room).iter().sum::<f32>() / 4.0;
        // Each facing gets its own shade, so that edges read even where no lamp reaches.
        let facing = 0.9 + normal.dot(Vec3::new(0.1, 0.04, 0.22));
        ((self.ambient * facing + direct) * (0.1 + 0.9 * openness), is_inside)
    }
}
