//! All that one agent holds: which nodes run, and its blackboards.

use std::time::Duration;

use cunning_core::{Problem, Seed, Stream};
use cunning_engine::NodeStatus;
use cunning_expr::{Event, Value};
use serde::{Deserialize, Serialize};
use smallvec::{SmallVec, smallvec};

use crate::datum::Datum;
use crate::model::Model;

/// One character's place in a [`Tree`](crate::Tree), and its blackboard. It is 120 bytes, and needs no more
/// unless the tree has entries, or more than about 40 nodes.
#[derive(Clone, Debug)]
pub struct Agent {
    pub(crate) state: SmallVec<[u8; 64]>,
    /// One for each of the model's slots.
    pub(crate) entries: Box<[Entry]>,
    /// In nanoseconds.
    pub(crate) clock: u64,
    pub(crate) stream: Stream,
    pub(crate) fingerprint: u32,
    pub(crate) status: NodeStatus,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    pub value: Option<Datum>,
    /// The nodes that wait for an update compare this with the count that they last saw.
    pub writes: u32,
    /// The tree has been edited since it was written, so a script may give it another type.
    pub is_stale: bool,
}

impl Entry {
    #[inline]
    pub fn write(&mut self, value: Datum) {
        *self = Entry { value: Some(value), writes: self.writes.wrapping_add(1), is_stale: false };
    }
}

impl Agent {
    /// What its tree answered to the last tick. It is idle before the first, and after a halt.
    pub fn status(&self) -> NodeStatus {
        self.status
    }

    pub(crate) fn new(model: &Model, seed: Seed) -> Agent {
        let entry = |initial: &Option<Datum>| Entry {
            value: initial.clone(),
            writes: initial.is_some().into(),
            is_stale: false,
        };
        Agent {
            state: smallvec![0; model.state_size],
            entries: model.slots.iter().map(|slot| entry(&slot.initial)).collect(),
            clock: 0,
            stream: seed.stream(),
            fingerprint: model.fingerprint,
            status: NodeStatus::Idle,
        }
    }

    pub(crate) fn mark(&self, node: usize) -> NodeStatus {
        status_of(self.state[node])
    }

    pub(crate) fn get(&self, model: &Model, key: &str) -> Option<Value> {
        self.entries.get(model.main_slot(key)?)?.value.as_ref().map(Datum::value)
    }

    pub(crate) fn set(&mut self, model: &Model, key: &str, value: Value) -> Result<(), Problem> {
        let known = || model.main_slots().map(|slot| &slot.1.name);
        let refusal = || Problem::new(format!("the tree has no entry `{key}`")).suggesting(key, known());
        model.main_slot(key).map(|slot| self.entries[slot].write(value.into())).ok_or_else(refusal)
    }

    #[inline]
    pub(crate) fn advance(&mut self, elapsed: Duration) {
        self.clock = self.clock.saturating_add(elapsed.as_nanos().try_into().unwrap_or(u64::MAX));
    }

    /// A tree that waits for `hit` also hears `hit.hard`.
    pub(crate) fn hear(&mut self, model: &Model, event: &Event) {
        for awaited in &model.awaited {
            let rest = event.name.as_str().strip_prefix(awaited.name.as_str());
            if rest.is_some_and(|rest| rest.is_empty() || rest.starts_with('.')) {
                self.entries[awaited.slot].value = Some(true.into());
                for &(field, slot) in &awaited.fields {
                    self.entries[slot].value = event.data().find(|it| it.0 == field).map(|it| it.1.into());
                }
            }
        }
    }
}

#[inline]
pub fn status_of(byte: u8) -> NodeStatus {
    match byte & 3 {
        0 => NodeStatus::Idle,
        1 => NodeStatus::Running,
        2 => NodeStatus::Success,
        _ => NodeStatus::Failure,
    }
}
