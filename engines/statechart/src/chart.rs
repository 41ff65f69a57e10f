use std::fmt;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use cunning_core::{Problem, Problems, Reading, Seed, Source};
use cunning_expr::{Host, Type, Value, Vocabulary};

use crate::agent::LEAF;
use crate::eventless::{Eventless, Found};
use crate::load::Files;
use crate::model::{Model, ROOT, Variable};
use crate::routes::Routes;
use crate::step::{Listener, Run, later};
use crate::{Agent, Detail, Event, Saved, Scratch, bits, load};

/// A compiled statechart. It holds nothing of any one agent, so threads can share it.
///
/// A step that fails returns the reason once, and leaves the agent [stopped](Agent::is_stopped).
///
/// # Panics
/// Methods panic if given an agent that another chart started; move it over with [`Chart::adopt`].
pub struct Chart<H: Host = ()> {
    pub(crate) number: u32,
    pub(crate) model: Model,
    routes: Routes,
    eventless: Eventless<H>,
    pub(crate) vocabulary: Vocabulary<H>,
    listener: Option<Listener<H>>,
    warnings: Vec<Problem>,
}

/// What is left of an `advance` for the general algorithm.
#[derive(Clone, Copy)]
pub(crate) enum Unsettled {
    /// All of it, with these nanoseconds.
    Time(u64),
    Transition(Found),
}

impl<H: Host> Chart<H> {
    /// Reads SCXML, and resolves every name in it against the chart and the host's vocabulary.
    pub fn compile(source: &Source, vocabulary: &Vocabulary<H>) -> Result<Chart<H>, Problems> {
        Chart::with_listener(source, vocabulary, None)
    }

    pub(crate) fn with_listener(
        source: &Source,
        vocabulary: &Vocabulary<H>,
        runtime: Option<(Listener<H>, &dyn Files)>,
    ) -> Result<Chart<H>, Problems> {
        static COMPILED: AtomicU32 = AtomicU32::new(0);
        let (listener, files) = runtime.unzip();
        let (model, warnings) = load::load(source, vocabulary, files)?;
        let number = COMPILED.fetch_add(1, Ordering::Relaxed);
        Ok(Chart {
            number,
            routes: Routes::plan(&model),
            eventless: Eventless::plan(&model, vocabulary),
            model,
            vocabulary: vocabulary.clone(),
            listener,
            warnings,
        })
    }

    /// What is allowed but probably a mistake, such as a state that nothing leads to.
    pub fn warnings(&self) -> &[Problem] {
        &self.warnings
    }

    /// What it was compiled from.
    pub fn source(&self) -> &Source {
        &self.model.source
    }

