//! The arms that a study's grid and rows stand for. Whatever a study gives must have an effect on some match.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cunning_core::games::{Files, Setup};
use cunning_core::{Problem, Problems, Source};
use toml::Spanned;

use super::study::{Copy, LABEL, Study, Text, plain};
use super::within;
use crate::bench::{Fixture, Series};
use crate::{Lab, Simulator, toml_text};

/// One row of a study's report.
pub struct Arm {
    pub label: String,
    pub learns: bool,
    /// With `swap`, each repeat's two ways follow one another.
    pub series: Vec<Series>,
    /// Its place among the study's `rows`.
    row: usize,
}

/// The names of a row and of the grid, in the order of the file, with one value each.
type Point<'a> = Vec<(&'a Text, String)>;

/// Turns one study into its arms.
pub struct Planner<'a> {
    lab: &'a Lab<'a>,
    source: &'a Source,
    game: &'a Simulator,
    files: &'a Files,
    first_seed: u64,
    study: &'a Spanned<Study>,
    /// Where each name or copy is written that some match has made use of.
    used: BTreeSet<usize>,
    /// Each point, with the essence of its matches before and after any `then`.
    played: Vec<(Point<'a>, [String; 2])>,
}

impl<'a> Planner<'a> {
    pub fn new(
        lab: &'a Lab<'a>,
        source: &'a Source,
        files: &'a Files,
        game: &'a Simulator,
        first_seed: u64,
        study: &'a Spanned<Study>,
    ) -> Planner<'a> {
        Planner { lab, source, game, files, first_seed, study, used: BTreeSet::new(), played: Vec::new() }
    }

    pub fn arms(mut self) -> Result<Vec<Arm>, Problems> {
        Study::check(self.study, self.source)?;
        let mut arms: Vec<Arm> = Vec::new();
        for (row, point) in self.points() {
            let label = self.label(&point);
            let at = arms.iter().position(|arm| arm.label == label).unwrap_or_else(|| {
                arms.push(Arm { label, learns: false, series: Vec::new(), row });
                arms.len() - 1
            });
            if arms[at].row != row {
                let message = format!("an earlier row is also called `{}`", arms[at].label);
                let problem = self.source.error(self.study.get_ref().rows[row].span(), message);
                return Err(problem.with_help("give each row values or a `label` of its own").into());
            }
            self.add_series(&point, &mut arms[at]).map_err(|Problems(problems)| {
                let placed = |problem: Problem| match problem.file {
                    Some(_) => problem,
                    None => self.source.at(self.study.span(), problem),
                };
                Problems(problems.into_iter().map(placed).collect())
            })?;
        }
        let unused = self.unused();
        if unused.is_empty() { Ok(arms) } else { Err(Problems(unused)) }
    }

    /// Each with its row.
    fn points(&self) -> Vec<(usize, Point<'a>)> {
        let study = self.study.get_ref();
        let rows =
            study.rows.iter().map(|row| row.get_ref().iter().map(|(name, value)| (name, plain(value))));
        let mut points: Vec<(usize, Point<'a>)> = rows.map(Iterator::collect).enumerate().collect();
        points.resize(points.len().max(1), (0, Vec::new()));
        let mut axes: Vec<_> = study.grid.iter().collect();
        axes.sort_by_key(|axis| axis.0.span().start);
        for (name, values) in axes {
            let product = points.iter().flat_map(|point| values.iter().map(move |value| (point, value)));
            points = product
                .map(|((row, point), value)| (*row, [&point[..], &[(name, plain(value))]].concat()))
                .collect();
        }
        points.iter_mut().for_each(|(_, point)| point.sort_by_key(|pair| pair.0.span().start));
        points
    }

    fn label(&self, point: &Point<'_>) -> String {
        let study = self.study.get_ref();
        let in_grid = |name: &Text| study.grid.contains_key(name);
        let own = point.iter().find(|(name, _)| name.get_ref() == LABEL && !in_grid(name));
        let shown =
            point.iter().filter(|(name, _)| !study.pool.contains(name) && (own.is_none() || in_grid(name)));
        let parts: Vec<String> = (own.map(|own| own.1.clone()).into_iter())
            .chain(shown.map(|(name, value)| format!("{name}={value}")))
            .collect();
        // With nothing to show, any `{name}` in a seat is pooled, and so must stay as it is written.
        let seats = || study.seats.iter().map(|seat| seat.get_ref().trim()).collect::<Vec<_>>().join(" v ");
        if parts.is_empty() { seats() } else { parts.join(", ") }
    }

    fn unused(&self) -> Vec<Problem> {
        let (study, source) = (self.study.get_ref(), self.source);
        let is_unused = |name: &&Text| !self.used.contains(&name.span().start);
        let in_rows = study.rows.iter().flat_map(|row| row.get_ref().keys());
        let names = study.grid.keys().chain(in_rows.filter(|name| name.get_ref() != LABEL));
        let mut told = BTreeSet::new();
        let names = names.filter(is_unused).filter(|name| told.insert(*name)).map(|name| {
            (source
                .error(name.span(), format!("nothing uses `{name}`, so its values would make no difference")))
            .with_help(format!("write `{{{name}}}` in `seats` or `set`, as in set = [\"{name}={{{name}}}\"]"))
        });
        let copies = study.copies.keys().filter(is_unused).map(|name| {
            (source.error(name.span(), format!("no match reads the copy `{name}`")))
                .with_help("name it in `seats` or `set`")
        });
        let then =
            study.then.iter().filter(|_| self.played.iter().all(|(_, [early, late])| early == late)).map(
                |then| {
                    (source.error(then.after.span(), "this `then` changes nothing"))
                        .with_help("give it `seats` or `set` that differ from the study's")
                },
            );
        let axes = study.grid.iter().filter(|(name, values)| values.len() > 1 && !is_unused(name));
        let overridden = axes.filter(|axis| !self.makes_a_difference(axis.0)).map(|(name, _)| {
            (source.error(name.span(), format!("every value of `{name}` gives the same matches")))
                .with_help("something else in the study overrides it")
        });
        names.chain(overridden).chain(copies).chain(then).collect()
    }

    fn makes_a_difference(&self, name: &Text) -> bool {
        let mut seen = BTreeMap::new();
        self.played.iter().any(|(point, essence)| {
            let others: Vec<_> = point.iter().filter(|pair| pair.0 != name).collect();
            *seen.entry(others).or_insert(essence) != essence
        })
    }

    /// Pooled arms get seeds of their own, so that their repeats are independent.
    fn add_series(&mut self, point: &Point<'a>, arm: &mut Arm) -> Result<(), Problems> {
        let study = self.study.get_ref();
        let (seats, set) = (self.fill(&study.seats, point)?, self.settings(&study.set, point)?);
        let early = self.ways(point, &seats, &set)?;
        let (mut late, mut after) = (early.clone(), 0);
        if let Some(then) = &study.then {
            let late_seats = self.fill(then.seats.as_ref().unwrap_or(&study.seats), point)?;
            let changes = self.settings(&then.set, point)?;
            let kept = set.iter().filter(|old| changes.iter().all(|new| key_of(new) != key_of(old)));
            let late_set: Vec<String> = kept.chain(&changes).cloned().collect();
            (late, after) = (self.ways(point, &late_seats, &late_set)?, u64::from(*then.after.get_ref()));
        }
        self.played.push((point.clone(), [early[0].essence(), late[0].essence()]));
        arm.learns |= early[0].learns || late[0].learns;
        let length = u64::from(study.series);
        for _ in 0..study.repeats {
            let first = self.first_seed + (arm.series.len() / early.len()) as u64 * length;
            for (early, late) in early.iter().zip(&late) {
                let step = |step| (if step < after { early } else { late }.clone(), first + step);
                arm.series.push((0..length).map(step).collect());
            }
        }
        Ok(())
    }

    /// As the study seats them, and then exchanged if it asks for that.
    fn ways(
        &mut self,
        point: &Point<'_>,
        seats: &[String],
        set: &[String],
    ) -> Result<Vec<Arc<Fixture>>, Problems> {
        let mut setup = Setup::default();
        (setup.seats, setup.set) = (seats.to_vec(), set.to_vec());
        let copies = self.study.get_ref().copies.iter();
        let copies = copies.map(|(name, copy)| Ok((name, self.copy(name.get_ref(), copy, point)?)));
        let copies: Vec<(&Text, Source)> = copies.collect::<Result<_, Problem>>()?;
        let with_copies = |left_out: Option<&Text>| {
            let mut setup = setup.clone();
            setup.files = self.files.clone();
            for (name, copy) in copies.iter().filter(|copy| Some(copy.0) != left_out) {
                setup.files.insert(name.get_ref(), copy.clone());
            }
            setup
        };

        let mut ways = vec![self.lab.fixture(self.game, with_copies(None))?];
        if self.study.get_ref().swap {
            let mut setup = with_copies(None);
            within("the number of seats to swap", setup.seats.len(), 2, self.game.seats().len())?;
            setup.seats.swap(0, 1);
            ways.push(self.lab.fixture(self.game, setup)?);
        }
        // A match that reads a copy cannot start without it, or else opens the file that it stands in for.
        let is_read = |name: &&Text| match self.game.prepare(with_copies(Some(name)), None) {
            Ok(trial) => trial.setup.files.opened().any(|file| file.0 == name.get_ref()),
            Err(_) => true,
        };
        let unproven =
            copies.iter().map(|copy| copy.0).filter(|name| !self.used.contains(&name.span().start));
        let read: Vec<usize> = unproven.filter(is_read).map(|name| name.span().start).collect();
        self.used.extend(read);
        Ok(ways)
    }

    fn copy(&mut self, name: &str, Copy { of, set }: &Copy, point: &Point<'_>) -> Result<Source, Problem> {
        let original =
            self.files.clone().open(of.get_ref()).map_err(|problem| self.source.at(of.span(), problem))?;
        Ok(toml_text::changed(&original, &self.settings(set, point)?)?.renamed(name))
    }

    /// Of two values for one key, the first would never be used.
    fn settings(&mut self, texts: &[Text], point: &Point<'_>) -> Result<Vec<String>, Problem> {
        let filled = self.fill(texts, point)?;
        let is_repeated = |&at: &usize| filled[..at].iter().any(|it| key_of(it) == key_of(&filled[at]));
        match (0..filled.len()).find(is_repeated) {
            Some(at) => {
                Err(self.source.error(texts[at].span(), format!("`{}` is set twice", key_of(&filled[at]))))
            }
            None => Ok(filled),
        }
    }

    /// Puts each `{name}`'s value in its place. Other braces, as of a TOML table, are left.
    fn fill(&mut self, texts: &[Text], point: &Point<'_>) -> Result<Vec<String>, Problem> {
        let fill = |text: &Text| {
            let mut filled = text.get_ref().clone();
            for (name, value) in point {
                let braced = format!("{{{name}}}");
                if filled.contains(&braced) {
                    filled = filled.replace(&braced, value);
                    self.used.insert(name.span().start);
                }
            }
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

fn key_of(setting: &str) -> &str {
    setting.split_once('=').map_or(setting, |split| split.0).trim()
}
