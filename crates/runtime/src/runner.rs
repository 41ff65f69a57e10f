//! The life of one brain: when it starts, in what order it hears things, and what a fault and a reload do to it.
//! Every host goes through this, so that no two can differ in any of those.

use std::any::Any;
use std::time::Duration;

use cunning_attach::IS_SHIPPING;
use cunning_core::{Problem, Reading, ReadingKind, Role};
use cunning_engine::{
    ActionId, Actions, Activity, Content, DebugView, Directory, Environment, Identity, Input, Instance, Mail,
    NoEnvironment, Output, Progress, ReloadReport, RunningAction, SavedState, TestFile, Turn, reading,
};
use cunning_expr::Handle;

use crate::questions::Questions;
use crate::recording::{Tape, Taping};
use crate::{CompiledBrain, SavedBrain};

/// More inputs than this cannot wait for one step.
const MOST_WAITING: usize = 10_000;

/// One agent's brain, of any engine. [`Runtime`](crate::Runtime) keeps these for you; a game that has its own place
/// for them, such as a component, can use them directly.
pub struct Runner {
    brain: CompiledBrain,
    identity: Identity,
    /// `None` until it has started.
    instance: Option<Box<dyn Instance>>,
    fault: Option<Box<Problem>>,
    inbox: Vec<Input>,
    actions: Actions,
    /// `None` until it has had to do with mail.
    questions: Option<Box<Questions>>,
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
            brain,
            identity,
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
    pub fn step(&mut self, elapsed: Duration, context: &mut StepContext<'_>) -> Activity {
        self.run(Some(elapsed), context)
    }

    /// Takes up another version of its files, and keeps what still fits. A brain that a fault has stopped starts
    /// afresh, since the fault may have cut its work off anywhere.
    pub fn reload(&mut self, brain: &CompiledBrain, context: &mut StepContext<'_>) -> ReloadReport {
        let (old, mut report) = (std::mem::replace(&mut self.brain, brain.clone()), ReloadReport::default());
        self.find_actions();
        self.break_tape();
        if self.fault.is_some() || old.engine().name != brain.engine().name {
            self.halt(context);
            (self.instance, self.fault) = (None, None);
            report.restart("brain", brain.name());
        } else if old != *brain
            && let Some(saved) = self.instance.as_ref().map(|instance| instance.save())
        {
            self.resume(&saved, &mut report, context).unwrap_or_else(|problem| self.stop(problem, context));
        }
        report
    }

    /// Its whole state.
    pub fn save(&self) -> SavedBrain {
        let state = self.instance.as_ref().filter(|_| self.fault.is_none()).map(|instance| SavedState {
            engine: self.brain.engine().name.to_owned(),
            bytes: instance.save(),
        });
        let saved = SavedBrain::new(self.identity.clone(), state, self.fault().cloned());
        SavedBrain {
            inbox: self.inbox.clone(),
            actions: self.actions.clone(),
            questions: self.questions.clone(),
            ..saved
        }
    }

    /// One that goes on from a save: exactly, if the files are the same, and else as after a reload.
    pub fn restore(
        brain: &CompiledBrain,
        saved: SavedBrain,
        context: &mut StepContext<'_>,
    ) -> Result<(Runner, ReloadReport), Problem> {
        let SavedBrain { identity, state, fault, inbox, actions, questions, .. } = saved;
        let (mut runner, mut report) = (Runner::new(brain.clone(), identity), ReloadReport::default());
        (runner.fault, runner.inbox, runner.actions, runner.questions) =
            (fault.map(Box::new), inbox, actions, questions);
        runner.find_actions();
        if let Some(SavedState { engine, bytes }) = state {
            if engine != brain.engine().name {
                return Err(
                    Problem::new(format!("the save is of the engine `{engine}`")).in_file(brain.name())
                );
            }
            runner.resume(&bytes, &mut report, context)?;
        }
        Ok((runner, report))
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
        self.actions.cancel(|_| true, context.environment);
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
        let running =
            self.actions.running.iter_mut().find(|it| it.id == action && it.progress == Progress::Running);
        running
            .map(|it| it.progress = if succeeded { Progress::Succeeded } else { Progress::Failed })
            .is_some()
    }

    /// Starts it with the states, beliefs or tuples that a test lists.
    pub fn start_in_test(
        &mut self,
        test: &mut dyn TestFile,
        context: &mut StepContext<'_>,
    ) -> Result<(), Problem> {
        let Runner { brain, identity, actions, instance, .. } = self;
        *instance = Some(brain.compiled().start_in_test(test, &mut turn(brain, identity, actions, context))?);
        Ok(())
    }

