//! The results file: every match that was played, with all that is needed to play it again.

use std::error::Error;
use std::path::Path;

use cunning_core::games::{GameDescriptor, Replay, Setup, decode, encode};
use cunning_core::{Problem, Problems, Seed};
use percent_encoding::{NON_ALPHANUMERIC, percent_encode};
use rusqlite::{Connection, OpenFlags, OptionalExtension, TransactionBehavior, params};

use crate::record::{Memories, Record};
use crate::shipped::play_out;

/// "Cunl" in ASCII.
const APPLICATION: i32 = 0x4375_6e6c;
const VERSION: i32 = 1;
const LARGEST_MEMORY: usize = 64 << 20;
const TABLES: &str = "
CREATE TABLE setups (id TEXT PRIMARY KEY, game TEXT NOT NULL, seats TEXT NOT NULL, changes TEXT NOT NULL, setup BLOB NOT NULL) STRICT;
CREATE TABLE matches (
  id TEXT PRIMARY KEY, setup TEXT NOT NULL, seed INTEGER NOT NULL, previous TEXT, result TEXT NOT NULL, memories BLOB
) STRICT;";
/// Made when a program is first measured. A reader that does not know it loses nothing, so the version stays.
const RUNS: &str = "CREATE TABLE IF NOT EXISTS runs (id INTEGER PRIMARY KEY, job TEXT NOT NULL, finished INTEGER NOT NULL) STRICT";

type Outcome<T> = Result<T, Box<dyn Error>>;

/// What the `game` column has for a program. The slash tells it from a shipped game; it is no path, and is never opened.
pub fn stored_name(program: &str, run: i64) -> String {
    format!("{program}/{run}")
}

pub struct Results {
    file: Connection,
    name: String,
}

/// Reads the file as it lies on disk: this takes no lock, makes no file beside it, and recovers no journal into it.
fn open_untouched(path: &Path) -> Outcome<Connection> {
    let path = percent_encode(path.as_os_str().as_encoded_bytes(), NON_ALPHANUMERIC);
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    Ok(Connection::open_with_flags(format!("file:{path}?immutable=1"), flags)?)
}

fn check_format(file: &Connection) -> Outcome<()> {
    let pragma = |name| file.pragma_query_value(None, name, |row| row.get::<_, i32>(0));
    match (pragma("application_id")?, pragma("user_version")?) {
        (APPLICATION, VERSION) => Ok(()),
        (APPLICATION, version) => {
            Err(format!("it has format version {version}; this release reads {VERSION}"))?
        }
        _ => Err("it is some other kind of database")?,
    }
}

/// Refuses any other file before a connection is made that could change it.
fn identify(path: &Path) -> Outcome<()> {
    if !path.is_file() {
        Err("it is not a file")?;
    }
    let file = open_untouched(path)?;
    // While a job copies its log into the file, the header counts pages that are not there yet. This lets that pass.
    file.execute_batch("PRAGMA writable_schema = ON")?;
    check_format(&file)
}

impl Results {
    /// Makes the file if there is none, or only an empty one.
    pub fn open_to_write(path: &Path) -> Result<Results, Problem> {
        Results::open(path, |path| {
            let is_new = path.metadata().map_or(true, |there| there.is_file() && there.len() == 0);
            if !is_new {
                identify(&path.canonicalize()?)?;
            }
            let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_CREATE;
            let mut file = Connection::open_with_flags(Path::new(".").join(path), flags)?;
            if file.is_readonly(rusqlite::MAIN_DB)? || path.metadata()?.permissions().readonly() {
                Err("the file is read-only")?;
            }
            let making = file.transaction_with_behavior(TransactionBehavior::Immediate)?;
            // Another job may have made it in the meantime.
            let tables: u32 = making.query_row("SELECT count(*) FROM sqlite_schema", [], |row| row.get(0))?;
            if is_new && tables == 0 {
                making.execute_batch(&format!(
                    "{TABLES} PRAGMA application_id = {APPLICATION}; PRAGMA user_version = {VERSION};"
                ))?;
            }
            check_format(&making)?;
            making.commit()?;
            // Each match is its own transaction, and with a log that needs no wait for the disk.
            file.execute_batch("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;")?;
            Ok(file)
        })
    }

