//! An agent by name, so that it outlives the process and the version of its chart.

mod resume;
mod value;

use std::collections::BTreeMap;

use cunning_core::Stream;
use cunning_expr::{Datum, Handle, Text};
use serde::{Deserialize, Serialize};

#[cfg(feature = "engine")]
pub(crate) use self::resume::Fit;
use self::value::SavedValue;
use crate::agent::Invocation;
use crate::message::Letter;
use crate::model::{Model, ROOT};
use crate::{Agent, bits};

const VERSION: u32 = 2;

// What a session holds beside its variables is saved as variables with names that no chart can declare.
const EVENT: &str = "(event)";
const IDS: &str = "(ids)";
/// The names of those that late binding has yet to reach.
const UNBOUND: &str = "(unbound)";
/// Before an `<invoke>`'s key. Its `initial` is its id.
const INVOKED: &str = "(invoke) ";
/// With [`EVENT`], all the data of a timer that has an envelope.
const TARGET: &str = "(target)";

/// An agent's state, for any serde format. It carries a version.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Saved {
    version: u32,
    /// In nanoseconds, like every time here.
    clock: u64,
    /// Outermost first, each with the time that it was entered if the chart kept that.
    active: Vec<(String, Option<u64>)>,
    variables: BTreeMap<String, SavedVariable>,
    histories: BTreeMap<String, Vec<String>>,
    timers: Vec<SavedTimer>,
    stream: Stream,
    stopped: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedVariable {
    value: SavedValue,
    /// Its `expr`, to tell whether a setting was edited.
    initial: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct SavedTimer {
    due: u64,
    event: String,
    id: String,
    data: BTreeMap<String, SavedValue>,
}

impl Saved {
    /// Rewrites every handle, for a world whose entities got new ids when it was loaded. `None` gives `null`.
    pub fn remap_handles(&mut self, mut remap: impl FnMut(Handle) -> Option<Handle>) {
        self.values_mut().for_each(|value| value.remap_handles(&mut remap));
    }

    fn values_mut(&mut self) -> impl Iterator<Item = &mut SavedValue> {
        let in_variables = self.variables.values_mut().map(|variable| &mut variable.value);
        in_variables.chain(self.timers.iter_mut().flat_map(|timer| timer.data.values_mut()))
    }

    /// An agent that is in no state yet. Resuming it starts it.
    pub(crate) fn unborn(stream: Stream) -> Saved {
        let (variables, histories) = Default::default();
        Saved {
            version: VERSION,
            clock: 0,
            active: Vec::new(),
            variables,
            histories,
            timers: Vec::new(),
            stream,
            stopped: false,
        }
    }

    /// An agent that entered these states, outermost first, when its clock began.
    pub(crate) fn resting(states: impl Iterator<Item = String>, clock: u64, stream: Stream) -> Saved {
        Saved { clock, active: states.map(|id| (id, Some(0))).collect(), ..Saved::unborn(stream) }
    }

    pub(crate) fn of(model: &Model, agent: &Agent) -> Saved {
        let id = |state: usize| model.states[state].id.clone();
        let active = bits::members(agent.active(&model.layout)).filter(|&state| state != ROOT);
        let variables = model.variables.iter().map(|variable| {
            let value = SavedValue::of(&agent.get(variable));
            let initial = variable.initial.as_ref().map_or("", |expr| expr.text()).to_owned();
            (variable.name.clone(), SavedVariable { value, initial })
        });
        let histories = (model.states.iter().filter(|state| state.kind.is_history())).map(|history| {
            (history.id.clone(), bits::members(&agent.words[history.memory.clone()]).map(id).collect())
        });
        let timers = agent.timers(&model.layout).enumerate().map(|(index, timer)| {
            let (send, Letter { message, target }) =
                (agent.timer_send(model, index), agent.timer_letter(model, index));
            let field = |name: Text| (name.to_string(), SavedValue::of(&message.field(name)));
            let data = match model.has_envelopes {
                true => BTreeMap::from([
                    (EVENT.to_owned(), SavedValue::of_message(&message)),
                    (TARGET.to_owned(), SavedValue::String(target.spelt())),
                ]),
                false => send.data.fields.iter().map(|it| field(it.0)).collect(),
            };
            SavedTimer { due: timer[0], event: message.name().to_owned(), id: send.id.to_string(), data }
        });
        Saved {
            version: VERSION,
            clock: agent.clock(&model.layout),
            active: active
                .map(|state| (id(state), model.states[state].stamp.map(|word| agent.words[word])))
                .collect(),
            variables: variables.chain(session_variables(model, agent)).collect(),
            histories: histories.collect(),
            timers: timers.collect(),
            stream: agent.stream.clone(),
            stopped: agent.is_stopped(),
        }
    }

    pub(crate) fn stream(&self) -> Stream {
        self.stream.clone()
    }

    /// Whether a fault had stopped the agent.
    pub fn is_stopped(&self) -> bool {
        self.stopped
    }

    #[cfg(feature = "engine")]
    pub(crate) fn variables_and_timers(&self) -> impl Iterator<Item = (&'static str, &String)> {
        let timers = self.timers.iter().map(|timer| ("timer", &timer.event));
        self.declared().map(|(name, _)| ("variable", name)).chain(timers)
    }

    fn declared(&self) -> impl Iterator<Item = (&String, &SavedVariable)> {
        self.variables.iter().filter(|variable| !variable.0.starts_with('('))
    }

    pub(crate) fn revived(mut self) -> Saved {
        for value in self.values_mut() {
            if let SavedValue::Chart(chart) = value {
                **chart = chart.clone().revived();
            }
        }
        Saved { stopped: false, ..self }
    }
}

fn session_variables(model: &Model, agent: &Agent) -> Vec<(String, SavedVariable)> {
    let mut variables = Vec::new();
    let mut add = |name: &str, value, initial: &str| {
        variables.push((name.to_owned(), SavedVariable { value, initial: initial.to_owned() }));
    };
    let unbound =
        model.variables.iter().filter(|it| it.late.is_some_and(|late| agent.words[late.is_bound] == 0));
    let unbound: Vec<_> = unbound.map(|variable| SavedValue::String(variable.name.clone())).collect();
    if !unbound.is_empty() {
        add(UNBOUND, SavedValue::List(unbound), "");
    }
    if let Some(session) = agent.words.session() {
        add(EVENT, SavedValue::of_message(&session.event), "");
        add(IDS, SavedValue::of(&Datum::Plain(session.ids.into())), "");
        for (invoke, child) in model.invokes.iter().zip(&session.children) {
            let name = [INVOKED, &invoke.key].concat();
            match child {
                Invocation::Idle => {}
                Invocation::Failed => add(&name, SavedValue::Undefined, ""),
                Invocation::Started(child) => {
                    let id = child.words.session().and_then(|session| session.invoke_id.as_deref());
                    add(
                        &name,
                        SavedValue::Chart(Box::new(Saved::of(&invoke.chart, child))),
                        id.unwrap_or_default(),
                    );
                }
            }
        }
    }
    variables
}
