//! Cases as CSV: a row for each case, and a column for each feature.

use std::collections::BTreeSet;
use std::io;

use csv::{ReaderBuilder, StringRecord, Trim};
use cunning_core::{Problem, Source};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::base::Contents;
use crate::markers::Record;
use crate::schema::{LARGEST, OWN_COLUMNS};
use crate::{Case, CaseBase, CaseId, Feature, Learning, Schema};

impl<S: Serialize> CaseBase<S> {
    /// Writes every case, best first. A solution is JSON, but plain text goes without its quotes.
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut sheet = csv::Writer::from_writer(out);
        let features = self.schema().features().iter().map(|feature| feature.name.as_str());
        sheet.write_record(OWN_COLUMNS.into_iter().chain(features))?;
        for case in self.ranked() {
            let own = [
                case.id.0.to_string(),
                cell_of(serde_json::to_value(&case.solution)?),
                self.marker(case).to_string(),
                self.contents.experience.evidence(&case.record).to_string(),
                case.uses().to_string(),
                u8::from(case.learnt).to_string(),
            ];
            sheet.write_record(own.into_iter().chain(case.situation.iter().map(f32::to_string)))?;
        }
        sheet.flush()
    }
}

/// Text keeps its quotes if it could be taken for JSON or a formula, or would lose spaces.
fn cell_of(solution: Value) -> String {
    match solution {
        Value::String(text)
            if text.starts_with(char::is_alphabetic)
                && text.split_whitespace().eq(text.split(' '))
                && serde_json::from_str::<Value>(&text).is_err() =>
        {
            text
        }
        other => other.to_string(),
    }
}

impl<S: DeserializeOwned> CaseBase<S> {
    /// Reads cases. Only the column `solution` and one feature are needed; any column that
    /// [`CaseBase::write_csv`] does not give to every case is a feature, with a weight of 1 and the range of its values.
    pub fn from_csv(source: &Source, learning: Learning) -> Result<CaseBase<S>, Problem> {
        let sheet = Sheet::read(source)?;
        let features = sheet.heading.iter().filter(|name| !name.is_empty());
        let features = features.filter(|name| !OWN_COLUMNS.iter().any(|own| own.eq_ignore_ascii_case(name)));
        let feature = |name| {
            let values =
                sheet.rows.iter().map(|row| sheet.feature(row, name)).collect::<Result<Vec<_>, _>>()?;
            let (least, most) =
                (values.iter().copied().reduce(f32::min), values.iter().copied().reduce(f32::max));
            Ok(Feature::new(name, least.unwrap_or(0.0)..=most.unwrap_or(0.0), 1.0))
        };
        let schema = Schema::new(features.map(feature).collect::<Result<Vec<_>, Problem>>()?)
            .map_err(|problem| sheet.at(&sheet.heading, problem))?;
        let mut base = CaseBase::new(schema, learning, Vec::<(Vec<f32>, S)>::new())?;
        base.fill(&sheet)?;
        Ok(base)
    }

    /// Replaces every case with a sheet's, which must have this base's features. After an error nothing has changed.
    pub fn replace_from_csv(&mut self, source: &Source) -> Result<(), Problem> {
        let sheet = Sheet::read(source)?;
        let features = || self.schema().features().iter().map(|feature| feature.name.as_str());
        let is_known =
            |name: &str| features().chain(OWN_COLUMNS).any(|known| known.eq_ignore_ascii_case(name));
        if let Some(name) = sheet.heading.iter().find(|name| !name.is_empty() && !is_known(name)) {
            let problem =
                Problem::new(format!("the base has no feature `{name}`")).suggesting(name, features());
            return Err(sheet.at(&sheet.heading, problem));
        }
        features().try_for_each(|name| sheet.require(name))?;
        self.fill(&sheet)
    }

    fn fill(&mut self, sheet: &Sheet<'_>) -> Result<(), Problem> {
        let old = &self.contents;
        let whole = |row, name| sheet.whole(row, name);
        let ids = sheet.rows.iter().map(|row| whole(row, "id")).collect::<Result<Vec<_>, _>>()?;
        let mut next_id = ids.iter().flatten().fold(old.next_id, |next, id| next.max(id + 1));
        let (mut cases, mut taken) = (Vec::new(), BTreeSet::new());
        for (row, id) in sheet.rows.iter().zip(ids) {
            let id = id.unwrap_or_else(|| {
                next_id = next_id.saturating_add(1);
                next_id - 1
            });
            if !taken.insert(id) {
                let problem = Problem::new(format!("an earlier row also has the id {id}"));
                return Err(sheet.at(row, problem.with_help("leave the id of a new case empty")));
            }
            let (count, uses) =
                (sheet.number(row, "evidence", 0.0)?.unwrap_or(0.0), whole(row, "uses")?.unwrap_or(0));
            let marker = sheet.number(row, "marker", (-LARGEST).into())?;
            let features = old.schema.features().iter();
            cases.push(Case {
                id: CaseId(id),
                situation: features
                    .map(|feature| sheet.feature(row, &feature.name))
                    .collect::<Result<_, _>>()?,
                solution: sheet.solution(row)?,
                record: marker
                    .map_or(Record::default(), |marker| old.experience.record_with(marker, count, uses)),
                learnt: whole(row, "learnt")?.is_some_and(|learnt| learnt != 0),
                revision: old.revision + 1,
            });
        }
        let (schema, notes) = (old.schema.clone(), old.notes.clone());
        *self = CaseBase::of(Contents { schema, notes, cases, next_id, revision: old.revision + 1, ..*old })?;
        Ok(())
    }
}

