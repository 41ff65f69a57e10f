//! What a blackboard holds, and how one type is read as another.

use std::borrow::Cow;
use std::sync::Arc;

use cunning_core::{ExactValue, Reading, ReadingKind};
use cunning_engine::{NodeStatus, reading};
use cunning_expr::{Handle, Type, Value};
use serde::{Deserialize, Serialize};

/// Two numbers that differ by no more are equal.
pub const TOLERANCE: f64 = f32::EPSILON as f64;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Datum {
    Plain(Value),
    /// An entry that holds one refuses a fraction.
    Whole(i64),
    /// Text that a script has made. A `Text` would be kept until the process ends.
    Joined(Arc<str>),
}

impl<T: Into<Value>> From<T> for Datum {
    fn from(value: T) -> Datum {
        Datum::Plain(value.into())
    }
}

fn parse_number(text: &str) -> Option<f64> {
    text.trim().parse().ok().filter(|number: &f64| !number.is_nan())
}

fn parse_truth(text: &str) -> Option<bool> {
    let is = |words: [&str; 2]| words.iter().any(|word| text.trim().eq_ignore_ascii_case(word));
    (is(["true", "1"]) || is(["false", "0"])).then(|| is(["true", "1"]))
}

/// The value that a port's literal spells. A vector is `1;2;3`.
pub fn parse_as(text: &str, kind: Type) -> Option<Value> {
    match kind {
        Type::Boolean => parse_truth(text).map(Value::from),
        Type::Text => Some(text.into()),
        Type::Vector => {
            let mut parts = text.split([';', ',']).map(|part| parse_number(part).map(|it| it as f32));
            let vector = [parts.next()??, parts.next()??, parts.next()??];
            parts.next().is_none().then_some(vector.into())
        }
        Type::Handle => (text.trim() == "null").then_some(Value::Handle(None)),
        _ => parse_number(text).map(Value::from),
    }
}

impl Datum {
    /// A literal with no declared type is a whole number, a number or text.
    pub fn guess(text: &str) -> Datum {
        let number = || parse_number(text).filter(|number| number.is_finite()).map(Datum::from);
        text.parse().ok().map(Datum::Whole).or_else(number).unwrap_or_else(|| text.into())
    }

    /// One of a loop's queue. With no type it is a whole number.
    pub fn item(text: &str, kind: Option<Type>) -> Option<Datum> {
        kind.map_or_else(
            || text.trim().parse().ok().map(Datum::Whole),
            |kind| parse_as(text, kind).map(Datum::Plain),
        )
    }

    /// What text such as `FAILURE` stands for.
    pub fn status(&self) -> Option<NodeStatus> {
        let text = self.text()?.trim();
        NodeStatus::ALL[1..].iter().copied().find(|status| status.name().eq_ignore_ascii_case(text))
    }

    pub fn kind(&self) -> Type {
        match self {
            Datum::Plain(value) => value.kind(),
            Datum::Whole(_) => Type::Number,
            Datum::Joined(_) => Type::Text,
        }
    }

    pub fn text(&self) -> Option<&str> {
        match self {
            Datum::Plain(Value::Text(text)) => Some(text.as_str()),
            Datum::Joined(text) => Some(text),
            _ => None,
        }
    }

    /// `true` is 1, and text is the number that it spells.
    #[inline]
    pub fn number(&self) -> Option<f64> {
        match *self {
            Datum::Plain(Value::Number(number)) => Some(number),
            Datum::Whole(whole) => Some(whole as f64),
            Datum::Plain(Value::Boolean(truth)) => Some(truth.into()),
            _ => self.text().and_then(|text| parse_number(text).or_else(|| parse_truth(text).map(f64::from))),
        }
    }

    pub fn whole(&self) -> Option<i64> {
        match *self {
            Datum::Whole(whole) => Some(whole),
            _ => {
                self.number().filter(|it| it.fract() == 0.0 && it.abs() < i64::MAX as f64).map(|it| it as i64)
            }
        }
    }

    #[inline]
    pub fn holds(&self) -> bool {
        match self {
            Datum::Whole(whole) => *whole != 0,
            Datum::Plain(value) if value.kind() != Type::Text => value.holds(),
            _ => self.text().is_some_and(|text| parse_truth(text).unwrap_or(!text.is_empty())),
        }
    }

    /// As `..` joins it. BehaviorTree.CPP gives six decimals to any number that is not a whole one by type.
    pub fn spelt(&self) -> Cow<'_, str> {
        match self {
            Datum::Whole(whole) => whole.to_string().into(),
            Datum::Plain(Value::Number(number)) => format!("{number:.6}").into(),
            Datum::Plain(Value::Text(text)) => text.as_str().into(),
            Datum::Plain(other) => other.to_string().into(),
            Datum::Joined(text) => Cow::Borrowed(text),
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Datum::Plain(value) => *value,
            Datum::Whole(whole) => (*whole as f64).into(),
            Datum::Joined(text) => Value::from(&**text),
        }
    }

    #[inline]
    pub fn to(&self, kind: Type) -> Option<Value> {
        match (self, kind) {
            (Datum::Plain(value), _) if value.kind() == kind => Some(*value),
            (_, Type::Number) => self.number().map(Value::from),
            (Datum::Plain(Value::Vector(_) | Value::Handle(_)), _) => None,
            (_, Type::Text) => Some(Value::from(&*self.spelt())),
            (_, Type::Boolean) if self.kind() == Type::Number => Some(self.holds().into()),
            _ => parse_as(self.text()?, kind),
        }
    }

    /// This in the type of what an entry holds, if it fits that.
    pub fn in_place_of(self, old: &Datum) -> Option<Datum> {
        match old.kind() {
            _ if matches!(old, Datum::Whole(_)) => self.whole().map(Datum::Whole),
            Type::Text => Some(self).filter(|new| new.kind() == Type::Text),
            // BehaviorTree.CPP's `true` is the number 1.
            Type::Boolean if self.kind() == Type::Number => self.number().map(Datum::from),
            kind => self.to(kind).map(Datum::Plain),
        }
    }

    /// As a `Switch` compares: as text, and then as numbers.
    pub fn matches(&self, other: &Datum) -> bool {
        let numbers = || self.number().zip(other.number());
        self == other
            || self.text().is_some_and(|text| Some(text) == other.text())
            || numbers().is_some_and(|(a, b)| (a - b).abs() <= TOLERANCE)
    }

    /// As a debugger shows the entry of this name.
    pub fn reading(&self, entry: &str, name: &dyn Fn(Handle) -> String) -> Reading {
        match self {
            Datum::Joined(text) => {
                Reading::new(ReadingKind::Variable, entry, ExactValue::Text(text.to_string()))
            }
            _ => reading(ReadingKind::Variable, entry, self.value(), name),
        }
    }

    /// For messages.
    pub fn describe(&self) -> String {
        match self.text() {
            Some(text) => format!("the string '{text:.60}'"),
            None => format!("the {} {}", self.kind(), self.value()),
        }
    }
}
