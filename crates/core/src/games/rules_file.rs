//! Reads a game's TOML rules file and the `--set` changes to it, with a place for every error.

use std::ops::Range;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use toml::de::{DeTable, DeValue, Deserializer};
use toml::{Spanned, Table, Value};
use ts_rs::TS;

use crate::{Excerpt, Problem, Problems, Source};

/// The range of a number in a rules file. In the key, `*` stands for any one name or index, as in
/// `classes.*.health`.
#[derive(Clone, Copy, Debug)]
pub struct Limit(pub &'static str, pub f64, pub f64);

/// A number in a TOML file, for a slider.
#[derive(Clone, Debug, PartialEq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "core.ts")]
#[doc(hidden)]
pub struct TunableValue {
    /// Dotted, with indexes for lists.
    pub key: String,
    /// As it is now.
    pub value: f64,
    /// Whether it is written without a point.
    pub is_whole: bool,
    /// The lowest allowed.
    pub least: f64,
    /// The highest allowed.
    pub most: f64,
    /// Where it is written.
    pub at: Excerpt,
}

/// A rule value that is well formed but cannot be played.
#[derive(Clone, Debug)]
pub struct RuleError {
    /// Dotted, with indexes for lists: `hero.chain.2`.
    pub key: String,
    /// What is wrong. The reader gives it its place.
    pub problem: Problem,
}

/// The contents of a rules file.
pub trait RuleValues: DeserializeOwned {
    /// The ranges of its numbers. The first that matches applies; with none, it is 0 to a million.
    const LIMITS: &'static [Limit];

    /// Checks what ranges cannot, such as a name that must be defined elsewhere in the file.
    fn errors(&self) -> Vec<RuleError>;

    /// Reads the file, then applies each `key=value` of `set`.
    fn read(source: &Source, set: &[String]) -> Result<Self, Problems> {
        let mut values = None;
        let changed = read_changed(source, set, Self::LIMITS, &mut |document| {
            Self::deserialize(document).map(|read| values = Some(read))
        })?;
        let values: Self = values.expect("a file that is accepted has been read");
        refuse(values.errors(), source, set, &changed).map(|()| values)
    }
}

type Reader<'r> = &'r mut dyn FnMut(Deserializer<'_>) -> Result<(), toml::de::Error>;

/// Calls `read` on the file and again after each change, checks the ranges, and returns the keys that were changed.
/// It is apart from [`RuleValues::read`] so that it is compiled once, and not for each game.
fn read_changed<'a>(
    source: &Source,
    set: &'a [String],
    limits: &[Limit],
    read: Reader<'_>,
) -> Result<Vec<&'a str>, Problems> {
    let mut table = DeTable::parse(source.toml_text()?).map_err(|error| source.toml_error(&error))?;
    read(table.clone().into()).map_err(|error| source.toml_error(&error))?;
    let mut changed = Vec::new();
    for change in set {
        changed.push(apply(table.get_mut(), change).map_err(|problem| blame_change(change, problem))?);
        read(table.clone().into())
            .map_err(|error| blame_change(change, with_advice(Problem::new(error.message()))))?;
    }
    let mut errors = Vec::new();
    for (key, value) in
        &Table::deserialize(Deserializer::from(table)).map_err(|error| source.toml_error(&error))?
    {
        check_limits(key.clone(), value, limits, &mut errors);
    }
    refuse(errors, source, set, &changed).map(|()| changed)
}

/// Each is placed at the change that caused it, or else in the file.
fn refuse(errors: Vec<RuleError>, source: &Source, set: &[String], changed: &[&str]) -> Result<(), Problems> {
    let place = |RuleError { key, problem }| match changed.iter().rposition(|changed| covers(changed, &key)) {
        Some(index) => blame_change(&set[index], problem),
        None => source.at_key(&key, problem),
    };
    if errors.is_empty() {
        Ok(())
    } else {
        Err(Problems(errors.into_iter().take(MOST_ERRORS).map(place).collect()))
    }
}

const MOST_ERRORS: usize = 20;
const MOST_FIGURES: usize = 1000;
const ANY_NUMBER: Limit = Limit("", 0.0, 1e6);

impl Source {
    /// Places a problem at the value of a dotted key in this TOML file.
    pub fn at_key(&self, key: &str, problem: Problem) -> Problem {
        self.at(self.span_of_key(key).unwrap_or_else(|(deepest, _)| deepest), problem)
    }

    /// Where a dotted key's value is written; or else the deepest part of the key that is, and what is missing.
    #[doc(hidden)]
    pub fn span_of_key(&self, key: &str) -> Result<Range<usize>, (Range<usize>, Problem)> {
        let root = DeTable::parse(self.toml_text().map_err(|problem| (0..0, problem))?)
            .map_err(|error| (0..0, self.error(error.span().unwrap_or_default(), error.message())))?;
        let root = DeValue::Table(root.into_inner());
        let (mut value, mut span) = (&root, 0..0);
        for part in key.split('.') {
            let Some(inner) = value.get(part).or_else(|| value.get(part.parse::<usize>().ok()?)) else {
                let known = value.as_table().into_iter().flat_map(|table| table.keys().map(Spanned::get_ref));
                return Err((
                    span,
                    Problem::new(format!("{} has no key `{key}`", self.name())).suggesting(part, known),
                ));
            };
            (value, span) = (inner.get_ref(), inner.span());
        }
        Ok(span)
    }

