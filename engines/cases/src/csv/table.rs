//! A CSV file as spreadsheets save it: with any usual separator, and perhaps a title above its headings.

use ::csv::{ReaderBuilder, StringRecord};
use cunning_core::{Problem, Source};

const SEPARATORS: [u8; 4] = [b',', b';', b'\t', b'|'];
/// The headings are looked for in so many rows.
const MOST_TITLE_ROWS: usize = 100;

pub struct Row {
    /// Where it starts in the source's text.
    pub start: usize,
    /// Without the spaces round them.
    pub cells: StringRecord,
}

pub struct Table<'a> {
    source: &'a Source,
    pub separator: u8,
    pub heading: Row,
    /// Those below the heading that are not empty.
    pub rows: Vec<Row>,
}

impl<'a> Table<'a> {
    /// The heading is the first row with a cell `key`, and the separator is the one that makes it so.
    pub fn read(source: &'a Source, key: &str) -> Result<Table<'a>, Problem> {
        let (start, separator) = find_heading(source, key)?;
        // With a line break at the end, a quote that is never closed always holds one.
        let text = format!("{}\n", &source.text()[start..]);
        let (mut reader, mut cells, mut rows) = (reader(&text, separator), StringRecord::new(), Vec::new());
        while reader
            .read_record(&mut cells)
            .map_err(|it| Problem::new(it.to_string()).in_file(source.name()))?
        {
            let from = cells.position().map_or(0, |position| position.byte() as usize);
            let written = text[from..reader.position().byte() as usize].trim_start_matches('\n');
            let mut row = Row {
                start: start + reader.position().byte() as usize - written.len(),
                cells: cells.clone(),
            };
            if has_swallowed_rows(&cells, written, separator) {
                let problem =
                    Problem::new("a quote in this row is not closed, so the rows below it would be lost");
                return Err(at(
                    source,
                    &row,
                    problem.with_help("close it, or write a quote inside a cell twice"),
                ));
            }
            row.cells.trim();
            rows.extend(Some(row).filter(|row| row.cells.iter().any(|cell| !cell.is_empty())));
        }
        let mut heading = rows.remove(0);
        // A long heading is often wrapped.
        heading.cells = heading
            .cells
            .iter()
            .map(|name| name.lines().map(str::trim).collect::<Vec<_>>().join(" "))
            .collect();
        let table = Table { source, separator, heading, rows };
        table.check_columns()?;
        Ok(table)
    }

    fn check_columns(&self) -> Result<(), Problem> {
        let mut seen = std::collections::BTreeSet::new();
        if let Some(name) = self.columns().find(|name| !seen.insert(name.to_ascii_lowercase())) {
            return Err(self.at(&self.heading, Problem::new(format!("two columns are called `{name}`"))));
        }
        let is_stray = |&(at, cell): &(usize, &str)| {
            !cell.is_empty() && self.heading.cells.get(at).is_none_or(str::is_empty)
        };
        match self.rows.iter().find_map(|row| Some((row, row.cells.iter().enumerate().find(is_stray)?))) {
            Some((row, (at, cell))) => {
                Err(self
                    .at(row, Problem::new(format!("`{cell}` is in column {}, which has no heading", at + 1))))
            }
            None => Ok(()),
        }
    }

    pub fn at(&self, row: &Row, problem: Problem) -> Problem {
        at(self.source, row, problem)
    }

    pub fn columns(&self) -> impl Iterator<Item = &str> {
        self.heading.cells.iter().filter(|name| !name.is_empty())
    }

    pub fn column(&self, name: &str) -> Option<usize> {
        self.heading.cells.iter().position(|heading| heading.eq_ignore_ascii_case(name))
    }

    pub fn cell<'r>(&self, row: &'r Row, name: &str) -> Option<&'r str> {
        row.cells.get(self.column(name)?).filter(|cell| !cell.is_empty())
    }
}

fn at(source: &Source, row: &Row, problem: Problem) -> Problem {
    source.at(row.start..source.text().len(), problem)
}

fn reader(text: &str, separator: u8) -> ::csv::Reader<&[u8]> {
    ReaderBuilder::new().has_headers(false).flexible(true).delimiter(separator).from_reader(text.as_bytes())
}

/// A cell may have several lines. A quote was left open if the cell does not end with one, or if it is closed so
/// much later that every line looks like a whole row.
fn has_swallowed_rows(cells: &StringRecord, written: &str, separator: u8) -> bool {
    let is_a_row = |line: &str| line.matches(char::from(separator)).count() + 1 >= cells.len();
    cells.iter().filter(|cell| cell.contains('\n')).any(|cell| {
        !written.contains(&format!("\"{}\"", cell.replace('"', "\"\"")))
            || written.lines().all(is_a_row) && serde_json::from_str::<serde_json::Value>(cell).is_err()
    })
}

/// Where the heading starts, and its separator.
fn find_heading(source: &Source, key: &str) -> Result<(usize, u8), Problem> {
    let text = source.text().trim_start();
    let stated = text.lines().next().and_then(stated_separator);
    let text = if stated.is_some() { text.split_once('\n').map_or("", |split| split.1) } else { text };
    let mut readings = Vec::new();
    for &separator in stated.as_ref().map_or(&SEPARATORS[..], std::slice::from_ref) {
        let rows = reader(text, separator).into_records().flatten().filter_map(|cells| {
            let rest = text[cells.position()?.byte() as usize..].trim_start_matches('\n');
            let filled = cells.iter().map(str::trim).filter(|cell| !cell.is_empty()).map(str::to_lowercase);
            Some((source.text().len() - rest.len(), separator, filled.collect::<Vec<_>>()))
        });
        readings.extend(rows.filter(|reading| !reading.2.is_empty()).take(MOST_TITLE_ROWS));
    }
    readings.sort_by_key(|reading| reading.0);
    let with_key = || readings.iter().filter(|reading| reading.2.iter().any(|cell| cell == key));
    // A title may be that one word.
    if let Some(&(start, separator, _)) = with_key().find(|reading| reading.2.len() > 1).or(with_key().next())
    {
        return Ok((start, separator));
    }
    let Some((start, _, cells)) = readings.iter().rev().max_by_key(|reading| reading.2.len()) else {
        return Err(source.error(0..0, "the sheet is empty"));
    };
    let problem = match cells.iter().find(|cell| strsim::damerau_levenshtein(cell, key) <= 2) {
        Some(cell) => Problem::new(format!("there is a column `{cell}`, but no column `{key}`")),
        None => Problem::new(format!("no row of headings has a column `{key}`")),
    };
    Err(source.at(*start..source.text().len(), problem))
}

/// Excel reads a first line such as `sep=;`.
fn stated_separator(line: &str) -> Option<u8> {
    let line = line.trim_start_matches([' ', '"']).to_ascii_lowercase();
    line.strip_prefix("sep=")?.bytes().next().filter(u8::is_ascii)
}
