//! Following routes, and footwork in a fight.

use std::f32::consts::TAU;

use cunning_core::Stream;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

use super::machines::{Chore, Errand};
use super::stride::Stride;
use crate::nav::{Atlas, Way};
use crate::rules::{Habits, Legs as Spring, TICK, Trigger, View, ticks};

/// After this many ticks within a few steps of one spot, the bot tries something else.
const PATIENCE: u32 = 36;
const FEW_STEPS: f32 = 30.0;
/// A sidestep keeps its direction for this many ticks before the ground is checked again.
const STEP_TICKS: u32 = 4;
/// How far ahead the ground must be sound: to go on with a sidestep, to begin one, and for a dodge.
const STEP_ROOM: f32 = 48.0;
const TURN_ROOM: f32 = 112.0;
const DODGE_ROOM: f32 = 256.0;
/// It waits for a door or a lift for this many ticks before it tries something else.
const LONGEST_WAIT: u32 = 600;
/// How far ahead it looks for an edge that its keys are taking it over.
const BRAKING_ROOM: f32 = 48.0;
/// So many links ahead, a swimmer sees that it will have to come up.
const BREATH: usize = 40;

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
    /// With no enemy about, it stops for a moment from the first tick to the second.
    pause: (u32, u32),
    errand: Errand,
    waiting_since: Option<u32>,
}

/// What the legs are given.
pub struct Ground<'a> {
    pub view: &'a View<'a>,
    pub atlas: &'a Atlas,
    pub habits: &'a Habits,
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

/// Whether a few steps this way reach an edge or a gate.
pub fn is_risky(direction: Vec2, view: &View<'_>, atlas: &Atlas) -> bool {
    let (mesh, feet) = (&atlas.mesh, view.me.position());
    (0..=(BRAKING_ROOM / mesh.spacing).ceil() as usize)
        .map_while(|steps| {
            mesh.under(feet + direction.extend(0.0) * mesh.spacing * steps as f32, 2.0 * mesh.spacing)
        })
        .any(|index| mesh.place(index).is_edge || mesh.place(index).is_gate)
}

/// Bends a flight so that it ends at a point.
pub fn steer_in_the_air(landing: Vec3, view: &View<'_>) -> Stride {
    let motion = view.me.motion;
    let (way, gravity, rise) = (landing - motion.position, view.rules.movement.gravity, motion.velocity.z);
    let seconds = (rise + (rise * rise - 2.0 * gravity * way.z).max(0.0).sqrt()) / gravity;
    let needed = way.xy() / seconds.max(0.1) - motion.velocity.xy();
    let is_near_enough = needed.length() * seconds < 12.0 && needed.length() < 100.0;
    if is_near_enough { Stride::easy(Vec2::ZERO) } else { Stride::exact(needed.normalize_or_zero()) }
}

/// How much it wants to get nearer an enemy, where 1 is as much as it sidesteps; and how much it then does.
pub fn closing(distance: f32, range: f32, habits: &Habits, view: &View<'_>) -> (f32, f32) {
    let closing = ((distance - range) / 120.0).clamp(-1.0, 1.5);
    // People who are shooting press on less, and tend to back away.
    let Habits { closes_in, gives_ground, .. } = habits;
    let is_shooting = view.me.controls.trigger != Trigger::Released && range > 0.0;
    (closing, if is_shooting { closing.min(closing * closes_in.usual) - gives_ground.usual } else { closing })
}

impl Legs {
    pub fn locate(&mut self, view: &View<'_>, atlas: &Atlas) {
        let (mesh, feet) = (&atlas.mesh, view.me.position());
        self.place =
            mesh.under(feet, 20.0).or_else(|| mesh.nearest(feet, 1)).or_else(|| mesh.nearest(feet, 8));
    }

