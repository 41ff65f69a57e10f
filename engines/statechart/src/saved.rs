//! An agent by name, so that it outlives the process and the version of its chart.

use std::collections::BTreeMap;

use cunning_core::{Problem, Stream};
use cunning_expr::{Handle, Host, Text, Value};
use serde::{Deserialize, Serialize};

use crate::agent::{STOPPED, timer_event};
use crate::model::{Kind, Model, ROOT};
use crate::step::Run;
use crate::{Agent, Event, bits};

const VERSION: u32 = 1;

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

/// Numbers are text because JSON has no `NaN` or infinity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
enum SavedValue {
    Number(String),
    Boolean(bool),
    Text(String),
    Vector([String; 3]),
    Handle(Option<u64>),
}

impl SavedValue {
    fn of(value: Value) -> SavedValue {
        match value {
            Value::Number(number) => SavedValue::Number(format!("{number:?}")),
            Value::Boolean(truth) => SavedValue::Boolean(truth),
            Value::Vector(vector) => SavedValue::Vector(vector.map(|part| format!("{part:?}"))),
            Value::Handle(handle) => SavedValue::Handle(handle.map(|handle| handle.0)),
            text => SavedValue::Text(text.to_string()),
        }
    }

    fn value(&self) -> Result<Value, Problem> {
        let damaged = |_| Problem::new(format!("the saved agent is damaged: {self:?} is not a number"));
        Ok(match self {
            SavedValue::Number(number) => Value::Number(number.parse().map_err(damaged)?),
            SavedValue::Boolean(truth) => Value::Boolean(*truth),
            SavedValue::Text(text) => text.as_str().into(),
            SavedValue::Vector([x, y, z]) => Value::Vector([
                x.parse().map_err(damaged)?,
                y.parse().map_err(damaged)?,
                z.parse().map_err(damaged)?,
            ]),
            SavedValue::Handle(handle) => Value::Handle(handle.map(Handle)),
        })
    }
}

impl Saved {
    /// Rewrites every handle, for a world whose entities got new ids when it was loaded. `None` gives `null`.
    pub fn remap_handles(&mut self, mut remap: impl FnMut(Handle) -> Option<Handle>) {
        let in_variables = self.variables.values_mut().map(|variable| &mut variable.value);
        for value in in_variables.chain(self.timers.iter_mut().flat_map(|timer| timer.data.values_mut())) {
            if let SavedValue::Handle(handle) = value {
                *handle = handle.and_then(|old| remap(Handle(old))).map(|new| new.0);
            }
        }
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
            let value = SavedValue::of(variable.kind.unpack(&agent.words[variable.word..]));
            let initial = variable.initial.as_ref().map_or("", |expr| expr.text()).to_owned();
            (variable.name.clone(), SavedVariable { value, initial })
        });
        let histories = (model.states.iter().filter(|state| state.kind.is_history())).map(|history| {
            (history.id.clone(), bits::members(&agent.words[history.memory.clone()]).map(id).collect())
        });
        let timers = agent.timers(&model.layout).map(|timer| {
            let (send, event) = (&model.sends[timer[1] as usize], timer_event(model, timer));
            let data = send
                .data
                .iter()
                .map(|(field, expr)| (field.to_string(), SavedValue::of(event.field(*field, expr.kind()))));
            SavedTimer {
                due: timer[0],
                event: send.event.to_string(),
                id: send.id.to_string(),
                data: data.collect(),
            }
        });
        Saved {
            version: VERSION,
            clock: agent.clock(&model.layout),
            active: active
                .map(|state| (id(state), model.states[state].stamp.map(|word| agent.words[word])))
                .collect(),
            variables: variables.collect(),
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
        self.variables.keys().map(|name| ("variable", name)).chain(timers)
    }

    pub(crate) fn revived(self) -> Saved {
        Saved { stopped: false, ..self }
    }
}

/// How much of a save a chart has room for.
pub(crate) struct Fit {
    pub states: Vec<usize>,
    pub dropped: Dropped,
}

