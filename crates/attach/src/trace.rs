use cunning_core::{BrainElement, Decision, Reading};
use serde::Serialize;

use crate::courier::{DeferredJson, Outbox};
use crate::wire::{News, Report};

/// One watched agent's tick, which is sent when it is dropped.
///
/// Report its decisions first. The closures are then called only if it chose something, or ten times a second.
pub struct Trace<'a> {
    outbox: &'a Outbox,
    /// In a box, so that the `None` of an unwatched agent is small.
    report: Option<Box<Report<DeferredJson>>>,
    is_due: bool,
}

impl<'a> Trace<'a> {
    pub(crate) fn new(outbox: &'a Outbox, tick: u32, agent: u64, is_due: bool) -> Trace<'a> {
        let (decisions, entered, doing, facts, mind) = Default::default();
        Trace {
            outbox,
            report: Some(Box::new(Report { tick, agent, decisions, entered, doing, facts, mind })),
            is_due,
        }
    }

    /// Adds its decisions.
    pub fn decided(&mut self, decisions: impl IntoIterator<Item = Decision>) -> &mut Self {
        if let Some(report) = &mut self.report {
            report.decisions.extend(decisions);
            self.is_due |= report.decisions.iter().any(Decision::chose);
        }
        self
    }

    /// Adds the states or plans that it began with no choice of their own.
    pub fn entered(&mut self, parts: impl IntoIterator<Item = BrainElement>) -> &mut Self {
        if let Some(report) = &mut self.report {
            report.entered.extend(parts);
            self.is_due |= !report.entered.is_empty();
        }
        self
    }

    /// Says in a few words what it is about, for its lane. Without this, the lane shows its last choice.
    pub fn doing(&mut self, doing: impl FnOnce() -> String) -> &mut Self {
        self.when_due(|report| report.doing = Some(doing()))
    }

    /// Says what it knows, for the panel of that name and for breakpoints' conditions.
    pub fn knows(&mut self, facts: impl FnOnce() -> Vec<Reading>) -> &mut Self {
        self.when_due(|report| report.facts = Some(facts()))
    }

    /// Gives its engine's `DebugView`. `engine` is `statechart`, `bdi`, `cases`, `lottery` or `tuples`.
    pub fn mind<P: Serialize + Send + 'static>(
        &mut self,
        engine: &str,
        picture: impl FnOnce() -> P,
    ) -> &mut Self {
        self.when_due(|report| {
            let picture = picture();
            let write = move || serde_json::to_value(&picture).unwrap_or_default();
            report.mind = Some((engine.to_owned(), DeferredJson(Box::new(write))));
        })
    }

    fn when_due(&mut self, add: impl FnOnce(&mut Report<DeferredJson>)) -> &mut Self {
        if let Some(report) = self.report.as_mut().filter(|_| self.is_due) {
            add(report);
        }
        self
    }
}

impl Drop for Trace<'_> {
    fn drop(&mut self) {
        if let Some(report) = self.report.take().filter(|report| self.is_due || !report.decisions.is_empty())
        {
            self.outbox.send(News::Report(*report));
        }
    }
}
