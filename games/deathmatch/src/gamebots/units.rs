//! The one place where this game's units meet Unreal's.
//!
//! Unreal's lengths are longer by the ratio of the two running speeds. Its y axis points the other way, so its yaw turns
//! right. It places a character by the middle, and this game by the feet.

use glam::{Vec2, Vec3};

use crate::rules::{to_angle, to_radians};

const SCALE: f32 = 440.0 / 320.0;
const AXES: Vec3 = Vec3::new(SCALE, -SCALE, SCALE);
/// Pogamut takes a character's middle to be this far above the floor.
const HALF_HEIGHT: Vec3 = Vec3::new(0.0, 0.0, 44.0);
/// Twice the bounds of a map of either game.
const FURTHEST: f32 = 524_288.0;

/// A length or a speed.
pub fn length_out(length: f32) -> f32 {
    length * SCALE
}

pub fn length_in(length: f64) -> f32 {
    (length as f32).clamp(-FURTHEST, FURTHEST) / SCALE
}

/// A point or a velocity.
pub fn vector_out(vector: Vec3) -> [f32; 3] {
    (vector * AXES).into()
}

pub fn vector_in(vector: [f32; 3]) -> Vec3 {
    Vec3::from(vector).clamp(Vec3::splat(-FURTHEST), Vec3::splat(FURTHEST)) / AXES
}

/// One long, or else zero.
pub fn direction_out(way: Vec3) -> [f32; 3] {
    (way * AXES).normalize_or_zero().into()
}

/// The `Location` of a character, an item or a navigation point.
pub fn location_out(feet: Vec3) -> [f32; 3] {
    (feet * AXES + HALF_HEIGHT).into()
}

pub fn location_in(location: [f32; 3]) -> Vec3 {
    vector_in((Vec3::from(location) - HALF_HEIGHT).into())
}

/// From a yaw and a pitch in radians, to a pitch, yaw and roll from 0 to 65,535.
pub fn rotation_out(angles: Vec2) -> [f32; 3] {
    [to_angle(angles.y).into(), to_angle(-angles.x).into(), 0.0]
}

/// Each angle comes out within half a turn either way.
pub fn rotation_in([pitch, yaw, _]: [f32; 3]) -> Vec2 {
    let radians = |angle: f32| to_radians(angle as i32 as i16);
    Vec2::new(-radians(yaw), radians(pitch))
}
