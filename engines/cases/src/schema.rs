use std::ops::RangeInclusive;

use cunning_core::Problem;
use serde::{Deserialize, Serialize};

pub(crate) const MOST_FEATURES: usize = 64;
/// The bound on values and weights, so that no distance overflows.
pub(crate) const LARGEST: f32 = 1e12;
/// What a case has beside its features, as a spreadsheet heads it.
pub(crate) const OWN_COLUMNS: [&str; 6] = ["id", "solution", "marker", "evidence", "uses", "learnt"];

/// One number that describes a situation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Feature {
    /// It starts with a letter.
    pub name: String,
    /// The lowest usual value. One outside the range still counts in full.
    pub least: f32,
    /// The highest usual value.
    pub most: f32,
    /// What a difference of 1 adds to a distance.
    pub weight: f32,
}

impl Feature {
    /// A feature with its usual range.
    pub fn new(name: &str, range: RangeInclusive<f32>, weight: f32) -> Feature {
        Feature { name: name.trim().to_owned(), least: *range.start(), most: *range.end(), weight }
    }

    pub(crate) fn middle(&self) -> f32 {
        self.least.midpoint(self.most)
    }

    /// Every distance is a sum of differences between these, in the schema's order.
    #[inline]
    pub(crate) fn weigh(&self, value: f32) -> f32 {
        if value.is_nan() {
            self.middle() * self.weight
        } else {
            value.clamp(-LARGEST, LARGEST) * self.weight
        }
    }
}

/// The features of a situation, in order. Distance is the weighted sum of absolute differences.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Vec<Feature>", into = "Vec<Feature>")]
pub struct Schema(Vec<Feature>);

impl Schema {
    /// From 1 to 64 features, each with a name of its own.
    pub fn new(features: impl IntoIterator<Item = Feature>) -> Result<Schema, Problem> {
        let features: Vec<Feature> = features.into_iter().collect();
        if !(1..=MOST_FEATURES).contains(&features.len()) {
            let count = features.len();
            return Err(Problem::new(format!(
                "a schema has from 1 to {MOST_FEATURES} features, not {count}"
            )));
        }
        for (index, Feature { name, least, most, weight }) in features.iter().enumerate() {
            let fault = if !name.starts_with(char::is_alphabetic) {
                "needs a name that starts with a letter"
            } else if OWN_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name)) {
                "has a name that every case already uses"
            } else if features[..index].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
                "is named twice"
            } else if !(-LARGEST <= *least && least <= most && *most <= LARGEST) {
                "needs a range from low to high, within ±1e12"
            } else if !(0.0..=LARGEST).contains(weight) {
                "needs a weight from 0 to 1e12"
            } else {
                continue;
            };
            return Err(Problem::new(format!("the feature `{name}` {fault}")));
        }
        Ok(Schema(features))
    }

    /// Its features.
    pub fn features(&self) -> &[Feature] {
        &self.0
    }

    /// The distance between two situations, exactly as retrieval measures it.
    pub fn distance(&self, a: &[f32], b: &[f32]) -> f32 {
        self.gaps(a, b).sum()
    }

    /// What each feature adds to the distance.
    pub(crate) fn gaps(&self, a: &[f32], b: &[f32]) -> impl Iterator<Item = f32> {
        self.0
            .iter()
            .zip(a.iter().zip(b))
            .map(|(feature, (&a, &b))| (feature.weigh(a) - feature.weigh(b)).abs())
    }

    pub(crate) fn greatest_distance(&self) -> f32 {
        self.0.iter().map(|feature| feature.weight * (feature.most - feature.least)).sum()
    }

    pub(crate) fn accept(&self, situation: &[f32]) -> Result<(), Problem> {
        if situation.len() != self.0.len() {
            let (given, wanted) = (situation.len(), self.0.len());
            return Err(Problem::new(format!(
                "a situation has {given} values, but the schema {wanted} features"
            )));
        }
        match situation.iter().position(|value| !(-LARGEST..=LARGEST).contains(value)) {
            Some(at) => Err(Problem::new(format!("`{}` cannot be {}", self.0[at].name, situation[at]))),
            None => Ok(()),
        }
    }
}

impl TryFrom<Vec<Feature>> for Schema {
    type Error = String;

    fn try_from(features: Vec<Feature>) -> Result<Schema, String> {
        Schema::new(features).map_err(|problem| problem.message)
    }
}

impl From<Schema> for Vec<Feature> {
    fn from(schema: Schema) -> Vec<Feature> {
        schema.0
    }
}
