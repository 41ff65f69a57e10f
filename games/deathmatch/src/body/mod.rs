//! The one body that every brain steers: it notices, remembers, walks and aims, within the limits of its skill.

mod hands;
mod judgement;
mod legs;
mod limits;
mod order;
mod recollection;

use cunning_core::{Seed, Stream};
use glam::{Vec2, Vec3, Vec3Swizzles};
use hands::Hands;
use legs::{Ground, Legs, Stride};
use limits::Limits;
pub use order::{Goal, NEEDS, Need, Order, PREFERENCES, Preference, TARGETS};
use recollection::{Foe, Recollection};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::level::Weapon;
use crate::nav::Atlas;
use crate::rules::{
    Action, EYE, Legs as Spring, STRAIGHT_UP, TICK, Trigger, View, is_in_reach, ticks, to_angle,
};

/// A sound turns the head only from this near.
const STARTLING: f32 = 500.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub skill: f32,
    pub order: Order,
    pub recollection: Recollection,
    #[serde(skip)]
    limits: Limits,
    stream: Stream,
    target: Option<usize>,
    weapon: Option<Weapon>,
    /// The landmark to make for when there is nothing better to do.
    haunt: Option<usize>,
    hands: Hands,
    legs: Legs,
}

/// What the overhead view draws of a bot's mind.
#[derive(Serialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct Awareness {
    /// In radians.
    view: f32,
    route: Vec<[f32; 3]>,
    /// Each enemy's seat, where they were last seen, and how many seconds ago.
    enemies: Vec<(usize, [f32; 3], f32)>,
    target: Option<usize>,
}

impl Body {
    pub fn new(skill: f32, seed: Seed) -> Body {
        let (order, recollection, limits, hands, legs) = Default::default();
        Body {
            skill,
            order,
            recollection,
            limits,
            stream: seed.stream(),
            target: None,
            weapon: None,
            haunt: None,
            hands,
            legs,
        }
    }

    /// Works out what is not saved, and drops what no longer fits the level.
    pub fn fit(&mut self, view: &View<'_>, is_a_new_atlas: bool) {
        self.limits = Limits::of(self.skill, view.rules);
        self.recollection.stocked_at.resize(view.level.items.len(), 0);
        if is_a_new_atlas {
            (self.legs, self.haunt) = Default::default();
        }
    }

    pub fn take_in(&mut self, view: &View<'_>, atlas: &Atlas) {
        self.recollection.take_in(view, &self.limits);
        if view.me.is_alive() {
            self.legs.locate(view, atlas);
        } else {
            (self.legs, self.hands, self.target, self.weapon, self.haunt) = Default::default();
        }
    }

    /// Works out what the order means now. The brain has just thought.
    pub fn heed(&mut self, view: &View<'_>, atlas: &Atlas) {
        self.target = self.order.target.and_then(|wanted| self.choose_target(wanted, view));
        self.weapon = self.order.weapon.map(|preference| self.choose_weapon(preference, view));
        self.legs.destination = self.choose_destination(view, atlas);
    }

    pub fn act(&mut self, view: &View<'_>, atlas: &Atlas) -> Action {
        let me = view.me;
        if !me.is_alive() {
            return Action { yaw: me.controls.yaw, ..Action::default() };
        }
        self.arrive(view, atlas);
        let (wish, legs) = self.stride(view, atlas);
        let (angles, trigger) = match self.foe().copied().filter(|foe| foe.is_visible(view.tick)) {
            Some(foe) => {
                let was_hurt = self.recollection.pain.is_some_and(|(_, at)| view.tick < at + ticks(0.4));
                self.hands.aim(&foe, was_hurt, self.order.lobs_from, view, &self.limits, &mut self.stream)
            }
            None => (self.hands.look(self.interest(view), view, &self.limits), Trigger::Released),
        };
        let stick = (Vec2::from_angle(-angles.x).rotate(wish) * 127.0)
            .round()
            .clamp(Vec2::splat(-127.0), Vec2::splat(127.0));
        Action {
            yaw: to_angle(angles.x).wrapping_sub(me.bearing),
            pitch: to_angle(angles.y).cast_signed().clamp(-STRAIGHT_UP, STRAIGHT_UP),
            forward: stick.x as i8,
            left: stick.y as i8,
            trigger,
            legs: if legs == me.controls.legs { Spring::Run } else { legs },
            weapon: self.weapon.filter(|&weapon| weapon != me.weapon),
            throw: false,
        }
    }

