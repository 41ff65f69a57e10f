//! The one body that every brain steers: it notices, remembers, walks and aims, within the limits of its skill.

mod aim;
mod hands;
mod instruction;
mod judgement;
mod keys;
mod legs;
mod limits;
mod machines;
mod migration;
mod mouse;
mod order;
mod pilot;
mod recollection;
mod remote;
mod second_fire;
mod stride;
mod trigger;

pub use aim::angles_of;
use cunning_core::{Seed, Stream};
use cunning_senses::Profile;
use glam::{Vec2, Vec3, Vec3Swizzles};
use hands::{Focus, Hands};
pub use instruction::{Instruction, Look};
use keys::ON_COURSE;
use legs::{Ground, Legs};
use limits::Limits;
pub use order::{Goal, NEEDS, Need, Order, PREFERENCES, Preference, TARGETS};
pub use pilot::Pilot;
use recollection::{Foe, Recollection};
pub use remote::RemoteBody;
use second_fire::Combo;
use serde::{Deserialize, Serialize};
use stride::Stride;
use ts_rs::TS;

use crate::level::Weapon;
use crate::nav::Atlas;
use crate::rules::{
    Action, EYE, Legs as Spring, Player, STRAIGHT_UP, TICK, View, is_in_reach, ticks, to_angle,
};

