//! What the hero's three controls do.

use cunning_core::Ticks;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::TICK_SECONDS;
use super::action::Pad;
use super::body::{Body, Facing, Pose};
use super::bottle::ThrownBottle;
use super::cue::{CueKind, Cues};
use super::figures::{Move, Rules};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Hero {
    pub body: Body,
    /// The wake-up bar, from 0 to 1.
    pub wake: f32,
    pub knockouts: u32,
    power: Ticks,
    pad: Pad,
    attack_held: Ticks,
    /// How much longer a press that came too early is remembered.
    attack_pending: Ticks,
    jump_pending: Ticks,
    /// The place in the chain of the blow in progress, if that is one of the chain's.
    link: Option<usize>,
    /// The link that the last landed blow earned, and how much longer it is on offer.
    earned: Option<(usize, Ticks)>,
}

impl Hero {
    pub fn new(body: Body) -> Hero {
        Hero {
            body,
            wake: 0.0,
            knockouts: 0,
            power: Ticks::ZERO,
            pad: Pad::default(),
            attack_held: Ticks::ZERO,
            attack_pending: Ticks::ZERO,
            jump_pending: Ticks::ZERO,
            link: None,
            earned: None,
        }
    }

    /// The power bar, from 0 to 1.
    pub fn power(&self, rules: &Rules) -> f32 {
        (self.power.0 as f32 / rules.hero.power_fill.0 as f32).min(1.0)
    }

    pub fn control(&mut self, pad: Pad, rules: &Rules, bottle: &mut Option<ThrownBottle>, cues: &mut Cues) {
        let pressed_attack = pad.attack && !self.pad.attack;
        self.remember_presses(pad, rules);
        if self.body.pose == Pose::OutCold {
            return self.try_to_wake(pressed_attack, rules, cues);
        }
        if self.body.is_frozen() {
            return;
        }
        match self.body.pose {
            Pose::Stand | Pose::Walk => self.act_freely(rules, bottle, cues),
            Pose::Jump => self.act_in_the_air(rules),
            Pose::Power => self.gather_power(rules, cues),
            Pose::Strike if self.attack_pending > Ticks::ZERO && self.can_follow_up(rules) => {
                self.punch(rules)
            }
            _ => {}
        }
        self.attack_pending = self.attack_pending - Ticks::ONE;
        self.jump_pending = self.jump_pending - Ticks::ONE;
        self.earned = (self.earned.filter(|earned| earned.1 > Ticks::ZERO))
            .map(|(link, left)| (link, left - Ticks::ONE));
    }

    /// A blow of his has landed, which earns the next link of the chain.
    pub fn landed_a_blow(&mut self, rules: &Rules) {
        let next = self.link.map(|link| link + 1).filter(|&next| next < rules.hero.chain.len());
        self.earned = next.map(|next| (next, rules.hero.chain_window));
    }

    pub fn took_a_blow(&mut self) {
        (self.power, self.attack_held, self.earned) = (Ticks::ZERO, Ticks::ZERO, None);
        if self.body.health == 0 {
            self.knockouts += 1;
        }
    }

    fn remember_presses(&mut self, pad: Pad, rules: &Rules) {
        let memory = rules.hero.press_memory + Ticks::ONE;
        if pad.attack && !self.pad.attack {
            self.attack_pending = memory;
        }
        if pad.jump && !self.pad.jump {
            self.jump_pending = memory;
        }
        self.attack_held = if pad.attack { self.attack_held + Ticks::ONE } else { Ticks::ZERO };
        self.pad = pad;
    }

    fn act_freely(&mut self, rules: &Rules, bottle: &mut Option<ThrownBottle>, cues: &mut Cues) {
        self.body.turn(Facing::along(self.pad.direction().x));
        if self.jump_pending > Ticks::ZERO {
            self.jump_pending = Ticks::ZERO;
            self.body.steer(self.pad.direction(), rules.hero.speed, rules);
            self.body.velocity.y = rules.hero.jump_speed;
            self.body.hold(Pose::Jump);
            cues.add(CueKind::Jump, &self.body);
        } else if self.attack_pending > Ticks::ZERO {
            let beside = |bottle: &mut ThrownBottle| {
                bottle.seen.landed && self.body.distance_to(bottle.seen.position) <= rules.bottles.reach
            };
            match bottle.take_if(beside) {
                Some(bottle) => self.drink(bottle.heals, rules, cues),
                None => self.punch(rules),
            }
        } else if self.attack_held > rules.hero.power_delay {
            self.body.steer(Vec2::ZERO, 0.0, rules);
            self.body.hold(Pose::Power);
        } else {
            self.body.walk(self.pad.direction(), rules.hero.speed, rules);
        }
    }

    fn act_in_the_air(&mut self, rules: &Rules) {
        self.body.turn(Facing::along(self.pad.direction().x));
        self.body.steer(self.pad.direction(), rules.hero.speed, rules);
        if self.attack_pending > Ticks::ZERO {
            self.begin(&rules.hero.air_move, None, rules);
        }
    }

    /// A blow that landed need not be recovered from before the next link.
    fn can_follow_up(&self, rules: &Rules) -> bool {
        let past_active = |blow: &Move| self.body.pose_ticks >= blow.startup + blow.active;
        self.earned.is_some() && self.body.current_move(rules).is_some_and(past_active)
    }

    fn punch(&mut self, rules: &Rules) {
        let link = self.earned.map_or(0, |earned| earned.0).min(rules.hero.chain.len() - 1);
        self.body.turn(Facing::along(self.pad.direction().x));
        self.begin(&rules.hero.chain[link], Some(link), rules);
    }

    fn begin(&mut self, name: &str, link: Option<usize>, rules: &Rules) {
        (self.attack_pending, self.link, self.earned) = (Ticks::ZERO, link, None);
        self.body.strike(name, rules);
    }

    fn drink(&mut self, heals: u32, rules: &Rules, cues: &mut Cues) {
        let healed = heals.min(rules.hero.health - self.body.health);
        self.body.health += healed;
        self.attack_pending = Ticks::ZERO;
        self.body.perform(Pose::Drink, rules.hero.drink);
        cues.add(CueKind::Healed, &self.body).amount = healed;
    }

    fn gather_power(&mut self, rules: &Rules, cues: &mut Cues) {
        if self.pad.attack {
            self.power += Ticks::ONE;
            if self.power == rules.hero.power_fill {
                cues.add(CueKind::PowerFull, &self.body);
            }
        } else if std::mem::take(&mut self.power) >= rules.hero.power_fill {
            self.begin(&rules.hero.power_move, None, rules);
        } else {
            self.body.hold(Pose::Stand);
        }
    }

    fn try_to_wake(&mut self, pressed: bool, rules: &Rules, cues: &mut Cues) {
        let waking = &rules.waking;
        self.wake = (self.wake - waking.drain * TICK_SECONDS).max(0.0);
        if pressed {
            let earlier_knockouts = self.knockouts.saturating_sub(1) as f32;
            self.wake += (waking.press - waking.fatigue * earlier_knockouts).max(waking.weakest_press);
            cues.add(CueKind::Mash, &self.body);
        }
        if self.wake >= 1.0 {
            self.wake = 0.0;
            self.body.health = waking.health.min(rules.hero.health);
            self.body.perform(Pose::GetUp, rules.bodies.get_up);
            cues.add(CueKind::Woke, &self.body);
        }
    }
}
