//! Works out the `[agents]` of a kept test, so that each look-up finds what it found in the game.

use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_engine::Addressee;
use cunning_runtime::recording::{Answer, Call, Recording};
use cunning_runtime::{Handle, Type};

use super::values::{entry, spell_value};

/// Of a larger game, only those that the brain looked for are listed.
const MOST_UNASKED: usize = 16;

#[derive(Clone, PartialEq)]
pub struct Roster(BTreeMap<Handle, Arc<str>>);

fn living(recording: &Recording, tick: u32) -> BTreeMap<Handle, Arc<str>> {
    let tracks = recording.tracks().filter(|track| track.is_alive_at(tick));
    tracks.filter_map(|track| Some((track.handle_at(tick)?, track.agent.clone()))).collect()
}

impl Roster {
    pub fn at(recording: &Recording, tick: u32) -> Roster {
        Roster(Some(living(recording, tick)).filter(|all| all.len() <= MOST_UNASKED).unwrap_or_default())
    }

    pub fn follow(&mut self, call: &Call, recording: &Recording) {
        for answer in &call.answers {
            let Answer::LookUp(addressee, names) = answer else { continue };
            match (addressee, names.first()) {
                (Addressee::Everyone, _) => self.list_only(names, living(recording, call.tick)),
                (Addressee::Handle(handle), found) => {
                    self.0.retain(|known, name| known != handle && Some(&*name) != found);
                    self.0.extend(found.map(|name| (*handle, name.clone())));
                }
                (Addressee::Providers(_), _) => {}
                (Addressee::Named(wanted), None) => self.0.retain(|_, name| **name != **wanted),
                (Addressee::Named(_), Some(name)) if self.0.values().any(|known| known == name) => {}
                (Addressee::Named(_), Some(name)) => {
                    let recorded = living(recording, call.tick).into_iter().find(|agent| agent.1 == *name);
                    let mut free = (0..).map(Handle).filter(|handle| !self.0.contains_key(handle));
                    let handle = recorded.map(|agent| agent.0).or_else(|| free.next());
                    self.0.extend(handle.map(|handle| (handle, name.clone())));
                }
            }
        }
    }

    pub fn entries(&self) -> impl Iterator<Item = String> {
        self.0.iter().map(|(&handle, name)| entry(name, spell_value(handle.into(), Some(Type::Handle))))
    }

    /// The names are in the order of their handles. One that was not recorded gets the next that keeps that order.
    fn list_only(&mut self, names: &[Arc<str>], recorded: BTreeMap<Handle, Arc<str>>) {
        let known: BTreeMap<_, _> = std::mem::take(&mut self.0)
            .into_iter()
            .chain(recorded)
            .map(|(handle, name)| (name, handle))
            .collect();
        let mut least = Handle(0);
        for name in names {
            let handle = known.get(name).map_or(least, |&handle| handle.max(least));
            self.0.insert(handle, name.clone());
            least = Handle(handle.0.saturating_add(1));
        }
    }
}
