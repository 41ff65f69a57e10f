//! AgentSpeak.

use std::collections::BTreeSet;
use std::ops::Range;

use cunning_bdi::FORCES;
use cunning_core::Role;

use crate::completer::Completer;
use crate::index::{Index, Kind, MAIN_TREE, Mention};
use crate::syntax::span_in;
use crate::syntax::terms::{Class, Dialect, Section, Terms, Within};

/// What a name at some place would be.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Use {
    Goal {
        is_definition: bool,
    },
    Belief {
        is_definition: bool,
    },
    /// A belief or a query in a condition.
    Test,
    Action,
    Data,
    /// A label, a namespace or a directive.
    Other,
}

/// The place of the argument of `.send` or `.broadcast` that is the content. The kind of message is the one before.
fn content_of(action: &str) -> Option<usize> {
    [(".send", 2), (".broadcast", 1)].into_iter().find(|it| it.0 == action).map(|it| it.1)
}

/// The index of the token before a name, and before its `~` and its namespace.
fn before_name(terms: &Terms<'_>, at: usize) -> usize {
    let mut before = at.wrapping_sub(1);
    before = before.wrapping_sub(usize::from(terms.sign(before) == "~"));
    if terms.sign(before) == "::" {
        let is_named = terms.tokens.get(before.wrapping_sub(1)).is_some_and(|it| it.class != Class::Sign);
        before = before.wrapping_sub(1 + usize::from(is_named));
    }
    before.wrapping_sub(usize::from(terms.sign(before) == "~"))
}

fn classify(terms: &Terms<'_>, at: usize) -> Use {
    let (token, before) = (&terms.tokens[at], before_name(terms, at));
    let [sign, earlier, after] = [before, before.wrapping_sub(1), token.next].map(|at| terms.sign(at));
    let is_trigger = matches!(earlier, "+" | "-" | "^")
        && token.within == Within::Clause
        && token.section == Section::Head;
    let adds = sign == "+" || earlier == "+" && matches!(sign, "<" | ">");
    let starts_step = |sign: &str| matches!(sign, "<-" | ";" | "{" | "}" | "|&|" | "|||" | "+" | "-");
    let holder = terms.holders(at).next().map(|(name, place)| (name, terms.tokens[name].text, place));
    match (sign, token.within, token.section) {
        _ if sign == "@" || terms.sign(at + 1) == "::" => Use::Other,
        ("!", ..) => Use::Goal { is_definition: is_trigger },
        ("?", ..) => Use::Belief { is_definition: is_trigger },
        ("{" | "begin", Within::Clause, Section::Head) => Use::Other,
        (_, Within::Clause, Section::Head) => Use::Belief { is_definition: !matches!(sign, "+" | "-") },
        (_, Within::Clause, Section::Body) if (adds || sign == "-") && starts_step(earlier) => {
            Use::Belief { is_definition: adds }
        }
        _ if terms.is_operand(at) => Use::Data,
        (_, Within::Clause, Section::Body)
            if (starts_step(sign) || sign.is_empty()) && !matches!(after, "&" | "|") =>
        {
            Use::Action
        }
        (_, Within::Clause | Within::Brackets, _) => Use::Test,
        _ => match holder {
            Some((name, action, place)) if content_of(action) == Some(place) => {
                match terms.argument(name, place - 1).map_or("", |kind| kind.text) {
                    "achieve" | "unachieve" => Use::Goal { is_definition: false },
                    kind => Use::Belief { is_definition: kind == "tell" },
                }
            }
            _ if matches!(token.within, Within::List(_)) => Use::Data,
            Some((_, ".asserta" | ".assertz", 0)) => Use::Belief { is_definition: true },
            Some((_, ".count" | ".abolish" | ".wait" | ".belief" | ".relevant_rules" | ".signal", 0))
            | Some((_, ".findall" | ".setof" | ".eval", 1)) => Use::Test,
            Some((_, action, 0)) if takes_a_goal(action) => Use::Goal { is_definition: false },
            _ => Use::Data,
        },
    }
}

fn takes_a_goal(action: &str) -> bool {
    [".drop_", ".intend", ".desire", ".suspend", ".resume", ".succeed_goal", ".fail_goal"]
        .iter()
        .any(|it| action.starts_with(it))
}

