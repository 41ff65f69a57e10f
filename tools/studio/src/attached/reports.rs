//! What an attached game's watched agents have reported, for as far back as there is room.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cunning_attach::wire::Report;
use cunning_core::games::{AgentId, AgentInfo, Explanation, Incident, Mind};
use cunning_core::{Reading, Shape, Ticks};
use cunning_debugger::{DecisionLog, Lanes, Step};
use cunning_runtime::recording::Layers;
use serde_json::value::RawValue;

/// Of reports as they were sent. Past it, the oldest quarter is forgotten.
const MOST_BYTES: usize = 32 << 20;

#[derive(Default)]
pub struct Reports {
    entries: VecDeque<RecordedReport>,
    bytes: usize,
    /// How many of the entries lie at or before the tick shown.
    shown: usize,
    /// Those entries' records, for the agents that they are of.
    accounts: BTreeMap<AgentId, Arc<DecisionLog>>,
    /// Whether files have been reloaded since the last entry.
    pub was_reloaded: bool,
    pub lanes: Lanes,
    pub layers: Layers,
    pub first: Ticks,
    /// That of the last report or mark.
    pub latest: Ticks,
}

struct RecordedReport {
    /// Of one agent.
    step: Arc<Step>,
    agent: AgentId,
    mind: Option<(String, Box<RawValue>)>,
    follows_a_reload: bool,
    size: usize,
}

impl Reports {
    pub fn starting(first: Ticks) -> Reports {
        Reports { first, latest: first, ..Reports::default() }
    }

    pub fn add(&mut self, agent: AgentInfo, report: Report<Box<RawValue>>, size: usize) {
        let (id, tick) = (agent.id, Ticks(report.tick));
        let explain = |decision| Arc::new(Explanation::new(id, agent.name.clone(), tick, decision));
        let step = Step {
            tick,
            explanations: report.decisions.into_iter().map(explain).collect(),
            entered: report.entered.into_iter().map(|part| (id, part)).collect(),
            facts: report.facts.map(|facts| (id, facts)).into_iter().collect(),
            agents: vec![agent],
        };
        self.lanes.record(&step, |_| report.doing.clone());
        let follows_a_reload = std::mem::take(&mut self.was_reloaded);
        self.entries.push_back(RecordedReport {
            step: Arc::new(step),
            agent: id,
            mind: report.mind,
            follows_a_reload,
            size,
        });
        self.grow(tick, size);
    }

    pub fn mark(&mut self, tick: Ticks, text: String, size: usize) {
        self.lanes.mark(tick, Incident { agent: None, text });
        self.add_blank(tick, size);
    }

    pub fn draw(&mut self, tick: Ticks, layer: &str, shapes: &[Shape], size: usize) {
        self.layers.draw(tick.0, layer, shapes);
        self.add_blank(tick, size);
    }

    /// So that marks and shapes are forgotten in their turn.
    fn add_blank(&mut self, tick: Ticks, size: usize) {
        let step = Arc::new(Step { tick, ..Step::default() });
        self.entries.push_back(RecordedReport {
            step,
            agent: AgentId(u32::MAX),
            mind: None,
            follows_a_reload: false,
            size,
        });
        self.grow(tick, size);
    }

    fn grow(&mut self, tick: Ticks, size: usize) {
        (self.latest, self.bytes) = (tick, self.bytes + size);
        if self.bytes > MOST_BYTES {
            while let Some(oldest) = self.entries.pop_front_if(|_| self.bytes > MOST_BYTES / 4 * 3) {
                (self.first, self.bytes, self.shown) =
                    (oldest.step.tick, self.bytes - oldest.size, self.shown.saturating_sub(1));
            }
            self.lanes.forget_before(self.first);
            self.layers.forget_before(self.first.0);
        }
    }

    /// That of the first entry that has not been shown.
    pub fn next_tick(&self) -> Option<Ticks> {
        self.entries.get(self.shown).map(|entry| entry.step.tick)
    }

    /// Shows the entries up to a tick, and gives them as one step.
    pub fn advance_to(&mut self, tick: Ticks) -> Step {
        let mut whole = Step { tick, ..Step::default() };
        while let Some(RecordedReport { step, agent, follows_a_reload, .. }) =
            self.entries.get(self.shown).filter(|entry| entry.step.tick <= tick)
        {
            if *follows_a_reload {
                self.accounts.values_mut().for_each(|account| Arc::make_mut(account).reopen(step.tick));
            }
            let account =
                self.accounts.entry(*agent).or_insert_with(|| Arc::new(DecisionLog::opened(step.tick)));
            step.file_under(*agent, Arc::make_mut(account));
            if step.tick == tick {
                let Step { agents, explanations, entered, facts, .. } = Step::clone(step);
                whole.agents.extend(agents);
                whole.explanations.extend(explanations);
                whole.entered.extend(entered);
                whole.facts.extend(facts);
            }
            self.shown += 1;
        }
        whole
    }

    pub fn seek(&mut self, tick: Ticks) {
        if self.past().next().is_some_and(|entry| entry.step.tick > tick) {
            (self.shown, self.accounts) = Default::default();
        }
        self.advance_to(tick);
    }

    pub fn steps(&self) -> Vec<Arc<Step>> {
        self.entries.iter().map(|entry| entry.step.clone()).collect()
    }

    pub fn account(&self, agent: AgentId) -> Arc<DecisionLog> {
        self.accounts.get(&agent).cloned().unwrap_or_default()
    }

    pub fn mind(&self, agent: AgentId) -> Option<Mind> {
        let (engine, state) =
            self.past().filter(|entry| entry.agent == agent).find_map(|entry| entry.mind.as_ref())?;
        serde_json::from_value(serde_json::json!({ "engine": engine, "state": state })).ok()
    }

    pub fn knows(&self, agent: AgentId) -> Vec<Reading> {
        let found =
            self.past().filter(|entry| entry.agent == agent).find_map(|entry| entry.step.facts.first());
        found.map(|facts| facts.1.clone()).unwrap_or_default()
    }

    /// Newest first.
    fn past(&self) -> impl Iterator<Item = &RecordedReport> {
        self.entries.range(..self.shown).rev()
    }
}
