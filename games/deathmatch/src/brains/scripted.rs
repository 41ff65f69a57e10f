//! The bot that a statechart runs.

use std::sync::LazyLock;
use std::time::Duration;

use cunning_core::games::{AgentId, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed};
use cunning_runtime::{CompiledBrain, Directory, Identity, Runner, SavedBrain, Vocabulary};

use super::bot::{THINK_EVERY, Thinker};
use super::words::{Arena, Situation, WORDS};
use crate::rules::TICKS_PER_SECOND;

pub const CHART: &str = "bot.scxml";
const PAUSE: Duration = Duration::from_millis((1000 * THINK_EVERY / TICKS_PER_SECOND) as u64);

pub static VOCABULARY: LazyLock<Vocabulary<Arena>> = LazyLock::new(|| WORDS.clone().into());

#[derive(Clone)]
pub struct Scripted {
    file: String,
    runner: Runner,
}

impl Scripted {
    pub fn new(file: &str, seed: Seed, files: &mut Files) -> Result<Scripted, Problems> {
        let brain = CompiledBrain::open(files, &[file], VOCABULARY.words())?;
        Ok(Scripted { file: file.to_owned(), runner: Runner::new(brain, Identity::new("bot", seed)) })
    }
}

impl Thinker for Scripted {
    fn think(&mut self, situation: &mut Situation<'_>, agent: AgentId, journal: &mut Journal) {
        let when = (agent, situation.view.tick);
        self.runner
            .in_match(when, &mut VOCABULARY.bind(situation), journal, |it, context| it.step(PAUSE, context));
    }

    fn reload(&mut self, situation: &mut Situation<'_>, files: &mut Files) -> Result<(), Problems> {
        let edited = CompiledBrain::open(files, &[&self.file], VOCABULARY.words())?;
        Ok(self.runner.reload_in_match(&edited, &mut VOCABULARY.bind(situation))?)
    }

    fn mind(&self) -> Option<Mind> {
        self.runner.mind(&|handle| handle.0.to_string())
    }

    fn doing(&self) -> Option<String> {
        self.runner.doing()
    }

    fn knows(&self, situation: &mut Situation<'_>) -> Vec<Reading> {
        self.runner.knows(&VOCABULARY.bind(situation), Directory::EMPTY)
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.runner.brain().elements()
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.runner.save())
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problem> {
        self.runner = Runner::restore_in_match(self.runner.brain(), decode(saved)?)?;
        Ok(())
    }

    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let Some(agent): Option<cunning_statechart::Saved> = decode(&saved)? else { return Ok(self.save()) };
        let state = (!agent.is_stopped()).then(|| agent.into());
        Ok(encode(&SavedBrain::running_or_stopped(self.runner.identity().clone(), state)))
    }
}
