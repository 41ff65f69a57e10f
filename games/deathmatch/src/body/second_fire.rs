//! When a weapon's second fire is the better one, and the shock rifle's combo of both.

use cunning_core::Stream;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::recollection::Foe;
use crate::level::{WAIST, Weapon};
use crate::rules::{Habits, TICK, Trigger, View, ticks};

/// Inside this range a shock ball's blast is easier to land than the beam.
const BALL_RANGE: f32 = 240.0;
/// Beyond this range the shield gun guards, since it could not strike.
const GUARD_RANGE: f32 = 220.0;
const LONGEST_COMBO: f32 = 1100.0;
/// A bot that has not fired its ball after so many seconds gives the combo up.
const COMBO_PATIENCE: f32 = 1.2;
/// Slower than this, it will not slide off the ball's line.
const STANDING: f32 = 30.0;

pub fn is_better(foe: &Foe, lobs_from: f32, view: &View<'_>) -> bool {
    let (me, distance) = (view.me, foe.last.position.distance(view.me.position()));
    let Some(second) = view.rules.weapons[me.weapon].secondary else { return false };
    match me.weapon {
        _ if second.guards => distance > GUARD_RANGE && me.ammo_of(me.weapon) > 0.0,
        _ if me.ammo_of(me.weapon) < second.cost => false,
        Weapon::FlakCannon => distance > lobs_from,
        Weapon::ShockRifle => (second.splash..BALL_RANGE).contains(&distance) && foe.last.grounded,
        _ => false,
    }
}

/// A bot stands still, fires a ball, keeps its aim on that, and fires the beam as the ball reaches its enemy.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Combo {
    #[default]
    None,
    /// Since a tick.
    Preparing(u32),
    /// The tick at which the ball left.
    Flying(u32),
}

impl Combo {
    /// It considers a combo each time that a beam has been fired at someone far enough away.
    pub fn advance(&mut self, foe: Option<&Foe>, view: &View<'_>, habits: &Habits, stream: &mut Stream) {
        let View { me, tick, rules, .. } = *view;
        let (gun, blast) = (&rules.weapons[Weapon::ShockRifle], rules.handling.combo);
        let (Some(ball), Some(foe), Weapon::ShockRifle) = (gun.secondary, foe, me.weapon) else {
            return *self = Combo::None;
        };
        let distance = foe.last.position.distance(me.position());
        let nearest = (ball.speed * ball.interval - blast.splash / 2.0).max(blast.splash * 1.5);
        let is_possible = foe.is_visible(tick) && (nearest..LONGEST_COMBO).contains(&distance);
        let is_affordable = me.ammo_of(me.weapon) >= ball.cost + gun.primary.cost + blast.cost;
        let has_fired = me.fired_at == tick;
        *self = match *self {
            Combo::None
                if has_fired && is_possible && is_affordable && stream.chance(habits.combo.usual.into()) =>
            {
                Combo::Preparing(me.loaded_at)
            }
            Combo::Preparing(_) if has_fired && me.controls.trigger == Trigger::Secondary => {
                Combo::Flying(tick)
            }
            Combo::Preparing(since) if !is_possible || tick > since + ticks(COMBO_PATIENCE) => Combo::None,
            Combo::Flying(since) if has_fired || flown(since, view) > distance + blast.splash => Combo::None,
            unchanged => unchanged,
        };
    }

    /// Whether the legs must keep still.
    pub fn stands(self, tick: u32) -> bool {
        match self {
            Combo::None => false,
            Combo::Preparing(since) => tick + ticks(0.25) >= since,
            Combo::Flying(_) => true,
        }
    }

    /// The trigger, while a combo is under way.
    pub fn trigger(self, foe: &Foe, is_on_target: bool, view: &View<'_>) -> Option<Trigger> {
        let me = view.me;
        Some(match self {
            Combo::None => return None,
            Combo::Preparing(_) if is_on_target && me.motion.velocity.length() < STANDING => {
                Trigger::Secondary
            }
            Combo::Preparing(_) => Trigger::Released,
            Combo::Flying(since) => {
                let along = |point: Vec3| (point - me.eye()).dot(me.aim);
                let has_arrived = flown(since, view) > along(foe.last.position + WAIST) - 48.0;
                if has_arrived { Trigger::Primary } else { Trigger::Released }
            }
        })
    }
}

/// How far the ball has gone.
fn flown(since: u32, view: &View<'_>) -> f32 {
    view.rules.weapons[Weapon::ShockRifle].fire(true).speed * (view.tick + 1 - since) as f32 * TICK
}
