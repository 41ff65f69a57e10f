//! Plays a program's matches, with one process for each thread that asks at once.

use std::process::Command;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use cunning_core::Problem;
use cunning_core::games::Setup;

use super::process::{GRACE, Process, Reply};
use super::{Answer, Program, log};
use crate::lock::lock;
use crate::record::stopped;

/// A run stops once this many more matches have failed than have not. A program that fails three in ten does that
/// by bad luck in about one run of a thousand.
const LEAD_OF_FAILURES: usize = 8;
const LONGEST_QUOTE: usize = 300;

/// A match's answer, or why it has none and is left out of the figures.
pub type Attempt = Result<Answer, String>;

/// A program's processes, and how its matches have gone.
#[derive(Default)]
pub struct Playing {
    idle: Mutex<Vec<Process>>,
    tally: Mutex<Tally>,
    /// Why no more matches are played.
    stop: OnceLock<Problem>,
}

#[derive(Default)]
struct Tally {
    answered: usize,
    failed: usize,
    /// The lowest seed that failed, and why.
    example: Option<(u64, String)>,
}

impl Tally {
    fn problem(&self) -> Option<Problem> {
        let ((seed, why), all) = (self.example.as_ref()?, self.failed + self.answered);
        let message = format!("nothing was measured, since most matches failed: {} of {all}", self.failed);
        Some(Problem::new(message).with_help(format!("on seed {seed}, {why}")))
    }
}

impl Program {
    /// Plays a set-up that [`Simulator::prepare`](crate::Simulator::prepare) has completed. An error ends the whole run.
    pub fn play(&self, setup: &Setup, is_unwanted: &dyn Fn() -> bool) -> Result<Attempt, Problem> {
        let (request, seed) = (self.request(setup)?, setup.seed.0);
        let attempt = |process| {
            self.attempt(process, &request, seed, is_unwanted)
                .map_err(|it| self.playing.stop.get_or_init(|| it).clone())
        };
        let idle = lock(&self.playing.idle).pop();
        let attempt = match attempt(idle)? {
            // Another idle process may have died as well, so the last try gets a new one.
            Err(_) => attempt(None)?,
            answered => answered,
        };
        let attempt = attempt.and_then(|answer| match (&answer.error, answer.failed) {
            (Some(error), None) => Err(format!("the program answered with an error: {error}")),
            _ => Ok(answer),
        });
        // Reports are shared, and a stack trace spells out the folder.
        let folder = self.absolute_folder.join("").display().to_string();
        let attempt = attempt.map_err(|why| if folder.len() > 1 { why.replace(&folder, "") } else { why });
        self.count(seed, attempt.as_ref().err().map(String::as_str))?;
        Ok(attempt)
    }

    /// An error if most of its matches have failed.
    pub(crate) fn check_failures(&self) -> Result<(), Problem> {
        let tally = lock(&self.playing.tally);
        tally.problem().filter(|_| tally.failed > tally.answered).map_or(Ok(()), Err)
    }

    /// Takes note of a match, and of why it is left out if it is. The error stops the run.
    pub(crate) fn count(&self, seed: u64, left_out: Option<&str>) -> Result<(), Problem> {
        let mut tally = lock(&self.playing.tally);
        let Some(why) = left_out else {
            tally.answered += 1;
            return Ok(());
        };
        tally.failed += 1;
        if tally.example.as_ref().is_none_or(|example| seed < example.0) {
            tally.example = Some((seed, why.to_owned()));
        }
        match tally.problem().filter(|_| tally.failed >= tally.answered + LEAD_OF_FAILURES) {
            Some(problem) => Err(self.playing.stop.get_or_init(|| problem).clone()),
            None => Ok(()),
        }
    }

    fn attempt(
        &self,
        idle: Option<Process>,
        request: &str,
        seed: u64,
        is_unwanted: &dyn Fn() -> bool,
    ) -> Result<Attempt, Problem> {
        let is_unwanted = || is_unwanted() || self.playing.stop.get().is_some();
        if is_unwanted() {
            return Err(stopped());
        }
        let mut process = match idle {
            Some(process) => process,
            None => self.start()?,
        };
        let wrong = |what: String, line: &str| {
            Problem::new(format!("{}'s answer for seed {seed} is wrong: {what}", self.name()))
                .in_file(self.source.name())
                .with_help(format!("it wrote {}", log::printable(line, LONGEST_QUOTE)))
        };
        match process.ask(request, Duration::from_secs_f64(self.manifest.timeout()), &is_unwanted) {
            Reply::Answer(line) => {
                let answer = Answer::parse(&line, self.seats().len()).map_err(|what| wrong(what, &line))?;
                lock(&self.playing.idle).push(process);
                Ok(Ok(answer))
            }
            Reply::Wrong(what, line) => Err(wrong(what, &line)),
            Reply::Failed(why) => Ok(Err(why)),
            Reply::Unwanted => Err(stopped()),
        }
    }

    fn start(&self) -> Result<Process, Problem> {
        let (words, folder) = (self.command(), &self.absolute_folder);
        // Systems differ in which folder a relative path starts from.
        let is_path = words[0].contains(std::path::is_separator);
        let mut command =
            Command::new(if is_path { folder.join(&words[0]) } else { words[0].clone().into() });
        // Python would otherwise hold an answer back in its buffer, while the lab waits for it.
        command.args(&words[1..]).current_dir(folder).env("PYTHONUNBUFFERED", "1");
        Process::start(command).map_err(|error| {
            (self.source.error(self.manifest.command.span(), format!("cannot start `{}`: {error}", words[0])))
                .with_help("no shell reads the command: write each word apart, and `./game` for a program in this folder")
        })
    }
}

impl Drop for Playing {
    fn drop(&mut self) {
        let (mut idle, deadline) = (lock(&self.idle), Instant::now() + GRACE);
        idle.iter_mut().for_each(Process::close_input);
        idle.iter_mut().for_each(|process| process.wait_until(deadline));
    }
}
