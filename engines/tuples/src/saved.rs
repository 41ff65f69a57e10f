//! Centres as they are stored: with the text of their laws, so that they open without the files.

use std::sync::Arc;

use cunning_core::{Problem, Seed, Source, Stream};
use cunning_logic::machine::Detached;
use cunning_logic::{Symbol, Term};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::centre::{Centre, Store, Waiting, reaction_from};
use crate::laws::Reaction;
use crate::{Centres, Laws, Ticket};

const VERSION: u32 = 1;

/// How a centre's reactions have come to differ from its file.
#[derive(Serialize, Deserialize)]
pub struct Amendments {
    removed: Vec<Detached>,
    added: Vec<Detached>,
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

#[derive(Serialize, Deserialize)]
struct Saved {
    #[serde(deserialize_with = "known_version")]
    version: u32,
    budget: u64,
    seed: Seed,
    now: f64,
    tickets: u64,
    answers: Vec<(Ticket, Term)>,
    centres: Vec<SavedCentre>,
}

#[derive(Serialize, Deserialize)]
struct SavedCentre {
    name: Symbol,
    laws: Source,
    amendments: Amendments,
    born: f64,
    dice: Stream,
    revision: u64,
    tuples: Vec<Detached>,
    waiting: Vec<Waiting>,
}

fn known_version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    match u32::deserialize(deserializer)? {
        VERSION => Ok(VERSION),
        other => Err(D::Error::custom(format!(
            "these centres were saved in format {other}, and this release reads {VERSION}"
        ))),
    }
}

impl Serialize for Centres {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let centre = |centre: &Centre| SavedCentre {
            name: centre.name,
            laws: centre.laws.0.source.clone(),
            amendments: Amendments::of(centre),
            born: centre.born,
            dice: centre.store.dice.clone(),
            revision: centre.store.revision,
            tuples: centre.store.space.all().into_iter().map(|entry| entry.1.clone()).collect(),
            waiting: centre.waiting.iter().cloned().collect(),
        };
        let Centres { budget, seed, now, tickets, .. } = *self;
        let (answers, centres) =
            (self.answers.clone().into_iter().collect(), self.all.iter().map(centre).collect());
        Saved { version: VERSION, budget, seed, now, tickets, answers, centres }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Centres {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Centres, D::Error> {
        let saved = Saved::deserialize(deserializer)?;
        let mut centres = Centres::new(saved.seed);
        (centres.budget, centres.now, centres.tickets) = (saved.budget, saved.now, saved.tickets);
        centres.answers = saved.answers.into_iter().collect();
        for SavedCentre { name, laws, amendments, born, dice, revision, tuples, waiting } in saved.centres {
            let laws = Laws::compile(&laws).map_err(D::Error::custom)?;
            let mut store = Store::new(amendments.applied_to(&laws).0, dice);
            store.revision = revision;
            for tuple in tuples {
                store.space.add(tuple);
            }
            centres.all.push(Centre { name, laws, born, store, waiting: waiting.into() });
        }
        Ok(centres)
    }
}
