//! The TOML of lotteries.

use std::collections::BTreeSet;
use std::ops::Range;

use cunning_core::games::GameDescriptor;
use cunning_core::{HostDeclaration, Source};
use cunning_runtime::is_brain;

use super::{expressions, rules};
use crate::completer::Completer;
use crate::index::{Index, Kind, Rewrite};
use crate::language::Language;
use crate::syntax::decoded::Decoded;
use crate::syntax::expression::{self, Item, Spelling, items};
use crate::syntax::toml::{Spot, Toml};
use crate::{builtins, host_words};

const OWN_ENDING: &str = "weights.toml";

pub fn is_weights(source: &Source, game: Option<GameDescriptor>) -> bool {
    let has_only_tables = || {
        let toml = Toml::parse(source.text());
        toml.values.iter().all(|value| toml.keys[value.key].parent.is_some())
    };
    source.name().to_lowercase().ends_with(OWN_ENDING)
        || game
            .and_then(|game| rules::shipped(source, game))
            .map_or_else(|| has_only_tables() && is_brain(source), |shipped| shipped.0.ends_with(OWN_ENDING))
}

/// Whether a file has a key that few but weights do. Any file of tables in tables could be lotteries.
pub fn has_telling_key(source: &Source) -> bool {
    let toml = Toml::parse(source.text());
    let is_telling = |key| {
        matches!(
            toml.path(key)[..],
            ["abilities" | "dials"]
                | [_, "question" | "until" | "pick" | "inertia"]
                | [_, _, "when" | "base" | "cooldown"]
                | [_, _, _, "input"]
        )
    };
    source.name().to_lowercase().ends_with(OWN_ENDING) || (0..toml.keys.len()).any(is_telling)
}

/// The scope, among the built-in settings, of the keys of the table at this path.
fn table_kind(path: &[&str]) -> &'static str {
    match path {
        [] => "file",
        ["abilities" | "dials", ..] | [_, "scenarios"] | [_, _, "boosts"] => "",
        [_] => "lottery",
        [_, _] => "option",
        [_, _, "cooldown"] => "cooldown",
        [_, _, _] => "curve",
        _ => "",
    }
}

fn holds_expression(path: &[&str]) -> bool {
    !matches!(
        path,
        [_, "question" | "until" | "pick"]
            | [_, _, "needs"]
            | [_, _, "cooldown", "from"]
            | [_, _, _, "curve"]
    )
}

pub fn index(text: &str, words: &[HostDeclaration]) -> Index {
    let toml = Toml::parse(text);
    let mut index = Index { is_partial: toml.is_partial, ..Index::default() };
    let (mut defined, mut listed) = (BTreeSet::new(), Vec::<(Vec<&str>, usize)>::new());
    for (place, key) in toml.keys.iter().enumerate() {
        let (path, name, span) = (toml.path(place), &key.name.text, key.name.span.clone());
        let table = table_kind(&path[..path.len() - 1]);
        let (kind, scope) = match path[..] {
            _ if builtins::find(Language::Weights, Kind::Setting, table, name).is_some() => {
                (Kind::Setting, table)
            }
            ["abilities", _] => (Kind::Ability, ""),
            ["dials", _] => (Kind::Dial, ""),
            [_] => (Kind::Lottery, ""),
            [lottery, "scenarios", _] => (Kind::Scenario, lottery),
            [lottery, _] | [lottery, _, "boosts", _] => (Kind::Option, lottery),
            _ => continue,
        };
        let is_definition = kind != Kind::Setting && path.len() < 4 && defined.insert(path.clone());
        let rewrite = if key.is_bare { Rewrite::Bare } else { Rewrite::InPlace };
        index.add(kind, name, span.clone()).within(scope).defining(is_definition).rewritten(rewrite);
        if is_definition {
            listed.push((path, index.outline.len()));
            index.list(kind, (name, &kind.noun()), span.clone(), span);
        }
    }
    widen_outline(&mut index, &toml, listed);
    for value in toml.values.iter().filter(|value| value.is_string) {
        let (path, Decoded { text, span, .. }) = (toml.path(value.key), &value.text);
        match path[..] {
            [_, "until"] => _ = index.add(Kind::Event, text, span.clone()),
            [_, _, "needs"] => _ = index.add(Kind::Ability, text, span.clone()),
            _ if holds_expression(&path) => {
                for item in items(text, Spelling::JavaScript) {
                    let (kind, scope, name) = match item.call {
                        Some(("can", 0)) => (Kind::Ability, "", item.text),
                        Some(("scenario", 0)) => (Kind::Scenario, path[0], item.text),
                        _ => match expressions::index_item(&mut index, &value.text, item, words) {
                            Some(name) if defined.contains(&vec!["dials", name]) => (Kind::Dial, "", name),
                            Some(name) => (Kind::Fact, "", name),
                            None => continue,
                        },
                    };
                    index.add(kind, name, value.text.span_of(name)).within(scope);
                }
            }
            _ => {}
        }
    }
    index
}

/// A lottery's options may be tables of their own below it, so each item runs on over the keys within it that follow.
fn widen_outline(index: &mut Index, toml: &Toml, listed: Vec<(Vec<&str>, usize)>) {
    let (mut listed, mut open) = (listed.into_iter().peekable(), Vec::<(Vec<&str>, usize)>::new());
    for (place, key) in toml.keys.iter().enumerate() {
        open.extend(listed.next_if(|it| index.outline[it.1].name_span == key.name.span));
        let (Some(Range { end, .. }), path) = (&key.extent, toml.path(place)) else { continue };
        open.retain(|it| path.starts_with(&it.0));
        for &(_, item) in &open {
            index.outline[item].span.end = index.outline[item].span.end.max(*end);
        }
    }
}

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let toml = Toml::parse(&completer.text()[..completer.at]);
    match toml.spot(completer.at)? {
        Spot::Key(path, from) => {
            match path[..] {
                [] => {
                    completer.host(Kind::Lottery);
                    completer.own(Kind::Lottery, None);
                }
                [lottery] => {
                    let word = host_words::find(completer.words, Language::Weights, Kind::Lottery, lottery);
                    completer.values(
                        Kind::Option,
                        word.iter().flat_map(|it| &it.parameters).flat_map(|it| &it.choices),
                    );
                }
                [lottery, _, "boosts"] => completer.own(Kind::Option, Some(lottery)),
                _ => {}
            }
            let table = table_kind(&path);
            for setting in builtins::all(Language::Weights, Kind::Setting).filter(|it| it.scope == table) {
                completer.builtin(Kind::Setting, table, setting.name);
            }
            Some(from)
        }
        Spot::Text(path, code) if holds_expression(&path) => {
            let spot = expression::spot(&code.text, Spelling::JavaScript)?;
            match spot {
                expression::Spot::Name(_) => completer.own(Kind::Dial, None),
                expression::Spot::Text(Item { call: Some(("can", 0)), .. }) => {
                    completer.own(Kind::Ability, None)
                }
                expression::Spot::Text(Item { call: Some(("scenario", 0)), .. }) => {
                    completer.own(Kind::Scenario, Some(path[0]))
                }
                expression::Spot::Text(_) => {}
            }
            Some(expressions::complete(completer, code, spot))
        }
        Spot::Text(path, value) => {
            match path.split_last()? {
                (&"until", _) => completer.host(Kind::Event),
                (&"needs", _) => completer.own(Kind::Ability, None),
                (key, table) => completer.values(
                    Kind::Value,
                    builtins::parameters(Language::Weights, Kind::Setting, table_kind(table), key),
                ),
            }
            Some(value.span.start)
        }
    }
}
