use std::fmt;

use cunning_core::{Problem, Source};
use serde::Deserialize;
use serde::de::IgnoredAny;
use toml::Spanned;

use crate::stored::{self, FORMAT};

/// Far beyond any real value or rating, and small enough that no difference of two overflows.
const LARGEST: f64 = 1e12;

/// How strong a brain is at each value of one option. `cunning calibrate --curve` measures it.
#[derive(Clone, Debug, PartialEq)]
pub struct Curve {
    brain: String,
    option: String,
    points: Vec<(f64, f64)>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct CurveFile {
    #[serde(rename = "format")]
    _format: IgnoredAny,
    brain: String,
    option: String,
    points: Spanned<Vec<Point>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Point {
    value: f64,
    rating: f64,
}

impl Curve {
    /// Each point is a value of the option, and its rating on Elo's scale. The rating must rise, or fall, with the value.
    pub fn new(brain: &str, option: &str, mut points: Vec<(f64, f64)>) -> Result<Curve, Problem> {
        if !points.iter().all(|(value, rating)| value.abs() <= LARGEST && rating.abs() <= LARGEST) {
            return Err(Problem::new(format!(
                "each value and rating must be a number within {LARGEST:e} of 0"
            )));
        }
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        if let Some(pair) = points.windows(2).find(|pair| pair[0].0 == pair[1].0) {
            return Err(Problem::new(format!("the value {} is given twice", pair[0].0)));
        }
        let [first, .., last] = points[..] else {
            return Err(Problem::new("a curve needs at least two points"));
        };
        if first.1 > last.1 {
            points.reverse();
        }
        if first.1 == last.1 || !points.is_sorted_by(|a, b| a.1 <= b.1) {
            return Err(Problem::new("the rating must rise with the value all the way, or fall all the way"));
        }
        Ok(Curve { brain: brain.to_owned(), option: option.to_owned(), points })
    }

    /// Reads the file that `calibrate` wrote. `to_string` gives that text.
    pub fn read(source: &Source) -> Result<Curve, Problem> {
        let CurveFile { brain, option, points, .. } = stored::read(source)?;
        let pairs = points.get_ref().iter().map(|point| (point.value, point.rating)).collect();
        Curve::new(&brain, &option, pairs).map_err(|problem| source.at(points.span(), problem))
    }

    /// The brain that was measured, with any other options that it had.
    pub fn brain(&self) -> &str {
        &self.brain
    }

    /// The option that sets its strength.
    pub fn option(&self) -> &str {
        &self.option
    }

    /// Values and their ratings, the weakest first.
    pub fn points(&self) -> &[(f64, f64)] {
        &self.points
    }

    /// The least and the greatest rating.
    pub fn ratings(&self) -> (f64, f64) {
        (self.points[0].1, self.points[self.points.len() - 1].1)
    }

    /// The value that has a rating, or the nearer end of the range.
    pub fn value_at(&self, rating: f64) -> f64 {
        let above = self.points.partition_point(|point| point.1 < rating);
        match (above.checked_sub(1).map(|below| self.points[below]), self.points.get(above)) {
            (Some(low), Some(high)) => low.0 + (high.0 - low.0) * (rating - low.1) / (high.1 - low.1),
            (Some(strongest), None) => strongest.0,
            (None, _) => self.points[0].0,
        }
    }
}

impl fmt::Display for Curve {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [brain, option] = [&self.brain, &self.option].map(|text| toml::Value::from(text.as_str()));
        writeln!(f, "# The rating of a brain at each value of one option, for an adaptive opponent.")?;
        writeln!(f, "format = {FORMAT}\nbrain = {brain}\noption = {option}\npoints = [")?;
        for (value, rating) in &self.points {
            writeln!(f, "  {{ value = {value}, rating = {rating} }},")?;
        }
        writeln!(f, "]")
    }
}
