//! Turns what a bot means to do into controls, with a person's limits and habits.

use cunning_core::{Seed, Stream};
use glam::{Vec2, Vec3};
use serde::{Deserialize, Serialize};

use super::aim::{Aim, Quarry, angles_of};
use super::keys::Keys;
use super::limits::Limits;
use super::mouse::{Mouse, Wish, shortest};
use super::recollection::Foe;
use super::second_fire::{self, Combo};
use super::stride::Stride;
use super::trigger::{Finger, Urge};
use crate::level::HALF_BODY;
use crate::rules::{Fire, Habits, TICK, Trigger, View, ticks};

/// A weapon that takes longer than this between shots is not fired wildly.
const SLOW_FIRE: f32 = 0.5;
/// Radians by which an enemy may stray while the weapon reloads.
const KEPT_IN_VIEW: f32 = 0.4;
const WIDEST_MARK: f32 = 0.3;
/// Radians from its mark within which it takes a careful shot: at a switch, or with the ball of a combo.
const ON_THE_SPOT: f32 = 0.06;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hands {
    /// What the mood is drawn from, and the tick at which it passes.
    mood: (Seed, u32),
    /// As that mood has them.
    #[serde(skip)]
    pub habits: Habits,
    aim: Aim,
    mouse: Mouse,
    keys: Keys,
    finger: Finger,
    pub combo: Combo,
}

/// What the eyes are on.
#[derive(Clone, Copy)]
pub enum Focus<'a> {
    /// A direction, in which something may appear.
    Watch(Vec3),
    /// The direction of a switch to shoot.
    Switch(Vec3),
    Foe {
        foe: &'a Foe,
        is_shaken: bool,
        lobs_from: f32,
    },
}

impl Hands {
    /// Works out what is not saved.
    pub fn fit(&mut self, view: &View<'_>, limits: &Limits) {
        let habits = &mut self.habits;
        *habits = view.rules.habits.in_a_mood(&mut self.mood.0.stream());
        // The best players waste less time.
        let Habits {
            aim_stroke,
            look_stroke,
            look_rest,
            forward_up,
            side_up,
            quick_tap,
            stop_lasts,
            trigger_up,
            ..
        } = habits;
        for delay in
            [aim_stroke, look_stroke, look_rest, forward_up, side_up, quick_tap, stop_lasts, trigger_up]
        {
            delay.usual *= limits.slowness;
        }
    }

    pub fn pass_time(&mut self, view: &View<'_>, limits: &Limits, stream: &mut Stream) {
        if view.tick >= self.mood.1 {
            let lasts = ticks(view.rules.habits.mood_lasts.draw(stream));
            self.mood = (Seed(stream.below(u32::MAX as usize) as u64), view.tick + lasts);
            self.fit(view, limits);
        }
    }

    /// The yaw and pitch after this tick, and the trigger.
    pub fn point(
        &mut self,
        focus: Focus<'_>,
        view: &View<'_>,
        limits: &Limits,
        stream: &mut Stream,
    ) -> (Vec2, Trigger) {
        let View { me, tick, .. } = *view;
        let now = Vec2::new(me.yaw(), me.pitch());
        let (angles, urge, miss) = match focus {
            Focus::Watch(way) => {
                let wish = Wish { gap: angles_of(way) - now, target_motion: None };
                (now + self.turn(wish, tick, limits, stream), Urge::Idle, f32::MAX)
            }
            Focus::Switch(way) => {
                // It is a still mark, so the hand keeps on until it is there.
                let angles =
                    now + (shortest(angles_of(way) - now) * 0.15).clamp_length_max(limits.turn * TICK);
                let is_on = shortest(angles_of(way) - angles).length() < ON_THE_SPOT;
                (
                    angles,
                    Urge::Now(if is_on && tick % 20 < 10 { Trigger::Primary } else { Trigger::Released }),
                    0.0,
                )
            }
            Focus::Foe { foe, is_shaken, lobs_from } => {
                let is_second = self.combo != Combo::None || second_fire::is_better(foe, lobs_from, view);
                self.fight(foe, is_shaken, is_second, view, limits, stream)
            }
        };
        let distance = match focus {
            Focus::Foe { foe, .. } => foe.last.position.distance(me.position()),
            _ => f32::MAX,
        };
        (angles, self.pull(urge, miss, distance, view, stream))
    }

    /// The same, at an enemy and with a fire that someone else has chosen.
    pub fn shoot(
        &mut self,
        foe: &Foe,
        is_shaken: bool,
        is_second: bool,
        view: &View<'_>,
        limits: &Limits,
        stream: &mut Stream,
    ) -> (Vec2, Trigger) {
        let (angles, urge, miss) = self.fight(foe, is_shaken, is_second, view, limits, stream);
        (angles, self.pull(urge, miss, foe.last.position.distance(view.me.position()), view, stream))
    }

    /// One tick's turn of the mouse alone.
    pub fn turn(&mut self, wish: Wish, tick: u32, limits: &Limits, stream: &mut Stream) -> Vec2 {
        self.mouse.turn(wish, tick, limits, &self.habits, stream)
    }

