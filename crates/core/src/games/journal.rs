use serde::Serialize;
use ts_rs::TS;

use super::{AgentId, AgentInfo, Seat};
use crate::{Candidate, Decision, Problem, Ticks};

/// Whose decisions are explained.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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
    /// Whether any option was taken.
    #[serde(skip)]
    pub chose: bool,
}

/// An agent's state of mind, for the studio's panel for its engine.
#[derive(Clone, Debug, Serialize, TS)]
#[ts(export_to = "core.ts")]
pub struct Mind {
    engine: &'static str,
    #[ts(type = "unknown")]
    state: serde_json::Value,
    #[ts(type = "unknown")]
    overlay: serde_json::Value,
}

impl Mind {
    /// `engine` names the panel, and `state` is in that panel's form.
    pub fn new(engine: &'static str, state: &impl Serialize) -> Mind {
        Mind { engine, state: serde_json::json!(state), overlay: serde_json::Value::Null }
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
    pub(super) explanations: Vec<Explanation>,
    unnamed: Vec<(AgentId, Decision)>,
}

impl Journal {
    const MOST_FAULTS: usize = 32;

    /// Whether it is worth explaining this agent's decisions.
    #[inline]
    pub fn watches(&self, agent: AgentId) -> bool {
        self.watch == Watch::Everyone || self.watch == Watch::Agent(agent)
    }

    /// Reports a watched agent's decision.
    pub fn decided(&mut self, agent: AgentId, decision: Decision) {
        self.unnamed.push((agent, decision));
    }

    /// Reports that an agent was stopped. The same problem is kept only once.
    pub fn fault(&mut self, problem: Problem) {
        if self.faults.len() < Self::MOST_FAULTS && self.faults.iter().all(|fault| fault.problem != problem) {
            self.faults.push(Fault { seat: self.acting, tick: self.tick, problem });
        }
    }

    /// Turns the decisions reported so far into explanations, while their agents are still in the game.
    pub(super) fn name_agents(&mut self, agents: impl FnOnce() -> Vec<AgentInfo>) {
        if self.unnamed.is_empty() {
            return;
        }
        let agents = agents();
        for (id, decision) in self.unnamed.drain(..) {
            let known = agents.iter().find(|agent| agent.id == id);
            self.explanations.push(Explanation {
                agent: known.map_or_else(|| format!("agent-{}", id.0), |agent| agent.name.clone()),
                tick: self.tick,
                chose: decision.chose(),
                question: decision.question,
                options: decision.options,
            });
        }
    }
}
