//! AgentSpeak agents alone. A brain is told goals.

pub use cunning_bdi::{Agent, Program, Symbol, Term, Verdict, Vocabulary};
use cunning_runtime::Input;

use crate::{Body, Brains, Engine, Kind, Of};

/// Runs `.asl` files.
pub struct Bdi<K: Kind>(Brains<K>);

impl<K: Kind> Bdi<K> {
    /// `perceive` gives all that an agent perceives at each turn.
    pub fn new(
        words: Vocabulary<Of<K>>,
        perceive: impl Fn(&Body<'_, K>) -> Vec<Term> + Send + Sync + 'static,
    ) -> Bdi<K> {
        Bdi(Brains {
            engine: Some(&cunning_bdi::ENGINE),
            perceive: Some(Box::new(perceive)),
            ..Brains::new(words)
        })
    }

    /// The most reasoning in one turn, at first 1,000 steps. An agent that needs more goes on at its next.
    pub fn steps(mut self, steps: u32) -> Bdi<K> {
        self.0.limits.steps_a_turn = steps;
        self
    }
}

impl<K: Kind> Engine for Bdi<K> {
    type Kind = K;
    type News = Term;

    fn into_brains(self) -> Brains<K> {
        self.0
    }

    fn input(goal: Term) -> Input {
        Input::Goal(goal)
    }
}
