//! Plays matches on every core, and never the same one twice.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex};

use cunning_core::games::{BrainSpec, PERSON, Setup, split_setting};
use cunning_core::{Problem, Problems, Seed};
use rayon::prelude::*;
use xxhash_rust::xxh3::xxh3_64;

use crate::bout::{self, Bout, Workers};
use crate::digest::digest;
use crate::lock::lock;
use crate::record::{Memories, Record};
use crate::results::{Results, stored_name};
use crate::shipped::Guests;
use crate::{Prepared, Report, Simulator};

/// Matches that go to a worker together: enough to repay the journey, and little to lose.
const LARGEST_BATCH: usize = 16;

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
    pub(crate) observer: &'a dyn Observer,
    guests: Option<&'a dyn Guests>,
    workers: Option<&'a dyn Workers>,
    pub(crate) results: Mutex<Results>,
    /// The run that the job is, if its game is a program.
    pub(crate) program_run: Mutex<Option<i64>>,
    /// The results file, as a replay's name begins.
    pub(crate) name: String,
    pub(crate) pool: rayon::ThreadPool,
    expected: AtomicU64,
    done: AtomicU64,
    reused: AtomicU64,
    /// Every match of the job, by its set-up's label and its seed.
    pub(crate) log: Mutex<BTreeMap<(String, u64, String), Record>>,
    /// The names of the job's files as they were given, some of which may be absolute paths.
    pub(crate) file_names: Mutex<BTreeSet<String>>,
    /// Of the blocks that the job's duels have played.
    pub(crate) failures: Mutex<FailedBlocks>,
}

/// A set-up that is known to start: all that decides a match, but for the seed and what was learnt before.
pub(crate) struct Fixture {
    pub id: String,
    pub game: Simulator,
    pub setup: Setup,
    pub learns: bool,
}

impl Fixture {
    /// The same for two that differ only in how their rules are spelt, or in settings that change no value.
    pub fn essence(&self) -> String {
        let (setup, rules_file) = (&self.setup, self.game.rules_file().unwrap_or_default());
        let rules = setup.files.opened().find(|file| file.0 == rules_file).map(|file| file.1);
        let rules = rules.and_then(|rules| {
            crate::toml_text::with_settings(rules, &setup.set).ok()?.toml::<toml::Table>().ok()
        });
        let others: Vec<_> = setup
            .files
            .opened()
            .filter(|file| file.0 != rules_file)
            .map(|file| (file.0, file.1.text()))
            .collect();
        rules.map_or_else(|| self.id.clone(), |rules| digest(&(&setup.seats, rules.to_string(), others)))
    }
}

/// Matches that are played in order, each with its seed. Learners carry their memories along it.
pub(crate) type Series = Vec<(Arc<Fixture>, u64)>;

pub(crate) struct Played {
    pub records: Vec<Record>,
    pub memories: Memories,
}

/// How many of some blocks have failed.
#[derive(Default)]
pub struct FailedBlocks {
    pub failed: usize,
    pub all: usize,
}

impl FailedBlocks {
    pub fn are_most(&self) -> bool {
        2 * self.failed > self.all
    }
}