    /// What must be done before any route or fight: finishing a flight, or getting free.
    pub fn reflex(&mut self, ground: &mut Ground<'_>) -> Option<Stride> {
        let View { me, tick, level, .. } = *ground.view;
        let motion = me.motion;
        if motion.position.distance(self.stall.0) > FEW_STEPS {
            self.stall = (motion.position, tick);
        } else if tick > self.stall.1 + PATIENCE {
            let mut ways: [Vec2; 4] =
                std::array::from_fn(|_| Vec2::from_angle(ground.stream.between(0.0, TAU)));
            ways.sort_by_key(|&way| !ground.is_sound(way, STEP_ROOM));
            (self.stall.1, self.committed) = (tick, Some((ways[0], tick + 14)));
        }
        if let Some(landing) = self.landing.filter(|_| !motion.grounded && !level.is_deep_at(motion.position))
        {
            return Some(steer_in_the_air(landing, ground.view));
        }
        self.landing = None;

        let place = self.place.map(|place| ground.atlas.mesh.place(place).position);
        let is_lost = place
            .is_none_or(|place| place.xy().distance(motion.position.xy()) > 2.0 * ground.atlas.mesh.spacing);
        if is_lost && (motion.grounded || level.liquid_at(motion.position).is_some()) {
            let shore = place.unwrap_or(level.spawns[0].position);
            let way = self.kept_direction(tick).unwrap_or((shore - motion.position).xy().normalize_or_zero());
            return Some(Stride::exact(way).jumping_if(shore.z > motion.position.z + 18.0));
        }
        self.kept_direction(tick).map(Stride::easy)
    }

    /// Whether it is taking one of the short stops that people make.
    pub fn pauses(&mut self, ground: &mut Ground<'_>) -> bool {
        let tick = ground.view.tick;
        if tick >= self.pause.1 {
            let start =
                tick + ticks(ground.habits.stop_every.draw(ground.stream) * ground.stream.between(0.0, 2.0));
            self.pause = (start, start + ticks(ground.habits.stop_lasts.draw(ground.stream)));
        }
        if tick >= self.pause.0 {
            self.stay(tick);
        }
        tick >= self.pause.0
    }

    /// Notes that it is keeping still on purpose, and is not stuck.
    pub fn stay(&mut self, tick: u32) {
        self.stall.1 = tick;
    }

    fn kept_direction(&self, tick: u32) -> Option<Vec2> {
        self.committed.filter(|&(_, until)| tick < until).map(|committed| committed.0)
    }

    /// A step toward its destination, by way of any switch, lift or water.
    pub fn travel(&mut self, ground: &Ground<'_>) -> Stride {
        let Ground { view, atlas, .. } = *ground;
        let Some((here, mut destination)) = self.place.zip(self.destination) else {
            return Stride::default();
        };
        let chore =
            (!view.level.movers.is_empty()).then(|| self.errand.chore(here, destination, view, atlas));
        let standing = match chore.flatten() {
            Some(Chore::Wait(stride)) => Some(stride),
            Some(Chore::Shoot(mark)) => Some(Stride { mark: Some(mark), ..Stride::exact(Vec2::ZERO) }),
            Some(Chore::Detour(landmark)) => {
                destination = landmark;
                None
            }
            None => None,
        };
        self.waiting_since = standing.map(|_| self.waiting_since.unwrap_or(view.tick));
        if self.waiting_since.is_some_and(|since| view.tick < since + LONGEST_WAIT) {
            self.stay(view.tick);
        }
        let stride = standing.unwrap_or_else(|| self.follow(here, destination, ground));
        let feet = view.me.position();
        if view.level.liquid_at(feet).is_none() {
            return stride;
        }
        let next_climb = atlas.route(here, destination).take(BREATH).find(|link| link.way != Way::Walk);
        let ledge =
            next_climb.filter(|link| link.way == Way::Swim).map(|link| atlas.mesh.place(link.to).position);
        if ledge.is_some_and(|ledge| feet.z < ledge.z + 8.0) { stride.jumping_if(true) } else { stride }
    }

