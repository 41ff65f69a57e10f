//! The four ways that a matchup is imagined to go.

use super::duel::{self, Contender, Style};
use crate::rules::{Fighter, Physics};

/// How likely each count of shields is to be spent on one matchup.
const SHIELD_WEIGHTS: [f64; 3] = [4.0, 4.0, 1.0];

/// A name, and how each side plays.
pub type Scenario = (&'static str, [Style; 2]);

pub const NO_BAIT: Scenario = ("noBait", [Style::NoBait, Style::Bait]);
pub const SCENARIOS: [Scenario; 4] = [
    ("bothBait", [Style::Bait, Style::Bait]),
    NO_BAIT,
    ("neitherBait", [Style::NoBait, Style::NoBait]),
    ("farm", [Style::Farm, Style::Bait]),
];

pub fn contenders(fighters: [&Fighter; 2], shields: [u8; 2], (_, styles): Scenario) -> [Contender<'_>; 2] {
    [0, 1].map(|side| Contender { fighter: fighters[side], shields: shields[side], style: styles[side] })
}

/// The first fighter's mean rating over every count of shields up to what each side has.
pub fn score(physics: &Physics, fighters: [&Fighter; 2], shields: [u8; 2], scenario: Scenario) -> f64 {
    mean(shields, |spent| duel::ratings(physics, contenders(fighters, spent, scenario))[0])
}

/// The mean of a rating over every count of shields up to what each side has.
pub fn mean(shields: [u8; 2], rating: impl Fn([u8; 2]) -> i32) -> f64 {
    let (mut sum, mut total) = (0.0, 0.0);
    for (own, own_weight) in (0..=shields[0]).zip(SHIELD_WEIGHTS) {
        for (foe, foe_weight) in (0..=shields[1]).zip(SHIELD_WEIGHTS) {
            sum += own_weight * foe_weight * f64::from(rating([own, foe]));
            total += own_weight * foe_weight;
        }
    }
    sum / total
}
