//! Looking and shooting, with a person's limits.

use std::f32::consts::{PI, TAU};

use cunning_core::Stream;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::limits::Limits;
use super::recollection::Foe;
use crate::level::{WAIST, Weapon};
use crate::rules::{EYE, Fire, TICK, Trigger, View, ticks};

/// The hand's error is drawn anew this often.
const WOBBLE_SECONDS: f32 = 0.4;
/// However poor the aim, it misses by no more than this: with a shot that hits at once, and with a projectile.
const WORST_MISS: [f32; 2] = [91.0, 250.0];
/// Radians from where the bot thinks that it should aim, within which it fires.
const CLOSE_ENOUGH: f32 = 0.12;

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
pub struct Hands {
    /// Across and up, each from -1 to 1 of the present bound.
    wobble: Vec2,
    wobbles_at: u32,
    /// Who is being followed, since when, and the angles to them a tick ago.
    tracking: Option<(usize, u32, Vec2)>,
}

/// Yaw and pitch.
pub fn angles_of(way: Vec3) -> Vec2 {
    Vec2::new(libm::atan2f(way.y, way.x), libm::atan2f(way.z, way.xy().length()))
}

fn shortest(turn: Vec2) -> Vec2 {
    Vec2::new((turn.x + PI).rem_euclid(TAU) - PI, turn.y)
}

/// One tick's turn: any steady pursuit, and a share of what is left.
fn turn(gap: Vec2, pursuit: Vec2, limits: &Limits) -> Vec2 {
    (pursuit + gap * (limits.bits * TICK * std::f32::consts::LN_2).min(1.0))
        .clamp_length_max(limits.turn * TICK)
}

impl Hands {
    /// The angles after a tick of turning toward a direction.
    pub fn look(&mut self, way: Vec3, view: &View<'_>, limits: &Limits) -> Vec2 {
        let now = Vec2::new(view.me.yaw(), view.me.pitch());
        self.tracking = None;
        // A glance needs no precision, and so is quicker than an aim.
        now + turn(shortest(angles_of(way) - now) * 2.0, Vec2::ZERO, limits)
    }

    /// The angles after a tick of aiming at a foe in sight, and the trigger.
    pub fn aim(
        &mut self,
        foe: &Foe,
        was_hurt: bool,
        lobs_from: f32,
        view: &View<'_>,
        limits: &Limits,
        stream: &mut Stream,
    ) -> (Vec2, Trigger) {
        let View { me, tick, .. } = *view;
        let (toward, distance) = (foe.last.position - me.position()).normalize_and_length();
        let gun = &view.rules.weapons[me.weapon];
        let secondary = me.weapon == Weapon::FlakCannon && distance > lobs_from && gun.secondary.is_some();
        let fire = gun.fire(secondary);
        let mark = mark(foe, fire, view);
        let ideal = angles_of(mark - me.eye());

        let followed = self.tracking.filter(|tracking| tracking.0 == foe.last.seat);
        let since = followed.map_or(tick, |tracking| tracking.1);
        let pursuit = followed.map_or(Vec2::ZERO, |tracking| shortest(ideal - tracking.2));
        self.tracking = Some((foe.last.seat, since, ideal));
        if tick >= self.wobbles_at {
            self.wobble = Vec2::new(stream.between(-1.0, 1.0), stream.between(-0.4, 0.4));
            self.wobbles_at = tick + ticks(WOBBLE_SECONDS);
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
            if was_hurt { 1.3 } else { 1.0 },
            if me.motion.grounded { 1.0 } else { 1.6 - 0.04 * limits.row },
            1.0 + unsettled * if is_instant { 1.25 } else { 0.5 },
        ];
        let bound = error_of(me.weapon) * limits.error * factors.iter().product::<f32>();
        let worst =
            (WORST_MISS[usize::from(!is_instant)] / distance.max(1.0)).clamp(3.8_f32.to_radians(), 0.7);
        let meant = ideal + (self.wobble * bound).clamp_length_max(worst);

        let now = Vec2::new(me.yaw(), me.pitch());
        let angles = now + turn(shortest(meant - now - pursuit), pursuit, limits);
        let is_on = shortest(meant - angles).length().min(shortest(ideal - angles).length()) < CLOSE_ENOUGH;
        let is_ready = tick + 1 >= me.loaded_at.max(me.drawn_at);
        let is_safe = || {
            fire.splash == 0.0
                || distance > fire.splash * 0.4
                    && view
                        .level
                        .walls
                        .is_clear(me.eye(), me.eye() + me.aim * distance.min(fire.splash) * 0.7)
        };
        let trigger = match fire.charge > 0.0 || is_on && is_ready && is_safe() {
            false => Trigger::Released,
            true if secondary => Trigger::Secondary,
            true => Trigger::Primary,
        };
        (angles, trigger)
    }
}

/// The point to shoot at: ahead of a runner, at the feet for a blast, and above for an arc.
fn mark(foe: &Foe, fire: &Fire, view: &View<'_>) -> Vec3 {
    let (eye, feet) = (view.me.eye(), foe.last.position);
    let is_below = foe.last.grounded && feet.z < eye.z - 24.0;
    let part = feet + if fire.splash > 100.0 && is_below { Vec3::Z * 6.0 } else { WAIST };
    let part = if view.level.walls.is_clear(eye, part) { part } else { feet + EYE };
    if fire.speed == 0.0 {
        return part;
    }
    let distance = part.distance(eye);
    let seconds =
        2.0 * distance / (fire.speed + (fire.speed * fire.speed + 2.0 * fire.acceleration * distance).sqrt());
    let fall = if fire.arcs { view.rules.movement.gravity * seconds * seconds / 2.0 } else { 0.0 };
    part + foe.drift.with_z(0.0) * seconds.min(0.7) * 0.7 + Vec3::Z * fall
}
