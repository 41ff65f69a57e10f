//! A match in which every agent explains itself, with their records.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_core::games::{AgentId, AgentInfo, Explanation, Match, Progress, Watch};
use cunning_core::{BrainElement, Candidate, Problem, Problems, Reading, Severity, Status, Ticks};
use cunning_runtime::Output;

use crate::DecisionLog;
use crate::names::Identity;

/// Copies share the records that have not changed since.
pub(crate) type Ledger = BTreeMap<AgentId, Arc<DecisionLog>>;

/// What the agents reported in one tick.
#[derive(Clone, Default)]
pub struct Step {
    pub tick: Ticks,
    /// Those that were in the game when it began.
    pub agents: Vec<AgentInfo>,
    pub explanations: Vec<Arc<Explanation>>,
    pub entered: Vec<(AgentId, BrainElement)>,
    /// Empty unless the match was asked to note them.
    pub facts: Vec<(AgentId, Vec<Reading>)>,
}

impl Step {
    /// Plays a tick with everyone explaining. `None` if the match is over or must wait.
    pub fn of(playing: &mut Match) -> Result<Option<Step>, Problems> {
        let (tick, agents) = (playing.tick(), playing.agents());
        playing.watch(Watch::Everyone);
        if playing.step()? != Progress::Played {
            return Ok(None);
        }
        let notes = playing.take_notes();
        let explanations = notes.explanations.into_iter().map(Arc::new).collect();
        Ok(Some(Step { tick, agents, explanations, entered: notes.entered, facts: notes.facts }))
    }

    /// From what one brain has said, as that of agent 0. An error among it is returned.
    pub(crate) fn of_outputs(name: &str, tick: Ticks, outputs: Vec<Output>) -> Result<Step, Problem> {
        let (mut step, agent) = (Step { tick, ..Step::default() }, AgentId(0));
        for output in outputs {
            match output {
                Output::Decided(decision) => {
                    step.explanations.push(Arc::new(Explanation::new(
                        agent,
                        name.to_owned(),
                        tick,
                        decision,
                    )));
                }
                Output::Entered(element) => step.entered.push((agent, element)),
                other => other
                    .problem()
                    .filter(|it| it.severity == Severity::Error)
                    .map_or(Ok(()), |it| Err(it.clone()))?,
            }
        }
        Ok(step)
    }

    /// The options that were taken, each with its decision.
    pub fn choices(&self) -> impl Iterator<Item = (&Arc<Explanation>, &Candidate)> {
        self.explanations.iter().filter(|explanation| explanation.chose).flat_map(|explanation| {
            let taken = explanation.options.iter().filter(|option| option.status == Status::Chosen);
            taken.map(move |option| (explanation, option))
        })
    }

    /// All that was chosen or entered: by whom, what it was, and what it read.
    pub(crate) fn deeds(&self) -> impl Iterator<Item = (AgentId, Identity<'_>, &[Reading])> {
        let chosen =
            self.choices().map(|(explanation, option)| (explanation.id, option.into(), &option.readings[..]));
        chosen.chain(self.entered.iter().map(|(agent, part)| (*agent, part.into(), &[][..])))
    }

    /// Adds what one agent reported to its record.
    pub fn file_under(&self, agent: AgentId, account: &mut DecisionLog) {
        self.explanations
            .iter()
            .filter(|explanation| explanation.id == agent)
            .for_each(|explanation| account.note(explanation));
        self.entered
            .iter()
            .filter(|entry| entry.0 == agent)
            .for_each(|entry| account.enter(&entry.1, self.tick));
    }
}

pub struct Run {
    pub playing: Match,
    /// Why a replay cannot go on from here.
    pub broken: Option<Problems>,
    pub(crate) ledger: Ledger,
    /// The count of reloads that the records have been reopened for.
    pub(crate) reloads: usize,
}

impl Run {
    pub fn new(playing: Match) -> Run {
        Run { reloads: playing.reloads(), playing, broken: None, ledger: Ledger::new() }
    }

    pub fn tick(&self) -> Ticks {
        self.playing.tick()
    }

    pub fn has_ended(&self) -> bool {
        self.playing.is_over() || self.broken.is_some()
    }

    /// The record of an agent that was in the game in the last tick.
    pub fn account(&self, agent: AgentId) -> Option<&Arc<DecisionLog>> {
        self.ledger.get(&agent)
    }

    /// An agent's record with what it decides on this tick's view, which a step has yet to play.
    pub fn foresee(&self, agent: AgentId) -> DecisionLog {
        let mut account = self
            .account(agent)
            .map_or(DecisionLog::opened(self.tick()), |account| DecisionLog::clone(account));
        let mut copy = self.playing.clone_unrecorded();
        let reloads = copy.reloads();
        if let Ok(Some(step)) = Step::of(&mut copy) {
            if copy.reloads() != reloads || self.playing.reloads() != self.reloads {
                account.reopen(step.tick);
            }
            step.file_under(agent, &mut account);
        }
        account
    }

    /// `None` if it has ended or must wait.
    pub fn step(&mut self) -> Option<Step> {
        if self.has_ended() {
            return None;
        }
        let step = Step::of(&mut self.playing).map_err(|problems| self.broken = Some(problems)).ok()??;
        let was_reloaded = std::mem::replace(&mut self.reloads, self.playing.reloads()) != self.reloads;
        self.ledger.retain(|id, _| step.agents.iter().any(|agent| agent.id == *id));
        for &AgentInfo { id, .. } in &step.agents {
            let account = self.ledger.entry(id).or_insert_with(|| Arc::new(DecisionLog::opened(step.tick)));
            if was_reloaded {
                Arc::make_mut(account).reopen(step.tick);
            }
            if step.explanations.iter().any(|explanation| explanation.id == id)
                || step.entered.iter().any(|entry| entry.0 == id)
            {
                step.file_under(id, Arc::make_mut(account));
            }
        }
        Some(step)
    }
}
