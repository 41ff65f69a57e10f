//! A runtime, and its steps.

use std::ffi::c_char;
use std::time::Duration;

use cunning_runtime::{Handle, In, Report, Runtime, Seed, Vocabulary};

use crate::handles::{self, Object};
use crate::reports::{CunningReports, lend_reports};
use crate::status::{CunningStatus, Error, Outcome, array, give, guarded, null, text};
use crate::value::Arena;
use crate::vocabulary::{CunningVocabulary, Declared};
use crate::world::{Columns, World};

/// Hosts the brains of a game. The same seed, files and calls give the same run.
pub type CunningRuntime = u32;

pub(crate) struct Host {
    pub(crate) runtime: Runtime<World>,
    pub(crate) world: World,
    /// The results of the last call.
    pub(crate) lent: Arena,
    /// Of steps in which a callback failed, when a wrapper has thrown in place of returning them.
    held: Vec<Report>,
}

impl Object for Host {
    const KIND: &'static str = "runtime";
}

/// The body of every function on a runtime.
pub(crate) fn on(runtime: CunningRuntime, work: impl FnOnce(&mut Host) -> Outcome) -> CunningStatus {
    guarded(|| {
        handles::with(runtime, |host: &mut Host| {
            // This call's arguments may be the last one's results.
            let _earlier = std::mem::take(&mut host.lent);
            host.world.inbox.clone().during(|| work(host))
        })
    })
}

impl Host {
    /// With no `seconds`, it only catches up.
    pub(crate) unsafe fn step(&mut self, seconds: Option<f64>, reports: *mut CunningReports) -> Outcome {
        let elapsed = seconds.map(|seconds| {
            Duration::try_from_secs_f64(seconds)
                .map_err(|_| Error::argument(format!("cannot step by {seconds} seconds")))
        });
        self.held.extend(match elapsed.transpose()? {
            Some(elapsed) => self.runtime.step(elapsed, &mut self.world),
            None => self.runtime.catch_up(&mut self.world),
        });
        let due = if self.world.inbox.has_failed() { Vec::new() } else { std::mem::take(&mut self.held) };
        match reports.is_null() {
            true => due.iter().for_each(|report| eprintln!("{report}")),
            false => unsafe { give(reports, lend_reports(&due, &mut self.lent)) },
        }
        Ok(())
    }

    /// An agent that is there.
    pub(crate) fn agent(&self, agent: u64) -> Outcome<Handle> {
        match self.runtime.brains(Handle(agent)).next() {
            Some(_) => Ok(Handle(agent)),
            None => Err(Error::new(
                CunningStatus::CunningRefused,
                format!("there is no agent with the handle {agent}"),
            )),
        }
    }
}

/// Makes a runtime whose brains have these words. `seed` decides all their chances.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_runtime_new(
    vocabulary: CunningVocabulary,
    seed: u64,
    runtime: *mut CunningRuntime,
) -> CunningStatus {
    guarded(|| {
        let mut world = World::default();
        let words =
            handles::with(vocabulary, |declared: &mut Declared| declared.bind(&mut world.crowd.columns))?;
        if runtime.is_null() {
            return Err(null("runtime"));
        }
        let host = Host {
            runtime: Runtime::new(words, Seed(seed)),
            world,
            lent: Arena::default(),
            held: Vec::new(),
        };
        handles::add(host).map(|handle| unsafe { give(runtime, handle) })
    })
}

/// Frees it with all its agents, and calls no callback. To free 0 does nothing.
#[unsafe(no_mangle)]
pub extern "C" fn cunning_runtime_free(runtime: CunningRuntime) -> CunningStatus {
    guarded(|| handles::free::<Host>(runtime))
}

/// Gives other words to the files that are loaded from now on and fit one of these patterns, such as "captain*.asl".
/// All their facts and actions must have functions.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_add_kind(
    runtime: CunningRuntime,
    name: *const c_char,
    patterns: *const *const c_char,
    count: u32,
    vocabulary: CunningVocabulary,
) -> CunningStatus {
    let add = |host: &mut Host, words: Vocabulary<In<World>>, columns: Columns| unsafe {
        let patterns = array("patterns", patterns, count)?.iter().map(|&pattern| text("patterns", pattern));
        if columns != Columns::default() {
            return Err(Error::argument("only a runtime's first vocabulary can have words with no function"));
        }
        host.runtime.add_kind(text("name", name)?, &patterns.collect::<Outcome<Vec<_>>>()?, words);
        Ok(())
    };
    guarded(|| {
        let mut columns = Columns::default();
        let words = handles::with(vocabulary, |declared: &mut Declared| declared.bind(&mut columns))?;
        handles::with(runtime, |host| add(host, words, columns))
    })
}

/// Gives each agent its turn, in the order spawned, with so much game time passing. `reports` gets all that was said
/// since the last step, faults among it. If it is NULL they are printed on stderr. After CUNNING_CALLBACK_FAILED they
/// wait for the next step.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_step(
    runtime: CunningRuntime,
    seconds: f64,
    reports: *mut CunningReports,
) -> CunningStatus {
    on(runtime, |host| match host.world.crowd.columns == Columns::default() {
        true => unsafe { host.step(Some(seconds), reports) },
        false => {
            Err(Error::argument("some facts or actions have no function, so step this runtime as a crowd"))
        }
    })
}

/// Starts the agents that are new, and has all take what they have been told, with no time passing.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_catch_up(
    runtime: CunningRuntime,
    reports: *mut CunningReports,
) -> CunningStatus {
    on(runtime, |host| unsafe { host.step(None, reports) })
}

/// Its words as the JSON that `cunning check --host` reads.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn cunning_manifest(
    runtime: CunningRuntime,
    json: *mut *const c_char,
) -> CunningStatus {
    on(runtime, |host| {
        unsafe { give(json, host.lent.text(&host.runtime.manifest().to_json())) };
        Ok(())
    })
}
