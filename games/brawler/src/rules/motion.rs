//! Time and movement for bodies: poses run out, gravity pulls and walls stop.

use cunning_core::Ticks;
use glam::Vec3;

use super::TICK_SECONDS;
use super::body::{Body, Pose};
use super::cue::{CueKind, Cues};
use super::figures::{Role, Rules};

impl Body {
    /// Lets a tick pass. Returns the pose that ran its full length, if one did.
    pub fn age(&mut self, rules: &Rules) -> Option<Pose> {
        if self.is_frozen() {
            self.frozen = self.frozen - Ticks::ONE;
            if self.is_frozen() {
                return None;
            }
        }
        self.pose_ticks += Ticks::ONE;
        self.shielded = self.shielded - Ticks::ONE;
        // A kick in the air lasts until he lands.
        if self.pose_length.is_none_or(|length| self.pose_ticks < length) || self.is_airborne() {
            return None;
        }
        let ended = self.pose;
        match ended {
            Pose::Down => self.perform(Pose::GetUp, rules.bodies.get_up),
            Pose::GetUp => {
                self.hold(Pose::Stand);
                self.shielded = rules.bodies.shielded;
            }
            Pose::Toss => self.hold(Pose::Sit),
            Pose::Demolished | Pose::Gone => {}
            _ => self.hold(Pose::Stand),
        }
        Some(ended)
    }

    pub fn travel(&mut self, rules: &Rules, cues: &mut Cues) {
        if self.is_frozen() || self.pose.is_held() || self.pose == Pose::Gone {
            return;
        }
        let airborne = self.is_airborne();
        if airborne {
            self.velocity.y -= rules.bodies.gravity * TICK_SECONDS;
        } else if let Some(blow) = self.active_move(rules) {
            self.velocity.x = blow.lunge * self.facing.sign();
        } else if !self.pose.is_free() {
            self.velocity *= rules.bodies.slide;
        }
        self.shift(self.velocity * TICK_SECONDS, rules);
        if self.position.y <= 0.0 && (airborne || self.pose == Pose::Thrown) {
            self.land(rules, cues);
        }
    }

    fn shift(&mut self, step: Vec3, rules: &Rules) {
        self.position = match self.role {
            Role::Hero => rules.stage.onto_floor(self.position + step),
            _ => rules.stage.confine(self.position, self.position + step),
        };
    }

    fn land(&mut self, rules: &Rules, cues: &mut Cues) {
        (self.position.y, self.velocity) = (0.0, Vec3::ZERO);
        if self.pose != Pose::Thrown {
            self.hold(Pose::Stand);
            cues.add(CueKind::Land, self);
            return;
        }
        cues.add(CueKind::Crash, self);
        match (self.health, self.role) {
            (0, Role::Hero) => {
                self.hold(Pose::OutCold);
                cues.add(CueKind::OutCold, self);
            }
            (0, _) => self.perform(Pose::Demolished, rules.gang.removal),
            _ => self.perform(Pose::Down, rules.bodies.lie),
        }
    }
}

/// Eases walking enemies out of one another and off the hero, so that each figure can be read.
pub fn make_room(enemies: &mut [Body], hero: &Body, rules: &Rules) {
    /// The share of an overlap undone in a tick: low, so that they can still squeeze past.
    const GIVE: f32 = 0.08;
    let width = rules.bodies.width;
    for index in 0..enemies.len() {
        let enemy = &enemies[index];
        if !enemy.pose.is_free() {
            continue;
        }
        let mut nudge = Vec3::ZERO;
        for other in enemies.iter().chain([hero]).filter(|other| other.id != enemy.id && other.health > 0) {
            let apart = (enemy.position - other.position).with_y(0.0);
            if apart.length_squared() < width * width {
                let tie_break = if enemy.id < other.id { Vec3::NEG_X } else { Vec3::X };
                nudge += apart.normalize_or(tie_break) * (width - apart.length()) * GIVE;
            }
        }
        enemies[index].shift(nudge, rules);
    }
}
