//! Following routes, and footwork in a fight.

use std::f32::consts::TAU;

use cunning_core::Stream;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use crate::nav::{Atlas, Way};
use crate::rules::{Legs as Spring, TICK, View, ticks};

/// After this many ticks within a few steps of one spot, the bot tries something else.
const PATIENCE: u32 = 36;
const FEW_STEPS: f32 = 30.0;
/// A sidestep keeps its direction for this many ticks before the ground is checked again.
const STEP_TICKS: u32 = 4;
/// How far ahead the ground must be sound: to go on with a sidestep, to begin one, and for a dodge.
const STEP_ROOM: f32 = 48.0;
const TURN_ROOM: f32 = 112.0;
const DODGE_ROOM: f32 = 256.0;
/// Dodges a second, in a fight, that nothing prompted.
const WHIMS: f32 = 0.3;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Legs {
    pub place: Option<u32>,
    /// A landmark.
    pub destination: Option<usize>,
    /// Where the route leads next, for the eyes.
    pub ahead: Vec3,
    /// Where a jump, drop or flight should end.
    landing: Option<Vec3>,
    /// A spot that it has not got away from, and since when.
    stall: (Vec3, u32),
    /// A direction that is kept until a tick, whatever the route says.
    committed: Option<(Vec2, u32)>,
    /// 1 or -1, and the tick at which it changes.
    circling: (f32, u32),
    /// With no room to circle, it keeps to its route until this tick, and so does not dither.
    cramped_until: u32,
}

/// The way to go, at most 1 long, and any leap.
pub type Stride = (Vec2, Spring);

/// What the legs are given.
pub struct Ground<'a> {
    pub view: &'a View<'a>,
    pub atlas: &'a Atlas,
    pub stream: &'a mut Stream,
}

impl Ground<'_> {
    /// Whether a run this way meets no wall, edge or gate.
    fn is_sound(&self, direction: Vec2, room: f32) -> bool {
        let (mesh, mut at) = (&self.atlas.mesh, self.view.me.position());
        (0..(room / mesh.spacing).ceil() as usize).all(|_| {
            at += direction.extend(0.0) * mesh.spacing;
            let place = mesh.under(at, 2.0 * mesh.spacing).map(|index| mesh.place(index));
            place
                .inspect(|place| at.z = place.position.z)
                .is_some_and(|place| !place.perilous && !place.is_gate)
        })
    }
}

impl Legs {
    pub fn locate(&mut self, view: &View<'_>, atlas: &Atlas) {
        let (mesh, feet) = (&atlas.mesh, view.me.position());
        self.place =
            mesh.under(feet, 20.0).or_else(|| mesh.nearest(feet, 1)).or_else(|| mesh.nearest(feet, 8));
    }

    /// What must be done before any route or fight: finishing a flight, or getting free.
    pub fn reflex(&mut self, ground: &mut Ground<'_>) -> Option<Stride> {
        let View { me, tick, rules, .. } = *ground.view;
        let motion = me.motion;
        if motion.position.distance(self.stall.0) > FEW_STEPS {
            self.stall = (motion.position, tick);
        } else if tick > self.stall.1 + PATIENCE {
            let mut ways: [Vec2; 4] =
                std::array::from_fn(|_| Vec2::from_angle(ground.stream.between(0.0, TAU)));
            ways.sort_by_key(|&way| !ground.is_sound(way, STEP_ROOM));
            (self.stall.1, self.committed) = (tick, Some((ways[0], tick + 14)));
        }
        if let Some(landing) = self.landing.filter(|_| !motion.grounded) {
            let (way, gravity) = (landing - motion.position, rules.movement.gravity);
            let rise = motion.velocity.z;
            let seconds = (rise + (rise * rise - 2.0 * gravity * way.z).max(0.0).sqrt()) / gravity;
            let needed = way.xy() / seconds.max(0.1) - motion.velocity.xy();
            return Some(((needed / 30.0).clamp_length_max(1.0), Spring::Run));
        }
        self.landing = None;

        let place = self.place.map(|place| ground.atlas.mesh.place(place).position);
        let is_lost = place
            .is_none_or(|place| place.xy().distance(motion.position.xy()) > 2.0 * ground.atlas.mesh.spacing);
        if is_lost && (motion.grounded || ground.view.level.liquid_at(motion.position).is_some()) {
            let shore = place.unwrap_or(ground.view.level.spawns[0].position);
            let way = self.kept_direction(tick).unwrap_or((shore - motion.position).xy().normalize_or_zero());
            return Some((
                way,
                if tick % 2 == 0 && shore.z > motion.position.z + 18.0 { Spring::Jump } else { Spring::Run },
            ));
        }
        self.kept_direction(tick).map(|way| (way, Spring::Run))
    }

    fn kept_direction(&self, tick: u32) -> Option<Vec2> {
        self.committed.filter(|&(_, until)| tick < until).map(|committed| committed.0)
    }