    /// Works the trigger, but not for a shot that would be wasted or hurt the bot. `distance` is that of its mark.
    fn pull(
        &mut self,
        urge: Urge,
        miss: f32,
        distance: f32,
        view: &View<'_>,
        stream: &mut Stream,
    ) -> Trigger {
        let View { me, tick, .. } = *view;
        let held = match urge {
            Urge::Fire(trigger) | Urge::Now(trigger) => trigger,
            Urge::Idle => me.controls.trigger,
        };
        let fire = view.rules.weapons[me.weapon].fire(held == Trigger::Secondary);
        let is_loaded = tick + 1 >= me.loaded_at.max(me.drawn_at);
        let is_wasteful = fire.interval > SLOW_FIRE && miss > self.habits.wild_shot.usual.to_radians()
            || urge == Urge::Idle && tick < me.protected_until;
        let is_a_mistake = held != Trigger::Released
            && is_loaded
            && me.is_alive()
            && (is_wasteful || !is_safe(fire, distance, view));
        let urge = if is_a_mistake { Urge::Now(Trigger::Released) } else { urge };
        self.finger.work(urge, tick, &self.habits, stream)
    }

    /// The angles, what the finger should do, and how far off the bot thinks that it is.
    fn fight(
        &mut self,
        foe: &Foe,
        is_shaken: bool,
        is_second: bool,
        view: &View<'_>,
        limits: &Limits,
        stream: &mut Stream,
    ) -> (Vec2, Urge, f32) {
        let (habits, me) = (&self.habits, view.me);
        let gun = &view.rules.weapons[me.weapon];
        // A ball for a combo is not aimed at the feet, where it would burst too soon.
        let fire = &Fire {
            splash: if self.combo == Combo::None { gun.fire(is_second).splash } else { 0.0 },
            ..*gun.fire(is_second)
        };
        let mark = self.aim.mark(Quarry { foe, fire, is_shaken }, view, limits, habits, stream);
        let mut angles = Vec2::new(me.yaw(), me.pitch());
        if matches!(self.combo, Combo::Flying(_)) {
            self.mouse.hold_still();
        } else {
            // While a weapon reloads there is no hurry, and it saves its flick for the shot.
            let is_reloading = view.tick + ticks(habits.readies.usual) < me.loaded_at.max(me.drawn_at);
            let gap = shortest(mark.meant - angles);
            let is_idle = is_reloading && gap.length() < KEPT_IN_VIEW;
            let (gap, motion) = if is_idle { (Vec2::ZERO, Vec2::ZERO) } else { (gap, mark.motion) };
            let wish = Wish { gap, target_motion: Some(motion) };
            angles += self.mouse.turn(wish, view.tick, limits, habits, stream);
        }
        let miss = shortest(mark.meant - angles).length().min(shortest(mark.ideal - angles).length());
        // A near enemy is a wide mark, and a blast makes it wider.
        let width = (HALF_BODY.x + fire.splash / 3.0) / foe.last.position.distance(me.position()).max(1.0);
        let miss = miss - width.min(WIDEST_MARK);
        let is_on = miss < habits.trigger_slack.usual.to_radians();
        let trigger = if is_second { Trigger::Secondary } else { Trigger::Primary };
        match self.combo.trigger(foe, miss < ON_THE_SPOT, view) {
            Some(trigger) => (angles, Urge::Now(trigger), 0.0),
            None if fire.charge > 0.0 || fire.guards => (angles, Urge::Now(trigger), 0.0),
            None => (angles, if is_on { Urge::Fire(trigger) } else { Urge::Idle }, miss),
        }
    }

    /// The way that the keys are taking it, for a yaw.
    pub fn course(&self, yaw: f32) -> Vec2 {
        Vec2::from_angle(yaw).rotate(self.keys.pressed().normalize_or_zero())
    }

    /// Lets a key that is down come up sooner than it would have.
    pub fn hurry(&mut self) {
        self.keys.hurry(ticks(self.habits.quick_tap.usual));
    }

    /// Forward and left, each from -1 to 1.
    pub fn walk(&mut self, stride: Stride, yaw: f32, tick: u32, stream: &mut Stream) -> Vec2 {
        let way = Vec2::from_angle(-yaw).rotate(stride.way);
        match stride.is_exact {
            true => self.keys.follow_closely(way, tick, &self.habits, stream),
            false => self.keys.follow(way, tick, &self.habits, stream),
        }
        let pace = if way == Vec2::ZERO { 1.0 } else { way.length() };
        if pace > 0.99 { self.keys.pressed() } else { self.keys.pressed().normalize_or_zero() * pace }
    }
}

/// Whether a blast would go off far enough from the bot itself.
fn is_safe(fire: &Fire, distance: f32, view: &View<'_>) -> bool {
    fire.splash == 0.0
        || distance > fire.splash * 0.4
            && view.open_share(view.me.aim * distance.min(fire.splash) * 0.7) == 1.0
}
