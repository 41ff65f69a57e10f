//! What charts, trees and weights have in common in their expressions.

use std::ops::Range;

use cunning_core::{HostDeclaration, Role};

use crate::completer::Completer;
use crate::host_words;
use crate::index::{Index, Kind};
use crate::syntax::decoded::Decoded;
use crate::syntax::expression::{Item, Spot};

/// Indexes a call of a function or an action, a dotted fact, or a string that the host lists. Any other name reads
/// something that only the language knows, so its first part is returned.
pub fn index_item<'a>(
    index: &mut Index,
    code: &Decoded,
    item: Item<'a>,
    words: &[HostDeclaration],
) -> Option<&'a str> {
    let is_a = |role| words.iter().any(|word| word.role == role && word.name == item.text);
    let bare =
        ["Math.", "math."].iter().find_map(|prefix| item.text.strip_prefix(prefix)).unwrap_or(item.text);
    let kind = match item.is_called {
        _ if item.is_string => {
            let choices = item.call.map_or(&[][..], |call| host_words::choices(words, call));
            index_choice(index, item.text, code.span_of(item.text), choices);
            return None;
        }
        true if is_a(Role::Action) => Kind::Action,
        true if !bare.contains('.') || is_a(Role::Function) => Kind::Function,
        false if item.text.contains('.') && is_a(Role::Fact) => Kind::Fact,
        _ => return item.text.split('.').next(),
    };
    index.add(kind, bare, code.span_of(bare));
    None
}

/// The list that a string is one of tells it from the same string in another list.
pub fn index_choice(index: &mut Index, text: &str, span: Range<usize>, choices: &[String]) {
    if !choices.is_empty() && !text.is_empty() {
        index.add(Kind::Value, text, span).within(choices.join("\n"));
    }
}

/// Adds the host's words and the built-in ones, after whatever the language has added, and gives their start.
pub fn complete(completer: &mut Completer<'_>, code: &Decoded, spot: Spot<'_>) -> usize {
    match spot {
        Spot::Name(typed) => {
            [Kind::Fact, Kind::Function].into_iter().for_each(|kind| completer.host(kind));
            [Kind::Fact, Kind::Function].into_iter().for_each(|kind| completer.builtins(kind));
            code.span_of(typed).start
        }
        Spot::Text(item) => {
            let words = completer.words;
            completer.values(Kind::Value, item.call.map_or(&[][..], |call| host_words::choices(words, call)));
            code.span_of(item.text).start
        }
    }
}
