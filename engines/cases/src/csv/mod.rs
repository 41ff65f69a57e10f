//! Cases as CSV: a row for each case, and a column for each feature.

mod number;
mod reader;
mod table;

use std::collections::BTreeSet;
use std::io;

use cunning_core::{Problem, Seed, Source};
use reader::CaseReader;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::Contents;
use crate::markers::{Experience, Record};
use crate::schema::{LARGEST, OWN_COLUMNS};
use crate::{Case, CaseBase, CaseId, Learning, Schema};

/// The last column, in which one cell holds [`Settings`]. No feature can have this name.
const SETTINGS_COLUMN: &str = "_base";
const SETTINGS_FORMAT: u32 = 1;
/// How a sheet spells what comes before [`Settings::digest`].
const BEFORE_DIGEST: &str = r#",""digest"":"""#;

/// All of a base that is not in its cases.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Settings {
    format: u32,
    /// Of the sheet as it is written with this left empty.
    #[serde(default)]
    digest: String,
    /// Whether every solution is text, so that a new row's `1.5` is too.
    text: bool,
    features: Schema,
    experience: Experience,
    window: Option<u32>,
    most_learnt: u32,
    seed: Seed,
    next_id: u32,
    notes: String,
}

impl<S: Serialize> CaseBase<S> {
    /// Writes every case, best first. A solution is JSON, but plain text goes without its quotes. The first row's
    /// last cell holds the rest of the base, with its notes, so that nothing is lost on the way back.
    pub fn write_csv(&self, out: impl io::Write) -> io::Result<()> {
        let mut plain = Vec::new();
        self.write_with_digest(&mut plain, String::new())?;
        self.write_with_digest(out, digest_of(&String::from_utf8_lossy(&plain)))
    }

    fn write_with_digest(&self, out: impl io::Write, digest: String) -> io::Result<()> {
        let (Contents { schema, experience, window, most_learnt, seed, next_id, notes, .. }, ranked) =
            (&self.contents, self.ranked());
        let solutions: Vec<Value> =
            ranked.iter().map(|case| serde_json::to_value(&case.solution)).collect::<Result<_, _>>()?;
        let mut settings = serde_json::to_string(&Settings {
            format: SETTINGS_FORMAT,
            digest,
            text: solutions.iter().all(Value::is_string),
            features: schema.clone(),
            experience: *experience,
            window: *window,
            most_learnt: *most_learnt,
            seed: *seed,
            next_id: *next_id,
            notes: notes.clone(),
        })?;

        let mut sheet = ::csv::Writer::from_writer(out);
        let features = schema.features().iter().map(|feature| feature.name.as_str());
        sheet.write_record(OWN_COLUMNS.into_iter().chain(features).chain([SETTINGS_COLUMN]))?;
        for (case, solution) in ranked.into_iter().zip(solutions) {
            let own = [
                case.id.0.to_string(),
                cell_of(solution),
                self.marker(case).to_string(),
                experience.evidence(&case.record).to_string(),
                case.uses().to_string(),
                u8::from(case.learnt).to_string(),
            ];
            let situation = case.situation.iter().map(f32::to_string);
            sheet.write_record(own.into_iter().chain(situation).chain([std::mem::take(&mut settings)]))?;
        }
        sheet.flush()
    }
}

/// Where each case of a sheet starts in its text.
#[cfg(feature = "engine")]
pub(crate) fn row_starts(source: &Source) -> Result<Vec<usize>, Problem> {
    Ok(CaseReader::open(source)?.rows().map(|row| row.start).collect())
}

/// Whether a file starts as those of [`CaseBase::write_csv`] do.
pub fn is_exported_csv(head: &[u8]) -> bool {
    head.starts_with(format!("{},", OWN_COLUMNS.join(",")).as_bytes())
}

/// Whether a sheet is just as [`CaseBase::write_csv`] wrote it.
pub fn is_unedited_csv(sheet: &str) -> bool {
    let parts =
        sheet.split_once(BEFORE_DIGEST).and_then(|(before, rest)| Some((before, rest.split_once('"')?)));
    parts.is_some_and(|(before, (digest, after))| {
        digest == digest_of(&format!("{before}{BEFORE_DIGEST}\"{after}"))
    })
}

fn digest_of(sheet: &str) -> String {
    format!("{:016x}", Seed(0).derive(sheet, 0).0)
}

