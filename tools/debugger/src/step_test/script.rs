//! Checks the steps of a test against a brain and its words, and turns them into what a run needs.

use std::ops::Range;
use std::time::Duration;

use cunning_core::{Problem, Role, Source};
use cunning_runtime::{
    CompiledBrain, Directory, Input, Misfit, Phase, Symbol, Text, Type, Value, Verdict, WordId, Words,
};
use toml::Spanned;

use super::file::{ActionKeys, FinishedKeys, MisfitKeys, PhaseKey, ResultKey, StepKeys, Table};
use super::terms::Syntax;
use super::values::{read_arguments, read_number, read_value, split_call};
use super::world::{ActionResult, Changes, Rows, input_count};
use crate::judge::LONGEST_WITHIN;

/// One of a test's `[[steps]]`.
#[derive(Clone, Default)]
pub struct ScriptStep {
    /// Where it is written.
    pub span: Range<usize>,
    /// Where its input is, if it has only one.
    pub input_span: Option<Range<usize>>,
    /// It is played once for each of these. `None` if the brain only takes its inputs.
    pub times: Vec<Option<Duration>>,
    pub repeat: u32,
    /// `None` if they are as before.
    pub agents: Option<Directory>,
    pub changes: Changes,
    pub finished: Vec<Finished>,
    pub inputs: Vec<Input>,
    pub actions: Vec<ActionResult>,
}

/// The host has ended a running action without being asked.
#[derive(Clone)]
pub struct Finished {
    pub name: String,
    /// Among the running actions of that name, oldest first.
    pub index: usize,
    pub succeeded: bool,
}

pub struct ScriptReader<'a> {
    pub source: &'a Source,
    pub brain: &'a CompiledBrain,
    /// The agent's own.
    pub name: &'a str,
    pub undeclared: &'a [String],
    /// Those of the step that is being read.
    pub agents: Directory,
}

fn misfit(MisfitKeys { argument, expected }: &MisfitKeys) -> Misfit {
    (argument.get() - 1, Symbol::new(expected).name())
}

fn read_seconds(written: &toml::Value) -> Result<Vec<Option<Duration>>, Problem> {
    let all =
        written.as_array().filter(|all| !all.is_empty()).map_or(std::slice::from_ref(written), Vec::as_slice);
    let read = |it: &toml::Value| Duration::try_from_secs_f64(read_number(it)?).ok().map(Some);
    all.iter()
        .map(read)
        .collect::<Option<_>>()
        .ok_or_else(|| Problem::new("this must be a number of seconds, from 0"))
}

impl ScriptStep {
    /// Each time that it is played.
    pub fn turns(&self) -> impl Iterator<Item = (&ScriptStep, Option<Duration>)> + Clone {
        (0..self.repeat).flat_map(|_| &self.times).map(move |&time| (self, time))
    }
}

