//! Breakpoints, and the search for the ticks on which one would stop.

use std::borrow::Borrow;

use cunning_core::games::{AgentId, Match};
use cunning_core::{BrainElement, Place, Problem, Reading, ReadingKind, Seed, Ticks};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::{KnownNames, Step, condition, is_called, is_same_agent};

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

/// What a search has found so far.
#[derive(Clone, Debug, Default, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "debugger.ts")]
pub struct Search {
    /// The first few hundred.
    pub hits: Vec<Hit>,
    pub count: u32,
    /// The times that the thing was done, but the condition failed.
    pub passed_over: u32,
    /// Why nothing could be found: a name that nothing has, or a condition that could never be tested.
    pub problem: Option<Problem>,
    pub reached: Ticks,
    pub is_done: bool,
}

impl Search {
    const MOST_HITS: usize = 300;

    pub fn take_in(&mut self, trigger: &Trigger, step: &Step) {
        self.reached = step.tick;
        for result in trigger.test(step) {
            match result {
                Ok(Some(hit)) => {
                    self.count += 1;
                    self.hits.extend((self.hits.len() < Self::MOST_HITS).then_some(hit));
                }
                Ok(None) => self.passed_over += 1,
                Err(problem) => self.problem = self.problem.take().or(Some(problem)),
            }
        }
        self.problem.take_if(|_| self.count + self.passed_over > 0);
    }

    /// Plays a match to its end, or until `goes_on` says no. `known` may hold names from outside it.
    pub fn over(
        mut playing: Match,
        trigger: &Trigger,
        mut known: KnownNames,
        goes_on: impl FnMut(&Search) -> bool,
    ) -> Search {
        playing.note_facts(trigger.needs_facts());
        known.add_parts(&playing.parts());
        Search::among(std::iter::from_fn(|| Step::of(&mut playing).ok()?), trigger, known, goes_on)
    }

    pub fn among(
        steps: impl IntoIterator<Item = impl Borrow<Step>>,
        trigger: &Trigger,
        mut known: KnownNames,
        mut goes_on: impl FnMut(&Search) -> bool,
    ) -> Search {
        if let Err(problem) = condition::inputs(&trigger.condition, &|_| true) {
            return Search { problem: Some(problem), is_done: true, ..Search::default() };
        }
        let mut search = Search::default();
        for step in steps {
            search.take_in(trigger, step.borrow());
            if search.count + search.passed_over == 0 {
                known.add_step(step.borrow());
            } else if search.count == 0 {
                known.add_agents(&step.borrow().agents);
            }
            if !goes_on(&search) {
                break;
            }
        }
        if search.count + search.passed_over == 0 {
            search.problem = known.unknown(trigger).or(search.problem).or_else(|| known.check(trigger).err());
        } else if search.count == 0 {
            search.problem = search.problem.or_else(|| known.misspelt_agent_in(&trigger.condition));
        }
        Search { is_done: true, ..search }
    }
}
