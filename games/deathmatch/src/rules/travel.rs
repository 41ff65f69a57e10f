//! A player's tick of moving: legs, other players, gates and hazards.

use glam::{Vec2, Vec3};

use super::Deathmatch;
use super::action::{Action, Legs};
use super::cue::Event;
use super::figures::{TICK, ticks};
use crate::level::{Effect, HALF_BODY, Stuff};

/// A second jump needs the first to be this near its top, as a share of the jump's speed.
const NEAR_THE_TOP: f32 = 0.45;
/// Lava and slime bite this often.
const BITE_EVERY: u32 = 12;
/// Below the lowest brush by this much, a fall never ends.
const ABYSS: f32 = 256.0;
const LOUD_LANDING: f32 = 200.0;

impl Deathmatch {
    pub(super) fn travel(&mut self, seat: usize, before: &Action) {
        if self.players[seat].controls.legs == Legs::Suicide && before.legs != Legs::Suicide {
            return self.suffer(seat, self.players[seat].health);
        }
        let liquid = self.level.liquid_at(self.players[seat].position());
        let is_deep = liquid.is_some() && self.level.is_deep_at(self.players[seat].position());
        if !is_deep {
            self.spring(seat, before, liquid.is_some());
        }
        self.jostle(seat);

        let (figures, player) = (&self.rules.movement, &mut self.players[seat]);
        let terrain = self.level.with(&self.offsets);
        let landing = if is_deep {
            player.motion.swim(player.swimming_wish(), &self.rules.water, figures, terrain);
            Some(0.0)
        } else {
            player.motion.advance(player.wish(), figures, terrain)
        };
        let at = player.position();
        if let Some(speed) = landing {
            player.may_dodge_at.get_or_insert(self.tick + ticks(figures.dodge_rest));
            let damage = (speed - figures.safe_fall) * figures.fall_damage;
            if damage > 0.0 && liquid.is_none() {
                self.suffer(seat, damage);
            }
            if speed > LOUD_LANDING {
                self.cue(seat, at, Event::Landed {});
            }
        }

        if let Some(effect) = self.level.gate_at(at).map(|gate| gate.effect) {
            let player = &mut self.players[seat];
            let was_slow = player.motion.velocity.z < LOUD_LANDING;
            player.motion.pass(effect, &self.rules.movement);
            if let Effect::Teleport(spot) = effect {
                player.face(spot.degrees);
                [at, spot.position].into_iter().for_each(|end| self.cue(seat, end, Event::Teleported {}));
            } else if was_slow {
                self.cue(seat, at, Event::Launched {});
            }
        }

        let bite = BITE_EVERY as f32 * TICK;
        match liquid.filter(|_| self.tick.is_multiple_of(BITE_EVERY)) {
            _ if at.z < self.level.low.z - ABYSS => self.suffer(seat, self.players[seat].health),
            Some(Stuff::Lava) => self.suffer(seat, self.rules.player.lava * bite),
            Some(Stuff::Slime) => self.suffer(seat, self.rules.player.slime * bite),
            _ => {}
        }
    }

    fn spring(&mut self, seat: usize, before: &Action, is_wading: bool) {
        let (figures, player) = (&self.rules.movement, &mut self.players[seat]);
        let (legs, motion) = (player.controls.legs, player.motion);
        let is_pressed = legs != before.legs;
        let may_dodge = motion.grounded && player.may_dodge_at.is_some_and(|at| at <= self.tick);
        let is_at_the_top = player.may_jump_again && motion.velocity.z.abs() < figures.jump * NEAR_THE_TOP;
        match legs {
            Legs::Jump if is_wading => return player.motion.launch(motion.velocity.with_z(figures.jump)),
            Legs::Jump if is_pressed && (motion.grounded || is_at_the_top) => {
                player.may_jump_again = motion.grounded;
                player.motion.launch(motion.velocity.with_z(figures.jump));
            }
            Legs::Dodge if is_pressed && may_dodge && player.wish() != Vec2::ZERO => {
                player.may_dodge_at = None;
                player.motion.launch((player.wish().normalize() * figures.dodge).extend(figures.dodge_lift));
            }
            _ => return player.may_jump_again &= !motion.grounded,
        }
        self.cue(seat, motion.position, Event::Jumped {});
    }

    /// Players slide round each other like posts, and are eased apart if they overlap, so that none can wedge another.
    fn jostle(&mut self, seat: usize) {
        for other in (0..self.players.len()).filter(|&other| other != seat) {
            let apart = self.players[seat].position() - self.players[other].position();
            let overlap = 2.0 * HALF_BODY.x - apart.truncate().length();
            if overlap > 0.0 && apart.z.abs() < 2.0 * HALF_BODY.z && self.players[other].is_alive() {
                let away = apart.with_z(0.0).normalize_or(if seat < other { Vec3::X } else { Vec3::NEG_X });
                let velocity = &mut self.players[seat].motion.velocity;
                *velocity += away * (overlap * 4.0 - velocity.dot(away)).max(0.0);
            }
        }
    }
}