    /// A step along the route. It cuts corners only as far as there is room.
    fn follow(&mut self, here: u32, destination: usize, ground: &Ground<'_>) -> Stride {
        let (atlas, motion) = (ground.atlas, ground.view.me.motion);
        let start = atlas.mesh.place(here);
        let reach = if start.perilous { 1 } else { 2 + start.clearance as usize };
        let (mut toward, mut pace) =
            (atlas.landmarks.get(destination).map_or(start.position, |it| it.position), 1.0);
        // The eyes lead the feet round a corner.
        if ground.view.tick.is_multiple_of(STEP_TICKS) || self.ahead == Vec3::ZERO {
            let links = (ground.habits.look_ahead.usual / atlas.mesh.spacing).ceil() as usize;
            let walks = atlas.route(here, destination).take_while(|link| link.way != Way::Teleport);
            self.ahead = walks.take(links).last().map_or(toward, |link| atlas.mesh.place(link.to).position);
        }
        for (steps, link) in atlas.route(here, destination).take(reach.max(4)).enumerate() {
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
                    return Stride::exact(direction).jumping_if((is_steady || is_a_hop) && motion.grounded);
                }
                Way::Drop if steps == 0 => {
                    self.landing = Some(next.position);
                    return Stride::exact(direction * 0.55);
                }
                Way::Swim if steps == 0 => return Stride::exact(direction),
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
                self.landing = Some(next.position).filter(|_| {
                    steps <= 2 && matches!(link.way, Way::Jump | Way::Drop | Way::Pad) && motion.grounded
                });
                pace = match link.way {
                    Way::Jump if steps <= 1 => 0.3,
                    Way::Jump | Way::Drop if steps <= 3 => 0.6,
                    _ => pace,
                };
                break;
            }
            // A corner that is cut may hide a step that is too high.
            let is_in_stride =
                steps < reach && next.position.z - motion.position.z <= ground.view.rules.movement.step;
            toward = if steps == 0 || is_in_stride { next.position } else { toward };
            pace = if next.perilous && steps < 3 { 0.7 } else { pace };
        }
        Stride {
            is_exact: pace < 1.0,
            ..Stride::easy((toward - motion.position).xy().normalize_or_zero() * pace)
        }
    }

    /// Circles an enemy at a range. `None` where the ground does not allow it, and the route must do.
    pub fn circle(&mut self, enemy: Vec3, range: f32, ground: &mut Ground<'_>) -> Option<Stride> {
        let View { me, tick, .. } = *ground.view;
        let (toward, distance) = (enemy - me.position()).xy().normalize_and_length();
        let (closing, pressing) = closing(distance, range, ground.habits, ground.view);
        let is_out_of_reach = (enemy.z - me.position().z).abs() > 64.0 || !ground.is_sound(toward, STEP_ROOM);
        if tick < self.cramped_until {
            return None;
        }
        let is_due = tick >= self.circling.1;
        let side = if (self.circling.0 > 0.0) == is_due { -1.0 } else { 1.0 };
        let room = if is_due { TURN_ROOM } else { STEP_ROOM };
        let tries = [
            (pressing, side, room),
            (0.0, side, room),
            (pressing, -side, TURN_ROOM),
            (0.0, -side, TURN_ROOM),
        ];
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
            self.circling = (side, tick + ticks(ground.habits.circling.draw(ground.stream)));
        }
        self.committed = Some((way, tick + STEP_TICKS));
        let has_a_whim = ground.stream.chance((ground.habits.dodges.usual * STEP_TICKS as f32 * TICK).into());
        Some(has_a_whim.then(|| dodge(way, ground)).flatten().unwrap_or(Stride::easy(way)))
    }
}

pub fn dodge(way: Vec2, ground: &Ground<'_>) -> Option<Stride> {
    let me = ground.view.me;
    let is_able = me.motion.grounded && me.may_dodge_at.is_some_and(|at| at <= ground.view.tick);
    (is_able && ground.is_sound(way, DODGE_ROOM))
        .then_some(Stride { spring: Spring::Dodge, ..Stride::exact(way) })
}
