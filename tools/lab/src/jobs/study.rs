//! An experiment's file, and the mistakes in it that show without starting a match.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source};
use serde::Deserialize;
use toml::{Spanned, Value};

use super::{MOST_MATCHES, within};

const MOST_ARMS: usize = 1000;
/// The one name of a row that nothing need use.
pub const LABEL: &str = "label";

pub type Text = Spanned<String>;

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
    pub seats: Vec<Text>,
    #[serde(default)]
    pub set: Vec<Text>,
    /// Of each arm, each on seeds of its own.
    pub repeats: u32,
    #[serde(default = "one")]
    pub series: u32,
    /// The first matches of each series, which are learnt from but not counted.
    #[serde(default)]
    pub skip: u32,
    /// Each seed is also played with the first two seats' brains exchanged.
    #[serde(default)]
    pub swap: bool,
    /// Reports every brain's wins, and not only the first's.
    #[serde(default)]
    pub every_seat: bool,
    #[serde(default)]
    pub rows: Vec<Spanned<BTreeMap<Text, Value>>>,
    #[serde(default)]
    pub grid: BTreeMap<Text, Vec<Value>>,
    /// Names of the grid whose arms share a row of the report.
    #[serde(default)]
    pub pool: Vec<Text>,
    pub then: Option<Change>,
    #[serde(default)]
    pub copies: BTreeMap<Text, Copy>,
}

/// What is different from a match of each series on.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Change {
    pub after: Spanned<u32>,
    /// In place of the study's.
    pub seats: Option<Vec<Text>>,
    /// On top of the study's.
    #[serde(default)]
    pub set: Vec<Text>,
}

/// A TOML file with some values changed, under a new name.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Copy {
    pub of: Text,
    pub set: Vec<Text>,
}

fn one() -> u32 {
    1
}

pub fn plain(value: &Value) -> String {
    value.as_str().map_or_else(|| value.to_string(), str::to_owned)
}

impl Study {
    pub fn check(study: &Spanned<Study>, source: &Source) -> Result<(), Problem> {
        study.get_ref().check_size().map_err(|problem| source.at(study.span(), problem))?;
        study.get_ref().check_grid(source)?;
        study.get_ref().check_change(source)
    }

    fn check_size(&self) -> Result<(), Problem> {
        let arms =
            self.grid.values().fold(self.rows.len().max(1), |arms, values| arms.saturating_mul(values.len()));
        let (repeats, series) = (self.repeats as usize, self.series as usize);
        within("a study's number of arms", arms, 1, MOST_ARMS)?;
        within("`repeats`", repeats, 1, MOST_MATCHES)?;
        within("`series`", series, self.skip as usize + 1, MOST_MATCHES)?;
        within("a study's number of matches", arms * repeats * series, 1, MOST_MATCHES)
    }

    fn check_grid(&self, source: &Source) -> Result<(), Problem> {
        if let Some(name) = self.pool.iter().find(|name| !self.grid.contains_key(*name)) {
            let problem = source.error(name.span(), format!("the grid has no `{name}`"));
            return Err(problem.suggesting(name.get_ref(), self.grid.keys().map(Text::get_ref)));
        }
        let mut in_rows = self.rows.iter().flat_map(|row| row.get_ref().keys());
        if let Some(name) = in_rows.find(|name| self.grid.contains_key(*name)) {
            return Err(source.error(name.span(), format!("both this row and the grid give `{name}`")));
        }
        for (name, values) in &self.grid {
            let values: Vec<String> = values.iter().map(plain).collect();
            if let Some((_, twice)) = values.iter().enumerate().find(|(at, it)| values[..*at].contains(it)) {
                return Err(source.error(name.span(), format!("`{name}` has the value {twice} twice")));
            }
        }
        Ok(())
    }

    fn check_change(&self, source: &Source) -> Result<(), Problem> {
        let Some(Change { after, .. }) = &self.then else { return Ok(()) };
        let message = match *after.get_ref() {
            0 => "with `after = 0`, the study would never be played as it begins".to_owned(),
            count if count >= self.series => {
                format!("this `then` never comes: `after` is {count}, and `series` is {}", self.series)
            }
            _ => return Ok(()),
        };
        Err(source
            .error(after.span(), message)
            .with_help("`after` must be at least 1, and less than `series`"))
    }
}
