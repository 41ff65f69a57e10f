//! Brains that run brains. An outer engine only starts, asks about and cancels an action. A [`Bridge`] stands between it
//! and the host, and has an inner [`Runner`] do those actions.

use std::sync::Arc;
use std::time::Duration;

use cunning_core::Problem;
use cunning_engine::{
    ActionCall, ActionId, Activity, Addressee, Compiled, Content, Directory, Environment, Identity,
    InnerCall, Input, Instance, Mail, NodeCall, NodeOrder, Output, Phase, Progress, ToTerm, Turn, WordId,
};
use cunning_expr::{Event, Handle, Text, Value};
use cunning_logic::{Misfit, Term, Verdict};

use super::{Runner, StepContext, turn};
use crate::CompiledBrain;
use crate::brain::DEEPEST;
use crate::linking::goal;
use crate::saved::Counts;

/// An action's id has its brain's depth above this bit, so that no two brains of an agent give the same one.
const DEPTH_BIT: u32 = 44;
const BELOW_DEPTH: u64 = (1 << DEPTH_BIT) - 1;
/// Inside one brain at once, at all depths. Each may start many more, so a few small files could fill the memory.
const MOST_RUNNING: usize = 256;

/// The brains that one brain is running.
#[derive(Clone, Default)]
pub struct InnerBrains {
    pub runs: Vec<Run>,
    pub counts: Counts,
    /// The ends of brains that start again, which the outer one hears at its next step if it still runs them.
    pub ends: Vec<(ActionId, Event)>,
    /// How many other brains ran inside the outermost one, when this one was last called.
    pub others: usize,
}

impl InnerBrains {
    /// All that run inside the outermost brain.
    fn total(&self) -> usize {
        self.others + self.runs.iter().map(|run| run.runner.family().count()).sum::<usize>()
    }
}

#[derive(Clone)]
pub struct Run {
    pub file: Text,
    /// The outer brain's action that it is. `None` for one that lives as long as the outer brain.
    pub action: Option<ActionId>,
    pub runner: Runner,
}

pub struct Bridge<'a> {
    host: &'a mut dyn Environment,
    pub brains: &'a mut InnerBrains,
    pub outer: &'a CompiledBrain,
    identity: &'a Identity,
    directory: &'a Directory,
    explains: bool,
    tick: u32,
    /// The first id of the depth below the outer brain's.
    first_id: u64,
    elapsed: Duration,
    outputs: Vec<Output>,
    activity: Activity,
    /// One of an inner brain stops the outer too.
    fault: Option<Problem>,
}