    /// A step along the route. It cuts corners only as far as there is room.
    pub fn follow(&mut self, ground: &Ground<'_>) -> Stride {
        let (atlas, motion) = (ground.atlas, ground.view.me.motion);
        let Some((here, destination)) = self.place.zip(self.destination) else {
            return (Vec2::ZERO, Spring::Run);
        };
        let start = atlas.mesh.place(here);
        let reach = if start.perilous { 1 } else { 2 + start.clearance as usize };
        let (mut toward, mut pace) =
            (atlas.landmarks.get(destination).map_or(start.position, |it| it.position), 1.0);
        self.ahead = toward;
        for (steps, link) in atlas.route(here, destination).take(8).enumerate() {
            let next = atlas.mesh.place(link.to);
            let direction = (next.position - motion.position).xy().normalize_or_zero();
            match link.way {
                Way::Walk => {}
                Way::Jump if steps == 0 => {
                    let is_a_hop =
                        next.position.xy().distance(start.position.xy()) < 2.0 * atlas.mesh.spacing;
                    let is_steady = motion.velocity.xy().dot(direction) > -20.0
                        && motion.velocity.xy().perp_dot(direction).abs() < 90.0;
                    self.landing = Some(next.position);
                    return (
                        direction,
                        if (is_steady || is_a_hop) && motion.grounded { Spring::Jump } else { Spring::Run },
                    );
                }
                Way::Drop if steps == 0 => {
                    self.landing = Some(next.position);
                    return (direction * 0.55, Spring::Run);
                }
                // The trigger has not been touched yet, so on toward its middle.
                _ if steps == 0 => {
                    toward = ground
                        .view
                        .level
                        .gate_at(start.position)
                        .map_or(start.position, |gate| gate.brush.low.midpoint(gate.brush.high))
                }
                _ => {}
            }
            if link.way != Way::Walk {
                self.landing = Some(next.position)
                    .filter(|_| steps <= 2 && link.way != Way::Teleport && motion.grounded);
                pace = match link.way {
                    Way::Jump if steps <= 1 => 0.3,
                    Way::Jump | Way::Drop if steps <= 3 => 0.6,
                    _ => pace,
                };
                break;
            }
            self.ahead = next.position;
            // A corner that is cut may hide a step that is too high.
            let is_in_stride =
                steps < reach && next.position.z - motion.position.z <= ground.view.rules.movement.step;
            toward = if steps == 0 || is_in_stride { next.position } else { toward };
            pace = if next.perilous && steps < 3 { 0.7 } else { pace };
        }
        ((toward - motion.position).xy().normalize_or_zero() * pace, Spring::Run)
    }

    /// Circles an enemy at a range. `None` where the ground does not allow it, and the route must do.
    pub fn circle(&mut self, enemy: Vec3, range: f32, ground: &mut Ground<'_>) -> Option<Stride> {
        let View { me, tick, .. } = *ground.view;
        let (toward, distance) = (enemy - me.position()).xy().normalize_and_length();
        let closing = ((distance - range) / 120.0).clamp(-1.0, 1.5);
        let is_out_of_reach = (enemy.z - me.position().z).abs() > 64.0 || !ground.is_sound(toward, STEP_ROOM);
        if tick < self.cramped_until {
            return None;
        }
        let is_due = tick >= self.circling.1;
        let side = if (self.circling.0 > 0.0) == is_due { -1.0 } else { 1.0 };
        let room = if is_due { TURN_ROOM } else { STEP_ROOM };
        let tries =
            [(closing, side, room), (0.0, side, room), (closing, -side, TURN_ROOM), (0.0, -side, TURN_ROOM)];
        let found = tries.into_iter().filter(|_| closing <= 1.0 || !is_out_of_reach).find_map(
            |(closing, side, room)| {
                let way = (toward * closing + toward.perp() * side).normalize_or_zero();
                ground.is_sound(way, room).then_some((way, side))
            },
        );
        let Some((way, side)) = found else {
            self.cramped_until = tick + ticks(0.6);
            return None;
        };
        if is_due || side != self.circling.0 {
            self.circling = (side, tick + ticks(ground.stream.between(0.45, 1.3)));
        }
        self.committed = Some((way, tick + STEP_TICKS));
        let has_a_whim = ground.stream.chance((WHIMS * STEP_TICKS as f32 * TICK).into());
        Some(has_a_whim.then(|| dodge(way, ground)).flatten().unwrap_or((way, Spring::Run)))
    }
}

pub fn dodge(way: Vec2, ground: &Ground<'_>) -> Option<Stride> {
    let me = ground.view.me;
    let is_able = me.motion.grounded && me.may_dodge_at.is_some_and(|at| at <= ground.view.tick);
    (is_able && ground.is_sound(way, DODGE_ROOM)).then_some((way, Spring::Dodge))
}
