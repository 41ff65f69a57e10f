//! One of the lab's jobs, run in the background for a page.

use std::sync::Arc;

use cunning_core::games::Setup;
use cunning_core::{Problem, Problems, Seed, Source};
use cunning_lab::{Arena, Experiment, Lab, Observer, Report, Simulator};

use crate::background_job::{Runner, Work};
use crate::folder::Folder;
use crate::messages::{Task, Update};

const RESULTS: &str = "lab.db";

struct Reporter<'a> {
    run: u32,
    runner: &'a Runner,
}

pub fn work(run: u32, task: Task, shown_command: Option<Vec<String>>, folder: Arc<Folder>) -> Work {
    Box::new(move |runner| {
        Ok(match perform(task, shown_command.as_deref(), &folder, &Reporter { run, runner }) {
            Ok(report) => {
                Update::LabReport { run, summary: Box::new(report.summary()), html: Some(report.html()) }
            }
            Err(Problems(problems)) => Update::LabFailed { run, problems },
        })
    })
}

fn perform(
    task: Task,
    shown_command: Option<&[String]>,
    folder: &Folder,
    reporter: &Reporter,
) -> Result<Report, Problems> {
    let lab = Lab::open(&folder.place_for(RESULTS)?, RESULTS, 0, reporter)?;
    let find = |name: &str| find_game(name, shown_command, folder);
    match task {
        Task::Experiment { name, text } => {
            Experiment { source: Source::new(&name, &text), files: folder.files(), is_shipped: false }
                .run(&lab, find)
        }
        Task::Job { game, set, seed, series, job } => {
            let mut setup = Setup::new(Seed(seed.into()));
            (setup.set, setup.files) = (set, folder.files());
            job.run(&lab, &Arena { game: find(&game)?, setup, series_length: series })
        }
    }
}

fn find_game(name: &str, shown_command: Option<&[String]>, folder: &Folder) -> Result<Simulator, Problem> {
    if Simulator::is_folder(name) && !matches!(name, "." | "./") {
        return Err(Problem::new("the studio runs only the program in its own folder, which is `.`"));
    }
    match Simulator::find(folder.games, name, folder.path())? {
        Simulator::Program(program) if shown_command != Some(program.command()) => {
            Err(Problem::new("the page has not shown the command that `cunning.toml` now has")
                .with_help("reload the page, and choose this folder's game under Game"))
        }
        game => Ok(game),
    }
}

impl Observer for Reporter<'_> {
    fn counted(&self, done: u64, expected: u64) {
        self.runner.draft(|| Update::LabProgress {
            run: self.run,
            done: done as f64,
            expected: expected as f64,
        });
    }

    fn wants_drafts(&self) -> bool {
        true
    }

    fn drafted(&self, report: &Report) {
        self.runner.tell(Update::LabReport {
            run: self.run,
            summary: Box::new(report.summary()),
            html: None,
        });
    }

    fn has_left(&self) -> bool {
        self.runner.has_left()
    }
}
