use cunning_core::Problems;
use serde::Deserialize;
use serde_json::json;
use ts_rs::TS;

use super::Arena;
use crate::lock::lock;
use crate::report::{Cell, Plot, Table};
use crate::seating::Seating;
use crate::statistics::{ConfidenceSequence, Estimate, Verdict};
use crate::{Lab, Report};

/// Blocks are played in batches of this many matches or more, which do not depend on the number of threads.
const LEAST_BATCH: usize = 16;
/// Fewer could mostly fail by bad luck.
const LEAST_BLOCKS_TO_GIVE_UP: usize = 8;

/// A sequential test of two brains.
#[derive(Clone, Debug, Deserialize, TS)]
#[ts(export_to = "lab.ts")]
pub struct Compare {
    /// The one that the verdict is said of.
    pub a: String,
    /// The other.
    pub b: String,
}

impl Compare {
    pub(super) fn run(&self, lab: &Lab<'_>, arena: &Arena) -> Result<Report, Problems> {
        let duel = arena.duel(lab, [&self.a, &self.b], false)?;
        let (mut sequence, mut trail, mut blocks) = (ConfidenceSequence::new(), Vec::new(), 0);
        loop {
            let batch = LEAST_BATCH.div_ceil(duel.size()).max(2).max(blocks / 6);
            for block in duel.play(lab, blocks..blocks + batch)? {
                blocks += 1;
                // Failures score evenly, and would pass for evidence that the brains are alike.
                let Some(score) = block.score.filter(|_| !block.has_failed) else { continue };
                sequence.add(score);
                trail.push(((blocks * duel.size()) as f64, sequence.estimate().percent()));
                if sequence.verdict().is_some() {
                    return Ok(self.report(lab, arena, &duel.seating, &sequence, &trail));
                }
            }
            let report = || self.report(lab, arena, &duel.seating, &sequence, &trail);
            if blocks >= LEAST_BLOCKS_TO_GIVE_UP && lock(&lab.failures).are_most() {
                return Ok(report());
            }
            lab.draft(report);
        }
    }

    fn report(
        &self,
        lab: &Lab<'_>,
        arena: &Arena,
        seating: &Seating,
        sequence: &ConfidenceSequence,
        trail: &[(f64, Estimate)],
    ) -> Report {
        let (Compare { a, b }, score) = (self, sequence.estimate());
        let matches = trail.last().map_or(0.0, |last| last.0);
        let finding = match sequence.verdict() {
            Some(Verdict::Better) => "is better than",
            Some(Verdict::Worse) => "is worse than",
            Some(Verdict::Same) => "is within 5 points of",
            None => "cannot yet be told from",
        };
        let title = format!("{a} against {b}, in {}", arena.game.name());
        let seats = arena.game.seats();
        let named = |own: &[usize]| own.iter().map(|&seat| seats[seat]).collect::<Vec<_>>().join(" and ");
        let how = match seating {
            Seating::Swapped(_) => String::new(),
            Seating::Opposed([ours, theirs]) => {
                format!(" They kept their seats: {} against {}.", named(ours), named(theirs))
            }
            Seating::Paired(seat) => format!(" Each played as {} on the same seeds.", seats[*seat]),
        };
        let mut report = Report::new(lab, title, format!("{a} {finding} {b}.{how}"));
        let row = vec![a.into(), Cell::Range(score.percent()), Cell::Number(matches)];
        report.tables = vec![Table::new("Score", ["brain", "score %", "matches"], [row])];
        let thinned = trail.iter().rev().step_by(trail.len().div_ceil(200).max(1)).rev().copied().collect();
        report.plots =
            vec![Plot::curves("The score as the test went on, %", "matches", vec![(a.clone(), thinned)])];
        report.facts = json!({
            "verdict": sequence.verdict(), "score": score.value, "low": score.low, "high": score.high, "matches": matches as u64,
        });
        report
    }
}
