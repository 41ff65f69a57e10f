//! Most percepts are the same from turn to turn. To give the agent the very same terms spares making and comparing them.

use std::hash::{Hash, Hasher};
use std::sync::LazyLock;

use cunning_bdi::{IntoTerms, Symbol, Term};
use rustc_hash::FxHasher;

/// Several times the percepts of a battle. Two that want one slot only cost the time to make them again.
const SLOTS: usize = 4096;

/// The agent would otherwise copy a shared term to annotate it.
static PERCEIVED: LazyLock<Term> = LazyLock::new(|| Term::list([Term::literal("source", ("percept",))]));

#[derive(Default)]
pub struct PerceptCache {
    /// By hash; empty until it is first used.
    slots: Vec<Term>,
    added: Vec<Term>,
}

/// A copy starts empty, so that a snapshot stays small.
impl Clone for PerceptCache {
    fn clone(&self) -> PerceptCache {
        PerceptCache::default()
    }
}

impl PerceptCache {
    #[inline]
    pub fn add(&mut self, name: Symbol, arguments: impl IntoTerms + Copy) {
        let mut hasher = FxHasher::default();
        name.hash(&mut hasher);
        arguments.into_terms().for_each(|argument| argument.hash(&mut hasher));
        if self.slots.is_empty() {
            self.slots.resize(SLOTS, Term::default());
        }
        let slot = &mut self.slots[hasher.finish() as usize % SLOTS];
        // Each name has one count of arguments.
        if slot.name() != Some(name) || !arguments.into_terms().zip(slot.arguments()).all(|(a, b)| a == *b) {
            *slot = Term::literal(name, arguments).into_annotated(PERCEIVED.clone());
        }
        self.added.push(slot.clone());
    }

    /// Those that were added since it was last called, in order.
    pub fn take(&mut self) -> Vec<Term> {
        let next = Vec::with_capacity(self.added.capacity());
        std::mem::replace(&mut self.added, next)
    }
}
