//! The life of one brain: when it starts, in what order it hears things, and what a fault and a reload do to it.
//! Every host goes through this, so that no two can differ in any of those.

mod inner;
mod saving;
mod showing;
mod tape;

use std::any::Any;
use std::time::Duration;

use cunning_attach::IS_SHIPPING;
use cunning_core::Problem;
use cunning_core::host_failure::{Watch, first_mention};
use cunning_engine::{
    ActionId, Actions, Activity, Content, Directory, Environment, Identity, Input, Instance, Mail,
    NoEnvironment, Output, Progress, RunningAction, TestFile, Turn, WordId,
};

use self::inner::InnerBrains;
use self::tape::{Tape, Taping};
use crate::CompiledBrain;
use crate::questions::Questions;

/// More inputs than this cannot wait for one step.
const MOST_WAITING: usize = 10_000;

/// One agent's brain, of any engine. [`Runtime`](crate::Runtime) keeps these for you; a game that has its own place
/// for them, such as a component, can use them directly.
pub struct Runner {
    brain: CompiledBrain,
    /// Apart, since a step rarely reads it and a crowd is as quick as its runners are small.
    identity: Box<Identity>,
    /// `None` until it has started.
    instance: Option<Box<dyn Instance>>,
    fault: Option<Box<Problem>>,
    inbox: Vec<Input>,
    actions: Actions,
    /// `None` until it has had to do with mail.
    questions: Option<Box<Questions>>,
    /// `None` unless its files name brains for it to run.
    inner: Option<Box<InnerBrains>>,
    /// `None` unless it is being recorded.
    tape: Option<Box<Tape>>,
}

/// What a host lends to a brain for one call.
#[non_exhaustive]
pub struct StepContext<'a> {
    /// The world, as this agent meets it.
    pub environment: &'a mut dyn Environment,
    /// What the brain says is added to this.
    pub outputs: &'a mut Vec<Output>,
    /// Whom it can send mail to.
    pub directory: &'a Directory,
    /// Whether it reports its decisions. That changes nothing else.
    pub explains: bool,
    /// Dates what its panel shows.
    pub tick: u32,
    pub(crate) taping: Option<Taping<'a>>,
}

impl<'a> StepContext<'a> {
    /// With nobody to send mail to, and no explanations.
    pub fn new(environment: &'a mut dyn Environment, outputs: &'a mut Vec<Output>) -> StepContext<'a> {
        StepContext {
            environment,
            outputs,
            directory: Directory::EMPTY,
            explains: false,
            tick: 0,
            taping: None,
        }
    }
}

impl Runner {
    /// It starts at its first call that has a context.
    pub fn new(brain: CompiledBrain, identity: Identity) -> Runner {
        Runner {
            inner: (!brain.inner().is_empty()).then(Box::default),
            brain,
            identity: Box::new(identity),
            instance: None,
            fault: None,
            inbox: Vec::new(),
            actions: Actions::default(),
            questions: None,
            tape: None,
        }
    }

    /// Numbers its actions from here, so that several brains of one agent give different ids.
    pub fn numbering_actions_from(mut self, first: ActionId) -> Runner {
        self.actions.next_id = first;
        self
    }

    /// Gives it something to take at its next step. A brain that is stopped lets it pass.
    pub fn tell(&mut self, input: Input) -> Result<(), Problem> {
        let input = self.brain.admit(input)?;
        if let Input::Mail(Mail { from, content: Content::Withdrawal(number), .. }) = &input {
            // It must be heard before anything that could serve the question.
            let is_its_question = |unread: &Input| {
                matches!(unread, Input::Mail(mail @ Mail { content: Content::Message { question, .. }, .. })
                    if mail.is_question() && question == number && mail.from == *from)
            };
            match self.inbox.iter().position(is_its_question) {
                Some(unread) => drop(self.inbox.remove(unread)),
                None => drop(self.inbox.splice(..0, self.fault.is_none().then_some(input))),
            }
            return Ok(());
        }
        if self.inbox.len() >= MOST_WAITING && !matches!(&input, Input::Mail(mail) if mail.ends_a_question())
        {
            return Err(Problem::new(format!(
                "`{}` has its limit of {MOST_WAITING} inputs waiting",
                self.identity.name
            )));
        }
        self.inbox.extend(self.fault.is_none().then_some(input));
        Ok(())
    }

