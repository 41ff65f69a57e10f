//! Taking items, and throwing weapons away.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Deathmatch;
use super::cue::Event;
use super::figures::{Boon, Rules, TICK, ticks};
use super::player::Player;
use crate::level::{Goods, WAIST, Weapon};

/// How far from a player's feet an item is taken: across, and up or down.
const REACH: Vec3 = Vec3::new(34.0, 34.0, 48.0);
const DROPPED_SECONDS: f32 = 20.0;
/// A thrown weapon cannot be taken for this long, so that it gets clear of the thrower.
const FLIGHT_SECONDS: f32 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Dropped {
    pub weapon: Weapon,
    pub ammo: f32,
    pub position: Vec3,
    velocity: Vec3,
    pub at: u32,
}

pub fn is_in_reach(feet: Vec3, item: Vec3) -> bool {
    (item - feet).abs().cmplt(REACH).all()
}

impl Rules {
    /// Seconds until an item is back; 0 for one that stays.
    pub fn respawn_of(&self, goods: Goods) -> f32 {
        let pickups = &self.pickups;
        match goods {
            Goods::Vial => pickups.vial.respawn,
            Goods::HealthPack => pickups.health_pack.respawn,
            Goods::Keg => pickups.keg.respawn,
            Goods::Shield => pickups.shield.respawn,
            Goods::SuperShield => pickups.super_shield.respawn,
            Goods::DoubleDamage => pickups.double_damage.respawn,
            Goods::Weapon(_) if pickups.weapons_stay => 0.0,
            Goods::Weapon(_) | Goods::Ammo(_) => pickups.respawn,
        }
    }
}

impl Player {
    /// What an item would add, in its own unit. A player leaves what adds nothing.
    pub fn gain_from(&self, goods: Goods, rules: &Rules) -> f32 {
        let pickups = &rules.pickups;
        let room = |boon: Boon, held: f32| boon.gives.min(boon.cap - held).max(0.0);
        match goods {
            Goods::Vial => room(pickups.vial, self.health),
            Goods::HealthPack => room(pickups.health_pack, self.health),
            Goods::Keg => room(pickups.keg, self.health),
            Goods::Shield => {
                room(pickups.shield, self.armour.weak).min(pickups.super_shield.cap - self.armour.total())
            }
            Goods::SuperShield => room(pickups.super_shield, self.armour.total()),
            Goods::DoubleDamage => room(pickups.double_damage, 0.0),
            Goods::Weapon(weapon)
                if pickups.weapons_stay && self.usable(rules).any(|held| held == weapon) =>
            {
                0.0
            }
            Goods::Weapon(weapon) => self.room_for(weapon, rules.weapons[weapon].ammo.start, rules),
            Goods::Ammo(ammo) => {
                let held = ammo.feeds().into_iter().filter(|&weapon| self.holds(weapon));
                held.map(|weapon| self.room_for(weapon, rules.weapons[weapon].ammo.pack, rules)).sum()
            }
        }
    }

    fn room_for(&self, weapon: Weapon, rounds: f32, rules: &Rules) -> f32 {
        rounds.min(rules.weapons[weapon].ammo.most - self.ammo_of(weapon)).max(0.0)
    }

    fn load(&mut self, weapon: Weapon, rounds: f32, rules: &Rules) {
        self.ammo[weapon as usize] = Some(self.ammo_of(weapon) + self.room_for(weapon, rounds, rules));
    }

    fn receive(&mut self, goods: Goods, tick: u32, rules: &Rules) -> bool {
        let gain = self.gain_from(goods, rules);
        match goods {
            _ if gain <= 0.0 => return false,
            Goods::Vial | Goods::HealthPack | Goods::Keg => self.health += gain,
            Goods::Shield => self.armour.weak += gain,
            Goods::SuperShield => self.armour.strong += gain,
            Goods::DoubleDamage => self.doubled_until = tick + ticks(gain),
            Goods::Weapon(weapon) => self.load(weapon, gain, rules),
            Goods::Ammo(ammo) => {
                for weapon in ammo.feeds() {
                    if self.holds(weapon) {
                        self.load(weapon, rules.weapons[weapon].ammo.pack, rules);
                    }
                }
            }
        }
        true
    }
}

impl Deathmatch {
    pub(super) fn collect(&mut self, seat: usize) {
        let feet = self.players[seat].position();
        for index in 0..self.level.items.len() {
            let item = self.level.items[index];
            if is_in_reach(feet, item.position)
                && self.restocked_at[index] <= self.tick
                && self.terrain().is_clear(feet + WAIST, item.position + WAIST)
                && self.players[seat].receive(item.goods, self.tick, &self.rules)
            {
                self.restocked_at[index] = self.tick + ticks(self.rules.respawn_of(item.goods));
                self.cue(seat, item.position, Event::Took { item: Some(index) });
            }
        }
        let is_free = |dropped: &Dropped| {
            self.tick > dropped.at + ticks(FLIGHT_SECONDS) && is_in_reach(feet, dropped.position)
        };
        if let Some(index) = self.dropped.iter().position(is_free) {
            let dropped = self.dropped.remove(index);
            self.players[seat].load(dropped.weapon, dropped.ammo, &self.rules);
            self.cue(seat, dropped.position, Event::Took { item: None });
        }
    }

    /// The shield gun is never let go.
    pub(super) fn drop_weapon(&mut self, seat: usize, velocity: Vec3) {
        let player = &mut self.players[seat];
        let (weapon, position) = (player.weapon, player.position() + WAIST);
        if let Some(ammo) = player.ammo[weapon as usize].take_if(|_| weapon != Weapon::ShieldGun) {
            self.dropped.push(Dropped { weapon, ammo, position, velocity, at: self.tick });
        }
    }

    pub(super) fn move_dropped(&mut self) {
        self.dropped.retain(|dropped| self.tick < dropped.at + ticks(DROPPED_SECONDS));
        for dropped in self.dropped.iter_mut().filter(|dropped| dropped.velocity != Vec3::ZERO) {
            dropped.velocity.z -= self.rules.movement.gravity * TICK;
            let way = dropped.velocity * TICK;
            let hit = self.level.with(&self.offsets).sweep(
                dropped.position,
                dropped.position + way,
                Vec3::splat(4.0),
            );
            dropped.position += way * hit.map_or(1.0, |hit| hit.fraction);
            if let Some(hit) = hit {
                dropped.velocity = if hit.normal.z > 0.0 { Vec3::ZERO } else { Vec3::NEG_Z };
            }
        }
    }
}
