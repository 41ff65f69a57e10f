//! The names in a chart.

use std::collections::BTreeSet;
use std::ops::Range;

use cunning_core::{HostDeclaration, Role};
use cunning_expr::{Dialect, names_set_by};

use super::{Chart, charts, holds_expression, invoked_file};
use crate::index::{Index, Kind, MAIN_TREE, Mention, NEW_NAME, OUTER_CHART, Rewrite};
use crate::languages::expressions::index_item;
use crate::syntax::decoded::Decoded;
use crate::syntax::expression::{Item, items};
use crate::syntax::xml::{Attribute, Element, Xml};

struct Reader<'x, 'a> {
    xml: &'x Xml<'a>,
    charts: &'x [Option<Chart>],
    words: &'x [HostDeclaration],
    index: Index,
    /// Each variable so far, with its chart's number.
    declared: BTreeSet<(String, String)>,
    /// That of the element in hand.
    chart: Chart,
}

pub fn index(text: &str, words: &[HostDeclaration]) -> Index {
    let xml = &Xml::parse(text);
    let charts = &charts(xml);
    let elements =
        || xml.elements.iter().zip(charts).filter_map(|(element, chart)| Some((element, (*chart)?)));
    let data = elements().filter(|it| it.0.name() == "data");
    let declared =
        data.filter_map(|(it, chart)| Some((it.value("id")?.to_owned(), chart.number.to_string()))).collect();
    let index = Index { is_partial: xml.is_partial, ..Index::default() };
    let chart = Chart { number: 0, dialect: Dialect::default() };
    let mut reader = Reader { xml, charts, words, index, declared, chart };
    for (element, chart) in elements() {
        reader.chart = chart;
        reader.element(element);
    }
    let Reader { mut index, declared, .. } = reader;
    for mention in index.mentions.iter_mut().filter(|it| it.kind == Kind::Variable && it.path.is_none()) {
        if !declared.contains(&(mention.name.clone(), mention.scope.clone())) {
            (mention.kind, mention.scope) = (Kind::Fact, String::new());
        }
    }
    index
}

