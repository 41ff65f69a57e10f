use std::sync::Arc;

use cunning_core::Problem;
use cunning_logic::machine::Detached;
use serde::{Deserialize, Serialize};

use crate::centre::{Centre, reaction_from};
use crate::laws::{Laws, Reaction};

/// How a centre's reactions have come to differ from its file.
#[derive(Serialize, Deserialize)]
pub struct Amendments {
    removed: Vec<Detached>,
    pub added: Vec<Detached>,
}

impl Amendments {
    pub fn of(centre: &Centre) -> Amendments {
        let (from_file, added): (Vec<_>, Vec<_>) =
            centre.store.reactions.iter().partition(|reaction| reaction.written.is_some());
        let mut kept = from_file.into_iter().peekable();
        let removed = centre
            .laws
            .0
            .reactions
            .iter()
            .filter(|written| kept.next_if(|next| Arc::ptr_eq(next, written)).is_none());
        let term = |reaction: &Arc<Reaction>| reaction.term.clone();
        Amendments { removed: removed.map(term).collect(), added: added.into_iter().map(term).collect() }
    }

    /// Also returns a warning for each added reaction that needs a helper which has gone.
    pub fn applied_to(mut self, laws: &Laws) -> (Vec<Arc<Reaction>>, Vec<Problem>) {
        let mut stays = |reaction: &&Arc<Reaction>| {
            self.removed
                .iter()
                .position(|gone| *gone == reaction.term)
                .map(|index| self.removed.remove(index))
                .is_none()
        };
        let (mut reactions, mut dropped): (Vec<_>, _) =
            (laws.0.reactions.iter().filter(|reaction| stays(reaction)).cloned().collect(), Vec::new());
        for term in &self.added {
            match reaction_from(term, laws) {
                Ok(reaction) => reactions.push(reaction),
                Err(message) => dropped.push(
                    Problem::new(format!("a reaction that `out_s` made is dropped: {message}"))
                        .into_warning(),
                ),
            }
        }
        (reactions, dropped)
    }
}
