//! Values whose type is known only while a chart runs. They live on the heap, so that none is interned for ever.

use std::fmt;
use std::sync::Arc;

use cunning_core::{ExactValue, Reading, ReadingKind};

use crate::{Text, Type, Value};

/// Of one list, record or string. Each item weighs 1, and so do eight bytes of a string or a key.
const HEAVIEST: usize = 16_384;
const DEEPEST: usize = 20;

/// Why an expression has no value.
pub type Failure = String;

/// What an expression of [`Type::Any`] gives.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Datum {
    /// Not set, or not there.
    #[default]
    Undefined,
    /// Of one of the types that a host knows.
    Plain(Value),
    /// A string that was made while running.
    String(Arc<str>),
    /// Its items have no keys.
    List(Arc<Items>),
    /// Its items are in the order in which they were first set.
    Record(Arc<Items>),
}

/// What a list or a record holds.
#[derive(Debug, PartialEq)]
pub struct Items {
    /// Empty for a list.
    pub keys: Vec<Arc<str>>,
    /// One for each key of a record.
    pub values: Vec<Datum>,
    weight: usize,
    depth: usize,
}

impl Items {
    fn new(keys: Vec<Arc<str>>, values: Vec<Datum>) -> Result<Arc<Items>, Failure> {
        let weight = values.iter().map(Datum::weight).chain(keys.iter().map(|key| key.len() / 8)).sum();
        let depth = 1 + values.iter().filter_map(Datum::items).map(|items| items.depth).max().unwrap_or(0);
        match (weight > HEAVIEST, depth > DEEPEST) {
            (true, _) => Err(format!("a list or a record is larger than the limit of {HEAVIEST} values")),
            (_, true) => Err(format!("lists and records nest deeper than the limit of {DEEPEST}")),
            _ => Ok(Arc::new(Items { keys, values, weight, depth })),
        }
    }
}

impl Datum {
    /// Fails past the limit of size.
    pub fn string(string: &str) -> Result<Datum, Failure> {
        Datum::check_length(string).map(|()| Datum::String(string.into()))
    }

    pub(crate) fn check_length(string: &str) -> Result<(), Failure> {
        match string.len() > 8 * HEAVIEST {
            true => Err(format!("a string is longer than the limit of {} bytes", 8 * HEAVIEST)),
            false => Ok(()),
        }
    }

    /// Fails past the limits of size and depth.
    pub fn list(values: Vec<Datum>) -> Result<Datum, Failure> {
        Items::new(Vec::new(), values).map(Datum::List)
    }

    /// The last value of a key counts. Fails past the limits of size and depth.
    pub fn record<K: Into<Arc<str>>>(fields: impl IntoIterator<Item = (K, Datum)>) -> Result<Datum, Failure> {
        let (mut keys, mut values) = (Vec::new(), Vec::new());
        for (key, value) in fields {
            put(&mut keys, &mut values, key.into(), value);
            if keys.len() > HEAVIEST {
                break;
            }
        }
        Items::new(keys, values).map(Datum::Record)
    }

    /// Roughly its size, and so the work of copying or comparing it.
    pub fn weight(&self) -> usize {
        match self {
            Datum::List(items) | Datum::Record(items) => 1 + items.weight,
            _ => 1 + self.as_str().map_or(0, |string| string.len() / 8),
        }
    }

    /// Those of a list or a record.
    pub fn items(&self) -> Option<&Items> {
        if let Datum::List(items) | Datum::Record(items) = self { Some(items) } else { None }
    }

    /// Its text, if it is a string of either kind.
    pub fn as_str(&self) -> Option<&str> {
        match self {
            Datum::Plain(Value::Text(text)) => Some(text.as_str()),
            Datum::String(string) => Some(string),
            _ => None,
        }
    }

    /// Whether it is `undefined` or `null`.
    pub fn is_nothing(&self) -> bool {
        matches!(self, Datum::Undefined | Datum::Plain(Value::Handle(None)))
    }

    /// Whether it passes as a condition.
    pub fn holds(&self) -> bool {
        match self {
            Datum::Undefined => false,
            Datum::Plain(value) => value.holds(),
            Datum::String(string) => !string.is_empty(),
            Datum::List(_) | Datum::Record(_) => true,
        }
    }

    /// As a value of this type, or for [`Type::Any`] of any that a host knows. `undefined` is that type's unset value.
    pub fn to_value(&self, kind: Type) -> Result<Value, Failure> {
        match self {
            Datum::Plain(value) if kind == Type::Any || value.kind() == kind => Ok(*value),
            Datum::Undefined => Ok(kind.unset()),
            Datum::String(_) if matches!(kind, Type::Text | Type::Any) => Err(format!(
                "{} was made while running, and only a string that is written out can leave the chart",
                self.brief()
            )),
            _ if kind == Type::Any => Err(format!("{} cannot leave the chart", self.brief())),
            _ => Err(format!("{} is not a {kind}", self.brief())),
        }
    }

