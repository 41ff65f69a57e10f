//! Statecharts. A brain is told [`Event`]s.

use cunning_core::{BrainElement, HostDeclaration, Problem, Problems, Seed, Source};
pub use cunning_statechart::{Agent, Chart, Event, Handle, Text, Type, Vocabulary};
use cunning_statechart::{Detail, Scratch, Trail};

use crate::engine::Turn;
use crate::{Brain, Engine, Kind, Of};

/// Runs `.scxml` files.
pub struct Statechart<K: Kind>(Vocabulary<Of<K>>);

impl<K: Kind> Statechart<K> {
    /// With the facts, events and actions that its charts can use.
    pub fn new(words: Vocabulary<Of<K>>) -> Statechart<K> {
        Statechart(words)
    }
}

impl<K: Kind> Brain<Statechart<K>> {
    /// Whether that state is active.
    pub fn is_in(&self, state: &str) -> bool {
        self.mind().is_some_and(|(chart, agent)| chart.is_in(agent, state))
    }
}

impl<K: Kind> Engine for Statechart<K> {
    type Kind = K;
    type News = Event;
    type Compiled = Chart<Of<K>>;
    type Mind = Agent;
    type Scratch = Scratch;

    fn compile(
        &self,
        source: &Source,
    ) -> Result<(Self::Compiled, Vec<BrainElement>, Vec<Problem>), Problems> {
        let chart = Chart::compile(source, &self.0)?;
        let (parts, warnings) = (chart.parts(), chart.warnings().to_vec());
        Ok((chart, parts, warnings))
    }

    fn offers(&self) -> Vec<HostDeclaration> {
        self.0.offers()
    }

    fn start(&self, chart: &Self::Compiled, seed: Seed, turn: &mut Turn<'_, Self>) -> Result<Agent, Problem> {
        chart.start(seed, &mut turn.body, turn.scratch)
    }

    fn adopt(
        &self,
        from: &Self::Compiled,
        to: &Self::Compiled,
        agent: &mut Agent,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        to.adopt(agent, from, &mut turn.body, turn.scratch)
    }

    fn think(
        &self,
        chart: &Self::Compiled,
        agent: &mut Agent,
        turn: &mut Turn<'_, Self>,
    ) -> Result<(), Problem> {
        let Turn { body, elapsed, news, scratch, trace, .. } = turn;
        scratch.detail = if trace.is_some() { Detail::Decisions } else { Detail::Nothing };
        // Time passes first, so that a state that an event begins is not already old.
        let advanced = chart.advance(agent, *elapsed, body, scratch);
        let result =
            advanced.and_then(|()| news.iter().try_for_each(|event| chart.send(agent, event, body, scratch)));
        if let Some(trace) = trace {
            trace.decided(scratch.drain_decisions()).entered(scratch.drain_entered());
            trace.doing(|| chart.doing(agent)).knows(|| chart.facts(body));
            let mut trail = Trail::default();
            trail.record(scratch, 0);
            trace.mind("statechart", || chart.picture(agent, &trail, |handle| handle.0.to_string()));
            scratch.detail = Detail::Nothing;
        }
        result
    }
}