    /// The numbers of this TOML file in the order written, or none if it is not TOML.
    #[doc(hidden)]
    pub fn figures(&self, limits: &[Limit]) -> Vec<TunableValue> {
        let Ok(Ok(root)) = self.toml_text().map(DeTable::parse) else { return Vec::new() };
        let mut open: Vec<(String, &Spanned<DeValue<'_>>)> =
            root.get_ref().iter().map(|(key, value)| (key.get_ref().to_string(), value)).collect();
        let mut numbers = Vec::new();
        while let Some((key, value)) = open.pop() {
            match value.get_ref() {
                DeValue::Table(table) => {
                    open.extend(
                        table.iter().map(|(name, value)| (format!("{key}.{}", name.get_ref()), value)),
                    );
                }
                DeValue::Array(list) => {
                    open.extend(
                        list.iter().enumerate().map(|(index, value)| (format!("{key}.{index}"), value)),
                    );
                }
                DeValue::Integer(_) => numbers.push((value.span(), key, true)),
                DeValue::Float(_) => numbers.push((value.span(), key, false)),
                _ => {}
            }
        }
        numbers.sort_by_key(|number| number.0.start);
        let figure = |(span, key, is_whole): (Range<usize>, String, bool)| {
            let value = self.text()[span.clone()]
                .replace('_', "")
                .parse()
                .ok()
                .filter(|value: &f64| value.is_finite())?;
            let Limit(_, least, most) = limit_of(&key, limits);
            let at = Excerpt { text: String::new(), ..*self.error(span, "").excerpt? };
            Some(TunableValue { key, value, is_whole, least: least.min(value), most: most.max(value), at })
        };
        numbers.into_iter().take(MOST_FIGURES).filter_map(figure).collect()
    }

    /// Reads it as TOML.
    pub fn toml<T: DeserializeOwned>(&self) -> Result<T, Problem> {
        toml::from_str(self.toml_text()?).map_err(|error| self.toml_error(&error))
    }

    fn toml_error(&self, error: &toml::de::Error) -> Problem {
        with_advice(self.error(error.span().unwrap_or_default(), error.message()))
    }
}

/// serde lists every name that it knows after an unknown one; the nearest is more use.
fn with_advice(problem: Problem) -> Problem {
    let message =
        problem.message.replace("unknown field", "unknown key").replace("missing field", "missing key");
    match message.split_once(", expected").filter(|_| message.starts_with("unknown")) {
        Some((unknown, known)) => {
            let name = unknown.split('`').nth(1).unwrap_or_default();
            let problem = Problem { message: unknown.replace("variant", "value"), ..problem };
            problem.suggesting(name, known.split('`').skip(1).step_by(2))
        }
        None => {
            let plain = message.replace("u32", "a whole number, 0 or more").replace("f32", "a number");
            Problem { message: plain, ..problem }
        }
    }
}

fn blame_change(change: &str, problem: Problem) -> Problem {
    Problem { message: format!("in the setting `{change}`: {}", problem.message), ..problem }
}

/// Returns the key that was changed.
fn apply<'a: 't, 't>(table: &mut DeTable<'t>, change: &'a str) -> Result<&'a str, Problem> {
    let (key, text) = change.split_once('=').ok_or_else(|| Problem::new("expected KEY=VALUE"))?;
    let (key, text) = (key.trim(), text.trim());
    let mut parts = key.split('.');
    let last = parts.next_back().unwrap_or_default();
    let mut table = table;
    for part in parts {
        if !table.contains_key(part) {
            return Err(Problem::new(format!("unknown key `{part}`"))
                .suggesting(part, table.keys().map(Spanned::get_ref)));
        }
        let Some(DeValue::Table(inner)) = table.get_mut(part).map(Spanned::get_mut) else {
            return Err(Problem::new(format!("`{part}` has no keys inside it")));
        };
        table = inner;
    }
    // A bare word is a string, so that `mode=waves` needs no quotes in a shell.
    let value = DeValue::parse(text).unwrap_or_else(|_| Spanned::new(0..0, DeValue::String(text.into())));
    table.insert(Spanned::new(0..0, last.into()), value);
    Ok(key)
}

fn check_limits(key: String, value: &Value, limits: &[Limit], errors: &mut Vec<RuleError>) {
    let mut inside = |name: &dyn std::fmt::Display, value| {
        check_limits(format!("{key}.{name}"), value, limits, errors);
    };
    let number = match value {
        Value::Table(table) => return table.iter().for_each(|(name, value)| inside(name, value)),
        Value::Array(list) => {
            return list.iter().enumerate().for_each(|(index, value)| inside(&index, value));
        }
        Value::Integer(whole) => *whole as f64,
        Value::Float(number) => *number,
        _ => return,
    };
    let Limit(_, least, most) = limit_of(&key, limits);
    if !(least..=most).contains(&number) {
        let problem = Problem::new(format!("`{key}` is {number}, but must be from {least} to {most}"));
        errors.push(RuleError { key, problem });
    }
}

fn limit_of(key: &str, limits: &[Limit]) -> Limit {
    *limits.iter().find(|limit| matches(limit.0, key)).unwrap_or(&ANY_NUMBER)
}

/// Whether to set one dotted key is to set another: the same, or one inside it.
pub(super) fn covers(set: &str, key: &str) -> bool {
    format!("{key}.").starts_with(&format!("{set}."))
}

pub(super) fn matches(pattern: &str, key: &str) -> bool {
    let mut parts = key.split('.');
    pattern.split('.').all(|wanted| parts.next().is_some_and(|part| wanted == "*" || wanted == part))
        && parts.next().is_none()
}
