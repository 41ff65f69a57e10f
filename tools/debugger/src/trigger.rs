//! Breakpoints.

use cunning_core::games::AgentId;
use cunning_core::{BrainElement, Place, Problem, Reading, ReadingKind, Seed, Ticks};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{Step, condition, is_called, is_same_agent};

/// What to stop on, or to search for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Trigger {
    /// A state, transition, plan, case, option or reaction; empty for any.
    pub name: String,
    /// An agent's name; empty for any.
    pub agent: String,
    /// An expression; empty for always.
    pub condition: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Hit {
    pub tick: Ticks,
    /// `None` for what is no one character's.
    pub agent: Option<AgentId>,
    pub name: String,
    pub label: String,
    pub source: Option<Place>,
}

impl Trigger {
    /// Each part is read again at every tick.
    const LONGEST_PART: usize = 1000;

    pub fn check_length(&self) -> Result<(), Problem> {
        if [&self.name, &self.agent, &self.condition].iter().all(|part| part.len() <= Self::LONGEST_PART) {
            return Ok(());
        }
        Err(Problem::new(format!(
            "each part of a breakpoint or a search has at most {} bytes",
            Self::LONGEST_PART
        )))
    }

    pub fn needs_facts(&self) -> bool {
        !self.condition.trim().is_empty()
    }

    /// The ids of the elements that it is on, and its own text, by which an option that no file lists may go.
    pub fn names_among(&self, elements: &[BrainElement]) -> Vec<String> {
        let name = self.name.trim().replace('→', "->");
        let ids =
            elements.iter().filter(|element| is_called(*element, &name)).map(|element| element.id.clone());
        if name.is_empty() { Vec::new() } else { ids.chain([name.clone()]).collect() }
    }

    /// For each agent that did the thing: a hit, `None` if the condition failed, or why it could not be tested.
    pub fn test(&self, step: &Step) -> Vec<Result<Option<Hit>, Problem>> {
        let (mut tested, mut results) = (Vec::new(), Vec::new());
        for (id, deed, read) in step.deeds() {
            let agent = step.agents.iter().find(|agent| agent.id == id);
            let name = agent.map_or("", |agent| &agent.name);
            let is_meant = (self.agent.trim().is_empty() || is_same_agent(name, &self.agent))
                && (self.name.trim().is_empty() || is_called(deed, &self.name));
            if is_meant && !tested.contains(&id) {
                tested.push(id);
                let hit = || Hit {
                    tick: step.tick,
                    agent: agent.map(|agent| agent.id),
                    name: name.to_owned(),
                    label: deed.label.to_owned(),
                    source: deed.source.cloned(),
                };
                results.push(self.holds(step, id, name, read).map(|holds| holds.then(hit)));
            }
        }
        results
    }

    /// `read` is what the choice itself read.
    fn holds(&self, step: &Step, id: AgentId, name: &str, read: &[Reading]) -> Result<bool, Problem> {
        if !self.needs_facts() {
            return Ok(true);
        }
        let own = [Reading::number("tick", step.tick.0.into()), Reading::text("agent", name)];
        let facts = step.facts.iter().filter(|facts| facts.0 == id).flat_map(|facts| &facts.1);
        let chosen = step.choices().filter(|choice| choice.0.id == id).flat_map(|choice| &choice.1.readings);
        let rejected = step.explanations.iter().filter(|decision| decision.id == id).flat_map(|decision| {
            // A chart's guards all read one agent, but another plan's variable or ticket's fact is not this choice's.
            let is_shared = |reading: &&Reading| {
                !decision.states.is_empty() || matches!(reading.kind, ReadingKind::Call(_))
            };
            decision.options.iter().flat_map(|option| &option.readings).filter(is_shared)
        });
        let readings: Vec<&Reading> =
            own.iter().chain(facts).chain(read).chain(chosen).chain(rejected).collect();
        condition::holds(&self.condition, &readings, Seed(step.tick.0.into()))
    }
}
