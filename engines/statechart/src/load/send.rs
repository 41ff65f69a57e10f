//! `<send>`, and the data that it shares with `<invoke>` and `<donedata>`.

use cunning_expr::{Dialect, Host, Text, Type, Value};

use super::Loader;
use super::xml::{Attribute, Element, fields};
use crate::Event;
use crate::message::{PROCESSOR, Target};
use crate::statement::{Code, Delay, Payload, Send, Statement, nanoseconds, parse_seconds, parse_unit};

/// The agent that a `<send>` is addressed to, in SCXML's spelling of another session.
pub(super) fn receiver(send: Element<'_>) -> Option<&str> {
    send.attribute("target")?.text.strip_prefix("#_scxml_")
}

/// Whether a `<send>` needs more than an [`Event`] holds, or a timer more than its words.
pub(super) fn needs_envelope(send: Element<'_>) -> bool {
    let has = |names: &[&str]| names.iter().any(|name| send.attribute(name).is_some());
    let target = send.attribute("target").and_then(|target| Target::parse(target.text));
    has(&["eventexpr", "targetexpr", "typeexpr", "idlocation"])
        || fields(send).count() > Event::MOST_DATA
        || matches!(target, Some(Target::Parent | Target::Child(_)))
        || target.is_some() && has(&["delay", "delayexpr"])
}

impl<'a, H: Host> Loader<'a, H> {
    pub(super) fn event_name(&mut self, element: Element<'a>) -> Text {
        let name = element.required("event");
        if name.words().count() > 1 {
            self.error(name.span(), "an event's name cannot contain a space");
        }
        Text::new(name.text)
    }

    /// The data of an event.
    pub(super) fn payload(&mut self, element: Element<'a>, owner: usize) -> Payload {
        let mut payload = Payload::default();
        for (name, code) in fields(element) {
            let Some(Code { expr, span }) = self.expression(code, owner) else { continue };
            let kind = self.names.declared_fields.get(name.text).copied();
            match (kind, expr.kind()) {
                (Some(wanted), given) if given != wanted && given != Type::Any => {
                    self.error(span.clone(), format!("`{}` is a {wanted}, but this is a {given}", name.text));
                }
                (Some(_), _) => {}
                _ if self.names.is_guess(&expr) => {}
                (None, Type::Any) => self.names.inferred.need_envelopes(),
                (None, given) => self.names.inferred.learn_field(name.text, given),
            }
            payload
                .fields
                .push((Text::new(name.text), Code { expr: expr.cast(kind.unwrap_or(Type::Any)), span }));
        }
        for (count, content) in element.children_named("content").enumerate() {
            if count > 0 || !payload.fields.is_empty() {
                self.error(content.span(), "an event has either one `<content>` or named values");
            }
            payload.content = self.value_of(content, owner);
        }
        payload
    }

    pub(super) fn send(&mut self, element: Element<'a>, owner: usize) -> Statement {
        if let Some(kind) = element.attribute("type").filter(|kind| !PROCESSOR.contains(&kind.text)) {
            let message = format!("`<send>` of the type `{}` is not supported", kind.text);
            let help = "a chart reaches the world through the game: call one of its actions with `<do>`";
            self.report(|source| source.error(kind.span(), message).with_help(help));
        }
        let [event_code, target_code, type_code] = ["eventexpr", "targetexpr", "typeexpr"]
            .map(|name| element.attribute(name).and_then(|code| self.string(code, owner)));
        let send = Send {
            span: element.span(),
            event: self.event_name(element),
            id: Text::new(element.required("id").text),
            target: element
                .attribute("target")
                .and_then(|target| self.target(target))
                .unwrap_or(Target::Itself),
            delay: self.delay(element, owner).unwrap_or(Delay::Fixed(0)),
            data: self.payload(element, owner),
            event_code,
            target_code,
            type_code,
            id_location: element.attribute("idlocation").and_then(|location| self.receiver(location)),
        };
        match send.target {
            Target::Internal if send.may_wait() => {
                self.error(element.span(), "an internal event cannot be delayed")
            }
            Target::Session(_) if send.data.fields.len() > Event::MOST_DATA => {
                self.error(element.span(), format!("mail carries at most {} values", Event::MOST_DATA));
            }
            _ => {}
        }
        self.model.sends.push(send);
        Statement::Send(self.model.sends.len() - 1)
    }

    fn target(&mut self, written: Attribute<'a>) -> Option<Target> {
        let target = Target::parse(written.text);
        let invoked = self.elements.iter().flat_map(|state| state.children_named("invoke"));
        let ids =
            invoked.filter(|&it| super::invoke::is_chart(it)).filter_map(|it| Some(it.attribute("id")?.text));
        let message = match &target {
            Some(Target::Session(_)) if self.family.files.is_none() => {
                "only the runtime can send to another agent".into()
            }
            Some(Target::Child(id)) if ids.clone().all(|known| *known != **id) => {
                format!("no `<invoke>` of a chart has the id `{id}`")
            }
            Some(_) => return target,
            None => format!("the target `{}` is not supported", written.text),
        };
        let known: Vec<String> = ids.chain(["internal", "parent"]).map(|id| format!("#_{id}")).collect();
        self.report(|source| source.error(written.span(), message).suggesting(written.text, known));
        None
    }

    /// `None` if it has none.
    fn delay(&mut self, element: Element<'a>, owner: usize) -> Option<Delay> {
        // SCXML wants a unit, and other interpreters take a bare number for milliseconds. But a chart with `<do>` runs
        // only here, where `timeInState` is in seconds.
        let unit = match self.names.dialect {
            Dialect::JavaScript => self.has_actions.then_some(1.0),
            _ => Some(1e-3),
        };
        let Some(written) = element.attribute("delayexpr") else {
            let written = element.attribute("delay")?;
            return self.fixed_delay(written, written.text);
        };
        let code = self.expression(written, owner)?;
        if let Some((expr, unit)) =
            code.as_number_and_unit().and_then(|it| Some((it.0, parse_unit(it.1.as_str())?)))
        {
            return Some(Delay::Computed { code: Code { expr, span: code.span }, unit });
        }
        match (code.constant(), code.kind(), unit) {
            (Some(Value::Text(text)), ..) => self.fixed_delay(written, text.as_str()),
            (_, Type::Number, None) => {
                let help = format!("add one, as in `{0} + 'ms'` or `{0} + 's'`", written.text);
                self.report(|source| source.error(written.span(), "this delay has no unit").with_help(help));
                None
            }
            (_, Type::Number | Type::Text | Type::Any, _) => {
                Some(Delay::Computed { code, unit: unit.unwrap_or(1e-3) })
            }
            _ => self.fixed_delay(written, written.text),
        }
    }

    fn fixed_delay(&mut self, written: Attribute<'a>, time: &str) -> Option<Delay> {
        let bare =
            || parse_seconds(&format!("{time}ms")).filter(|_| self.names.dialect != Dialect::JavaScript);
        let seconds = parse_seconds(time).or_else(bare);
        if seconds.is_none() {
            self.error(written.span(), format!("`{time}` is not a time such as `250ms` or `1.5s`"));
        }
        Some(Delay::Fixed(nanoseconds(seconds?)))
    }
}
