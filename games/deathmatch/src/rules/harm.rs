//! Damage, death and the return from it.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Deathmatch;
use super::cue::Event;
use super::figures::ticks;
use super::player::{Blow, Player};
use crate::level::{Spot, WAIST, Weapon};

/// For this long after a hit, a death by lava or a fall is the attacker's frag.
const CREDIT_SECONDS: f32 = 3.0;
/// A spawn point is passed over while an enemy is this near, if there is another.
const ELBOW_ROOM: f32 = 400.0;
/// A blow of this much lifts its victim off the ground.
const HEAVY: f32 = 35.0;
const FEED_LENGTH: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Shot {
    pub by: usize,
    pub weapon: Weapon,
    /// 2 under double damage.
    pub power: f32,
}

impl Deathmatch {
    /// `direction` is the way that the blow travels.
    pub(super) fn hurt(&mut self, seat: usize, shot: Shot, damage: f32, direction: Vec3) {
        let (rules, player) = (&self.rules, &mut self.players[seat]);
        let (at, push) = (player.position() + WAIST, direction * damage * rules.player.knockback);
        let mut damage = damage * shot.power * if seat == shot.by { rules.player.self_damage } else { 1.0 };
        if player.guarding && player.aim.dot(direction) < 0.0 {
            let stopped = damage.min(player.ammo_of(player.weapon));
            player.ammo[player.weapon as usize] = Some(player.ammo_of(player.weapon) - stopped);
            damage -= stopped;
        }
        if damage <= 0.0 || self.tick < player.protected_until {
            return self.cue(seat, at, Event::Parried { by: shot.by });
        }

        if player.motion.grounded && damage < HEAVY {
            player.motion.velocity += push.with_z(0.0);
        } else {
            player.motion.launch(player.motion.velocity + push.with_z(push.z.max(push.length() * 0.3)));
        }
        if player.health > 0.0 {
            player.last_blow = Some(Blow { by: shot.by, weapon: Some(shot.weapon), tick: self.tick });
        }
        player.health -= player.armour.absorb(damage, &rules.armour);
        self.cue(seat, at, Event::Hurt { by: shot.by, damage, from: (-direction).into() });
    }

    /// Harm from the level itself, which no armour stops.
    pub(super) fn suffer(&mut self, seat: usize, damage: f32) {
        let player = &mut self.players[seat];
        player.health -= damage;
        let lately = player.last_blow.filter(|blow| self.tick - blow.tick < ticks(CREDIT_SECONDS));
        player.last_blow = lately.map(|blow| Blow { weapon: None, ..blow });
        let at = player.position();
        self.cue(seat, at, Event::Hurt { by: seat, damage, from: [0.0; 3] });
    }

    /// `spared` took the hit itself.
    pub(super) fn explode(&mut self, shot: Shot, at: Vec3, damage: f32, radius: f32, spared: Option<usize>) {
        self.cue(shot.by, at, Event::Burst { weapon: shot.weapon, radius });
        for seat in (0..self.players.len()).filter(|&seat| Some(seat) != spared) {
            let player = &self.players[seat];
            let (share, middle) =
                (1.0 - player.nearest_to(at).distance(at) / radius, player.position() + WAIST);
            let is_exposed = || [middle, player.eye()].iter().any(|&part| self.terrain().is_clear(at, part));
            if player.is_alive() && share > 0.0 && is_exposed() {
                self.hurt(seat, shot, damage * share, (middle - at).normalize_or(Vec3::Z));
            }
        }
    }

    /// Deaths are settled after every shot of the tick, so that no seat is quicker on the draw than another.
    pub(super) fn settle_deaths(&mut self) {
        for seat in 0..self.players.len() {
            let player = &mut self.players[seat];
            match player.died_at {
                None if player.health <= 0.0 => {
                    (player.died_at, player.health, player.guarding) = (Some(self.tick), 0.0, false);
                    let (by, weapon) = player.last_blow.map_or((seat, None), |blow| (blow.by, blow.weapon));
                    let at = player.position();
                    self.scores[seat].deaths += 1;
                    self.scores[by].frags += if by == seat { -1 } else { 1 };
                    self.tally.suicides += u32::from(by == seat);
                    self.drop_weapon(seat, Vec3::Z * 120.0);
                    self.cue(seat, at, Event::Died { by, weapon });
                    self.feed.truncate(FEED_LENGTH - 1);
                    self.cues.back().into_iter().for_each(|&cue| self.feed.push_front(cue));
                }
                Some(died_at) if self.tick >= died_at + ticks(self.rules.player.respawn) => {
                    self.respawn(seat)
                }
                _ => {}
            }
        }
    }

    pub(super) fn respawn(&mut self, seat: usize) {
        let others =
            || self.players.iter().enumerate().filter(|(other, player)| *other != seat && player.is_alive());
        let room = |spot: &Spot| {
            others().map(|(_, other)| other.position().distance(spot.position)).fold(ELBOW_ROOM, f32::min)
        };
        let most = self.level.spawns.iter().map(room).fold(0.0, f32::max);
        let roomy: Vec<Spot> = self.level.spawns.iter().copied().filter(|spot| room(spot) == most).collect();
        let spot = roomy[self.stream.below(roomy.len())];
        self.players[seat] = Player::spawn(spot, self.players[seat].controls, self.tick, &self.rules);
        self.cue(seat, spot.position, Event::Spawned {});
    }
}
