//! The names that the engines bring, with what each means.
//!
//! In a table, `# Kind` heads the names of that kind. A line is signatures with `;` between them, then `|` and their
//! meaning. `history/type(shallow, deep)` is the `type` of a `history`, with the values that it may have.

use std::sync::LazyLock;

use crate::index::Kind;
use crate::language::Language;

const EXPRESSIONS: &str = include_str!("expressions.txt");
const TABLES: [(Language, &[&str]); 7] = [
    (Language::Chart, &[include_str!("charts.txt"), EXPRESSIONS]),
    (Language::Tree, &[include_str!("trees.txt"), EXPRESSIONS]),
    (Language::Plans, &[include_str!("plans.txt")]),
    (Language::Reactions, &[include_str!("reactions.txt")]),
    (Language::Weights, &[include_str!("weights.txt"), EXPRESSIONS]),
    (Language::Rules, &[EXPRESSIONS]),
    (Language::Cases, &[include_str!("cases.txt")]),
];
const KINDS: [Kind; 11] = {
    use Kind::*;
    [Element, Attribute, Event, Fact, Function, Action, Node, Port, Predicate, Setting, Column]
};

pub struct Builtin {
    language: Language,
    kind: Kind,
    /// What it must stand in. It is empty if that may be anything.
    pub scope: &'static str,
    pub name: &'static str,
    /// Starts with the name.
    pub signature: &'static str,
    pub about: &'static str,
}

static BUILTINS: LazyLock<Vec<Builtin>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (language, tables) in TABLES {
        let mut kind = Kind::Function;
        for line in tables.iter().flat_map(|table| table.lines()) {
            kind = KINDS.into_iter().find(|it| line == format!("# {it:?}")).unwrap_or(kind);
            let Some((signatures, about)) = line.split_once(" | ") else { continue };
            for written in signatures.split("; ") {
                let (scope, signature) = written.split_once('/').unwrap_or(("", written));
                let name = signature.split('(').next().unwrap_or_default();
                all.push(Builtin { language, kind, scope, name, signature, about });
            }
        }
    }
    all
});

pub fn all(language: Language, kind: Kind) -> impl Iterator<Item = &'static Builtin> {
    BUILTINS.iter().filter(move |builtin| (builtin.language, builtin.kind) == (language, kind))
}

/// The name as it is meant in a scope, or else anywhere.
pub fn find(language: Language, kind: Kind, scope: &str, name: &str) -> Option<&'static Builtin> {
    let fitting =
        all(language, kind).filter(|it| it.name == name && (it.scope.is_empty() || it.scope == scope));
    fitting.max_by_key(|builtin| builtin.scope.len())
}

/// What stands in the brackets of its signature. There is nothing if there is no such name.
pub fn parameters(
    language: Language,
    kind: Kind,
    scope: &str,
    name: &str,
) -> impl Iterator<Item = &'static str> {
    let list = find(language, kind, scope, name).map_or("", |it| &it.signature[it.name.len()..]);
    list.split(['(', ')', ',', ' ']).filter(|parameter| !parameter.is_empty())
}

/// One of the nodes that every tree can use.
pub struct BuiltInNode {
    /// Its tag.
    pub name: &'static str,
    /// What it does.
    pub about: &'static str,
    /// The name of each of its ports, and what that means.
    pub ports: Vec<(&'static str, &'static str)>,
}

/// The controls, then the decorators, then the leaves.
pub fn built_in_nodes() -> impl Iterator<Item = BuiltInNode> {
    all(Language::Tree, Kind::Node).map(|&Builtin { name, about, .. }| {
        let describe = |port| (port, find(Language::Tree, Kind::Port, name, port).map_or("", |it| it.about));
        BuiltInNode {
            name,
            about,
            ports: parameters(Language::Tree, Kind::Node, "", name).map(describe).collect(),
        }
    })
}
