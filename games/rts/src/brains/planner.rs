//! Seats an AgentSpeak agent. It perceives and thinks only when it may act.

use std::time::Duration;

use cunning_bdi::{Agent, Output, Program, Thought};
use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed, Source, Ticks};
use serde::{Deserialize, Serialize};

use super::pace::Pace;
use super::percepts::percepts;
use super::survey::Survey;
use super::words::{Field, Turn, WORDS};
use crate::rules::{Action, Kind, Rts, SEATS, TICKS_PER_SECOND, View};

/// Steps for each tick; a turn that needs more goes on in the next.
const BUDGET: u32 = 5000;
const STEP_LIMIT: u32 = 50_000;
const MEMORY_LIMIT: usize = 4 << 20;
/// Ticks of one turn, after which the agent counts as looping, and is stopped until the next reload.
const LONGEST_TURN: u32 = 30;

#[derive(Clone)]
pub struct Planner {
    names: Vec<String>,
    sources: Vec<Source>,
    program: Program<Field>,
    agent: Agent<Field>,
    progress: Progress,
}

#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    pace: Pace,
    turns: u32,
    last_thought: Ticks,
    /// Ticks that the turn in hand has taken.
    pondered: u32,
}

fn open(names: &[String], files: &mut Files) -> Result<Vec<Source>, Problem> {
    names.iter().map(|name| files.open(name)).collect()
}

impl Planner {
    pub fn new(
        view: &View<'_>,
        names: Vec<String>,
        skill: f64,
        seed: Seed,
        files: &mut Files,
    ) -> Result<Planner, Problems> {
        let sources = open(&names, files)?;
        let program = Program::compile(&sources, &WORDS)?;
        // The way round the rocks is found now, and not in the middle of a decision.
        view.board
            .base(view.foe())
            .map(|base| view.terrain.route(base.cell, view.rules.of(Kind::Collector).radius));
        let progress = Progress {
            pace: Pace::new(seed.derive("pace", 0), skill),
            turns: 0,
            last_thought: Ticks::ZERO,
            pondered: 0,
        };
        Ok(Planner {
            agent: program.start(SEATS[view.side], seed.derive("agent", 0)),
            names,
            sources,
            program,
            progress,
        })
    }

    /// Thinks for one tick. `None` while the turn is unfinished.
    pub fn ponder(&mut self, view: &View<'_>, journal: &mut Journal) -> Option<Action> {
        let (id, progress) = (AgentId(view.side as u32), &mut self.progress);
        let mut turn = Turn { survey: Survey::new(*view, progress.pace.dice.unit().to_bits()), order: None };
        if progress.pondered == 0 {
            progress.turns += 1;
            self.agent
                .perceive(percepts(&turn.survey, progress.turns, progress.pace.skill))
                .unwrap_or_else(|problem| journal.fault(problem));
        }
        let elapsed = view.tick - std::mem::replace(&mut progress.last_thought, view.tick);
        (self.agent.explains, self.agent.step_limit) = (journal.watches(id), STEP_LIMIT);
        self.agent.memory_limit = MEMORY_LIMIT;
        let thought =
            self.agent.think(Duration::from_secs(elapsed.0.into()) / TICKS_PER_SECOND, BUDGET, &mut turn);
        self.agent.drain_decisions().for_each(|decision| journal.decided(id, decision));
        self.agent.drain_entered().for_each(|plan| journal.entered(id, plan));
        for output in self.agent.drain_output() {
            if let Output::Warning(warning) = output {
                journal.fault(warning);
            }
        }
        let is_idle = thought.map_err(|problem| journal.fault(problem)) == Ok(Thought::Idle);
        let order = turn.order.or(is_idle.then_some(Action::Wait));
        progress.pondered = if order.is_some() { 0 } else { progress.pondered + 1 };
        if progress.pondered == LONGEST_TURN {
            journal.fault(self.agent.error_here(format!(
                "the agent thought for {LONGEST_TURN} ticks without acting, and is stopped"
            )));
        }
        order
    }

    pub fn is_stopped(&self) -> bool {
        self.progress.pondered >= LONGEST_TURN
    }
}

impl Brain<Rts> for Planner {
    fn act(&mut self, view: &View<'_>, journal: &mut Journal) -> Action {
        if self.is_stopped() || !self.progress.pace.is_due(view) {
            return Action::Wait;
        }
        self.ponder(view, journal).map_or(Action::Wait, |action| self.progress.pace.rest_after(view, action))
    }

    fn reload(&mut self, _view: &View<'_>, files: &mut Files) -> Result<(), Problems> {
        let sources = open(&self.names, files)?;
        if sources != self.sources {
            (self.program, self.sources) = (Program::compile(&sources, &WORDS)?, sources);
            self.agent.reload(&self.program);
            if self.is_stopped() {
                self.progress.pondered = 0;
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
        // It perceives only when it may act, so its percepts may be older than the view.
        let mut agent = self.agent.clone();
        let fresh = percepts(&Survey::new(*view, 0), self.progress.turns, self.progress.pace.skill);
        agent.perceive(fresh).map_or_else(|_| self.agent.facts(), |()| agent.facts())
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.program.parts()
    }

    fn duplicate(&self) -> Box<dyn Brain<Rts>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(self.agent.save(), &self.progress))
    }

    fn restore(&mut self, saved: &[u8]) -> Result<(), Problems> {
        let (agent, progress) = decode(saved)?;
        (self.agent, self.progress) = (self.program.restore(agent)?, progress);
        Ok(())
    }
}
