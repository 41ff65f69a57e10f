//! The statechart engine, through its public interface.

mod data;
mod explaining;
mod foreign;
mod hosting;
mod invoking;
mod loading;
mod public;
mod random_charts;
mod reloading;
mod semantics;

use std::time::Duration;

use cunning_statechart::*;

fn source(body: &str) -> Source {
    Source::new("test.scxml", &format!("<scxml>{body}</scxml>"))
}

/// One agent of a chart that has no host.
struct Rig {
    chart: Chart,
    agent: Agent,
    scratch: Scratch,
}

impl Rig {
    fn new(body: &str) -> Rig {
        Rig::of(&source(body))
    }

    fn of(source: &Source) -> Rig {
        let chart = Chart::compile(source, &Vocabulary::new()).unwrap();
        let mut scratch = Scratch::new();
        scratch.detail = Detail::Trace;
        Rig { agent: chart.start(Seed(1), &mut (), &mut scratch).unwrap(), chart, scratch }
    }

    fn try_send(&mut self, event: &Event) -> Result<(), Problem> {
        self.chart.send(&mut self.agent, event, &mut (), &mut self.scratch)
    }

    fn try_wait(&mut self, milliseconds: u64) -> Result<(), Problem> {
        self.chart.advance(&mut self.agent, Duration::from_millis(milliseconds), &mut (), &mut self.scratch)
    }

    fn send(&mut self, name: &str) -> &mut Rig {
        self.try_send(&Event::new(name)).unwrap();
        self
    }

    fn wait(&mut self, milliseconds: u64) -> &mut Rig {
        self.try_wait(milliseconds).unwrap();
        self
    }

    fn edit(&mut self, body: &str) -> &mut Rig {
        let edited = Chart::compile(&source(body), &Vocabulary::new()).unwrap();
        edited.adopt(&mut self.agent, &self.chart, &mut (), &mut self.scratch).unwrap();
        self.chart = edited;
        self
    }

    /// Saves and restores it, by name and by position.
    fn reborn(&mut self) -> &mut Rig {
        let saved = self.chart.save(&self.agent);
        let by_name: Saved = serde_json::from_str(&serde_json::to_string(&saved).unwrap()).unwrap();
        let by_position = postcard::from_bytes(&postcard::to_stdvec(&by_name).unwrap()).unwrap();
        self.agent = self.chart.restore(&by_position, &mut (), &mut self.scratch).unwrap();
        assert_eq!(self.chart.save(&self.agent), saved);
        self
    }

    fn leaves(&self) -> String {
        self.chart.active_leaves(&self.agent).collect::<Vec<_>>().join(" ")
    }

    fn variable(&self, name: &str) -> String {
        self.chart.variable(&self.agent, name).unwrap().to_string()
    }

    fn logs(&mut self) -> String {
        self.scratch.drain_logs().map(|log| log.text).collect::<Vec<_>>().join(" ")
    }
}
