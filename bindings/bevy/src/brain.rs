use std::marker::PhantomData;
use std::time::Duration;

use bevy_asset::{AssetId, Handle};
use bevy_ecs::prelude::*;
use cunning_runtime::{
    ActionId, CompiledBrain, Identity, Input, Output, Runner, SavedBrain, Seed, StepContext, Text, Value,
};

use crate::{Body, BrainFile, Brains, Engine};

/// Marks an entity with a brain of any engine.
#[derive(Component, Default)]
pub struct Thinker {
    /// Each with the name of its file, until the brain that runs that file has its next turn.
    pub(crate) saved: Vec<(String, SavedBrain)>,
    /// A bit for each plugin that it has a brain of, in the order in which they were added.
    pub(crate) plugins: u64,
}

impl Thinker {
    /// The place among its brains of the one whose plugin has this bit. The studio lists each place apart.
    pub(crate) fn rank(&self, plugin: u64) -> u8 {
        (self.plugins & (plugin - 1)).count_ones() as u8
    }
}

/// An entity's brain. It starts at its first turn after its file has loaded, and takes up each new version of that.
#[derive(Component)]
#[require(Thinker)]
pub struct Brain<E: Engine> {
    /// Apart, since a crowd is as quick as its brains are small.
    origin: Box<Origin>,
    pub(crate) runner: Option<Runner>,
    /// What it has been told since its last turn.
    pub(crate) news: Vec<Input>,
    pub(crate) thought_at: Option<Duration>,
    engine: PhantomData<fn() -> E>,
}

/// What a brain is started from.
struct Origin {
    file: Handle<BrainFile>,
    seed: Seed,
    parameters: Vec<(Text, Value)>,
}

impl<E: Engine> Brain<E> {
    /// The seed decides all its chances.
    pub fn new(file: Handle<BrainFile>, seed: Seed) -> Brain<E> {
        let (parameters, runner, news, thought_at, engine) = Default::default();
        Brain { origin: Box::new(Origin { file, seed, parameters }), runner, news, thought_at, engine }
    }

    /// Gives its own value for a chart's variable, a fact that plans state, a lottery's `level`, and the like.
    pub fn parameter(mut self, name: &str, value: impl Into<Value>) -> Brain<E> {
        self.origin.parameters.push((Text::new(name), value.into()));
        self
    }

    /// Gives it something to take at its next turn.
    pub fn tell(&mut self, news: E::News) {
        self.news.push(E::input(news));
    }

    /// Ends a running action without waiting to be asked. It is false if the brain no longer wants that one.
    pub fn finish(&mut self, action: ActionId, succeeded: bool) -> bool {
        self.runner.as_mut().is_some_and(|runner| runner.finish(action, succeeded))
    }

    /// Its state, its fault and its running actions, once it has had a turn.
    pub fn runner(&self) -> Option<&Runner> {
        self.runner.as_ref()
    }

    /// Whether it is a chart in which that state is active.
    #[cfg(feature = "statechart")]
    pub fn is_in(&self, state: &str) -> bool {
        let chart = self.runner().and_then(Runner::instance_as::<cunning_runtime::ChartInstance>);
        chart.is_some_and(|chart| chart.is_in(state))
    }

    pub(crate) fn file(&self) -> AssetId<BrainFile> {
        self.origin.file.id()
    }

    #[cold]
    pub(crate) fn first_runner(
        &self,
        (brains, latest): (&Brains<E::Kind>, &CompiledBrain),
        name: &str,
        body: &Body<'_, E::Kind>,
        outputs: &mut Vec<Output>,
    ) -> Runner {
        outputs.extend(
            CompiledBrain::check_parameters(&[latest], &self.origin.parameters).err().map(Output::Refused),
        );
        let read = brains.parameters.iter().map(|(name, read)| (*name, read(body)));
        let parameters = read.chain(self.origin.parameters.iter().copied()).collect();
        Runner::new(
            latest.clone(),
            Identity { name: name.into(), seed: self.origin.seed, parameters, limits: brains.limits },
        )
    }
}

/// Brings a brain up to date with any save and with its file, and then lets it think.
#[inline(always)]
pub fn take_turn(
    runner: &mut Runner,
    (latest, saved): (&CompiledBrain, Option<Box<SavedBrain>>),
    inputs: &mut Vec<Input>,
    elapsed: Duration,
    context: &mut StepContext<'_>,
) {
    match saved.map(|saved| Runner::restore(latest, *saved, context)) {
        Some(Ok((restored, _))) => *runner = restored,
        Some(Err(problem)) => runner.stop(problem, context),
        None if runner.brain().is(latest) => {}
        None => {
            let report = runner.reload(latest, context);
            context.outputs.push(Output::Reloaded(latest.name().to_owned(), report));
        }
    }
    if !inputs.is_empty() {
        let refusals = inputs.drain(..).filter_map(|input| runner.tell(input).err());
        context.outputs.extend(refusals.map(Output::Refused));
    }
    runner.step(elapsed, context);
}
