//! A test of format 1 that has no replay, and so lists what its brain is given.

use std::collections::BTreeSet;
use std::time::Duration;

use cunning_core::games::{AgentId, Files};
use cunning_core::{BrainKind, Problem, Problems, Role, Seed, Source, Ticks};
use cunning_runtime::{
    CompiledBrain, Handle, Identity, Me, Runner, StepContext, Strictness, TestFile, Type, UnknownName, Value,
    Words, engine_for,
};

use super::BrainTest;
use crate::hosted::{fit, with_files_in};
use crate::judge::{Judge, refuse_undeclared};
use crate::{Step, StubHost};

/// The studio's, for a game of the user's.
const TICK: Duration = Duration::from_nanos(1_000_000_000 / 60);

/// What a test's file gives to its brain. It notes what is asked for, so that the rest is an error.
struct Given<'a> {
    test: &'a BrainTest,
    file: &'a Source,
    facts: BTreeSet<String>,
    keys: BTreeSet<String>,
}

impl Given<'_> {
    fn lists(&self) -> [(&'static str, &Vec<String>); 3] {
        [("in", &self.test.states), ("beliefs", &self.test.beliefs), ("tuples", &self.test.tuples)]
    }

    fn refuse_unused(&self) -> Result<(), Problem> {
        if let Some(name) = self.test.facts.keys().find(|name| !self.facts.contains(*name)) {
            let problem =
                self.at(&format!("facts.{name}"), Problem::new(format!("this brain has no fact `{name}`")));
            return Err(problem.suggesting(name, &self.facts));
        }
        let lists = self.lists().into_iter().filter(|list| !list.1.is_empty()).map(|list| list.0);
        let unused =
            lists.chain(self.test.event.as_ref().map(|_| "event")).find(|key| !self.keys.contains(*key));
        unused.map_or(Ok(()), |key| {
            Err(self.at(key, Problem::new(format!("this kind of brain takes no `{key}`"))))
        })
    }
}

impl TestFile for Given<'_> {
    fn list(&mut self, key: &str) -> Vec<String> {
        self.keys.insert(key.to_owned());
        self.lists().into_iter().find(|list| list.0 == key).map(|list| list.1.clone()).unwrap_or_default()
    }

    fn event(&mut self) -> Option<String> {
        self.keys.insert("event".to_owned());
        self.test.event.clone()
    }

    fn fact(&mut self, name: &str, kind: Type) -> Result<Option<Value>, Problem> {
        self.facts.insert(name.to_owned());
        let Some(given) = self.test.facts.get(name) else { return Ok(None) };
        let number = |value: &toml::Value| value.as_float().or(value.as_integer().map(|whole| whole as f64));
        let value = match kind {
            Type::Boolean => given.as_bool().map(Value::from),
            Type::Text => given.as_str().map(Value::from),
            Type::Handle if given.as_str() == Some("null") => Some(Value::Handle(None)),
            Type::Handle => given.as_integer().map(|id| Handle(id as u64).into()),
            Type::Vector => given.as_array().and_then(|parts| {
                let parts: Option<Vec<f32>> = parts.iter().map(|part| Some(number(part)? as f32)).collect();
                Some(Value::Vector(parts?.try_into().ok()?))
            }),
            _ => number(given).map(Value::from),
        };
        let refusal =
            || self.at(&format!("facts.{name}"), Problem::new(format!("`{name}` must be a {kind}")));
        value.map(Some).ok_or_else(refusal)
    }

    fn at(&self, key: &str, problem: Problem) -> Problem {
        self.file.at_key(key, problem)
    }

    /// A test of this format may list things that play no part, so only what is nearly a known name is refused.
    fn check_name(&self, key: &str, unknown: UnknownName) -> Result<(), Problem> {
        let checked =
            if unknown.is_near { refuse_undeclared(unknown, &self.test.undeclared) } else { Ok(()) };
        checked.map_err(|problem| self.at(key, problem))
    }
}

/// Puts a brain in the situation of a test of format 1, and lets it decide for `within` ticks.
pub fn run(
    (source, folder): (&Source, &Files),
    kinds: &[BrainKind],
    test: &BrainTest,
    file: &Source,
    judge: &mut Judge<'_>,
) -> Result<(), Problems> {
    let mut given = Given { test, file, facts: BTreeSet::new(), keys: BTreeSet::new() };
    engine_for(source.name()).map_err(|problem| given.at("brain", problem))?;
    let sources = with_files_in(std::slice::from_ref(source), folder)?;
    // A test gives beliefs and features of its own, which no manifest need declare.
    let words = Words::new(fit(&sources, kinds)?.words.declared(), Strictness::Lenient)?;
    let mut world = StubHost {
        answers: test.beliefs.iter().filter_map(|it| it.parse().ok()).collect(),
        ..StubHost::default()
    };
    for (id, word) in words.with_role(Role::Fact).chain(words.with_role(Role::Function)) {
        let value = given.fact(&word.name, words.gives(id).unwrap_or(Type::Number))?;
        world.values.extend(value.map(|value| (word.name.clone(), value)));
    }
    let of_guessed_kinds = kinds.iter().filter(|kind| kind.files.is_empty()).flat_map(|kind| &kind.words);
    given.facts.extend(of_guessed_kinds.filter(|word| word.gives.is_some()).map(|word| word.name.clone()));

    let vocabulary = StubHost::vocabulary(&words)?;
    let (brain, mut outputs) = (CompiledBrain::new(&sources, vocabulary.words())?, Vec::new());
    let mut me = Me { id: Handle(0), world: &mut world };
    let environment = &mut vocabulary.bind(&mut me);
    let mut context = StepContext::new(environment, &mut outputs);
    context.explains = true;
    let mut runner = Runner::new(brain.clone(), Identity::new("me", Seed(1)));
    runner.run_test(&mut given, &mut context)?;
    given.refuse_unused()?;

    let within = test.within.unwrap_or(1);
    (judge.parts, judge.dated) = (brain.elements(), (within > 1).then_some("at tick"));
    for tick in 0..within {
        if tick > 0 {
            runner.step(TICK, &mut context);
        }
        judge.take_in(
            &Step::of_outputs(source.name(), Ticks(tick), std::mem::take(context.outputs))?,
            AgentId(0),
        );
        if judge.taken.is_some() {
            break;
        }
    }
    Ok(())
}
