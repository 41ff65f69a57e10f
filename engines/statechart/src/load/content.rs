//! Transitions, and the statements that states and transitions run.

use cunning_expr::{Expr, Host, Text, Type, Value, WordKind};

use super::Loader;
use super::invoke::done_event;
use super::xml::{Attribute, Element};
use crate::Event;
use crate::model::{Block, Delivery, Send, Statement, Transition, nanoseconds, parse_seconds};

impl<'a, H: Host> Loader<'a, H> {
    pub(super) fn read_behaviour(&mut self, root: Element<'a>) {
        for index in 0..self.model.states.len() {
            self.read_default(index);
            if self.model.states[index].kind.is_history() {
                continue;
            }
            let element = self.elements[index];
            let handlers = |name| element.children_named(name).flat_map(Element::children);
            self.model.states[index].on_entry = self.block(handlers("onentry"), index);
            for invoke in element.children_named("invoke") {
                let invocation = self.invocation(invoke, index);
                self.model.states[index].on_entry.push(invocation);
            }
            self.model.states[index].on_exit = self.block(handlers("onexit"), index);
            element
                .children_named("transition")
                .for_each(|transition| self.read_transition(transition, index));
        }
        self.finish_layout();
        self.events_sent(root).into_iter().for_each(|name| self.model.classes.expect(name));
    }

    /// Every event that the host declares or the chart can send itself.
    pub(super) fn events_sent(&self, root: Element<'a>) -> Vec<Text> {
        let declared = self
            .vocabulary
            .words()
            .filter(|word| word.kind == WordKind::Event)
            .map(|word| word.name.as_str());
        let own =
            root.all_named("raise").chain(root.all_named("send")).map(|sender| sender.required("event").text);
        let done =
            self.model.states[1..].iter().map(|state| state.done).filter(|&done| done != Text::default());
        let ends = root.all_named("invoke").map(done_event);
        let ends =
            ends.flat_map(|event| ["success", "failure"].map(|end| Text::new(&format!("{event}.{end}"))));
        declared.chain(own).map(Text::new).chain(done).chain(ends).collect()
    }

    fn finish_layout(&mut self) {
        let model = &mut self.model;
        let waiting = || model.sends.iter().filter(|send| send.may_wait());
        let keeps_time = waiting().next().is_some() || model.states.iter().any(|state| state.stamp.is_some());
        model.layout.clock = keeps_time.then(|| self.names.take_words(1));
        for history in model.states.iter_mut().filter(|state| state.kind.is_history()) {
            history.memory = self.names.take_words(model.layout.active.len())..self.names.next_word;
        }
        model.layout.timers = self.names.next_word;
        model.layout.timer_words = 2 + 2 * waiting().map(|send| send.data.len()).max().unwrap_or(0);
        model.layout.capacity = model.layout.timers + waiting().count() * model.layout.timer_words;
    }

    fn read_transition(&mut self, element: Element<'a>, source: usize) {
        let events: Vec<&str> =
            element.attribute("event").iter().flat_map(|list| list.text.split_whitespace()).collect();
        let mut transition = Transition {
            source,
            span: element.span(),
            event: events.join(" "),
            classes: events.iter().map(|descriptor| self.model.classes.of_descriptor(descriptor)).collect(),
            guard: element.attribute("cond").and_then(|code| self.expression(code, source)),
            targets: element.attribute("target").map_or(Vec::new(), |list| self.targets(list, None)),
            internal: self.one_of(element, "type", &["external", "internal"]) == Some("internal"),
            domain: None,
            content: self.block(element.children(), source),
        };
        let (model, targets) = (&mut self.model, &transition.targets);
        if !targets.iter().any(|&target| model.states[target].kind.is_history()) {
            let ends = targets.iter().min().zip(targets.iter().max());
            transition.domain = ends.map(|(&first, &last)| model.domain(&transition, first, last));
        }
        let state = &mut model.states[source];
        if events.is_empty() { &mut state.eventless } else { &mut state.on_event }
            .push(model.transitions.len());
        model.transitions.push(transition);
    }

    pub(super) fn block(&mut self, elements: impl Iterator<Item = Element<'a>>, owner: usize) -> Block {
        let mut block = Vec::new();
        elements.for_each(|element| self.read_statement(element, owner, &mut block));
        block
    }

    fn read_statement(&mut self, element: Element<'a>, owner: usize, block: &mut Block) {
        match element.name() {
            "assign" => block.extend(self.assignment(element, owner)),
            "do" => {
                let calls = self.compile(element.required("action"), owner, |compiler| compiler.calls());
                block.extend(calls.into_iter().flatten().map(Statement::Call));
            }
            "raise" => block.push(Statement::Raise(self.event_name(element))),
            "send" => block.push(self.send(element, owner)),
            "cancel" => block.push(Statement::Cancel(Text::new(element.required("sendid").text))),
            "if" => block.push(self.branches(element, owner)),
            _ => block.push(Statement::Log {
                label: element.attribute("label").map_or("", |label| label.text).to_owned(),
                message: element
                    .attribute("expr")
                    .and_then(|code| self.compile(code, owner, |compiler| compiler.message())),
                offset: element.span().start,
            }),
        }
    }

