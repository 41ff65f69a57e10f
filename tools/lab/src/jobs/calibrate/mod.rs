mod curve;
mod stand_ins;

use cunning_core::games::split_brain;
use cunning_core::{Problem, Problems};
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::Arena;
use crate::duel::scores;
use crate::report::{Cell, Plot, Table};
use crate::statistics::{Estimate, Search};
use crate::{Lab, Report};

/// Matches at each value that is tried, and in the check of the answer.
const PROBE: usize = 64;
const CHECK: usize = 400;
const TOLERANCE: f64 = 0.05;

/// A search for the value of an option at which a brain gets a score, or a curve of its strength at every value.
#[derive(Clone, Debug, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "lab.ts")]
pub struct Calibrate {
    /// With any other options.
    pub brain: String,
    /// A number option, which the score rises or falls with.
    pub option: String,
    /// The opponent. For a curve it may be left out, and the values then play each other.
    pub against: Option<String>,
    /// The score, between 0 and 1; or none, for a curve.
    pub target: Option<f64>,
    /// What a curve's ratings are to average, so that players' ratings from an earlier one keep their meaning.
    #[serde(default)]
    #[ts(optional)]
    pub mean_rating: Option<f64>,
}

impl Calibrate {
    pub(super) fn run(&self, lab: &Lab<'_>, arena: &Arena) -> Result<Report, Problems> {
        match (self.target, &self.against) {
            (None, _) => self.measure_curve(lab, arena),
            (Some(target), _) if !(target > 0.0 && target < 1.0) => {
                Err(Problem::new("the target is a share between 0 and 1")
                    .with_help("for 65%, give 0.65")
                    .into())
            }
            (Some(_), None) => Err(Problem::new("a target needs an opponent to score it against").into()),
            (Some(target), Some(against)) => self.find_value(lab, arena, against, target),
        }
    }

    fn find_value(
        &self,
        lab: &Lab<'_>,
        arena: &Arena,
        against: &str,
        target: f64,
    ) -> Result<Report, Problems> {
        let (least, most) = self.range(arena)?;
        let mut search = Search::new(least, most, target);
        let mut blocks_played = 0;
        // Every try is on seeds of its own, so that the check at the end is on fresh ones.
        let mut play = |value: f64, matches: usize| -> Result<(Vec<f64>, usize), Problems> {
            let duel = arena.duel(lab, [&self.brain_at(value), against], true)?;
            let first = blocks_played;
            blocks_played += matches.div_ceil(duel.size()).max(4);
            let scores = scores(&duel.play(lab, first..blocks_played)?);
            if 2 * scores.len() < blocks_played - first {
                let problem = Problem::new(format!("most seeds of {} failed", self.brain_at(value)));
                let example = Report::new(lab, String::new(), String::new()).forfeits().next();
                return Err(problem.with_help(example.unwrap_or_default()).into());
            }
            Ok((scores, duel.size()))
        };
        while let Some(value) = search.next() {
            let (scores, size) = play(value, PROBE)?;
            search.probes.push((value, scores));
            lab.draft(|| {
                self.report(lab, (against, target), &search, size, format!("Tried {}.", self.brain_at(value)))
            });
        }

        let (value, (scores, size)) = (rounded(search.answer()), play(search.answer(), CHECK)?);
        let (brain, score) = (self.brain_at(value), Estimate::of_share(&scores, size));
        let is_met = score.low - TOLERANCE / 2.0 <= target && target <= score.high + TOLERANCE / 2.0;
        let outcome =
            format!("{brain} scores {}% against {} on fresh seeds.", Cell::Range(score.percent()), against);
        let headline = if is_met {
            outcome
        } else {
            format!("No value from {least} to {most} was found to score {}. The nearest, {outcome}", target)
        };
        let mut report = self.report(lab, (against, target), &search, size, headline);
        let row = vec![
            Cell::from(&brain),
            Cell::Number(value),
            Cell::Range(score.percent()),
            Cell::Number((scores.len() * size) as f64),
        ];
        report.tables =
            vec![Table::new("On fresh seeds", ["brain", &self.option, "score %", "matches"], [row])];
        report.succeeded = is_met;
        report.facts = json!({
            "brain": brain, "value": value, "reached": is_met,
            "score": score.value, "low": score.low, "high": score.high, "matches": blocks_played * size,
        });
        Ok(report)
    }

    fn range(&self, arena: &Arena) -> Result<(f64, f64), Problem> {
        let name = &self.option;
        let (brain, options) = arena.game.number_options(&self.brain)?;
        match options.iter().find(|option| option.name == *name) {
            Some(option) if option.is_given => Err(Problem::new(format!(
                "`{}` already sets `{name}`, which is what is to be found",
                self.brain
            ))),
            Some(option) => Ok((option.least, option.most)),
            None => Err(Problem::new(format!("the brain `{brain}` has no number option `{name}`"))
                .suggesting(name, options.iter().map(|option| &option.name))),
        }
    }

    fn brain_at(&self, value: f64) -> String {
        with_option(&self.brain, &self.option, value)
    }

    fn report(
        &self,
        lab: &Lab<'_>,
        (against, target): (&str, f64),
        search: &Search,
        size: usize,
        headline: String,
    ) -> Report {
        let mut report = Report::new(lab, format!("Calibrating {} of {}", self.option, self.brain), headline);
        let mut probes = search.probes.clone();
        probes.sort_by(|a, b| a.0.total_cmp(&b.0));
        // Tries that are close together are drawn as one.
        let grain = (probes[probes.len() - 1].0 - probes[0].0).max(f64::EPSILON) / 16.0;
        let point = |near: &[(f64, Vec<f64>)]| {
            let scores: Vec<f64> = near.iter().flat_map(|probe| probe.1.iter().copied()).collect();
            (near[near.len() / 2].0, Estimate::of_share(&scores, size).percent())
        };
        let tried: Vec<_> =
            probes.chunk_by(|a, b| (a.0 / grain).round() == (b.0 / grain).round()).map(point).collect();
        let wanted = Estimate { value: target, low: target, high: target }.percent();
        let level = tried.iter().map(|point| (point.0, wanted)).collect();
        let curves = vec![(format!("against {against}"), tried), ("the target".to_owned(), level)];
        report.plots = vec![Plot::curves("The score at each value, %", &self.option, curves)];
        report
    }
}

/// A brain's name for a seat, with one more option.
pub fn with_option(brain: &str, option: &str, value: f64) -> String {
    format!("{brain}{}{option}={}", if split_brain(brain).1.is_some() { ',' } else { ':' }, rounded(value))
}

/// To three decimals, or to three digits if that is finer.
fn rounded(value: f64) -> f64 {
    let text = if value.abs() < 0.1 { format!("{value:.2e}") } else { format!("{value:.3}") };
    text.parse().unwrap_or(value)
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_small_value_keeps_three_digits() {
        let named = [12.34567, 0.41432, 0.000123456, 0.0].map(|value| super::with_option("b", "x", value));
        assert_eq!(named, ["b:x=12.346", "b:x=0.414", "b:x=0.000123", "b:x=0"]);
    }
}
