//! What the columns and cells of a sheet of cases mean.

use cunning_core::{Problem, Source};
use serde::de::DeserializeOwned;
use serde_json::Value;

use super::number::{Notation, Unreadable};
use super::table::{Row, Table};
use super::{SETTINGS_COLUMN, SETTINGS_FORMAT, Settings, names_totals};
use crate::schema::{LARGEST, MOST_FEATURES, OWN_COLUMNS};
use crate::{Feature, Schema};

pub struct CaseReader<'a> {
    pub table: Table<'a>,
    pub settings: Option<Settings>,
    notation: Notation,
    /// Whether a solution that looks like a number is text.
    has_text: bool,
}

impl<'a> CaseReader<'a> {
    pub fn open(source: &'a Source) -> Result<CaseReader<'a>, Problem> {
        let table = Table::read(source, "solution")?;
        let settings = settings_of(&table)?;
        if let Some(last) =
            table.rows.last().filter(|row| table.cell(row, "solution").is_some_and(names_totals))
        {
            let help = "delete it or, if it is a case, put its solution in quotes";
            return Err(table.at(last, Problem::new("this looks like a row of totals").with_help(help)));
        }
        let solution = table.column("solution");
        let numbers = table.rows.iter().flat_map(|row| row.cells.iter().enumerate());
        let notation =
            Notation::of(table.separator, numbers.filter(|it| Some(it.0) != solution).map(|it| it.1));
        let has_text = match &settings {
            Some(settings) => settings.text,
            None => table
                .rows
                .iter()
                .filter_map(|row| table.cell(row, "solution"))
                .any(|cell| as_json(cell).is_string()),
        };
        Ok(CaseReader { table, settings, notation, has_text })
    }

    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.table.rows.iter()
    }

    fn in_heading(&self, problem: Problem) -> Problem {
        self.table.at(&self.table.heading, problem)
    }

