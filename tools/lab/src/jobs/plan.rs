//! An experiment's file, and the arms that its grids stand for.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::games::{Entry, Files, Setup};
use cunning_core::{Problem, Problems, Source};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{MOST_MATCHES, within};
use crate::bench::{Fixture, Series};
use crate::{Lab, toml_text};

const MOST_ARMS: usize = 1000;

type Text = Spanned<String>;
type Values = BTreeMap<Text, Value>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Plan {
    pub title: Option<String>,
    pub game: Text,
    #[serde(default = "one")]
    pub seed: u32,
    pub study: Vec<Spanned<Study>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Study {
    pub title: Option<String>,
    seats: Vec<Text>,
    #[serde(default)]
    set: Vec<Text>,
    /// Of each arm, each on seeds of its own.
    repeats: u32,
    #[serde(default = "one")]
    pub series: u32,
    /// The first matches of each series, which are learnt from but not counted.
    #[serde(default)]
    pub skip: u32,
    /// Each seed is also played with the first two seats' brains exchanged.
    #[serde(default)]
    pub swap: bool,
    /// Reports every seat's wins, and not only the first's.
    #[serde(default)]
    pub every_seat: bool,
    #[serde(default)]
    rows: Vec<Values>,
    #[serde(default)]
    grid: BTreeMap<Text, Vec<Value>>,
    /// Names of the grid whose arms share a row of the report.
    #[serde(default)]
    pool: Vec<Text>,
    then: Option<Change>,
    #[serde(default)]
    copies: BTreeMap<String, Copy>,
}

/// What is different from a match of each series on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Change {
    after: u32,
    seats: Option<Vec<Text>>,
    set: Option<Vec<Text>>,
}

/// A TOML file with some values changed, under a new name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Copy {
    of: Text,
    set: Vec<Text>,
}

fn one() -> u32 {
    1
}

/// One row of a study's report.
pub struct Arm {
    pub label: String,
    pub learns: bool,
    /// With `swap`, each repeat's two ways follow one another.
    pub series: Vec<Series>,
}

/// The names of a grid, in the order of the file, with one value each.
type Point<'a> = Vec<(&'a Text, String)>;

fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

pub struct Workshop<'a> {
    pub lab: &'a Lab<'a>,
    pub source: &'a Source,
    pub game: Entry,
    pub files: &'a Files,
    pub first_seed: u64,
}

