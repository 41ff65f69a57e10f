use std::collections::BTreeMap;

use cunning_core::games::{Entry, Files};
use cunning_core::{Problems, Source};
use serde_json::{Value, json};

use super::plan::{Arm, Plan, Study, Workshop};
use super::{MOST_MATCHES, within};
use crate::bench::Played;
use crate::report::{Cell, Plot, Table};
use crate::results::Record;
use crate::statistics::{Estimate, mean};
use crate::{Lab, Report};

/// A learning curve averages this many matches into each point, if the series is long enough for ten.
const CURVE_POINTS: usize = 10;
const FAVOURITES: usize = 5;

/// Grids of brains, options and rules, from a TOML file.
pub struct Experiment {
    /// The file.
    pub source: Source,
    /// Those beside it.
    pub files: Files,
}

/// A study, and what its arms have played so far.
struct Findings<'a> {
    title: String,
    study: &'a Study,
    game: Entry,
    arms: Vec<(&'a Arm, Vec<Played>)>,
}

impl Experiment {
    /// Plays whatever the results lack, and reports.
    pub fn run(&self, lab: &Lab<'_>) -> Result<Report, Problems> {
        let Experiment { source, files } = self;
        let plan: Plan = source.toml()?;
        let game = Entry::find(lab.games, plan.game.get_ref())
            .map_err(|problem| source.at(plan.game.span(), problem))?;
        within("the number of studies", plan.study.len(), 1, 64)
            .map_err(|problem| problem.in_file(source.name()))?;
        let (workshop, mut all, mut matches) =
            (Workshop { lab, source, game, files, first_seed: plan.seed.into() }, Vec::new(), 0);
        for study in &plan.study {
            let arms = workshop.arms(study)?;
            matches += arms.iter().flat_map(|arm| &arm.series).map(Vec::len).sum::<usize>();
            within("the number of matches", matches, 1, MOST_MATCHES)
                .map_err(|problem| source.at(study.span(), problem))?;
            all.push(arms);
        }
        lab.expect(matches);

        let report = |findings: &[Findings<'_>]| {
            let title =
                plan.title.clone().unwrap_or_else(|| format!("An experiment in {}", game.info().name));
            let mut report = Report::new(
                lab,
                title,
                format!("{matches} matches of {}. Wins and scores are the first seat's.", game.info().name),
            );
            let studies: Vec<Value> = findings.iter().map(|findings| findings.add_to(&mut report)).collect();
            report.facts = json!({"game": game.info().name, "matches": matches, "studies": studies});
            report
        };
        let mut findings = Vec::new();
        for (index, (study, arms)) in plan.study.iter().map(|study| study.get_ref()).zip(&all).enumerate() {
            let title = study.title.clone().unwrap_or_else(|| format!("Study {}", index + 1));
            findings.push(Findings { title, study, game, arms: Vec::new() });
            for together in arms.chunks(if lab.observer.wants_drafts() { 1 } else { arms.len() }) {
                let mut played = lab
                    .play(&together.iter().flat_map(|arm| arm.series.iter().cloned()).collect::<Vec<_>>())?
                    .into_iter();
                findings[index].arms.extend(
                    together.iter().map(|arm| (arm, played.by_ref().take(arm.series.len()).collect())),
                );
                if lab.observer.wants_drafts() {
                    lab.observer.drafted(&report(&findings));
                }
            }
        }
        Ok(report(&findings))
    }
}

impl Findings<'_> {
    /// For each repeat, the mean over some of its matches. `read` is given the seat that the first brain has.
    fn by_repeat(
        &self,
        played: &[Played],
        steps: std::ops::Range<usize>,
        read: impl Fn(&Record, usize) -> f64,
    ) -> Vec<f64> {
        let repeat = |ways: &[Played]| {
            mean(
                ways.iter()
                    .enumerate()
                    .flat_map(|(seat, way)| {
                        way.records[steps.clone()].iter().map(move |record| (record, seat))
                    })
                    .map(|(record, seat)| read(record, seat)),
            )
        };
        played.chunks(self.ways()).map(repeat).collect()
    }

    fn ways(&self) -> usize {
        1 + usize::from(self.study.swap)
    }

    fn share(
        &self,
        played: &[Played],
        steps: std::ops::Range<usize>,
        read: impl Fn(&Record, usize) -> f64,
    ) -> Estimate {
        Estimate::of_share(&self.by_repeat(played, steps.clone(), read), steps.len() * self.ways()).percent()
    }

    fn figures(&self, played: &[Played]) -> Vec<(String, Estimate)> {
        let (info, counted) = (self.game.info(), || self.study.skip as usize..self.study.series as usize);
        let average = |read: &dyn Fn(&Record, usize) -> f64| {
            Estimate::of_mean(&self.by_repeat(played, counted(), read))
        };
        let mut figures = vec![("wins %".to_owned(), self.share(played, counted(), wins))];
        let others = (1..played[0].records[0].scores.len()).filter(|_| self.study.every_seat);
        figures.extend(others.map(|seat| {
            (
                format!("{} wins %", info.seats[seat].name),
                self.share(played, counted(), |record, _| f64::from(record.winner == Some(seat))),
            )
        }));
        figures.extend([
            (
                "draws %".to_owned(),
                self.share(played, counted(), |record, _| f64::from(record.won_by(|_| true).is_none())),
            ),
            ("score".to_owned(), average(&|record, seat| record.scores[seat] as f64)),
            ("seconds".to_owned(), average(&|record, _| record.seconds)),
        ]);
        figures.extend(
            info.measures
                .iter()
                .enumerate()
                .map(|(at, measure)| (measure.name.to_owned(), average(&|record, _| record.measures[at]))),
        );
        figures
    }

    fn curve(
        &self,
        played: &[Played],
        read: impl Fn(std::ops::Range<usize>) -> Estimate,
    ) -> Vec<(f64, Estimate)> {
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

    fn add_to(&self, report: &mut Report) -> Value {
        let (title, mut rows, mut facts, mut bars) = (&self.title, Vec::new(), Vec::new(), Vec::new());
        let (mut columns, mut curves, mut liked) =
            (Vec::<String>::new(), [Vec::new(), Vec::new()], Vec::new());
        let figures: Vec<_> = self.arms.iter().map(|(_, played)| self.figures(played)).collect();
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
            let won = self.curve(played, |steps| self.share(played, steps, wins));
            let scored = self.curve(played, |steps| {
                Estimate::of_mean(&self.by_repeat(played, steps, |record, seat| record.scores[seat] as f64))
            });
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

fn wins(record: &Record, seat: usize) -> f64 {
    // Another seat's forfeit is a win only where there is no third.
    let is_open = record.forfeit.is_none() || record.scores.len() == 2;
    record.won_by(|other| other == seat).filter(|_| is_open).unwrap_or(0.0)
}