    /// A record's value for a key.
    pub fn field(&self, key: &str) -> Option<&Datum> {
        let Datum::Record(items) = self else { return None };
        items.keys.iter().position(|known| **known == *key).map(|index| &items.values[index])
    }

    /// `self[key]`.
    pub fn part(&self, key: &Datum) -> Result<Datum, Failure> {
        let number = |count: usize| Some(Datum::Plain(count.into()));
        let found = match (self, key.as_str()) {
            _ if self.is_nothing() => return Err(format!("{} has no part {}", self.brief(), key.brief())),
            (Datum::Record(_), _) => self.field(&key.to_text()).cloned(),
            (Datum::List(items), Some("length")) => number(items.values.len()),
            (Datum::List(items), _) => key.to_index().and_then(|index| items.values.get(index).cloned()),
            (Datum::Plain(Value::Vector(vector)), Some(axis)) => {
                ["x", "y", "z"].iter().position(|it| *it == axis).map(|it| Datum::Plain(vector[it].into()))
            }
            (_, Some("length")) => self.as_str().and_then(|string| number(string.encode_utf16().count())),
            _ => (self.as_str().zip(key.to_index()))
                .and_then(|(string, index)| string.chars().nth(index))
                .map(|letter| Datum::String(letter.to_string().into())),
        };
        Ok(found.unwrap_or_default())
    }

    /// A copy in which the part at the end of these keys has another value.
    pub(crate) fn with(&self, keys: &[Datum], value: Datum) -> Result<Datum, Failure> {
        let Some((key, deeper)) = keys.split_first() else { return Ok(value) };
        let value = self.part(key)?.with(deeper, value)?;
        match (self, key.to_index()) {
            (Datum::Record(items), _) => {
                let (mut keys, mut values) = (items.keys.clone(), items.values.clone());
                put(&mut keys, &mut values, key.to_text().into(), value);
                Items::new(keys, values).map(Datum::Record)
            }
            (Datum::List(items), Some(index)) => {
                let (mut values, index) = (items.values.clone(), index.min(HEAVIEST));
                values.resize(values.len().max(index + 1), Datum::Undefined);
                values[index] = value;
                Datum::list(values)
            }
            _ => Err(format!("the part {} of {} cannot be set", key.brief(), self.brief())),
        }
    }

    fn to_index(&self) -> Option<usize> {
        match self {
            Datum::Plain(Value::Number(it)) => (*it >= 0.0 && it.fract() == 0.0).then_some(*it as usize),
            _ => self.as_str()?.parse().ok(),
        }
    }

    /// As `+` joins it to a string. Unlike what is shown to people, a number keeps all its digits.
    pub fn to_text(&self) -> String {
        match self {
            Datum::Plain(Value::Number(number)) if number.is_infinite() => {
                if *number > 0.0 { "Infinity" } else { "-Infinity" }.to_owned()
            }
            Datum::Plain(Value::Number(number)) => (number + 0.0).to_string(),
            Datum::List(items) => items.values.iter().map(Datum::to_text).collect::<Vec<_>>().join(","),
            _ => self.as_str().map_or_else(|| self.to_string(), str::to_owned),
        }
    }

    /// As a debugger shows it. Only a string has an exact value.
    pub fn reading(&self, kind: ReadingKind, name: &str) -> Reading {
        let exact = self.as_str().map(|string| ExactValue::Text(string.to_owned()));
        Reading::shown_as(kind, name, format!("{:.400}", self.to_string()), exact)
    }

    /// For a message.
    pub fn brief(&self) -> String {
        format!("`{:.60}`", self.to_string())
    }
}

fn put(keys: &mut Vec<Arc<str>>, values: &mut Vec<Datum>, key: Arc<str>, value: Datum) {
    match keys.iter().position(|known| *known == key) {
        Some(index) => values[index] = value,
        None => {
            keys.push(key);
            values.push(value);
        }
    }
}

impl From<Value> for Datum {
    fn from(value: Value) -> Datum {
        Datum::Plain(value)
    }
}

impl From<Text> for Datum {
    fn from(text: Text) -> Datum {
        Datum::Plain(text.into())
    }
}

/// In JSON's spelling, as far as that goes.
impl fmt::Display for Datum {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Datum::Undefined => f.write_str("undefined"),
            Datum::Plain(Value::Number(_)) => f.write_str(&self.to_text()),
            Datum::Plain(Value::Text(text)) => write!(f, "{text:?}"),
            Datum::Plain(value) => value.fmt(f),
            Datum::String(string) => write!(f, "{string:?}"),
            Datum::List(items) | Datum::Record(items) => {
                let (open, close) = if matches!(self, Datum::List(_)) { ("[", "]") } else { ("{", "}") };
                f.write_str(open)?;
                for (index, value) in items.values.iter().enumerate() {
                    f.write_str(if index > 0 { "," } else { "" })?;
                    items.keys.get(index).map_or(Ok(()), |key| write!(f, "{key:?}:"))?;
                    value.fmt(f)?;
                }
                f.write_str(close)
            }
        }
    }
}
