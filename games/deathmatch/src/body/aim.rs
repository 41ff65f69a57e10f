//! Where a bot means to shoot, which is wrong by as much as its skill allows.

use cunning_core::Stream;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::mouse::shortest;
use super::recollection::Foe;
use crate::level::{WAIST, Weapon};
use crate::rules::{EYE, Fire, Habits, View, ticks};

/// However poor the aim, it misses by no more than this: with a shot that hits at once, and with a projectile.
const WORST_MISS: [f32; 2] = [91.0, 250.0];

/// In radians, for a skill whose error is 1.
pub fn error_of(weapon: Weapon) -> f32 {
    let degrees: f32 = match weapon {
        Weapon::ShockRifle => 3.8,
        Weapon::AssaultRifle => 4.4,
        Weapon::LightningGun => 4.7,
        Weapon::Minigun => 4.9,
        _ => 3.3,
    };
    degrees.to_radians()
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Aim {
    /// Across and up, each from -1 to 1 of the present bound.
    wobble: Vec2,
    wobbles_at: u32,
    /// Who is being followed, since when, and the tick of the last angles to them.
    tracking: Option<(usize, u32, u32, Vec2)>,
}

/// Each is a yaw and a pitch.
pub struct Mark {
    /// Where a shot would hit.
    pub ideal: Vec2,
    /// Where the bot thinks that it would.
    pub meant: Vec2,
    /// How far the ideal has moved in the last tick.
    pub motion: Vec2,
}

/// Yaw and pitch.
pub fn angles_of(way: Vec3) -> Vec2 {
    Vec2::new(libm::atan2f(way.y, way.x), libm::atan2f(way.z, way.xy().length()))
}

/// What it is shooting at, and with what.
pub struct Quarry<'a> {
    pub foe: &'a Foe,
    pub fire: &'a Fire,
    /// Whether the bot has just been hit.
    pub is_shaken: bool,
}

impl Aim {
    pub fn mark(
        &mut self,
        Quarry { foe, fire, is_shaken }: Quarry<'_>,
        view: &View<'_>,
        limits: &Limits,
        habits: &Habits,
        stream: &mut Stream,
    ) -> Mark {
        let View { me, tick, .. } = *view;
        let (toward, distance) = (foe.last.position - me.position()).normalize_and_length();
        let ideal = angles_of(point_to_hit(foe, fire, habits.lead.usual, view) - me.eye());

        let followed = self.tracking.filter(|tracking| tracking.0 == foe.last.seat && tracking.2 + 1 == tick);
        let since = followed.map_or(tick, |tracking| tracking.1);
        let motion = followed.map_or(Vec2::ZERO, |tracking| shortest(ideal - tracking.3));
        self.tracking = Some((foe.last.seat, since, tick, ideal));
        if tick >= self.wobbles_at {
            self.wobble = Vec2::new(stream.between(-1.0, 1.0), stream.between(-0.4, 0.4));
            self.wobbles_at = tick + ticks(habits.aim_error_lasts.draw(stream));
        }

        let is_instant = fire.speed == 0.0;
        let crossing = foe.last.velocity.reject_from_normalized(toward).length() / distance.max(1.0);
        let unsettled = 1.0 - ((tick - since) as f32 / limits.settling.max(1) as f32).min(1.0);
        let factors = [
            if foe.last.velocity.length() < 20.0 {
                0.9 - 0.1 * limits.row
            } else {
                (1.0 + crossing).min(5.0)
            },
            if is_shaken { 1.3 } else { 1.0 },
            if me.motion.grounded { 1.0 } else { 1.6 - 0.04 * limits.row },
            1.0 + unsettled * if is_instant { 1.25 } else { 0.5 },
        ];
        let bound = error_of(me.weapon) * limits.error * factors.iter().product::<f32>();
        let worst =
            (WORST_MISS[usize::from(!is_instant)] / distance.max(1.0)).clamp(3.8_f32.to_radians(), 0.7);
        let error = (self.wobble * bound).clamp_length_max(worst) * habits.aim_error.usual;
        Mark { ideal, meant: ideal + error, motion }
    }
}

/// Ahead of a runner, at the feet for a blast, and above for an arc.
fn point_to_hit(foe: &Foe, fire: &Fire, lead: f32, view: &View<'_>) -> Vec3 {
    let (eye, feet) = (view.me.eye(), foe.last.position);
    let is_below = foe.last.grounded && feet.z < eye.z - 24.0;
    let part = feet + if fire.splash > 100.0 && is_below { Vec3::Z * 6.0 } else { WAIST };
    let part = if view.open_share(part - eye) == 1.0 { part } else { feet + EYE };
    if fire.speed == 0.0 {
        return part;
    }
    let distance = part.distance(eye);
    let seconds =
        2.0 * distance / (fire.speed + (fire.speed * fire.speed + 2.0 * fire.acceleration * distance).sqrt());
    let fall = if fire.arcs { view.rules.movement.gravity * seconds * seconds / 2.0 } else { 0.0 };
    part + foe.drift.with_z(0.0) * seconds.min(0.7) * lead + Vec3::Z * fall
}
