//! The hand on the mouse. It holds still, makes a stroke that falls a little short or long, and then corrects that.

use std::f32::consts::{PI, TAU};

use cunning_core::Stream;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::rules::{Habit, Habits, TICK, ticks};

/// Radians a second: the fastest that a person flicks.
pub const FASTEST_FLICK: f32 = 900.0 * PI / 180.0;
/// The length of the stroke whose duration the habits give.
const TYPICAL_STROKE: f32 = 20.0 * PI / 180.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Mouse {
    stroke: Option<Stroke>,
    /// It would like to rest until the first tick, and its skill makes it rest until the second.
    rests_until: (u32, u32),
    /// How far off it may be before it bothers, as a share of the usual.
    slack: f32,
    /// A hand's speed is uneven. This is the share of it for now, and the tick at which that changes.
    judder: (f32, u32),
    is_aiming: bool,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
struct Stroke {
    way: Vec2,
    /// From 0 to 1, and what a tick adds to that.
    progress: f32,
    rate: f32,
    /// Below 1 it is fastest early on.
    skew: f32,
}

/// What the hand is asked for.
pub struct Wish {
    /// In yaw and pitch.
    pub gap: Vec2,
    /// How far a target has moved in the last tick. `None` if it is only looking about.
    pub target_motion: Option<Vec2>,
}

pub fn shortest(turn: Vec2) -> Vec2 {
    Vec2::new((turn.x + PI).rem_euclid(TAU) - PI, turn.y)
}

impl Stroke {
    fn covered(&self) -> Vec2 {
        let share = self.progress / (self.progress + self.skew * (1.0 - self.progress));
        self.way * share * share * (3.0 - 2.0 * share)
    }
}

impl Mouse {
    /// Breaks off a stroke, for a shot that needs the aim to stay where it is.
    pub fn hold_still(&mut self) {
        self.stroke = None;
    }

    /// One tick's turn.
    pub fn turn(
        &mut self,
        wish: Wish,
        tick: u32,
        limits: &Limits,
        habits: &Habits,
        stream: &mut Stream,
    ) -> Vec2 {
        let (gap, is_aiming) = (shortest(wish.gap), wish.target_motion.is_some());
        if is_aiming && !self.is_aiming {
            (self.stroke, self.rests_until.0) = (None, 0);
        }
        self.is_aiming = is_aiming;
        let motion = wish.target_motion.unwrap_or_default().clamp_length_max(limits.turn * TICK);
        let lag = motion * ((1.0 - habits.pursuit.usual) * limits.sloppiness).clamp(0.0, 1.0);

        let (slack, sloppiness) =
            if is_aiming { (habits.aim_slack, limits.sloppiness) } else { (habits.look_slack, 1.0) };
        let is_startled = gap.length() > habits.startle.usual.to_radians();
        let is_rested = tick >= self.rests_until.1 && (tick >= self.rests_until.0 || is_startled);
        if self.stroke.is_none()
            && is_rested
            && gap.length() > self.slack * sloppiness * slack.usual.to_radians()
        {
            self.begin(gap + lag * habits.anticipation.usual / TICK, tick, limits, habits, stream);
            self.slack = Habit { usual: 1.0, ..slack }.draw(stream);
        }

        let mut pursuit = motion - lag;
        if self.stroke.is_none() && pursuit.x.abs() < habits.stiction.usual.to_radians() * sloppiness * TICK {
            pursuit.x = 0.0;
        }
        (self.go_on(tick, habits, stream) + pursuit).clamp_length_max(FASTEST_FLICK * TICK)
    }

    /// This tick's part of the stroke.
    fn go_on(&mut self, tick: u32, habits: &Habits, stream: &mut Stream) -> Vec2 {
        let Some(before) = self.stroke else { return Vec2::ZERO };
        if tick >= self.judder.1 {
            let share = Habit { usual: 1.0, spread: habits.judder.usual.min(3.0), mood: 0.0 }.draw(stream);
            self.judder = (share, tick + ticks(habits.judder_lasts.draw(stream)));
        }
        let after = |step: f32| Stroke { progress: (before.progress + step).min(1.0), ..before };
        let step = before.rate * self.judder.0;
        // What is too fast for a hand takes longer, and is not lost.
        let haste = after(step).covered().distance(before.covered()) / (FASTEST_FLICK * TICK);
        let after = after(step / haste.max(1.0));
        self.stroke = Some(after).filter(|stroke| stroke.progress < 1.0);
        after.covered() - before.covered()
    }

    fn begin(&mut self, gap: Vec2, tick: u32, limits: &Limits, habits: &Habits, stream: &mut Stream) {
        let (stroke, rest) = match self.is_aiming {
            true => (
                habits.aim_stroke,
                Habit { usual: habits.aim_rest.usual * limits.sloppiness, ..habits.aim_rest },
            ),
            false => (habits.look_stroke, habits.look_rest),
        };
        let growth = libm::powf(gap.length() / TYPICAL_STROKE, habits.stroke_growth.usual.min(1.0));
        let seconds = (stroke.draw(stream) * growth).clamp(TICK, 3.0);
        // By Fitts's law, each bit of precision takes the same time, so a quick stroke lands wide.
        let scatter = habits.stroke_reach.spread * libm::exp2f(-limits.bits * seconds);
        let reach = Habit { spread: scatter, ..habits.stroke_reach }.draw(stream).min(1.6);
        let skew = habits.stroke_skew.draw(stream).clamp(0.05, 20.0);
        self.stroke = Some(Stroke { way: gap * reach, progress: 0.0, rate: TICK / seconds, skew });
        self.rests_until =
            (tick + ticks(seconds + rest.draw(stream)), tick + ticks(gap.length() * reach / limits.turn));
    }
}
