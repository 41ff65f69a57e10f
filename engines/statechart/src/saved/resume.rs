//! Puts a save into a chart, which may have been edited since.

use cunning_core::Problem;
use cunning_expr::{Datum, Host, Text, Type, Typed};

use super::value::SavedValue;
use super::{EVENT, IDS, INVOKED, Saved, SavedTimer, SavedVariable, TARGET, UNBOUND, VERSION};
use crate::agent::Invocation;
use crate::agent::STOPPED;
use crate::bits;
use crate::message::{Envelope, EventType, Letter, Message, Target};
use crate::model::{Kind, ROOT, Variable};
use crate::statement::Statement;
use crate::step::Run;

/// How much of a save a chart has room for.
pub(crate) struct Fit<'s> {
    pub states: Vec<usize>,
    /// With what the charts inside it dropped.
    pub dropped: Dropped,
    /// Each invoked chart that goes on, after the number of its `<invoke>`.
    pub children: Vec<(usize, &'s Saved, Fit<'s>)>,
}

/// Each as its kind and its name.
type Dropped = Vec<(&'static str, String)>;

impl Fit<'_> {
    pub fn describe_dropped(&self) -> Vec<String> {
        self.dropped.iter().map(|(kind, name)| format!("{kind} `{name}`")).collect()
    }
}

fn fits(variable: &Variable, datum: &Datum) -> bool {
    variable.kind == Type::Any || matches!(datum, Datum::Plain(value) if value.kind() == variable.kind)
}

impl SavedTimer {
    fn letter(&self) -> Result<Letter, Problem> {
        if let Some((event, target)) = self.data.get(EVENT).zip(self.data.get(TARGET)) {
            let target = target.datum()?.as_str().and_then(Target::parse).unwrap_or(Target::Itself);
            return Ok(Letter { message: event.message()?, target });
        }
        let fields = SavedValue::Record(self.data.clone().into_iter().collect());
        let envelope = Envelope {
            name: Text::new(&self.event).into(),
            data: if self.data.is_empty() { Datum::Undefined } else { fields.datum()? },
            send_id: if self.id.is_empty() { Datum::Undefined } else { Text::new(&self.id).into() },
            ..Envelope::default()
        };
        Ok(Letter { message: Message::enclosing(envelope, EventType::External), target: Target::Itself })
    }
}

