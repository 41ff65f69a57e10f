//! Statecharts alone. A brain is told [`Event`]s.

use cunning_runtime::Input;
pub use cunning_statechart::{Agent, Chart, Event, Handle, Text, Type, Vocabulary};

use crate::{Brains, Engine, Kind, Of};

/// Runs `.scxml` files.
pub struct Statechart<K: Kind>(Brains<K>);

impl<K: Kind> Statechart<K> {
    /// With the facts, events and actions that its charts can use.
    pub fn new(words: Vocabulary<Of<K>>) -> Statechart<K> {
        Statechart(Brains { engine: Some(&cunning_statechart::ENGINE), ..Brains::new(words) })
    }
}

impl<K: Kind> Engine for Statechart<K> {
    type Kind = K;
    type News = Event;

    fn into_brains(self) -> Brains<K> {
        self.0
    }

    fn input(event: Event) -> Input {
        event.into()
    }
}