impl Bridge<'_> {
    pub fn with_context<T>(&mut self, work: impl FnOnce(&mut StepContext<'_>) -> T) -> T {
        let Bridge { host, outputs, directory, explains, tick, .. } = self;
        work(&mut StepContext {
            directory,
            explains: *explains,
            tick: *tick,
            ..StepContext::new(*host, outputs)
        })
    }

    /// All the brains of one depth count their actions together, so each is lent the count for its call.
    fn call<T>(
        &mut self,
        index: usize,
        work: impl FnOnce(&mut Runner, &mut StepContext<'_>) -> Result<T, Problem>,
    ) -> Option<T> {
        let Bridge { host, outputs, directory, explains, tick, brains, .. } = self;
        let context = &mut StepContext {
            directory,
            explains: *explains,
            tick: *tick,
            ..StepContext::new(*host, outputs)
        };
        if brains.runs[index].runner.inner.is_some() {
            let others = brains.total() + 1 - brains.runs[index].runner.family().count();
            brains.runs[index].runner.inner.iter_mut().for_each(|own| own.others = others);
        }
        let (runner, counts) = (&mut brains.runs[index].runner, &mut brains.counts.actions);
        runner.actions.next_id = ActionId(self.first_id | counts[0] & BELOW_DEPTH);
        runner
            .inner
            .iter_mut()
            .for_each(|own| own.counts.actions[..DEEPEST - 1].copy_from_slice(&counts[1..]));
        let result = work(runner, context);
        counts[0] = runner.actions.next_id.0 & BELOW_DEPTH;
        runner.inner.iter().for_each(|own| counts[1..].copy_from_slice(&own.counts.actions[..DEEPEST - 1]));
        result.map_err(|problem| _ = self.fault.get_or_insert(problem)).ok()
    }

    fn think(&mut self, index: usize, elapsed: Option<Duration>) {
        let Some(own) = self.call(index, |runner, context| runner.think(elapsed, context)) else { return };
        self.activity = self.activity.and(own);
    }

    fn find(&self, file: Text, action: Option<ActionId>) -> Option<usize> {
        self.brains.runs.iter().position(|run| (run.file, run.action) == (file, action))
    }

    fn add(&mut self, file: Text, action: Option<ActionId>, given: &[(Text, Value)]) -> Option<usize> {
        let brain = &self.outer.inner().iter().find(|inner| inner.name == file)?.brain;
        if let Err(problem) = CompiledBrain::check_parameters(&[brain], given) {
            self.fault.get_or_insert(problem.in_file(brain.name()));
            return None;
        }
        if self.brains.total() >= MOST_RUNNING {
            let message = format!("more brains run inside one than the limit of {MOST_RUNNING}");
            self.fault.get_or_insert(Problem::new(message).in_file(self.outer.name()));
            return None;
        }
        let seed = self.identity.seed.derive(file.as_str(), self.brains.counts.runs);
        self.brains.counts.runs = self.brains.counts.runs.wrapping_add(1);
        let identity = Identity {
            seed,
            parameters: [&self.identity.parameters, given].concat(),
            ..self.identity.clone()
        };
        self.brains.runs.push(Run { file, action, runner: Runner::new(brain.clone(), identity) });
        Some(self.brains.runs.len() - 1)
    }

    /// Starts the brains that live as long as the outer one, passes its inputs on, and lets their time pass.
    fn begin(&mut self, inputs: &[Input], elapsed: Option<Duration>) {
        for inner in self.outer.inner().iter().filter(|inner| inner.is_resident) {
            self.find(inner.name, None).or_else(|| self.add(inner.name, None, &[]));
        }
        for index in 0..self.brains.runs.len() {
            let Run { action, runner, .. } = &mut self.brains.runs[index];
            let for_it = inputs.iter().filter_map(|input| match (input, &action) {
                (Input::Mail(Mail { content: Content::Event(event), .. }), Some(_)) => {
                    Some(Input::Event(*event))
                }
                (Input::Event(_), _) | (_, None) => Some(input.clone()),
                _ => None,
            });
            runner.inbox.extend(for_it.filter(|input| runner.brain.takes(input)).collect::<Vec<_>>());
            match action {
                None => self.think(index, elapsed),
                Some(_) if runner.has_input() => self.think(index, None),
                Some(_) => {}
            }
        }
    }

    fn progress(&mut self, index: usize, action: ActionId) -> Progress {
        self.brains.runs[index].runner.instance.as_mut().map_or(Progress::Failed, |it| it.progress(action))
    }

    fn abandon(&mut self, index: usize, action: ActionId) {
        self.call(index, |runner, context| {
            runner.with_turn(
                Duration::ZERO,
                context,
                |_| {},
                |instance, turn| instance.iter_mut().try_for_each(|instance| instance.abandon(action, turn)),
            )
        });
    }

    fn remove(&mut self, index: usize) {
        let mut run = self.brains.runs.remove(index);
        self.with_context(|context| run.runner.halt(context));
    }

    fn achieve(&mut self, index: usize, inner: InnerCall, call: ActionCall) -> Progress {
        match call.phase {
            Phase::Start => {
                let goal = goal(inner.name.as_str(), inner.values.iter().map(|it| it.1.to_term()));
                self.call(index, |runner, _| {
                    runner.instance.iter_mut().try_for_each(|it| it.adopt(call.id, goal.clone()))
                });
                self.activity.is_busy = true;
            }
            Phase::Continue => {}
            Phase::Cancel => self.abandon(index, call.id),
        }
        self.progress(index, call.id)
    }

    /// `None` if it has failed before it could run.
    fn run(&mut self, inner: InnerCall, ActionCall { id, phase }: ActionCall) -> Option<Progress> {
        let known = self.find(inner.file, Some(id));
        if phase == Phase::Cancel {
            self.abandon(known?, id);
            self.remove(known?);
            return None;
        }
        let index = known.or_else(|| self.add(inner.file, Some(id), &inner.values))?;
        self.think(index, Some(if known.is_some() { self.elapsed } else { Duration::ZERO }));
        let progress = self.progress(index, id);
        if progress == Progress::Running || self.fault.is_some() {
            return Some(Progress::Running);
        }
        if inner.name == Text::default() {
            self.remove(index);
            return Some(progress);
        }
        let ending = if progress == Progress::Succeeded { "success" } else { "failure" };
        self.brains.ends.push((id, Event::new(&format!("{}.{ending}", inner.name))));
        Some(Progress::Running)
    }
}

impl Environment for Bridge<'_> {
    fn read(&self, word: WordId, arguments: &[Value]) -> Value {
        self.host.read(word, arguments)
    }

    fn query(&self, word: WordId, arguments: &[Term]) -> Result<Option<Vec<Term>>, Misfit> {
        self.host.query(word, arguments)
    }

    fn act(&mut self, word: WordId, arguments: &[Value], call: ActionCall) -> Progress {
        if word != WordId::INNER {
            return self.host.act(word, arguments, call);
        }
        let Some(inner) = InnerCall::from_arguments(arguments) else { return Progress::Failed };
        match self.find(inner.file, None) {
            Some(resident) => self.achieve(resident, inner, call),
            None => self.run(inner, call).unwrap_or(Progress::Failed),
        }
    }

    fn act_on_terms(&mut self, word: WordId, arguments: &[Term]) -> Result<Verdict, Misfit> {
        self.host.act_on_terms(word, arguments)
    }

    fn tick_node(&mut self, word: WordId, call: &mut NodeCall<'_>) -> NodeOrder {
        self.host.tick_node(word, call)
    }

    fn choose_within(&mut self, file: Text, choice: Text) -> Option<String> {
        let (index, said) = (self.find(file, None)?, self.outputs.len());
        self.brains.runs[index].runner.inbox.push(Input::choose(choice.as_str()));
        self.think(index, None);
        // The host did not ask, so it is not told.
        let answer = self.outputs.extract_if(said.., |output| matches!(output, Output::Chose { .. })).last();
        if let Some(Output::Chose { option, .. }) = answer { option } else { None }
    }

    fn name(&self, handle: Handle) -> Option<String> {
        self.host.name(handle)
    }

    fn look_up(&self, addressee: &Addressee, directory: &Directory) -> Vec<Arc<str>> {
        self.host.look_up(addressee, directory)
    }
}

