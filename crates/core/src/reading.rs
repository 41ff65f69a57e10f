//! A named value as a decision saw it: once for people, and once for programs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// A named value, as a decision saw it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[non_exhaustive]
pub struct Reading {
    /// As spelt in the source, such as `hp` or `distance(me, hero)`.
    pub name: String,
    /// Written for a person, so it may be rounded or cut short. Programs read `exact`.
    pub value: String,
    /// What sort of thing was read.
    pub kind: ReadingKind,
    /// `None` for prose, and for a term that is too large to keep.
    pub exact: Option<ExactValue>,
}

/// What sort of thing a [`Reading`] is.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ReadingKind {
    /// One of the host's facts.
    Fact,
    /// A call of the host's function that has this name.
    Call(String),
    /// What the agent itself holds: a variable, the time in its state, or its level.
    Variable,
    /// A field of the event in hand.
    EventData,
    /// One of the agent's beliefs.
    Belief,
    /// What the engine worked out or drew, such as `In('Attack')`, `chance(0.5)` or a case's rank.
    Derived,
    /// Prose.
    Remark,
    /// What a recorded brain did not read, so that nobody knows it.
    Unrecorded,
}

/// A [`Reading`]'s value, with nothing lost.
///
/// In JSON a number that is not finite is `"NaN"`, `"inf"` or `"-inf"`, and a handle is a string of digits.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ExactValue {
    /// A number.
    Number(
        #[serde(with = "json::number")]
        #[cfg_attr(feature = "typescript", ts(type = "number | string"))]
        f64,
    ),
    /// `true` or `false`.
    Boolean(bool),
    /// A string, without quotes.
    Text(String),
    /// A place or a direction.
    Vector(
        #[serde(with = "json::vector")]
        #[cfg_attr(feature = "typescript", ts(type = "Array<number | string>"))]
        [f32; 3],
    ),
    /// One of the host's entities, or `null`.
    Handle(
        #[serde(with = "json::handle")]
        #[cfg_attr(feature = "typescript", ts(type = "string | null"))]
        Option<u64>,
    ),
    /// A belief, or another term of logic.
    Term {
        /// All of it, as its language writes it: `life(3)`.
        source: String,
        /// What it is in an expression, if it is that simple: 3 for `life(3)`, and `true` for `busy`.
        plain: Option<Box<ExactValue>>,
    },
}

impl Reading {
    /// A value that is shown as it is displayed.
    pub fn new(kind: ReadingKind, name: impl Into<String>, exact: ExactValue) -> Reading {
        Reading::shown_as(kind, name, exact.to_string(), Some(exact))
    }

    /// A value that is shown in words of the caller's own, such as a handle by its entity's name.
    pub fn shown_as(
        kind: ReadingKind,
        name: impl Into<String>,
        value: impl Into<String>,
        exact: Option<ExactValue>,
    ) -> Reading {
        Reading { name: name.into(), value: value.into(), kind, exact }
    }

    /// A fact that is a number.
    pub fn number(name: impl Into<String>, number: f64) -> Reading {
        Reading::new(ReadingKind::Fact, name, ExactValue::Number(number))
    }

    /// A fact that is true or false.
    pub fn boolean(name: impl Into<String>, truth: bool) -> Reading {
        Reading::new(ReadingKind::Fact, name, ExactValue::Boolean(truth))
    }

    /// A fact that is a string.
    pub fn text(name: impl Into<String>, text: impl Into<String>) -> Reading {
        Reading::new(ReadingKind::Fact, name, ExactValue::Text(text.into()))
    }

    /// Prose, which only a person can make sense of.
    pub fn remark(name: impl Into<String>, text: impl Into<String>) -> Reading {
        Reading::shown_as(ReadingKind::Remark, name, text, None)
    }
}

/// `NaN` equals itself here: it stands for a number that is not set, and two readings of that are the same.
impl PartialEq for ExactValue {
    fn eq(&self, other: &ExactValue) -> bool {
        use ExactValue::*;
        let is_same = |a: f64, b: f64| a == b || a.is_nan() && b.is_nan();
        match (self, other) {
            (Number(a), Number(b)) => is_same(*a, *b),
            (Boolean(a), Boolean(b)) => a == b,
            (Text(a), Text(b)) => a == b,
            (Vector(a), Vector(b)) => a.iter().zip(b).all(|(&a, &b)| is_same(a.into(), b.into())),
            (Handle(a), Handle(b)) => a == b,
            (Term { source: a, plain: x }, Term { source: b, plain: y }) => a == b && x == y,
            _ => false,
        }
    }
}

impl Eq for ExactValue {}

/// Numbers are rounded to three decimals, for people to read.
impl fmt::Display for ExactValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rounded = |number: f64| match (number * 1e3).round() / 1e3 {
            near if near == 0.0 || number.abs() > 1e12 => number + 0.0,
            near => near,
        };
        match self {
            &ExactValue::Number(number) if number != 0.0 && number.abs() < 5e-4 => write!(f, "{number:.1e}"),
            &ExactValue::Number(number) => write!(f, "{}", rounded(number)),
            ExactValue::Boolean(truth) => write!(f, "{truth}"),
            ExactValue::Text(text) => write!(f, "'{text}'"),
            ExactValue::Vector(vector) => {
                let [x, y, z] = vector.map(|part| ExactValue::Number(part.into()));
                write!(f, "({x}, {y}, {z})")
            }
            ExactValue::Handle(Some(handle)) => write!(f, "#{handle}"),
            ExactValue::Handle(None) => f.write_str("null"),
            ExactValue::Term { source, .. } => f.write_str(source),
        }
    }
}

/// JSON has no `NaN` or infinity, and JavaScript rounds integers above 2^53, so those go as strings.
mod json {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    #[derive(Serialize, Deserialize)]
    #[serde(untagged)]
    enum Number {
        Finite(f64),
        Other(String),
    }

    impl Number {
        fn new(number: f64) -> Number {
            if number.is_finite() { Number::Finite(number) } else { Number::Other(number.to_string()) }
        }

        fn value<E: Error>(self) -> Result<f64, E> {
            match self {
                Number::Finite(number) => Ok(number),
                Number::Other(text) => text.parse().map_err(E::custom),
            }
        }
    }

    pub mod number {
        use super::*;

        pub fn serialize<S: Serializer>(number: &f64, serializer: S) -> Result<S::Ok, S::Error> {
            Number::new(*number).serialize(serializer)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<f64, D::Error> {
            Number::deserialize(deserializer)?.value()
        }
    }

    pub mod vector {
        use super::*;

        pub fn serialize<S: Serializer>(vector: &[f32; 3], serializer: S) -> Result<S::Ok, S::Error> {
            vector.map(|part| Number::new(part.into())).serialize(serializer)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<[f32; 3], D::Error> {
            let [x, y, z] = <[Number; 3]>::deserialize(deserializer)?.map(Number::value::<D::Error>);
            Ok([x? as f32, y? as f32, z? as f32])
        }
    }

    pub mod handle {
        use super::*;

        pub fn serialize<S: Serializer>(handle: &Option<u64>, serializer: S) -> Result<S::Ok, S::Error> {
            handle.map(|handle| handle.to_string()).serialize(serializer)
        }

        pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<u64>, D::Error> {
            let digits = Option::<String>::deserialize(deserializer)?;
            digits.map(|digits| digits.parse().map_err(D::Error::custom)).transpose()
        }
    }
}
