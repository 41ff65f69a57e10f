//! Reads a word's signature, such as `distanceTo(who: handle): number`.

use cunning_runtime::{HostDeclaration, Parameter, Problem, Role, Type};

/// A word, with what a declaration has no place for.
pub(crate) struct Signature {
    pub(crate) word: HostDeclaration,
    /// Of each parameter that the host's function is given. `None` takes any term.
    pub(crate) inputs: Vec<Option<Type>>,
    pub(crate) gives: Option<Type>,
    /// The strings that it may give.
    pub(crate) choices: Vec<String>,
}

/// Such as `number`, or `'walk' | 'run'`.
fn read_type(text: &str) -> Result<(Type, Vec<String>), Problem> {
    if let Some(kind) = Type::ALL.into_iter().find(|kind| kind.to_string() == text) {
        return Ok((kind, Vec::new()));
    }
    let choices =
        split(text, '|').map(|choice| Some(choice.strip_prefix('\'')?.strip_suffix('\'')?.to_owned()));
    choices.collect::<Option<_>>().map(|choices| (Type::Text, choices)).ok_or_else(|| {
        Problem::new(format!("`{text}` is not a type"))
            .suggesting(text, Type::ALL.map(|kind| kind.to_string()))
    })
}

/// At each separator that is outside quotes and brackets.
fn split(text: &str, separator: char) -> impl Iterator<Item = &str> {
    let (mut is_quoted, mut depth) = (false, 0);
    let parts = text.split(move |letter| {
        is_quoted ^= letter == '\'';
        depth += if is_quoted { 0 } else { i32::from(letter == '(') - i32::from(letter == ')') };
        letter == separator && !is_quoted && depth == 0
    });
    parts.map(str::trim)
}

fn is_name(name: &str) -> bool {
    !name.is_empty() && name.chars().all(|letter| letter.is_alphanumeric() || "_.~$-".contains(letter))
}

/// A name, and the type after it if there is one.
fn typed(text: &str) -> Option<(&str, Option<&str>)> {
    let mut parts = split(text, ':');
    Some((parts.next()?, parts.next())).filter(|_| parts.next().is_none())
}

pub(crate) fn parse(role: Role, text: &str, about: &str) -> Result<Signature, Problem> {
    let example = match role {
        Role::Fact => "health: number",
        Role::Function => "distanceTo(who: handle): number",
        Role::Action | Role::Event => "walkTo(place: vector, pace: 'walk' | 'run')",
        Role::Query => "near(Radius: number, out Who)",
        Role::Choice => "tactic: 'charge' | 'hide'",
        _ => "sees(Who, Distance)",
    };
    let refusal = || Problem::new(format!("`{text:.200}` is not a signature such as `{example}`"));
    let (call, gives) = typed(text).ok_or_else(refusal)?;
    let (name, list) = call.split_once('(').unwrap_or((call, ")"));
    let list = list.strip_suffix(')').filter(|_| is_name(name.trim())).ok_or_else(refusal)?;
    let (gives, choices) = gives.map(read_type).transpose()?.unzip();
    let (mut parameters, mut inputs, choices) =
        (Vec::<Parameter>::new(), Vec::new(), choices.unwrap_or_default());
    for parameter in split(list, ',').filter(|_| !list.trim().is_empty()) {
        let (name, kind) = typed(parameter).ok_or_else(refusal)?;
        let (output, kind) = (name.strip_prefix("out ").map(str::trim), kind.map(read_type).transpose()?);
        let is_input = matches!(role, Role::Query | Role::Deed) && output.is_none();
        if !is_name(output.unwrap_or(name)) || is_input && inputs.len() < parameters.len() {
            return Err(refusal());
        }
        parameters.push(match (role, &kind) {
            (Role::Function | Role::Action | Role::Event, Some((kind, choices))) if output.is_none() => {
                Parameter { choices: choices.clone(), ..Parameter::new(name, kind) }
            }
            (Role::Fact | Role::Choice | Role::Function | Role::Action | Role::Event, _) => {
                return Err(refusal());
            }
            _ => Parameter::new(output.unwrap_or(name), if is_input { "in" } else { "out" }),
        });
        inputs.extend(
            (is_input || matches!(role, Role::Function | Role::Action)).then(|| kind.map(|kind| kind.0)),
        );
    }
    match (role, gives) {
        (Role::Choice, None | Some(Type::Text)) => {
            parameters.push(Parameter { choices: choices.clone(), ..Parameter::new("option", Type::Text) });
        }
        _ if gives.is_some() != matches!(role, Role::Fact | Role::Function) => return Err(refusal()),
        _ => {}
    }
    let mut word = HostDeclaration::new(role, name.trim(), parameters, about);
    word.gives = gives.filter(|_| role != Role::Choice).map(|kind| kind.to_string());
    Ok(Signature { word, inputs, gives, choices })
}
