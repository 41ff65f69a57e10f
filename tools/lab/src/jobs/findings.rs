//! The figures of one study. They follow each brain, whichever seat `swap` has moved it to.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use serde_json::{Value, json};

use super::plan::Arm;
use super::study::Study;
use crate::bench::Played;
use crate::record::Record;
use crate::report::{Cell, Plot, Table};
use crate::statistics::{Estimate, mean};
use crate::{Report, Simulator};

/// A learning curve averages this many matches into each point, if the series is long enough for ten.
const CURVE_POINTS: usize = 10;
const FAVOURITES: usize = 5;

/// A study, and what its arms have played so far.
pub struct Findings<'a> {
    pub title: String,
    pub study: &'a Study,
    pub game: &'a Simulator,
    pub arms: Vec<(&'a Arm, Vec<Played>)>,
}

/// A match, read by brain. Brains are numbered as the study seats them.
#[derive(Clone, Copy)]
struct Seated<'a> {
    record: &'a Record,
    is_swapped: bool,
}

impl<'a> Seated<'a> {
    fn seat_of(self, brain: usize) -> usize {
        if self.is_swapped && brain < 2 { 1 - brain } else { brain }
    }

    fn is_won_by(self, brain: usize) -> bool {
        self.record.winning_seat() == Some(self.seat_of(brain))
    }

    /// A match that a failure cut short has no score, length or measures worth averaging.
    fn finished(self) -> Option<&'a Record> {
        self.record.forfeit.is_none().then_some(self.record)
    }

    fn score(self) -> Option<f64> {
        Some(self.finished()?.scores.get(self.seat_of(0))?.0)
    }

    fn measure(self, at: usize) -> Option<f64> {
        let record = self.finished()?;
        if self.is_swapped { *record.second_seat_measures.get(at)? } else { record.measures.get(at).copied() }
    }
}

