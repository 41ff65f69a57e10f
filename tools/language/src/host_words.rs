//! How each language spells the host's words.

use cunning_core::{Direction, HostDeclaration, Parameter, Role};

use crate::index::Kind;
use crate::language::Language;

/// What a language calls a word where it expects this kind of name. `None` if the word cannot stand there.
pub fn spell(language: Language, kind: Kind, word: &HostDeclaration) -> Option<String> {
    let name = &word.name;
    match (language, kind, word.role) {
        (_, Kind::Node, Role::Event) => Some(format!("on_{}", name.replace('.', "_"))),
        (_, Kind::Belief, Role::Event) => Some(name.replace('.', "_")),
        (Language::Plans, Kind::Function, Role::Function | Role::Query) if !name.contains('.') => {
            Some(format!("host.{name}"))
        }
        (
            _,
            Kind::Node,
            Role::Fact | Role::Function | Role::Action | Role::Leaf | Role::Decorator | Role::Control,
        )
        | (_, Kind::Fact | Kind::Key | Kind::Column | Kind::Belief, Role::Fact)
        | (_, Kind::Function, Role::Function)
        | (_, Kind::Action, Role::Action)
        | (_, Kind::Event, Role::Event)
        | (_, Kind::Belief, Role::Percept)
        | (_, Kind::Goal, Role::Goal)
        | (_, Kind::Lottery, Role::Choice)
        | (_, Kind::Tuple, Role::Tuple)
        | (Language::Plans, Kind::Function, Role::Query)
        | (Language::Plans, Kind::Action, Role::Deed) => Some(name.trim_start_matches('~').to_owned()),
        _ => None,
    }
}

/// The word that a language spells so.
pub fn find<'a>(
    words: &'a [HostDeclaration],
    language: Language,
    kind: Kind,
    name: &str,
) -> Option<&'a HostDeclaration> {
    let is_same = |spelt: String| spelt == name || kind == Kind::Column && spelt.eq_ignore_ascii_case(name);
    // No spelling is shorter than its word by more than a `~`, or longer by more than a prefix.
    let mut near = words.iter().filter(|word| word.name.len().abs_diff(name.len()) <= "host.".len());
    near.find(|word| spell(language, kind, word).is_some_and(is_same))
}

/// The strings that a call's argument may be.
pub fn choices<'a>(words: &'a [HostDeclaration], (callee, argument): (&str, usize)) -> &'a [String] {
    let callable = words.iter().filter(|word| word.name == callee && word.role != Role::Event);
    let mut parameters = callable.filter_map(|word| word.parameters.get(argument));
    parameters.next().map_or(&[], |parameter| &parameter.choices)
}

/// Such as `(place: vector): number`.
pub fn signature(word: &HostDeclaration) -> String {
    let typed = |it: &Parameter| match it.kind.as_str() {
        "" | "in" | "out" => it.name.clone(),
        kind => format!("{}: {kind}", it.name),
    };
    let parameters: Vec<String> = word.parameters.iter().map(typed).collect();
    let list = if parameters.is_empty() { String::new() } else { format!("({})", parameters.join(", ")) };
    word.gives.as_ref().map_or(list.clone(), |kind| format!("{list}: {kind}"))
}

/// Such as `running action`.
pub fn role(word: &HostDeclaration) -> String {
    format!("{}{:?}", if word.runs { "running " } else { "" }, word.role).to_lowercase()
}

pub fn describe_port(Parameter { kind, choices, port, .. }: &Parameter) -> String {
    let direction = port.as_ref().map(|port| match port.direction {
        Direction::In => "input",
        Direction::Out => "output",
        Direction::InOut => "input and output",
    });
    let parts = [
        direction.map(str::to_owned),
        Some(kind.clone()).filter(|kind| !kind.is_empty()),
        (!choices.is_empty()).then(|| format!("one of {}", choices.join(", "))),
        port.as_ref().and_then(|port| Some(format!("by default {}", port.default.as_ref()?))),
    ];
    let about = port.as_ref().map_or("", |port| &port.about);
    format!("{}. {about}", parts.into_iter().flatten().collect::<Vec<_>>().join(", ")).trim().to_owned()
}
