//! What each agent was doing when, and what happened, for the timeline.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use cunning_core::Ticks;
use cunning_core::games::{AgentId, AgentInfo, Incident};
use serde::Serialize;
use ts_rs::TS;

use crate::Step;

const MOST_LABELS: usize = 20_000;
const LONGEST_LABEL: usize = 80;
const MOST_COLUMNS: u32 = 2000;

#[derive(Clone, Default)]
pub struct Lanes {
    lanes: BTreeMap<AgentId, Lane>,
    marks: Vec<(Ticks, Option<AgentId>, Arc<str>)>,
    /// Each text is stored once.
    labels: BTreeSet<Arc<str>>,
}

#[derive(Clone)]
struct Lane {
    name: String,
    /// Its first tick in the game, and the one after its last.
    life: (Ticks, Ticks),
    /// Each lasts until the next.
    spans: Vec<(Ticks, Arc<str>)>,
    choices: Vec<Ticks>,
}

/// A stretch of the timeline, in no more detail than can be drawn.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Window {
    pub from: Ticks,
    pub to: Ticks,
    pub lanes: Vec<LaneView>,
    pub marks: Vec<Mark>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct LaneView {
    pub agent: AgentId,
    pub name: String,
    /// From, to, and what.
    pub spans: Vec<(Ticks, Ticks, String)>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "debugger.ts")]
pub struct Mark {
    pub tick: Ticks,
    pub agent: Option<AgentId>,
    pub text: String,
    /// How many it stands for, when they are too close to tell apart.
    pub count: u32,
}

impl Lanes {
    pub const MOST_SHOWN: usize = 48;

    /// `doing` is asked of those that chose or entered something. Without its answer, their lane shows the last choice.
    pub fn record(&mut self, step: &Step, doing: impl Fn(AgentId) -> Option<String>) {
        let tick = step.tick;
        for agent in &step.agents {
            let last = step.deeds().filter(|deed| deed.0 == agent.id).last();
            let is_new = !self.lanes.contains_key(&agent.id);
            let text = (is_new || last.is_some())
                .then(|| doing(agent.id).or(last.map(|deed| deed.1.label.to_owned())))
                .flatten();
            let lane = self.lanes.entry(agent.id).or_insert_with(|| Lane {
                name: agent.name.clone(),
                life: (tick, tick),
                spans: Vec::new(),
                choices: Vec::new(),
            });
            lane.life.1 = tick + Ticks::ONE;
            lane.choices.extend(step.choices().any(|choice| choice.0.id == agent.id).then_some(tick));
            text.into_iter().for_each(|text| self.relabel(agent.id, tick, &text));
        }
    }

    /// Has a lane show this from now on.
    pub fn relabel(&mut self, agent: AgentId, tick: Ticks, text: &str) {
        let label = self.intern(text);
        if let Some(lane) =
            self.lanes.get_mut(&agent).filter(|lane| lane.spans.last().is_none_or(|span| span.1 != label))
        {
            lane.spans.pop_if(|span| span.0 == tick);
            lane.spans.push((tick, label));
        }
    }

    pub fn mark(&mut self, tick: Ticks, Incident { agent, text }: Incident) {
        let text = self.intern(&text);
        self.marks.push((tick, agent, text));
    }

    pub fn remove(&mut self, agent: AgentId) {
        self.lanes.remove(&agent);
    }

    /// All that have had a lane.
    pub fn agents(&self) -> Vec<AgentInfo> {
        self.lanes.iter().map(|(&id, lane)| AgentInfo { id, name: lane.name.clone(), seat: None }).collect()
    }

    /// Forgets this tick and all after it.
    pub fn forget_from(&mut self, tick: Ticks) {
        self.lanes.retain(|_, lane| lane.life.0 < tick);
        for lane in self.lanes.values_mut() {
            lane.life.1 = lane.life.1.min(tick);
            lane.spans.retain(|span| span.0 < tick);
            lane.choices.retain(|choice| *choice < tick);
        }
        self.marks.retain(|mark| mark.0 < tick);
    }