    fn assignment(&mut self, element: Element<'a>, owner: usize) -> Option<Statement> {
        let (location, code) = (element.required("location"), element.required("expr"));
        let Some(index) = self.names.variable(location.text) else {
            let known: Vec<String> =
                self.model.variables.iter().map(|variable| variable.name.clone()).collect();
            let message = format!("no `<data>` declares `{}`", location.text);
            self.report(|source| source.error(location.span(), message).suggesting(location.text, known));
            return None;
        };
        let value = self.expression(code, owner)?;
        let (word, kind) = (self.model.variables[index].word, self.model.variables[index].kind);
        self.expect_type(location.text, kind, code, value.kind());
        Some(Statement::Assign { word, value })
    }

    fn expect_type(&mut self, name: &str, wanted: Type, code: Attribute<'a>, found: Type) {
        if wanted != found {
            self.error(code.span(), format!("`{name}` is a {wanted}, but this is a {found}"));
        }
    }

    fn branches(&mut self, element: Element<'a>, owner: usize) -> Statement {
        let mut branches = vec![(self.expression(element.required("cond"), owner), Vec::new())];
        let mut after_else = false;
        for child in element.children() {
            if matches!(child.name(), "elseif" | "else") {
                if std::mem::replace(&mut after_else, child.name() == "else") {
                    self.error(child.span(), "no branch can follow `<else>`");
                }
                branches.push((
                    child.attribute("cond").and_then(|code| self.expression(code, owner)),
                    Vec::new(),
                ));
            } else if let Some((_, block)) = branches.last_mut() {
                self.read_statement(child, owner, block);
            }
        }
        Statement::If(branches)
    }

    fn event_name(&mut self, element: Element<'a>) -> Text {
        let name = element.required("event");
        if name.words().count() > 1 {
            self.error(name.span(), "an event's name cannot contain a space");
        }
        Text::new(name.text)
    }

    /// Its `<param>`s. Those of an event have the types that events' fields of their names have.
    pub(super) fn parameters(
        &mut self,
        element: Element<'a>,
        owner: usize,
        are_fields: bool,
    ) -> Vec<(Text, Expr)> {
        let mut data = Vec::new();
        for (count, param) in element.children().enumerate() {
            let (name, code) = (param.required("name").text, param.required("expr"));
            if count == Event::MOST_DATA {
                self.error(
                    param.span(),
                    format!(
                        "{} carries at most {count} values",
                        if are_fields { "an event" } else { "`<invoke>`" }
                    ),
                );
            } else if let Some(value) = self.expression(code, owner) {
                let wanted = self.names.field(name).filter(|_| are_fields).unwrap_or(value.kind());
                self.expect_type(name, wanted, code, value.kind());
                data.push((Text::new(name), value));
            }
        }
        data
    }

    fn send(&mut self, element: Element<'a>, owner: usize) -> Statement {
        let data = self.parameters(element, owner, true);
        let send = Send {
            span: element.span(),
            event: self.event_name(element),
            id: element.attribute("id").map_or(Text::default(), |id| Text::new(id.text)),
            delivery: self.delivery(element, owner).unwrap_or(Delivery::Internal),
            data,
        };
        self.model.sends.push(send);
        Statement::Send(self.model.sends.len() - 1)
    }

    fn delivery(&mut self, element: Element<'a>, owner: usize) -> Option<Delivery> {
        let receiver = receiver(element).filter(|_| self.has_mail);
        let has_target = receiver.is_some() || self.one_of(element, "target", &["#_internal"]).is_some();
        let (written, time) = match (element.attribute("delay"), element.attribute("delayexpr")) {
            (None, None) if let Some(name) = receiver => return Some(Delivery::Mail(Text::new(name))),
            (None, None) => return Some(if has_target { Delivery::Internal } else { Delivery::After(0) }),
            (Some(delay), None) if !has_target => (delay, delay.text),
            (None, Some(code)) if !has_target => {
                let expr = self.expression(code, owner)?;
                match (expr.constant(), expr.kind()) {
                    (Some(Value::Text(text)), _) => (code, text.as_str()),
                    (_, Type::Number | Type::Text) => return Some(Delivery::Computed(expr)),
                    _ => (code, code.text),
                }
            }
            _ => {
                self.error(element.span(), "a `<send>` takes only one of `delay`, `delayexpr` and `target`");
                return None;
            }
        };
        let seconds = parse_seconds(time);
        if seconds.is_none() {
            self.error(written.span(), format!("`{time}` is not a time such as `250ms` or `1.5s`"));
        }
        Some(Delivery::After(nanoseconds(seconds?)))
    }
}

/// The agent that a `<send>` is addressed to, in SCXML's spelling of another session.
pub(super) fn receiver(send: Element<'_>) -> Option<&str> {
    send.attribute("target")?.text.strip_prefix("#_scxml_").filter(|name| !name.is_empty())
}
