//! Reads a body from a saved match of format 1 or 2. What it knew and was told is kept; its hands and legs start afresh.

use cunning_core::games::decode_start;
use cunning_core::{Problem, Seed};
use glam::{Vec2, Vec3};

use super::Body;

type StoredHands = (Vec2, u32, Option<(usize, u32, Vec2)>);
type StoredLegs =
    (Option<u32>, Option<usize>, Vec3, Option<Vec3>, (Vec3, u32), Option<(Vec2, u32)>, (f32, u32), u32);

impl Body {
    /// Also returns the bytes that follow it.
    pub fn migrate(saved: &[u8]) -> Result<(Body, &[u8]), Problem> {
        let ((skill, order, recollection, stream, target, weapon), rest) = decode_start(saved)?;
        let (_, rest): ((Option<usize>, StoredHands, StoredLegs), _) = decode_start(rest)?;
        Ok((Body { order, recollection, stream, target, weapon, ..Body::new(skill, Seed(0)) }, rest))
    }
}