    /// Forgets what ended before this tick.
    pub fn forget_before(&mut self, tick: Ticks) {
        self.lanes.retain(|_, lane| lane.life.1 > tick);
        for lane in self.lanes.values_mut() {
            lane.spans.drain(..lane.spans.partition_point(|span| span.0 <= tick).saturating_sub(1));
            lane.choices.retain(|choice| *choice >= tick);
        }
        self.marks.retain(|mark| mark.0 >= tick);
    }

    /// The nearest tick after or before this one on which the agent, or anyone, chose something.
    pub fn choice_near(&self, tick: Ticks, agent: Option<AgentId>, is_forward: bool) -> Option<Ticks> {
        let lanes = self.lanes.iter().filter(|lane| agent.is_none_or(|agent| agent == *lane.0));
        let found = lanes.filter_map(|(_, Lane { choices, .. })| match is_forward {
            true => choices.get(choices.partition_point(|choice| *choice <= tick)),
            false => choices[..choices.partition_point(|choice| *choice < tick)].last(),
        });
        if is_forward { found.min() } else { found.max() }.copied()
    }

    /// If there are too many lanes, those nearest to `now` are kept.
    pub fn window(&self, from: Ticks, to: Ticks, columns: u32, now: Ticks) -> Window {
        let stride = (to - from).0.div_ceil(columns.clamp(1, MOST_COLUMNS)).max(1);
        let mut lanes: Vec<_> =
            self.lanes.iter().filter(|(_, lane)| lane.life.0 <= to && lane.life.1 >= from).collect();
        lanes.sort_by_key(|(_, lane)| (lane.life.0 - now).max(now - lane.life.1));
        lanes.truncate(Lanes::MOST_SHOWN);
        lanes.sort_by_key(|lane| lane.0);
        let picture = |(&agent, lane): (&AgentId, &Lane)| LaneView {
            agent,
            name: lane.name.clone(),
            spans: lane.sample(from, to, stride),
        };

        let mut marks: Vec<Mark> = Vec::new();
        let within = self.marks[self.marks.partition_point(|mark| mark.0 < from)..]
            .iter()
            .take_while(|mark| mark.0 <= to);
        for (tick, agent, text) in within {
            let mut near = marks.iter_mut().rev().take_while(|mark| (*tick - mark.tick).0 < 3 * stride);
            match near.find(|mark| mark.agent == *agent) {
                Some(mark) => mark.count += 1,
                None => marks.push(Mark { tick: *tick, agent: *agent, text: text.to_string(), count: 1 }),
            }
        }
        Window { from, to, lanes: lanes.into_iter().map(picture).collect(), marks }
    }

    fn intern(&mut self, text: &str) -> Arc<str> {
        let text = &text[..text.floor_char_boundary(LONGEST_LABEL)];
        self.labels.get(text).cloned().unwrap_or_else(|| {
            if self.labels.len() == MOST_LABELS {
                self.labels.clear();
            }
            let label: Arc<str> = text.into();
            self.labels.insert(label.clone());
            label
        })
    }
}

impl Lane {
    /// A span that is shorter than `stride` is stretched to that, over those that follow it.
    fn sample(&self, from: Ticks, to: Ticks, stride: u32) -> Vec<(Ticks, Ticks, String)> {
        let (end, mut drawn) = (to.min(self.life.1), Vec::new());
        let mut at = from.max(self.spans.first().map_or(end, |first| first.0));
        while at < end {
            let next = self.spans.partition_point(|span| span.0 <= at);
            let until = self.spans.get(next).map_or(end, |span| span.0).max(at + Ticks(stride)).min(end);
            drawn.push((at, until, self.spans[next - 1].1.to_string()));
            at = until;
        }
        drawn
    }
}
