//! A [`Runner`] in a match of one of `cunning-core`'s games, which has its own files, journal and saves.

use std::sync::Arc;

use cunning_core::games::{AgentId, Files, Journal, Mind};
use cunning_core::{Problem, Problems, Source};
use cunning_engine::{Environment, Identity, NoEnvironment, Output, SavedState, Words};
use cunning_expr::Handle;

use crate::{CompiledBrain, Runner, SavedBrain, StepContext, with_used_files};

impl CompiledBrain {
    /// Compiles a match's files, which then become part of its replay.
    pub fn open(
        files: &mut Files,
        names: &[impl AsRef<str>],
        words: &Arc<Words>,
    ) -> Result<CompiledBrain, Problems> {
        let own = names.iter().map(|name| files.open(name.as_ref())).collect::<Result<Vec<_>, _>>()?;
        CompiledBrain::new(&with_used_files(&own, |name| files.open(name))?, words)
    }

    /// Compiles a file that is being checked. Its name may be a path, and `files` are those of its folder.
    pub fn beside(source: &Source, files: &mut Files, words: &Arc<Words>) -> Result<CompiledBrain, Problems> {
        let folder = &source.name()[..source.name().rfind(std::path::is_separator).map_or(0, |at| at + 1)];
        let open =
            |name: &str| files.open(name).or_else(|_| files.open(name.strip_prefix(folder).unwrap_or(name)));
        CompiledBrain::new(&with_used_files(std::slice::from_ref(source), open)?, words)
    }

    /// The errors in such a file, or else its warnings.
    pub fn inspect_beside(source: &Source, files: &mut Files, words: &Arc<Words>) -> Vec<Problem> {
        CompiledBrain::beside(source, files, words)
            .map_or_else(|problems| problems.0, |brain| brain.warnings().to_vec())
    }
}

impl SavedBrain {
    /// For a saved match of format 1 or 2, which has an engine's own save, and does not say why a brain was stopped.
    pub fn running_or_stopped(identity: Identity, state: Option<SavedState>) -> SavedBrain {
        let fault = state.is_none().then(|| Problem::new("the brain was stopped when the match was saved"));
        SavedBrain::new(identity, state, fault)
    }
}

impl Runner {
    /// Makes calls on it as one of a match's agents, and enters what it says in the journal.
    pub fn in_match<T>(
        &mut self,
        (agent, tick): (AgentId, u32),
        environment: &mut dyn Environment,
        journal: &mut Journal,
        calls: impl FnOnce(&mut Runner, &mut StepContext<'_>) -> T,
    ) -> T {
        let mut outputs = Vec::new();
        let context = StepContext::new(environment, &mut outputs);
        let result = calls(self, &mut StepContext { explains: journal.watches(agent), tick, ..context });
        for output in outputs {
            match output {
                Output::Decided(decision) => journal.decided(agent, decision),
                Output::Entered(element) => journal.entered(agent, element),
                Output::Problem(problem) | Output::Refused(problem) | Output::Fault(problem) => {
                    journal.fault(problem)
                }
                _ => {}
            }
        }
        result
    }

    /// A match reloads a copy of itself, so an edit that would stop the brain at once can be refused.
    pub fn reload_in_match(
        &mut self,
        brain: &CompiledBrain,
        environment: &mut dyn Environment,
    ) -> Result<(), Problem> {
        self.reload(brain, &mut StepContext::new(environment, &mut Vec::new()));
        self.fault().cloned().map_or(Ok(()), Err)
    }

    /// A saved match has the files that saved it, so this needs no world.
    pub fn restore_in_match(brain: &CompiledBrain, saved: SavedBrain) -> Result<Runner, Problem> {
        Ok(Runner::restore(brain, saved, &mut StepContext::new(&mut NoEnvironment, &mut Vec::new()))?.0)
    }

    /// What the studio shows of it.
    pub fn mind(&self, name: &dyn Fn(Handle) -> String) -> Option<Mind> {
        Some(Mind::new(self.brain().engine().name, &self.debug_view(name)?))
    }
}
