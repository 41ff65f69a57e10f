//! The lines that `cunning run` reads.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::time::Duration;

use cunning_core::{Problem, Role, Source};
use cunning_runtime::{
    CompiledBrain, Engine, Event, Input, Progress, Term, Text, Type, Value, Words, from_term,
};

pub enum Line {
    Wait(Duration),
    Tick,
    Give(Input),
    /// A fact, or what a function gives.
    Set(String, Value),
    /// What the calls of an action give.
    Answer(String, Vec<Progress>),
}

/// Reads lines for these brains.
pub struct Reader<'a> {
    pub engines: &'a [&'static Engine],
    pub words: Vec<Arc<Words>>,
    pub brains: Vec<CompiledBrain>,
    /// Who makes the requests to a tuple centre.
    pub who: &'a str,
}

fn term(text: &str) -> Result<Term, Problem> {
    text.parse()
        .map_err(|problem: Problem| Problem::new(format!("`{text:.60}` is not a term: {}", problem.message)))
}

/// With no type declared, it is of the first that it can be.
fn value(name: &str, text: &str, kind: Option<Type>) -> Result<Value, Problem> {
    let term = term(text)?;
    match kind {
        Some(kind) => {
            from_term(&term, kind).map_err(|expected| Problem::new(format!("`{name}` must be {expected}")))
        }
        None => [Type::Number, Type::Boolean, Type::Vector, Type::Handle, Type::Text]
            .into_iter()
            .find_map(|kind| from_term(&term, kind).ok())
            .ok_or_else(|| Problem::new(format!("`{name}` cannot be `{text:.60}`"))),
    }
}

