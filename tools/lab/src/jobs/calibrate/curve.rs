//! Rates a brain at values across an option's range, for an adaptive opponent.

use cunning_adaptive::Curve;
use cunning_core::{Problem, Problems};
use serde_json::json;

use super::stand_ins::{self, StandIn};
use super::{Calibrate, rounded};
use crate::duel::{Block, Duel};
use crate::jobs::Arena;
use crate::report::{Cell, Plot, Table};
use crate::seating::Seating;
use crate::statistics::{Estimate, isotonic, mean, ratings};
use crate::{Lab, Report};

const VALUES: usize = 9;
/// Values play those that are at most so many steps away. Wider gaps give sweeps, which tell little.
const REACH: usize = 2;
/// Matches of each pair: of two values, and of a value and a given opponent.
const MATCHES: [usize; 2] = [80, 200];
/// That of the weakest value, unless an earlier curve sets the scale.
const LEAST_RATING: f64 = 1000.0;

impl Calibrate {
    pub(super) fn measure_curve(&self, lab: &Lab<'_>, arena: &Arena) -> Result<Report, Problems> {
        let (least, most) = self.range(arena)?;
        let value = |at: usize| rounded(least + (most - least) * at as f64 / (VALUES - 1) as f64);
        let values: Vec<f64> = (0..VALUES).map(value).collect();
        let (rated, seeds_used) = self.rate(lab, arena, &values)?;
        let (curve, shift) = self.fit(&values, &rated)?;

        let (weakest, strongest) = curve.ratings();
        let headline = format!("The rating of {} runs from {weakest} to {strongest}.", self.brain);
        let report = |headline: String| {
            let mut report =
                Report::new(lab, format!("The curve of {} for {}", self.option, self.brain), headline);
            let shifted = |it: &Estimate| Estimate {
                value: it.value + shift,
                low: it.low + shift,
                high: it.high + shift,
            };
            let points: Vec<_> = values.iter().copied().zip(rated.iter().map(shifted)).collect();
            let row = |&(value, rating): &(f64, Estimate)| vec![Cell::Number(value), Cell::Range(rating)];
            report.tables =
                vec![Table::new("Ratings", [self.option.as_str(), "rating"], points.iter().map(row))];
            report.plots = vec![Plot::curves(
                "The rating at each value",
                &self.option,
                vec![(self.brain.clone(), points)],
            )];
            report
        };
        lab.draft(|| report(format!("{headline} Trying it on stand-ins for a player.")));

        let trials = stand_ins::play(self, lab, arena, &curve, seeds_used)?;
        let is_met = !trials.iter().any(StandIn::has_missed);
        let mut report = report(format!("{headline} {}", stand_ins::verdict(&trials)));
        report.tables.push(stand_ins::table(&trials));
        report.facts = json!({"points": curve.points(), "standIns": trials, "reached": is_met});
        (report.succeeded, report.curve) = (is_met, Some(curve.to_string()));
        Ok(report)
    }

    /// Each value's rating, and how many seeds that took.
    fn rate(&self, lab: &Lab<'_>, arena: &Arena, values: &[f64]) -> Result<(Vec<Estimate>, usize), Problems> {
        let brains: Vec<String> =
            values.iter().map(|&value| self.brain_at(value)).chain(self.against.clone()).collect();
        let pairs: Vec<(usize, usize)> = match self.against {
            Some(_) => (0..VALUES).map(|at| (at, VALUES)).collect(),
            None => (0..VALUES).flat_map(|a| (a + 1..VALUES).take(REACH).map(move |b| (a, b))).collect(),
        };
        let duel = |&(a, b): &(usize, usize)| arena.duel(lab, [&brains[a], &brains[b]], true);
        let duels: Vec<Duel> = pairs.iter().map(duel).collect::<Result<_, _>>()?;
        if matches!(duels[0].seating, Seating::Paired(_)) {
            let other = self.against.as_deref().unwrap_or("itself");
            let problem = Problem::new(format!("{} cannot play against {other}", self.brain));
            return Err(problem.with_help("name a brain of the player's seat to measure it against").into());
        }
        if duels[0].learns() {
            return Err(Problem::new("a brain that learns has no fixed strength, and so no curve").into());
        }
        let blocks = MATCHES[usize::from(self.against.is_some())].div_ceil(duels[0].size());
        lab.expect(blocks * duels[0].size() * duels.len() + stand_ins::matches(self));
        let aligned =
            |blocks: Vec<Block>| blocks.iter().map(|block| block.score.unwrap_or(f64::NAN)).collect();
        let played = Duel::play_all(lab, &duels.iter().collect::<Vec<_>>(), 0..blocks)?;
        let scores: Vec<Vec<f64>> = played.into_iter().map(aligned).collect();
        let results: Vec<_> =
            pairs.iter().zip(&scores).map(|(&(a, b), scores)| (a, b, &scores[..])).collect();
        Ok((ratings(brains.len(), &results)[..VALUES].to_vec(), blocks))
    }

    /// The curve, and what was added to the ratings to put them on its scale.
    fn fit(&self, values: &[f64], rated: &[Estimate]) -> Result<(Curve, f64), Problem> {
        let (first, last) = (rated[0], rated[VALUES - 1]);
        let sign = (last.value - first.value).signum();
        let points =
            isotonic(values.iter().zip(rated).map(|(value, it)| (value * sign, it.value, 1.0)).collect());
        if points.len() < 2 || (first.low <= last.high && last.low <= first.high) {
            let problem =
                Problem::new(format!("`{}` makes no clear difference from end to end", self.option));
            return Err(problem.with_help("a curve needs an option that the score rises or falls with"));
        }
        let shift = self.mean_rating.map_or(LEAST_RATING - points[0].level, |wanted| {
            wanted - mean(points.iter().map(|point| point.level))
        });
        let points =
            points.iter().map(|point| (rounded(point.value * sign) + 0.0, (point.level + shift).round()));
        Ok((Curve::new(&self.brain, &self.option, points.collect())?, shift))
    }
}
