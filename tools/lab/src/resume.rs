//! Which stored matches a program's job may use. The lab cannot see all that a program depends on, so each job has a
//! numbered *run* of its own. Only a run that was stopped is taken up again, and only if its matches still end alike.

use cunning_core::{Problems, Seed};
use rayon::prelude::*;
use serde::Serialize;

use crate::bout::record_of_program;
use crate::digest::digest;
use crate::lock::lock;
use crate::program::Program;
use crate::results::stored_name;
use crate::{Lab, Report, Simulator};

const MATCHES_PLAYED_AGAIN: usize = 8;

impl Lab<'_> {
    /// Does a job's work. `job` is all that tells it from other jobs.
    pub(crate) fn run_job(
        &self,
        game: &Simulator,
        job: &impl Serialize,
        work: impl FnOnce() -> Result<Report, Problems>,
    ) -> Result<Report, Problems> {
        let Simulator::Program(program) = game else { return Ok(self.publish(work()?)) };
        let job = digest(&(&program.fingerprint, job));
        let stopped = lock(&self.results).unfinished_run(&job)?;
        let run = match stopped {
            Some(run) if self.plays_as_before(program, run)? => run,
            _ => lock(&self.results).begin_run(&job)?,
        };
        *lock(&self.program_run) = Some(run);
        let report = work()?;
        lock(&self.results).finish_runs(&job)?;
        program.check_failures()?;
        Ok(self.publish(report))
    }

    fn plays_as_before(&self, program: &Program, run: i64) -> Result<bool, Problems> {
        let sample = lock(&self.results).sample(&stored_name(program.name(), run), MATCHES_PLAYED_AGAIN)?;
        let agreements = sample.into_par_iter().map(|(mut setup, stored)| {
            setup.seed = Seed(stored.seed);
            let attempt = program.play(&setup, &|| self.observer.has_left())?;
            Ok(record_of_program(stored.id, &setup, attempt).checksum == stored.checksum)
        });
        let agreements: Result<Vec<bool>, Problems> = self.pool.install(|| agreements.collect());
        Ok(!agreements?.contains(&false))
    }
}
