//! What may be typed in a chart.

use cunning_core::Role;

use super::{Chart, charts, holds_expression, invocation_name, invoked_file};
use crate::builtins;
use crate::completer::Completer;
use crate::index::{Kind, MAIN_TREE, OUTER_CHART};
use crate::language::Language;
use crate::languages::expressions;
use crate::syntax::decoded::Decoded;
use crate::syntax::expression::{self, Item};
use crate::syntax::xml::{Element, Spot, Xml};

fn children_of(element: &str) -> &'static str {
    match element {
        "" | "content" => "scxml",
        "scxml" => "state parallel final datamodel script",
        "state" => "transition state parallel final history initial onentry onexit datamodel invoke",
        "parallel" => "state parallel history transition onentry onexit datamodel invoke",
        "final" => "onentry onexit donedata",
        "history" | "initial" => "transition",
        "datamodel" => "data",
        "send" | "donedata" => "param content",
        "invoke" => "param content finalize",
        "if" => "do assign raise send cancel if elseif else foreach log script",
        "transition" | "onentry" | "onexit" | "finalize" | "foreach" => {
            "do assign raise send cancel if foreach log script"
        }
        _ => "",
    }
}

pub fn complete(completer: &mut Completer<'_>) -> Option<usize> {
    let xml = &Xml::parse(completer.text());
    let charts = charts(xml);
    match xml.spot(completer.at)? {
        Spot::Tag(parent) => {
            let children = children_of(parent.map_or("", |parent| xml.elements[parent].name()));
            children.split_whitespace().for_each(|child| completer.builtin(Kind::Element, "", child));
        }
        Spot::EndTag(tag) => {
            completer.values(Kind::Element, [tag]);
            return Some(completer.word_start("-.:"));
        }
        Spot::AttributeName(element) => {
            let element = charts[element].and(xml.elements.get(element))?;
            for name in builtins::parameters(Language::Chart, Kind::Element, "", element.name()) {
                if element.attribute(name).is_none_or(|given| given.name_span.end == completer.at) {
                    completer.builtin(Kind::Attribute, element.name(), name);
                }
            }
        }
        Spot::Text(element, text) if xml.elements[element].name() == "script" => {
            return in_expression(completer, charts[element]?, text, "script");
        }
        Spot::Text(..) => return None,
        Spot::Value(element, attribute) if holds_expression(attribute.name) => {
            return in_expression(completer, charts[element]?, &attribute.value, attribute.name);
        }
        Spot::Value(element, attribute) => {
            let chart = charts[element]?;
            let is_here =
                |it: &(&Element<'_>, &Option<Chart>)| it.1.is_some_and(|it| it.number == chart.number);
            let own: Vec<&Element<'_>> =
                xml.elements.iter().zip(&charts).filter(is_here).map(|it| it.0).collect();
            in_value(
                completer,
                (xml, &own),
                (&xml.elements[element], attribute.name),
                &chart.number.to_string(),
            );
            let typed = attribute.value.before(completer.at).rsplit(char::is_whitespace).next()?;
            return Some(attribute.value.span_of(typed).start);
        }
    }
    Some(completer.word_start(""))
}

/// `own` are the elements of the same chart.
fn in_value<'a>(
    completer: &mut Completer<'_>,
    (xml, own): (&Xml<'a>, &[&Element<'a>]),
    (element, attribute): (&Element<'a>, &str),
    scope: &str,
) {
    let named = |names: &'static [&str]| own.iter().filter(move |it| names.contains(&it.name()));
    match (element.name(), attribute) {
        ("transition", "target") => completer.own(Kind::State, Some(scope)),
        (_, "initial") => {
            let inside = named(&["state", "parallel", "final", "history"])
                .filter(|it| element.span.start < it.span.start && it.span.end <= element.span.end);
            completer.values(Kind::State, inside.filter_map(|it| it.value("id")));
        }
        ("transition", "event") => {
            completer.host(Kind::Event);
            completer.own(Kind::Event, None);
            let running = completer.words.iter().filter(|word| word.role == Role::Action && word.runs);
            completer.values(
                Kind::Event,
                running.flat_map(|it| ["done", "failed"].map(|end| format!("{}.{end}", it.name))),
            );
            let can_end = |state: &&&Element<'a>| {
                state.name() == "parallel" || xml.children(state).any(|it| it.name() == "final")
            };
            let ending = named(&["state", "parallel"]).filter(can_end).filter_map(|it| it.value("id"));
            completer.values(Kind::Event, ending.map(|id| format!("done.state.{id}")));
            for invoke in named(&["invoke"]) {
                let is_tree = invoked_file(invoke).is_some_and(|file| !file.1);
                let ends = ["", ".success", ".failure"].into_iter().take(if is_tree { 3 } else { 1 });
                let events =
                    ends.filter_map(|end| Some(format!("done.invoke.{}{end}", invocation_name(invoke)?)));
                completer.values(Kind::Event, events);
            }
            completer.builtins(Kind::Event);
        }
        (_, "event") => {
            let awaited =
                named(&["transition"]).filter_map(|it| it.value("event")).flat_map(str::split_whitespace);
            completer.host(Kind::Event);
            completer.values(Kind::Event, awaited.filter(|it| !it.starts_with("done.") && !it.contains('*')));
        }
        ("send", "target") => completer.values(
            Kind::Invocation,
            named(&["invoke"]).filter_map(|it| Some(format!("#_{}", it.value("id")?))),
        ),
        ("cancel", "sendid") => completer.own(Kind::Timer, Some(scope)),
        (_, "namelist" | "item" | "index") => completer.own(Kind::Variable, Some(scope)),
        ("invoke", "src") => completer.paths(&[".scxml", ".xml"]),
        ("param", "name") if let Some(holder) = xml.parent(element) => match invoked_file(holder) {
            Some((path, true)) => completer.of_file(Kind::Variable, Some(OUTER_CHART), path),
            Some((path, false)) => completer.of_file(Kind::Key, Some(MAIN_TREE), path),
            None => {
                let events = completer.words.iter().filter(|word| holder.value("event") == Some(&word.name));
                completer.values(Kind::Value, events.flat_map(|event| &event.parameters).map(|it| &it.name));
            }
        },
        _ => {}
    }
    completer.values(
        Kind::Value,
        builtins::parameters(Language::Chart, Kind::Attribute, element.name(), attribute),
    );
}