impl<H: Host> Run<'_, '_, H> {
    /// Fills a blank agent from a save. No action runs until [`Run::resume`].
    /// A parameter takes the place of its variable's `expr`.
    pub(crate) fn fit<'s>(
        &mut self,
        saved: &'s Saved,
        parameters: &[(Text, Datum)],
    ) -> Result<Fit<'s>, Problem> {
        self.fill(saved, parameters).inspect_err(|_| self.scratch.drop_queues())
    }

    fn fill<'s>(&mut self, saved: &'s Saved, parameters: &[(Text, Datum)]) -> Result<Fit<'s>, Problem> {
        if !(1..=VERSION).contains(&saved.version) {
            let message = format!(
                "the agent was saved in format {}, and this release reads up to {VERSION}",
                saved.version
            );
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
        let mut fit = Fit { states, dropped, children: Vec::new() };
        self.resume_session(saved, &mut fit)?;
        Ok(fit)
    }

    /// Enters the states that the save leaves open, and settles. Gives the number of steps.
    pub(crate) fn resume(
        &mut self,
        saved: &Saved,
        Fit { states: kept, children, .. }: &Fit<'_>,
    ) -> Result<u32, Problem> {
        let model = self.model;
        self.act_as(ROOT);
        for statement in &model.script {
            let is_new = match statement {
                Statement::Assign { variable, .. } | Statement::Store { variable, .. } => {
                    !saved.variables.contains_key(&model.variables[*variable].name)
                }
                _ => saved.active.is_empty(),
            };
            self.execute(if is_new { std::slice::from_ref(statement) } else { &[] });
        }
        let late = model.variables.iter().filter(|it| it.late.is_some_and(|late| kept.contains(&late.state)));
        late.for_each(|variable| self.bind(variable));
        for (index, saved, fit) in children {
            self.with_child(*index, &mut |child| child.resume(saved, fit));
        }
        self.scratch.entry.clear(model);
        for state in kept.iter().flat_map(|&state| model.lineage(state)).chain([ROOT]) {
            bits::add(&mut self.scratch.entry.states, state);
        }
        self.enter(|state| state == ROOT || kept.contains(&state));
        if saved.stopped {
            self.agent.halt(STOPPED);
            self.scratch.drop_queues();
            return Ok(0);
        }
        let has_entered =
            bits::members(&self.scratch.entry.states).any(|it| it != ROOT && !kept.contains(&it));
        if has_entered || self.has_work() { self.settle() } else { Ok(0) }
    }

    /// Whether it must settle before it is left alone.
    pub(crate) fn has_work(&self) -> bool {
        let has_events = !(self.scratch.internal.is_empty() && self.scratch.external.is_empty());
        has_events || self.fault.is_some() || self.next_invocation().is_some()
    }

    fn resume_variables(
        &mut self,
        saved: &Saved,
        parameters: &[(Text, Datum)],
        dropped: &mut Dropped,
    ) -> Result<(), Problem> {
        let model = self.model;
        for (name, old) in saved.declared() {
            let old = old.value.datum()?;
            if !model.variables.iter().any(|variable| variable.name == *name && fits(variable, &old)) {
                dropped.push(("variable", name.clone()));
            }
        }
        let was_unbound = |name: &String| match saved.variables.get(UNBOUND).map(|it| &it.value) {
            Some(SavedValue::List(names)) => names.contains(&SavedValue::String(name.clone())),
            _ => false,
        };
        let mut renewed = Vec::new();
        for (index, variable) in model.variables.iter().enumerate() {
            let is_edited = |old: &SavedVariable| {
                old.initial != variable.initial.as_ref().map_or("", |code| code.text())
                    || variable.inputs.iter().any(|input| renewed.contains(input))
            };
            let parameter =
                parameters.iter().rfind(|it| it.0.as_str() == variable.name && fits(variable, &it.1));
            let follows_edits = variable.is_setting && parameter.is_none();
            let is_void = |old: &SavedVariable| {
                follows_edits && is_edited(old) || variable.late.is_none() && was_unbound(&variable.name)
            };
            let old = saved.variables.get(&variable.name).filter(|old| !is_void(old));
            let old = old.map(|old| old.value.datum()).transpose()?.filter(|old| fits(variable, old));
            renewed.extend((old.is_none() && !saved.variables.is_empty()).then_some(index));
            match (old.or(parameter.map(|given| given.1.clone())), variable.late) {
                (None, None) => self.initialise(variable),
                (value, late) => {
                    let is_bound = value.is_some() && !was_unbound(&variable.name);
                    late.into_iter().for_each(|late| self.agent.words[late.is_bound] = is_bound.into());
                    self.agent.set(variable, value.unwrap_or_default()).map_err(Problem::new)?;
                }
            }
        }
        Ok(())
    }

    /// A timer stays if some `<send>` could still have set it.
    fn resume_timers(&mut self, saved: &Saved, dropped: &mut Dropped) -> Result<(), Problem> {
        let model = self.model;
        for timer in &saved.timers {
            let letter = timer.letter()?;
            let sends = model.sends.iter().enumerate().filter(|(_, send)| {
                send.may_wait()
                    && (send.event.as_str() == timer.event || send.event_code.is_some())
                    && (send.target == letter.target || send.target_code.is_some())
            });
            let closest = sends.min_by_key(|(_, send)| {
                let has_its_data = send.data.fields.len() == timer.data.len()
                    && send.data.fields.iter().all(|(field, _)| timer.data.contains_key(field.as_str()));
                (send.id.as_str() != timer.id, !has_its_data)
            });
            match closest {
                Some((index, _)) => self.agent.add_timer(model, timer.due.max(saved.clock), index, letter),
                None => dropped.push(("timer", timer.event.clone())),
            }
        }
        Ok(())
    }

    /// An invoked chart goes on if its state does, and that still has its `<invoke>`.
    fn resume_session<'s>(&mut self, saved: &'s Saved, fit: &mut Fit<'s>) -> Result<(), Problem> {
        let model = self.model;
        if let Some(event) = saved.variables.get(EVENT).filter(|_| model.keeps_event) {
            self.set_event(event.value.message()?);
        }
        if let Some((session, ids)) = self.agent.words.session_mut().zip(saved.variables.get(IDS)) {
            session.ids = u32::from_value(ids.value.datum()?.to_value(Type::Number).map_err(Problem::new)?);
        }
        for (name, SavedVariable { value, initial: id }) in &saved.variables {
            let Some(key) = name.strip_prefix(INVOKED) else { continue };
            let index = model.invokes.iter().position(|it| it.key == key && fit.states.contains(&it.state));
            match (index, value) {
                (None, _) => fit.dropped.push(("invoked chart", key.to_owned())),
                (Some(index), SavedValue::Chart(saved)) => {
                    self.add_child(index, id, saved);
                    self.with_child(index, &mut |child| {
                        let own = child.fit(saved, &[])?;
                        fit.dropped.extend(own.dropped.iter().cloned());
                        fit.children.push((index, saved, own));
                        Ok(0)
                    });
                }
                (Some(index), _) => {
                    self.invocation(index).into_iter().for_each(|it| *it = Invocation::Failed)
                }
            }
        }
        self.fault.take().map_or(Ok(()), |fault| Err(*fault))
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

    /// As many of the saved states as can be active together.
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
