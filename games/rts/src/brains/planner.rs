//! Seats an AgentSpeak agent. It perceives and thinks only when it may act.

use std::sync::LazyLock;
use std::time::Duration;

use cunning_core::games::{AgentId, Brain, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Reading, Seed, Ticks};
use cunning_runtime::{
    CompiledBrain, Directory, Identity, Input, Limits, NoEnvironment, Runner, SavedBrain, StepContext,
    Vocabulary,
};
use serde::{Deserialize, Serialize};

use super::pace::Pace;
use super::percept_cache::PerceptCache;
use super::percepts::percepts;
use super::survey::Survey;
use super::words::{Field, Turn, WORDS};
use crate::rules::{Action, Kind, Rts, SEATS, TICKS_PER_SECOND, View};

/// A turn that needs more steps than a tick has goes on in the next.
const LIMITS: Limits = Limits { steps_a_turn: 5000, endless: Some(50_000), memory: Some(4 << 20) };
/// Ticks of one turn, after which the agent counts as looping, and is stopped until the next reload.
const LONGEST_TURN: u32 = 30;

pub static VOCABULARY: LazyLock<Vocabulary<Field>> = LazyLock::new(|| WORDS.clone().into());

#[derive(Clone)]
pub struct Planner {
    names: Vec<String>,
    runner: Runner,
    progress: Progress,
    cache: PerceptCache,
}

#[derive(Clone, Serialize, Deserialize)]
struct Progress {
    pace: Pace,
    turns: u32,
    last_thought: Ticks,
    /// Ticks that the turn in hand has taken.
    pondered: u32,
}

/// Starts it if need be, and has it take what it has been told. Neither reaches the world.
fn catch_up(runner: &mut Runner) {
    runner.catch_up(&mut StepContext::new(&mut NoEnvironment, &mut Vec::new()));
}

impl Planner {
    pub fn new(
        view: &View<'_>,
        names: Vec<String>,
        skill: f64,
        seed: Seed,
        files: &mut Files,
    ) -> Result<Planner, Problems> {
        let identity =
            Identity { limits: LIMITS, ..Identity::new(SEATS[view.side], seed.derive("agent", 0)) };
        let mut runner = Runner::new(CompiledBrain::open(files, &names, VOCABULARY.words())?, identity);
        catch_up(&mut runner);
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
        Ok(Planner { names, runner, progress, cache: PerceptCache::default() })
    }

    /// Thinks for one tick. `None` while the turn is unfinished.
    pub fn ponder(&mut self, view: &View<'_>, journal: &mut Journal) -> Option<Action> {
        let (id, progress) = (AgentId(view.side as u32), &mut self.progress);
        let mut turn = Turn { survey: Survey::new(*view, progress.pace.dice.unit().to_bits()), order: None };
        if progress.pondered == 0 {
            progress.turns += 1;
            let percepts = percepts(&turn.survey, progress.turns, progress.pace.skill, &mut self.cache);
            self.runner.tell(Input::Percepts(percepts)).unwrap_or_else(|problem| journal.fault(problem));
        }
        let elapsed = view.tick - std::mem::replace(&mut progress.last_thought, view.tick);
        let (elapsed, when) = (Duration::from_secs(elapsed.0.into()) / TICKS_PER_SECOND, (id, view.tick.0));
        let activity =
            self.runner.in_match(when, &mut VOCABULARY.bind(&mut turn), journal, |runner, context| {
                runner.step(elapsed, context)
            });
        let is_idle = !activity.is_busy && self.runner.fault().is_none();
        let order = turn.order.or(is_idle.then_some(Action::Wait));
        progress.pondered = if order.is_some() { 0 } else { progress.pondered + 1 };
        if progress.pondered == LONGEST_TURN && self.runner.fault().is_none() {
            let message =
                format!("the agent thought for {LONGEST_TURN} ticks without acting, and is stopped");
            self.runner.in_match(when, &mut NoEnvironment, journal, |it, context| {
                it.stop(it.error_here(&message), context)
            });
        }
        order
    }

    pub fn is_stopped(&self) -> bool {
        self.runner.fault().is_some()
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
        if self.is_stopped() {
            self.progress.pondered = 0;
        }
        let edited = CompiledBrain::open(files, &self.names, VOCABULARY.words())?;
        Ok(self.runner.reload_in_match(&edited, &mut NoEnvironment)?)
    }

    fn mind(&self, _agent: AgentId) -> Option<Mind> {
        self.runner.mind(&|handle| handle.0.to_string())
    }

    fn doing(&self, _agent: AgentId) -> Option<String> {
        self.runner.doing()
    }

    fn knows(&self, view: &View<'_>, _agent: AgentId) -> Vec<Reading> {
        // It perceives only when it may act, so its percepts may be older than the view.
        let mut runner = self.runner.clone();
        let fresh = percepts(
            &Survey::new(*view, 0),
            self.progress.turns,
            self.progress.pace.skill,
            &mut PerceptCache::default(),
        );
        if runner.tell(Input::Percepts(fresh)).is_ok() {
            catch_up(&mut runner);
        }
        runner.knows(&NoEnvironment, Directory::EMPTY)
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.runner.brain().elements()
    }

    fn duplicate(&self) -> Box<dyn Brain<Rts>> {
        Box::new(self.clone())
    }

    fn save(&self) -> Vec<u8> {
        encode(&(self.runner.save(), &self.progress))
    }

    fn restore(&mut self, _view: &View<'_>, saved: &[u8]) -> Result<(), Problems> {
        let (brain, progress) = decode(saved)?;
        (self.runner, self.progress) = (Runner::restore_in_match(self.runner.brain(), brain)?, progress);
        Ok(())
    }

    fn migrate(&self, saved: Vec<u8>) -> Result<Vec<u8>, Problem> {
        let (agent, progress): (cunning_bdi::Saved, Progress) = decode(&saved)?;
        let state = (progress.pondered < LONGEST_TURN).then(|| agent.into());
        Ok(encode(&(SavedBrain::running_or_stopped(self.runner.identity().clone(), state), progress)))
    }
}
