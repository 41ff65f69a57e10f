//! One lottery, drawn at each turn. A brain is told the events that end its commitments.

pub use cunning_lottery::{Chooser, Handle, Text, Vocabulary, Weights};
use cunning_runtime::{Event, Input, Output};

use crate::{Body, Brains, Engine, Kind, Of};

/// Draws from one lottery of a weights file at each turn.
pub struct Lottery<K: Kind>(Brains<K>);

impl<K: Kind> Lottery<K> {
    /// `act` is given the option that was drawn, or that the brain is committed to.
    pub fn new(
        words: Vocabulary<Of<K>>,
        name: &str,
        act: impl Fn(&mut Body<'_, K>, &str) + Send + Sync + 'static,
    ) -> Lottery<K> {
        Lottery(Brains {
            engine: Some(&cunning_lottery::ENGINE),
            question: Some(Some(name.to_owned())),
            hear: Some(Box::new(move |body, output| {
                if let Output::Chose { option: Some(option), .. } = output {
                    act(body, option);
                }
            })),
            ..Brains::new(words)
        })
    }

    /// Reads a brain's level when it starts. Without this, it is 0.
    pub fn level(mut self, level: impl Fn(&Body<'_, K>) -> f64 + Send + Sync + 'static) -> Lottery<K> {
        self.0.parameters.push((Text::new("level"), Box::new(move |body| level(body).into())));
        self
    }
}

impl<K: Kind> Engine for Lottery<K> {
    type Kind = K;
    type News = &'static str;

    fn into_brains(self) -> Brains<K> {
        self.0
    }

    fn input(event: &'static str) -> Input {
        Event::new(event).into()
    }
}
