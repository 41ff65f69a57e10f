use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::games::{
    BrainSpec, Fault, GameDescriptor, GameInfo, Match, MemoryFiles, Output, Progress, Replay, Seat, Setup,
};
use cunning_core::{Problem, Problems, Seed, Ticks};
use indicatif::ProgressBar;
use rayon::prelude::*;
use serde::Serialize;

use crate::conditions::{Conditions, admit};
use crate::failure::{Done, Failure, print_json, print_warnings};
use crate::folder::name_files_taken;
use crate::output::{stdout, stop_if_unread};

/// Results are printed in order after each batch, which must be large enough to keep the threads busy.
const BATCH_PER_THREAD: usize = 32;

/// Play matches without a window
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  cunning match brawler --seat scripted:skill=0.9 --set mode=waves --matches 10"
)]
pub struct Play {
    /// One of those that `cunning games` lists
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

#[derive(Serialize)]
struct Report {
    seed: u64,
    ticks: Ticks,
    seconds: f64,
    winner: Option<Seat>,
    scores: Vec<i64>,
    checksum: String,
    #[serde(skip)]
    measures: Vec<f64>,
    #[serde(skip)]
    faults: Vec<Fault>,
    #[serde(skip)]
    memories: Vec<Option<Vec<u8>>>,
}

impl Play {
    pub fn run(&self) -> Done {
        let game = GameDescriptor::find(GAMES, &self.game)?;
        // A trial start reads the files once, and reports a mistake before any work is done.
        let mut setup = self.conditions.setup(game.info())?;
        setup.seats =
            self.seats.iter().map(|seat| admit(game.info(), &mut setup, seat)).collect::<Result<_, _>>()?;
        let mut setup = game.start(setup)?.setup().clone();
        self.claim_replays(game.info(), &setup)?;
        let mut keeping = MemoryFiles::open(&game, &mut setup, |name| Ok(name.into()))?;
        let trial = game.start(setup.clone())?;
        name_files_taken();
        print_warnings(&trial.warnings());

        let cores = || std::thread::available_parallelism().map_or(1, NonZeroUsize::get);
        let threads = self.jobs.map_or_else(cores, usize::from);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().map_err(io::Error::other)?;
        let is_series = trial.learns();
        let batch = if is_series { 1 } else { threads * BATCH_PER_THREAD };

        let progress = if self.matches > 1 { ProgressBar::new(self.matches) } else { ProgressBar::hidden() };
        let mut faulty = false;
        for first in (0..self.matches).step_by(batch) {
            // Replays and memories are wanted whether or not anybody reads the results.
            if self.record.is_none() && keeping.written_seats().next().is_none() {
                stop_if_unread().map_err(|cut_short| if faulty { Failure::Reported } else { cut_short })?;
            }
            let indexes = first..self.matches.min(first.saturating_add(batch as u64));
            let play = |index, keeping| self.play(game, &setup, index, keeping).inspect(|_| progress.inc(1));
            let reports: Vec<_> = match is_series {
                true => vec![play(first, Some(&mut keeping))],
                false => pool.install(|| indexes.into_par_iter().map(|index| play(index, None)).collect()),
            };
            for report in reports {
                let report = report?;
                progress.suspend(|| self.print(game.info(), &report))?;
                faulty |= !report.faults.is_empty();
                if is_series {
                    setup.memories = report.memories;
                }
            }
        }
        progress.finish_and_clear();
        keeping.close()?;
        if faulty { Err(Failure::Reported) } else { Ok(()) }
    }

    fn play(
        &self,
        game: GameDescriptor,
        setup: &Setup,
        index: u64,
        mut keeping: Option<&mut MemoryFiles>,
    ) -> Result<Report, Problems> {
        let mut setup = setup.clone();
        setup.seed = Seed(self.conditions.seed.wrapping_add(index));
        let mut playing = if self.record.is_some() { game.record(setup)? } else { game.start(setup)? };
        while playing.step()? == Progress::Played {
            if let Some(keeping) = &mut keeping {
                keeping.follow(&playing)?;
            }
        }
        if let Some((path, replay)) = self.record.as_deref().zip(playing.replay()) {
            replay.write(&self.replay_path(path, playing.setup().seed))?;
        }
        Ok(Report::of(&playing))
    }

    /// Refuses now what could not be written later.
    fn claim_replays(&self, game: &GameInfo, setup: &Setup) -> Result<(), Problem> {
        let Some(record) = &self.record else { return Ok(()) };
        let specs: Vec<_> = setup.seats.iter().filter_map(|seat| BrainSpec::parse(game, seat).ok()).collect();
        for index in 0..self.matches {
            let path = self.replay_path(record, Seed(self.conditions.seed.wrapping_add(index)));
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

    fn replay_path(&self, path: &Path, Seed(seed): Seed) -> PathBuf {
        if self.matches == 1 {
            return path.to_owned();
        }
        let mut name = path.file_stem().unwrap_or_default().to_owned();
        name.push(format!("-{seed}"));
        path.with_file_name(name).with_added_extension(path.extension().unwrap_or_default())
    }

    fn print(&self, game: &GameInfo, report: &Report) -> Done {
        for fault in &report.faults {
            let who = fault.seat.map_or("the rules", |Seat(seat)| game.seats[seat].name);
            eprintln!(
                "seed {}, tick {}: an agent of {who} was stopped\n{}\n",
                report.seed, fault.tick, fault.problem
            );
        }
        if self.json {
            return print_json(report);
        }
        let result =
            report.winner.map_or("a draw".to_owned(), |Seat(seat)| format!("{} wins", game.seats[seat].name));
        let scores =
            game.seats.iter().zip(&report.scores).map(|(seat, score)| format!("{} {score}", seat.name));
        let measures = game
            .measures
            .iter()
            .zip(&report.measures)
            .map(|(measure, value)| format!("{} {value}", measure.name));
        let (scores, measures) =
            (scores.collect::<Vec<_>>().join(", "), measures.collect::<Vec<_>>().join(", "));
        let Report { seed, seconds, ticks, .. } = report;
        Ok(writeln!(
            stdout(),
            "seed {seed}: {result} after {seconds:.1} s ({ticks} ticks); scores: {scores}; {measures}"
        )?)
    }
}

impl Report {
    fn of(played: &Match) -> Report {
        let outcome = played.outcome();
        Report {
            seed: played.setup().seed.0,
            ticks: played.tick(),
            seconds: played.seconds(),
            winner: outcome.winner,
            scores: outcome.scores,
            checksum: format!("{:016x}", played.checksum()),
            measures: played.measures(),
            faults: played.faults().to_vec(),
            memories: played.memories(),
        }
    }
}
