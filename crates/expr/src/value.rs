use std::fmt;

use cunning_core::ExactValue;
use serde::{Deserialize, Serialize};

use crate::Text;

/// One of the host's entities. Expressions can hold it, compare it and pass it back, and nothing else.
/// `u64::MAX` is reserved for `null`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle(pub u64);

impl From<Handle> for u64 {
    fn from(handle: Handle) -> u64 {
        handle.0
    }
}

/// What kind of [`Value`] an expression has. It is known before the expression runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// A 64-bit float.
    Number,
    /// `true` or `false`.
    Boolean,
    /// A [`Text`].
    Text,
    /// Three 32-bit floats.
    Vector,
    /// A [`Handle`] or `null`.
    Handle,
    /// In a chart, one that is known only while it runs. No [`Value`] has it.
    #[doc(hidden)]
    Any,
}

impl Type {
    /// Every type that a value can have.
    pub const ALL: [Type; 5] = [Type::Number, Type::Boolean, Type::Text, Type::Vector, Type::Handle];

    /// What stands for "not set": `NaN`, `false`, `''`, the zero vector or `null`.
    pub fn unset(self) -> Value {
        match self {
            Type::Number | Type::Any => Value::Number(f64::NAN),
            Type::Boolean => Value::Boolean(false),
            Type::Text => Value::Text(Text::default()),
            Type::Vector => Value::Vector([0.0; 3]),
            Type::Handle => Value::Handle(None),
        }
    }

    /// How many words [`Value::pack`] fills.
    #[inline]
    pub fn words(self) -> usize {
        if self == Type::Vector { 2 } else { 1 }
    }

    /// Reads back what [`Value::pack`] wrote.
    #[inline]
    pub fn unpack(self, words: &[u64]) -> Value {
        let word = words[0];
        match self {
            Type::Number | Type::Any => Value::Number(f64::from_bits(word)),
            Type::Boolean => Value::Boolean(word != 0),
            Type::Text => Value::Text(Text::from_index(word as u32)),
            Type::Vector => {
                Value::Vector([word, word >> 32, words[1]].map(|bits| f32::from_bits(bits as u32)))
            }
            Type::Handle => Value::Handle((word != u64::MAX).then_some(Handle(word))),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Type::Number => "number",
            Type::Boolean => "boolean",
            Type::Text => "string",
            Type::Vector => "vector",
            Type::Handle => "handle",
            Type::Any => "value",
        })
    }
}

/// What an expression gives.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Value {
    /// A number.
    Number(f64),
    /// `true` or `false`.
    Boolean(bool),
    /// A string.
    Text(Text),
    /// A place or a direction.
    Vector([f32; 3]),
    /// An entity, or `null`.
    Handle(Option<Handle>),
}

impl Value {
    /// Its type.
    pub fn kind(self) -> Type {
        match self {
            Value::Number(_) => Type::Number,
            Value::Boolean(_) => Type::Boolean,
            Value::Text(_) => Type::Text,
            Value::Vector(_) => Type::Vector,
            Value::Handle(_) => Type::Handle,
        }
    }

    /// Whether it passes as a condition: all but `false`, 0, `NaN`, `''` and `null` do.
    #[inline]
    pub fn holds(self) -> bool {
        match self {
            Value::Number(number) => number != 0.0 && !number.is_nan(),
            Value::Boolean(truth) => truth,
            Value::Text(text) => text != Text::default(),
            Value::Vector(_) => true,
            Value::Handle(handle) => handle.is_some(),
        }
    }

    /// Writes it into [`Type::words`] words, for engines that keep agents small.
    #[inline]
    pub fn pack(self, words: &mut [u64]) {
        words[0] = match self {
            Value::Number(number) => number.to_bits(),
            Value::Boolean(truth) => u64::from(truth),
            Value::Text(text) => text.index() as u64,
            Value::Vector([x, y, z]) => {
                words[1] = u64::from(z.to_bits());
                u64::from(x.to_bits()) | u64::from(y.to_bits()) << 32
            }
            Value::Handle(handle) => handle.map_or(u64::MAX, |handle| handle.0),
        };
    }
}

/// Numbers are rounded to three decimals, for people to read.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Text(text) => write!(f, "{text}"),
            _ => ExactValue::from(*self).fmt(f),
        }
    }
}

impl From<Value> for ExactValue {
    fn from(value: Value) -> ExactValue {
        match value {
            Value::Number(number) => ExactValue::Number(number),
            Value::Boolean(truth) => ExactValue::Boolean(truth),
            Value::Text(text) => ExactValue::Text(text.as_str().to_owned()),
            Value::Vector(vector) => ExactValue::Vector(vector),
            Value::Handle(handle) => ExactValue::Handle(handle.map(|handle| handle.0)),
        }
    }
}

/// A Rust type that facts, functions and actions can give or take: `f64`, `f32`, `i32`, `u32`, `usize`,
/// `bool`, [`Text`], `[f32; 3]` and `Option<Handle>`.
pub trait Typed: Copy + Into<Value> + 'static {
    /// Its type in expressions.
    const TYPE: Type;

    /// The value as this type; zero, `false` or the like if it has another.
    fn from_value(value: Value) -> Self;
}

macro_rules! typed {
    ($($rust:ty => $variant:ident),*) => {$(
        impl Typed for $rust {
            const TYPE: Type = Type::$variant;

            #[inline]
            fn from_value(value: Value) -> Self {
                if let Value::$variant(inner) = value { inner as _ } else { Self::default() }
            }
        }

        impl From<$rust> for Value {
            #[inline]
            fn from(inner: $rust) -> Value {
                Value::$variant(inner as _)
            }
        }
    )*};
}

typed!(f64 => Number, f32 => Number, i32 => Number, u32 => Number, usize => Number);
typed!(bool => Boolean, Text => Text, [f32; 3] => Vector, Option<Handle> => Handle);

impl From<&str> for Value {
    fn from(string: &str) -> Value {
        Value::Text(Text::new(string))
    }
}

impl From<Handle> for Value {
    fn from(handle: Handle) -> Value {
        Value::Handle(Some(handle))
    }
}

/// What a host's function or action takes: `()`, one [`Typed`] value, or a tuple of up to four.
pub trait Arguments: 'static {
    /// Their types, in order.
    const TYPES: &'static [Type];

    /// Converts values that have those types.
    fn from_values(values: &[Value]) -> Self;
}

/// How many arguments a function or an action can take.
pub const MOST_ARGUMENTS: usize = 4;

impl Arguments for () {
    const TYPES: &'static [Type] = &[];

    fn from_values(_: &[Value]) {}
}

impl<A: Typed> Arguments for A {
    const TYPES: &'static [Type] = &[A::TYPE];

    fn from_values(values: &[Value]) -> A {
        A::from_value(values[0])
    }
}

macro_rules! arguments {
    ($($name:ident $index:tt),*) => {
        impl<$($name: Typed),*> Arguments for ($($name,)*) {
            const TYPES: &'static [Type] = &[$($name::TYPE),*];

            fn from_values(values: &[Value]) -> Self {
                ($($name::from_value(values[$index]),)*)
            }
        }
    };
}

arguments!(A 0, B 1);
arguments!(A 0, B 1, C 2);
arguments!(A 0, B 1, C 2, D 3);