struct Sheet<'a> {
    source: &'a Source,
    heading: StringRecord,
    rows: Vec<StringRecord>,
}

impl<'a> Sheet<'a> {
    fn read(source: &'a Source) -> Result<Sheet<'a>, Problem> {
        let mut options = ReaderBuilder::new();
        options.has_headers(false).flexible(true).trim(Trim::All);
        let rows: Result<Vec<_>, _> = options.from_reader(source.text().as_bytes()).into_records().collect();
        let mut rows = rows.map_err(|error| Problem::new(error.to_string()).in_file(source.name()))?;
        rows.retain(|row| row.iter().any(|cell| !cell.is_empty()));
        if rows.is_empty() {
            return Err(source.error(0..0, "the sheet is empty"));
        }
        let sheet = Sheet { source, heading: rows.remove(0), rows };
        if sheet.heading.len() == 1 && sheet.heading[0].contains([';', '\t']) {
            let problem = Problem::new("the columns are separated by semicolons or tabs");
            return Err(
                sheet.at(&sheet.heading, problem.with_help("save it with commas, and decimal points"))
            );
        }
        sheet.require("solution")?;
        for (at, name) in sheet.heading.iter().enumerate().filter(|(_, name)| !name.is_empty()) {
            if sheet.column(name) != Some(at) {
                return Err(
                    sheet.at(&sheet.heading, Problem::new(format!("two columns are called `{name}`")))
                );
            }
        }
        for row in &sheet.rows {
            let is_stray = |&(at, cell): &(usize, &str)| {
                !cell.is_empty() && sheet.heading.get(at).is_none_or(str::is_empty)
            };
            if let Some((at, cell)) = row.iter().enumerate().find(is_stray) {
                return Err(sheet.at(
                    row,
                    Problem::new(format!("`{cell}` is in column {}, which has no heading", at + 1)),
                ));
            }
        }
        Ok(sheet)
    }

    fn at(&self, row: &StringRecord, problem: Problem) -> Problem {
        let from = row.position().map_or(0, |position| position.byte() as usize);
        let text = self.source.text();
        let start = text.len() - text[from..].trim_start().len();
        self.source.at(start..text.len(), problem)
    }

    fn column(&self, name: &str) -> Option<usize> {
        self.heading.iter().position(|heading| heading.eq_ignore_ascii_case(name))
    }

    fn require(&self, name: &str) -> Result<(), Problem> {
        let missing =
            || self.at(&self.heading, Problem::new(format!("the first row has no column `{name}`")));
        self.column(name).map(drop).ok_or_else(missing)
    }

    fn cell<'r>(&self, row: &'r StringRecord, name: &str) -> Option<&'r str> {
        row.get(self.column(name)?).filter(|cell| !cell.is_empty())
    }

    fn number(&self, row: &StringRecord, name: &str, least: f64) -> Result<Option<f64>, Problem> {
        let parse = |cell: &str| {
            cell.parse().ok().filter(|number| (least..=LARGEST.into()).contains(number)).ok_or_else(|| {
                self.at(
                    row,
                    Problem::new(format!("`{name}` is `{cell}`, not a number from {least:.0e} to 1e12")),
                )
            })
        };
        self.cell(row, name).map(parse).transpose()
    }

    fn whole(&self, row: &StringRecord, name: &str) -> Result<Option<u32>, Problem> {
        match self.number(row, name, 0.0)? {
            Some(number) if number.fract() != 0.0 || number > 2e9 => {
                Err(self.at(row, Problem::new(format!("`{name}` is {number}, not a whole number up to 2e9"))))
            }
            number => Ok(number.map(|number| number as u32)),
        }
    }

    fn feature(&self, row: &StringRecord, name: &str) -> Result<f32, Problem> {
        let value = self.number(row, name, (-LARGEST).into())?;
        value
            .map(|value| value as f32)
            .ok_or_else(|| self.at(row, Problem::new(format!("`{name}` is empty"))))
    }

    fn solution<S: DeserializeOwned>(&self, row: &StringRecord) -> Result<S, Problem> {
        let cell =
            self.cell(row, "solution").ok_or_else(|| self.at(row, Problem::new("`solution` is empty")))?;
        (serde_json::from_str(cell).or_else(|_| serde_json::from_value(Value::from(cell))))
            .map_err(|error| self.at(row, Problem::new(format!("`{cell}` is not a solution: {error}"))))
    }
}
