//! Mistakes that only show in the chart as a whole.

use std::collections::HashSet;

use cunning_core::is_misspelling;
use cunning_expr::{Host, Text, WordKind};

use super::Loader;
use super::invoke::{done_event, is_chart};
use super::send::receiver;
use super::xml::{Element, fields};
use crate::bits;
use crate::entry::{EntrySet, Past};
use crate::event::{ANY, Class};
use crate::execute::{COMMUNICATION, EXECUTION};
use crate::model::ROOT;

impl<'a, H: Host> Loader<'a, H> {
    pub(super) fn lint(&mut self, root: Element<'a>) {
        self.check_events(root);
        self.check_reach();
        self.check_order();
        self.check_variables(root);
        self.check_mail(root);
        self.check_sharing();
    }

    /// Every event that the host declares, or that the chart or its family can send. An empty one stands for any.
    pub(super) fn events_sent(&self, root: Element<'a>) -> Vec<Text> {
        let declared = self.family.vocabulary.words().filter(|word| word.kind == WordKind::Event);
        let raised = root.all_named("raise").map(|raise| raise.required("event").text);
        let names = declared.map(|word| word.name.as_str()).chain(raised).chain([EXECUTION, COMMUNICATION]);
        let sent = self.model.family().into_iter().flat_map(|chart| &chart.sends).map(|send| send.event);
        let done =
            self.model.states[1..].iter().map(|state| state.done).filter(|&done| done != Text::default());
        let ends = root.all_named("invoke").flat_map(|invoke| {
            let ends = if is_chart(invoke) { &[""][..] } else { &[".success", ".failure"] };
            ends.iter().map(move |end| Text::new(&(done_event(invoke) + end)))
        });
        names
            .map(Text::new)
            .chain(sent)
            .chain(done)
            .chain(ends)
            .chain(self.invocation.told.iter().copied())
            .collect()
    }

    fn check_events(&mut self, root: Element<'a>) {
        let sent = self.events_sent(root);
        sent.iter().for_each(|&name| self.model.classes.expect(name));
        let is_known = !sent.contains(&Text::default());
        let heard: HashSet<Class> =
            sent.iter().flat_map(|&name| self.model.classes.widening(self.model.classes.of(name))).collect();
        let declared: Vec<&str> = self
            .family
            .vocabulary
            .words()
            .filter(|word| word.kind == WordKind::Event)
            .map(|word| word.name.as_str())
            .collect();
        let descriptors = root
            .all_named("transition")
            .filter_map(|transition| transition.attribute("event"))
            .flat_map(|list| list.words());
        let mut awaited = HashSet::new();
        for descriptor in descriptors {
            let class = self.model.classes.of_descriptor(descriptor.text);
            awaited.insert(class);
            // A host that declares `hit` may also send `hit.hard`.
            let refines =
                |name: &&str| descriptor.text.strip_prefix(*name).is_some_and(|rest| rest.starts_with('.'));
            if is_known && !declared.is_empty() && !heard.contains(&class) && !declared.iter().any(refines) {
                let message = format!("nothing sends the event `{}`", descriptor.text);
                let known = sent.iter().map(|name| name.as_str());
                self.report(|source| {
                    source.error(descriptor.span(), message).suggesting(descriptor.text, known)
                });
            }
        }
        let to_itself = root.all_named("send").filter(|send| {
            matches!(send.required("target").text, "" | "#_internal")
                && send.attribute("targetexpr").is_none()
        });
        let is_forwarded = self.model.invokes.iter().any(|invoke| invoke.forwards);
        for event in root.all_named("raise").chain(to_itself).filter_map(|sender| sender.attribute("event")) {
            let class = self.model.classes.of(Text::new(event.text));
            if class == ANY && !awaited.contains(&ANY) && !is_forwarded {
                self.warn(event.span(), format!("no transition takes the event `{}`", event.text));
            }
        }
        let ids: HashSet<&str> =
            root.all_named("send").filter_map(|send| Some(send.attribute("id")?.text)).collect();
        for id in root
            .all_named("cancel")
            .filter_map(|cancel| cancel.attribute("sendid"))
            .filter(|id| !ids.contains(id.text))
        {
            self.warn(id.span(), format!("no `<send>` has the id `{}`", id.text));
        }
    }

