//! A value in a save. Format 2 adds kinds to the end of format 1's, so one reader takes both.

use std::cell::Cell;

use cunning_core::Problem;
use cunning_expr::{Datum, Handle, Value};
use serde::{Deserialize, Deserializer, Serialize, de};

use super::Saved;
use crate::message::{Message, PARTS};

/// Numbers are text because JSON has no `NaN` or infinity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) enum SavedValue {
    Number(String),
    Boolean(bool),
    Text(String),
    Vector([String; 3]),
    Handle(Option<u64>),
    Undefined,
    /// One that was made while running.
    String(String),
    List(#[serde(deserialize_with = "nested")] Vec<SavedValue>),
    Record(#[serde(deserialize_with = "nested")] Vec<(String, SavedValue)>),
    /// An invoked chart.
    Chart(#[serde(deserialize_with = "nested")] Box<Saved>),
}

/// A damaged save could otherwise nest until the stack ran out.
fn nested<'de, D: Deserializer<'de>, T: Deserialize<'de>>(deserializer: D) -> Result<T, D::Error> {
    const DEEPEST: u32 = 40;
    thread_local!(static DEPTH: Cell<u32> = const { Cell::new(0) });
    let depth = DEPTH.replace(DEPTH.get() + 1);
    let value = if depth < DEEPEST {
        T::deserialize(deserializer)
    } else {
        Err(de::Error::custom("it nests too deeply"))
    };
    DEPTH.set(depth);
    value
}

fn damaged(why: impl std::fmt::Display) -> Problem {
    Problem::new(format!("the saved agent is damaged: {why}"))
}

impl SavedValue {
    pub(super) fn of(datum: &Datum) -> SavedValue {
        match datum {
            Datum::Undefined => SavedValue::Undefined,
            Datum::Plain(Value::Number(number)) => SavedValue::Number(format!("{number:?}")),
            Datum::Plain(Value::Boolean(truth)) => SavedValue::Boolean(*truth),
            Datum::Plain(Value::Vector(vector)) => SavedValue::Vector(vector.map(|part| format!("{part:?}"))),
            Datum::Plain(Value::Handle(handle)) => SavedValue::Handle(handle.map(|handle| handle.0)),
            Datum::Plain(text) => SavedValue::Text(text.to_string()),
            Datum::String(string) => SavedValue::String(string.to_string()),
            Datum::List(items) => SavedValue::List(items.values.iter().map(SavedValue::of).collect()),
            Datum::Record(items) => {
                let keys = items.keys.iter().map(ToString::to_string);
                SavedValue::Record(keys.zip(items.values.iter().map(SavedValue::of)).collect())
            }
        }
    }

    pub(super) fn of_message(message: &Message) -> SavedValue {
        SavedValue::Record(PARTS.map(|part| (part.to_owned(), SavedValue::of(&message.part(part)))).into())
    }

    pub(super) fn datum(&self) -> Result<Datum, Problem> {
        let no_number = |_| damaged(format_args!("{self:?} is not a number"));
        Ok(Datum::Plain(match self {
            SavedValue::Number(number) => Value::Number(number.parse().map_err(no_number)?),
            SavedValue::Boolean(truth) => Value::Boolean(*truth),
            SavedValue::Text(text) => text.as_str().into(),
            SavedValue::Vector([x, y, z]) => Value::Vector([
                x.parse().map_err(no_number)?,
                y.parse().map_err(no_number)?,
                z.parse().map_err(no_number)?,
            ]),
            SavedValue::Handle(handle) => Value::Handle(handle.map(Handle)),
            SavedValue::Undefined | SavedValue::Chart(_) => return Ok(Datum::Undefined),
            SavedValue::String(string) => return Ok(Datum::String(string.as_str().into())),
            SavedValue::List(items) => {
                return Datum::list(items.iter().map(SavedValue::datum).collect::<Result<_, _>>()?)
                    .map_err(damaged);
            }
            SavedValue::Record(_) => return Datum::record(self.fields()?).map_err(damaged),
        }))
    }

    pub(super) fn message(&self) -> Result<Message, Problem> {
        let parts = self.fields()?;
        Ok(Message::from_parts(|name| {
            parts.iter().find(|it| it.0 == name).map_or(Datum::Undefined, |it| it.1.clone())
        }))
    }

    fn fields(&self) -> Result<Vec<(&str, Datum)>, Problem> {
        let SavedValue::Record(fields) = self else { return Err(damaged("an event is not a record")) };
        fields.iter().map(|(key, value)| Ok((key.as_str(), value.datum()?))).collect()
    }

    pub(super) fn remap_handles(&mut self, remap: &mut dyn FnMut(Handle) -> Option<Handle>) {
        match self {
            SavedValue::Handle(handle) => {
                *handle = handle.and_then(|old| remap(Handle(old))).map(|new| new.0)
            }
            SavedValue::List(items) => items.iter_mut().for_each(|item| item.remap_handles(remap)),
            SavedValue::Record(fields) => fields.iter_mut().for_each(|field| field.1.remap_handles(remap)),
            SavedValue::Chart(chart) => chart.values_mut().for_each(|value| value.remap_handles(remap)),
            _ => {}
        }
    }
}
