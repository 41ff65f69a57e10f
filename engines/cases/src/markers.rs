//! How rewards become markers.

use std::str::FromStr;

use cunning_core::Problem;
use serde::{Deserialize, Serialize};

/// What is left of a case's evidence after one reward to any case. It halves in 346.
const FADE: f64 = 0.998;
/// The least share of the mean and the variance that a reward replaces.
const PACE: f64 = 0.02;
/// Standard errors of benefit of the doubt. At 0, one unlucky try can bury a good case.
const OPTIMISM: f64 = 0.5;

/// How a reward changes a marker.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum MarkerRule {
    /// A fading mean of the case's rewards; little-tried cases get the benefit of the doubt, and good ones are
    /// copied into new situations.
    #[default]
    Optimistic,
    /// `marker += reward / 10`.
    Classic,
    /// `marker = (marker + reward) / 10`, which is little more than the last reward.
    Printed,
}

impl MarkerRule {
    const ALL: [MarkerRule; 3] = [MarkerRule::Optimistic, MarkerRule::Classic, MarkerRule::Printed];

    /// In lower case, as `parse` reads it.
    pub fn name(self) -> &'static str {
        ["optimistic", "classic", "printed"][self as usize]
    }
}

impl FromStr for MarkerRule {
    type Err = Problem;

    fn from_str(name: &str) -> Result<MarkerRule, Problem> {
        Self::ALL.into_iter().find(|rule| rule.name() == name).ok_or_else(|| {
            Problem::new(format!("there is no marker rule `{name}`"))
                .suggesting(name, Self::ALL.map(Self::name))
        })
    }
}

/// How one case has turned out. It fades when it is read, so that a reward changes one record only.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Record {
    /// Of rewards under the optimistic rule; under the others, the marker itself.
    pub sum: f64,
    pub count: f64,
    /// The step at which those two held.
    pub as_of: u32,
    pub uses: u32,
}

/// How all of a base's cases have turned out.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Experience {
    pub rule: MarkerRule,
    pub step: u32,
    pub mean: f64,
    pub variance: f64,
}

impl Experience {
    pub fn new(rule: MarkerRule) -> Experience {
        Experience { rule, step: 0, mean: 0.0, variance: 1.0 }
    }

    fn faded(&self, record: &Record) -> Record {
        if self.rule != MarkerRule::Optimistic || record.count == 0.0 && record.sum == 0.0 {
            return Record { as_of: self.step, ..*record };
        }
        let left = libm::pow(FADE, f64::from(self.step.saturating_sub(record.as_of)));
        Record { sum: record.sum * left, count: record.count * left, as_of: self.step, uses: record.uses }
    }

    pub fn evidence(&self, record: &Record) -> f64 {
        self.faded(record).count
    }

    pub fn marker(&self, record: &Record) -> f64 {
        self.marker_and_doubt(record).0
    }

    /// What the window is ranked by.
    pub fn standing(&self, record: &Record) -> f64 {
        let (marker, doubt) = self.marker_and_doubt(record);
        marker + doubt
    }

    fn marker_and_doubt(&self, record: &Record) -> (f64, f64) {
        let Record { sum, count, .. } = self.faded(record);
        match self.rule {
            MarkerRule::Optimistic => {
                ((sum + self.mean) / (count + 1.0), OPTIMISM * (self.variance / (count + 1.0)).sqrt())
            }
            _ => (sum, 0.0),
        }
    }

    /// The record that has this marker now.
    pub fn record_with(&self, marker: f64, count: f64, uses: u32) -> Record {
        let sum =
            if self.rule == MarkerRule::Optimistic { marker * (count + 1.0) - self.mean } else { marker };
        Record { sum, count, as_of: self.step, uses }
    }

    pub fn reward(&mut self, record: &mut Record, reward: f64) {
        self.step = self.step.saturating_add(1);
        *record = self.faded(record);
        record.sum = match self.rule {
            MarkerRule::Optimistic => record.sum + reward,
            MarkerRule::Classic => record.sum + reward / 10.0,
            MarkerRule::Printed => (record.sum + reward) / 10.0,
        };
        record.count += 1.0;
        record.uses = record.uses.saturating_add(1);
        self.mean += PACE.max(1.0 / f64::from(self.step)) * (reward - self.mean);
        self.variance += PACE * ((reward - self.mean) * (reward - self.mean) - self.variance);
    }
}
