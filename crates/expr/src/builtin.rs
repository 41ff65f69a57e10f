//! The functions that every host has. `libm` makes their results the same on every machine.

use crate::tree::Operation::{self, Chance, Pure, Random};
use crate::{Type, Typed, Value};

pub(crate) struct Builtin {
    pub(crate) name: &'static str,
    pub(crate) parameters: &'static [Type],
    pub(crate) result: Type,
    pub(crate) operation: Operation,
}

const N: Type = Type::Number;
const V: Type = Type::Vector;

const fn builtin(
    name: &'static str,
    parameters: &'static [Type],
    result: Type,
    operation: Operation,
) -> Builtin {
    Builtin { name, parameters, result, operation }
}

pub(crate) const BUILTINS: &[Builtin] = &[
    builtin("random", &[], N, Random),
    builtin("chance", &[N], Type::Boolean, Chance),
    builtin("abs", &[N], N, Pure(|v| number(v[0]).abs().into())),
    builtin("sign", &[N], N, Pure(|v| sign(number(v[0])).into())),
    builtin("floor", &[N], N, Pure(|v| number(v[0]).floor().into())),
    builtin("ceil", &[N], N, Pure(|v| number(v[0]).ceil().into())),
    builtin("round", &[N], N, Pure(|v| (number(v[0]) + 0.5).floor().into())),
    builtin("sqrt", &[N], N, Pure(|v| number(v[0]).sqrt().into())),
    builtin("exp", &[N], N, Pure(|v| libm::exp(number(v[0])).into())),
    builtin("log", &[N], N, Pure(|v| libm::log(number(v[0])).into())),
    builtin("sin", &[N], N, Pure(|v| libm::sin(number(v[0])).into())),
    builtin("cos", &[N], N, Pure(|v| libm::cos(number(v[0])).into())),
    builtin("atan2", &[N, N], N, Pure(|v| libm::atan2(number(v[0]), number(v[1])).into())),
    builtin("pow", &[N, N], N, Pure(power)),
    builtin("min", &[N, N], N, Pure(|v| number(v[0]).min(number(v[1])).into())),
    builtin("max", &[N, N], N, Pure(|v| number(v[0]).max(number(v[1])).into())),
    builtin("clamp", &[N, N, N], N, Pure(|v| number(v[0]).max(number(v[1])).min(number(v[2])).into())),
    builtin("vec", &[N, N, N], V, Pure(|v| [v[0], v[1], v[2]].map(f32::from_value).into())),
    builtin("length", &[V], N, Pure(|v| length(v[0]).into())),
    builtin("distance", &[V, V], N, Pure(|v| length(subtract(v)).into())),
    builtin("dot", &[V, V], N, Pure(|v| dot(v[0], v[1]).into())),
    builtin(
        "normalize",
        &[V],
        V,
        Pure(|v| scale(v[0], if length(v[0]) > 0.0 { 1.0 / length(v[0]) } else { 0.0 })),
    ),
];

#[inline]
pub(crate) fn number(value: Value) -> f64 {
    f64::from_value(value)
}

pub(crate) fn vector(value: Value) -> [f32; 3] {
    Typed::from_value(value)
}

pub(crate) fn power(values: &[Value]) -> Value {
    libm::pow(number(values[0]), number(values[1])).into()
}

pub(crate) fn add(values: &[Value]) -> Value {
    [0, 1, 2].map(|axis| vector(values[0])[axis] + vector(values[1])[axis]).into()
}

pub(crate) fn subtract(values: &[Value]) -> Value {
    add(&[values[0], scale(values[1], -1.0)])
}

pub(crate) fn scale(value: Value, factor: f64) -> Value {
    vector(value).map(|part| (f64::from(part) * factor) as f32).into()
}

fn dot(a: Value, b: Value) -> f64 {
    vector(a).into_iter().zip(vector(b)).map(|(a, b)| f64::from(a) * f64::from(b)).sum()
}

fn length(value: Value) -> f64 {
    dot(value, value).sqrt()
}

fn sign(number: f64) -> f64 {
    if number == 0.0 { number } else { number.signum() }
}

/// The functions that every expression has.
pub fn builtin_names() -> impl Iterator<Item = &'static str> {
    BUILTINS.iter().map(|builtin| builtin.name)
}

/// One of those that draws nothing: the types that it takes, the one that it gives, and the function.
pub fn pure_builtin(name: &str) -> Option<(&'static [Type], Type, PureFunction)> {
    let builtin = BUILTINS.iter().find(|builtin| builtin.name == name)?;
    if let Pure(function) = builtin.operation {
        Some((builtin.parameters, builtin.result, function))
    } else {
        None
    }
}

/// It must be given values of the types that it takes.
pub type PureFunction = fn(&[Value]) -> Value;
