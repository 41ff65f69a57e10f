use std::collections::{BTreeMap, BTreeSet};
use std::ops::Bound::{Excluded, Unbounded};
use std::sync::Arc;

use cunning_expr::{Handle, Value};
use serde::{Deserialize, Serialize};

/// The agents that mail can reach, by name, by handle and by the services that they offer.
#[derive(Clone, Debug, Default)]
pub struct Directory {
    names: BTreeMap<Handle, Arc<str>>,
    handles: BTreeMap<Arc<str>, Handle>,
    providers: BTreeMap<String, BTreeSet<Arc<str>>>,
    /// Those of agents that have been asked for, and that the host has yet to make.
    reserved: BTreeSet<Arc<str>>,
    departures: u64,
}

/// Whom a brain would send mail to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Addressee {
    /// The agent of this name.
    Named(String),
    /// The agent of this handle.
    Handle(Handle),
    /// All of them.
    Everyone,
    /// Those that offer this service.
    Providers(String),
}

impl Directory {
    /// One with nobody in it.
    pub const EMPTY: &'static Directory = &Directory {
        names: BTreeMap::new(),
        handles: BTreeMap::new(),
        providers: BTreeMap::new(),
        reserved: BTreeSet::new(),
        departures: 0,
    };

    /// Adds an agent, unless its handle or its name is taken.
    pub fn add(&mut self, handle: Handle, name: &Arc<str>) -> bool {
        let is_free = !self.names.contains_key(&handle) && !self.handles.contains_key(name);
        if is_free {
            self.names.insert(handle, name.clone());
            self.handles.insert(name.clone(), handle);
        }
        is_free
    }

    /// Has a name count as taken until [`free_reserved`](Directory::free_reserved), so that no two new agents get it.
    pub fn reserve(&mut self, name: &str) {
        self.reserved.insert(name.into());
    }

    /// Forgets the reserved names, once the host has had its chance to make those agents.
    pub fn free_reserved(&mut self) {
        self.reserved.clear();
    }

    /// Takes an agent out.
    pub fn remove(&mut self, handle: Handle) {
        if let Some(name) = self.names.remove(&handle) {
            self.handles.remove(&name);
            self.providers.retain(|_, names| !(names.remove(&name) && names.is_empty()));
        }
        self.departures += 1;
    }

    /// Notes what an agent has said in an [`Output::Service`](crate::Output::Service).
    pub fn list_service(&mut self, handle: Handle, service: &str, is_offered: bool) {
        let Some(name) = self.names.get(&handle) else { return };
        let names = self.providers.entry(service.to_owned()).or_default();
        _ = if is_offered { names.insert(name.clone()) } else { names.remove(name) };
        if names.is_empty() {
            self.providers.remove(service);
        }
    }

    /// Changes whenever an agent is taken out.
    pub fn departures(&self) -> u64 {
        self.departures
    }

    /// A few of the names on either side of this one, among which to look for a suggestion.
    pub fn names_near(&self, name: &str) -> impl Iterator<Item = &Arc<str>> {
        const EACH_WAY: usize = 16;
        let before = self.handles.range::<str, _>((Unbounded, Excluded(name))).rev().take(EACH_WAY);
        let after = self.handles.range::<str, _>((Excluded(name), Unbounded)).take(EACH_WAY);
        before.chain(after).map(|entry| entry.0)
    }

    /// The name of the agent that has this handle.
    pub fn name(&self, handle: Handle) -> Option<&Arc<str>> {
        self.names.get(&handle)
    }

    /// That name, or else the handle's number, for explanations.
    pub fn describe(&self, handle: Handle) -> String {
        self.name(handle).map_or_else(|| Value::from(handle).to_string(), Arc::to_string)
    }

    /// The handle of the agent that has this name.
    pub fn handle(&self, name: &str) -> Option<Handle> {
        self.handles.get(name).copied()
    }

    /// The names of the agents that fit.
    pub fn look_up(&self, addressee: &Addressee) -> Vec<Arc<str>> {
        match addressee {
            Addressee::Named(name) => {
                let known = self.handles.get_key_value(&**name).map(|it| it.0);
                known.or_else(|| self.reserved.get(&**name)).cloned().into_iter().collect()
            }
            Addressee::Handle(handle) => self.name(*handle).cloned().into_iter().collect(),
            Addressee::Everyone => self.names.values().cloned().collect(),
            Addressee::Providers(service) => {
                self.providers.get(service).into_iter().flatten().cloned().collect()
            }
        }
    }

    /// Everyone, by handle.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Arc<str>)> {
        self.names.iter().map(|(&handle, name)| (handle, name))
    }
}
