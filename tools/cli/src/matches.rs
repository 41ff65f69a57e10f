use std::io;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use cunning_core::games::{BrainSpec, GameInfo, MemoryFiles, Output, Progress, Replay, Setup};
use cunning_core::{Problem, Problems, Seed};
use cunning_lab::{Prepared, Simulator};
use indicatif::ProgressBar;
use rayon::prelude::*;

use crate::conditions::{Conditions, admit, find_game, only_for_shipped};
use crate::failure::{Done, Failure, print_warnings, stop_if_unread};
use crate::folder::name_files_taken;
use crate::match_report::MatchReport;

/// Results are printed in order after each batch, which must be large enough to keep the threads busy.
const BATCH_PER_THREAD: usize = 32;

/// Play matches without a window
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cunning match brawler --seat scripted:skill=0.9 --set mode=waves --matches 10"
)]
pub struct Play {
    /// One of those that `cunning games` lists, or a folder with a cunning.toml, such as . or ./heist
    game: String,
    /// A built-in name or a file, with options after a colon; once for each seat, in order
    #[arg(long = "seat", value_name = "BRAIN")]
    seats: Vec<String>,
    /// How many to play
    #[arg(long, value_name = "K", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..))]
    matches: u64,
    #[command(flatten)]
    conditions: Conditions,
    /// Write a replay. With several matches, each one's seed is added to the name
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Threads to use; the results are the same on any number [default: all cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    jobs: Option<u16>,
    /// Print one line of JSON for each match
    #[arg(long)]
    json: bool,
}

impl Play {
    pub fn run(&self) -> Done {
        let game = find_game(&self.game, Path::new(""))?;
        // A trial start reads the files once, and reports a mistake before any work is done.
        let mut setup = self.conditions.setup(&game)?;
        setup.seats =
            self.seats.iter().map(|seat| admit(&game, &mut setup, seat)).collect::<Result<_, _>>()?;
        let mut setup = game.prepare(setup, None)?.setup;
        let mut keeping = match &game {
            Simulator::Shipped(game) => {
                self.replays().iter().try_for_each(|replays| replays.claim(game.info(), &setup))?;
                Some(MemoryFiles::open(game, &mut setup, |name| Ok(name.into()))?)
            }
            Simulator::Program(_) if self.record.is_some() => return Err(only_for_shipped("--record").into()),
            Simulator::Program(_) => None,
        };
        let Prepared { learns: is_series, warnings, .. } = game.prepare(setup.clone(), None)?;
        name_files_taken();
        print_warnings(&warnings);

        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.jobs.map_or_else(cores, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let batch = if is_series { 1 } else { threads * BATCH_PER_THREAD };

        let progress = if self.matches > 1 { ProgressBar::new(self.matches) } else { ProgressBar::hidden() };
        let mut faulty = false;
        for first in (0..self.matches).step_by(batch) {
            // Replays and memories are wanted whether or not anybody reads the results.
            if self.record.is_none() && keeping.iter().all(|it| it.written_seats().next().is_none()) {
                stop_if_unread().map_err(|cut_short| if faulty { Failure::Reported } else { cut_short })?;
            }
            let indexes = first..self.matches.min(first.saturating_add(batch as u64));
            let play = |index, keeping| self.play(&game, &setup, index, keeping).inspect(|_| progress.inc(1));
            let reports: Vec<_> = match is_series {
                true => vec![play(first, keeping.as_mut())],
                false => pool.install(|| indexes.into_par_iter().map(|index| play(index, None)).collect()),
            };
            for report in reports {
                let report = report?;
                progress.suspend(|| report.print(&game.seats(), self.json))?;
                faulty |= report.is_faulty();
                if is_series {
                    setup.memories = report.memories;
                }
            }
        }
        progress.finish_and_clear();
        keeping.map(MemoryFiles::close).transpose()?;
        if faulty { Err(Failure::Reported) } else { Ok(()) }
    }

    fn play(
        &self,
        game: &Simulator,
        setup: &Setup,
        index: u64,
        mut keeping: Option<&mut MemoryFiles>,
    ) -> Result<MatchReport, Problems> {
        let mut setup = setup.clone();
        setup.seed = Seed(self.conditions.seed.wrapping_add(index));
        let game = match game {
            Simulator::Shipped(game) => game,
            Simulator::Program(program) => {
                return Ok(MatchReport::of_program(setup.seed, program.play(&setup, &|| false)?));
            }
        };
        let mut playing = if self.record.is_some() { game.record(setup)? } else { game.start(setup)? };
        while playing.step()? == Progress::Played {
            if let Some(keeping) = &mut keeping {
                keeping.follow(&playing)?;
            }
        }
        if let Some((replays, replay)) = self.replays().zip(playing.replay()) {
            replay.write(&replays.path(playing.setup().seed))?;
        }
        Ok(MatchReport::of(game.info(), &playing))
    }

    fn replays(&self) -> Option<Replays<'_>> {
        self.record.as_deref().map(|record| Replays::new(record, self.conditions.seed, self.matches))
    }
}

/// Where `--record` puts the replays of a series.
pub struct Replays<'a> {
    record: &'a Path,
    first_seed: u64,
    matches: u64,
}

impl Replays<'_> {
    pub fn new(record: &Path, first_seed: u64, matches: u64) -> Replays<'_> {
        Replays { record, first_seed, matches }
    }

    /// Refuses now what could not be written later.
    pub fn claim(&self, game: &GameInfo, setup: &Setup) -> Result<(), Problem> {
        let specs: Vec<_> = setup.seats.iter().filter_map(|seat| BrainSpec::parse(game, seat).ok()).collect();
        for index in 0..self.matches {
            let path = self.path(Seed(self.first_seed.wrapping_add(index)));
            let is_memory = |output: &Output| {
                specs.iter().filter_map(BrainSpec::memory).any(|it| output.is_at(it.as_ref()))
            };
            let may_be_memory = specs
                .iter()
                .filter_map(BrainSpec::memory)
                .any(|it| path.file_name() == Path::new(it).file_name());
            if (index == 0 || may_be_memory || path.symlink_metadata().is_ok())
                && is_memory(&Replay::claim(&path)?)
            {
                let problem = Problem::new("the replay would replace a brain's memory");
                return Err(problem.in_file(&path.display().to_string()));
            }
        }
        Ok(())
    }

    pub fn path(&self, Seed(seed): Seed) -> PathBuf {
        let path = self.record;
        if self.matches == 1 {
            return path.to_owned();
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{seed}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    }
}
