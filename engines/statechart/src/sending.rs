//! `<send>` and `<cancel>`.

use std::ops::Range;

use cunning_expr::{Datum, Host, Text, Value};

use crate::Event;
use crate::execute::COMMUNICATION;
use crate::message::{Envelope, EventType, Letter, Message, PROCESSOR, Target, address};
use crate::statement::{Delay, Payload, Send, nanoseconds, parse_seconds};
use crate::step::{Notice, Run};

const MOST_TIMERS: usize = 1024;

impl<H: Host> Run<'_, '_, H> {
    pub(crate) fn dispatch(&mut self, index: usize) -> Option<()> {
        let model = self.model;
        let send = &model.sends[index];
        let Letter { message, target } = match model.has_envelopes {
            true => self.write_letter(send)?,
            false => {
                let event =
                    send.data.fields.iter().try_fold(Event::named(send.event), |event, (field, code)| {
                        Some(event.with_field(*field, self.value(code)?))
                    })?;
                Letter { message: event.into(), target: send.target.clone() }
            }
        };
        match self.delay(&send.delay)? {
            0 => self.deliver(Letter { message, target }, &send.span),
            _ if self.agent.timers(&model.layout).len() >= MOST_TIMERS => {
                self.set_fault(
                    &send.span,
                    format!("more timers are pending than the limit of {MOST_TIMERS}"),
                );
            }
            delay => {
                let due = self.agent.clock(&model.layout).saturating_add(delay);
                self.agent.add_timer(model, due, index, Letter { message, target });
            }
        }
        Some(())
    }

    fn write_letter(&mut self, send: &Send) -> Option<Letter> {
        let (mut target, mut name) = (send.target.clone(), send.event.into());
        let mut send_id = if send.id == Text::default() { Datum::Undefined } else { send.id.into() };
        if let Some(variable) = send.id_location {
            send_id = self.new_id("(send)");
            self.store(variable, send_id.clone(), &send.span)?;
        }
        if let Some(code) = &send.type_code {
            let kind = self.text(code)?;
            let known = PROCESSOR.iter().find(|known| Some(**known) == kind.as_str());
            self.or_raise(
                &code.span,
                known.ok_or_else(|| format!("{} is not a type of `<send>`", kind.brief())),
            )?;
        }
        if let Some(code) = &send.target_code {
            let text = self.text(code)?;
            let parsed = text.as_str().and_then(Target::parse);
            target =
                self.or_raise(&code.span, parsed.ok_or_else(|| format!("{} is not a target", text.brief())))?;
        }
        if let Some(code) = &send.event_code {
            name = self.text(code)?;
        }
        let data = self.payload(&send.data, &send.span)?;
        let session = self.agent.words.session()?;
        let origin = if target == Target::Internal { Datum::Undefined } else { address(&session.id) };
        let envelope = Envelope { name, data, send_id, origin, ..Envelope::default() };
        Some(Letter { message: Message::enclosing(envelope, EventType::External), target })
    }

    /// One that no other has had, and that no author can have written.
    pub(crate) fn new_id(&mut self, stem: &str) -> Datum {
        let Some(session) = self.agent.words.session_mut() else { return Datum::Undefined };
        session.ids = session.ids.wrapping_add(1);
        Datum::String(format!("{stem}.{}", session.ids).into())
    }

    /// What becomes `_event.data`.
    pub(crate) fn payload(&mut self, payload: &Payload, span: &Range<usize>) -> Option<Datum> {
        match &payload.content {
            Some(content) => self.datum(content),
            None if payload.fields.is_empty() => Some(Datum::Undefined),
            None => {
                let fields =
                    payload.fields.iter().map(|(name, code)| Some((name.as_str(), self.datum(code)?)));
                let fields: Vec<_> = fields.collect::<Option<_>>()?;
                self.or_raise(span, Datum::record(fields))
            }
        }
    }

    /// In nanoseconds.
    fn delay(&mut self, delay: &Delay) -> Option<u64> {
        let (code, unit) = match delay {
            Delay::Fixed(nanoseconds) => return Some(*nanoseconds),
            Delay::Computed { code, unit } => (code, unit),
        };
        let datum = self.datum(code)?;
        let seconds = match datum {
            Datum::Plain(Value::Number(number)) if !number.is_nan() => Some(number * unit),
            _ => datum.as_str().and_then(parse_seconds),
        };
        match seconds {
            Some(seconds) => Some(nanoseconds(seconds)),
            None => {
                self.or_raise(&code.span, Err(format!("the delay is {}, which is not a time", datum.brief())))
            }
        }
    }

    pub(crate) fn deliver(&mut self, Letter { message, target }: Letter, span: &Range<usize>) {
        let is_delivered = match &target {
            Target::Itself => return self.scratch.external.push_back(message),
            Target::Internal => {
                return self.scratch.internal.push_back(Message { kind: EventType::Internal, ..message });
            }
            Target::Parent => self.tell_parent(message),
            Target::Child(id) => self.tell_child(|child| child.invoke_id.as_ref() == Some(id), &message),
            Target::Session(id) => match self.agent.words.session() {
                Some(own) if own.id == *id && self.model.has_envelopes => {
                    return self.scratch.external.push_back(message);
                }
                Some(own) if own.parent_id() == Some(id) => self.tell_parent(message),
                _ => self.tell_child(|child| child.id == *id, &message) || self.mail(id, &message, span),
            },
        };
        if !is_delivered {
            self.raise_error(COMMUNICATION, span, format!("there is nobody at `{:.60}`", target.spelt()));
        }
    }

    /// False if the agent is not there. Only a chart that waits for errors asks, and for others the runtime warns.
    fn mail(&mut self, to: &str, message: &Message, span: &Range<usize>) -> bool {
        let Some(listener) = self.listener else { return false };
        if self.model.awaits_errors && !listener(self.context, Notice::IsThere(to)) {
            return false;
        }
        let fields = || self.model.sends.iter().flat_map(|send| &send.data.fields).map(|field| field.0);
        let event = message.to_event(|key| fields().find(|field| field.as_str() == key));
        if let Some(event) = self.or_raise(span, event) {
            self.notify(|| Notice::Mail(to, &event));
        }
        true
    }

    pub(crate) fn cancel(&mut self, id: &Datum) {
        let model = self.model;
        let pending = self.agent.timers(&model.layout).len();
        self.tally.work += pending as u64;
        for index in (0..pending).rev().filter(|_| id.holds()) {
            let is_it = match self.agent.words.session().and_then(|session| session.letters.get(index)) {
                Some(letter) => letter.message.part("sendid").as_str() == id.as_str(),
                None => *id == self.agent.timer_send(model, index).id.into(),
            };
            if is_it {
                self.agent.remove_timer(&model.layout, index);
            }
        }
    }
}