impl Workshop<'_> {
    pub fn arms(&self, spanned: &Spanned<Study>) -> Result<Vec<Arm>, Problems> {
        let (study, here) = (spanned.get_ref(), |problem| self.source.at(spanned.span(), problem));
        let size = study
            .grid
            .values()
            .fold(study.rows.len().max(1), |size, values| size.saturating_mul(values.len()));
        within("a study's number of arms", size, 1, MOST_ARMS).map_err(here)?;
        within("`repeats`", study.repeats as usize, 1, MOST_MATCHES).map_err(here)?;
        within("`series`", study.series as usize, study.skip as usize + 1, MOST_MATCHES).map_err(here)?;
        within(
            "a study's number of matches",
            size * study.repeats as usize * study.series as usize,
            1,
            MOST_MATCHES,
        )
        .map_err(here)?;
        if let Some(name) = study.pool.iter().find(|name| !study.grid.contains_key(*name)) {
            let problem = self.source.error(name.span(), format!("the grid has no `{name}`"));
            return Err(problem.suggesting(name.get_ref(), study.grid.keys().map(Text::get_ref)).into());
        }

        let mut points: Vec<Point<'_>> = study
            .rows
            .iter()
            .map(|row| row.iter().map(|(name, value)| (name, plain(value))).collect())
            .collect();
        points.resize(points.len().max(1), Vec::new());
        let mut axes: Vec<_> = study.grid.iter().collect();
        axes.sort_by_key(|axis| axis.0.span().start);
        for (name, values) in axes {
            let product = points.iter().flat_map(|point| values.iter().map(move |value| (point, value)));
            points = product.map(|(point, value)| [&point[..], &[(name, plain(value))]].concat()).collect();
        }

        let mut arms: Vec<Arm> = Vec::new();
        for mut point in points {
            point.sort_by_key(|pair| pair.0.span().start);
            let label = self.label(study, &point)?;
            let at = arms.iter().position(|arm| arm.label == label).unwrap_or_else(|| {
                arms.push(Arm { label, learns: false, series: Vec::new() });
                arms.len() - 1
            });
            self.add_series(study, &point, &mut arms[at]).map_err(|Problems(problems)| {
                Problems(
                    problems
                        .into_iter()
                        .map(|problem| if problem.file.is_none() { here(problem) } else { problem })
                        .collect(),
                )
            })?;
        }
        Ok(arms)
    }

    /// A row may give its own as `label`.
    fn label(&self, study: &Study, point: &Point<'_>) -> Result<String, Problem> {
        let own = point.iter().find(|pair| pair.0.get_ref() == "label");
        let shown = point.iter().filter(|(name, _)| {
            !study.pool.contains(name) && (own.is_none() || study.grid.contains_key(*name))
        });
        let parts: Vec<String> = own
            .map(|own| own.1.clone())
            .into_iter()
            .chain(shown.map(|(name, value)| format!("{name}={value}")))
            .collect();
        Ok(if parts.is_empty() { self.fill(&study.seats, point)?.join(" v ") } else { parts.join(", ") })
    }

    /// Pooled arms get seeds of their own, so that their repeats are independent.
    fn add_series(&self, study: &Study, point: &Point<'_>, arm: &mut Arm) -> Result<(), Problems> {
        let ways = |seats, set| -> Result<Vec<_>, _> {
            (0..=usize::from(study.swap))
                .map(|way| self.fixture(study, point, seats, set, way == 1))
                .collect()
        };
        let early = ways(&study.seats, &study.set)?;
        let late = study.then.as_ref().map(|then| {
            ways(then.seats.as_ref().unwrap_or(&study.seats), then.set.as_ref().unwrap_or(&study.set))
        });
        let late = late.transpose()?.unwrap_or(early.clone());
        arm.learns |= early[0].learns;
        let (length, after) =
            (u64::from(study.series), study.then.as_ref().map_or(0, |then| then.after.into()));
        for _ in 0..study.repeats {
            let first = self.first_seed + (arm.series.len() / early.len()) as u64 * length;
            for (early, late) in early.iter().zip(&late) {
                arm.series.push(
                    (0..length)
                        .map(|step| (if step < after { early } else { late }.clone(), first + step))
                        .collect(),
                );
            }
        }
        Ok(())
    }

    fn fixture(
        &self,
        study: &Study,
        point: &Point<'_>,
        seats: &[Text],
        set: &[Text],
        is_swapped: bool,
    ) -> Result<Arc<Fixture>, Problems> {
        let mut setup = Setup::default();
        (setup.seats, setup.set, setup.files) =
            (self.fill(seats, point)?, self.fill(set, point)?, self.files.clone());
        if is_swapped {
            within("the number of seats to swap", setup.seats.len(), 2, self.game.info().seats.len())?;
            setup.seats.swap(0, 1);
        }
        for (name, Copy { of, set }) in &study.copies {
            let shipped = self
                .game
                .info()
                .files
                .iter()
                .find(|file| file.0 == of.get_ref())
                .map(|(name, text)| Source::new(name, text));
            let original = self
                .files
                .look_up(of.get_ref())
                .or_else(|problem| shipped.ok_or_else(|| self.source.at(of.span(), problem)))?;
            setup.files.insert(name, toml_text::changed(&original, &self.fill(set, point)?)?.renamed(name));
        }
        self.lab.fixture(self.game, setup)
    }

    /// Puts each `{name}`'s value in its place. Other braces, as of a TOML table, are left.
    fn fill(&self, texts: &[Text], point: &Point<'_>) -> Result<Vec<String>, Problem> {
        let fill = |text: &Text| {
            let filled = point.iter().fold(text.get_ref().clone(), |text, (name, value)| {
                text.replace(&format!("{{{name}}}"), value)
            });
            let mut braced =
                filled.split('{').skip(1).filter_map(|rest| rest.split_once('}')).map(|split| split.0);
            match braced.find(|name| {
                !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || letter == '_')
            }) {
                Some(name) => {
                    let problem =
                        self.source.error(text.span(), format!("neither the grid nor this row has `{name}`"));
                    Err(problem.suggesting(name, point.iter().map(|pair| pair.0.get_ref())))
                }
                None => Ok(filled.trim().to_owned()),
            }
        };
        texts.iter().map(fill).collect()
    }
}