    /// Neither waits for a job that is writing, nor holds one up.
    fn open_to_read(path: &Path) -> Result<Results, Problem> {
        Results::open(path, |path| {
            let path = path.canonicalize()?;
            identify(&path)?;
            let mut log = path.clone().into_os_string();
            log.push("-wal");
            // With no log the file is whole, and an ordinary reader would make one and leave it behind.
            if Path::new(&log).exists() {
                Ok(Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
            } else {
                open_untouched(&path)
            }
        })
    }

    fn open(path: &Path, connect: impl FnOnce(&Path) -> Outcome<Connection>) -> Result<Results, Problem> {
        let name = path.display().to_string();
        let file = connect(path)
            .map_err(|error| Problem::new(format!("cannot open the results: {error}")).in_file(&name))?;
        Ok(Results { file, name })
    }

    fn attempt<T>(&self, work: impl FnOnce(&Connection) -> Outcome<T>) -> Result<T, Problem> {
        work(&self.file)
            .map_err(|error| Problem::new(format!("cannot use the results: {error}")).in_file(&self.name))
    }

    pub fn add_setup(&self, id: &str, game: &str, setup: &Setup) -> Result<(), Problem> {
        self.attempt(|file| {
            let (seats, changes) = (serde_json::to_string(&setup.seats)?, serde_json::to_string(&setup.set)?);
            let row = params![id, game, seats, changes, zstd::bulk::compress(&encode(setup), 1)?];
            Ok(file
                .prepare_cached("INSERT OR IGNORE INTO setups VALUES (?, ?, ?, ?, ?)")?
                .execute(row)
                .map(drop)?)
        })
    }

    pub fn add(
        &self,
        setup: &str,
        previous: Option<&str>,
        record: &Record,
        memories: &Memories,
    ) -> Result<(), Problem> {
        self.attempt(|file| {
            let learnt = memories
                .iter()
                .any(Option::is_some)
                .then(|| zstd::bulk::compress(&encode(memories), 1))
                .transpose()?;
            let row = params![
                record.id,
                setup,
                record.seed.cast_signed(),
                previous,
                serde_json::to_string(record)?,
                learnt
            ];
            Ok(file
                .prepare_cached("INSERT OR IGNORE INTO matches VALUES (?, ?, ?, ?, ?, ?)")?
                .execute(row)
                .map(drop)?)
        })
    }

    /// A match, and what its brains knew after it.
    pub fn find(&self, id: &str) -> Result<Option<(Record, Memories)>, Problem> {
        self.attempt(|file| {
            let mut query = file.prepare_cached("SELECT result, memories FROM matches WHERE id = ?")?;
            let found: Option<(String, Option<Vec<u8>>)> =
                query.query_row([id], |row| row.try_into()).optional()?;
            let Some((result, memories)) = found else { return Ok(None) };
            let memories = memories.map(|packed| unpack(&packed)).transpose()?;
            Ok(Some((serde_json::from_str(&result)?, memories.unwrap_or_default())))
        })
    }

    /// The last run of a program's job, if it was stopped.
    pub fn unfinished_run(&self, job: &str) -> Result<Option<i64>, Problem> {
        self.attempt(|file| {
            file.execute_batch(RUNS)?;
            Ok(file.query_row("SELECT max(id) FROM runs WHERE job = ? AND NOT finished", [job], |row| {
                row.get(0)
            })?)
        })
    }

    pub fn begin_run(&self, job: &str) -> Result<i64, Problem> {
        self.attempt(|file| {
            file.execute("INSERT INTO runs (job, finished) VALUES (?, FALSE)", [job])?;
            Ok(file.last_insert_rowid())
        })
    }

    pub fn finish_runs(&self, job: &str) -> Result<(), Problem> {
        self.attempt(|file| {
            Ok(file.execute("UPDATE runs SET finished = TRUE WHERE job = ?", [job]).map(drop)?)
        })
    }

    /// Some matches of a game, from as many of its set-ups as can be.
    pub fn sample(&self, game: &str, count: usize) -> Result<Vec<(Setup, Record)>, Problem> {
        self.attempt(|file| {
            let mut query = file.prepare(
                "SELECT setups.setup, result FROM matches JOIN setups ON setups.id = matches.setup WHERE game = ?
                 ORDER BY row_number() OVER (PARTITION BY setups.id ORDER BY matches.id), matches.id LIMIT ?",
            )?;
            let rows = query.query_map(params![game, count as i64], |row| row.try_into())?;
            let read = |row: rusqlite::Result<(Vec<u8>, String)>| {
                let (setup, result) = row?;
                Ok((unpack(&setup)?, serde_json::from_str(&result)?))
            };
            rows.map(read).collect()
        })
    }

    fn replay(self, games: &[GameDescriptor], id: &str) -> Result<Replay, Problems> {
        let missing = || Problem::new(format!("there is no match `{id}`")).in_file(&self.name);
        let (record, _) = self.find(id)?.ok_or_else(missing)?;
        let (game, mut setup, previous): (String, Setup, Option<String>) = self.attempt(|file| {
            let query = "SELECT game, setups.setup, previous FROM matches JOIN setups ON setups.id = matches.setup WHERE matches.id = ?";
            let (game, setup, previous): (_, Vec<u8>, _) = file.query_row(query, [id], |row| row.try_into())?;
            Ok((game, unpack(&setup)?, previous))
        })?;
        if let Some((program, _)) = game.split_once('/') {
            let problem =
                Problem::new(format!("{program} is a program of your own, so its matches have no replay"));
            let help = format!("play it again with `cunning match FOLDER --seed {}`", record.seed);
            return Err(problem.in_file(&self.name).with_help(help).into());
        }
        setup.seed = Seed(record.seed);
        if let Some(previous) = previous {
            setup.memories = self.find(&previous)?.ok_or_else(missing)?.1;
        }
        drop(self.file);
        let mut playing = GameDescriptor::find(games, &game)?.record(setup)?;
        play_out(&mut playing, Vec::new(), &|| false);
        let replay = playing.replay().filter(|_| format!("{:016x}", playing.checksum()) == record.checksum);
        Ok(replay.ok_or_else(|| {
            Problem::new("this release's brains no longer play that match the same way").in_file(&self.name)
        })?)
    }
}

fn unpack<T: serde::de::DeserializeOwned>(packed: &[u8]) -> Outcome<T> {
    Ok(decode(&zstd::bulk::decompress(packed, LARGEST_MEMORY)?).map_err(|problem| problem.message)?)
}

/// Reads a replay file, or plays a match of a results file again if the name is `FILE@MATCH`.
/// `locate` turns a file's name into a path, or refuses it.
pub fn open_replay(
    games: &[GameDescriptor],
    name: &str,
    locate: impl Fn(&str) -> Result<std::path::PathBuf, Problem>,
) -> Result<Replay, Problems> {
    let is_an_id = |id: &str| id.len() == 16 && id.bytes().all(|digit| digit.is_ascii_hexdigit());
    match name.rsplit_once('@').filter(|(_, id)| is_an_id(id)) {
        Some((file, id)) => Results::open_to_read(&locate(file)?)?.replay(games, id),
        None => Ok(Replay::read(&locate(name)?).map_err(|problem| problem.in_file(name))?),
    }
}
