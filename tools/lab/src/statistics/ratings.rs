//! Bradley-Terry ratings on Elo's scale, fitted to all results at once so that the order of play cannot matter.

use cunning_core::Seed;

use super::{Estimate, mean};

const RESAMPLES: usize = 400;
/// Each pair starts with this much of a block won by either side, which keeps a clean sweep finite.
const PRIOR: f64 = 0.25;

/// `pairs` has two brains, and the first's score in each block, which is not a number if the block was left out.
/// The ratings average 0, and a lead of 400 is odds of ten to one.
/// Intervals come from a Bayesian bootstrap over blocks, which all pairs share because they share seeds.
pub fn ratings(brains: usize, pairs: &[(usize, usize, &[f64])]) -> Vec<Estimate> {
    let blocks = pairs.first().map_or(0, |pair| pair.2.len());
    let fit_with = |weigh: &mut dyn FnMut() -> f64| {
        let weights: Vec<f64> = (0..blocks).map(|_| weigh()).collect();
        let mut wins = vec![vec![0.0; brains]; brains];
        for &(a, b, scores) in pairs {
            let counted = || scores.iter().zip(&weights).filter(|(score, _)| !score.is_nan());
            let won: f64 = counted().map(|(score, weight)| score * weight).sum();
            let all: f64 = counted().map(|(_, weight)| weight).sum();
            (wins[a][b], wins[b][a]) = (won + PRIOR * weigh(), all - won + PRIOR * weigh());
        }
        fit(&wins)
    };
    let mut stream = Seed(0).stream();
    let resamples: Vec<Vec<f64>> =
        (0..RESAMPLES).map(|_| fit_with(&mut || -libm::log(1.0 - stream.unit()))).collect();
    let estimate = |(brain, value): (usize, f64)| {
        let mut spread: Vec<f64> = resamples.iter().map(|ratings| ratings[brain]).collect();
        spread.sort_by(f64::total_cmp);
        Estimate {
            value,
            low: spread[RESAMPLES / 40 - 1].min(value),
            high: spread[RESAMPLES - RESAMPLES / 40].max(value),
        }
    };
    fit_with(&mut || 1.0).into_iter().enumerate().map(estimate).collect()
}

/// Newman's iteration, which settles in tens of rounds where Zermelo's takes thousands.
fn fit(wins: &[Vec<f64>]) -> Vec<f64> {
    let mut strengths = vec![1.0; wins.len()];
    for _ in 0..200 {
        let before = strengths.clone();
        for a in 0..wins.len() {
            let (mut earned, mut conceded) = (0.0, 0.0);
            for b in (0..wins.len()).filter(|&b| b != a) {
                earned += wins[a][b] * strengths[b] / (strengths[a] + strengths[b]);
                conceded += wins[b][a] / (strengths[a] + strengths[b]);
            }
            strengths[a] = earned / conceded;
        }
        if strengths.iter().zip(before).all(|(now, before)| (now / before - 1.0).abs() < 1e-9) {
            break;
        }
    }
    let middle = mean(strengths.iter().map(|&strength| libm::log10(strength)));
    strengths.iter().map(|&strength| 400.0 * (libm::log10(strength) - middle)).collect()
}