impl Runner {
    /// Gives its engine a turn, after `prepare` has had the inner brains. It also returns what those have in hand.
    pub(super) fn with_turn<T>(
        &mut self,
        elapsed: Duration,
        context: &mut StepContext<'_>,
        prepare: impl FnOnce(&mut Bridge<'_>),
        work: impl FnOnce(&mut Option<Box<dyn Instance>>, &mut Turn<'_>) -> Result<T, Problem>,
    ) -> Result<(T, Activity), Problem> {
        let Runner { brain, identity, instance, actions, inner, .. } = self;
        let Some(brains) = inner else {
            return work(instance, &mut turn(brain, identity, actions, context))
                .map(|it| (it, Activity::default()));
        };
        let StepContext { directory, explains, tick, .. } = *context;
        let first_id = (actions.next_id.0 | BELOW_DEPTH).wrapping_add(1);
        let (host, (outputs, activity, fault)) = (&mut *context.environment, Default::default());
        let mut bridge = Bridge {
            host,
            brains,
            outer: brain,
            identity,
            directory,
            explains,
            tick,
            first_id,
            elapsed,
            outputs,
            activity,
            fault,
        };
        prepare(&mut bridge);
        context.outputs.append(&mut bridge.outputs);
        let own =
            &mut StepContext { directory, explains, tick, ..StepContext::new(&mut bridge, context.outputs) };
        let result = work(instance, &mut turn(brain, identity, actions, own));
        // After an edit, an action may be gone with nobody told.
        let is_orphan = |run: &Run| run.action.is_some_and(|id| actions.running.iter().all(|it| it.id != id));
        while let Some(orphan) = bridge.brains.runs.iter().position(is_orphan) {
            bridge.remove(orphan);
        }
        context.outputs.append(&mut bridge.outputs);
        bridge.fault.map_or(result, Err).map(|result| (result, bridge.activity))
    }

    /// As [`Runner::think`], for a brain that runs others.
    pub(super) fn think_with_inner(
        &mut self,
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
    ) -> Result<Activity, Problem> {
        let (inputs, compiled) = (std::mem::take(&mut self.inbox), self.brain.compiled());
        let ends =
            self.inner.as_mut().filter(|_| elapsed.is_some()).map(|inner| std::mem::take(&mut inner.ends));
        let work = |instance: &mut Option<Box<dyn Instance>>, turn: &mut Turn<'_>| {
            let instance = match instance {
                Some(instance) => instance,
                None => instance.insert(compiled.clone().start(turn)?),
            };
            inputs
                .iter()
                .filter(|it| compiled.takes(it))
                .try_for_each(|it| instance.input(it.clone(), turn))?;
            for (id, event) in ends.into_iter().flatten() {
                if turn.actions.running.iter().any(|action| action.id == id) {
                    instance.input(event.into(), turn)?;
                }
            }
            elapsed.map_or(Ok(Activity::default()), |elapsed| instance.step(elapsed, turn))
        };
        let (own, inner) =
            self.with_turn(elapsed.unwrap_or_default(), context, |it| it.begin(&inputs, elapsed), work)?;
        Ok(own.and(inner))
    }

    pub(super) fn start_with(
        &mut self,
        context: &mut StepContext<'_>,
        start: impl FnOnce(Arc<dyn Compiled>, &mut Turn<'_>) -> Result<Box<dyn Instance>, Problem>,
    ) -> Result<(), Problem> {
        let compiled = self.brain.compiled();
        let work =
            |instance: &mut _, turn: &mut Turn<'_>| start(compiled, turn).map(|it| *instance = Some(it));
        self.with_turn(Duration::ZERO, context, |bridge| bridge.begin(&[], None), work).map(drop)
    }

    /// The brains that it is running: those that its actions started, and those that it gives goals or asks.
    pub fn inner(&self) -> impl Iterator<Item = &Runner> {
        self.runs().iter().map(|run| &run.runner)
    }

    pub(super) fn runs(&self) -> &[Run] {
        self.inner.as_ref().map_or(&[], |inner| &inner.runs)
    }

    /// Itself, and every brain inside it.
    pub(super) fn family(&self) -> impl Iterator<Item = &Runner> {
        let (mut next, mut waiting) = (Some(self), Vec::new());
        std::iter::from_fn(move || {
            next.take()
                .or_else(|| waiting.pop())
                .inspect(|runner| waiting.extend(runner.runs().iter().rev().map(|it| &it.runner)))
        })
    }
}