    /// Moves on at once from an item that has been reached, whether or not it was there.
    fn arrive(&mut self, view: &View<'_>, atlas: &Atlas) {
        let reached = self
            .legs
            .destination
            .filter(|&goal| is_in_reach(view.me.position(), atlas.landmarks[goal].position));
        if let Some(landmark) = reached {
            if view
                .level
                .items
                .get(landmark)
                .is_some_and(|item| view.me.gain_from(item.goods, view.rules) > 0.0)
            {
                self.recollection.miss(landmark, view);
            }
            self.haunt = self.haunt.filter(|&haunt| haunt != landmark);
            self.legs.destination = self.choose_destination(view, atlas);
        }
    }

    fn stride(&mut self, view: &View<'_>, atlas: &Atlas) -> Stride {
        let enemy = self.foe().filter(|foe| foe.is_visible(view.tick)).map(|foe| foe.last.position);
        let mut ground = Ground { view, atlas, stream: &mut self.stream };
        let threat =
            self.recollection.threat.filter(|&(_, at)| view.tick == at + self.limits.reaction * 2 / 3);
        let dodge = threat
            .and_then(|(way, _)| legs::dodge(way.xy(), &ground).or_else(|| legs::dodge(-way.xy(), &ground)));
        if let Some(stride) = dodge.or_else(|| self.legs.reflex(&mut ground)) {
            return stride;
        }
        if let (Goal::Engage(range), Some(enemy)) = (self.order.goal, enemy) {
            let range = if view.me.weapon == Weapon::ShieldGun { 0.0 } else { range };
            if let Some(stride) = self.legs.circle(enemy, range, &mut ground) {
                return stride;
            }
        }
        let (wish, spring) = self.legs.follow(&ground);
        (if enemy.is_some() { wish } else { wish.clamp_length_max(self.order.pace) }, spring)
    }

    /// The direction to look in while there is nobody to aim at.
    fn interest(&self, view: &View<'_>) -> Vec3 {
        let (me, reaction) = (view.me, self.limits.reaction);
        let is_fresh =
            |at: u32, seconds: f32| (at + reaction..at + reaction + ticks(seconds)).contains(&view.tick);
        let is_fighting = self.order.target.is_some();
        let lost = self
            .foe()
            .filter(|foe| view.tick < foe.seen_at + ticks(1.0))
            .map(|foe| foe.last.position + EYE - me.eye());
        let pain = self.recollection.pain.filter(|&(_, at)| is_fresh(at, 0.9)).map(|pain| pain.0);
        let noise = self
            .recollection
            .noise
            .filter(|&(place, at)| is_fresh(at, 0.5) && place.distance(me.eye()) < STARTLING);
        let sensed =
            self.recollection.foes.iter().find(|foe| foe.seen_at == view.tick && is_fighting).map(|_| me.aim);
        let noise =
            noise.filter(|_| self.order.goal != Goal::Flee).map(|noise| (noise.0 - me.eye()).with_z(0.0));
        let noise = noise.or_else(|| {
            let heard =
                self.recollection.noise.filter(|&(_, at)| self.order.is_alert && view.tick < at + ticks(3.0));
            let remembered = self.foe().filter(|_| self.order.is_alert).map(|foe| foe.last.position + EYE);
            remembered.or(heard.map(|noise| noise.0)).map(|place| place - me.eye())
        });
        let ahead = (self.legs.ahead - me.position()) * Vec3::new(1.0, 1.0, 0.4);
        (lost.or(sensed).or(pain).or(noise)).unwrap_or(if ahead.xy().length() > 24.0 {
            ahead
        } else {
            me.aim.with_z(0.0)
        })
    }

    pub fn awareness(&self, tick: u32, atlas: &Atlas) -> Awareness {
        let route = self
            .legs
            .place
            .zip(self.legs.destination)
            .into_iter()
            .flat_map(|(from, to)| atlas.route(from, to));
        let remembered =
            |foe: &Foe| (foe.last.seat, foe.last.position.into(), (tick - foe.seen_at) as f32 * TICK);
        Awareness {
            view: 2.0 * libm::acosf(self.limits.view_cosine),
            route: route
                .step_by(2)
                .take(200)
                .map(|link| atlas.mesh.place(link.to).position.round().into())
                .collect(),
            enemies: self.recollection.known(tick).map(remembered).collect(),
            target: self.target,
        }
    }
}
