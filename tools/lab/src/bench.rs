//! Plays matches on every core, and never the same one twice.

use std::collections::BTreeMap;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use cunning_core::games::{BrainSpec, Entry, Match, PERSON, Progress, Setup, encode};
use cunning_core::{Problem, Problems, Seed};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::Report;
use crate::results::{Forfeit, Memories, Record, Results};

/// Follows a job from other threads.
pub trait Observer: Sync {
    /// A match has been played, or found in the results. `expected` is 0 when the job cannot tell.
    fn counted(&self, done: u64, expected: u64);

    /// Whether it wants [`Observer::drafted`], which costs a little of the parallel speed.
    fn wants_drafts(&self) -> bool {
        false
    }

    /// The report as it stands so far.
    fn drafted(&self, _report: &Report) {}

    /// Whether to give up. What has been played is kept.
    fn has_left(&self) -> bool {
        false
    }
}

/// Runs jobs, and keeps their matches in one results file.
pub struct Lab<'a> {
    pub(crate) games: &'a [Entry],
    pub(crate) observer: &'a dyn Observer,
    results: Mutex<Results>,
    /// The results file, as a replay's name begins.
    pub(crate) name: String,
    pool: rayon::ThreadPool,
    expected: AtomicU64,
    done: AtomicU64,
    reused: AtomicU64,
    /// Every match of the job, by its set-up's label and its seed.
    pub(crate) log: Mutex<BTreeMap<(String, u64, String), Record>>,
}

/// A set-up that is known to start: all that decides a match, but for the seed and what was learnt before.
pub(crate) struct Fixture {
    id: String,
    pub game: Entry,
    pub setup: Setup,
    pub learns: bool,
}

/// Matches that are played in order, each with its seed. Learners carry their memories along it.
pub(crate) type Series = Vec<(Arc<Fixture>, u64)>;

pub(crate) struct Played {
    pub records: Vec<Record>,
    pub memories: Memories,
}

pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn digest(of: &impl serde::Serialize) -> String {
    format!("{:016x}", xxh3_64(&encode(of)))
}

impl<'a> Lab<'a> {
    /// Opens or makes a results file. `name` is how reports refer to it, and 0 `threads` means one for each core.
    pub fn open(
        games: &'a [Entry],
        results: &Path,
        name: &str,
        threads: usize,
        observer: &'a dyn Observer,
    ) -> Result<Lab<'a>, Problem> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Problem::new(format!("cannot start threads: {error}")))?;
        let (results, name) = (Mutex::new(Results::open(results, true)?), name.to_owned());
        let (expected, done, reused, log) = Default::default();
        Ok(Lab { games, observer, results, name, pool, expected, done, reused, log })
    }

    /// How many matches were found in the results, and so not played.
    pub fn reused(&self) -> u64 {
        self.reused.load(Relaxed)
    }

    pub(crate) fn expect(&self, matches: usize) {
        self.expected.store(matches as u64, Relaxed);
    }

    pub(crate) fn fixture(&self, game: Entry, setup: Setup) -> Result<Arc<Fixture>, Problems> {
        for brain in &setup.seats {
            if brain == PERSON || BrainSpec::parse(game.info(), brain)?.memory().is_some() {
                let problem = Problem::new(format!("the lab cannot seat `{brain}`"));
                return Err(problem
                    .with_help("it seats brains only, and keeps their memories with its results")
                    .into());
            }
        }
        let trial = game.start(setup)?;
        let mut setup = trial.setup().clone();
        setup.seed = Seed(0);
        let id = digest(&(env!("CARGO_PKG_VERSION"), game.info().name, &setup));
        lock(&self.results).add_setup(&id, game.info().name, &setup)?;
        Ok(Arc::new(Fixture { id, game, setup, learns: trial.memories().iter().any(Option::is_some) }))
    }

    pub(crate) fn play(&self, all: &[Series]) -> Result<Vec<Played>, Problems> {
        self.pool.install(|| all.par_iter().with_max_len(1).map(|series| self.play_series(series)).collect())
    }

    fn play_series(&self, series: &Series) -> Result<Played, Problems> {
        let mut played = Played { records: Vec::new(), memories: Vec::new() };
        for (fixture, seed) in series {
            let has_learnt = played.memories.iter().any(Option::is_some);
            let previous = played.records.last().filter(|_| has_learnt).map(|record| record.id.clone());
            let id = digest(&(&fixture.id, seed, &previous));
            let found = lock(&self.results).find(&id)?;
            self.reused.fetch_add(found.is_some().into(), Relaxed);
            let (record, memories) = match found {
                Some(found) => found,
                None => {
                    let (record, memories) = self.play_match(fixture, id, *seed, played.memories)?;
                    lock(&self.results).add(&fixture.id, previous.as_deref(), &record, &memories)?;
                    (record, memories)
                }
            };
            let label = [fixture.setup.seats.join(" v "), fixture.setup.set.join(" ")].join("  ");
            lock(&self.log).insert((label.trim_end().to_owned(), *seed, record.id.clone()), record.clone());
            played.records.push(record);
            played.memories = memories;
            self.observer.counted(self.done.fetch_add(1, Relaxed) + 1, self.expected.load(Relaxed));
        }
        Ok(played)
    }

    fn play_match(
        &self,
        fixture: &Fixture,
        id: String,
        seed: u64,
        memories: Memories,
    ) -> Result<(Record, Memories), Problems> {
        let mut setup = fixture.setup.clone();
        (setup.seed, setup.memories) = (Seed(seed), memories);
        let mut playing = fixture.game.start(setup)?;
        let forfeit = play_out(&mut playing, &|| self.observer.has_left());
        if forfeit.is_none() && !playing.is_over() {
            return Err(Problem::new("the run was stopped; run it again to resume").into_warning().into());
        }
        let outcome = playing.outcome();
        let record = Record {
            id,
            seed,
            ticks: playing.tick().0,
            seconds: playing.seconds(),
            winner: outcome.winner.filter(|_| forfeit.is_none()).map(|seat| seat.0),
            scores: outcome.scores,
            measures: playing.measures(),
            checksum: format!("{:016x}", playing.checksum()),
            forfeit,
        };
        Ok((record, playing.memories()))
    }
}

/// Plays until the match ends, something in it fails, or it is no longer wanted.
pub(crate) fn play_out(playing: &mut Match, is_unwanted: &dyn Fn() -> bool) -> Option<Forfeit> {
    let play =
        || while playing.faults().is_empty() && !is_unwanted() && playing.step() == Ok(Progress::Played) {};
    if catch_unwind(AssertUnwindSafe(play)).is_err() {
        return Some(Forfeit {
            seat: playing.deciding().map(|seat| seat.0),
            reason: "it panicked".to_owned(),
        });
    }
    let fault = playing.faults().first()?;
    let Problem { message, file, excerpt, .. } = &fault.problem;
    let place = file
        .iter()
        .zip(excerpt)
        .map(|(file, excerpt)| format!("{file}:{}: ", excerpt.line))
        .collect::<String>();
    Some(Forfeit { seat: fault.seat.map(|seat| seat.0), reason: format!("{place}{message}") })
}
