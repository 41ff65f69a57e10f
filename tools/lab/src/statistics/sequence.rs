//! An interval for a mean score that is valid however often it is looked at: a confidence sequence by betting.
//!
//! For each candidate mean, a gambler bets on every block against it. If the candidate is true the game is fair, and by
//! Ville's inequality the chance that he ever multiplies his stake by 20 is at most 5%. A candidate is ruled out once he has.

use serde::Serialize;

use super::Estimate;

const STEPS: usize = 200;
const FORTUNE: f64 = 20.0;
/// The most of his money that one block can cost.
const BOLDNESS: f64 = 0.75;
/// "The same" means within this many steps of even: 5 points.
const MARGIN: usize = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Verdict {
    Better,
    Worse,
    Same,
}

pub struct ConfidenceSequence {
    fortunes: [f64; STEPS + 1],
    /// All candidates up to the first, and from the second, are ruled out, unless they are 0 and 1.
    bounds: (usize, usize),
    count: f64,
    sum: f64,
    squares: f64,
}

impl ConfidenceSequence {
    pub fn new() -> ConfidenceSequence {
        ConfidenceSequence {
            fortunes: [1.0; STEPS + 1],
            bounds: (0, STEPS),
            count: 0.0,
            sum: 0.0,
            squares: 0.0,
        }
    }

    /// Takes a block's score, from 0 to 1.
    pub fn add(&mut self, score: f64) {
        // The bet uses earlier blocks only, and one imagined block that is as doubtful as can be.
        let guess = (self.sum + 0.5) / (self.count + 1.0);
        let variance = (self.squares + 0.5) / (self.count + 1.0) - guess * guess;
        let (low, high) = &mut self.bounds;
        for step in *low + 1..*high {
            let candidate = step as f64 / STEPS as f64;
            let edge = guess - candidate;
            let bet =
                (edge / (variance + edge * edge)).clamp(-BOLDNESS / (1.0 - candidate), BOLDNESS / candidate);
            if self.fortunes[step] < FORTUNE {
                self.fortunes[step] *= 1.0 + bet * (score - candidate);
            }
        }
        while *low + 1 < *high && self.fortunes[*low + 1] >= FORTUNE {
            *low += 1;
        }
        while *low + 1 < *high && self.fortunes[*high - 1] >= FORTUNE {
            *high -= 1;
        }
        (self.count, self.sum, self.squares) =
            (self.count + 1.0, self.sum + score, self.squares + score * score);
    }

    pub fn estimate(&self) -> Estimate {
        let (value, bound) = (self.sum / self.count, |step: usize| step as f64 / STEPS as f64);
        Estimate { value, low: bound(self.bounds.0).min(value), high: bound(self.bounds.1).max(value) }
    }

    pub fn verdict(&self) -> Option<Verdict> {
        let ((low, high), even) = (self.bounds, STEPS / 2);
        match () {
            _ if low >= even - MARGIN && high <= even + MARGIN => Some(Verdict::Same),
            _ if low >= even => Some(Verdict::Better),
            _ if high <= even => Some(Verdict::Worse),
            _ => None,
        }
    }
}
