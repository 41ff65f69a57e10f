//! The fingers on the four keys. Each stays down, or up, for a while, so a bot moves in one of eight directions at a time.

use cunning_core::Stream;
use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::rules::{Habit, Habits, ticks};

/// The cosine of the widest angle between the keys and the way that is wanted, where that matters.
pub const ON_COURSE: f32 = 0.8;
/// The sine of the angle at which a diagonal becomes the nearest of the eight directions.
const HALF_A_DIAGONAL: f32 = 0.38;
/// Even in a hurry, keys change no more often than once in so many ticks.
const QUICKEST: u32 = 4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Keys {
    /// Forward and back, and left and right.
    pairs: [Pair; 2],
    changed_at: u32,
    /// Neither pair changes of its own accord before this tick.
    staggered_until: u32,
}

/// Two opposite keys.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
struct Pair {
    /// 1, 0 or -1.
    pressed: f32,
    since: u32,
    /// It stays as it is until the first tick, and changes at the second whatever is wanted.
    kept_until: u32,
    restless_at: u32,
    /// How much of the way that is wanted must lie along it for a press.
    threshold: f32,
}

/// The habits of one pair.
#[derive(Clone, Copy)]
struct Fingering {
    press: Habit,
    down: Habit,
    up: Habit,
    tires: Habit,
    roll: Habit,
    /// How long it is left alone before a tap that nothing asked for.
    fidgets: Option<Habit>,
}

fn fingerings(habits: &Habits) -> [Fingering; 2] {
    [
        Fingering {
            press: habits.forward_press,
            down: habits.forward_down,
            up: habits.forward_up,
            tires: habits.forward_tires,
            roll: habits.forward_roll,
            fidgets: None,
        },
        Fingering {
            press: habits.side_press,
            down: habits.side_down,
            up: habits.side_up,
            tires: habits.side_tires,
            roll: habits.side_roll,
            fidgets: Some(habits.sidestep_every),
        },
    ]
}

fn key_for(part: f32, threshold: f32) -> f32 {
    if part.abs() > threshold { part.signum() } else { 0.0 }
}

impl Pair {
    fn set(&mut self, pressed: f32, tick: u32, fingering: Fingering, stream: &mut Stream) {
        let (kept, restless) = match pressed == 0.0 {
            true => (fingering.up, fingering.fidgets),
            false => (fingering.down, Some(fingering.tires)),
        };
        *self = Pair {
            pressed,
            since: tick,
            kept_until: tick + ticks(kept.draw(stream)),
            restless_at: restless.map_or(u32::MAX, |restless| tick + ticks(restless.draw(stream))),
            threshold: fingering.press.draw(stream).min(0.7),
        };
    }
}

impl Keys {
    /// Forward and left, each 1, 0 or -1.
    pub fn pressed(&self) -> Vec2 {
        Vec2::new(self.pairs[0].pressed, self.pairs[1].pressed)
    }

    /// Lets each key come up once it has been down for so many ticks.
    pub fn hurry(&mut self, ticks: u32) {
        for pair in self.pairs.iter_mut().filter(|pair| pair.pressed != 0.0) {
            pair.kept_until = pair.kept_until.min(pair.since + ticks);
        }
    }

    /// Moves toward a way, which is forward and left as the bot faces, at the fingers' own pace.
    pub fn follow(&mut self, way: Vec2, tick: u32, habits: &Habits, stream: &mut Stream) {
        let parts = way.normalize_or_zero().to_array();
        for ((pair, part), fingering) in self.pairs.iter_mut().zip(parts).zip(fingerings(habits)) {
            if tick < pair.kept_until.max(self.staggered_until) {
                continue;
            }
            let wanted = key_for(part, pair.threshold);
            let next = match (wanted == pair.pressed, pair.pressed == 0.0) {
                (true, _) if tick < pair.restless_at || way == Vec2::ZERO => continue,
                (true, true) => part.signum(),
                (false, true) => wanted,
                (false, false) if stream.chance(fingering.roll.usual.into()) => wanted,
                (_, false) => 0.0,
            };
            pair.set(next, tick, fingering, stream);
            (self.changed_at, self.staggered_until) = (tick, tick + ticks(habits.key_stagger.draw(stream)));
        }
    }

    /// The same, where a slip would matter: it keeps to the nearest of the eight directions.
    pub fn follow_closely(&mut self, way: Vec2, tick: u32, habits: &Habits, stream: &mut Stream) {
        let way = way.normalize_or_zero();
        let is_on_course = |keys: Vec2| keys.normalize_or_zero().dot(way) > ON_COURSE;
        if tick < self.changed_at + QUICKEST || is_on_course(self.pressed()) {
            return;
        }
        let wanted = way.to_array().map(|part| key_for(part, HALF_A_DIAGONAL));
        for (index, fingering) in fingerings(habits).into_iter().enumerate() {
            if wanted[index] != self.pairs[index].pressed && !is_on_course(self.pressed()) {
                self.pairs[index].set(wanted[index], tick, fingering, stream);
                self.changed_at = tick;
            }
        }
    }
}