fn in_expression(
    completer: &mut Completer<'_>,
    chart: Chart,
    code: &Decoded,
    attribute: &str,
) -> Option<usize> {
    let (before, scope) = (code.before(completer.at), chart.number.to_string());
    let spot = expression::spot(before, chart.spelling())?;
    match spot {
        expression::Spot::Text(Item { call: Some(("In", 0)), .. }) => {
            completer.own(Kind::State, Some(&scope))
        }
        expression::Spot::Text(Item { compared: Some("_event.name"), .. }) => {
            completer.host(Kind::Event);
            completer.own(Kind::Event, None);
        }
        expression::Spot::Text(_) => {}
        expression::Spot::Name(typed) => {
            let is_first = before.trim_start() == typed;
            if attribute == "script" || attribute == "action" && is_first {
                completer.host(Kind::Action);
            }
            if attribute != "action" || !is_first {
                completer.own(Kind::Variable, Some(&scope));
            }
            if is_first && (attribute == "action" || attribute.ends_with("location")) {
                return Some(code.span_of(typed).start);
            }
            for event in completer.words.iter().filter(|word| word.role == Role::Event) {
                for field in &event.parameters {
                    let (label, about) =
                        (format!("_event.data.{}", field.name), format!("Of the event {}.", event.name));
                    completer.add(Kind::Fact, &label, &format!(": {}", field.kind), &about);
                }
            }
        }
    }
    Some(expressions::complete(completer, code, spot))
}
