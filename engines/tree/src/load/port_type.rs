//! What the name of a port's type means, in Cunning's spelling or in that of C++.

use cunning_expr::Type;

use crate::datum::{Datum, parse_as};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum PortType<'a> {
    Any,
    Known(Type),
    Whole {
        is_signed: bool,
    },
    /// A type of the host's own. Its literals are passed on as text.
    Foreign(&'a str),
}

impl<'a> PortType<'a> {
    pub fn named(name: &'a str) -> PortType<'a> {
        let name = name.trim().trim_start_matches("std::");
        match name.trim_end_matches("_t").trim_end_matches(|it: char| it.is_ascii_digit()) {
            "" | "BT::Any" | "BT::AnyTypeAllowed" | "Any" => PortType::Any,
            "number" | "double" | "float" | "long double" => PortType::Known(Type::Number),
            "boolean" | "bool" => PortType::Known(Type::Boolean),
            "string" => PortType::Known(Type::Text),
            "vector" => PortType::Known(Type::Vector),
            "handle" => PortType::Known(Type::Handle),
            "int" | "long" | "short" | "long long" | "chrono::milliseconds" => {
                PortType::Whole { is_signed: true }
            }
            "uint" | "size" | "unsigned" | "unsigned int" | "unsigned long" | "unsigned short" => {
                PortType::Whole { is_signed: false }
            }
            _ if name.starts_with("__cxx11::basic_string") => PortType::Known(Type::Text),
            _ => PortType::Foreign(name),
        }
    }

    pub fn kind(self) -> Option<Type> {
        match self {
            PortType::Known(kind) => Some(kind),
            PortType::Whole { .. } => Some(Type::Number),
            _ => None,
        }
    }

    /// Text may spell a value of any type.
    pub fn takes_anything(self) -> bool {
        matches!(self, PortType::Any | PortType::Known(Type::Text))
    }

    pub fn agrees_with(self, other: PortType<'_>) -> bool {
        self == other || self.kind().is_some() && self.kind() == other.kind()
    }

    /// The value of a literal, or what was expected in its place.
    pub fn literal(self, text: &str) -> Result<Datum, &'static str> {
        match self {
            PortType::Any => Ok(Datum::guess(text)),
            PortType::Foreign(_) => Ok(text.into()),
            PortType::Whole { is_signed } => {
                let whole = text.trim().parse::<i64>().ok().filter(|&whole| is_signed || whole >= 0);
                whole.map(|it| (it as f64).into()).ok_or(if is_signed {
                    "a whole number"
                } else {
                    "a whole number from 0 up"
                })
            }
            PortType::Known(kind) => parse_as(text, kind).map(Datum::Plain).ok_or(match kind {
                Type::Boolean => "`true` or `false`",
                Type::Vector => "a vector, such as `1;0;2`",
                Type::Handle => "a handle from an entry or a fact, or `null`",
                _ => "a number",
            }),
        }
    }
}
