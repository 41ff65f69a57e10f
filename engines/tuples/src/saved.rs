//! Centres as they are stored: with the text of their laws, so that they open without the files.

use std::collections::BTreeMap;

use cunning_core::{Seed, Source, Stream};
use cunning_logic::machine::Detached;
use cunning_logic::{Symbol, Term};
use serde::de::value::MapAccessDeserializer;
use serde::de::{Error, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::amendments::Amendments;
use crate::centre::{Centre, Store};
use crate::queue::Waiting;
use crate::{Centres, EnvRequest, Laws, Ticket};

const VERSION: u32 = 3;

#[derive(Serialize, Deserialize)]
struct Saved {
    version: Version,
    budget: u64,
    seed: Seed,
    now: f64,
    tickets: u64,
    answers: Vec<(Ticket, Term)>,
    centres: Vec<SavedCentre>,
    /// From version 2.
    #[serde(default)]
    capacity: Option<usize>,
    /// From version 3.
    #[serde(default)]
    pending: Pending,
}

/// What is kept of the requests that have not ended, beside those that wait in a centre.
#[derive(Default, Serialize, Deserialize)]
struct Pending {
    /// When each waiting request came. One that has no time counts as coming when it was saved.
    times: Vec<(Ticket, f64)>,
    unserved: Vec<EnvRequest>,
    advances: u8,
    stood_in_for: Vec<Symbol>,
}

const FIELDS: &[&str] =
    &["version", "budget", "seed", "now", "tickets", "answers", "centres", "capacity", "pending"];

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct Version(#[serde(deserialize_with = "known_version")] u32);

/// A format that stores by position cannot tell that a field is missing, so the version must say.
struct AnyVersion;

impl<'de> Visitor<'de> for AnyVersion {
    type Value = Saved;

    fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("saved centres")
    }

    fn visit_map<A: MapAccess<'de>>(self, fields: A) -> Result<Saved, A::Error> {
        Saved::deserialize(MapAccessDeserializer::new(fields))
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut fields: A) -> Result<Saved, A::Error> {
        macro_rules! next {
            () => {
                fields.next_element()?.ok_or_else(|| A::Error::custom("the saved centres are cut short"))?
            };
        }
        let version: Version = next!();
        let (budget, seed, now, tickets, answers, centres) =
            (next!(), next!(), next!(), next!(), next!(), next!());
        let capacity = if version.0 >= 2 { next!() } else { None };
        let pending = if version.0 >= 3 { next!() } else { Pending::default() };
        Ok(Saved { version, budget, seed, now, tickets, answers, centres, capacity, pending })
    }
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
        known @ 1..=VERSION => Ok(known),
        other => Err(D::Error::custom(format!(
            "these centres were saved in format {other}, and this release reads up to {VERSION}"
        ))),
    }
}

impl Serialize for Centres {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.saved().serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Centres {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Centres, D::Error> {
        Centres::of(deserializer.deserialize_struct("Saved", FIELDS, AnyVersion)?).map_err(D::Error::custom)
    }
}

impl Centres {
    /// The same centres, with every tuple, request and added reaction rewritten.
    #[cfg(feature = "engine")]
    pub(crate) fn rewritten(
        &self,
        rewrite: &mut dyn FnMut(&mut Term),
    ) -> Result<Centres, cunning_core::Problem> {
        let mut saved = self.saved();
        saved.answers.iter_mut().for_each(|answer| rewrite(&mut answer.1));
        for EnvRequest { key, value, .. } in &mut saved.pending.unserved {
            [key].into_iter().chain(value).for_each(&mut *rewrite);
        }
        for SavedCentre { amendments, tuples, waiting, .. } in &mut saved.centres {
            let requests = waiting.iter_mut().map(|waiting| &mut waiting.request.subject);
            tuples
                .iter_mut()
                .chain(&mut amendments.added)
                .chain(requests)
                .for_each(|it| rewrite(&mut it.term));
        }
        Centres::of(saved).map_err(cunning_core::Problem::new)
    }

    fn saved(&self) -> Saved {
        let centre = |centre: &Centre| SavedCentre {
            name: centre.name,
            laws: centre.laws.0.source.clone(),
            amendments: Amendments::of(centre),
            born: centre.born,
            dice: centre.store.dice.clone(),
            revision: centre.store.revision,
            tuples: centre.store.space.all().into_iter().map(|entry| entry.1.clone()).collect(),
            waiting: centre.store.waiting.iter().cloned().collect(),
        };
        let Centres { budget, seed, now, tickets, .. } = *self;
        let (answers, centres) =
            (self.answers.clone().into_iter().collect(), self.all.iter().map(centre).collect());
        let (version, capacity) = (Version(VERSION), Some(self.capacity));
        let waiting = self.all.iter().flat_map(|centre| centre.store.waiting.iter());
        let pending = Pending {
            times: waiting.map(|waiting| (waiting.ticket, waiting.time)).collect(),
            unserved: self.unserved.requests.iter().cloned().collect(),
            advances: self.unserved.advances,
            stood_in_for: self.stood_in_for.clone(),
        };
        Saved { version, budget, seed, now, tickets, answers, centres, capacity, pending }
    }

    fn of(saved: Saved) -> Result<Centres, String> {
        let mut centres = Centres::new(saved.seed);
        (centres.budget, centres.now, centres.tickets) = (saved.budget, saved.now, saved.tickets);
        centres.capacity = saved.capacity.unwrap_or(centres.capacity);
        centres.answers = saved.answers.into_iter().collect();
        let Pending { times, unserved, advances, stood_in_for } = saved.pending;
        unserved.into_iter().for_each(|request| centres.unserved.push(request));
        (centres.unserved.advances, centres.stood_in_for) = (advances, stood_in_for);
        let times: BTreeMap<Ticket, f64> = times.into_iter().collect();
        for SavedCentre { name, laws, amendments, born, dice, revision, tuples, waiting } in saved.centres {
            let laws = Laws::compile(&laws).map_err(|problems| problems.to_string())?;
            let mut store = Store::new(amendments.applied_to(&laws).0, dice);
            store.revision = revision;
            for tuple in tuples {
                store.space.add(tuple);
            }
            if !waiting.is_sorted_by(|a, b| a.ticket < b.ticket)
                || waiting.last().is_some_and(|last| last.ticket.0 > saved.tickets)
            {
                return Err("the saved centres are damaged: their tickets are out of order".to_owned());
            }
            for waiting in waiting {
                let time = times.get(&waiting.ticket).copied().unwrap_or(saved.now - born);
                store.waiting.push(Waiting { time, ..waiting });
            }
            centres.all.push(Centre::new(name, laws, born, store));
        }
        Ok(centres)
    }
}
