//! How a player's box runs, climbs, slides and falls. Navigation is derived by playing out this same code.

use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::figures::{Movement, TICK, Water};
use crate::level::{Effect, FLOOR, Terrain};

const FASTEST: f32 = 3000.0;
/// The gravity that a map's pushes were made for.
const QUAKE_GRAVITY: f32 = 800.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Motion {
    /// Of the feet.
    pub position: Vec3,
    pub velocity: Vec3,
    pub grounded: bool,
}

impl Motion {
    /// Plays a tick. `wish` is at most 1 long. Returns the speed of any landing.
    pub fn advance(&mut self, wish: Vec2, figures: &Movement, terrain: Terrain<'_>) -> Option<f32> {
        self.steer(wish, figures);
        if self.grounded {
            self.walk(figures, terrain);
            return None;
        }
        let pull = figures.gravity * TICK / 2.0;
        self.velocity = (self.velocity - Vec3::Z * pull).clamp_length_max(FASTEST);
        let falling = -self.velocity.z;
        self.slide(terrain);
        self.velocity.z = if self.grounded { 0.0 } else { self.velocity.z - pull };
        self.grounded.then_some(falling)
    }

    /// Plays a tick in deep liquid. `wish` is at most 1 long.
    pub fn swim(&mut self, wish: Vec3, water: &Water, figures: &Movement, terrain: Terrain<'_>) {
        let wanted = wish * water.swim - Vec3::Z * water.sink * (1.0 - 4.0 * wish.z).clamp(0.0, 1.0);
        self.velocity = self.velocity.move_towards(wanted, water.drag * TICK);
        self.grounded &= wanted.z <= 0.0;
        if self.grounded {
            self.velocity.z = 0.0;
            self.walk(figures, terrain);
        } else {
            self.slide(terrain);
        }
    }

    pub fn launch(&mut self, velocity: Vec3) {
        (self.velocity, self.grounded) = (velocity, false);
    }

    /// Goes through a teleporter, or is thrown by a pad.
    pub fn pass(&mut self, effect: Effect, figures: &Movement) {
        match effect {
            Effect::Teleport(spot) => *self = Motion { position: spot.position, ..Motion::default() },
            Effect::Push(velocity) => self.launch(velocity * (figures.gravity / QUAKE_GRAVITY).sqrt()),
            Effect::Throw(apex) => {
                let way = apex - self.position;
                let seconds = (2.0 * way.z.max(16.0) / figures.gravity).sqrt();
                self.launch((way.truncate() / seconds).extend(figures.gravity * seconds));
            }
        }
    }

    fn steer(&mut self, wish: Vec2, figures: &Movement) {
        let flat = self.velocity.truncate();
        let steered = if self.grounded {
            let bent = flat.lerp(wish.normalize_or_zero() * flat.length(), figures.grip * TICK);
            bent.move_towards(wish * figures.run, figures.acceleration * TICK)
        } else {
            let pushed = flat + wish * figures.acceleration * figures.air_control * TICK;
            pushed.clamp_length_max(flat.length().max(figures.run))
        };
        self.velocity = steered.extend(self.velocity.z);
    }

    fn walk(&mut self, figures: &Movement, terrain: Terrain<'_>) {
        let start = *self;
        if self.slide(terrain) {
            let raised = terrain.shove(start.position, start.position + Vec3::Z * figures.step).0;
            let mut stepped = Motion { position: raised, ..start };
            stepped.slide(terrain);
            let progress = |motion: &Motion| (motion.position - start.position).truncate().length_squared();
            if progress(&stepped) > progress(self) + 0.001
                && let Some(position) = terrain.floor_below(stepped.position, figures.step + 1.0)
            {
                *self = Motion { position, ..stepped };
                return;
            }
        }
        // Keeps to the ground on the way down stairs and slopes.
        match terrain.floor_below(self.position, figures.step + 1.0) {
            Some(floor) => self.position = floor,
            None => self.grounded = false,
        }
    }

    /// Moves along whatever is in the way. Returns whether that was a wall.
    fn slide(&mut self, terrain: Terrain<'_>) -> bool {
        let (mut way, mut wall) = (self.velocity * TICK, None::<Vec3>);
        for _ in 0..4 {
            let goal = self.position + way;
            let (reached, met) = terrain.shove(self.position, goal);
            (self.position, way) = (reached, goal - reached);
            let Some(mut normal) = met else { break };
            if normal.z >= FLOOR && (self.grounded || self.velocity.z <= 0.0) {
                // A slope is climbed at full pace.
                way.z = 0.01 - normal.truncate().dot(way.truncate()) / normal.z;
                self.grounded = true;
                continue;
            }
            if self.grounded {
                normal = normal.with_z(0.0).normalize_or(normal);
            }
            let crease = wall.filter(|earlier| earlier.dot(normal) < 0.99);
            let along = |vector: Vec3| {
                let slid = vector - normal * vector.dot(normal).min(0.0) * 1.001;
                match crease.filter(|earlier| slid.dot(*earlier) < 0.0) {
                    Some(earlier) => {
                        vector.project_onto_normalized(earlier.cross(normal).normalize_or_zero())
                    }
                    None => slid,
                }
            };
            (way, self.velocity, wall) = (along(way), along(self.velocity), Some(normal));
        }
        if self.grounded {
            self.velocity.z = 0.0;
        }
        wall.is_some()
    }
}
