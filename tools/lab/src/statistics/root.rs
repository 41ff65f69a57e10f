//! Finds where a noisy score that rises or falls with a value crosses a target.

use super::{mean, standard_error};

const FIRST_PROBES: usize = 5;
/// Blocks count toward the answer if their value should score within this of the target.
const NEIGHBOURHOOD: f64 = 0.12;
/// The standard error at which it stops: 5 points is then over three of them.
const PRECISION: f64 = 0.014;
const MOST_PROBES: usize = 60;

pub struct Search {
    range: (f64, f64),
    target: f64,
    /// It leaves out 0 and 1, where a score can stay over most of the range.
    neighbourhood: f64,
    /// Each value that was tried, with its blocks' scores.
    pub probes: Vec<(f64, Vec<f64>)>,
}

impl Search {
    pub fn new(least: f64, most: f64, target: f64) -> Search {
        let neighbourhood = NEIGHBOURHOOD.min(0.6 * target.min(1.0 - target));
        Search { range: (least, most), target, neighbourhood, probes: Vec::new() }
    }

    /// The value to try next, until the answer is good enough.
    pub fn next(&self) -> Option<f64> {
        let (least, most) = self.range;
        if self.probes.len() < FIRST_PROBES {
            return Some(least + (most - least) * self.probes.len() as f64 / (FIRST_PROBES - 1) as f64);
        }
        let (answer, near) = (self.crossing(self.target), self.near());
        let scores: Vec<f64> = near.iter().map(|block| block.1).collect();
        let is_at_an_end = self.probes.iter().rev().take(3).all(|probe| probe.0 == answer);
        let is_hopeless = is_at_an_end
            && (mean(scores.iter().copied()) - self.target).abs() > 0.05 + 3.0 * standard_error(&scores);
        let is_precise = scores.len() >= 3 * self.probes[0].1.len() && standard_error(&scores) <= PRECISION;
        let is_precise = is_precise && (mean(scores.iter().copied()) - self.target).abs() < 2.0 * PRECISION;
        // Trying either side in turn keeps one lucky probe from walling the search in.
        let aside = [0.0, -0.6, 0.6][(self.probes.len() - FIRST_PROBES) % 3] * NEIGHBOURHOOD;
        let aside = aside * (4.0 * self.target.min(1.0 - self.target)).min(1.0);
        (!is_precise && !is_hopeless && self.probes.len() < MOST_PROBES)
            .then(|| self.crossing(self.target + aside))
    }

    /// The middle of the blocks near the target, moved along the curve by what they missed it by.
    pub fn answer(&self) -> f64 {
        let near = self.near();
        let (value, score) = (mean(near.iter().map(|block| block.0)), mean(near.iter().map(|block| block.1)));
        // The slope is taken across the whole neighbourhood, since the curve's own steps there are mostly noise.
        let (below, above) = self.edges();
        let moved = value + (self.target - score) * (above - below) / (2.0 * self.neighbourhood);
        let is_between_steps = near.is_empty() || (score - self.target).abs() > NEIGHBOURHOOD / 4.0;
        if is_between_steps { self.crossing(self.target) } else { moved.clamp(self.range.0, self.range.1) }
    }

    fn edges(&self) -> (f64, f64) {
        (self.crossing(self.target - self.neighbourhood), self.crossing(self.target + self.neighbourhood))
    }

    fn near(&self) -> Vec<(f64, f64)> {
        let (a, b) = self.edges();
        let probes = self.probes.iter().filter(|probe| (a.min(b)..=a.max(b)).contains(&probe.0));
        probes.flat_map(|(value, scores)| scores.iter().map(|&score| (*value, score))).collect()
    }

    /// On the isotonic regression through all the probes; the nearer end of the range if that never gets there.
    fn crossing(&self, score: f64) -> f64 {
        let first = |at: usize| mean(self.probes[at].1.iter().copied());
        let sign =
            if first(0) + first(1) <= first(FIRST_PROBES - 2) + first(FIRST_PROBES - 1) { 1.0 } else { -1.0 };
        let point = |(value, scores): &(f64, Vec<f64>)| {
            (value * sign, mean(scores.iter().copied()), scores.len() as f64)
        };
        let curve = isotonic(self.probes.iter().map(point).collect());
        let (weakest, strongest) = if sign > 0.0 { self.range } else { (self.range.1, self.range.0) };
        match curve.iter().position(|pool| pool.level >= score) {
            None => strongest,
            Some(0) => weakest,
            Some(at) => {
                let (below, above) = (curve[at - 1], curve[at]);
                // A pool that is well off the score may be a long plateau, whose middle says nothing of where it begins.
                let place = |pool: Pool, edge: f64| {
                    if (pool.level - score).abs() > self.neighbourhood / 2.0 { edge } else { pool.value }
                };
                let (from, to) = (place(below, below.ends.1), place(above, above.ends.0));
                sign * (from + (to - from) * (score - below.level) / (above.level - below.level))
            }
        }
    }
}

/// Neighbouring points, taken as one at their weighted means.
#[derive(Clone, Copy)]
pub struct Pool {
    pub value: f64,
    pub level: f64,
    weight: f64,
    /// Its least and greatest values.
    ends: (f64, f64),
}

/// Pools points of a value, a level and a weight, until the level rises with the value.
pub fn isotonic(mut points: Vec<(f64, f64, f64)>) -> Vec<Pool> {
    points.sort_by(|a, b| a.0.total_cmp(&b.0));
    let mut curve: Vec<Pool> = Vec::new();
    for (value, level, weight) in points {
        let mut next = Pool { value, level, weight, ends: (value, value) };
        while let Some(last) = curve.pop_if(|last| last.level >= next.level || last.value == next.value) {
            let share = last.weight / (last.weight + next.weight);
            next = Pool {
                value: next.value + (last.value - next.value) * share,
                level: next.level + (last.level - next.level) * share,
                weight: last.weight + next.weight,
                ends: (last.ends.0, next.ends.1),
            };
        }
        curve.push(next);
    }
    curve
}