pub fn index(text: &str) -> Index {
    let terms = Terms::parse(text, Dialect::AgentSpeak);
    let mut index = Index { is_partial: terms.is_partial, ..Index::default() };
    for (number, clause) in terms.clauses.iter().enumerate() {
        index_variables(&mut index, text, &terms, (number, clause.clone()));
        list(&mut index, text, &terms, clause.clone());
    }
    index_names(&mut index, text, &terms, true);
    index
}

/// Each is defined where its clause first has it. ReSpecT's are the same.
pub fn index_variables(
    index: &mut Index,
    text: &str,
    terms: &Terms<'_>,
    (number, clause): (usize, Range<usize>),
) {
    let mut seen = BTreeSet::new();
    for token in
        terms.tokens[clause].iter().filter(|token| token.class == Class::Variable && token.text != "_")
    {
        index
            .add(Kind::Variable, token.text, span_in(text, token.text))
            .within(number)
            .defining(seen.insert(token.text));
    }
}

/// `terms` are of the whole text, or of a string in it that holds a trigger or a plan.
fn index_names(index: &mut Index, text: &str, terms: &Terms<'_>, is_whole: bool) {
    for (at, token) in terms.tokens.iter().enumerate() {
        let span = span_in(text, token.text);
        match (token.class, terms.call(at)) {
            (Class::Name, _) => index_name(index, terms, at, span),
            (Class::Text, Some((name @ ("include" | ".include" | "run_tree"), 0))) => {
                index.link(token.text, span, name != "run_tree")
            }
            (Class::Text, Some((".at" | ".wait" | ".add_plan" | ".relevant_plans" | ".signal", _)))
                if is_whole && token.text.starts_with(['+', '-', '@']) =>
            {
                index_names(index, text, &Terms::parse(token.text, Dialect::AgentSpeak), false)
            }
            _ => {}
        }
    }
}

fn index_name(index: &mut Index, terms: &Terms<'_>, at: usize, span: Range<usize>) {
    let token = &terms.tokens[at];
    let holder = terms.holders(at).next().map(|(name, place)| (name, terms.tokens[name].text, place));
    let is_mail = holder.is_some_and(|(_, action, place)| content_of(action) == Some(place));
    let mut add = |kind, change: &dyn Fn(&mut Mention)| {
        change(index.add(kind, token.text, span.clone()).within(token.arity).mailed(is_mail))
    };
    let is_function = ["math.", "system."].iter().any(|prefix| token.text.starts_with(prefix));
    match classify(terms, at) {
        Use::Other => {}
        _ if matches!(token.text, "true" | "false" | "") => {}
        // The host's dotted names may be actions or queries, and either may be a step.
        _ if token.text.contains('.') => {
            let kinds = [(Kind::Function, !token.text.starts_with('.')), (Kind::Action, !is_function)];
            kinds
                .into_iter()
                .filter(|it| it.1)
                .for_each(|(kind, _)| _ = index.add(kind, token.text, span.clone()));
        }
        Use::Goal { is_definition } => add(Kind::Goal, &|it| it.is_definition = is_definition),
        Use::Belief { is_definition } => add(Kind::Belief, &|it| it.is_definition = is_definition),
        Use::Test => add(Kind::Belief, &|_| {}),
        Use::Action => add(Kind::Action, &|it| it.scope.clear()),
        Use::Data if let Some((name, "run_tree", 1)) = holder => add(Kind::Key, &|it| {
            _ = it.within(MAIN_TREE).of_file(terms.argument(name, 0).map(|path| path.text)).defining(true)
        }),
        // A structure may come to be used as a goal or a belief, unless it is on its way to the host.
        Use::Data => {
            let is_for_the_host = |(name, _): (usize, usize)| {
                !terms.tokens[name].text.starts_with('.') && classify(terms, name) == Use::Action
            };
            if token.arity > 0 && !terms.holders(at).any(is_for_the_host) {
                [Kind::Belief, Kind::Goal].into_iter().for_each(|kind| add(kind, &|it| it.is_guess = true));
            }
        }
    }
}

/// From the first token to the last, with their quotes.
pub fn span_of(text: &str, terms: &Terms<'_>, tokens: Range<usize>) -> Range<usize> {
    let (first, last) =
        (span_in(text, terms.tokens[tokens.start].text), span_in(text, terms.tokens[tokens.end - 1].text));
    let [opens, closes] =
        [text[..first.start].ends_with(['\'', '"']), text[last.end..].starts_with(['\'', '"'])];
    first.start - usize::from(opens)..last.end + usize::from(closes)
}

