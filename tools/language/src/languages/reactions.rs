//! ReSpecT.

use std::collections::BTreeSet;
use std::ops::Range;

use cunning_core::Source;

use super::plans::{index_variables, span_of};
use crate::completer::Completer;
use crate::index::{Index, Kind, Rewrite};
use crate::language::{Language, comment_above};
use crate::syntax::span_in;
use crate::syntax::terms::{Class, Dialect, Section, Terms, Within};

/// The primitives whose first argument is a tuple or a template.
const PRIMITIVES: &str =
    "out out_all rd in no rdp inp nop urd uin uno urdp uinp unop rd_all in_all no_all out_r in_r rd_r no_r";

/// What a name at some place would be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Head,
    Goal,
    Tuple {
        is_written: bool,
    },
    /// The key of `getEnv`.
    Sensor,
    /// Before `?`.
    Centre,
    /// An argument of a tuple, at any depth.
    InTuple,
    Data,
}

fn holds_tuple((name, place): (&str, usize)) -> bool {
    (name, place) == ("out_tc", 1) || place == 0 && PRIMITIVES.split(' ').any(|primitive| primitive == name)
}

fn holds_goals((name, place): (&str, usize)) -> bool {
    matches!((name, place), ("reaction" | "not" | "once" | "forall", _) | ("call", 0) | ("findall", 1))
        || name.strip_suffix("_s").is_some_and(|primitive| holds_tuple((primitive, 0)))
}

fn classify(terms: &Terms<'_>, at: usize) -> Use {
    let token = &terms.tokens[at];
    let holders = || terms.holders(at).map(|(name, place)| (terms.tokens[name].text, place));
    match holders().next() {
        _ if terms.sign(token.next) == "?" => Use::Centre,
        Some(call) if holds_tuple(call) => {
            let is_event = holders()
                .nth(1)
                .is_some_and(|outer| outer.1 == 0 && (outer.0 == "reaction" || outer.0.ends_with("_s")));
            Use::Tuple { is_written: call.0.starts_with("out") && !is_event }
        }
        _ if holders().any(holds_tuple) => Use::InTuple,
        Some(("getEnv", 0)) => Use::Sensor,
        _ if terms.is_operand(at) || matches!(token.within, Within::List(_)) => Use::Data,
        None if token.section == Section::Head => Use::Head,
        _ if holders().all(holds_goals) => Use::Goal,
        _ => Use::Data,
    }
}

pub fn index(source: &Source) -> Index {
    let text = source.text();
    let terms = Terms::parse(text, Dialect::Prolog);
    let mut index = Index { is_partial: terms.is_partial, ..Index::default() };
    let names = || terms.tokens.iter().enumerate().filter(|it| it.1.class == Class::Name);
    let heads = names().filter(|it| it.1.text != "reaction" && classify(&terms, it.0) == Use::Head);
    let helpers: BTreeSet<(&str, usize)> = heads.map(|it| (it.1.text, it.1.arity)).collect();
    for (number, clause) in terms.clauses.iter().enumerate() {
        index_variables(&mut index, text, &terms, (number, clause.clone()));
        list(&mut index, source, &terms, clause.clone());
    }
    for (at, token) in names() {
        let (span, is_helper) = (span_in(text, token.text), helpers.contains(&(token.text, token.arity)));
        let (kind, is_definition) = match classify(&terms, at) {
            Use::Head => (Kind::Predicate, is_helper),
            Use::Goal => (Kind::Predicate, false),
            Use::Tuple { is_written } => (Kind::Tuple, is_written),
            Use::Sensor => {
                index.add(if token.arity == 0 { Kind::Fact } else { Kind::Function }, token.text, span);
                continue;
            }
            Use::Centre => {
                index.link(&format!("{}.rsp", token.text), span, false);
                continue;
            }
            Use::Data if token.arity > 0 && is_helper => {
                let doubt = Rewrite::Refused("a term of that name may be a call or may be data");
                index.add(Kind::Predicate, token.text, span).within(token.arity).rewritten(doubt);
                continue;
            }
            Use::Data if token.arity > 0 => {
                index.add(Kind::Tuple, token.text, span).within(token.arity).is_guess = true;
                continue;
            }
            Use::InTuple | Use::Data => continue,
        };
        index.add(kind, token.text, span).within(token.arity).defining(is_definition);
    }
    index
}

fn list(index: &mut Index, source: &Source, terms: &Terms<'_>, clause: Range<usize>) {
    let (text, first) = (source.text(), &terms.tokens[clause.start]);
    let head = span_of(text, terms, clause.start..first.next.min(clause.end));
    let span = span_of(text, terms, clause.clone());
    if first.text != "reaction" {
        return index.list(Kind::Predicate, (&text[head.clone()], ""), head, span);
    }
    let event = terms.tokens.get(clause.start + 2).filter(|_| clause.len() > 2);
    let event =
        event.map_or("", |event| &text[span_of(text, terms, clause.start + 2..event.next.min(clause.end))]);
    // The engine too calls a reaction by the comment above it.
    let comment = comment_above(source, span.start, Language::Reactions);
    let label = comment.lines().last().map_or((event, ""), |name| (name, event));
    index.list(Kind::Reaction, label, span_in(text, first.text), span);
}

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let (text, from) = (completer.text(), completer.word_start(""));
    let trial = format!("{}name", &text[..from]);
    let terms = Terms::parse(&trial, Dialect::Prolog);
    if terms.ends_in_comment || terms.ends_in_text || text[from..].starts_with(|it: char| it.is_ascii_digit())
    {
        return None;
    }
    match classify(&terms, terms.tokens.len().checked_sub(1)?) {
        Use::Head => {
            completer.builtin(Kind::Predicate, "", "reaction");
            completer.own(Kind::Predicate, None);
        }
        Use::Goal => {
            completer.own(Kind::Predicate, None);
            completer.builtins_where(Kind::Predicate, |name| name != "reaction");
        }
        Use::Tuple { .. } => {
            completer.host(Kind::Tuple);
            completer.own(Kind::Tuple, None);
        }
        Use::Sensor => [Kind::Fact, Kind::Function].into_iter().for_each(|kind| completer.host(kind)),
        Use::Centre | Use::InTuple | Use::Data => {}
    }
    completer.own(Kind::Variable, Some(&(terms.clauses.len() - 1).to_string()));
    Some(from)
}