    /// Starts it if need be, and has it take all that it has been told, with no time passing.
    pub fn catch_up(&mut self, context: &mut StepContext<'_>) {
        self.run(None, context);
    }

    /// Has it take all that it has been told, in order. Then it hears which of its actions have ended, and then the
    /// time passes.
    #[inline(always)]
    pub fn step(&mut self, elapsed: Duration, context: &mut StepContext<'_>) -> Activity {
        self.run(Some(elapsed), context)
    }

    /// Stops it until its next reload, for a fault that the host has found.
    pub fn stop(&mut self, problem: Problem, context: &mut StepContext<'_>) {
        self.halt(context);
        let problem = if problem.file.is_some() { problem } else { problem.in_file(self.brain.name()) };
        context.outputs.push(Output::Fault(problem.clone()));
        self.fault = Some(Box::new(problem));
    }

    /// Cancels its running actions, withdraws its questions and answers `false` to those of others, before it is dropped.
    pub fn halt(&mut self, context: &mut StepContext<'_>) {
        self.break_tape();
        if let Some(inner) = &mut self.inner {
            inner.ends.clear();
            inner.runs.drain(..).rev().for_each(|mut run| run.runner.halt(context));
            self.actions.running.retain(|action| action.word != Some(WordId::INNER));
        }
        let watch = Watch::begin();
        self.actions.cancel(|_| true, context.environment);
        watch.end(|word| first_mention(self.brain.sources(), word));
        context
            .outputs
            .extend(self.questions.take().into_iter().flat_map(|it| it.close(&self.identity.name)));
        for unread in self.inbox.drain(..) {
            if let Input::Mail(mail) = unread {
                context.outputs.extend(mail.answer(false.into()).map(Output::Mail));
            }
        }
    }

    /// Ends a running action without waiting to be asked. It is false if the brain no longer wants that one.
    pub fn finish(&mut self, action: ActionId, succeeded: bool) -> bool {
        let is_it = |it: &&mut RunningAction| it.id == action && it.progress == Progress::Running;
        match self.actions.running.iter_mut().find(is_it) {
            Some(it) => it.progress = if succeeded { Progress::Succeeded } else { Progress::Failed },
            None => {
                return self
                    .inner
                    .iter_mut()
                    .flat_map(|it| &mut it.runs)
                    .any(|run| run.runner.finish(action, succeeded));
            }
        }
        true
    }

    /// Starts it with the states, beliefs or tuples that a test lists.
    pub fn start_in_test(
        &mut self,
        test: &mut dyn TestFile,
        context: &mut StepContext<'_>,
    ) -> Result<(), Problem> {
        self.start_with(context, |compiled, turn| compiled.start_in_test(test, turn))
    }

    /// Starts it so for a test that has no steps, and lets it decide.
    pub fn run_test(
        &mut self,
        test: &mut dyn TestFile,
        context: &mut StepContext<'_>,
    ) -> Result<(), Problem> {
        self.start_with(context, |compiled, turn| compiled.run_test(test, turn))
    }

    /// The version of its files that it runs.
    pub fn brain(&self) -> &CompiledBrain {
        &self.brain
    }

    /// Whose it is.
    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    /// Changes how much it may do from now on.
    pub fn set_limits(&mut self, limits: cunning_engine::Limits) {
        if std::mem::replace(&mut self.identity.limits, limits) != limits {
            self.inner
                .iter_mut()
                .flat_map(|inner| &mut inner.runs)
                .for_each(|run| run.runner.set_limits(limits));
            self.break_tape();
        }
    }

