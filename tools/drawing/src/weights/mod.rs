//! A TOML file's keys and values, for the table of weights, and edits that leave the rest of it as it is.

mod statements;

use cunning_core::{Problem, Source};
use serde::{Deserialize, Serialize};
use toml_edit::{Document, Item};
use toml_writer::{ToTomlKey, ToTomlValue};
use ts_rs::TS;

use crate::utf16::Offsets;
use statements::Sections;

/// A key and its value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export_to = "drawing.ts")]
pub struct Entry {
    /// Without its quotes.
    pub key: String,
    /// Where the key is first written.
    #[serde(default)]
    #[ts(optional)]
    pub at: Option<usize>,
    /// What it holds.
    pub value: Value,
}

/// What a key holds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(untagged)]
#[ts(export_to = "drawing.ts")]
pub enum Value {
    /// A finite one.
    Number(f64),
    /// A string, or anything else as it is written.
    Text(String),
    /// An array.
    List(Vec<Value>),
    /// A table, however it is written.
    Table {
        /// In the order of the file.
        entries: Vec<Entry>,
    },
}

fn parse(source: &Source) -> Result<Document<&str>, Problem> {
    Document::parse(source.toml_text()?)
        .map_err(|error| source.error(error.span().unwrap_or_default(), error.message()))
}

pub fn read(source: &Source) -> Result<Vec<Entry>, Problem> {
    Ok(entries(parse(source)?.as_item(), source.text(), &Offsets::new(source.text())))
}

fn entries(table: &Item, text: &str, offsets: &Offsets) -> Vec<Entry> {
    let entry = |(key, item): (&str, &Item)| Entry {
        key: key.to_owned(),
        at: table.as_table_like().and_then(|table| table.key(key)?.span()).map(|span| offsets.of(span.start)),
        value: value(item, text, offsets),
    };
    let mut all: Vec<Entry> =
        table.as_table_like().into_iter().flat_map(|table| table.iter()).map(entry).collect();
    all.sort_by_key(|entry| entry.at);
    all
}

fn value(item: &Item, text: &str, offsets: &Offsets) -> Value {
    let number = item.as_float().or(item.as_integer().map(|whole| whole as f64)).filter(|it| it.is_finite());
    match (number, item.as_array()) {
        (Some(number), _) => Value::Number(number),
        (_, Some(list)) => {
            Value::List(list.iter().map(|it| value(&Item::Value(it.clone()), text, offsets)).collect())
        }
        _ if item.is_table_like() => Value::Table { entries: entries(item, text, offsets) },
        _ => Value::Text(item.as_str().unwrap_or(&text[item.span().unwrap_or_default()]).to_owned()),
    }
}

impl Value {
    fn to_toml(&self) -> String {
        match self {
            Value::Number(number) if number.abs() < 1e15 => number.to_string(),
            Value::Number(number) => format!("{number:e}"),
            Value::Text(text) => text.to_toml_value(),
            Value::List(list) => {
                format!("[{}]", list.iter().map(Value::to_toml).collect::<Vec<_>>().join(", "))
            }
            Value::Table { entries } => format!("{{ {} }}", lines(entries).join(", ")),
        }
    }
}

fn dotted(path: &[String]) -> String {
    path.iter().map(|key| key.to_toml_key()).collect::<Vec<_>>().join(".")
}

fn lines(entries: &[Entry]) -> Vec<String> {
    entries.iter().map(|entry| format!("{} = {}", entry.key.to_toml_key(), entry.value.to_toml())).collect()
}

fn find<'a>(root: &'a Item, path: &[String]) -> Option<&'a Item> {
    path.iter().try_fold(root, |item, key| {
        if item.is_array() { item.get(key.parse::<usize>().ok()?) } else { item.get(key) }
    })
}

fn spliced(source: &Source, (range, new): (std::ops::Range<usize>, String)) -> Result<Source, Problem> {
    let edited = Source::new(
        source.name(),
        &[&source.text()[..range.start], &new, &source.text()[range.end..]].concat(),
    );
    parse(&edited)
        .map_err(|problem| Problem::new(format!("that would break the file: {}", problem.message)))?;
    Ok(edited)
}

pub fn set(source: &Source, path: &[String], new: &Value) -> Result<String, Problem> {
    let (document, text) = (parse(source)?, source.text());
    let is_dotted = |item: &Item| item.as_table_like().is_some_and(|table| table.is_dotted());
    let splice = match (find(document.as_item(), path), path.split_last()) {
        (_, None) => return Err(Problem::new("a key is needed")),
        (Some(old), _) if value(old, text, &Offsets::new("")) == *new => return Ok(text.to_owned()),
        (Some(old), _) if old.is_value() && !is_dotted(old) => {
            (old.span().unwrap_or_default(), new.to_toml())
        }
        (Some(_), _) => return set(&Source::new(source.name(), &remove(source, path)?), path, new),
        (None, Some((_, parent))) => {
            let sections = Sections::of(&document);
            match new {
                Value::Table { entries } if sections.has_headers_in(parent) => {
                    sections.add_section(parent, &format!("[{}]", dotted(path)), &lines(entries))
                }
                _ if sections.lacks_a_header(parent) => sections.add_header(
                    parent,
                    &format!("[{}]\n{} = {}", dotted(parent), dotted(&path[parent.len()..]), new.to_toml()),
                ),
                _ => sections
                    .add_statement(parent, |known| format!("{} = {}", dotted(&path[known..]), new.to_toml())),
            }
        }
    };
    Ok(spliced(source, splice)?.text().to_owned())
}

pub fn remove(source: &Source, path: &[String]) -> Result<String, Problem> {
    let mut source = source.clone();
    // A table may be written in several places.
    loop {
        let found = Sections::of(&parse(&source)?).last_place_of(path).filter(|_| !path.is_empty());
        let Some(range) = found else { return Ok(source.text().to_owned()) };
        source = spliced(&source, (range, String::new()))?;
    }
}
