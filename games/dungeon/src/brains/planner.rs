//! Seats an AgentSpeak character.

use std::time::Duration;

use cunning_bdi::{Agent, Output, Program};
use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed, Source, Stream};

use super::senses::{ACTIONS, Senses};
use super::stumble;
use crate::rules::{Dungeon, View, Way};

/// An intention takes one action in each thought.
const THOUGHTS_A_TURN: u32 = 200;
const STEPS_A_THOUGHT: u32 = 2000;
const MEMORY_LIMIT: usize = 4 << 20;
/// Its clock gains this in each turn.
const TURN: Duration = Duration::from_secs(1);

#[derive(Clone)]
pub struct Planner {
    file: String,
    source: Source,
    program: Program<Senses>,
    agent: Agent<Senses>,
    senses: Senses,
    dice: Stream,
    /// It made no move in a turn, and walks at random until its file changes.
    is_stopped: bool,
}

fn compile(source: &Source) -> Result<Program<Senses>, Problems> {
    Program::compile(std::slice::from_ref(source), &ACTIONS)
}

pub fn inspect(source: &Source) -> Result<Vec<Problem>, Problems> {
    Ok(compile(source)?.warnings().to_vec())
}

impl Planner {
    pub fn new(file: &str, seed: Seed, files: &mut Files) -> Result<Planner, Problems> {
        let source = files.open(file)?;
        let program = compile(&source)?;
        let (agent, senses) =
            (program.start("me", seed.derive("agent", 0)), Senses::new(seed.derive("senses", 0)));
        Ok(Planner {
            file: file.to_owned(),
            source,
            program,
            agent,
            senses,
            dice: seed.stream(),
            is_stopped: false,
        })
    }

    fn take_turn(&mut self, view: &View<'_>, journal: &mut Journal) -> Result<Way, Problem> {
        let id = AgentId(view.seat as u32);
        self.senses.begin_turn(view)?;
        (self.agent.explains, self.agent.step_limit) = (journal.watches(id), 20 * STEPS_A_THOUGHT);
        self.agent.memory_limit = MEMORY_LIMIT;
        for thought in 0..THOUGHTS_A_TURN {
            let elapsed = if thought == 0 { TURN } else { Duration::ZERO };
            self.agent.think(elapsed, STEPS_A_THOUGHT, &mut self.senses)?;
            self.agent.drain_decisions().for_each(|decision| journal.decided(id, decision));
            self.agent.drain_entered().for_each(|plan| journal.entered(id, plan));
            for output in self.agent.drain_output() {
                if let Output::Warning(warning) = output {
                    journal.fault(warning);
                }
            }
            if let Some(way) = self.senses.moved {
                return Ok(way);
            }
        }
        Err(self.agent.error_here("the character made no move in its turn, and now walks at random"))
    }
}

impl Brain<Dungeon> for Planner {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Way {
        let way = (!self.is_stopped)
            .then(|| self.take_turn(view, journal).map_err(|problem| journal.fault(problem)).ok())
            .flatten();
        self.is_stopped = way.is_none();
        way.unwrap_or_else(|| stumble(view, &mut self.dice))
    }

    fn reload(&mut self, _view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        let source = files.open(&self.file)?;
        if source != self.source {
            (self.program, self.source) = (compile(&source)?, source);
            // The intention that should have moved may be gone, so a stopped one begins afresh.
            match std::mem::take(&mut self.is_stopped) {
                true => self.agent = self.program.start("me", Seed(self.dice.unit().to_bits())),
                false => self.agent.reload(&self.program),
            }
        }
        Ok(())
    }

    fn mind(&self, _agent: AgentId) -> Option<Mind> {
        Some(Mind::new("bdi", &self.agent.picture()))
    }

    fn doing(&self, _agent: AgentId) -> Option<String> {
        self.agent.doing()
    }

    fn knows(&self, view: &View<'_>, _agent: AgentId) -> Vec<Reading> {
        [view.readings(), self.agent.facts()].concat()
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.program.parts()
    }

    fn duplicate(&self) -> Box<dyn Brain<Dungeon>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(self.agent.save(), &self.senses, &self.dice, self.is_stopped))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problems> {
        let agent;
        (agent, self.senses, self.dice, self.is_stopped) = decode(saved)?;
        self.agent = self.program.restore(agent)?;
        Ok(())
    }
}