impl<'a> Lab<'a> {
    /// Opens or makes a results file. `name` is how reports refer to it, and 0 `threads` means one for each core.
    pub fn open(
        results: &Path,
        name: &str,
        threads: usize,
        observer: &'a dyn Observer,
    ) -> Result<Lab<'a>, Problem> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
        let pool = pool.map_err(|error| Problem::new(format!("cannot start threads: {error}")))?;
        let (results, name) = (Mutex::new(Results::open_to_write(results)?), name.to_owned());
        let file_names = Mutex::new(BTreeSet::from([name.clone()]));
        let (expected, done, reused, log, failures, program_run) = Default::default();
        Ok(Lab {
            observer,
            guests: None,
            workers: None,
            results,
            program_run,
            name,
            pool,
            expected,
            done,
            reused,
            log,
            file_names,
            failures,
        })
    }

    /// Lets these brains be seated. Their matches are played here, and cannot be played again as replays.
    pub fn with_guests(self, guests: &'a dyn Guests) -> Lab<'a> {
        Lab { guests: Some(guests), ..self }
    }

    /// Sends its matches away in batches, as many at a time as it has threads.
    pub fn with_workers(self, workers: &'a dyn Workers) -> Lab<'a> {
        Lab { workers: Some(workers), ..self }
    }

    /// How many matches were found in the results, and so not played.
    pub fn reused(&self) -> u64 {
        self.reused.load(Relaxed)
    }

    pub(crate) fn expect(&self, matches: usize) {
        self.expected.store(matches as u64, Relaxed);
    }

    /// Checks that the lab can play a set-up, and stores nothing.
    pub(crate) fn prepare(&self, game: &Simulator, setup: Setup) -> Result<Prepared, Problems> {
        let Simulator::Shipped(shipped) = game else { return game.prepare(setup, None) };
        for brain in setup.seats.iter().filter(|brain| !self.guests.is_some_and(|guests| guests.has(brain))) {
            if brain == PERSON || BrainSpec::parse(shipped.info(), brain)?.memory().is_some() {
                let problem = Problem::new(format!("the lab cannot seat `{brain}`"));
                return Err(problem
                    .with_help("it seats brains only, and keeps their memories with its results")
                    .into());
            }
        }
        game.prepare(setup, self.guests)
    }

    pub(crate) fn fixture(&self, game: &Simulator, setup: Setup) -> Result<Arc<Fixture>, Problems> {
        let named = setup.seats.clone();
        let Prepared { mut setup, learns, .. } = self.prepare(game, setup)?;
        setup.seats.splice(..named.len(), named);
        setup.seed = Seed(0);
        let values = setup.set.iter().filter_map(|change| Some(split_setting(change)?.1));
        let names = setup.files.opened().flat_map(|(name, source)| [name, source.name()]).chain(values);
        lock(&self.file_names).extend(names.map(str::to_owned));
        let name =
            lock(&self.program_run).map_or(game.name().to_owned(), |run| stored_name(game.name(), run));
        let id = digest(&(game.build(), &name, &setup));
        lock(&self.results).add_setup(&id, &name, &setup)?;
        Ok(Arc::new(Fixture { id, game: game.clone(), setup, learns }))
    }

    pub(crate) fn play(&self, all: &[Series]) -> Result<Vec<Played>, Problems> {
        let share = all.len().div_ceil(4 * self.pool.current_num_threads());
        let size = if self.workers.is_some() { share.clamp(1, LARGEST_BATCH) } else { 1 };
        let mut batches: Vec<(usize, &[Series])> = all.chunks(size).enumerate().collect();
        // A program is stopped when most of its matches so far have failed, so those must be a fair sample.
        if lock(&self.program_run).is_some() {
            batches.sort_by_cached_key(|(index, _)| xxh3_64(&(*index as u64).to_le_bytes()));
        }
        let play = |(index, together)| Ok((index, self.play_together(together)?));
        let played: Result<BTreeMap<usize, Vec<Played>>, Problems> =
            self.pool.install(|| batches.into_par_iter().with_max_len(1).map(play).collect());
        Ok(played?.into_values().flatten().collect())
    }

    /// The first match of each series makes one batch, then the second of each, and so on.
    fn play_together(&self, together: &[Series]) -> Result<Vec<Played>, Problems> {
        let mut all: Vec<Played> =
            together.iter().map(|_| Played { records: Vec::new(), memories: Vec::new() }).collect();
        for step in 0..together.iter().map(Vec::len).max().unwrap_or(0) {
            let (mut waiting, mut bouts) = (Vec::new(), Vec::new());
            for ((fixture, seed), played) in
                together.iter().zip(&mut all).filter_map(|(series, played)| Some((series.get(step)?, played)))
            {
                let has_learnt = played.memories.iter().any(Option::is_some);
                let previous = played.records.last().filter(|_| has_learnt).map(|record| record.id.clone());
                let id = digest(&(&fixture.id, seed, &previous));
                let found = lock(&self.results).find(&id)?;
                if let Some(found) = found {
                    fixture.game.count(&found.0)?;
                    let is_new_to_job = self.count(fixture, found, played);
                    self.reused.fetch_add(is_new_to_job.into(), Relaxed);
                    continue;
                }
                let mut setup = fixture.setup.clone();
                (setup.seed, setup.memories) = (Seed(*seed), std::mem::take(&mut played.memories));
                let bout = Bout { id, game: fixture.game.address(), build: fixture.game.build(), setup };
                bouts.push((&fixture.game, bout));
                waiting.push((fixture, previous, played));
            }
            for ((fixture, previous, played), result) in waiting.into_iter().zip(self.play_bouts(bouts)?) {
                if !result.0.is_left_out {
                    lock(&self.results).add(&fixture.id, previous.as_deref(), &result.0, &result.1)?;
                }
                self.count(fixture, result, played);
            }
        }
        Ok(all)
    }

    fn play_bouts(&self, bouts: Vec<(&Simulator, Bout)>) -> Result<Vec<(Record, Memories)>, Problems> {
        match self.workers.filter(|_| !bouts.is_empty() && self.guests.is_none() && !self.observer.has_left())
        {
            Some(workers) => {
                let (games, bouts): (Vec<_>, Vec<_>) = bouts.into_iter().unzip();
                let results = bout::send(&bouts, workers)?;
                games.iter().zip(&results).try_for_each(|(game, result)| game.count(&result.0))?;
                Ok(results)
            }
            None => bouts
                .into_iter()
                .map(|(game, bout)| bout.play(game, self.guests, &|| self.observer.has_left()))
                .collect(),
        }
    }

    /// Returns whether the job had not met this match before.
    fn count(&self, fixture: &Fixture, (record, memories): (Record, Memories), played: &mut Played) -> bool {
        let label = [fixture.setup.seats.join(" v "), fixture.setup.set.join(" ")].join("  ");
        let earlier = lock(&self.log)
            .insert((label.trim_end().to_owned(), record.seed, record.id.clone()), record.clone());
        played.records.push(record);
        played.memories = memories;
        self.observer.counted(self.done.fetch_add(1, Relaxed) + 1, self.expected.load(Relaxed));
        earlier.is_none()
    }
}
