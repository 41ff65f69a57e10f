//! The lab, with brains or workers that are written in Python.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cunning_catalog::GAMES;
use cunning_core::games::{Entry, Files, write_whole};
use cunning_core::{Problem, Problems, Seed, Source};
use cunning_lab::{Arena, Experiment, Guest, Guests, Job, Lab, Observer, Report, Tournament, Workers};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::convert::{plain, raise};
use crate::episodes::set_up;

const SIGNALS_EVERY: Duration = Duration::from_millis(100);
/// As for the command.
const SERIES_LENGTH: u32 = 20;

#[derive(Default)]
struct Interrupt(AtomicBool);

impl Observer for Interrupt {
    fn counted(&self, _: u64, _: u64) {}

    fn has_left(&self) -> bool {
        self.0.load(Relaxed)
    }
}

/// Runs a job on another thread, so that this one can hear Ctrl+C.
fn run<T: Send>(py: Python<'_>, job: impl FnOnce(&Interrupt) -> Result<T, Problems> + Send) -> PyResult<T> {
    py.detach(|| {
        let ((sender, result), interrupt) = (mpsc::channel(), &Interrupt::default());
        std::thread::scope(|scope| {
            scope.spawn(move || sender.send(job(interrupt)).is_ok());
            loop {
                match result.recv_timeout(SIGNALS_EVERY) {
                    Ok(result) => return result.map_err(raise),
                    Err(RecvTimeoutError::Disconnected) => {
                        return Err(raise(Problem::new("the lab has stopped")));
                    }
                    Err(RecvTimeoutError::Timeout) => {
                        Python::attach(|py| py.check_signals())
                            .inspect_err(|_| interrupt.0.store(true, Relaxed))?;
                    }
                }
            }
        })
    })
}

/// Names, and a function from a name, a seat and a seed to a function from an observation and masks to choices.
struct PythonBrains(Vec<String>, Py<PyAny>);

impl Guests for PythonBrains {
    fn has(&self, brain: &str) -> bool {
        self.0.iter().any(|name| name == brain)
    }

    fn seat(&self, brain: &str, seat: &str, seed: Seed) -> Result<Guest<'_>, String> {
        let act = Python::attach(|py| self.1.call1(py, (brain, seat, seed.0)))
            .map_err(|error| error.to_string())?;
        Ok(Box::new(move |observation, legal| {
            let ask = |py: Python<'_>| {
                let masks: Vec<_> = legal.into_iter().map(|legal| PyArray1::from_vec(py, legal)).collect();
                act.call1(py, (PyArray1::from_vec(py, observation), masks))?.extract(py)
            };
            Python::attach(ask).map_err(|error: PyErr| error.to_string())
        }))
    }
}

#[pyfunction]
pub fn tournament<'py>(
    py: Python<'py>,
    game: &str,
    brains: Vec<String>,
    guests: (Vec<String>, Py<PyAny>),
    seeds: (u64, Option<usize>),
    files: (Vec<String>, Option<PathBuf>),
    results: PathBuf,
) -> PyResult<Bound<'py, PyAny>> {
    let (game, mut setup) =
        (Entry::find(GAMES, game).map_err(raise)?, set_up(files.0, files.1).map_err(raise)?);
    setup.seed = Seed(seeds.0);
    let guests = PythonBrains(guests.0, guests.1);
    // Threads would only queue for Python's lock, and a brain need not be safe to share.
    let threads = usize::from(!guests.0.is_empty());
    let report = run(py, |interrupt| {
        let lab = Lab::open(GAMES, &results, "results", threads, interrupt)?.with_guests(&guests);
        Job::Tournament(Tournament { brains, seeds: seeds.1 })
            .run(&lab, &Arena { game, setup, series_length: SERIES_LENGTH })
    })?;
    plain(py, &report.json())
}

/// A function that has `play_batch` called somewhere, and waits for its result.
struct PythonWorkers(Py<PyAny>);

impl Workers for PythonWorkers {
    fn play(&self, batch: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let played = Python::attach(|py| self.0.call1(py, (batch,))?.extract(py));
        played.map_err(|error: PyErr| Problem::new(format!("a batch could not be played: {error}")))
    }
}

/// Gives the report as text and as JSON, and how many matches were already in the results.
#[pyfunction]
pub fn experiment(
    py: Python<'_>,
    file: PathBuf,
    results: PathBuf,
    page: PathBuf,
    play: Py<PyAny>,
    at_once: usize,
) -> PyResult<(String, String, u64)> {
    let files = Files::in_folder(Path::new(".").join(&file).with_file_name(""));
    let (experiment, workers) =
        (Experiment { source: Source::read(&file).map_err(raise)?, files }, PythonWorkers(play));
    run(py, |interrupt| {
        let lab = Lab::open(GAMES, &results, &results.display().to_string(), at_once, interrupt)?
            .with_workers(&workers);
        if page.canonicalize().ok() == results.canonicalize().ok() {
            return Err(Problem::new("this would overwrite the results")
                .in_file(&page.display().to_string())
                .into());
        }
        let report: Report = experiment.run(&lab)?;
        write_whole(&page, report.html().as_bytes())?;
        Ok((report.to_string(), report.json().to_string(), lab.reused()))
    })
}

#[pyfunction]
pub fn play_batch(py: Python<'_>, batch: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| cunning_lab::play_batch(GAMES, batch)).map_err(raise)
}
