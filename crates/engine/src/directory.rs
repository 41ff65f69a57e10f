use std::collections::BTreeMap;
use std::sync::Arc;

use cunning_expr::{Handle, Value};

/// The agents that mail can reach, by name and by handle.
#[derive(Clone, Debug, Default)]
pub struct Directory {
    names: BTreeMap<Handle, Arc<str>>,
    handles: BTreeMap<Arc<str>, Handle>,
}

impl Directory {
    /// One with nobody in it.
    pub const EMPTY: &'static Directory = &Directory { names: BTreeMap::new(), handles: BTreeMap::new() };

    /// Adds an agent, unless its handle or its name is taken.
    pub fn add(&mut self, handle: Handle, name: &Arc<str>) -> bool {
        let is_free = !self.names.contains_key(&handle) && !self.handles.contains_key(name);
        if is_free {
            self.names.insert(handle, name.clone());
            self.handles.insert(name.clone(), handle);
        }
        is_free
    }

    /// Takes an agent out.
    pub fn remove(&mut self, handle: Handle) {
        self.names.remove(&handle).map(|name| self.handles.remove(&name));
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

    /// Everyone, by handle.
    pub fn iter(&self) -> impl Iterator<Item = (Handle, &Arc<str>)> {
        self.names.iter().map(|(&handle, name)| (handle, name))
    }
}
