//! One form of report for every job, and its forms for a terminal, a spreadsheet and the studio.

mod html;
mod paths;
mod plot;

use std::fmt;

pub use paths::ShortNames;
pub use plot::Plot;
use serde::Serialize;
use serde_json::Value;
use ts_rs::TS;

use crate::statistics::Estimate;

/// The studio's page lists this many matches, forfeits first.
const MOST_SUMMARISED: usize = 300;
const MOST_FORFEITS_TOLD: usize = 10;

/// What a job found.
pub struct Report {
    pub(crate) title: String,
    pub(crate) headline: String,
    pub(crate) tables: Vec<Table>,
    pub(crate) plots: Vec<Plot>,
    pub(crate) facts: Value,
    pub(crate) succeeded: bool,
    pub(crate) rules: Option<String>,
    pub(crate) curve: Option<String>,
    pub(crate) matches: Vec<Listed>,
}

pub struct Table {
    pub title: String,
    pub columns: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

#[derive(Clone)]
pub enum Cell {
    Text(String),
    Number(f64),
    Range(Estimate),
}

/// One match of a report.
#[derive(Clone, Serialize, TS)]
#[ts(export_to = "lab.ts")]
pub(crate) struct Listed {
    /// The brains, and any changes to the rules.
    pub lineup: String,
    /// In decimal: it may be too large for a JavaScript number.
    pub seed: String,
    pub result: String,
    pub forfeited: bool,
    /// The name that opens it, or nothing for a match of a program.
    pub replay: String,
}

/// A report as the studio's page shows it.
#[derive(Serialize, TS)]
#[ts(export_to = "lab.ts")]
pub struct Summary {
    title: String,
    headline: String,
    tables: Vec<ShownTable>,
    /// Each one's title, and its SVG.
    plots: Vec<(String, String)>,
    matches: Vec<Listed>,
    /// The text of a rules file that the job wrote.
    rules: Option<String>,
    /// The text of an adaptive opponent's curve.
    curve: Option<String>,
}

#[derive(Serialize, TS)]
#[ts(export_to = "lab.ts")]
struct ShownTable {
    title: String,
    columns: Vec<String>,
    rows: Vec<Vec<ShownCell>>,
}

#[derive(Serialize, TS)]
#[ts(export_to = "lab.ts")]
struct ShownCell {
    value: String,
    /// The two ends of an estimate's interval.
    interval: Option<(String, String)>,
}

impl fmt::Debug for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline)
    }
}

impl<T: Into<String>> From<T> for Cell {
    fn from(text: T) -> Cell {
        Cell::Text(text.into())
    }
}

/// With about three figures.
fn rounded(number: f64, scale: f64) -> String {
    let decimals = [100.0, 5.0].iter().filter(|&&bound| scale.abs() < bound).count();
    let text = format!("{number:.decimals$}");
    if text.parse() == Ok(0.0) { "0".to_owned() } else { text }
}

impl Cell {
    fn shown(&self) -> ShownCell {
        let (value, interval) = match *self {
            Cell::Text(ref text) => (text.clone(), None),
            Cell::Number(number) if number.is_nan() => ("none".to_owned(), None),
            Cell::Number(number) => (number.to_string(), None),
            Cell::Range(Estimate { value, .. }) if value.is_nan() => ("none".to_owned(), None),
            Cell::Range(Estimate { value, low, high }) => {
                let shown = |number| rounded(number, value.abs().max(high.abs()));
                (shown(value), (low < high).then(|| (shown(low), shown(high))))
            }
        };
        ShownCell { value, interval }
    }
}

impl fmt::Display for Cell {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.shown() {
            ShownCell { value, interval: Some((low, high)) } => write!(f, "{value} ({low} to {high})"),
            ShownCell { value, interval: None } => f.write_str(&value),
        }
    }
}