    /// What has stopped it.
    pub fn fault(&self) -> Option<&Problem> {
        self.fault.as_deref()
    }

    /// Whether it has been told something that it has yet to take.
    pub fn has_input(&self) -> bool {
        !self.inbox.is_empty()
    }

    /// The host's actions that have not ended, oldest first: its own, and then those of the brains that it runs.
    pub fn running_actions(&self) -> impl Iterator<Item = &RunningAction> {
        let all = self.family().flat_map(|runner| &runner.actions.running);
        all.filter(|action| action.progress == Progress::Running && action.word != Some(WordId::INNER))
    }

    /// Its state, once it has started.
    pub fn instance(&self) -> Option<&dyn Instance> {
        self.instance.as_deref()
    }

    /// Its state as its engine's own type, such as `ChartInstance`, if it is of that engine and has started.
    pub fn instance_as<T: Instance>(&self) -> Option<&T> {
        (self.instance.as_deref()? as &dyn Any).downcast_ref()
    }

    /// The same, to change it.
    pub fn instance_as_mut<T: Instance>(&mut self) -> Option<&mut T> {
        self.break_tape();
        (self.instance.as_deref_mut()? as &mut dyn Any).downcast_mut()
    }

    /// Makes a call as a recording has it: its inputs are as the brain read them, and its mail goes out unnumbered.
    #[doc(hidden)]
    pub fn play(
        &mut self,
        inputs: Vec<Input>,
        ended: &[(ActionId, Progress)],
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
    ) {
        ended.iter().for_each(|&(action, progress)| _ = self.finish(action, progress == Progress::Succeeded));
        self.inbox = inputs;
        self.inbox.retain(|input| self.brain.takes(input));
        if let Err(problem) = self.think(elapsed, context) {
            self.inbox.clear();
            self.stop(problem, &mut StepContext::new(&mut NoEnvironment, context.outputs));
        }
    }

    pub(crate) fn inbox(&self) -> &[Input] {
        &self.inbox
    }

    /// Those that it has yet to hear of.
    #[inline]
    pub(crate) fn ended_actions(&self) -> Vec<(ActionId, Progress)> {
        let mut ended = Vec::new();
        for action in self.actions.running.iter().filter(|action| action.progress != Progress::Running) {
            ended.push((action.id, action.progress));
        }
        if self.inner.is_some() {
            self.inner().for_each(|inner| ended.extend(inner.ended_actions()));
        }
        ended
    }

    #[inline]
    pub(crate) fn tape_number(&self) -> Option<u32> {
        Some(self.tape.as_ref()?.number)
    }

    /// It starts if need be and takes its inputs, and then any time passes. An error is a fault.
    #[inline(always)]
    pub(crate) fn think(
        &mut self,
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
    ) -> Result<Activity, Problem> {
        if self.inner.is_some() && self.fault.is_none() {
            return self.think_with_inner(elapsed, context);
        }
        let Runner { brain, identity, instance, inbox, actions, fault: None, .. } = self else {
            return Ok(Activity::default());
        };
        let turn = &mut turn(brain, identity, actions, context);
        let instance = match instance {
            Some(instance) if inbox.is_empty() => instance,
            _ => start_and_read(brain, instance, inbox, turn)?,
        };
        elapsed.map_or(Ok(Activity::default()), |elapsed| instance.step(elapsed, turn))
    }

    /// Inlined, since an `Activity` that is returned through memory stalls the processor for a tenth of a quiet step.
    #[inline(always)]
    fn run(&mut self, elapsed: Option<Duration>, context: &mut StepContext<'_>) -> Activity {
        if self.questions.is_some() || self.inbox.iter().any(|input| matches!(input, Input::Mail(_))) {
            self.open_mail(context.directory);
        }
        let (said, watch) = (context.outputs.len(), Watch::begin());
        let result = match context.taping.is_some() && !IS_SHIPPING {
            true => self.think_on_tape(elapsed, context),
            false => self.think(elapsed, context),
        };
        watch.end(|word| first_mention(self.brain.sources(), word));
        if context.outputs.len() > said {
            self.post_mail(said, context);
        }
        match result {
            Ok(activity) => activity,
            Err(problem) => {
                self.fail(problem, context);
                Activity::default()
            }
        }
    }