impl Findings<'_> {
    /// For each repeat that has any, the mean of what `read` finds in some of its matches.
    fn by_repeat(
        &self,
        played: &[Played],
        steps: Range<usize>,
        read: impl Fn(Seated<'_>) -> Option<f64>,
    ) -> Vec<f64> {
        let repeat = |ways: &[Played]| {
            let matches = ways.iter().enumerate().flat_map(|(way, played)| {
                played.records[steps.clone()]
                    .iter()
                    .filter(|record| !record.is_left_out)
                    .map(move |record| Seated { record, is_swapped: way == 1 })
            });
            mean(matches.filter_map(&read))
        };
        played.chunks(self.ways()).map(repeat).filter(|mean| !mean.is_nan()).collect()
    }

    fn ways(&self) -> usize {
        1 + usize::from(self.study.swap)
    }

    fn share(&self, played: &[Played], steps: Range<usize>, is: impl Fn(Seated<'_>) -> bool) -> Estimate {
        let shares = self.by_repeat(played, steps.clone(), |it| Some(is(it).into()));
        Estimate::of_share(&shares, steps.len() * self.ways()).percent()
    }

    fn figures(&self, played: &[Played], has_forfeits: bool) -> Vec<(String, Estimate)> {
        let (names, counted) = (self.game.seats(), || self.study.skip as usize..self.study.series as usize);
        let share = |is: &dyn Fn(Seated<'_>) -> bool| self.share(played, counted(), is);
        let average = |read: &dyn Fn(Seated<'_>) -> Option<f64>| {
            Estimate::of_mean(&self.by_repeat(played, counted(), read))
        };
        let seats = played.iter().flat_map(|way| &way.records).map(|record| record.scores.len()).max();
        let others = (1..seats.unwrap_or(0)).filter(|_| self.study.every_seat);

        let mut figures = vec![("wins %".to_owned(), share(&|it| it.is_won_by(0)))];
        figures.extend(
            others.map(|brain| (format!("{} wins %", names[brain]), share(&|it| it.is_won_by(brain)))),
        );
        figures.push(("draws %".to_owned(), share(&|it| it.record.winning_seat().is_none())));
        figures.extend(has_forfeits.then(|| ("forfeits %".to_owned(), share(&|it| it.finished().is_none()))));
        figures.push(("score".to_owned(), average(&|it| it.score())));
        figures.push(("seconds".to_owned(), average(&|it| it.finished()?.seconds)));
        if let Simulator::Shipped(game) = self.game {
            let measures = game.info().measures.iter().enumerate();
            figures.extend(
                measures.map(|(at, measure)| (measure.name.to_owned(), average(&|it| it.measure(at)))),
            );
        }
        for name in self.records().flat_map(|record| record.named_measures.keys()).collect::<BTreeSet<_>>() {
            // A program may call a measure `score`, which must not hide the lab's own column.
            let is_taken = figures.iter().any(|figure| figure.0 == *name);
            let column = if is_taken { format!("measures.{name}") } else { name.clone() };
            figures.push((column, average(&|it| it.finished()?.named_measures.get(name).copied())));
        }
        figures
    }

    pub fn records(&self) -> impl Iterator<Item = &Record> {
        self.arms.iter().flat_map(|arm| &arm.1).flat_map(|played| &played.records)
    }

    fn curve(&self, played: &[Played], read: impl Fn(Range<usize>) -> Estimate) -> Vec<(f64, Estimate)> {
        let length = played[0].records.len();
        let stride = length.div_ceil(CURVE_POINTS);
        (0..length)
            .step_by(stride)
            .map(|first| first..length.min(first + stride))
            .map(|steps| (steps.end as f64, read(steps)))
            .collect()
    }

    /// What the first brain came to prefer, each with the percentage of its favourites that have it.
    fn favourites(&self, played: &[Played]) -> Vec<(String, f64)> {
        let memories =
            played.iter().enumerate().filter_map(|(at, way)| way.memories.get(at % self.ways())?.as_deref());
        let favourites: Vec<String> = memories.flat_map(|memory| self.game.favourites(memory)).collect();
        let mut counts: BTreeMap<&str, f64> = BTreeMap::new();
        favourites
            .iter()
            .flat_map(|favourite| favourite.split_whitespace())
            .for_each(|word| *counts.entry(word).or_default() += 1.0);
        let mut shares: Vec<_> = counts
            .into_iter()
            .map(|(word, count)| (word.to_owned(), 100.0 * count / favourites.len() as f64))
            .collect();
        shares.sort_by(|a, b| b.1.total_cmp(&a.1));
        shares.truncate(FAVOURITES);
        shares
    }

    pub fn add_to(&self, report: &mut Report) -> Value {
        let (title, mut rows, mut facts, mut bars) = (&self.title, Vec::new(), Vec::new(), Vec::new());
        let (mut columns, mut curves, mut liked) =
            (Vec::<String>::new(), [Vec::new(), Vec::new()], Vec::new());
        let has_forfeits = self.records().any(|record| record.forfeit.is_some() && !record.is_left_out);
        let figures: Vec<_> =
            self.arms.iter().map(|(_, played)| self.figures(played, has_forfeits)).collect();
        if let Some(widest) = figures.iter().max_by_key(|figures| figures.len()) {
            columns.extend(widest.iter().map(|figure| figure.0.clone()));
        }
        for ((Arm { label, learns, .. }, played), figures) in self.arms.iter().zip(figures) {
            let cell = |column: &String| {
                figures
                    .iter()
                    .find(|figure| figure.0 == *column)
                    .map_or("".into(), |figure| Cell::Range(figure.1))
            };
            rows.push([label.into()].into_iter().chain(columns.iter().map(cell)).collect());
            bars.push((label.clone(), figures[0].1));
            let won = self.curve(played, |steps| self.share(played, steps, |it| it.is_won_by(0)));
            let scored = self
                .curve(played, |steps| Estimate::of_mean(&self.by_repeat(played, steps, |it| it.score())));
            let favourites = self.favourites(played);
            if *learns && !favourites.is_empty() {
                let told: Vec<String> =
                    favourites.iter().map(|(word, share)| format!("{word} {share:.0}%")).collect();
                liked.push(vec![label.into(), told.join(", ").into()]);
            }
            let figures: BTreeMap<_, _> = figures.into_iter().collect();
            facts.push(json!({"arm": label, "figures": figures, "winCurve": won, "scoreCurve": scored, "favourites": favourites}));
            curves
                .iter_mut()
                .zip([won, scored])
                .for_each(|(curves, curve)| curves.push((label.clone(), curve)));
        }
        report.tables.push(Table::new(title, ["arm".to_owned()].into_iter().chain(columns), rows));
        report.plots.push(Plot::bars(&format!("{title}: wins, %"), bars));
        if !liked.is_empty() {
            report.tables.push(Table::new(
                &format!("{title}: what rose to the top"),
                ["arm", "share of the best-marked behaviours"],
                liked,
            ));
        }
        for (curves, what) in curves.into_iter().zip(["wins, %", "score"]).filter(|_| self.study.series > 1) {
            report.plots.push(Plot::curves(&format!("{title}: {what}, along the series"), "match", curves));
        }
        json!({"title": title, "arms": facts})
    }
}
