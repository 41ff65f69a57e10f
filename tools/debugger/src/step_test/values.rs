//! How a test spells values and calls. What is written here is read back bit for bit.

use cunning_core::Problem;
use cunning_runtime::{Directory, Handle, Type, Value};
use toml_writer::{ToTomlKey, ToTomlValue, TomlStringBuilder};

/// Whole numbers up to here are written with no point.
const LARGEST_WHOLE: f64 = 1e15;

/// A TOML string on one line, as an inline table needs.
pub fn quoted(text: &str) -> String {
    let builder = TomlStringBuilder::new(text);
    builder
        .as_basic_pretty()
        .or_else(|| builder.as_literal())
        .unwrap_or_else(|| builder.as_basic())
        .to_toml_value()
}

/// `key = value`, for a value that is TOML already.
pub fn entry(key: &str, value: impl AsRef<str>) -> String {
    format!("{} = {}", key.to_toml_key(), value.as_ref())
}

pub fn inline_table(entries: impl IntoIterator<Item = String>) -> String {
    format!("{{ {} }}", entries.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn array(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

pub fn spell_number(number: f64) -> String {
    match number {
        _ if number.is_nan() => if number.is_sign_negative() { "-nan" } else { "nan" }.to_owned(),
        0.0 if number.is_sign_negative() => "-0.0".to_owned(),
        _ if number.fract() == 0.0 && number.abs() < LARGEST_WHOLE => number.to_string(),
        _ => format!("{number:?}"),
    }
}

/// A part of a vector, in the few digits of a 32-bit float unless those would be read as another.
fn spell_part(part: f32) -> String {
    let short =
        part.to_string().parse().ok().filter(|&short: &f64| (short as f32).to_bits() == part.to_bits());
    spell_number(short.unwrap_or(part.into()))
}

/// Where the type is not `declared`, a handle is a table, to tell it from a number.
pub fn spell_value(value: Value, declared: Option<Type>) -> String {
    match value {
        Value::Number(number) => spell_number(number),
        Value::Boolean(truth) => truth.to_string(),
        Value::Vector(parts) => array(parts.map(spell_part)),
        Value::Handle(_) if declared.is_none() => {
            inline_table([entry("handle", spell_value(value, Some(Type::Handle)))])
        }
        Value::Handle(None) => quoted("null"),
        Value::Handle(Some(Handle(id))) if i64::try_from(id).is_ok() => id.to_string(),
        // TOML's integers are signed.
        Value::Handle(Some(Handle(id))) => quoted(&id.to_string()),
        text => quoted(&text.to_string()),
    }
}

/// Such as `7, [1, 2, 0]`, for the brackets of a call.
pub fn spell_arguments(arguments: &[Value]) -> String {
    arguments.iter().map(|&it| spell_value(it, Some(it.kind()))).collect::<Vec<_>>().join(", ")
}

pub fn read_number(written: &toml::Value) -> Option<f64> {
    written.as_float().or(written.as_integer().map(|whole| whole as f64))
}

/// `name` is what has the value, for a message. A handle may be given as the name of one of the `agents`.
pub fn read_value(
    name: &str,
    written: &toml::Value,
    declared: Option<Type>,
    agents: &Directory,
) -> Result<Value, Problem> {
    use toml::Value::{Array, Boolean, Float, Integer, String, Table};
    let value = match (written, declared) {
        (Table(table), None | Some(Type::Handle)) if table.len() == 1 && table.contains_key("handle") => {
            return read_value(name, &table["handle"], Some(Type::Handle), agents);
        }
        (Integer(id), Some(Type::Handle)) => u64::try_from(*id).ok().map(|id| Handle(id).into()),
        (String(text), Some(Type::Handle)) if text == "null" => Some(Value::Handle(None)),
        (String(text), Some(Type::Handle)) => {
            let handle = text.parse().map(Handle).ok().or_else(|| agents.handle(text));
            let problem = || Problem::new(format!("there is no agent `{text}` under `[agents]`"));
            Some(handle.ok_or_else(|| problem().suggesting(text, agents.iter().map(|it| it.1)))?.into())
        }
        (Integer(_) | Float(_), _) => read_number(written).map(Value::from),
        (Boolean(truth), _) => Some((*truth).into()),
        (String(text), _) => Some(text.as_str().into()),
        (Array(parts), _) => {
            let parts: Option<Vec<f32>> = parts.iter().map(|part| Some(read_number(part)? as f32)).collect();
            parts.and_then(|parts| parts.try_into().ok()).map(Value::Vector)
        }
        _ => None,
    };
    value.filter(|value| declared.is_none_or(|kind| kind == value.kind())).ok_or_else(|| {
        Problem::new(match declared {
            Some(Type::Vector) => format!("`{name}` must be a vector, as `[X, Y, Z]`"),
            Some(Type::Handle) => {
                format!("`{name}` must be a handle: a number from 0, an agent's name or \"null\"")
            }
            Some(kind) => format!("`{name}` must be a {kind}"),
            None => format!("`{name}` must be a number, a boolean, a string, a vector or `{{ handle = N }}`"),
        })
    })
}

/// A key such as `distanceTo(7)`, as its name and what is between its brackets.
pub fn split_call(key: &str) -> (&str, Option<&str>) {
    let call = key.trim().strip_suffix(')').and_then(|open| open.split_once('('));
    call.map_or((key.trim(), None), |(name, arguments)| (name.trim(), Some(arguments)))
}

pub fn read_arguments(
    name: &str,
    written: &str,
    types: &[Type],
    agents: &Directory,
) -> Result<Vec<Value>, Problem> {
    let Ok(toml::Value::Array(arguments)) = format!("[{written}]").parse() else {
        let problem = Problem::new(format!("the arguments of `{name}` are not TOML values"));
        return Err(
            problem.with_help("put a string or an agent's name in quotes, and write a vector as `[X, Y, Z]`")
        );
    };
    if arguments.len() != types.len() {
        return Err(Problem::new(format!(
            "`{name}` takes {} arguments, not {}",
            types.len(),
            arguments.len()
        )));
    }
    let read = |((written, &kind), place)| {
        read_value(&format!("argument {place} of {name}"), written, Some(kind), agents)
    };
    arguments.iter().zip(types).zip(1..).map(read).collect()
}
