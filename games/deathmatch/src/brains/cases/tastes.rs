//! What `cases` has learnt about each option, over all the cases that share it. A marker needs many tries to tell one
//! behaviour from another, since most of a reward is luck and situation; these pool the tries, and breed the variants.

use std::collections::BTreeMap;

use cunning_cases::Schema;
use cunning_core::Stream;
use serde::{Deserialize, Serialize};

use super::repertoire::{Behaviour, Repertoire};

/// What is left of a taste after one reward. It halves in about 1,400, or some fifteen matches.
const FADE: f64 = 0.9995;
/// Every option starts as if it had done no better or worse than usual this many times.
const PRIOR: f64 = 8.0;
/// The spread of the doubt about an option that has been tried once.
const CURIOSITY: f64 = 0.8;
/// How much better than the case's own option another must seem.
const LOYALTY: f64 = 0.02;
const PACE: f64 = 0.02;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tastes {
    /// By option: the sum of its surprises, and their count. The lack of an extra trait goes by `no` and its first option.
    options: BTreeMap<String, (f64, f64)>,
    /// What each feature, from -0.5 to 0.5 of its range, adds to the reward to expect.
    outlook: BTreeMap<String, f64>,
}

fn key(repertoire: &Repertoire, at: usize, style: usize) -> String {
    let styles = &repertoire.traits[at].styles;
    match styles.get(1).filter(|_| styles[style].name.is_empty()) {
        Some(first) => format!("no {}", first.name),
        None => styles[style].name.clone(),
    }
}

impl Tastes {
    fn merit(&self, key: &str) -> (f64, f64) {
        let (sum, count) = self.options.get(key).copied().unwrap_or_default();
        (sum / (count + PRIOR), count + PRIOR)
    }

    /// A behaviour with any trait changed whose other options may be better.
    pub fn vary(&self, behaviour: &Behaviour, repertoire: &Repertoire, stream: &mut Stream) -> Behaviour {
        let choose = |(at, &own): (usize, &usize)| {
            let hope = |style: usize| {
                let (merit, count) = self.merit(&key(repertoire, at, style));
                // The sum of three even draws is near enough to a bell, with a spread of 1.
                let doubt = (0..3).map(|_| stream.unit() * 2.0 - 1.0).sum::<f64>() * CURIOSITY / count.sqrt();
                (merit + doubt + if style == own { LOYALTY } else { 0.0 }, style)
            };
            (0..repertoire.traits[at].styles.len())
                .map(hope)
                .max_by(|a, b| a.0.total_cmp(&b.0))
                .map_or(own, |best| best.1)
        };
        behaviour.iter().enumerate().map(choose).collect()
    }

    /// Learns from a reward, given as its excess over the usual. Returns how much of that the situation does not explain.
    pub fn learn(
        &mut self,
        behaviour: &Behaviour,
        repertoire: &Repertoire,
        schema: &Schema,
        situation: &[f32],
        excess: f64,
    ) -> f64 {
        let shares = schema.features().iter().zip(situation).map(|(feature, value)| {
            (
                &feature.name,
                f64::from((value - feature.least) / (feature.most - feature.least).max(1e-6)) - 0.5,
            )
        });
        let shares: Vec<(&String, f64)> = shares.collect();
        let expected: f64 =
            shares.iter().map(|(name, share)| share * self.outlook.get(*name).unwrap_or(&0.0)).sum();
        let surprise = excess - expected;
        for (name, share) in shares {
            *self.outlook.entry(name.clone()).or_default() += PACE * surprise * share;
        }
        self.options.values_mut().for_each(|(sum, count)| (*sum, *count) = (*sum * FADE, *count * FADE));
        for (at, &style) in behaviour.iter().enumerate() {
            let (sum, count) = self.options.entry(key(repertoire, at, style)).or_default();
            (*sum, *count) = (*sum + surprise, *count + 1.0);
        }
        surprise
    }
}
