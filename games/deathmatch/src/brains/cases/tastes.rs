//! What `cases` has learnt about each option, over all the cases that share it. Most of a reward is luck, so a marker
//! needs hundreds of tries to tell two behaviours apart; tastes pool those tries, and the variants are bred from them.

use std::collections::BTreeMap;

use cunning_core::Stream;
use serde::{Deserialize, Serialize};

use super::repertoire::{Behaviour, Repertoire, Trait};

/// Merits are for so many seconds of play, however long a behaviour runs.
const SECONDS: f64 = 3.0;
/// The variance of an untried option's merit.
const IGNORANCE: f64 = 0.04;
/// The variance of a reward, raised because the rewards of one life rise and fall together.
const LUCK: f64 = 1.5;
/// The variance that each reward adds to every merit, so that a change of opponent or map is noticed.
const DRIFT: f64 = 2e-7;
/// How much better than a case's own option another must seem.
const LOYALTY: f64 = 0.02;
/// The share of its doubt that a hunch may add or take away. At 1 it experiments for longer than a series lasts.
const DARING: f64 = 0.8;

/// Each option's share of a reward, and the variance of that estimate. A Kalman filter with no covariances keeps them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Tastes {
    /// The lack of an extra trait goes by `no` and its first option.
    options: BTreeMap<String, (f64, f64)>,
    /// The reward that no option accounts for, and how many rewards there have been.
    usual: (f64, f64),
}

/// A guess at each option's merit. It is kept for a whole life, since what an option earns may come many seconds later.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Hunch(BTreeMap<String, f64>);

fn key(repertoire: &Repertoire, at: usize, style: usize) -> String {
    let styles = &repertoire.traits[at].styles;
    match styles.get(1).filter(|_| styles[style].name.is_empty()) {
        Some(first) => format!("no {}", first.name),
        None => styles[style].name.clone(),
    }
}

impl Tastes {
    pub fn hunch(&self, repertoire: &Repertoire, stream: &mut Stream) -> Hunch {
        let traits = repertoire.traits.iter().enumerate();
        let guess = |key: String| {
            let (merit, variance) = self.options.get(&key).copied().unwrap_or((0.0, IGNORANCE));
            // The sum of three even draws is near enough to a bell, with a spread of 1.
            let doubt: f64 = (0..3).map(|_| stream.unit() * 2.0 - 1.0).sum();
            (key, merit + doubt * DARING * variance.sqrt())
        };
        Hunch(
            traits
                .flat_map(|(at, it)| (0..it.styles.len()).map(move |style| key(repertoire, at, style)))
                .map(guess)
                .collect(),
        )
    }

    /// Returns whether the behaviour did better than its options promised.
    pub fn learn(&mut self, behaviour: &Behaviour, repertoire: &Repertoire, reward: f64) -> bool {
        let length = f64::from(repertoire.seconds) / SECONDS;
        let keys: Vec<String> =
            behaviour.iter().enumerate().map(|(at, &style)| key(repertoire, at, style)).collect();
        let (mut surprise, mut doubt) = (reward / length - self.usual.0, LUCK / length);
        for key in &keys {
            let (merit, variance) = *self.options.entry(key.clone()).or_insert((0.0, IGNORANCE));
            (surprise, doubt) = (surprise - merit, doubt + variance);
        }
        let was_good = surprise > 0.0;
        self.usual.1 += 1.0;
        self.usual.0 += surprise / self.usual.1.min(200.0);
        for (key, (merit, variance)) in &mut self.options {
            let gain = if keys.contains(key) && self.usual.1 > 1.0 { *variance / doubt } else { 0.0 };
            (*merit, *variance) =
                (*merit + gain * surprise, IGNORANCE.min(*variance * (1.0 - gain) + DRIFT * length));
        }
        was_good
    }
}

impl Hunch {
    /// A behaviour, with each extra changed in which another option seems clearly better. It is run in place of a
    /// case's own, whose other traits are what the markers choose among.
    pub fn vary(&self, behaviour: &Behaviour, repertoire: &Repertoire) -> Behaviour {
        self.improve(behaviour, repertoire, |it| it.is_extra)
    }

    /// The same for every trait: the behaviour of a new case.
    pub fn breed(&self, behaviour: &Behaviour, repertoire: &Repertoire) -> Behaviour {
        self.improve(behaviour, repertoire, |_| true)
    }

    fn improve(
        &self,
        behaviour: &Behaviour,
        repertoire: &Repertoire,
        may_change: fn(&Trait) -> bool,
    ) -> Behaviour {
        let choose = |(at, &own): (usize, &usize)| {
            let merit = |style: usize| {
                self.0.get(&key(repertoire, at, style)).unwrap_or(&0.0) + f64::from(style == own) * LOYALTY
            };
            let it = &repertoire.traits[at];
            let best = (0..it.styles.len()).max_by(|&a, &b| merit(a).total_cmp(&merit(b)));
            best.filter(|_| may_change(it)).unwrap_or(own)
        };
        behaviour.iter().enumerate().map(choose).collect()
    }
}
