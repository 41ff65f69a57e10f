//! One agent going through the steps of a test.

use std::time::Duration;

use cunning_core::{Problem, Problems, Source};
use cunning_runtime::{CompiledBrain, Directory, Output, Runner, StepContext};

use super::script::{Finished, ScriptStep};
use super::start::Start;
use super::world::{Changes, Missing, ScriptedWorld};

const MOST_NAMED: usize = 10;

pub struct Play {
    runner: Runner,
    world: ScriptedWorld,
    agents: Directory,
    outputs: Vec<Output>,
    explains: bool,
}

impl Play {
    pub fn start(
        brain: &CompiledBrain,
        start: &Start<'_>,
        (facts, agents): (&Changes, &Directory),
        explains: bool,
    ) -> Result<Play, Problem> {
        let (mut world, mut outputs) = (ScriptedWorld::new(brain.words()), Vec::new());
        world.apply(facts);
        let mut context = StepContext::new(&mut world, &mut outputs);
        (context.directory, context.explains) = (agents, explains);
        let runner = start.runner(brain, &mut context)?;
        Ok(Play { runner, world, agents: agents.clone(), outputs, explains })
    }

    /// Gives what the brain has said since the last step.
    pub fn step(&mut self, step: &ScriptStep, elapsed: Option<Duration>) -> Vec<Output> {
        self.world.apply(&step.changes);
        self.world.actions.clone_from(&step.actions);
        step.agents.iter().for_each(|agents| self.agents.clone_from(agents));
        for Finished { name, index, succeeded } in &step.finished {
            // An edited brain may never have begun it.
            let action =
                self.runner.running_actions().filter(|it| it.name == *name).nth(*index).map(|it| it.id);
            action.map(|action| self.runner.finish(action, *succeeded));
        }
        let mut context = StepContext::new(&mut self.world, &mut self.outputs);
        (context.directory, context.explains) = (&self.agents, self.explains);
        self.runner.play(step.inputs.clone(), &[], elapsed, &mut context);
        std::mem::take(&mut self.outputs)
    }

    /// Has each value that the test lacks be something other than unset.
    pub fn guessing_otherwise(mut self) -> Play {
        self.world.guesses_otherwise = true;
        self
    }

    pub fn missing_words(&self) -> Vec<String> {
        let word = |missing: &Missing| missing.key.split('(').next().unwrap_or_default().to_owned();
        self.world.missing.borrow().iter().map(word).collect()
    }

    pub fn missing_keys(&self) -> Vec<String> {
        self.world.missing.borrow().iter().take(MOST_NAMED).map(|missing| missing.key.clone()).collect()
    }

    pub fn refuse_missing(&self, source: &Source, step: &ScriptStep, number: u32) -> Result<(), Problems> {
        let refusal = |Missing { table, key, example }: &Missing| {
            let message = format!("the brain needs `{key}` in step {number}, and the test does not give it");
            source
                .error(step.span.clone(), message)
                .with_help(format!("under `[{table}]`, add a line such as `{example}`"))
        };
        let problems: Vec<Problem> =
            self.world.missing.borrow().iter().take(MOST_NAMED).map(refusal).collect();
        if problems.is_empty() { Ok(()) } else { Err(Problems(problems)) }
    }
}
