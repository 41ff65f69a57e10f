//! How the agent of a test starts: from its saved state, or afresh with what the test lists.

use std::collections::BTreeSet;

use cunning_core::{Problem, Seed, Source};
use cunning_runtime::{
    CompiledBrain, Identity, Runner, SavedBrain, StepContext, TestFile, Type, UnknownName, Value,
};

use super::file::TestKeys;
use super::script::ScriptReader;
use super::state::read_state;
use crate::judge::refuse_undeclared;

/// Engines ask for it as a fact, which it is in format 1.
const TIME_IN_STATE: &str = "timeInState";

pub struct Start<'a> {
    keys: &'a TestKeys,
    source: &'a Source,
    saved: Option<SavedBrain>,
    identity: Identity,
}

/// The keys that only some engines take, each with whether it is given.
fn engine_keys(keys: &TestKeys) -> [(&'static str, bool); 4] {
    [
        ("in", keys.states.is_some()),
        ("time_in_state", keys.time_in_state.is_some()),
        ("beliefs", keys.beliefs.is_some()),
        ("tuples", keys.tuples.is_some()),
    ]
}

pub fn saved_state(keys: &TestKeys, source: &Source) -> Result<Option<SavedBrain>, Problem> {
    let Some(state) = &keys.state else { return Ok(None) };
    let others = [("seed", keys.seed.is_some()), ("parameters", keys.parameters.is_some())];
    if let Some((key, _)) = engine_keys(keys).into_iter().chain(others).find(|key| key.1) {
        let problem =
            Problem::new(format!("`{key}` is for an agent that starts afresh, and this one has a `[state]`"));
        return Err(source.at_key(key, problem));
    }
    let saved = read_state(&state.saved).map_err(|problem| source.at_key("state.saved", problem))?;
    let name = &*saved.identity().name;
    match keys.agent.as_ref().filter(|agent| *agent != name) {
        Some(_) => Err(source.at_key("agent", Problem::new(format!("the saved state is that of `{name}`")))),
        None => Ok(Some(saved)),
    }
}

impl<'a> Start<'a> {
    pub fn read(
        keys: &'a TestKeys,
        saved: Option<SavedBrain>,
        reader: &ScriptReader<'a>,
    ) -> Result<Start<'a>, Problem> {
        let (mut identity, known) =
            (Identity::new(reader.name, Seed(keys.seed.unwrap_or(1))), reader.brain.parameters());
        let type_of = |name: &str| {
            let problem = || Problem::new(format!("the brain has no parameter `{name}`"));
            let found = known.iter().find(|parameter| parameter.0 == name).map(|parameter| parameter.1);
            found.ok_or_else(|| problem().suggesting(name, known.iter().map(|parameter| &parameter.0)))
        };
        if let Some(table) = &keys.parameters {
            identity.parameters = reader.read_values(table, type_of)?;
        }
        Ok(Start { keys, source: reader.source, saved, identity })
    }

    pub fn runner(&self, brain: &CompiledBrain, context: &mut StepContext<'_>) -> Result<Runner, Problem> {
        if let Some(saved) = &self.saved {
            let restored = Runner::restore(brain, saved.clone(), context);
            let (runner, _) = restored.map_err(|problem| self.source.at_key("state.saved", problem))?;
            return runner.fault().cloned().map_or(Ok(runner), Err);
        }
        let (mut runner, mut listed) = (
            Runner::new(brain.clone(), self.identity.clone()),
            Listed { start: self, asked: BTreeSet::new() },
        );
        // One that lists nothing starts in its first step, as in a game, and so with that step's facts.
        let given = engine_keys(self.keys).into_iter().filter(|key| key.1).map(|key| key.0);
        if given.clone().next().is_some() {
            runner.start_in_test(&mut listed, context)?;
        }
        match given.into_iter().find(|key| !listed.asked.contains(*key)) {
            Some(key) => {
                Err(self.source.at_key(key, Problem::new(format!("this kind of brain takes no `{key}`"))))
            }
            None => Ok(runner),
        }
    }
}

/// It notes which keys the engine asks for, so that the rest are errors.
struct Listed<'a> {
    start: &'a Start<'a>,
    asked: BTreeSet<String>,
}

impl TestFile for Listed<'_> {
    fn list(&mut self, key: &str) -> Vec<String> {
        let TestKeys { states, beliefs, tuples, .. } = self.start.keys;
        self.asked.insert(key.to_owned());
        let lists = [("in", states), ("beliefs", beliefs), ("tuples", tuples)];
        lists.into_iter().find(|list| list.0 == key).and_then(|list| list.1.clone()).unwrap_or_default()
    }

    fn event(&mut self) -> Option<String> {
        None
    }

    fn fact(&mut self, name: &str, _: Type) -> Result<Option<Value>, Problem> {
        self.asked.extend((name == TIME_IN_STATE).then(|| "time_in_state".to_owned()));
        Ok(self.start.keys.time_in_state.filter(|_| name == TIME_IN_STATE).map(Value::from))
    }

    fn at(&self, key: &str, problem: Problem) -> Problem {
        self.start.source.at_key(if key.ends_with(TIME_IN_STATE) { "time_in_state" } else { key }, problem)
    }

    fn check_name(&self, key: &str, unknown: UnknownName) -> Result<(), Problem> {
        refuse_undeclared(unknown, &self.start.keys.undeclared).map_err(|problem| self.at(key, problem))
    }
}
