//! What the matches of a trial were like, beside who won them, and the constraints that a user puts on that.

use std::collections::{BTreeMap, BTreeSet};

use cunning_core::Problem;
use statrs::statistics::{Data, Median};

use crate::Simulator;
use crate::duel::Block;
use crate::record::Record;
use crate::statistics::{Estimate, mean};

const MEDIAN: &str = "median:";
const SECONDS: &str = "seconds";
const DRAWS: &str = "draws";
/// The highest score of one strategy against another.
pub const TOP_SCORE: &str = "top_score";
/// A mean that changes by this share of its size, and by more than chance, is pointed out.
const LARGE_CHANGE: f64 = 0.25;

/// Figures of some matches by name: each measure's mean, and its median under `median:NAME`.
#[derive(Default)]
pub struct Measures(pub BTreeMap<String, Estimate>);

/// A range that a figure must lie in.
pub struct Constraint {
    pub name: String,
    low: f64,
    high: f64,
}

pub fn exactly(value: f64) -> Estimate {
    Estimate { value, low: f64::NAN, high: f64::NAN }
}

/// Those of a shipped game; a program's are known only once it has played.
fn declared(game: &Simulator) -> impl Iterator<Item = &str> {
    let measures = if let Simulator::Shipped(game) = game { game.info().measures } else { &[] };
    measures.iter().map(|measure| measure.name)
}

fn readings(game: &Simulator, record: &Record) -> Vec<(String, f64)> {
    let own = declared(game).zip(record.measures.iter().copied());
    let own = own.chain(record.named_measures.iter().map(|(name, value)| (name.as_str(), *value)));
    // A game may have a measure that is called like one of the lab's, and must not hide it.
    let apart = |name: &str| match [SECONDS, DRAWS, TOP_SCORE].contains(&name) || name.starts_with(MEDIAN) {
        true => format!("measures.{name}"),
        false => name.to_owned(),
    };
    let mut all: Vec<_> = own.map(|(name, value)| (apart(name), value)).collect();
    all.push((DRAWS.to_owned(), record.winner.is_none().into()));
    all.extend(record.seconds.map(|seconds| (SECONDS.to_owned(), seconds)));
    all
}

impl Measures {
    /// Of the finished matches of some duels, which were played on the same seeds.
    pub fn of(game: &Simulator, duels: &[Vec<Block>]) -> Measures {
        let mut by_block = BTreeMap::<String, BTreeMap<usize, Vec<f64>>>::new();
        for (at, block) in duels.iter().flat_map(|blocks| blocks.iter().enumerate()) {
            let finished = block.records.iter().filter(|record| record.forfeit.is_none());
            for (name, value) in finished.flat_map(|record| readings(game, record)) {
                by_block.entry(name).or_default().entry(at).or_default().push(value);
            }
        }
        let figures = |(name, blocks): (String, BTreeMap<usize, Vec<f64>>)| {
            let means: Vec<f64> = blocks.values().map(|block| mean(block.iter().copied())).collect();
            let median = Data::new(blocks.into_values().flatten().collect::<Vec<_>>()).median();
            [(format!("{MEDIAN}{name}"), exactly(median)), (name, Estimate::of_mean(&means))]
        };
        Measures(by_block.into_iter().flat_map(figures).collect())
    }

    /// What a report shows: every mean, the median length, and any other median that is constrained.
    pub fn shown<'a>(trials: [&'a Measures; 2], constraints: &[Constraint]) -> BTreeSet<&'a str> {
        let is_shown = |name: &&str| {
            name.strip_prefix(MEDIAN).is_none_or(|measure| measure == SECONDS)
                || constraints.iter().any(|constraint| constraint.name == **name)
        };
        trials.into_iter().flat_map(|trial| trial.0.keys()).map(String::as_str).filter(is_shown).collect()
    }

    /// The means that are now far from what they were, each with its old and its new value.
    pub fn large_changes<'a>(&'a self, before: &'a Measures) -> impl Iterator<Item = (&'a str, f64, f64)> {
        self.0.iter().filter_map(|(name, now)| {
            let was = before.0.get(name)?;
            let is_large =
                (now.value - was.value).abs() > LARGE_CHANGE * now.value.abs().max(was.value.abs());
            (is_large && (now.low > was.high || now.high < was.low))
                .then_some((&**name, was.value, now.value))
        })
    }
}

impl Constraint {
    pub fn parse(text: &str) -> Result<Constraint, Problem> {
        let end = |text: &str, open: f64| {
            if text.trim().is_empty() { Some(open) } else { text.trim().parse().ok() }
        };
        let constraint = text.rsplit_once('=').and_then(|(name, range)| {
            let (low, high) = range.split_once("..")?;
            let (low, high) = (end(low, f64::NEG_INFINITY)?, end(high, f64::INFINITY)?);
            let name = name.trim().to_owned();
            (low <= high && (low.is_finite() || high.is_finite())).then_some(Constraint { name, low, high })
        });
        constraint.ok_or_else(|| {
            Problem::new(format!("`{text}` is not a constraint")).with_help(
                "write MEASURE=LOW..HIGH, with one end or both, as in draws=..0.1 or median:seconds=180..300",
            )
        })
    }

    /// Refuses a name that is not among the figures that were measured or, before any were, those of a shipped game.
    pub fn check(&self, game: &Simulator, measured: Option<&Measures>) -> Result<(), Problem> {
        let mut known: Vec<String> = match (measured, game) {
            (Some(measures), _) => measures.0.keys().cloned().collect(),
            (None, Simulator::Program(_)) => return Ok(()),
            (None, _) => {
                let blank = Record {
                    seconds: Some(0.0),
                    measures: vec![0.0; declared(game).count()],
                    ..Record::default()
                };
                readings(game, &blank)
                    .into_iter()
                    .flat_map(|(name, _)| [format!("{MEDIAN}{name}"), name])
                    .collect()
            }
        };
        known.push(TOP_SCORE.to_owned());
        if known.contains(&self.name) {
            return Ok(());
        }
        let names: BTreeSet<&str> =
            known.iter().map(String::as_str).filter(|it| !it.starts_with(MEDIAN)).collect();
        let help = format!("it has {}; write `{MEDIAN}NAME` for a median", Vec::from_iter(names).join(", "));
        Err(Problem::new(format!("{} has no measure `{}`", game.name(), self.name)).with_help(help))
    }

    /// How far outside the range the figure is, as a share of the end that it passes, and at most 1.
    pub fn breach(&self, measures: &Measures) -> f64 {
        let Some(&Estimate { value, .. }) = measures.0.get(&self.name) else { return 0.0 };
        let end = value.clamp(self.low, self.high);
        if end == value {
            0.0
        } else {
            (value - end).abs() / end.abs().max(value.abs()).max((value - end).abs())
        }
    }

    pub fn measure(&self) -> &str {
        self.name.strip_prefix(MEDIAN).unwrap_or(&self.name)
    }

    pub fn range(&self) -> String {
        match (self.low.is_finite(), self.high.is_finite()) {
            (true, true) => format!("{} to {}", self.low, self.high),
            (true, false) => format!("at least {}", self.low),
            (false, _) => format!("at most {}", self.high),
        }
    }
}