    /// Starts it so for a test that has no steps, and lets it decide.
    pub fn run_test(
        &mut self,
        test: &mut dyn TestFile,
        context: &mut StepContext<'_>,
    ) -> Result<(), Problem> {
        let Runner { brain, identity, actions, instance, .. } = self;
        *instance = Some(brain.compiled().run_test(test, &mut turn(brain, identity, actions, context))?);
        Ok(())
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

    /// Its actions that have not ended, oldest first.
    pub fn running_actions(&self) -> impl Iterator<Item = &RunningAction> {
        self.actions.running.iter().filter(|action| action.progress == Progress::Running)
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

    /// A few words on what it is about, such as its states or its goals.
    pub fn doing(&self) -> Option<String> {
        self.instance()?.doing()
    }

    /// The host's facts as it would read them now, and then its own variables or beliefs.
    pub fn knows(&self, environment: &dyn Environment, directory: &Directory) -> Vec<Reading> {
        let name = |handle| directory.name_in(environment, handle);
        let facts = self.brain.words().with_role(Role::Fact);
        let facts = facts
            .map(|(word, fact)| reading(ReadingKind::Fact, &fact.name, environment.read(word, &[]), &name));
        facts.chain(self.instance().into_iter().flat_map(|instance| instance.knows(&name))).collect()
    }

    /// What its panel in the studio draws.
    pub fn debug_view(&self, name: &dyn Fn(Handle) -> String) -> Option<DebugView> {
        Some(self.instance()?.debug_view(name))
    }

    /// An error at the step that it took last, or else in its file.
    pub fn error_here(&self, message: &str) -> Problem {
        let placed = self.instance().and_then(|instance| instance.error_here(message));
        placed.unwrap_or_else(|| Problem::new(message).in_file(self.brain.name()))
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
        self.inbox.retain(|input| self.brain.compiled().takes(input));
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
        let ended = self.actions.running.iter().filter(|action| action.progress != Progress::Running);
        ended.map(|action| (action.id, action.progress)).collect()
    }

    #[inline]
    pub(crate) fn tape_number(&self) -> Option<u32> {
        Some(self.tape.as_ref()?.number)
    }

    pub(crate) fn has_the_state_of(&self, other: &Runner) -> bool {
        let state = |runner: &Runner| {
            let actions: Vec<_> = runner.actions.running.iter().map(|action| action.id).collect();
            (runner.save().state, actions, runner.actions.next_id)
        };
        state(self) == state(other)
    }

    /// It starts if need be and takes its inputs, and then any time passes. An error is a fault.
    #[inline]
    pub(crate) fn think(
        &mut self,
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
    ) -> Result<Activity, Problem> {
        let Runner { brain, identity, instance, inbox, actions, fault: None, .. } = self else {
            return Ok(Activity::default());
        };
        let turn = &mut turn(brain, identity, actions, context);
        let instance = match instance {
            Some(instance) => instance,
            None => instance.insert(brain.compiled().start(turn)?),
        };
        if !inbox.is_empty() {
            inbox.drain(..).try_for_each(|input| instance.input(input, turn))?;
        }
        elapsed.map_or(Ok(Activity::default()), |elapsed| instance.step(elapsed, turn))
    }

    fn run(&mut self, elapsed: Option<Duration>, context: &mut StepContext<'_>) -> Activity {
        if self.questions.is_some() || self.inbox.iter().any(|input| matches!(input, Input::Mail(_))) {
            self.open_mail(context.directory);
        }
        let said = context.outputs.len();
        let result = match context.taping.is_some() && !IS_SHIPPING {
            true => self.think_on_tape(elapsed, context),
            false => self.think(elapsed, context),
        };
        if context.outputs.len() > said {
            self.post_mail(said, context);
        }
        result.unwrap_or_else(|problem| {
            // It may not have started, and what it has opened must not be answered twice.
            self.inbox.clear();
            self.stop(problem, context);
            Activity::default()
        })
    }

    fn think_on_tape(
        &mut self,
        elapsed: Option<Duration>,
        context: &mut StepContext<'_>,
    ) -> Result<Activity, Problem> {
        let mut taping = context.taping.take();
        let mut tape = self.tape.take().or_else(|| taping.as_ref()?.recorder.admit(self));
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

    /// The words may have changed with the files.
    fn find_actions(&mut self) {
        let words = self.brain.words();
        for action in &mut self.actions.running {
            let types = action.arguments.iter().map(|argument| argument.kind());
            let fits = |word: &_| words.get(*word).runs && types.eq(words.parameters(*word).iter().copied());
            action.word = words.find(Role::Action, &action.name).filter(fits);
        }
    }

    fn resume(
        &mut self,
        saved: &[u8],
        report: &mut ReloadReport,
        context: &mut StepContext<'_>,
    ) -> Result<(), Problem> {
        let Runner { brain, identity, actions, .. } = self;
        let (before, said) = (actions.running.clone(), context.outputs.len());
        let restored = brain.compiled().restore(saved, report, &mut turn(brain, identity, actions, context));
        self.post_mail(said, context);
        self.instance = Some(restored?);
        for RunningAction { id, name, .. } in before {
            let is_kept = self.actions.running.iter().any(|action| action.id == id);
            if is_kept { report.keep("action", name) } else { report.drop("action", name) }
        }
        Ok(())
    }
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
            tape: None,
        }
    }
}
