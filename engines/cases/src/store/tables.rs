//! A base as rows of SQLite.

use std::collections::BTreeSet;
use std::error::Error;

use cunning_core::Seed;
use rusqlite::{Connection, ErrorCode, OptionalExtension, Row, TransactionBehavior, params};
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::Contents;
use crate::markers::{Experience, Record};
use crate::{Case, CaseBase, CaseId, Feature, Problem, Schema};

/// "Cunc" in ASCII.
const APPLICATION: i32 = 0x4375_6e63;
const VERSION: i32 = 1;

pub type Outcome<T> = Result<T, Box<dyn Error>>;

/// What to write. Its contents hold only the cases that are new or different.
pub struct Change<S> {
    pub contents: Contents<S>,
    /// These are deleted first.
    pub dropped: BTreeSet<CaseId>,
}

/// SQLite's header has the version at byte 60, and the application at 68.
pub const HEADER_BYTES: u64 = 72;

/// Whether a file's header is that of another program's database, or of another version's.
pub fn is_foreign(header: &[u8]) -> bool {
    let has =
        |at: usize, number: i32| header.get(at..at + 4).is_none_or(|bytes| bytes == number.to_be_bytes());
    header.starts_with(b"SQLite format 3") && !(has(60, VERSION) && has(68, APPLICATION))
}

pub fn is_busy(error: &(dyn Error + 'static)) -> bool {
    error.downcast_ref().and_then(rusqlite::Error::sqlite_error_code) == Some(ErrorCode::DatabaseBusy)
}

fn has_tables(file: &Connection) -> Outcome<bool> {
    let pragma = |name| file.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    let tables: u32 = file.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
    match (pragma("application_id")?, pragma("user_version")?) {
        (0, 0) if tables == 0 => Ok(false),
        (APPLICATION, VERSION) => Ok(true),
        (APPLICATION, version) => {
            Err(format!("it has format version {version}; this release reads {VERSION}").into())
        }
        _ => Err("it is a database of some other program".into()),
    }
}

/// Becomes the file's one writer. Returns the turn that says so, and what the file holds.
pub fn claim<S: DeserializeOwned>(file: &mut Connection) -> Outcome<(i64, Option<CaseBase<S>>)> {
    let file = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if !has_tables(&file)? {
        file.execute_batch(include_str!("schema.sql"))?;
        file.pragma_update(None, "application_id", APPLICATION)?;
        file.pragma_update(None, "user_version", VERSION)?;
    }
    let turn = file.query_row("UPDATE writer SET turn = turn + 1 RETURNING turn", [], |row| row.get(0))?;
    let base = read(&file)?;
    file.commit()?;
    Ok((turn, base))
}

pub fn read<S: DeserializeOwned>(file: &Connection) -> Outcome<Option<CaseBase<S>>> {
    if !has_tables(file)? || file.query_row("SELECT 1 FROM base", [], |_| Ok(())).optional()?.is_none() {
        return Ok(None);
    }
    let plain = |problem: Problem| problem.message;
    let feature =
        |row: &Row<'_>| Ok(Feature::new(&row.get::<_, String>(0)?, row.get(1)?..=row.get(2)?, row.get(3)?));
    let mut features = file.prepare("SELECT name, least, most, weight FROM features ORDER BY position")?;
    let schema =
        Schema::new(features.query_map([], feature)?.collect::<Result<Vec<_>, _>>()?).map_err(plain)?;

    let case = |row: &Row<'_>| -> Outcome<Case<S>> {
        let id = CaseId(row.get(0)?);
        let blame = |error| format!("in case {id}, {error}");
        Ok(Case {
            id,
            situation: serde_json::from_str(row.get_ref(1)?.as_str()?).map_err(blame)?,
            solution: serde_json::from_str(row.get_ref(2)?.as_str()?).map_err(blame)?,
            record: Record { sum: row.get(3)?, count: row.get(4)?, as_of: row.get(5)?, uses: row.get(6)? },
            learnt: row.get(7)?,
            revision: 0,
        })
    };
    let cases =
        file.prepare("SELECT * FROM cases ORDER BY id")?.query_and_then([], case)?.collect::<Outcome<_>>()?;

    file.query_row_and_then("SELECT * FROM base", [], |row| {
        let rule = row.get_ref(0)?.as_str()?.parse().map_err(plain)?;
        let contents = Contents {
            schema,
            experience: Experience { rule, step: row.get(1)?, mean: row.get(2)?, variance: row.get(3)? },
            window: row.get(4)?,
            most_learnt: row.get(5)?,
            seed: Seed(row.get::<_, i64>(6)?.cast_unsigned()),
            next_id: row.get(7)?,
            revision: 0,
            notes: row.get(8)?,
            cases,
        };
        Ok(Some(CaseBase::of(contents).map_err(plain)?))
    })
}

/// Writes all of a change, or none.
pub fn write<S: Serialize>(file: &mut Connection, turn: i64, change: &Change<S>) -> Outcome<()> {
    let file = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
    if file.query_row("SELECT turn FROM writer", [], |row| row.get::<_, i64>(0))? != turn {
        return Err("it has since been opened for writing elsewhere".into());
    }
    let Contents { schema, experience, window, most_learnt, seed, next_id, notes, cases, .. } =
        &change.contents;
    for id in &change.dropped {
        file.prepare_cached("DELETE FROM cases WHERE id = ?")?.execute([id.0])?;
    }
    for Case { id, situation, solution, record, learnt, .. } in cases {
        let (situation, solution) = (serde_json::to_string(situation)?, serde_json::to_string(solution)?);
        let Record { sum, count, as_of, uses } = record;
        let row = params![id.0, situation, solution, sum, count, as_of, uses, learnt];
        file.prepare_cached("REPLACE INTO cases VALUES (?, ?, ?, ?, ?, ?, ?, ?)")?.execute(row)?;
    }
    file.execute_batch("DELETE FROM base; DELETE FROM features")?;
    let (Experience { rule, step, mean, variance }, seed) = (experience, seed.0.cast_signed());
    let row = params![rule.name(), step, mean, variance, window, most_learnt, seed, next_id, notes];
    file.execute("INSERT INTO base VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", row)?;
    for (Feature { name, least, most, weight }, position) in schema.features().iter().zip(1..) {
        file.execute(
            "INSERT INTO features VALUES (?, ?, ?, ?, ?)",
            params![position, name, least, most, weight],
        )?;
    }
    Ok(file.commit()?)
}
