//! The lab, with brains or workers that are written in Python.

use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use cunning_catalog::GAMES;
use cunning_core::games::{Files, GameDescriptor};
use cunning_core::{Problem, Problems, Seed, Source};
use cunning_lab::{
    Arena, Experiment, Guest, Guests, Job, Lab, Observer, Simulator, Tournament, Workers, claim_report,
};
use numpy::PyArray1;
use pyo3::prelude::*;

use crate::convert::{plain, raise, warn};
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

/// Brains that are written in Python.
struct PythonBrains<'a> {
    names: Vec<String>,
    /// From a name, a seat and a seed to a function from an observation and masks to choices.
    seat: Py<PyAny>,
    /// The first exception in any of them, which stops the job.
    raised: &'a OnceLock<PyErr>,
    interrupt: &'a Interrupt,
}

impl PythonBrains<'_> {
    fn stop(&self, error: PyErr) -> String {
        let reason = error.to_string();
        let _ = self.raised.set(error);
        self.interrupt.0.store(true, Relaxed);
        reason
    }
}

impl Guests for PythonBrains<'_> {
    fn has(&self, brain: &str) -> bool {
        self.names.iter().any(|name| name == brain)
    }

    fn seat(&self, brain: &str, seat: &str, seed: Seed) -> Result<Guest<'_>, String> {
        if self.interrupt.has_left() {
            return Err("the job has stopped".to_owned());
        }
        let act = Python::attach(|py| self.seat.call1(py, (brain, seat, seed.0)))
            .map_err(|error| self.stop(error))?;
        Ok(Box::new(move |observation, legal| {
            let ask = |py: Python<'_>| {
                let masks: Vec<_> = legal.into_iter().map(|legal| PyArray1::from_vec(py, legal)).collect();
                act.call1(py, (PyArray1::from_vec(py, observation), masks))?.extract(py)
            };
            Python::attach(ask).map_err(|error| self.stop(error))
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
        (GameDescriptor::find(GAMES, game).map_err(raise)?, set_up(files.0, files.1).map_err(raise)?);
    setup.seed = Seed(seeds.0);
    let ((names, seat), raised) = (guests, OnceLock::new());
    // Threads would only queue for Python's lock, and a brain need not be safe to share.
    let threads = usize::from(!names.is_empty());
    let report = run(py, |interrupt| {
        let guests = PythonBrains { names, seat, raised: &raised, interrupt };
        let lab = Lab::open(&results, "results", threads, interrupt)?.with_guests(&guests);
        Job::Tournament(Tournament { brains, seeds: seeds.1 })
            .run(&lab, &Arena { game: game.into(), setup, series_length: SERIES_LENGTH })
    });
    if let Some(error) = raised.into_inner() {
        return Err(error);
    }
    let report = report?;
    if let Some(first) = report.forfeits().next() {
        let problem = Problem::new(report.headline()).with_help(format!("the first was {first}"));
        if !report.succeeded() {
            return Err(raise(problem));
        }
        warn(py, &[problem.into_warning()])?;
    }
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

/// Gives the report as text and as JSON, how many matches were already in the results, warnings, and whether it succeeded.
#[pyfunction]
pub fn experiment(
    py: Python<'_>,
    file: PathBuf,
    results: PathBuf,
    page: PathBuf,
    play: Py<PyAny>,
    at_once: usize,
) -> PyResult<(String, String, u64, Vec<String>, bool)> {
    let files = Files::in_folders(vec![Path::new(".").join(&file).with_file_name(""), ".".into()], |_| ());
    let (experiment, workers) = (
        Experiment { source: Source::read(&file).map_err(raise)?, files, is_shipped: false },
        PythonWorkers(play),
    );
    run(py, |interrupt| {
        let page = claim_report(&page, &results)?;
        let lab =
            Lab::open(&results, &results.display().to_string(), at_once, interrupt)?.with_workers(&workers);
        let report = experiment.run(&lab, |name| {
            let game = Simulator::find(GAMES, name, file.parent().unwrap_or(&file))?;
            if let Simulator::Program(program) = &game {
                eprintln!("note: the game is {}", program.describe());
            }
            Ok(game)
        })?;
        page.write(report.html().as_bytes())?;
        let (text, json) = (report.to_string(), report.json().to_string());
        Ok((text, json, lab.reused(), report.warnings(), report.succeeded()))
    })
}

#[pyfunction]
pub fn play_batch(py: Python<'_>, batch: &[u8]) -> PyResult<Vec<u8>> {
    py.detach(|| cunning_lab::play_batch(GAMES, batch)).map_err(raise)
}