    /// Mail is for a brain that may have other words, so only a slip in a declared event is a mistake.
    fn check_mail(&mut self, root: Element<'a>) {
        let events = self.family.vocabulary.words().filter(|word| word.kind == WordKind::Event);
        let events: Vec<_> = events.cloned().collect();
        for send in root.all_named("send").filter(|&send| receiver(send).is_some()) {
            let name = send.required("event");
            if let Some(event) = events.iter().find(|event| event.name == name.text) {
                let known = || event.parameters.iter().map(|field| field.0.as_str());
                let given = fields(send).map(|field| field.0);
                for odd in given.filter(|given| known().all(|field| field != given.text)) {
                    let message = format!("`{}` has no `{}`", name.text, odd.text);
                    self.report(|source| source.error(odd.span(), message).suggesting(odd.text, known()));
                }
            } else if let Some(meant) = events.iter().find(|event| is_misspelling(name.text, &event.name)) {
                self.warn(
                    name.span(),
                    format!("there is no event `{}`, but there is `{}`", name.text, meant.name),
                );
            }
        }
    }

    fn check_reach(&mut self) {
        let model = &self.model;
        let words = vec![0; model.layout.timers];
        let past = Past(model, &words);
        let mut entry = EntrySet::default();
        let mut reached = vec![false; model.states.len()];
        let mut pending = vec![(model.states[ROOT].default.as_slice(), ROOT)];
        while let Some((targets, domain)) = pending.pop() {
            entry.clear(model);
            entry.add_paths(past, targets, domain);
            entry.complete(past);
            for index in bits::members(&entry.states).chain(bits::members(&entry.defaults)) {
                if !std::mem::replace(&mut reached[index], true) {
                    let state = &model.states[index];
                    let transitions =
                        state.on_event.iter().chain(&state.eventless).map(|&index| &model.transitions[index]);
                    pending.extend(transitions.filter_map(|transition| {
                        Some((transition.targets.as_slice(), past.domain(transition)?))
                    }));
                }
            }
        }
        reached[ROOT] = true;
        for index in 0..reached.len() {
            let state = &self.model.states[index];
            if !reached[index] && reached[state.parent] {
                self.warn(state.span.clone(), format!("nothing leads to the state `{}`", state.id));
            }
        }
    }

    /// Finds transitions that always lose to an earlier one of the same state.
    fn check_order(&mut self) {
        for state in 0..self.model.states.len() {
            let state = &self.model.states[state];
            let (mut covered, mut is_eventless_covered) = (HashSet::new(), false);
            for index in [&state.on_event[..], &state.eventless].concat() {
                let (classes, transition) = (&self.model.classes, &self.model.transitions[index]);
                let is_covered =
                    |&class: &Class| classes.widening(class).any(|wider| covered.contains(&wider));
                let is_eventless = transition.classes.is_empty();
                let is_shadowed = if is_eventless {
                    is_eventless_covered
                } else {
                    transition.classes.iter().all(is_covered)
                };
                if transition.guard.is_none() {
                    covered.extend(transition.classes.iter().copied());
                    is_eventless_covered |= is_eventless;
                }
                if is_shadowed {
                    self.warn(
                        transition.span.clone(),
                        "this transition is never taken: an earlier one has no condition",
                    );
                }
            }
        }
    }

    fn check_variables(&mut self, root: Element<'a>) {
        let read: HashSet<usize> = self.names.read.iter().copied().collect();
        for id in root.all_named("data").map(|data| data.required("id")) {
            if self
                .family
                .vocabulary
                .words()
                .any(|word| word.name == id.text && matches!(word.kind, WordKind::Fact(_)))
            {
                self.warn(id.span(), format!("the variable `{}` hides the fact of that name", id.text));
            } else if self.names.variables.get(id.text).is_some_and(|index| !read.contains(index)) {
                self.warn(id.span(), format!("nothing in the chart reads the variable `{}`", id.text));
            }
        }
    }
}