fn list(index: &mut Index, text: &str, terms: &Terms<'_>, clause: Range<usize>) {
    let is_at_top = |at: &usize, signs: &[&str]| {
        terms.tokens[*at].within == Within::Clause && signs.contains(&terms.sign(*at))
    };
    let start = match terms.sign(clause.start) {
        "{" => return,
        "@" => clause.clone().find(|at| is_at_top(at, &["+", "-", "^"])).unwrap_or(clause.start),
        _ => clause.start,
    };
    let end_of =
        |from: usize, signs| (from..clause.end).find(|at| is_at_top(at, signs)).unwrap_or(clause.end);
    let neck = end_of(start + 1, &[":", ":-", "<-", "."]);
    let written =
        |tokens: Range<usize>| if tokens.is_empty() { "" } else { &text[span_of(text, terms, tokens)] };
    let context = if terms.sign(neck) == ":" && neck < clause.end {
        written(neck + 1..end_of(neck, &["<-", "."]))
    } else {
        ""
    };
    let kind = match terms.sign(start) {
        "+" | "-" | "^" => Kind::Plan,
        "!" => Kind::Goal,
        _ => Kind::Belief,
    };
    let label = (written(start..neck), &*format!("{} {context}", written(clause.start..start)));
    index.list(kind, label, span_of(text, terms, start..neck), span_of(text, terms, clause.clone()));
}

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let (text, at) = (completer.text(), completer.at);
    let typed = Terms::parse(&text[..at], Dialect::AgentSpeak);
    if typed.ends_in_comment || typed.is_partial {
        return None;
    } else if typed.ends_in_text {
        let last = typed.tokens.len() - 1;
        match typed.call(last)? {
            ("include" | ".include", 0) => completer.paths(&[".asl"]),
            ("run_tree", 0) => completer.paths(&[".xml"]),
            _ => {}
        }
        return Some(span_in(text, typed.tokens[last].text).start);
    }
    // What fits is what a name here would be taken for.
    let from = completer.word_start(".");
    let (word, trial) = (&text[from..at], format!("{}name", &text[..from]));
    let terms = Terms::parse(&trial, Dialect::AgentSpeak);
    let last = terms.tokens.len().checked_sub(1)?;
    let ends_clause = word.starts_with('.') && text[..from].ends_with([')', ']', '}', '"']);
    if word.starts_with(|it: char| it.is_ascii_digit()) || ends_clause {
        return None;
    }
    let variables = |completer: &mut Completer<'_>| {
        completer.own(Kind::Variable, Some(&(terms.clauses.len() - 1).to_string()))
    };
    let beliefs = |completer: &mut Completer<'_>| {
        completer.host(Kind::Belief);
        completer.own(Kind::Belief, None);
    };
    match classify(&terms, last) {
        Use::Other if terms.sign(last.wrapping_sub(1)) == "{" => {
            completer.values(Kind::Action, ["include", "namespace", "register_function"])
        }
        Use::Other => {}
        Use::Goal { is_definition } => {
            completer.host(Kind::Goal);
            completer.own(Kind::Goal, None);
            let posted = completer
                .analysis
                .file()
                .index
                .mentions
                .iter()
                .filter(|it| it.kind == Kind::Goal && !it.is_guess);
            completer.values(
                Kind::Goal,
                posted.filter(|it| is_definition && it.span.start != from).map(|it| &it.name),
            );
        }
        Use::Belief { .. } => beliefs(completer),
        found @ (Use::Test | Use::Action) => {
            if found == Use::Test {
                beliefs(completer)
            } else {
                completer.host(Kind::Action)
            }
            completer.host(Kind::Function);
            variables(completer);
            completer.builtins(Kind::Action);
        }
        Use::Data => {
            let call = terms.call(last);
            if call.is_some_and(|(action, place)| content_of(action) == Some(place + 1)) {
                completer.values(Kind::Value, FORCES);
            }
            let words = completer.words.iter().filter(|word| word.role != Role::Event);
            let parameters = words.filter_map(|word| {
                word.parameters.get(call.filter(|it| it.0.trim_start_matches("host.") == word.name)?.1)
            });
            completer.values(Kind::Value, parameters.flat_map(|it| &it.choices));
            variables(completer);
            completer.host(Kind::Function);
            completer.builtins(Kind::Function);
        }
    }
    Some(from)
}