    /// A new agent that has entered the initial states and settled. `seed` decides its random numbers.
    pub fn start(
        &self,
        seed: Seed,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<Agent, Problem> {
        self.restore(&Saved::unborn(seed.stream()), context, scratch)
    }

    /// A new agent that has been in these states for some time, for a test. Their `<onentry>` does not run.
    pub fn start_in(
        &self,
        states: &[&str],
        time: Duration,
        seed: Seed,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<Agent, Problem> {
        self.restore(&self.resting_in(states, time, seed)?, context, scratch)
    }

    pub(crate) fn resting_in(&self, states: &[&str], time: Duration, seed: Seed) -> Result<Saved, Problem> {
        let (model, mut active) = (&self.model, std::collections::BTreeSet::new());
        for &id in states {
            let state = model.state_by_id.get(id).ok_or_else(|| {
                let known = model.states.iter().skip(1).map(|state| &state.id);
                Problem::new(format!("there is no state `{id}`")).suggesting(id, known)
            })?;
            active.extend(model.lineage(*state));
        }
        let ids =
            active.into_iter().filter(|&state| state != ROOT).map(|state| model.states[state].id.clone());
        let nanoseconds = u64::try_from(time.as_nanos()).unwrap_or(u64::MAX).min(u64::MAX / 2);
        Ok(Saved::resting(ids, nanoseconds, seed.stream()))
    }

    /// Delivers an event, and runs until the agent has settled.
    #[inline]
    pub fn send(
        &self,
        agent: &mut Agent,
        event: &Event,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<(), Problem> {
        self.assert_owns(agent);
        if scratch.wanted() == Detail::Nothing
            && self.routes.follow(&mut agent.words, self.model.classes.of(event.name))
        {
            return Ok(());
        }
        self.send_in_full(agent, event, context, scratch)
    }

    #[inline(never)]
    fn send_in_full(
        &self,
        agent: &mut Agent,
        event: &Event,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<(), Problem> {
        if agent.is_running() {
            self.run(agent, context, scratch).send((*event).into()).map(drop)
        } else {
            Ok(())
        }
    }

    /// Moves the agent's clock on, fires the timers that fall due in their order, and then tests the
    /// eventless transitions, since the facts may have changed. Call it once a frame.
    #[inline]
    pub fn advance(
        &self,
        agent: &mut Agent,
        time: Duration,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<(), Problem> {
        match self.advance_quietly(agent, time, context, scratch.wanted()) {
            None => Ok(()),
            Some(left) => self.advance_in_full(agent, left, context, scratch),
        }
    }

    /// Does all of an `advance` in which no timer is due and no guard holds.
    #[inline(always)]
    pub(crate) fn advance_quietly(
        &self,
        agent: &mut Agent,
        time: Duration,
        context: &H::Context<'_>,
        detail: Detail,
    ) -> Option<Unsettled> {
        let (model, nanoseconds) = (&self.model, u64::try_from(time.as_nanos()).unwrap_or(u64::MAX));
        let (words, session) = agent.words.split();
        // Its header has another chart's number, or a flag that it has halted.
        if words[0] & !LEAF != u64::from(self.number) << 32 {
            self.assert_owns(agent);
            return None;
        } else if detail == Detail::Decisions || !model.invokes.is_empty() {
            return Some(Unsettled::Time(nanoseconds));
        }
        if let Some(clock) = model.layout.clock {
            let end = later(words[clock], nanoseconds);
            if words.get(model.layout.timers).is_some_and(|&due| due <= end) {
                return Some(Unsettled::Time(nanoseconds));
            }
            words[clock] = end;
        }
        let agent = (&*words, session, &mut agent.stream);
        self.eventless.scan(model, agent, context).map(Unsettled::Transition)
    }

    #[inline(never)]
    pub(crate) fn advance_in_full(
        &self,
        agent: &mut Agent,
        left: Unsettled,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<(), Problem> {
        let mut run = self.run(agent, context, scratch);
        match left {
            Unsettled::Time(nanoseconds) => run.advance(nanoseconds).map(drop),
            Unsettled::Transition(found) => {
                run.found = Some(found);
                run.settle().map(drop)
            }
        }
    }

    /// The ids of the active states that have no children, in document order.
    pub fn active_leaves<'a>(&'a self, agent: &'a Agent) -> impl Iterator<Item = &'a str> {
        self.assert_owns(agent);
        let active = bits::members(agent.active(&self.model.layout)).map(|state| &self.model.states[state]);
        active.filter(|state| state.kind.is_leaf()).map(|state| state.id.as_str())
    }

    /// Those as one text, such as `Move + Alert`, for a timeline. The states of invoked charts follow a `/`.
    pub fn doing(&self, agent: &Agent) -> String {
        self.assert_owns(agent);
        doing(&self.model, agent)
    }

    /// The host's facts as the chart would read them now.
    pub fn facts(&self, context: &H::Context<'_>) -> Vec<Reading> {
        self.vocabulary.readings(context)
    }

    /// Whether the state with this id is active, at any depth.
    pub fn is_in(&self, agent: &Agent, id: &str) -> bool {
        self.assert_owns(agent);
        self.model
            .state_by_id
            .get(id)
            .is_some_and(|&state| bits::has(agent.active(&self.model.layout), state))
    }

    /// The value of a variable. It is `None` for a list, a record, or a string that was made while running.
    pub fn variable(&self, agent: &Agent, name: &str) -> Option<Value> {
        self.assert_owns(agent);
        agent.get(self.declared(name)?).to_value(Type::Any).ok()
    }

    /// The value of any variable, spelt as in JSON.
    pub fn variable_text(&self, agent: &Agent, name: &str) -> Option<String> {
        self.assert_owns(agent);
        Some(agent.get(self.declared(name)?).to_string())
    }

    /// Changes a variable. Guards see it at the next step.
    pub fn set_variable(
        &self,
        agent: &mut Agent,
        name: &str,
        value: impl Into<Value>,
    ) -> Result<(), Problem> {
        self.assert_owns(agent);
        let value = value.into();
        match self.declared(name) {
            Some(variable) => agent.set(variable, value.into()).map_err(|_| {
                Problem::new(format!("`{name}` is a {}, not a {}", variable.kind, value.kind()))
            }),
            None => {
                let known = self.model.variables.iter().map(|variable| &variable.name);
                Err(Problem::new(format!("there is no variable `{name}`")).suggesting(name, known))
            }
        }
    }

    /// The agent's whole state, by name, ready for serde.
    pub fn save(&self, agent: &Agent) -> Saved {
        self.assert_owns(agent);
        Saved::of(&self.model, agent)
    }

    /// An agent that goes on from a save. With the chart that saved it, it goes on exactly, and nothing runs now.
    /// It is an error if this chart has no place for some of the save, which [`Chart::restore_edited`] allows.
    pub fn restore(
        &self,
        saved: &Saved,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<Agent, Problem> {
        let mut agent = Agent::blank(self.number, &self.model, saved.stream());
        let mut run = self.run(&mut agent, context, scratch);
        let fit = run.fit(saved, &[])?;
        if !fit.dropped.is_empty() {
            run.scratch.drop_queues();
            let problem = Problem::new(format!(
                "the chart has no place for the saved {}",
                fit.describe_dropped().join(", ")
            ));
            let help = "restore it with the chart that saved it, or with `restore_edited` to keep what fits";
            return Err(problem.in_file(self.source().name()).with_help(help));
        }
        run.resume(saved, &fit)?;
        Ok(agent)
    }

    /// Restores a save of an earlier version of the chart, keeping what still fits as [`Chart::adopt`] does.
    /// It also returns what was dropped, such as ``state `Flee` ``.
    pub fn restore_edited(
        &self,
        saved: &Saved,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<(Agent, Vec<String>), Problem> {
        let mut agent = Agent::blank(self.number, &self.model, saved.stream());
        let mut run = self.run(&mut agent, context, scratch);
        let fit = run.fit(saved, &[])?;
        run.resume(saved, &fit)?;
        Ok((agent, fit.describe_dropped()))
    }

    /// Takes over an agent of an earlier version of the chart. It keeps the states, variables, histories and
    /// timers that still exist. Where its state is gone, it enters the default child of the nearest state
    /// that is left. A variable that nothing assigns takes its new `expr`, if that was edited.
    pub fn adopt(
        &self,
        agent: &mut Agent,
        from: &Chart<H>,
        context: &mut H::Context<'_>,
        scratch: &mut Scratch,
    ) -> Result<(), Problem> {
        let saved = from.save(agent).revived();
        *agent = Agent::blank(self.number, &self.model, saved.stream());
        let mut run = self.run(agent, context, scratch);
        run.fit(&saved, &[]).and_then(|fit| run.resume(&saved, &fit)).map(drop)
    }

    fn declared(&self, name: &str) -> Option<&Variable> {
        self.model.variables.iter().find(|variable| variable.name == name)
    }

    #[inline]
    pub(crate) fn assert_owns(&self, agent: &Agent) {
        assert!(
            agent.words[0] >> 32 == u64::from(self.number),
            "this agent belongs to another chart; see `Chart::adopt`"
        );
    }

    #[inline]
    pub(crate) fn run<'a, 'c>(
        &'a self,
        agent: &'a mut Agent,
        context: &'a mut H::Context<'c>,
        scratch: &'a mut Scratch,
    ) -> Run<'a, 'c, H> {
        Run::new(&self.model, &self.vocabulary, self.listener, agent, context, scratch)
    }
}

fn doing(model: &Model, agent: &Agent) -> String {
    let leaves =
        bits::members(agent.active(&model.layout)).filter(|&state| model.states[state].kind.is_leaf());
    let inner = agent.children().map(|(index, child)| doing(&model.invokes[index].chart, child));
    inner.fold(model.names(leaves), |outer, inner| format!("{outer} / {inner}"))
}

impl<H: Host> fmt::Debug for Chart<H> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Chart").field(&self.model.source.name()).finish()
    }
}