    #[cold]
    fn fail(&mut self, problem: Problem, context: &mut StepContext<'_>) {
        // It may not have started, and what it has opened must not be answered twice.
        self.inbox.clear();
        self.stop(problem, context);
    }

    #[inline(never)]
    fn think_on_tape(
        &mut self,
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
    ) -> Result<Activity, Problem> {
        let mut taping = context.taping.take();
        let mut tape =
            self.tape.take().or_else(|| Tape::admit(taping.as_ref()?.recorder, &self.identity.name));
        let result = match tape.as_mut().zip(taping.as_mut()) {
            Some((tape, taping)) => tape.record(self, elapsed, context, taping),
            None => self.think(elapsed, context),
        };
        (self.tape, context.taping) = (tape, taping);
        result
    }

    fn break_tape(&mut self) {
        self.tape.iter_mut().for_each(|tape| tape.is_broken = true);
    }

    #[inline(never)]
    fn open_mail(&mut self, directory: &Directory) {
        let (questions, me) = (self.questions.get_or_insert_default(), &self.identity.name);
        let is_listed = |name: &str| directory.handle(name).is_some();
        let unread = std::mem::replace(&mut self.inbox, questions.farewells(me, directory));
        self.inbox.extend(unread.into_iter().filter_map(|input| match input {
            Input::Mail(mail) if mail.is_question() && !is_listed(&mail.from) && is_listed(me) => None,
            Input::Mail(mail) => questions.receive(mail, directory).map(Input::Mail),
            other => Some(other),
        }));
    }

    /// For the outputs from this index on.
    #[inline(never)]
    fn post_mail(&mut self, first: usize, context: &mut StepContext<'_>) {
        let Runner { brain, identity, questions, .. } = self;
        let is_stale = |output: &mut Output| match output {
            Output::Mail(mail) => {
                !questions.get_or_insert_default().send(mail, (identity, brain.name()), context.directory)
            }
            _ => false,
        };
        context.outputs.extract_if(first.., is_stale).for_each(drop);
    }
}

#[inline(never)]
fn start_and_read<'a>(
    brain: &CompiledBrain,
    instance: &'a mut Option<Box<dyn Instance>>,
    inbox: &mut Vec<Input>,
    turn: &mut Turn<'_>,
) -> Result<&'a mut Box<dyn Instance>, Problem> {
    let instance = match instance {
        Some(instance) => instance,
        None => instance.insert(brain.compiled().start(turn)?),
    };
    inbox.drain(..).try_for_each(|input| instance.input(input, turn))?;
    Ok(instance)
}

#[inline]
fn turn<'a>(
    brain: &'a CompiledBrain,
    identity: &'a Identity,
    actions: &'a mut Actions,
    context: &'a mut StepContext<'_>,
) -> Turn<'a> {
    Turn {
        identity,
        words: brain.words(),
        environment: context.environment,
        directory: context.directory,
        first_new_action: actions.next_id,
        actions,
        outputs: context.outputs,
        explains: cunning_core::EXPLAINS && context.explains,
        tick: context.tick,
        owner: 0,
        letters: 0,
        work: 0,
    }
}

/// A clone goes on exactly as the original would. To a recorder it is another brain.
impl Clone for Runner {
    fn clone(&self) -> Runner {
        Runner {
            brain: self.brain.clone(),
            identity: self.identity.clone(),
            instance: self.instance.as_ref().map(|instance| instance.duplicate()),
            fault: self.fault.clone(),
            inbox: self.inbox.clone(),
            actions: self.actions.clone(),
            questions: self.questions.clone(),
            inner: self.inner.clone(),
            tape: None,
        }
    }
}
