//! An agent as its chart's expressions see it.

use cunning_core::{ReadingKind, Stream};
use cunning_expr::{Datum, Failure, Frame, Local, Value};

use crate::agent::Session;
use crate::bits;
use crate::message::{EventType, Message, PARTS, PROCESSOR, address};
use crate::model::{Model, Slot};

/// What expressions have cost, and why the last one failed.
#[derive(Default)]
pub(crate) struct Tally {
    /// Since the last step was counted.
    pub(crate) work: u64,
    pub(crate) failure: Option<Failure>,
}

pub(crate) struct AgentFrame<'a> {
    pub(crate) model: &'a Model,
    pub(crate) words: &'a [u64],
    pub(crate) session: Option<&'a Session>,
    pub(crate) event: &'a Message,
    pub(crate) stream: &'a mut Stream,
    pub(crate) tally: &'a mut Tally,
}

impl AgentFrame<'_> {
    /// Kept apart, so that reading a variable stays small enough to inline.
    #[inline(never)]
    fn derived(&self, slot: &Slot) -> Value {
        let layout = &self.model.layout;
        match *slot {
            Slot::In(state) => bits::has(&self.words[layout.active.clone()], state).into(),
            Slot::TimeSince { stamp } => layout.seconds_since(self.words, stamp).into(),
            Slot::EventPart("type") => self.event.kind.name().into(),
            Slot::EventData(field, kind) => self.event.typed_field(field, kind),
            Slot::Name(name) => name.into(),
            // Of the rest, only `_event.name` can have a plain type.
            _ => self.event.event.name.into(),
        }
    }
}

impl Frame for AgentFrame<'_> {
    #[inline]
    fn local(&self, local: Local) -> Value {
        match &self.model.slots[local.0 as usize] {
            &Slot::Variable { word, kind, .. } => kind.unpack(&self.words[word..]),
            slot => self.derived(slot),
        }
    }

    fn datum(&self, local: Local) -> Datum {
        match (self.model.slots[local.0 as usize], self.session) {
            (Slot::Variable { word, .. }, Some(session)) => session.data[word].clone(),
            (Slot::EventData(field, _), _) => self.event.field(field),
            (Slot::EventPart(part), _) => self.event.part(part),
            (Slot::Event, _) if self.event.kind != EventType::None => {
                Datum::record(PARTS.map(|part| (part, self.event.part(part)))).unwrap_or_default()
            }
            (Slot::SessionId, Some(session)) => Datum::String(session.id.clone()),
            (Slot::Processors, Some(session)) => {
                let processor = Datum::record([("location", address(&session.id))]).unwrap_or_default();
                Datum::record(PROCESSOR.map(|name| (name, processor.clone()))).unwrap_or_default()
            }
            _ => Datum::Undefined,
        }
    }

    fn kind_of(&self, local: Local) -> ReadingKind {
        match self.model.slots[local.0 as usize] {
            Slot::Variable { .. } | Slot::TimeSince { .. } => ReadingKind::Variable,
            Slot::EventData(..) => ReadingKind::EventData,
            _ => ReadingKind::Derived,
        }
    }

    fn fail(&mut self, failure: Failure) {
        self.tally.failure.get_or_insert(failure);
    }

    #[inline]
    fn has_failed(&self) -> bool {
        self.tally.failure.is_some()
    }

    fn spend(&mut self, work: u32) {
        self.tally.work += u64::from(work);
    }

    #[inline]
    fn stream(&mut self) -> &mut Stream {
        self.stream
    }
}