impl Reader<'_> {
    /// `None` for a blank line or a comment.
    pub fn read(&self, line: &Source) -> Result<Option<Line>, Problem> {
        let text = line.text();
        let (verb, rest) =
            text.split_once(char::is_whitespace).map_or((text, ""), |(verb, rest)| (verb, rest.trim()));
        let parts: Vec<&str> = rest.split_whitespace().collect();
        Ok(Some(match (verb, &parts[..]) {
            _ if text.is_empty() || text.starts_with('%') => return Ok(None),
            ("wait", [milliseconds]) => {
                let nanoseconds = milliseconds.parse::<f64>().ok().map(|it| (it * 1e6).round());
                let nanoseconds = nanoseconds.filter(|it| (0.0..u64::MAX as f64).contains(it));
                let refusal = || Problem::new(format!("cannot wait `{milliseconds:.60}` milliseconds"));
                Line::Wait(Duration::from_nanos(nanoseconds.ok_or_else(refusal)? as u64))
            }
            ("event", [name, data @ ..]) if data.len() <= Event::MOST_DATA => {
                let data = self.assignments(data, |field| self.field_type(name, field))?;
                Line::Give(
                    data.into_iter()
                        .fold(Event::new(name), |event, (field, value)| event.with(field.as_str(), value))
                        .into(),
                )
            }
            ("choose", [choice, facts @ ..]) => {
                let facts = self.assignments(facts, |name| self.fact_type(name))?;
                Line::Give(Input::Choose { choice: (*choice).to_owned(), facts, tickets: None })
            }
            ("reward", [reward]) => Line::Give(Input::Reward(
                reward
                    .parse()
                    .map_err(|_| Problem::new(format!("the reward `{reward:.60}` is not a number")))?,
            )),
            ("goal", [_, ..]) => Line::Give(Input::Goal(term(rest.trim_start_matches('!'))?)),
            ("perceive", [_, ..]) => {
                let percepts = term(rest)?;
                Line::Give(Input::Percepts(if percepts.is_list() {
                    percepts.items().cloned().collect()
                } else {
                    vec![percepts]
                }))
            }
            ("set", [name, _, ..]) => {
                let kind = self
                    .fact_type(name)
                    .ok_or_else(|| self.unknown("fact", name, &[Role::Fact, Role::Function]))?;
                Line::Set((*name).to_owned(), value(name, rest[name.len()..].trim(), Some(kind))?)
            }
            ("tick", []) => Line::Tick,
            ("answer", [_, .., letters]) => {
                let name = rest[..rest.len() - letters.len()].trim();
                Line::Answer(name.to_owned(), self.outcomes(name, letters)?)
            }
            _ => match self.engines.iter().find_map(|engine| engine.console.read_line) {
                Some(read) => Line::Give(read(line, self.who)?),
                None => {
                    let mut usages: Vec<&str> =
                        self.engines.iter().map(|engine| engine.console.usage).collect();
                    usages.dedup();
                    return Err(Problem::new(format!(
                        "expected {} or `wait MILLISECONDS`",
                        usages.join(", ")
                    )));
                }
            },
        }))
    }

    fn assignments(
        &self,
        parts: &[&str],
        kind: impl Fn(&str) -> Option<Type>,
    ) -> Result<Vec<(Text, Value)>, Problem> {
        let read = |part: &&str| {
            let (name, text) = part.split_once('=').filter(|parts| !parts.0.is_empty()).ok_or_else(|| {
                Problem::new(format!("expected `NAME=VALUE`, with no space in it, found `{part:.60}`"))
            })?;
            Ok((Text::new(name), value(name, text, kind(name))?))
        };
        parts.iter().map(read).collect()
    }

    fn outcomes(&self, action: &str, letters: &str) -> Result<Vec<Progress>, Problem> {
        let roles = [Role::Action, Role::Deed, Role::Leaf];
        let declared = self
            .words
            .iter()
            .find_map(|words| Some(words.get(roles.iter().find_map(|&it| words.find(it, action))?)));
        match declared {
            None => {
                self.check_label(action).unwrap_or_else(|| Err(self.unknown("action", action, &roles)))?
            }
            Some(word) if word.role == Role::Action && !word.runs => {
                return Err(Problem::new(format!("`{action}` is over at once, and cannot fail")));
            }
            Some(_) => {}
        }
        let read = |letter: char| match letter.to_ascii_uppercase() {
            'S' => Ok(Progress::Succeeded),
            'F' => Ok(Progress::Failed),
            'R' => Ok(Progress::Running),
            _ => Err(Problem::new(format!("an answer is S, F or R, not `{letter}`"))),
        };
        letters.chars().map(read).collect()
    }

    /// Whether the leaves of this `name` can be told what to answer. `None` if no file has such a name.
    fn check_label(&self, label: &str) -> Option<Result<(), Problem>> {
        let is_in = |source: &Source| {
            ['"', '\''].iter().any(|quote| source.text().contains(&format!("{quote}{label}{quote}")))
        };
        let brain = self.brains.iter().find(|brain| brain.sources().iter().any(is_in))?;
        let kinds: Vec<String> =
            brain.elements().into_iter().filter(|it| it.name == label).flat_map(|it| it.names).collect();
        Some(
            match kinds
                .first()
                .filter(|_| kinds.iter().all(|kind| brain.words().find(Role::Leaf, kind).is_none()))
            {
                Some(kind) => {
                    Err(Problem::new(format!("`{label}` is a `{kind}`, which takes no answers by its name")))
                }
                None => Ok(()),
            },
        )
    }

    fn fact_type(&self, name: &str) -> Option<Type> {
        self.words
            .iter()
            .find_map(|words| words.gives(words.find(Role::Fact, name).or(words.find(Role::Function, name))?))
    }

    fn field_type(&self, event: &str, field: &str) -> Option<Type> {
        self.words.iter().find_map(|words| {
            let event = words.event(event)?;
            Some(
                words.parameters(event)
                    [words.get(event).parameters.iter().position(|it| it.name == field)?],
            )
        })
    }

    fn unknown(&self, noun: &str, name: &str, roles: &[Role]) -> Problem {
        let known =
            self.words.iter().flat_map(|words| words.declared()).filter(|word| roles.contains(&word.role));
        let problem =
            Problem::new(format!("there is no {noun} `{name:.60}`")).with_help("give a manifest as --host");
        let leaves = self.brains.iter().filter(|_| roles.contains(&Role::Leaf)).flat_map(|brain| {
            brain
                .elements()
                .into_iter()
                .filter(|it| it.names.iter().any(|kind| brain.words().find(Role::Leaf, kind).is_some()))
        });
        let known: BTreeSet<String> =
            known.map(|word| word.name.clone()).chain(leaves.map(|it| it.name)).collect();
        problem.suggesting(name, known)
    }
}
