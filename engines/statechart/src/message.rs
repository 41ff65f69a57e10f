//! An event as a chart's queues hold it, with all that `_event` can tell.

use std::ops::Range;
use std::sync::Arc;

use cunning_expr::{Datum, Failure, Text, Type, Value};

use crate::Event;

/// The names of the one way of sending that there is, as `<send type>` and `_ioprocessors` have them.
pub(crate) const PROCESSOR: [&str; 2] = ["http://www.w3.org/TR/scxml/#SCXMLEventProcessor", "scxml"];

/// Those of `_event`.
pub(crate) const PARTS: [&str; 7] = ["name", "type", "sendid", "origin", "origintype", "invokeid", "data"];

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Message {
    pub(crate) event: Event,
    pub(crate) kind: EventType,
    /// If it has one, that has its name and its data.
    pub(crate) envelope: Option<Arc<Envelope>>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum EventType {
    /// There has been no event yet.
    None,
    Platform,
    Internal,
    External,
}

/// What an [`Event`] has no room for.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Envelope {
    pub(crate) name: Datum,
    pub(crate) data: Datum,
    pub(crate) send_id: Datum,
    pub(crate) origin: Datum,
    pub(crate) invoke_id: Datum,
    /// For an error, the text that failed.
    pub(crate) failed_at: Option<Range<usize>>,
}

/// A message, and where it goes.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Letter {
    pub(crate) message: Message,
    pub(crate) target: Target,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    Itself,
    Internal,
    Parent,
    /// An agent by its name, or a chart of this one by its `_sessionid`.
    Session(Arc<str>),
    /// An invoked chart, by its id.
    Child(Arc<str>),
}

impl Target {
    pub(crate) fn parse(text: &str) -> Option<Target> {
        Some(match (text, text.strip_prefix("#_scxml_")) {
            ("", _) => Target::Itself,
            ("#_internal", _) => Target::Internal,
            ("#_parent", _) => Target::Parent,
            (_, Some(name)) => Target::Session(name.into()),
            _ => Target::Child(text.strip_prefix("#_")?.into()),
        })
    }

    pub(crate) fn spelt(&self) -> String {
        match self {
            Target::Itself => String::new(),
            Target::Internal => "#_internal".to_owned(),
            Target::Parent => "#_parent".to_owned(),
            Target::Session(name) => format!("#_scxml_{name}"),
            Target::Child(id) => format!("#_{id}"),
        }
    }
}

/// The target by which a session is reached.
pub(crate) fn address(session: &str) -> Datum {
    Datum::String(Target::Session(session.into()).spelt().into())
}

impl EventType {
    const NAMED: [(EventType, &str); 3] = [
        (EventType::Platform, "platform"),
        (EventType::Internal, "internal"),
        (EventType::External, "external"),
    ];

    pub(crate) fn name(self) -> Text {
        Text::new(EventType::NAMED.iter().find(|named| named.0 == self).map_or("", |named| named.1))
    }
}

impl Message {
    #[inline]
    pub(crate) fn none() -> Message {
        Message::new(Event::named(Text::default()), EventType::None)
    }

    #[inline]
    pub(crate) fn new(event: Event, kind: EventType) -> Message {
        Message { event, kind, envelope: None }
    }

    pub(crate) fn enclosing(envelope: Envelope, kind: EventType) -> Message {
        let name = if let Datum::Plain(Value::Text(name)) = envelope.name { name } else { Text::default() };
        Message { event: Event::named(name), kind, envelope: Some(Arc::new(envelope)) }
    }

    /// The reverse of [`Message::part`].
    pub(crate) fn from_parts(record: impl Fn(&str) -> Datum) -> Message {
        let [name, kind, send_id, origin, _, invoke_id, data] = PARTS.map(record);
        let kind = EventType::NAMED.iter().find(|named| Some(named.1) == kind.as_str());
        let envelope = Envelope { name, data, send_id, origin, invoke_id, failed_at: None };
        kind.map_or(Message::none(), |kind| Message::enclosing(envelope, kind.0))
    }

    pub(crate) fn name(&self) -> &str {
        self.envelope.as_ref().and_then(|envelope| envelope.name.as_str()).unwrap_or(self.event.name.as_str())
    }

    /// One of [`PARTS`].
    pub(crate) fn part(&self, part: &str) -> Datum {
        match (part, self.envelope.as_deref()) {
            _ if self.kind == EventType::None => Datum::Undefined,
            ("type", _) => self.kind.name().into(),
            ("name", None) => self.event.name.into(),
            ("data", None) => match self.event.data().collect::<Vec<_>>()[..] {
                [] => Datum::Undefined,
                [(only, value)] if only.as_str() == "data" => value.into(),
                ref fields => {
                    Datum::record(fields.iter().map(|it| (it.0.as_str(), it.1.into()))).unwrap_or_default()
                }
            },
            ("name", Some(envelope)) => envelope.name.clone(),
            ("data", Some(envelope)) => envelope.data.clone(),
            ("sendid", Some(envelope)) => envelope.send_id.clone(),
            ("origin", Some(envelope)) => envelope.origin.clone(),
            ("origintype", Some(envelope)) if envelope.origin.holds() => Text::new(PROCESSOR[0]).into(),
            ("invokeid", Some(envelope)) => envelope.invoke_id.clone(),
            _ => Datum::Undefined,
        }
    }

    /// `_event.data.FIELD`
    pub(crate) fn field(&self, field: Text) -> Datum {
        match &self.envelope {
            Some(envelope) => envelope.data.part(&field.into()).unwrap_or_default(),
            None => self.event.data().find(|it| it.0 == field).map_or(Datum::Undefined, |it| it.1.into()),
        }
    }

    /// The same, or the unset value if it is not of this type.
    #[inline]
    pub(crate) fn typed_field(&self, field: Text, kind: Type) -> Value {
        match self.envelope {
            Some(_) => self.field(field).to_value(kind).unwrap_or(kind.unset()),
            None => self.event.field(field, kind),
        }
    }

    /// As another agent can be given it. `written` has the keys that the chart spells out.
    pub(crate) fn to_event(&self, written: impl Fn(&str) -> Option<Text>) -> Result<Event, Failure> {
        let Some(envelope) = &self.envelope else { return Ok(self.event) };
        envelope.name.to_value(Type::Text)?;
        match &envelope.data {
            Datum::Undefined => Ok(self.event),
            Datum::Record(items) if items.keys.len() > Event::MOST_DATA => {
                Err(format!("mail carries at most {} values", Event::MOST_DATA))
            }
            Datum::Record(items) => {
                items.keys.iter().zip(&items.values).try_fold(self.event, |event, (key, value)| {
                    let key =
                        written(key).ok_or_else(|| format!("mail needs a `<param>` for `{key:.60}`"))?;
                    Ok(event.with_field(key, value.to_value(Type::Any)?))
                })
            }
            whole => Ok(self.event.with("data", whole.to_value(Type::Any)?)),
        }
    }
}

impl From<Event> for Message {
    #[inline]
    fn from(event: Event) -> Message {
        Message::new(event, EventType::External)
    }
}
