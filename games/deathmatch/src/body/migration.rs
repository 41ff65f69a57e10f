//! Reads a body from a saved match of format 1 or 2. What it knew and was told is kept; its hands and legs start afresh.

use cunning_core::games::decode_start;
use cunning_core::{Problem, Seed};
use cunning_senses::{Eye, Senses};
use glam::{Vec2, Vec3};

use super::Body;
use super::limits::Limits;
use super::recollection::{Recollection, duration, profile, sound, target};
use crate::rules::Sighting;

/// A place or a direction, and its tick.
type Dated = Option<(Vec3, u32)>;
/// The sighting, when that was, when it was reacted to, and the drift.
type StoredFoe = (Sighting, u32, u32, Vec3);
type StoredRecollection =
    (Vec<StoredFoe>, Vec<(u32, f32)>, Vec<u32>, Dated, Dated, Dated, Option<u32>, Option<u32>, f32);
type StoredHands = (Vec2, u32, Option<(usize, u32, Vec2)>);
type StoredLegs =
    (Option<u32>, Option<usize>, Vec3, Option<Vec3>, (Vec3, u32), Option<(Vec2, u32)>, (f32, u32), u32);

impl Body {
    /// Also returns the bytes that follow it, which start with the tick.
    pub fn migrate(saved: &[u8]) -> Result<(Body, &[u8]), Problem> {
        let ((skill, order, recollection, stream, target, weapon), rest) = decode_start(saved)?;
        let (_, rest): ((Option<usize>, StoredHands, StoredLegs), _) = decode_start(rest)?;
        let recollection = recollect(recollection, decode_start(rest)?.0)?;
        Ok((Body { order, recollection, stream, target, weapon, ..Body::new(skill, Seed(0)) }, rest))
    }
}

fn recollect(stored: StoredRecollection, tick: u32) -> Result<Recollection, Problem> {
    let (foes, wounds, stocked_at, noise, pain, threat, projectile_seen_at, died_at, damage) = stored;
    let (mut senses, profile) = (Senses::default(), profile(&Limits::default()));
    let age = |at: u32| duration(tick.saturating_sub(at));
    if let Some((place, at)) = noise {
        senses.hear(&profile, place.to_array(), sound(place))?;
        senses.look(&profile, age(at), Eye::new(place.to_array(), Vec3::X.to_array()), [], |_, _| false)?;
    }
    for (last, seen_at, _, drift) in foes {
        senses.learn(target(last, seen_at, drift), age(seen_at))?;
    }
    Ok(Recollection {
        senses,
        looked_at: tick,
        wounds,
        stocked_at,
        pain,
        threat,
        projectile_seen_at,
        died_at,
        damage,
    })
}