impl ScriptReader<'_> {
    pub fn words(&self) -> &Words {
        self.brain.words()
    }

    /// Places a problem that has no place yet.
    pub fn at<T>(&self, place: &Spanned<T>) -> impl Fn(Problem) -> Problem {
        move |problem| if problem.file.is_some() { problem } else { self.source.at(place.span(), problem) }
    }

    pub fn read_agents(&mut self, table: &Table) -> Result<Directory, Problem> {
        let mut agents = Directory::default();
        for (name, written) in table {
            let handle = read_value(name.get_ref(), written.get_ref(), Some(Type::Handle), Directory::EMPTY);
            match handle.map_err(self.at(written))? {
                Value::Handle(Some(handle)) if agents.add(handle, &name.get_ref().as_str().into()) => {}
                _ => return Err(self.at(written)(Problem::new("each agent needs a handle of its own"))),
            }
        }
        self.agents = agents.clone();
        Ok(agents)
    }

    /// A table's values in the order written. `declared` gives the type of a name, or refuses it.
    pub fn read_values(
        &self,
        table: &Table,
        declared: impl Fn(&str) -> Result<Option<Type>, Problem>,
    ) -> Result<Vec<(Text, Value)>, Problem> {
        let mut entries: Vec<_> = table.iter().collect();
        entries.sort_by_key(|entry| entry.0.span().start);
        let read = |(key, written): (&Spanned<String>, &Spanned<toml::Value>)| {
            let (name, kind) = (key.get_ref(), declared(key.get_ref()).map_err(self.at(key))?);
            let value = read_value(name, written.get_ref(), kind, &self.agents).map_err(self.at(written))?;
            Ok((Text::new(name), value))
        };
        entries.into_iter().map(read).collect()
    }

    pub fn read_changes(&self, facts: &Table, queries: &Table) -> Result<Changes, Problem> {
        let (words, mut changes) = (self.words(), Changes::default());
        for (key, written) in facts {
            let (name, arguments) = split_call(key.get_ref());
            let roles =
                if arguments.is_some() { &[Role::Function][..] } else { &[Role::Fact, Role::Function] };
            let noun = if arguments.is_some() { "function" } else { "fact" };
            let word = self.find(roles, noun, name, |_| true).map_err(self.at(key))?;
            let arguments =
                arguments.map(|it| read_arguments(name, it, words.parameters(word), &self.agents));
            let key = match arguments.transpose().map_err(self.at(key))? {
                Some(arguments) => Changes::read_key(words, word, &arguments),
                None => (word.0, None),
            };
            let value = read_value(name, written.get_ref(), words.gives(word), &self.agents);
            changes.facts.insert(key, value.map_err(self.at(written))?);
        }
        for (key, written) in queries {
            let (word, arguments) = self.read_query(key.get_ref()).map_err(self.at(key))?;
            let rows = self.read_rows(word, written.get_ref()).map_err(self.at(written))?;
            changes.queries.insert(Changes::query_key(word, arguments.arguments()), rows);
        }
        Ok(changes)
    }

    pub fn read_step(&mut self, step: &Spanned<StepKeys>) -> Result<ScriptStep, Problem> {
        let keys = step.get_ref();
        let agents = keys.agents.as_ref().map(|table| self.read_agents(table)).transpose()?;
        let times = match &keys.seconds {
            Some(seconds) if keys.inputs_only => {
                return Err(self.at(seconds)(Problem::new("no time passes in a step that is `inputs_only`")));
            }
            Some(seconds) => read_seconds(seconds.get_ref()).map_err(self.at(seconds))?,
            None => vec![(!keys.inputs_only).then_some(Duration::ZERO)],
        };
        if let Some(repeat) = keys.repeat.as_ref().filter(|it| !(1..=LONGEST_WITHIN).contains(it.get_ref())) {
            return Err(self.at(repeat)(Problem::new(format!("`repeat` is from 1 to {LONGEST_WITHIN}"))));
        }
        let finished = keys.finished.iter().map(|it| self.read_finished(it.get_ref()).map_err(self.at(it)));
        let inputs = keys.inputs.iter().map(|it| self.read_input(it.get_ref()).map_err(self.at(it)));
        let actions = keys.actions.iter().map(|it| self.read_action(it.get_ref()).map_err(self.at(it)));
        Ok(ScriptStep {
            span: step.span(),
            input_span: keys.inputs.first().filter(|_| keys.inputs.len() == 1).map(Spanned::span),
            times,
            repeat: keys.repeat.as_ref().map_or(1, |repeat| *repeat.get_ref()),
            agents,
            changes: self.read_changes(&keys.facts, &keys.queries)?,
            finished: finished.collect::<Result<_, _>>()?,
            inputs: inputs.collect::<Result<_, _>>()?,
            actions: actions.collect::<Result<_, _>>()?,
        })
    }

    /// The first word of these roles that has this name and `fits`.
    pub fn find(
        &self,
        roles: &[Role],
        noun: &str,
        name: &str,
        fits: impl Fn(WordId) -> bool,
    ) -> Result<WordId, Problem> {
        let known = roles.iter().flat_map(|&role| self.words().with_role(role)).filter(|word| fits(word.0));
        known.clone().find(|word| word.1.name == name).map(|word| word.0).ok_or_else(|| {
            let problem = Problem::new(format!("the game has no {noun} `{name}`"));
            match self.brain.parameters().iter().any(|parameter| parameter.0 == name) {
                true => problem.with_help("it is the brain's own, so give it under `[parameters]`"),
                false => problem.suggesting(name, known.map(|word| &word.1.name)),
            }
        })
    }

    fn read_query(&self, key: &str) -> Result<(WordId, cunning_runtime::Term), Problem> {
        let (name, written) = split_call(key);
        let arguments = Syntax::Row.read(written.unwrap_or_default())?;
        let has = |count: usize| move |word| self.words().get(word).parameters.len() == count;
        let word = match (written, name.rsplit_once('/').and_then(|it| Some((it.0, it.1.parse().ok()?)))) {
            (None, Some((name, count))) => self.find(&[Role::Percept], "percept", name, has(count))?,
            (None, None) if self.words().find(Role::Query, name).is_none() => {
                self.find(&[Role::Percept], "percept", name, |_| true)?
            }
            _ => {
                let (name, count) = (name.trim_start_matches("host."), arguments.arguments().len());
                let declared = self.words().get(self.find(&[Role::Query], "query", name, |_| true)?);
                self.find(&[Role::Query], "query", name, has(count)).map_err(|_| {
                    let all: Vec<&str> = declared.parameters.iter().map(|it| it.name.as_str()).collect();
                    Problem::new(format!("this query is `{name}({})`", all.join(", ")))
                        .with_help("give each argument, with `_` for an output")
                })?
            }
        };
        Ok((word, arguments))
    }

    fn read_rows(&self, word: WordId, written: &toml::Value) -> Result<Rows, Problem> {
        let declared = self.words().get(word);
        let outputs = &declared.parameters[input_count(self.words(), word)..];
        let refusal = || {
            let names: Vec<&str> = outputs.iter().map(|it| it.name.as_str()).collect();
            Problem::new(format!(
                "`{}` needs a list of answers, each as \"{}\"",
                declared.name,
                names.join(", ")
            ))
        };
        let read = |row: &toml::Value| {
            let row = Syntax::Row.read(row.as_str().ok_or_else(refusal)?)?;
            if row.arguments().len() == outputs.len() { Ok(row) } else { Err(refusal()) }
        };
        match written {
            toml::Value::Boolean(false) => Ok(Ok(None)),
            toml::Value::Array(rows) => Ok(Ok(Some(rows.iter().map(read).collect::<Result<_, _>>()?))),
            _ => Ok(Err(misfit(&written.clone().try_into().map_err(|_| refusal())?))),
        }
    }

    fn read_finished(
        &self,
        FinishedKeys { action, nth, result }: &FinishedKeys,
    ) -> Result<Finished, Problem> {
        self.find(&[Role::Action], "running action", action, |word| self.words().get(word).runs)?;
        match (nth.unwrap_or(1).checked_sub(1), result) {
            (None, _) => Err(Problem::new("`nth` counts from 1")),
            (_, Some(ResultKey::Running)) => {
                Err(Problem::new("an action that has finished is not `running`"))
            }
            (Some(index), _) => {
                Ok(Finished { name: action.clone(), index, succeeded: *result != Some(ResultKey::Failed) })
            }
        }
    }

    fn read_action(&self, keys: &ActionKeys) -> Result<ActionResult, Problem> {
        let word = self.words().get(self.find(
            &[Role::Action, Role::Deed, Role::Leaf, Role::Decorator, Role::Control],
            "action",
            &keys.action,
            |_| true,
        )?);
        let verdict = match (keys.result, &keys.found, &keys.misfit) {
            (None, None, None) => None,
            (Some(ResultKey::Succeeded), None, None) => Some(Ok(Verdict::Done)),
            (Some(_), None, None) if word.role == Role::Action && !word.runs => {
                return Err(Problem::new(format!("`{}` is over at once, and always succeeds", word.name)));
            }
            (Some(ResultKey::Running), None, None) => Some(Ok(Verdict::Underway)),
            (Some(ResultKey::Failed), None, None) => Some(Ok(Verdict::Refused)),
            (None, Some(found), None) => {
                Some(Ok(Verdict::Found(Syntax::Row.read(found)?.arguments().to_vec())))
            }
            (None, None, Some(keys)) => Some(Err(misfit(keys))),
            _ => return Err(Problem::new("an action has one of `result`, `found` and `misfit`")),
        };
        let phase = keys.phase.map(|phase| match phase {
            PhaseKey::Start => Phase::Start,
            PhaseKey::Continue => Phase::Continue,
            PhaseKey::Cancel => Phase::Cancel,
        });
        let changes = self.read_changes(&keys.facts, &keys.queries)?;
        Ok(ActionResult { name: keys.action.clone(), phase, verdict, changes })
    }
}