impl Table {
    pub fn new<T: Into<String>>(
        title: &str,
        columns: impl IntoIterator<Item = T>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Table {
        Table {
            title: title.to_owned(),
            columns: columns.into_iter().map(Into::into).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    fn shown(&self) -> ShownTable {
        let rows = self.rows.iter().map(|row| row.iter().map(Cell::shown).collect()).collect();
        ShownTable { title: self.title.clone(), columns: self.columns.clone(), rows }
    }

    fn texts(&self) -> Vec<Vec<String>> {
        [self.columns.clone()]
            .into_iter()
            .chain(self.rows.iter().map(|row| row.iter().map(Cell::to_string).collect()))
            .collect()
    }
}

impl Report {
    /// The answer, in a sentence or two.
    pub fn headline(&self) -> &str {
        &self.headline
    }

    /// Whether the job got what it was asked for.
    pub fn succeeded(&self) -> bool {
        self.succeeded
    }

    /// The text of the rules file that `balance` found.
    pub fn rules(&self) -> Option<&str> {
        self.rules.as_deref()
    }

    /// The text of the curve that `calibrate` measured.
    pub fn curve(&self) -> Option<&str> {
        self.curve.as_deref()
    }

    /// A line for each match that a failure ended.
    pub fn forfeits(&self) -> impl Iterator<Item = String> {
        let forfeited = self.matches.iter().take_while(|listed| listed.forfeited);
        forfeited.map(|Listed { lineup, seed, result, replay, .. }| {
            let replay = if replay.is_empty() { String::new() } else { format!(" (replay {replay})") };
            format!("seed {seed} of {lineup}: {result}{replay}")
        })
    }

    /// The first few forfeits, and how many more there are.
    pub fn warnings(&self) -> Vec<String> {
        let more = self.forfeits().skip(MOST_FORFEITS_TOLD).count();
        let rest = (more > 0).then(|| format!("the report lists {more} more forfeits"));
        self.forfeits().take(MOST_FORFEITS_TOLD).chain(rest).collect()
    }

    /// Its findings, for programs.
    pub fn json(&self) -> Value {
        let mut facts = self.facts.clone();
        facts["forfeits"] =
            serde_json::json!(self.matches.iter().take_while(|listed| listed.forfeited).collect::<Vec<_>>());
        facts
    }

    /// Every figure of every table, one to a row.
    pub fn write_csv(&self, out: impl std::io::Write) -> std::io::Result<()> {
        // A spreadsheet would run text that starts like a formula.
        let inert = |text: &str| {
            if text.starts_with(['=', '+', '-', '@', '\t', '\r']) {
                format!("'{text}")
            } else {
                text.to_owned()
            }
        };
        let number = |number: f64| if number.is_finite() { number.to_string() } else { String::new() };
        let mut sheet = csv::Writer::from_writer(out);
        sheet.write_record(["table", "row", "column", "value", "low", "high"])?;
        for Table { title, columns, rows } in &self.tables {
            for (row, column, cell) in rows
                .iter()
                .flat_map(|row| columns.iter().zip(row).skip(1).map(|(column, cell)| (&row[0], column, cell)))
            {
                let figures = match cell {
                    Cell::Text(text) => [inert(text), String::new(), String::new()],
                    &Cell::Number(value) => [value, f64::NAN, f64::NAN].map(number),
                    &Cell::Range(Estimate { value, low, high }) => [value, low, high].map(number),
                };
                sheet.write_record(
                    [title, &row.to_string(), column].map(|text| inert(text)).iter().chain(&figures),
                )?;
            }
        }
        sheet.flush()
    }

    /// For the studio's page.
    pub fn summary(&self) -> Summary {
        Summary {
            title: self.title.clone(),
            headline: self.headline.clone(),
            tables: self.tables.iter().map(Table::shown).collect(),
            plots: self.plots.iter().map(|plot| (plot.title.clone(), plot.svg())).collect(),
            matches: self.matches.iter().take(MOST_SUMMARISED).cloned().collect(),
            rules: self.rules.clone(),
            curve: self.curve.clone(),
        }
    }
}

/// For a terminal.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "{}", self.headline)?;
        for table in &self.tables {
            let texts = table.texts();
            let width =
                |column: usize| texts.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
            let widths: Vec<usize> = (0..table.columns.len()).map(width).collect();
            writeln!(f, "\n{}", table.title)?;
            for row in &texts {
                let line: String =
                    row.iter().zip(&widths).map(|(text, width)| format!("  {text:width$}")).collect();
                writeln!(f, "{}", line.trim_end())?;
            }
        }
        Ok(())
    }
}