/// A sound turns the head only from this near.
const STARTLING: f32 = 500.0;
/// From this near an item, it takes care not to run past it.
const ARRIVING: f32 = 120.0;
/// For so many ticks it keeps trying to dodge, since the keys may not be right at once.
const DODGE_TICKS: u32 = 5;
/// A route whose places are closer than this is drawn by every other one.
const FINE_ROUTE: f32 = 100.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Body {
    pub skill: f32,
    pub order: Order,
    pub recollection: Recollection,
    #[serde(skip)]
    limits: Limits,
    #[serde(skip)]
    profile: Profile,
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

/// The controls for a yaw and pitch, and for a way forward and left of which each part is from -1 to 1.
fn steering(angles: Vec2, stick: Vec2, me: &Player) -> Action {
    let stick = (stick * 127.0).round();
    Action {
        yaw: to_angle(angles.x).wrapping_sub(me.bearing),
        pitch: to_angle(angles.y).cast_signed().clamp(-STRAIGHT_UP, STRAIGHT_UP),
        forward: stick.x as i8,
        left: stick.y as i8,
        ..Action::default()
    }
}

impl Body {
    pub fn new(skill: f32, seed: Seed) -> Body {
        let (order, recollection, limits, profile, hands, legs) = Default::default();
        Body {
            skill,
            order,
            recollection,
            limits,
            profile,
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
        self.profile = recollection::profile(&self.limits);
        self.hands.fit(view, &self.limits);
        self.recollection.stocked_at.resize(view.level.items.len(), 0);
        if is_a_new_atlas {
            (self.legs, self.haunt) = Default::default();
        }
    }

    pub fn take_in(&mut self, view: &View<'_>, atlas: &Atlas) {
        self.recollection.take_in(view, &self.profile, &self.limits);
        if view.me.is_alive() {
            self.legs.locate(view, atlas);
        } else {
            (self.legs, self.hands.combo, self.target, self.weapon, self.haunt) = Default::default();
        }
    }

    /// Works out what the order means now. The brain has just thought.
    pub fn heed(&mut self, view: &View<'_>, atlas: &Atlas) {
        self.target = self.order.target.and_then(|wanted| self.choose_target(wanted, view));
        self.weapon = self.order.weapon.map(|preference| self.choose_weapon(preference, view));
        self.legs.destination = self.choose_destination(view, atlas);
    }

    pub fn act(&mut self, view: &View<'_>, atlas: &Atlas) -> Action {
        let View { me, tick, .. } = *view;
        let foe = self.foe();
        self.hands.pass_time(view, &self.limits, &mut self.stream);
        self.hands.combo.advance(foe.as_ref(), view, &self.hands.habits, &mut self.stream);
        // The hands of the dead come to rest in their own time.
        let mut stride = if me.is_alive() { self.stride(view, atlas) } else { Stride::default() };
        let foe = foe.filter(|foe| foe.is_visible(tick) || matches!(self.hands.combo, Combo::Flying(_)));
        let focus = match (&foe, stride.mark) {
            _ if !me.is_alive() => Focus::Watch(me.aim),
            (Some(foe), _) => {
                Focus::Foe { foe, is_shaken: self.is_shaken(tick), lobs_from: self.order.lobs_from }
            }
            (None, Some(switch)) => Focus::Switch(switch - me.eye()),
            (None, None) => Focus::Watch(self.interest(view)),
        };
        let (angles, trigger) = self.hands.point(focus, view, &self.limits, &mut self.stream);

        let course = self.hands.course(angles.x);
        let agreement = course.dot(stride.way.normalize_or_zero());
        if me.is_alive() && course != Vec2::ZERO && agreement < ON_COURSE {
            stride.is_exact |= legs::is_risky(course, view, atlas);
            if foe.is_none() && stride.way != Vec2::ZERO && self.is_astray(agreement, view) {
                self.hands.hurry();
            }
        }
        let stick = self.hands.walk(stride, angles.x, tick, &mut self.stream);
        let is_off_course = self.hands.course(angles.x).dot(stride.way.normalize_or_zero()) < ON_COURSE;
        // A leap needs a fresh press and the right keys, while a swimmer holds the jump key down.
        let spring = match stride.spring {
            Spring::Jump if view.level.liquid_at(me.position()).is_some() => Spring::Jump,
            spring if spring == me.controls.legs || is_off_course => Spring::Run,
            spring => spring,
        };
        let weapon = match focus {
            Focus::Switch(_) => {
                me.usable(view.rules).filter(|&it| view.rules.weapons[it].primary.splash == 0.0).last()
            }
            _ => self.weapon,
        };
        let weapon = weapon.filter(|&weapon| weapon != me.weapon);
        Action { trigger, legs: spring, weapon, ..steering(angles, stick, me) }
    }

    /// Whether it has just been hit.
    fn is_shaken(&self, tick: u32) -> bool {
        self.recollection.pain.is_some_and(|(_, at)| tick < at + ticks(0.4))
    }

    /// Whether its keys are taking it well off its route, or past an item. `agreement` is the cosine between the two.
    fn is_astray(&self, agreement: f32, view: &View<'_>) -> bool {
        let item = self.legs.destination.and_then(|landmark| view.level.items.get(landmark));
        agreement < libm::cosf(self.hands.habits.strays.usual.min(180.0).to_radians())
            || item.is_some_and(|item| item.position.distance(view.me.position()) < ARRIVING)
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
        self.arrive(view, atlas);
        let enemy = self.foe().filter(|foe| foe.is_visible(view.tick)).map(|foe| foe.last.position);
        let mut ground = Ground { view, atlas, habits: &self.hands.habits, stream: &mut self.stream };
        let noticed = |at: u32| at + self.limits.reaction * 2 / 3;
        let threat = self
            .recollection
            .threat
            .filter(|&(_, at)| (noticed(at)..noticed(at) + DODGE_TICKS).contains(&view.tick));
        let dodge = threat
            .and_then(|(way, _)| legs::dodge(way.xy(), &ground).or_else(|| legs::dodge(-way.xy(), &ground)));
        if let Some(stride) = dodge.or_else(|| self.legs.reflex(&mut ground)) {
            return stride;
        }
        if self.hands.combo.stands(view.tick) {
            self.legs.stay(view.tick);
            return Stride::exact(Vec2::ZERO);
        }
        if let (Goal::Engage(range), Some(enemy)) = (self.order.goal, enemy) {
            let range = if view.me.weapon == Weapon::ShieldGun { 0.0 } else { range };
            if let Some(stride) = self.legs.circle(enemy, range, &mut ground) {
                return stride;
            }
        }
        let stride = self.legs.travel(&ground);
        let is_at_ease =
            self.recollection.foes().next().is_none() && !stride.is_exact && stride.spring == Spring::Run;
        match is_at_ease && self.legs.pauses(&mut ground) {
            true => Stride::default(),
            false if enemy.is_some() => stride,
            false => Stride { way: stride.way.clamp_length_max(self.order.pace), ..stride },
        }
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
            .noise()
            .filter(|&(place, at)| is_fresh(at, 0.5) && place.distance(me.eye()) < STARTLING);
        let sensed =
            self.recollection.foes().find(|foe| foe.seen_at == view.tick && is_fighting).map(|_| me.aim);
        let noise =
            noise.filter(|_| self.order.goal != Goal::Flee).map(|noise| (noise.0 - me.eye()).with_z(0.0));
        let noise = noise.or_else(|| {
            let heard = self
                .recollection
                .noise()
                .filter(|&(_, at)| self.order.is_alert && view.tick < at + ticks(3.0));
            let remembered = self.foe().filter(|_| self.order.is_alert).map(|foe| foe.last.position + EYE);
            remembered.or(heard.map(|noise| noise.0)).map(|place| place - me.eye())
        });
        let ahead = (self.legs.ahead - me.position()) * Vec3::new(1.0, 1.0, 0.4);
        let ahead = Some(ahead).filter(|way| way.xy().length() > 24.0);
        lost.or(sensed).or(pain).or(noise).or(ahead).unwrap_or(me.aim.with_z(0.0))
    }

    pub fn awareness(&self, tick: u32, atlas: &Atlas) -> Awareness {
        let route = self
            .legs
            .place
            .zip(self.legs.destination)
            .into_iter()
            .flat_map(|(from, to)| atlas.route(from, to));
        let remembered =
            |foe: Foe| (foe.last.seat, foe.last.position.into(), (tick - foe.seen_at) as f32 * TICK);
        Awareness {
            view: 2.0 * libm::acosf(self.limits.view_cosine),
            route: route
                .step_by(if atlas.mesh.spacing < FINE_ROUTE { 2 } else { 1 })
                .take(200)
                .map(|link| atlas.mesh.place(link.to).position.round().into())
                .collect(),
            enemies: self.recollection.known().map(remembered).collect(),
            target: self.target,
        }
    }
}
