//! Projectiles.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Deathmatch;
use super::cue::Event;
use super::figures::{TICK, ticks};
use super::harm::Shot;

/// Past this many in the air, which no shipped weapon comes near, a shot fizzles.
const MOST_PROJECTILES: usize = 2048;
/// What is left of a speed after a bounce.
const BOUNCE: f32 = 0.6;
/// How near a foot must come to a stuck projectile.
const TRIP: f32 = 10.0;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Projectile {
    pub shot: Shot,
    pub secondary: bool,
    pub position: Vec3,
    /// Zero once it has stuck.
    pub velocity: Vec3,
    pub launched_at: u32,
    pub bounced: u32,
}

impl Deathmatch {
    pub(super) fn launch(&mut self, shot: Shot, secondary: bool, position: Vec3, direction: Vec3) {
        let velocity = direction * self.rules.weapons[shot.weapon].fire(secondary).speed;
        if self.projectiles.len() < MOST_PROJECTILES {
            self.projectiles.push(Projectile {
                shot,
                secondary,
                position,
                velocity,
                launched_at: self.tick,
                bounced: 0,
            });
        }
    }

    pub(super) fn fly_projectiles(&mut self) {
        let mut flying = std::mem::take(&mut self.projectiles);
        flying.retain_mut(|projectile| self.fly(projectile));
        flying.append(&mut self.projectiles);
        self.projectiles = flying;
    }

    /// Returns whether it lasts.
    fn fly(&mut self, projectile: &mut Projectile) -> bool {
        let Projectile { shot, position, mut velocity, .. } = *projectile;
        let fire = *self.rules.weapons[shot.weapon].fire(projectile.secondary);
        let is_spent = self.tick - projectile.launched_at >= ticks(fire.life);
        if is_spent && fire.splash == 0.0 {
            return false;
        }
        if is_spent || velocity == Vec3::ZERO {
            let mut others = self
                .players
                .iter()
                .enumerate()
                .filter(|(seat, player)| *seat != shot.by && player.is_alive());
            let goes_off =
                is_spent || others.any(|(_, player)| player.nearest_to(position).distance(position) < TRIP);
            if goes_off {
                self.explode(shot, position, fire.damage, fire.splash, None);
            }
            return !goes_off;
        }

        if fire.acceleration > 0.0 {
            velocity = velocity.normalize()
                * fire.top_speed.max(fire.speed).min(velocity.length() + fire.acceleration * TICK);
        }
        if fire.arcs {
            velocity.z -= self.rules.movement.gravity * TICK;
        }
        let wall = self.terrain().ray(position, position + velocity * TICK);
        let way = velocity * TICK * wall.map_or(1.0, |wall| wall.fraction);
        let victim = self.first_player_on(shot.by, position, way);
        let end = position + way * victim.map_or(1.0, |victim| victim.1);
        (projectile.position, projectile.velocity) = (end, velocity);
        self.shoot_movers(shot.by, position, end - position);

        let outward = match (victim, wall) {
            (None, None) => return true,
            (Some((victim, _)), _) => {
                self.hurt(victim, shot, fire.damage, velocity.normalize_or_zero());
                Vec3::Z
            }
            (None, Some(wall)) if projectile.bounced < fire.bounces => {
                (projectile.velocity, projectile.bounced) =
                    (velocity.reflect(wall.normal) * BOUNCE, projectile.bounced + 1);
                return true;
            }
            (None, Some(wall)) if fire.sticks => {
                (projectile.position, projectile.velocity) = (end + wall.normal, Vec3::ZERO);
                return true;
            }
            (None, Some(wall)) => wall.normal,
        };
        if fire.splash > 0.0 {
            self.explode(shot, end + outward, fire.damage, fire.splash, victim.map(|victim| victim.0));
        } else {
            self.cue(shot.by, end, Event::Burst { weapon: shot.weapon, radius: 0.0 });
        }
        for _ in 0..fire.chunks {
            let direction = self.scatter(outward, 3.0);
            self.launch(shot, false, end + outward, direction);
        }
        false
    }
}
