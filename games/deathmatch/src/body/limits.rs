use crate::rules::{Rules, ticks};

/// The row and the error of the default skill, for which the habits are written.
const TYPICAL_ROW: f32 = 2.0;
const TYPICAL_ERROR: f32 = 2.4;

/// What a skill allows. It sets these, and nothing else.
#[derive(Clone, Copy, Debug, Default)]
pub struct Limits {
    /// The field of view, in degrees.
    pub view: f32,
    /// Of half of that.
    pub view_cosine: f32,
    /// Radians a second.
    pub turn: f32,
    pub bits: f32,
    /// Ticks.
    pub reaction: u32,
    /// Times the weapon's own error.
    pub error: f32,
    /// How loosely it follows a target, where the habits as written are 1.
    pub sloppiness: f32,
    /// The share of the habits' delays that it keeps: all of them up to the default skill, and half at the best.
    pub slowness: f32,
    /// Ticks.
    pub settling: u32,
    /// The skill, from 0 to 7.
    pub row: f32,
}

impl Limits {
    pub fn of(skill: f32, rules: &Rules) -> Limits {
        let (row, hands) = (skill - 1.0, &rules.hands);
        let below = (row as usize).min(6);
        let at =
            |column: [f32; 8]| column[below] + (column[below + 1] - column[below]) * (row - below as f32);
        let mastery = ((row - TYPICAL_ROW) / (7.0 - TYPICAL_ROW)).max(0.0);
        Limits {
            view: at(hands.view),
            view_cosine: libm::cosf(at(hands.view).to_radians() / 2.0),
            turn: at(hands.turn).to_radians(),
            bits: at(hands.bits),
            reaction: ticks(at(hands.reaction)),
            error: at(hands.error),
            sloppiness: at(hands.error) / TYPICAL_ERROR,
            slowness: 1.0 - 0.5 * mastery * mastery,
            settling: ticks(at(hands.settling)),
            row,
        }
    }
}
