use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{AgentId, AgentInfo, Seat};
use crate::{BrainElement, Candidate, Decision, DecisionTrigger, EXPLAINS, Problem, Reading, Ticks};

/// Whose decisions are explained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Watch {
    /// Explanations are off, and cost nothing.
    #[default]
    Nobody,
    /// One agent's.
    Agent(AgentId),
    /// Every agent's.
    Everyone,
}

/// A [`Decision`], with who made it and when.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export_to = "core.ts")]
#[non_exhaustive]
pub struct Explanation {
    /// The agent's name.
    pub agent: String,
    /// The tick whose view it decided on.
    pub tick: Ticks,
    /// What was being decided.
    pub question: String,
    /// What became of each option.
    pub options: Vec<Candidate>,
    /// See [`Decision::states`].
    pub states: Vec<String>,
    /// See [`Decision::trigger`].
    pub trigger: Option<DecisionTrigger>,
    /// Whether any option was taken.
    #[serde(skip)]
    pub chose: bool,
    /// The agent's id.
    #[serde(skip)]
    pub id: AgentId,
}

impl Explanation {
    /// Signs and dates a decision.
    pub fn new(id: AgentId, agent: String, tick: Ticks, decision: Decision) -> Explanation {
        Explanation {
            agent,
            tick,
            chose: decision.chose(),
            question: decision.question,
            options: decision.options,
            states: decision.states,
            trigger: decision.trigger,
            id,
        }
    }
}

/// What the watched agents reported in one step.
#[derive(Clone, Debug, Default)]
pub struct Notes {
    /// In the order made.
    pub explanations: Vec<Explanation>,
    /// What they began with no choice of its own: a state, or a goal's only plan.
    pub entered: Vec<(AgentId, BrainElement)>,
    /// What those that chose or entered something knew then; see [`Match::note_facts`](super::Match::note_facts).
    pub facts: Vec<(AgentId, Vec<Reading>)>,
}

impl Notes {
    /// The agents that chose or entered something, once each.
    pub(super) fn movers(&self) -> Vec<AgentId> {
        let choosers = self.explanations.iter().filter(|explanation| explanation.chose);
        let mut movers: Vec<_> = choosers.map(|explanation| explanation.id).collect();
        movers.extend(self.entered.iter().map(|entry| entry.0));
        movers.sort_unstable();
        movers.dedup();
        movers
    }
}

/// Something that happened in a game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Incident {
    /// Whom it befell, if anyone.
    pub agent: Option<AgentId>,
    /// A few words that stand alone, such as "enemy-3 is knocked down".
    pub text: String,
}

/// An agent's state of mind, for the studio's panel for its engine.
#[derive(Clone, Debug, Serialize, Deserialize, TS)]
#[ts(export_to = "core.ts")]
pub struct Mind {
    engine: String,
    #[ts(type = "unknown")]
    state: serde_json::Value,
    #[ts(type = "unknown")]
    #[serde(default)]
    overlay: serde_json::Value,
}

impl Mind {
    /// `engine` names the panel, and `state` is in that panel's form.
    pub fn new(engine: &'static str, state: &impl Serialize) -> Mind {
        Mind { engine: engine.to_owned(), state: serde_json::json!(state), overlay: serde_json::Value::Null }
    }

    /// Adds what the game's own page can draw of this mind, such as a planned route.
    pub fn with_overlay(self, overlay: &impl Serialize) -> Mind {
        Mind { overlay: serde_json::json!(overlay), ..self }
    }
}

/// A brain, or an engine in the rules, that looped or failed and was stopped.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// `None` for the rules.
    pub seat: Option<Seat>,
    /// When it first happened.
    pub tick: Ticks,
    /// What went wrong, and where.
    pub problem: Problem,
}

/// Where brains and rules report their decisions and faults during a step.
#[derive(Clone, Debug, Default)]
pub struct Journal {
    pub(super) watch: Watch,
    pub(super) tick: Ticks,
    pub(super) acting: Option<Seat>,
    pub(super) faults: Vec<Fault>,
    pub(super) refusals: u32,
    pub(super) notes: Notes,
    pub(super) notes_facts: bool,
    unnamed: Vec<(AgentId, Decision)>,
}

impl Journal {
    const MOST_FAULTS: usize = 32;

    /// Whether it is worth explaining this agent's decisions.
    #[inline]
    pub fn watches(&self, agent: AgentId) -> bool {
        EXPLAINS && (self.watch == Watch::Everyone || self.watch == Watch::Agent(agent))
    }

    /// Reports a watched agent's decision.
    pub fn decided(&mut self, agent: AgentId, decision: Decision) {
        self.unnamed.push((agent, decision));
    }

    /// Reports that a watched agent began something with no choice of its own, such as a state.
    pub fn entered(&mut self, agent: AgentId, part: BrainElement) {
        self.notes.entered.push((agent, part));
    }

    /// Reports that an agent was stopped. The same problem is kept only once.
    pub fn fault(&mut self, problem: Problem) {
        if self.faults.len() < Self::MOST_FAULTS && self.faults.iter().all(|fault| fault.problem != problem) {
            self.faults.push(Fault { seat: self.acting, tick: self.tick, problem });
        }
    }

    /// Turns the decisions reported so far into explanations, while their agents are still in the game.
    pub(super) fn name_agents(&mut self, agents: impl FnOnce() -> Vec<AgentInfo>) {
        if !EXPLAINS || self.unnamed.is_empty() {
            return;
        }
        let agents = agents();
        for (id, decision) in self.unnamed.drain(..) {
            let known = agents.iter().find(|agent| agent.id == id);
            let name = known.map_or_else(|| format!("agent-{}", id.0), |agent| agent.name.clone());
            self.notes.explanations.push(Explanation::new(id, name, self.tick, decision));
        }
    }
}