fn names_totals(cell: &str) -> bool {
    ["total", "totals", "grand total", "sum", "average"]
        .iter()
        .any(|word| cell.trim_end_matches(':').eq_ignore_ascii_case(word))
}

/// Text keeps its quotes if it could be taken for JSON, a formula or a row of totals, or would lose spaces.
fn cell_of(solution: Value) -> String {
    match solution {
        Value::String(text)
            if text.starts_with(char::is_alphabetic)
                && !names_totals(&text)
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
    /// [`CaseBase::write_csv`] does not give to every base is a feature. Unless the sheet has the settings of a base,
    /// a feature has a weight of 1 and the range of its values.
    pub fn from_csv(source: &Source, learning: Learning) -> Result<CaseBase<S>, Problem> {
        CaseBase::of_sheet(&CaseReader::open(source)?, learning)
    }

    /// Like [`CaseBase::from_csv`], but it learns as the base that wrote the sheet did. Any other sheet gives
    /// optimistic markers and no window, so that each of its cases can be found.
    pub fn import_csv(source: &Source) -> Result<CaseBase<S>, Problem> {
        let (sheet, usual) = (CaseReader::open(source)?, Learning { window: None, ..Learning::new(Seed(0)) });
        let learning = sheet.settings.as_ref().map_or(usual, |settings| Learning {
            rule: settings.experience.rule,
            window: settings.window.map(|window| window as usize),
            most_learnt: settings.most_learnt as usize,
            seed: settings.seed,
        });
        CaseBase::of_sheet(&sheet, learning)
    }

    /// Replaces every case with a sheet's, which must have this base's features, and takes any notes that it carries.
    /// The weights and the way of learning stay. After an error nothing has changed.
    pub fn replace_from_csv(&mut self, source: &Source) -> Result<(), Problem> {
        let sheet = CaseReader::open(source)?;
        sheet.require_exactly(self.schema())?;
        self.fill(&sheet)
    }

    fn of_sheet(sheet: &CaseReader<'_>, learning: Learning) -> Result<CaseBase<S>, Problem> {
        let mut base = CaseBase::new(sheet.schema()?, learning, Vec::<(Vec<f32>, S)>::new())?;
        base.fill(sheet)?;
        Ok(base)
    }

    fn fill(&mut self, sheet: &CaseReader<'_>) -> Result<(), Problem> {
        let (old, settings) = (&self.contents, sheet.settings.as_ref());
        let experience = Experience {
            rule: old.experience.rule,
            ..settings.map_or(old.experience, |settings| settings.experience)
        };
        let ids = sheet.rows().map(|row| sheet.whole(row, "id")).collect::<Result<Vec<_>, _>>()?;
        let first_free = old.next_id.max(settings.map_or(0, |settings| settings.next_id));
        let mut next_id = ids.iter().flatten().fold(first_free, |next, id| next.max(id + 1));
        let (mut cases, mut taken) = (Vec::new(), BTreeSet::new());
        for (row, id) in sheet.rows().zip(ids) {
            let id = id.unwrap_or_else(|| {
                next_id = next_id.saturating_add(1);
                next_id - 1
            });
            if !taken.insert(id) {
                let problem = Problem::new(format!("an earlier row also has the id {id}"));
                return Err(sheet.table.at(row, problem.with_help("leave the id of a new case empty")));
            }
            let (count, uses) =
                (sheet.number(row, "evidence", 0.0)?.unwrap_or(0.0), sheet.whole(row, "uses")?.unwrap_or(0));
            let neutral = (count > 0.0 || uses > 0).then(|| experience.marker(&Record::default()));
            let marker = sheet.number(row, "marker", (-LARGEST).into())?.or(neutral);
            let features = old.schema.features().iter();
            cases.push(Case {
                id: CaseId(id),
                situation: features
                    .map(|feature| sheet.feature(row, &feature.name))
                    .collect::<Result<_, _>>()?,
                solution: sheet.solution(row)?,
                record: marker
                    .map_or(Record::default(), |marker| experience.record_with(marker, count, uses)),
                learnt: sheet.whole(row, "learnt")?.is_some_and(|learnt| learnt != 0),
                revision: old.revision + 1,
            });
        }
        let (schema, revision) = (old.schema.clone(), old.revision + 1);
        let notes = settings.map_or(&old.notes, |settings| &settings.notes).clone();
        *self = CaseBase::of(Contents { schema, experience, notes, cases, next_id, revision, ..*old })?;
        Ok(())
    }
}
