//! The bot that a statechart runs.

use std::sync::Arc;
use std::time::Duration;

use cunning_core::games::{AgentId, Files, Journal, Mind, decode, encode};
use cunning_core::{BrainElement, Problem, Problems, Seed};
use cunning_statechart::{Agent, Chart, Detail, Saved, Scratch, Trail};

use super::bot::{THINK_EVERY, Thinker};
use super::words::{Arena, Situation, WORDS};
use crate::rules::TICKS_PER_SECOND;

pub const CHART: &str = "bot.scxml";
const PAUSE: Duration = Duration::from_millis((1000 * THINK_EVERY / TICKS_PER_SECOND) as u64);

#[derive(Clone)]
pub struct Scripted {
    file: String,
    chart: Arc<Chart<Arena>>,
    seed: Seed,
    /// `None` until the chart has started.
    agent: Option<Agent>,
    scratch: Scratch,
    trail: Trail,
}

impl Scripted {
    pub fn new(file: &str, seed: Seed, files: &mut Files) -> Result<Scripted, Problems> {
        let chart = Arc::new(Chart::compile(&files.open(file)?, &WORDS)?);
        Ok(Scripted {
            file: file.to_owned(),
            chart,
            seed,
            agent: None,
            scratch: Scratch::new(),
            trail: Trail::default(),
        })
    }

    fn advance(&mut self, situation: &mut Situation<'_>) -> Result<(), Problem> {
        let agent = match &mut self.agent {
            Some(agent) => agent,
            None => self.agent.insert(self.chart.start(self.seed, situation, &mut self.scratch)?),
        };
        self.chart.advance(agent, PAUSE, situation, &mut self.scratch)
    }
}

impl Thinker for Scripted {
    fn think(&mut self, situation: &mut Situation<'_>, agent: AgentId, journal: &mut Journal) {
        self.scratch.detail = if journal.watches(agent) { Detail::Decisions } else { Detail::Trace };
        if let Err(problem) = self.advance(situation) {
            journal.fault(problem);
        }
        self.trail.record(&mut self.scratch, situation.view.tick);
        self.scratch.drain_decisions().for_each(|decision| journal.decided(agent, decision));
        self.scratch.drain_entered().for_each(|state| journal.entered(agent, state));
    }

    fn reload(&mut self, situation: &mut Situation<'_>, files: &mut Files) -> Result<(), Problems> {
        let edited = Arc::new(Chart::compile(&files.open(&self.file)?, &WORDS)?);
        self.scratch.detail = Detail::Nothing;
        if let Some(agent) = &mut self.agent {
            edited.adopt(agent, &self.chart, situation, &mut self.scratch)?;
        }
        if edited.source() != self.chart.source() {
            self.trail = Trail::default();
        }
        self.chart = edited;
        Ok(())
    }

    fn mind(&self) -> Option<Mind> {
        Some(Mind::new(
            "statechart",
            &self.chart.picture(self.agent.as_ref()?, &self.trail, |handle| handle.0.to_string()),
        ))
    }

    fn doing(&self) -> Option<String> {
        Some(self.chart.doing(self.agent.as_ref()?))
    }

    fn parts(&self) -> Vec<BrainElement> {
        self.chart.parts()
    }

    fn save(&self) -> Vec<u8> {
        encode(&self.agent.as_ref().map(|agent| self.chart.save(agent)))
    }

    fn restore(&mut self, saved: &[u8], situation: &mut Situation<'_>) -> Result<(), Problems> {
        let saved: Option<Saved> = decode(saved)?;
        self.agent =
            saved.map(|saved| self.chart.restore(&saved, situation, &mut self.scratch)).transpose()?;
        Ok(())
    }
}
