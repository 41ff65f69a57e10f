use serde::{Deserialize, Serialize};

use crate::{Text, Type, Value};

/// Something that happened, with up to four named values that a chart reads as `_event.data.NAME`.
/// It belongs to no brain: make it once, and send it to any.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event {
    /// Such as `hit.hard`.
    pub name: Text,
    fields: [Text; Event::MOST_DATA],
    values: [Value; Event::MOST_DATA],
}

impl Event {
    /// How many values an event can carry.
    pub const MOST_DATA: usize = 4;

    /// An event with no data. A transition on `hit` also takes `hit.hard`.
    pub fn new(name: &str) -> Event {
        Event::named(Text::new(name))
    }

    /// Adds a value.
    ///
    /// # Panics
    /// On a fifth.
    pub fn with(self, field: &str, value: impl Into<Value>) -> Event {
        self.with_field(Text::new(field), value.into())
    }

    /// Its values, each with its name, in the order given.
    pub fn data(&self) -> impl Iterator<Item = (Text, Value)> {
        self.fields.into_iter().zip(self.values).take_while(|entry| entry.0 != Text::default())
    }

    #[doc(hidden)]
    #[inline]
    pub fn named(name: Text) -> Event {
        Event { name, fields: Default::default(), values: [Value::Boolean(false); Event::MOST_DATA] }
    }

    #[doc(hidden)]
    #[inline]
    pub fn with_field(mut self, field: Text, value: Value) -> Event {
        let slot = self.fields.iter().position(|&taken| taken == field || taken == Text::default());
        let slot = slot.expect("an event holds at most four values");
        (self.fields[slot], self.values[slot]) = (field, value);
        self
    }

    #[doc(hidden)]
    #[inline]
    pub fn field(&self, field: Text, kind: Type) -> Value {
        let value = self.fields.iter().position(|&name| name == field).map(|slot| self.values[slot]);
        value.filter(|value| value.kind() == kind).unwrap_or(kind.unset())
    }
}
