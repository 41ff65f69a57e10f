//! Seats an AgentSpeak character.

use std::sync::LazyLock;
use std::time::Duration;

use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed, Stream};
use cunning_runtime::{
    CompiledBrain, Directory, Identity, Limits, NoEnvironment, Runner, SavedBrain, StepContext, Vocabulary,
};

use super::senses::{ACTIONS, Senses};
use super::stumble;
use crate::rules::{Dungeon, View, Way};

pub const PLANS: &str = "skulker.asl";
/// An intention takes one action in each thought.
const THOUGHTS_A_TURN: u32 = 200;
const LIMITS: Limits = Limits { steps_a_turn: 2000, endless: Some(40_000), memory: Some(4 << 20) };
/// Its clock gains this in each turn.
const TURN: Duration = Duration::from_secs(1);

pub static VOCABULARY: LazyLock<Vocabulary<Senses>> = LazyLock::new(|| ACTIONS.clone().into());

/// While its brain is stopped, it walks at random.
#[derive(Clone)]
pub struct Planner {
    file: String,
    runner: Runner,
    senses: Senses,
    dice: Stream,
}

impl Planner {
    pub fn new(file: &str, seed: Seed, files: &mut Files) -> Result<Planner, Problems> {
        let identity = Identity { limits: LIMITS, ..Identity::new("me", seed.derive("agent", 0)) };
        let mut runner = Runner::new(CompiledBrain::open(files, &[file], VOCABULARY.words())?, identity);
        runner.catch_up(&mut StepContext::new(&mut NoEnvironment, &mut Vec::new()));
        Ok(Planner {
            file: file.to_owned(),
            runner,
            senses: Senses::new(seed.derive("senses", 0)),
            dice: seed.stream(),
        })
    }

    fn take_turn(&mut self, view: &View<'_>, journal: &mut Journal) -> Result<Option<Way>, Problem> {
        self.senses.begin_turn(view)?;
        for thought in 0..THOUGHTS_A_TURN {
            let elapsed = if thought == 0 { TURN } else { Duration::ZERO };
            self.call(view, journal, |runner, context| _ = runner.step(elapsed, context));
            if self.senses.moved.is_some() || self.runner.fault().is_some() {
                return Ok(self.senses.moved);
            }
        }
        Err(self.runner.error_here("the character made no move in its turn, and now walks at random"))
    }

    fn call(
        &mut self,
        view: &View<'_>,
        journal: &mut Journal,
        call: impl FnOnce(&mut Runner, &mut StepContext<'_>),
    ) {
        self.runner.in_match(
            (AgentId(view.seat as u32), 0),
            &mut VOCABULARY.bind(&mut self.senses),
            journal,
            call,
        );
    }
}

impl Brain<Dungeon> for Planner {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Way {
        let way = if self.runner.fault().is_some() { Ok(None) } else { self.take_turn(view, journal) };
        let way =
            way.map_err(|problem| self.call(view, journal, |runner, context| runner.stop(problem, context)));
        way.ok().flatten().unwrap_or_else(|| stumble(view, &mut self.dice))
    }

    fn reload(&mut self, _view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        let edited = CompiledBrain::open(files, &[&self.file], VOCABULARY.words())?;
        Ok(self.runner.reload_in_match(&edited, &mut NoEnvironment)?)
    }

    fn mind(&self, _agent: AgentId) -> Option<Mind> {
        self.runner.mind(&|handle| handle.0.to_string())
    }

    fn doing(&self, _agent: AgentId) -> Option<String> {
        self.runner.doing()
    }

    fn knows(&self, view: &View<'_>, _agent: AgentId) -> Vec<Reading> {
        [view.readings(), self.runner.knows(&NoEnvironment, Directory::EMPTY)].concat()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.runner.brain().elements()
    }

    fn duplicate(&self) -> Box<dyn Brain<Dungeon>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(self.runner.save(), &self.senses, &self.dice))
    }

    fn restore(&mut self, _view: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        let brain;
        (brain, self.senses, self.dice) = decode(saved)?;
        self.runner = Runner::restore_in_match(self.runner.brain(), brain)?;
        Ok(())
    }

    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let (agent, senses, dice, is_stopped): (cunning_bdi::Saved, Senses, Stream, bool) = decode(&saved)?;
        let brain = SavedBrain::running_or_stopped(
            self.runner.identity().clone(),
            (!is_stopped).then(|| agent.into()),
        );
        Ok(encode(&(brain, senses, dice)))
    }
}