/// Each as its kind and its name.
type Dropped = Vec<(&'static str, String)>;

impl Fit {
    pub fn describe_dropped(&self) -> Vec<String> {
        self.dropped.iter().map(|(kind, name)| format!("{kind} `{name}`")).collect()
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Fills a blank agent from a save. No action runs until [`Run::resume`].
    /// A parameter takes the place of its variable's `expr`.
    pub(crate) fn fit(&mut self, saved: &Saved, parameters: &[(Text, Value)]) -> Result<Fit, Problem> {
        if saved.version != VERSION {
            let message =
                format!("the agent was saved in format {}, and this release reads {VERSION}", saved.version);
            return Err(Problem::new(message));
        }
        let model = self.model;
        let stamps = model.states.iter().filter_map(|state| state.stamp);
        for word in model.layout.clock.into_iter().chain(stamps) {
            self.agent.words[word] = saved.clock;
        }
        let mut dropped = Vec::new();
        self.resume_variables(saved, parameters, &mut dropped)?;
        self.resume_timers(saved, &mut dropped)?;
        for (id, remembered) in &saved.histories {
            if self.resume_history(id, remembered) < remembered.len() {
                dropped.push(("history", id.clone()));
            }
        }
        let states = self.choose_states(saved);
        let is_kept = |id: &String| model.state_by_id.get(id).is_some_and(|state| states.contains(state));
        let lost = saved.active.iter().filter(|active| !is_kept(&active.0));
        dropped.splice(..0, lost.map(|active| ("state", active.0.clone())));
        Ok(Fit { states, dropped })
    }

    /// Enters the states that the save leaves open, and settles.
    pub(crate) fn resume(&mut self, saved: &Saved, Fit { states: kept, .. }: &Fit) -> Result<(), Problem> {
        self.enter(|state| state == ROOT || kept.contains(&state));
        if saved.stopped {
            self.agent.halt(STOPPED);
            self.drop_queues();
        } else if bits::members(&self.scratch.entry.states)
            .any(|state| state != ROOT && !kept.contains(&state))
        {
            self.settle()?;
        }
        Ok(())
    }

    fn resume_variables(
        &mut self,
        saved: &Saved,
        parameters: &[(Text, Value)],
        dropped: &mut Dropped,
    ) -> Result<(), Problem> {
        for (name, old) in &saved.variables {
            let kind = old.value.value()?.kind();
            if !self.model.variables.iter().any(|variable| variable.name == *name && variable.kind == kind) {
                dropped.push(("variable", name.clone()));
            }
        }
        let mut renewed = Vec::new();
        for (index, variable) in self.model.variables.iter().enumerate() {
            let is_edited = |old: &SavedVariable| {
                old.initial != variable.initial.as_ref().map_or("", |expr| expr.text())
                    || variable.inputs.iter().any(|input| renewed.contains(input))
            };
            let is_its_own =
                |given: &&(Text, Value)| given.0.as_str() == variable.name && given.1.kind() == variable.kind;
            let parameter = parameters.iter().rfind(is_its_own).map(|given| given.1);
            let follows_edits = variable.is_setting && parameter.is_none();
            let old = saved.variables.get(&variable.name).filter(|old| !(follows_edits && is_edited(old)));
            let value = match old.map(|old| old.value.value()).transpose()? {
                Some(value) if value.kind() == variable.kind => value,
                _ => {
                    renewed.extend((!saved.variables.is_empty()).then_some(index));
                    parameter
                        .or_else(|| variable.initial.as_ref().map(|expr| self.value(expr)))
                        .unwrap_or(variable.kind.unset())
                }
            };
            value.pack(&mut self.agent.words[variable.word..]);
        }
        Ok(())
    }

    /// A timer stays if some `<send>` could still have set it.
    fn resume_timers(&mut self, saved: &Saved, dropped: &mut Dropped) -> Result<(), Problem> {
        let model = self.model;
        for timer in &saved.timers {
            let name = Text::new(&timer.event);
            let sends =
                model.sends.iter().enumerate().filter(|(_, send)| send.may_wait() && send.event == name);
            let closest = sends.min_by_key(|(_, send)| {
                let has_its_data = send.data.len() == timer.data.len()
                    && send.data.iter().all(|(field, _)| timer.data.contains_key(field.as_str()));
                (send.id.as_str() != timer.id, !has_its_data)
            });
            let Some((index, send)) = closest else {
                dropped.push(("timer", timer.event.clone()));
                continue;
            };
            let mut event = Event::named(name);
            for (field, _) in &send.data {
                if let Some(value) = timer.data.get(field.as_str()) {
                    event = event.with_field(*field, value.value()?);
                }
            }
            self.agent.add_timer(model, timer.due.max(saved.clock), index, &event);
        }
        Ok(())
    }

    /// Returns how many of its states it still remembers.
    fn resume_history(&mut self, id: &str, remembered: &[String]) -> usize {
        let model = self.model;
        let history = model.state_by_id.get(id).map(|&index| &model.states[index]);
        let Some(history) = history.filter(|state| state.kind.is_history()) else { return 0 };
        let memory = &mut self.agent.words[history.memory.clone()];
        for &state in remembered.iter().filter_map(|id| model.state_by_id.get(id)) {
            let fits = model.is_inside(state, history.parent) && !model.states[state].kind.is_history();
            if fits && bits::members(memory).all(|other| model.are_side_by_side(state, other)) {
                bits::add(memory, state);
            }
        }
        bits::members(memory).count()
    }

    /// Starts the entry set with as many of the saved states as can be active together, and gives those.
    /// Inner states go first: one that was moved keeps the agent, in preference to its old parent.
    fn choose_states(&mut self, saved: &Saved) -> Vec<usize> {
        let (model, entry) = (self.model, &mut self.scratch.entry);
        entry.clear(model);
        bits::add(&mut entry.states, ROOT);
        let mut kept = Vec::new();
        for (id, entered) in saved.active.iter().rev() {
            let Some(&index) = model.state_by_id.get(id) else { continue };
            let has_room = |state: usize| {
                let parent = &model.states[model.states[state].parent];
                parent.kind == Kind::Parallel
                    || bits::first(&entry.states, parent.descendants.clone())
                        .is_none_or(|taken| taken == state)
            };
            if !model.states[index].kind.is_history() && model.lineage(index).all(has_room) {
                model.lineage(index).for_each(|state| bits::add(&mut entry.states, state));
                kept.push(index);
                if let Some((word, entered)) = model.states[index].stamp.zip(*entered) {
                    self.agent.words[word] = entered;
                }
            }
        }
        kept
    }
}
