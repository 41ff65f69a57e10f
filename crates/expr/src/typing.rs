//! Which operation an operator stands for, given the types of its operands.

use crate::Type::{self, Boolean, Number, Text, Vector};
use crate::builtin::{add, number, power, scale, subtract, vector};
use crate::tree::Arithmetic::{Add, Divide, Multiply, Subtract};
use crate::tree::Comparison::{Above, AtLeast, AtMost, Below};
use crate::tree::Operation::{self, And, Arithmetic, Compare, Equal, Join, Not, Or, Pure};

/// How tightly a binary operator binds, in JavaScript's order.
pub(crate) fn binding(symbol: &str) -> Option<u8> {
    Some(match symbol {
        "||" => 1,
        "&&" => 2,
        "|" => 3,
        "&" => 4,
        "==" | "===" | "!=" | "!==" => 5,
        "<" | "<=" | ">" | ">=" | "in" => 6,
        ".." => 7,
        "+" | "-" => 8,
        "*" | "/" | "%" => 9,
        "**" => POWER,
        _ => return None,
    })
}

pub(crate) const POWER: u8 = 10;

pub(crate) fn binary(symbol: &str, left: Type, right: Type) -> Option<(Operation, Type)> {
    Some(match (left, symbol, right) {
        (_, "&&", _) | (Boolean, "&", Boolean) => (And, Boolean),
        (_, "||", _) | (Boolean, "|", Boolean) => (Or, Boolean),
        (_, "==" | "===", _) if left == right => (Equal(true), Boolean),
        (_, "!=" | "!==", _) if left == right => (Equal(false), Boolean),
        (Number, "<", Number) => (Compare(Below), Boolean),
        (Number, "<=", Number) => (Compare(AtMost), Boolean),
        (Number, ">", Number) => (Compare(Above), Boolean),
        (Number, ">=", Number) => (Compare(AtLeast), Boolean),
        (Number, "+", Number) => (Arithmetic(Add), Number),
        (Number, "-", Number) => (Arithmetic(Subtract), Number),
        (Number, "*", Number) => (Arithmetic(Multiply), Number),
        (Number, "/", Number) => (Arithmetic(Divide), Number),
        (Number, "%", Number) => (Pure(|v| (number(v[0]) % number(v[1])).into()), Number),
        (Number, "**", Number) => (Pure(power), Number),
        (Vector, "+", Vector) => (Pure(add), Vector),
        (Vector, "-", Vector) => (Pure(subtract), Vector),
        (Vector, "*", Number) => (Pure(|v| scale(v[0], number(v[1]))), Vector),
        (Number, "*", Vector) => (Pure(|v| scale(v[1], number(v[0]))), Vector),
        (Vector, "/", Number) => (Pure(|v| scale(v[0], 1.0 / number(v[1]))), Vector),
        (Text, "+", _) | (_, "+", Text) => (Join, Text),
        _ => return None,
    })
}

pub(crate) fn unary(symbol: &str, operand: Type) -> Option<(Operation, Type)> {
    Some(match (symbol, operand) {
        ("!", _) => (Not, Boolean),
        ("+", Number) => (Pure(|v| v[0]), Number),
        ("-", Number) => (Pure(|v| (-number(v[0])).into()), Number),
        ("-", Vector) => (Pure(|v| scale(v[0], -1.0)), Vector),
        _ => return None,
    })
}

pub(crate) fn member(name: &str, of: Type) -> Option<Operation> {
    Some(match (of, name) {
        (Vector, "x") => Pure(|v| vector(v[0])[0].into()),
        (Vector, "y") => Pure(|v| vector(v[0])[1].into()),
        (Vector, "z") => Pure(|v| vector(v[0])[2].into()),
        _ => return None,
    })
}