impl<'a> Reader<'_, 'a> {
    fn element(&mut self, element: &Element<'a>) {
        let name = element.name();
        self.index.add(Kind::Element, name, element.tag_span.clone());
        for attribute in &element.attributes {
            self.index.add(Kind::Attribute, attribute.name, attribute.name_span.clone()).within(name);
            self.attribute(element, attribute);
        }
        for text in &element.texts {
            if name == "script" {
                let is_at_top = self.xml.parent(element).is_some_and(|parent| parent.name() == "scxml");
                let dialect = self.chart.dialect;
                for variable in names_set_by(&text.text, dialect, is_at_top || dialect != Dialect::JavaScript)
                {
                    if text.text.as_bytes().as_ptr_range().contains(&variable.as_ptr()) {
                        self.declare(variable, text.span_of(variable));
                    }
                }
                self.expression(text, "");
            } else if matches!(name, "data" | "assign" | "content") && text.trimmed().starts_with(['[', '{'])
            {
                self.expression(text, "");
            }
        }
        self.list(element);
    }

    fn list(&mut self, element: &Element<'a>) {
        let value = |name| element.value(name).unwrap_or_default();
        let arrow;
        let (kind, label, key) = match element.name() {
            "state" | "parallel" | "final" | "history" => (Kind::State, (value("id"), element.name()), "id"),
            "data" => (Kind::Variable, (value("id"), value("expr")), "id"),
            "invoke" => (Kind::Invocation, (element.value("id").unwrap_or(value("src")), "invoke"), "id"),
            "transition" => {
                arrow = format!(
                    "{} {}",
                    value("event"),
                    element.value("target").map_or(String::new(), |it| format!("→ {it}"))
                );
                (Kind::Transition, (&*arrow, value("cond")), "")
            }
            _ => return,
        };
        self.index.list(kind, label, element.span_of(key), element.span.clone());
    }

    /// A name of this chart's own.
    fn add(&mut self, kind: Kind, value: &Decoded, part: &str) -> &mut Mention {
        self.index.add(kind, part, value.span_of(part)).within(self.chart.number)
    }

    /// Where no `<data>` declares a variable, the first thing that sets it does.
    fn declare(&mut self, name: &str, span: Range<usize>) {
        if self.declared.insert((name.to_owned(), self.chart.number.to_string())) {
            self.index.add(Kind::Variable, name, span).within(self.chart.number).defining(true);
        }
    }

    fn attribute(&mut self, element: &Element<'a>, attribute: &Attribute<'a>) {
        let (value, text) = (&attribute.value, attribute.value.trimmed());
        match (element.name(), attribute.name) {
            _ if text.is_empty() => {}
            ("state" | "parallel" | "final" | "history", "id") => {
                _ = self.add(Kind::State, value, text).defining(true)
            }
            ("data", "id") => _ = self.add(Kind::Variable, value, text).defining(true),
            ("invoke", "id") => _ = self.add(Kind::Invocation, value, text).defining(true),
            ("send", "id") => _ = self.add(Kind::Timer, value, text).defining(true),
            ("cancel", "sendid") => _ = self.add(Kind::Timer, value, text),
            ("transition", "target") | (_, "initial") => {
                text.split_whitespace().for_each(|id| _ = self.add(Kind::State, value, id))
            }
            ("transition", "event") => text.split_whitespace().for_each(|event| self.awaited(value, event)),
            (_, "event") => {
                let is_mail = element.value("target").is_some_and(|target| target.starts_with("#_scxml_"))
                    || element.value("targetexpr").is_some();
                self.index.add(Kind::Event, text, value.span_of(text)).defining(true).mailed(is_mail);
            }
            ("send", "target") => self.target(value, text),
            ("foreach", "item" | "index") => {
                self.declare(text, value.span_of(text));
                self.add(Kind::Variable, value, text);
            }
            ("invoke", "src") if let Some((path, is_chart)) = invoked_file(element) => {
                self.index.link(path, value.span_of(text), is_chart)
            }
            ("param", "name") if let Some(invoke) = self.xml.parent(element) => {
                self.parameter(invoke, text, value.span_of(text));
            }
            (_, "namelist") => text.split_whitespace().for_each(|name| self.listed(element, attribute, name)),
            (_, name) if holds_expression(name) => self.expression(value, name),
            _ => {}
        }
    }

    /// An event as a transition or a comparison names it.
    fn awaited(&mut self, value: &Decoded, descriptor: &str) {
        let event = descriptor.trim_end_matches('*').trim_end_matches('.');
        let is_an_action =
            |name: &&str| self.words.iter().any(|word| word.role == Role::Action && word.name == *name);
        if let Some(state) = event.strip_prefix("done.state.") {
            self.add(Kind::State, value, state);
        } else if let Some(id) = event.strip_prefix("done.invoke.") {
            let id = [".success", ".failure"].iter().find_map(|end| id.strip_suffix(end)).unwrap_or(id);
            self.add(Kind::Invocation, value, id);
        } else if let Some(action) =
            [".done", ".failed"].iter().find_map(|end| event.strip_suffix(end)).filter(is_an_action)
        {
            self.index.add(Kind::Action, action, value.span_of(action));
        } else if !event.is_empty() {
            self.index.add(Kind::Event, event, value.span_of(event));
        }
    }

    fn target(&mut self, value: &Decoded, target: &str) {
        let is_an_id = |id: &&str| !matches!(*id, "internal" | "parent") && !id.starts_with("scxml_");
        if let Some(id) = target.strip_prefix("#_").filter(is_an_id) {
            self.add(Kind::Invocation, value, id);
        }
    }

    /// What an `<invoke>` gives a value to: a variable of the chart that it runs, or a key of the tree.
    fn parameter(&mut self, invoke: &Element<'a>, name: &str, span: Range<usize>) -> Option<&mut Mention> {
        let contents = self.xml.children(invoke).filter(|child| child.name() == "content");
        let inner = contents.flat_map(|content| &content.children).find_map(|&root| self.charts[root]);
        let (kind, scope, path) = match invoked_file(invoke) {
            _ if invoke.name() != "invoke" => return None,
            Some((path, true)) => (Kind::Variable, OUTER_CHART.to_owned(), Some(path)),
            Some((path, false)) => (Kind::Key, MAIN_TREE.to_owned(), Some(path)),
            None => (Kind::Variable, inner?.number.to_string(), None),
        };
        Some(self.index.add(kind, name, span).within(scope).of_file(path).defining(kind == Kind::Key))
    }

    /// In a `namelist`, one word names both a variable and what the receiver calls its value. To rename either,
    /// the word becomes a `<param>`.
    fn listed(&mut self, element: &Element<'a>, list: &Attribute<'a>, name: &str) {
        let (text, span, end) = (self.xml.text, list.value.span_of(name), element.tag_end.clone());
        let with_gap = |at: usize| text[..at].trim_end().len();
        let removed = match name == list.value.trimmed() {
            true => with_gap(list.name_span.start)..text.ceil_char_boundary(list.value.span.end + 1),
            false if with_gap(span.start) > list.value.span.start => with_gap(span.start)..span.end,
            false => span.start..text.len() - text[span.end..].trim_start().len(),
        };
        let prefix = element.tag.strip_suffix(element.name()).unwrap_or_default();
        let rewrite = |key: &str, variable: &str| {
            let close =
                if &text[end.clone()] == "/>" { format!("</{}>", element.tag) } else { String::new() };
            let param = format!("><{prefix}param name=\"{key}\" location=\"{variable}\"/>{close}");
            match end.is_empty() {
                true => Rewrite::Refused("a tag that has it is not closed"),
                false => Rewrite::Splices(vec![(removed.clone(), String::new()), (end.clone(), param)]),
            }
        };
        self.add(Kind::Variable, &list.value, name).rewritten(rewrite(name, NEW_NAME));
        if let Some(mention) = self.parameter(element, name, span) {
            mention.rewritten(rewrite(NEW_NAME, name));
        }
    }

    fn expression(&mut self, code: &Decoded, attribute: &str) {
        let items = items(&code.text, self.chart.spelling());
        let is_alone = items.len() == 1;
        for item in items.into_iter().filter(|item| !item.text.is_empty()) {
            let is_called = item.is_called || attribute == "action" && item.text == code.trimmed();
            let is_whole = |name: &str| attribute == name && is_alone;
            match (item.is_string, item.call, item.compared.unwrap_or_default()) {
                (true, Some(("In", 0)), _) => _ = self.add(Kind::State, code, item.text),
                (true, _, "_event.name") => self.awaited(code, item.text),
                (true, _, "_event.invokeid") => _ = self.add(Kind::Invocation, code, item.text),
                (true, _, compared) if compared == "_event.sendid" || is_whole("sendidexpr") => {
                    self.add(Kind::Timer, code, item.text);
                }
                (true, None, "") if attribute == "eventexpr" => self.awaited(code, item.text),
                (true, None, "") if attribute == "targetexpr" => self.target(code, item.text),
                _ if let Some(name) =
                    index_item(&mut self.index, code, Item { is_called, ..item }, self.words) =>
                {
                    self.add(Kind::Variable, code, name);
                }
                _ => {}
            }
        }
    }
}
