//! Writes a subtree out where it is used, with a blackboard of its own.

use cunning_core::Problem;
use cunning_engine::NodeStatus;

use super::blackboard::{MAIN, Scope};
use super::port_type::PortType;
use super::ports::{Ports, key_in};
use super::xml::Element;
use super::{Loader, Site};
use crate::datum::Datum;
use crate::model::Op;
use crate::nodes_model::read_port;

impl<'a> Loader<'a> {
    /// The one node of a tree, with its file.
    pub fn top_of(&mut self, id: &str) -> Option<(usize, &'a Element)> {
        let (file, tree) = *self.library.trees.get(id)?;
        let [top] = &tree.children[..] else {
            self.report(file, tree.span.clone(), || Problem::new("a `<BehaviorTree>` has exactly one child"));
            return None;
        };
        Some((file, top))
    }

    /// The ports that a model lists for the main tree are its parameters, and hold their defaults at the start.
    pub fn declare_parameters(&mut self, main: &str) {
        let Some(&(file, model)) = self.library.models.get(main) else { return };
        for (element, port) in model.children.iter().filter_map(|it| Some((it, read_port(it)?))) {
            let (slot, port_type) = (self.blackboards.declare(MAIN, &port.name), PortType::named(&port.kind));
            self.blackboards.slots[slot].kind = port_type.kind();
            match element
                .value("default")
                .filter(|text| key_in(text, "=").is_none())
                .map(|it| port_type.literal(it))
            {
                Some(Err(expected)) => self.report(file, element.span.clone(), || {
                    Problem::new(format!("the default of `{}` must be {expected}", port.name))
                }),
                default => self.blackboards.slots[slot].initial = default.and_then(Result::ok),
            }
        }
    }
}

impl<'a> Ports<'_, 'a> {
    /// Its work, and its one child with the place that has.
    pub fn subtree(&mut self, id: &'a str) -> Option<(Op, &'a Element, Site)> {
        let element = self.element;
        element.ports().for_each(|port| _ = self.optional(&port.name));
        if let Some(first) = self.loader.path.iter().position(|&above| above == id) {
            let circle = [&self.loader.path[first..], &[id]].concat().join("` uses `");
            self.report(element.span.clone(), Problem::new(format!("these trees make a circle: `{circle}`")));
            return None;
        }
        if !self.loader.library.trees.contains_key(id) {
            let problem = Problem::new(format!("there is no tree `{id}`"))
                .suggesting(id, self.loader.library.trees.keys());
            self.report(element.span.clone(), problem);
        }
        let ((file, top), scope) = (self.loader.top_of(id)?, self.scope(id));
        let site = Site { file, scope, key: self.loader.nodes[self.index].key, ..self.site };
        Some((Op::Map([NodeStatus::Success, NodeStatus::Failure, NodeStatus::Skipped]), top, site))
    }

    fn scope(&mut self, id: &str) -> usize {
        let (element, parent) = (self.element, self.site.scope);
        let is_set = |name| element.value(name).is_some_and(|text| Datum::from(text).holds());
        let shares_all = is_set("__shared_blackboard") || is_set("__autoremap");
        let shares_with = (shares_all || is_set("_autoremap")).then_some(parent);
        let (scopes, owner) = (&mut self.loader.blackboards.scopes, Some(self.index));
        scopes.push(Scope { shares_with, shares_all, owner, ..Scope::default() });
        let scope = scopes.len() - 1;
        // Version 3 names the parent's entries without braces.
        let has_bare_keys = self.loader.documents[self.site.file].is_old && element.tag != "SubTreePlus";
        let mut given: Vec<(&str, &str)> = element.ports().map(|port| (&*port.name, &*port.text)).collect();
        let model = self.loader.library.models.get(id).filter(|_| shares_with.is_none() && !has_bare_keys);
        for port in
            model.map_or(&[][..], |model| &model.1.children).iter().filter(|it| read_port(it).is_some())
        {
            match (port.value("name").unwrap_or_default(), port.value("default")) {
                (name, _) if element.attribute(name).is_some() => {}
                (name, Some(default)) => given.push((name, default)),
                (name, None) => {
                    self.report(element.span.clone(), Problem::new(format!("`{id}` needs the port `{name}`")))
                }
            }
        }
        let Loader { blackboards, words, .. } = &mut *self.loader;
        for (name, text) in given.into_iter().filter(|_| !is_set("__shared_blackboard")) {
            match key_in(text, name).or(has_bare_keys.then_some(text.trim())) {
                Some(key) => {
                    let shared = blackboards.resolve(parent, key, words);
                    blackboards.scopes[scope].names.insert(name.to_owned(), shared);
                }
                None => {
                    let slot = blackboards.declare(scope, name);
                    blackboards.slots[slot].initial = Some(Datum::guess(text));
                }
            }
        }
        scope
    }
}
