//! The operators and functions whose operands' types are checked while running.

use crate::datum::Failure;
use crate::tree::{Binary, Operation, Unary};
use crate::{Datum, Type, Value, typing};
fn plain(value: impl Into<Value>) -> Result<Datum, Failure> {
    Ok(Datum::Plain(value.into()))
}

/// What an operator does, and its type. Comparisons, `%` and `**` are not here, since they take only numbers.
pub(crate) fn binary(symbol: &str) -> Option<(Binary, Type)> {
    Some(match symbol {
        "===" => (|a, b| plain(is_same(a, b)), Type::Boolean),
        "!==" => (|a, b| plain(!is_same(a, b)), Type::Boolean),
        "==" => (|a, b| plain(is_alike(a, b)), Type::Boolean),
        "!=" => (|a, b| plain(!is_alike(a, b)), Type::Boolean),
        "in" => (has, Type::Boolean),
        ".." => (join, Type::Any),
        "+" => (add, Type::Any),
        "-" => (|a, b| calculate("-", a, b), Type::Any),
        "*" => (|a, b| calculate("*", a, b), Type::Any),
        "/" => (|a, b| calculate("/", a, b), Type::Any),
        _ => return None,
    })
}

/// A function of one value of any type.
pub(crate) fn function(name: &str) -> Option<(Unary, Type)> {
    Some(match name {
        "String" | "tostring" => (|it| Datum::string(&it.to_text()), Type::Any),
        "JSON.stringify" => (|it| Datum::string(&it.to_string()), Type::Any),
        "Number" => (|it| plain(to_number(it)), Type::Number),
        "Array.isArray" => (|it| plain(matches!(it, Datum::List(_))), Type::Boolean),
        _ => return None,
    })
}

pub(crate) const METHODS: [&str; 4] = ["concat", "includes", "indexOf", "join"];

/// What `owner.name(value)` does.
pub(crate) fn method(name: &str) -> Option<(Binary, Type)> {
    Some(match name {
        "concat" => (concat, Type::Any),
        "includes" => (|owner, it| plain(index_of(owner, it)?.is_some()), Type::Boolean),
        "indexOf" => (|owner, it| plain(index_of(owner, it)?.map_or(-1.0, |at| at as f64)), Type::Number),
        "join" => (join_items, Type::Any),
        _ => return None,
    })
}

pub(crate) fn type_of(datum: &Datum) -> Result<Datum, Failure> {
    plain(match datum {
        Datum::Undefined => "undefined",
        Datum::Plain(Value::Number(_)) => "number",
        Datum::Plain(Value::Boolean(_)) => "boolean",
        _ if datum.as_str().is_some() => "string",
        _ => "object",
    })
}

/// There 0 and `''` are true.
pub(crate) fn holds_in_lua(datum: &Datum) -> bool {
    !datum.is_nothing() && *datum != Datum::Plain(false.into())
}

pub(crate) fn push(list: &Datum, item: &Datum) -> Result<Datum, Failure> {
    Datum::list([items_of(list)?, std::slice::from_ref(item)].concat())
}

fn items_of(list: &Datum) -> Result<&[Datum], Failure> {
    if let Datum::List(items) = list {
        Ok(&items.values)
    } else {
        Err(format!("{} is not a list", list.brief()))
    }
}

fn is_same(a: &Datum, b: &Datum) -> bool {
    match (a, b) {
        (Datum::List(a), Datum::List(b)) | (Datum::Record(a), Datum::Record(b)) => {
            let mut pairs = a.values.iter().zip(&b.values);
            a.keys == b.keys && a.values.len() == b.values.len() && pairs.all(|(a, b)| is_same(a, b))
        }
        (Datum::String(string), other) | (other, Datum::String(string)) => other.as_str() == Some(string),
        _ => a == b,
    }
}

/// JavaScript's `==`.
fn is_alike(a: &Datum, b: &Datum) -> bool {
    let is_numeric = |it: &Datum| matches!(it, Datum::Plain(Value::Number(_) | Value::Boolean(_)));
    match (a.is_nothing(), b.is_nothing()) {
        (false, false) if is_numeric(a) || is_numeric(b) => to_number(a) == to_number(b),
        (false, false) => is_same(a, b),
        (a, b) => a && b,
    }
}

fn to_number(datum: &Datum) -> f64 {
    match (datum, datum.as_str().map(str::trim)) {
        (Datum::Plain(Value::Number(number)), _) => *number,
        (Datum::Plain(Value::Boolean(truth)), _) => f64::from(u8::from(*truth)),
        (Datum::Plain(Value::Handle(None)), _) | (_, Some("")) => 0.0,
        (_, text) => text.and_then(|text| text.parse().ok()).unwrap_or(f64::NAN),
    }
}

fn has(key: &Datum, record: &Datum) -> Result<Datum, Failure> {
    match record {
        Datum::Record(_) => plain(record.field(&key.to_text()).is_some()),
        _ => Err(format!("`in` needs a record, not {}", record.brief())),
    }
}

fn join(a: &Datum, b: &Datum) -> Result<Datum, Failure> {
    Datum::string(&(a.to_text() + &b.to_text()))
}

fn add(a: &Datum, b: &Datum) -> Result<Datum, Failure> {
    if a.as_str().or(b.as_str()).is_some() { join(a, b) } else { calculate("+", a, b) }
}

pub(crate) fn calculate(symbol: &str, a: &Datum, b: &Datum) -> Result<Datum, Failure> {
    let values = a.to_value(Type::Any).ok().zip(b.to_value(Type::Any).ok());
    match values.and_then(|(a, b)| Some((typing::binary(symbol, a.kind(), b.kind())?.0, a, b))) {
        Some((Operation::Arithmetic(it), Value::Number(a), Value::Number(b))) => plain(it.of(a, b)),
        Some((Operation::Pure(function), a, b)) => plain(function(&[a, b])),
        _ => Err(format!("`{symbol}` cannot take {} and {}", a.brief(), b.brief())),
    }
}

fn concat(owner: &Datum, more: &Datum) -> Result<Datum, Failure> {
    match more {
        _ if owner.as_str().is_some() => join(owner, more),
        Datum::List(more) => Datum::list([items_of(owner)?, &more.values].concat()),
        _ => push(owner, more),
    }
}

fn index_of(owner: &Datum, wanted: &Datum) -> Result<Option<usize>, Failure> {
    Ok(match owner.as_str() {
        Some(string) => string.find(&wanted.to_text()).map(|at| string[..at].encode_utf16().count()),
        None => items_of(owner)?.iter().position(|item| is_same(item, wanted)),
    })
}

fn join_items(list: &Datum, between: &Datum) -> Result<Datum, Failure> {
    let (between, mut text) = (between.to_text(), String::new());
    for (index, item) in items_of(list)?.iter().enumerate() {
        text.extend([if index > 0 { between.as_str() } else { "" }, &item.to_text()]);
        Datum::check_length(&text)?;
    }
    Datum::string(&text)
}