    fn feature_columns(&self) -> impl Iterator<Item = &str> {
        let is_own = |name: &str| OWN_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name));
        self.table.columns().filter(move |name| !is_own(name) && !name.starts_with('_'))
    }

    pub fn require_exactly(&self, schema: &Schema) -> Result<(), Problem> {
        let features = || schema.features().iter().map(|feature| feature.name.as_str());
        if let Some(name) =
            self.feature_columns().find(|name| !features().any(|it| it.eq_ignore_ascii_case(name)))
        {
            let problem = Problem::new(format!("the base has no feature `{name}`"));
            return Err(self.in_heading(problem.suggesting(name, features().chain(OWN_COLUMNS))));
        }
        match features().find(|name| self.table.column(name).is_none()) {
            Some(name) => Err(self.in_heading(Problem::new(format!("the sheet has no column `{name}`")))),
            None => Ok(()),
        }
    }

    /// The features of a new base.
    pub fn schema(&self) -> Result<Schema, Problem> {
        if self.settings.is_none()
            && self.table.column(SETTINGS_COLUMN).is_some()
            && self.rows().next().is_some()
        {
            let problem = Problem::new(format!(
                "the cell of `{SETTINGS_COLUMN}` with the base's notes and weights is gone"
            ));
            return Err(
                self.in_heading(problem.with_help("copy it to any row, or delete the column to go without"))
            );
        }
        let feature = |name: &str| {
            let mut known = self.settings.iter().flat_map(|settings| settings.features.features());
            if let Some(known) = known.find(|known| known.name.eq_ignore_ascii_case(name)) {
                return Ok(known.clone());
            }
            self.refuse_misspelling(name)?;
            let values = self.rows().map(|row| self.feature(row, name)).collect::<Result<Vec<_>, _>>();
            let values = values.map_err(|problem| match problem.help {
                None => problem.with_help("a column is a feature, unless its heading starts with `_`"),
                Some(_) => problem,
            })?;
            let [least, most] =
                [f32::min, f32::max].map(|pick| values.iter().copied().reduce(pick).unwrap_or(0.0));
            Ok(Feature::new(name, least..=most, 1.0))
        };
        if self.feature_columns().count() > MOST_FEATURES {
            return Err(
                self.in_heading(Problem::new(format!("a sheet has at most {MOST_FEATURES} features")))
            );
        }
        let features = self.feature_columns().map(feature).collect::<Result<Vec<_>, Problem>>()?;
        Schema::new(features).map_err(|problem| self.in_heading(problem))
    }

    /// Any unknown column is a feature, so a slip in one of a case's own would silently become one.
    fn refuse_misspelling(&self, name: &str) -> Result<(), Problem> {
        let lower = name.to_lowercase();
        let is_meant = |own: &&str| match *own {
            "id" => ["ids", "id.", "case id", "case_id"].contains(&lower.as_str()),
            "learnt" if lower == "learned" => true,
            _ => strsim::damerau_levenshtein(&lower, own) <= own.len() / 4,
        };
        match OWN_COLUMNS.into_iter().filter(|own| self.table.column(own).is_none()).find(is_meant) {
            Some(own) => Err(self.in_heading(
                Problem::new(format!("the column `{name}` looks like a misspelling of `{own}`"))
                    .with_help(format!("if it is a feature, add an empty column `{own}` too")),
            )),
            None => Ok(()),
        }
    }

    pub fn number(&self, row: &Row, name: &str, least: f64) -> Result<Option<f64>, Problem> {
        let Some(cell) = self.table.cell(row, name) else { return Ok(None) };
        let problem = match self.notation.read(cell) {
            Ok(number) if (least..=LARGEST.into()).contains(&number) => return Ok(Some(number)),
            Err(Unreadable::Ambiguous) => {
                Problem::new(format!("`{name}` is `{cell}`, whose mark may be for decimals or for thousands"))
                    .with_help("write it with no mark for thousands, or with a fourth decimal")
            }
            _ => Problem::new(format!("`{name}` is `{cell}`, not a number from {least:.0e} to 1e12")),
        };
        Err(self.table.at(row, problem))
    }

    pub fn whole(&self, row: &Row, name: &str) -> Result<Option<u32>, Problem> {
        match self.number(row, name, 0.0)? {
            Some(number) if number.fract() != 0.0 || number > 2e9 => Err(self
                .table
                .at(row, Problem::new(format!("`{name}` is {number}, not a whole number up to 2e9")))),
            number => Ok(number.map(|number| number as u32)),
        }
    }

    pub fn feature(&self, row: &Row, name: &str) -> Result<f32, Problem> {
        let value = self.number(row, name, (-LARGEST).into())?;
        value
            .map(|value| value as f32)
            .ok_or_else(|| self.table.at(row, Problem::new(format!("`{name}` is empty"))))
    }

    /// The likeliest reading that the type of the solutions takes.
    pub fn solution<S: DeserializeOwned>(&self, row: &Row) -> Result<S, Problem> {
        let refusal = |message: String| self.table.at(row, Problem::new(message));
        let cell =
            self.table.cell(row, "solution").ok_or_else(|| refusal("`solution` is empty".to_owned()))?;
        let likeliest = Some(as_json(cell)).filter(|value| !(self.has_text && value.is_number()));
        // A spreadsheet writes `true` as `TRUE`.
        (serde_json::from_value(likeliest.unwrap_or_else(|| cell.into())))
            .or_else(|error| serde_json::from_value(cell.into()).map_err(|_| error))
            .or_else(|error| serde_json::from_str(cell).map_err(|_| error))
            .or_else(|error| serde_json::from_str(&cell.to_lowercase()).map_err(|_| error))
            .map_err(|error| refusal(format!("`{cell}` is not a solution: {error}")))
    }
}

/// Text, unless it is JSON. `1.10` is text, because as a number it would come back as `1.1`.
fn as_json(cell: &str) -> Value {
    let is_faithful = |value: &Value| value.as_number().is_none_or(|number| number.to_string() == cell);
    serde_json::from_str(cell).ok().filter(is_faithful).unwrap_or_else(|| cell.into())
}

fn settings_of(table: &Table<'_>) -> Result<Option<Settings>, Problem> {
    let mut filled = table.rows.iter().filter_map(|row| Some((row, table.cell(row, SETTINGS_COLUMN)?)));
    let Some((row, cell)) = filled.next() else { return Ok(None) };
    let refusal = |row, why: String| table.at(row, Problem::new(format!("`{SETTINGS_COLUMN}` {why}")));
    if let Some((other, _)) = filled.find(|other| other.1 != cell) {
        return Err(refusal(other, "differs from that of an earlier row; keep one of them".to_owned()));
    }
    let damaged = |error: serde_json::Error| refusal(row, format!("is damaged: {error}"));
    let json: Value = serde_json::from_str(cell).map_err(damaged)?;
    if json["format"] != SETTINGS_FORMAT {
        return Err(refusal(
            row,
            format!("has format {}; this release reads {SETTINGS_FORMAT}", json["format"]),
        ));
    }
    let settings: Settings = serde_json::from_value(json).map_err(damaged)?;
    if settings.experience.variance < 0.0 {
        return Err(refusal(row, "has a variance below 0".to_owned()));
    }
    Ok(Some(settings))
}
