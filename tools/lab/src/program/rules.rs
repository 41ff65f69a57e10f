//! A program's rules file as a request has it: one value for each dotted key.

use std::collections::BTreeMap;

use cunning_core::{Problem, Source};
use serde_json::Value as Json;
use toml::{Table, Value};

pub type Rules = BTreeMap<String, Json>;

/// Applies each `key=value` of `set`. The program cannot say what it accepts, so a key must be in the file, and keep its kind.
pub fn read(source: &Source, set: &[String]) -> Result<Rules, Problem> {
    let mut rules = Rules::new();
    flatten("", source.toml()?, &mut rules).map_err(|key| source.at_key(&key, not_finite(&key)))?;
    for change in set {
        apply(&mut rules, change).map_err(|mut problem| {
            problem.message = format!("in the setting `{change}`: {}", problem.message);
            problem
        })?;
    }
    Ok(rules)
}

/// The error is the key of a value that JSON cannot hold.
fn flatten(prefix: &str, table: Table, rules: &mut Rules) -> Result<(), String> {
    for (name, value) in table {
        let key = format!("{prefix}{name}");
        match value {
            Value::Table(inner) => flatten(&format!("{key}."), inner, rules)?,
            value => _ = rules.insert(key.clone(), to_json(value).ok_or(key)?),
        }
    }
    Ok(())
}

fn apply(rules: &mut Rules, change: &str) -> Result<(), Problem> {
    let (key, text) = change.split_once('=').ok_or_else(|| Problem::new("expected KEY=VALUE"))?;
    let (key, text) = (key.trim(), text.trim());
    let Some(old) = rules.get_mut(key) else {
        return Err(Problem::new(format!("unknown key `{key}`")).suggesting(key, rules.keys()));
    };
    // A bare word is a string, so that `mode=waves` needs no quotes in a shell.
    let new = to_json(text.parse().unwrap_or_else(|_| Value::from(text))).ok_or_else(|| not_finite(key))?;
    if kind(&new) != kind(old) {
        return Err(Problem::new(format!("`{key}` is {}, not {}", kind(old), kind(&new))));
    }
    *old = new;
    Ok(())
}

fn to_json(value: Value) -> Option<Json> {
    Some(match value {
        Value::String(text) => text.into(),
        Value::Integer(whole) => whole.into(),
        Value::Float(number) => serde_json::Number::from_f64(number)?.into(),
        Value::Boolean(truth) => truth.into(),
        Value::Datetime(time) => time.to_string().into(),
        Value::Array(list) => list.into_iter().map(to_json).collect::<Option<_>>()?,
        Value::Table(table) => {
            table.into_iter().map(|(name, value)| Some((name, to_json(value)?))).collect::<Option<_>>()?
        }
    })
}

fn kind(value: &Json) -> &'static str {
    match value {
        Json::Number(_) => "a number",
        Json::Bool(_) => "true or false",
        Json::Array(_) => "a list",
        Json::String(_) => "a string",
        Json::Object(_) | Json::Null => "a table",
    }
}

fn not_finite(key: &str) -> Problem {
    Problem::new(format!("`{key}` must be finite, since JSON has no `inf` or `nan`"))
}
