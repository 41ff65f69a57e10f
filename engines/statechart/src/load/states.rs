//! The tree of states, and the lists of them that transitions name.

use cunning_expr::{Host, Text};

use super::Loader;
use super::xml::{Attribute, Element};
use crate::model::{Kind, ROOT, State};

const MOST_STATES: usize = 4096;
const MOST_ELEMENTS: [(&str, usize); 6] = [
    ("transition", 16_384),
    ("data", 1024),
    ("send", 4096),
    ("history", 256),
    ("invoke", 1024),
    ("param", 16_384),
];

impl<'a, H: Host> Loader<'a, H> {
    pub(super) fn read_states(&mut self, root: Element<'a>) {
        for (name, limit) in MOST_ELEMENTS {
            if let Some(extra) = root.all_named(name).nth(limit) {
                return self.error(
                    extra.span(),
                    format!("the chart has more than the limit of {limit} `<{name}>` elements"),
                );
            }
        }
        self.read_state(root, ROOT);
        if self.model.states[ROOT].children.is_empty() {
            self.error(root.span(), "the chart has no states");
        }
        self.model.layout.active = 1..1 + self.model.states.len().div_ceil(64);
    }

    fn read_state(&mut self, element: Element<'a>, parent: usize) {
        let index = self.model.states.len();
        let is_state = |child: &Element| matches!(child.name(), "state" | "parallel" | "final");
        let kind = match element.name() {
            "final" => Kind::Final,
            "history" if self.one_of(element, "type", &["shallow", "deep"]) == Some("deep") => {
                Kind::DeepHistory
            }
            "history" => Kind::ShallowHistory,
            _ if !element.children().any(|child| is_state(&child)) => Kind::Atomic,
            "parallel" => Kind::Parallel,
            _ => Kind::Compound,
        };
        let id = element.attribute("id");
        let name = id.map_or_else(|| format!("({} {index})", element.name()), |id| id.text.to_owned());
        if let Some(id) = id.filter(|id| id.words().count() > 1) {
            self.error(id.span(), "an id cannot contain a space");
        }
        if let Some(other) = self.model.state_by_id.insert(name.clone(), index) {
            let line = self.model.source.place(self.model.states[other].span.start).line;
            self.error(
                id.map_or(element.span(), Attribute::span),
                format!("the id `{name}` is already used on line {line}"),
            );
        }
        self.elements.push(element);
        self.model.states.push(State {
            done: if matches!(kind, Kind::Compound | Kind::Parallel) {
                Text::new(&format!("done.state.{name}"))
            } else {
                Text::default()
            },
            key: [self.model.prefix.as_str(), &name].concat(),
            id: name,
            is_anonymous: id.is_none(),
            kind,
            span: id.map_or(element.span(), Attribute::span),
            parent,
            descendants: 0..0,
            children: Vec::new(),
            histories: Vec::new(),
            default: Vec::new(),
            on_default: Vec::new(),
            on_entry: Vec::new(),
            on_exit: Vec::new(),
            on_event: Vec::new(),
            eventless: Vec::new(),
            done_data: None,
            stamp: None,
            memory: 0..0,
        });
        for child in element.children().filter(|child| is_state(child) || child.name() == "history") {
            let next = self.model.states.len();
            if next > MOST_STATES {
                self.error(
                    child.span(),
                    format!("the chart has more than the limit of {MOST_STATES} states"),
                );
                break;
            }
            if kind == Kind::Atomic {
                self.error(child.span(), "a history state needs states beside it to remember");
            }
            let state = &mut self.model.states[index];
            if is_state(&child) { &mut state.children } else { &mut state.histories }.push(next);
            self.read_state(child, index);
        }
        self.model.states[index].descendants = index + 1..self.model.states.len();
    }

    /// The states that an attribute lists. With `within`, they must be inside that state.
    pub(super) fn targets(&mut self, list: Attribute<'a>, within: Option<usize>) -> Vec<usize> {
        let mut targets: Vec<usize> = Vec::new();
        for id in list.words() {
            let model = &self.model;
            let Some(&target) = model.state_by_id.get(id.text) else {
                let known: Vec<String> = model.states[1..].iter().map(|state| state.id.clone()).collect();
                self.report(|source| {
                    source
                        .error(id.span(), format!("there is no state `{}`", id.text))
                        .suggesting(id.text, known)
                });
                break;
            };
            // A history state stands for anything in its parent.
            let reach = |state: usize| {
                if model.states[state].kind.is_history() { model.states[state].parent } else { state }
            };
            let implies = |inner: usize, outer: usize| inner == outer || model.is_inside(inner, outer);
            let clash = targets.iter().find(|&&other| {
                !implies(other, target)
                    && !implies(target, other)
                    && !model.are_side_by_side(reach(target), reach(other))
            });
            if let Some(within) = within.filter(|&within| !model.is_inside(target, within)) {
                self.error(id.span(), format!("`{}` is not inside `{}`", id.text, model.states[within].id));
            } else if let Some(&other) = clash {
                self.error(
                    id.span(),
                    format!("`{}` and `{}` cannot be active together", model.states[other].id, id.text),
                );
            } else if !targets.contains(&target) {
                targets.push(target);
            }
        }
        targets
    }

    /// Reads where a compound state starts, or where a history state leads at first.
    pub(super) fn read_default(&mut self, index: usize) {
        let (element, state) = (self.elements[index], &self.model.states[index]);
        let (kind, parent) = (state.kind, state.parent);
        let holders: Vec<Element> =
            if kind.is_history() { vec![element] } else { element.children_named("initial").collect() };
        let transitions: Vec<Element> = holders.iter().flat_map(|holder| holder.children()).collect();
        let lists: Vec<Attribute> = (element.attribute("initial").into_iter())
            .chain(transitions.iter().filter_map(|transition| transition.attribute("target")))
            .collect();
        for transition in &transitions {
            if transition.attribute("target").is_none()
                || transition.attribute("event").or(transition.attribute("cond")).is_some()
            {
                self.error(
                    transition.span(),
                    "a default transition has a `target`, and no `event` or `cond`",
                );
            }
        }
        if let Some(second) = lists.get(1) {
            self.error(second.span(), "this state already has a default");
        }
        let owner = if kind.is_history() { parent } else { index };
        let default = lists.first().map(|&list| self.targets(list, Some(owner)));
        let states = &self.model.states;
        let is_own_history = |target: &usize| states[owner].histories.contains(target);
        let default = match default {
            Some(default) if kind.is_history() && default.iter().any(is_own_history) => {
                return self
                    .error(lists[0].span(), "a history state cannot default to one of the same parent");
            }
            Some(default) => default,
            None if kind.is_history() && states[owner].kind == Kind::Parallel => {
                states[owner].children.clone()
            }
            None if kind.is_history() && !states[owner].default.iter().any(is_own_history) => {
                states[owner].default.clone()
            }
            None if kind == Kind::Parallel => Vec::new(),
            None => states[owner].children.iter().take(1).copied().collect(),
        };
        self.model.states[index].default = default;
        if let Some(&transition) = transitions.first() {
            self.model.states[index].on_default = self.block(transition.children(), owner);
        }
    }
}
