use cunning_core::{Reading, ReadingKind};
use cunning_expr::{Datum, Handle, Host, Value};
use serde::Serialize;

use crate::model::{Kind, Model};
use crate::scratch::TRAIL_LENGTH;
use crate::{Agent, Chart, Scratch, bits};

/// A chart and one agent's place in it, to be serialised for a debugger such as the studio's.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts"))]
pub struct DebugView {
    file: String,
    /// In document order, from the root.
    states: Vec<StateView>,
    transitions: Vec<TransitionView>,
    variables: Vec<Reading>,
    timers: Vec<TimerView>,
    /// Oldest first, like the logs.
    recent: Vec<TakenView>,
    logs: Vec<LogView>,
    stopped: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(feature = "typescript", ts(skip))]
    inner: Vec<InvokedView>,
}

/// An invoked chart, in the form that the runtime gives any brain inside another.
#[derive(Clone, Debug, PartialEq, Serialize)]
struct InvokedView {
    engine: &'static str,
    file: String,
    users: [String; 1],
    state: DebugView,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts"))]
struct StateView {
    id: String,
    kind: Kind,
    parent: usize,
    line: u32,
    initial: bool,
    active: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts"))]
struct TransitionView {
    id: String,
    source: usize,
    targets: Vec<usize>,
    event: String,
    condition: String,
    line: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts"))]
struct TimerView {
    event: String,
    /// Until it is due.
    seconds: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts"))]
struct TakenView {
    transition: usize,
    tick: u32,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "statechart.ts"))]
struct LogView {
    text: String,
    tick: u32,
}

/// An agent's last few transitions and logs, for its [`DebugView`]. Start a new one when its chart changes.
#[derive(Clone, Debug, Default)]
pub struct Trail {
    /// Each with the number of its chart.
    taken: Vec<(usize, TakenView)>,
    logs: Vec<LogView>,
}

impl Trail {
    /// Takes the transitions and logs out of a scratch, and dates them with the host's tick.
    pub fn record(&mut self, scratch: &mut Scratch, tick: u32) {
        self.taken.extend(
            scratch.taken.drain(..).map(|(chart, transition)| (chart, TakenView { transition, tick })),
        );
        self.taken.drain(..self.taken.len().saturating_sub(TRAIL_LENGTH));
        self.logs.extend(scratch.drain_logs().map(|log| LogView { text: log.text, tick }));
        self.logs.drain(..self.logs.len().saturating_sub(TRAIL_LENGTH));
    }
}

impl<H: Host> Chart<H> {
    /// Describes an agent. `name` names the handles in its variables.
    pub fn picture(&self, agent: &Agent, trail: &Trail, name: impl Fn(Handle) -> String) -> DebugView {
        self.assert_owns(agent);
        DebugView { logs: trail.logs.clone(), ..DebugView::of(&self.model, agent, trail, &name) }
    }
}

impl DebugView {
    fn of(model: &Model, agent: &Agent, trail: &Trail, name: &dyn Fn(Handle) -> String) -> DebugView {
        let states = model.states.iter().enumerate().map(|(index, state)| StateView {
            id: state.id.clone(),
            kind: state.kind,
            parent: state.parent,
            line: model.source.place(state.span.start).line,
            initial: model.states[state.parent].default.contains(&index),
            active: bits::has(agent.active(&model.layout), index),
        });
        let transitions =
            model.transitions.iter().zip(&model.elements().transitions).map(|(transition, element)| {
                TransitionView {
                    id: element.id.clone(),
                    source: transition.source,
                    targets: transition.targets.clone(),
                    event: transition.event.clone(),
                    condition: transition.guard.as_ref().map_or("", |guard| guard.text()).to_owned(),
                    line: element.source.line,
                }
            });
        let variables = model.variables.iter().map(|variable| match agent.get(variable) {
            Datum::Plain(value) => {
                let shown =
                    if let Value::Handle(Some(handle)) = value { name(handle) } else { value.to_string() };
                Reading::shown_as(ReadingKind::Variable, &variable.name, shown, Some(value.into()))
            }
            other => other.reading(ReadingKind::Variable, &variable.name),
        });
        let timers = agent.timers(&model.layout).enumerate().map(|(index, timer)| TimerView {
            event: agent.timer_letter(model, index).message.name().to_owned(),
            seconds: timer[0].saturating_sub(agent.clock(&model.layout)) as f64 / 1e9,
        });
        let recent =
            trail.taken.iter().filter(|it| it.0 == model.number && it.1.transition < model.transitions.len());
        let inner = agent.children().map(|(index, child)| {
            let invoke = &model.invokes[index];
            InvokedView {
                engine: "statechart",
                file: invoke.chart.source.name().to_owned(),
                users: [model.states[invoke.state].id.clone()],
                state: DebugView::of(&invoke.chart, child, trail, name),
            }
        });
        DebugView {
            file: model.source.name().to_owned(),
            states: states.collect(),
            transitions: transitions.collect(),
            variables: variables.collect(),
            timers: timers.collect(),
            recent: recent.map(|taken| taken.1.clone()).collect(),
            logs: Vec::new(),
            stopped: agent.is_stopped(),
            inner: inner.collect(),
        }
    }
}
