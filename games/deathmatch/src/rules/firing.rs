//! Changing weapons, pulling triggers, and the shots that hit at once.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};

use super::Deathmatch;
use super::action::Trigger;
use super::cue::Event;
use super::figures::{Fire, TICK, ticks};
use super::harm::Shot;
use super::player::crosses;
use crate::level::Weapon;

/// From the feet.
const NECK: f32 = 45.0;
/// Half the size of a shock ball, to a beam.
const BALL: Vec3 = Vec3::splat(18.0);

impl Deathmatch {
    pub(super) fn handle_weapon(&mut self, seat: usize) {
        let (rules, player) = (&self.rules, &mut self.players[seat]);
        let can_fire = |weapon| player.usable(rules).any(|usable| usable == weapon);
        let spare = || player.usable(rules).last().filter(|_| !can_fire(player.weapon));
        let wanted = player.controls.weapon.filter(|&weapon| can_fire(weapon)).or_else(spare);
        if let Some(weapon) = wanted.filter(|&weapon| weapon != player.weapon) {
            (player.weapon, player.drawn_at, player.charge) =
                (weapon, self.tick + ticks(rules.handling.switch), 0.0);
        }

        let (weapon, trigger) = (player.weapon, player.controls.trigger);
        let gun = &rules.weapons[weapon];
        let secondary = trigger == Trigger::Secondary && gun.secondary.is_some();
        let (fire, is_pulled) = (*gun.fire(secondary), trigger == Trigger::Primary || secondary);
        let is_ready = self.tick >= player.drawn_at.max(player.loaded_at);
        player.guarding = is_ready && is_pulled && fire.guards && player.ammo_of(weapon) > 0.0;
        if let Some(energy) =
            player.ammo[Weapon::ShieldGun as usize].as_mut().filter(|_| !(is_pulled && fire.guards))
        {
            *energy = rules.weapons[Weapon::ShieldGun]
                .ammo
                .most
                .min(*energy + rules.handling.guard_recharge * TICK);
        }
        if !is_ready || fire.guards || player.ammo_of(weapon) < fire.cost {
            return;
        }

        // A charge goes off when it is let go, or by itself once there is someone to hit.
        let goes_off = if fire.charge > 0.0 && is_pulled {
            player.charge = fire.charge.min(player.charge + TICK);
            let (eye, way) = (player.eye(), player.aim * fire.range);
            self.first_player_on(seat, eye, way).is_some()
        } else {
            is_pulled || player.charge > 0.0
        };
        if goes_off {
            self.discharge(seat, &fire, secondary);
        }
    }

    fn discharge(&mut self, seat: usize, fire: &Fire, secondary: bool) {
        let (handling, player) = (&self.rules.handling, &mut self.players[seat]);
        let (weapon, eye, aim) = (player.weapon, player.eye(), player.aim);
        if self.tick - player.fired_at > ticks(handling.spread_rest) {
            player.burst = 0;
        }
        let grown = fire.first_spread.map(|first| first + handling.spread_growth * player.burst as f32);
        let spread = grown.map_or(fire.spread, |grown| grown.min(fire.spread));
        let charged = if fire.charge > 0.0 { player.charge / fire.charge } else { 0.0 };
        let shot = Shot { by: seat, weapon, power: if self.tick < player.doubled_until { 2.0 } else { 1.0 } };

        player.ammo[weapon as usize] = Some(player.ammo_of(weapon) - fire.cost);
        (player.fired_at, player.loaded_at) = (self.tick, self.tick + ticks(fire.interval));
        (player.burst, player.charge, player.protected_until) = (player.burst + 1, 0.0, 0);
        self.cue(seat, eye, Event::Fired { weapon, secondary });
        for _ in 0..fire.pellets {
            let direction = self.scatter(aim, spread);
            if fire.speed > 0.0 {
                self.launch(shot, secondary, eye, direction);
            } else {
                let damage = fire.damage + (fire.charged_damage - fire.damage) * charged;
                self.strike(shot, &Fire { damage, ..*fire }, eye, direction);
            }
        }
    }

    pub(super) fn scatter(&mut self, aim: Vec3, spread: f32) -> Vec3 {
        if spread == 0.0 {
            return aim;
        }
        let offset = Vec2::from_angle(self.stream.between(0.0, TAU)) * self.stream.between(0.0, spread);
        let (across, up) = aim.any_orthonormal_pair();
        (aim + across * offset.x + up * offset.y).normalize()
    }

    /// The nearest living player along a way, other than one, and the share of the way to them.
    pub(super) fn first_player_on(&self, except: usize, from: Vec3, way: Vec3) -> Option<(usize, f32)> {
        let others =
            self.players.iter().enumerate().filter(|(seat, player)| *seat != except && player.is_alive());
        others
            .filter_map(|(seat, player)| Some((seat, player.is_crossed(from, way)?)))
            .min_by(|a, b| a.1.total_cmp(&b.1))
    }

    fn strike(&mut self, shot: Shot, fire: &Fire, from: Vec3, direction: Vec3) {
        let mut way = direction * fire.range;
        way *= self.terrain().ray(from, from + way).map_or(1.0, |hit| hit.fraction);
        let victim = self.first_player_on(shot.by, from, way);
        way *= victim.map_or(1.0, |victim| victim.1);

        self.shoot_movers(shot.by, from, way);

        let is_a_beam = shot.weapon == Weapon::ShockRifle;
        let ball = self.projectiles.iter().position(|ball| {
            is_a_beam
                && ball.shot.weapon == Weapon::ShockRifle
                && crosses(ball.position, BALL, from, way).is_some()
        });
        let ball = ball.map(|ball| self.projectiles.remove(ball).position);
        let end = ball.unwrap_or(from + way);
        self.cue(shot.by, from, Event::Traced { weapon: shot.weapon, to: end.into() });

        if ball.is_some() {
            let (combo, player) = (self.rules.handling.combo, &mut self.players[shot.by]);
            player.ammo[shot.weapon as usize] = Some((player.ammo_of(shot.weapon) - combo.cost).max(0.0));
            self.explode(shot, end, combo.damage, combo.splash, None);
        } else if let Some((victim, _)) = victim {
            let is_head = fire.head_damage > 0.0 && end.z - self.players[victim].position().z > NECK;
            self.hurt(victim, shot, if is_head { fire.head_damage } else { fire.damage }, direction);
        }
    }
}
