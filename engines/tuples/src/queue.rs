//! The requests that wait in a centre, filed so that a change to it wakes only those that it may concern.

use std::collections::{BTreeMap, BTreeSet};

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, Key};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::event::Party;
use crate::space::{Shape, WILD, fits, hash, outline};
use crate::{Primitive, Request, Ticket};

#[derive(Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub ticket: Ticket,
    pub source: Party,
    pub request: Request,
    /// When it came, in milliseconds since its centre was made. It is saved apart.
    #[serde(skip)]
    pub time: f64,
}

/// What a request waits for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Change {
    Added,
    Removed,
    ReactionAdded,
    ReactionRemoved,
}

/// Requests that wait for the same change to the same template. If the oldest cannot be served, none can.
type Group = (Change, Term);

/// The tickets whose templates have one shape, each after the hash that a match has.
type Index = (Shape, BTreeSet<(u64, Ticket)>);

#[derive(Clone, Default)]
pub struct Queue {
    requests: BTreeMap<Ticket, Waiting>,
    groups: FxHashMap<Group, BTreeSet<Ticket>>,
    /// The oldest ticket of each group, under the template's name.
    oldest: FxHashMap<(Change, Option<Key>), Vec<Index>>,
    /// The oldest ticket of each group that a change has concerned since it was last tried.
    woken: BTreeSet<Ticket>,
    parts: usize,
}

impl Waiting {
    fn group(&self) -> Group {
        let change = match self.request.primitive {
            Primitive::No | Primitive::Uno => Change::Removed,
            Primitive::NoS => Change::ReactionRemoved,
            Primitive::RdS | Primitive::InS => Change::ReactionAdded,
            _ => Change::Added,
        };
        (change, self.request.subject.term.clone())
    }

    fn parts(&self) -> usize {
        self.request.subject.term.size() as usize + 2
    }
}

/// No budget pays for a look at a template. One that needs more is woken, and tried at the centre's cost.
const FITTING_WORK: i64 = 1000;

/// No shape tells that two places hold one variable, and to try such a template in vain is to scan its table.
fn may_fit(template: &Detached, changed: &Detached) -> bool {
    let mut places = 0;
    template.term.each_variable(&mut |_, _| places += 1);
    places == template.variables || fits(template, changed, &mut Bindings::fuelled(FITTING_WORK)) != Ok(false)
}

impl Queue {
    #[inline]
    pub fn len(&self) -> usize {
        self.requests.len()
    }

    /// A measure of its memory.
    #[inline]
    pub fn parts(&self) -> usize {
        self.parts
    }

    /// Oldest first.
    pub fn iter(&self) -> impl Iterator<Item = &Waiting> {
        self.requests.values()
    }

    pub fn has(&self, ticket: Ticket) -> bool {
        self.requests.contains_key(&ticket)
    }

    /// It must be younger than all the others, and have been tried.
    pub fn push(&mut self, waiting: Waiting) {
        let (group, ticket) = (waiting.group(), waiting.ticket);
        let tickets = self.groups.entry(group.clone()).or_default();
        tickets.insert(ticket);
        if tickets.len() == 1 {
            self.file_oldest(&group, None, Some(ticket));
        }
        self.parts += waiting.parts();
        self.requests.insert(ticket, waiting);
    }

    /// The next of its group takes its place, and is to be tried.
    pub fn remove(&mut self, ticket: Ticket) -> Option<Waiting> {
        let waiting = self.requests.remove(&ticket)?;
        let group = waiting.group();
        let tickets = self.groups.get_mut(&group)?;
        let was_oldest = tickets.first() == Some(&ticket);
        tickets.remove(&ticket);
        let next = tickets.first().copied();
        if next.is_none() {
            self.groups.remove(&group);
        }
        if was_oldest {
            self.file_oldest(&group, Some(ticket), next);
            self.woken.remove(&ticket);
            self.woken.extend(next);
        }
        self.parts -= waiting.parts();
        Some(waiting)
    }

    fn file_oldest(&mut self, (change, template): &Group, old: Option<Ticket>, new: Option<Ticket>) {
        let (mut shape, key) = (Shape::new(), (*change, template.key()));
        outline(template, &mut shape);
        let (hash, shapes) = (hash(&shape, template), self.oldest.entry(key).or_default());
        let at = shapes.iter().position(|known| known.0 == shape).unwrap_or_else(|| {
            shapes.push((shape, BTreeSet::new()));
            shapes.len() - 1
        });
        old.inspect(|&old| _ = shapes[at].1.remove(&(hash, old)));
        shapes[at].1.extend(new.map(|new| (hash, new)));
        if shapes[at].1.is_empty() {
            shapes.swap_remove(at);
        }
        if shapes.is_empty() {
            self.oldest.remove(&key);
        }
    }

    /// Wakes the groups whose template may match a tuple or a reaction that has come or gone.
    pub fn wake(&mut self, change: Change, changed: &Detached) {
        let term = &changed.term;
        // A template that is a variable is filed under no name.
        let keys = [None].into_iter().chain(term.key().map(Some));
        for (shape, tickets) in keys.filter_map(|key| self.oldest.get(&(change, key))).flatten() {
            let (least, most) = match hash(shape, term) {
                WILD => (u64::MIN, u64::MAX),
                hash => (hash, hash),
            };
            let alike = tickets.range((least, Ticket(0))..=(most, Ticket(u64::MAX))).map(|entry| entry.1);
            self.woken
                .extend(alike.filter(|ticket| may_fit(&self.requests[ticket].request.subject, changed)));
        }
    }

    /// The oldest request that may now be served. It stays in the queue, and sleeps until the next change for it.
    #[inline]
    pub fn next_woken(&mut self) -> Option<Waiting> {
        self.woken.pop_first().map(|ticket| self.requests[&ticket].clone())
    }
}

// A try in vain leaves no trace, so only a test from inside can see one.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_repeated_variable_is_woken_only_by_a_tuple_that_fits() {
        let mut queue = Queue::default();
        for (ticket, request) in [(1, "in(a(X, X))"), (2, "in(a(Y, Y))")] {
            let (source, request) = (Party::Centre("here".into()), request.parse().unwrap());
            queue.push(Waiting { ticket: Ticket(ticket), source, request, time: 0.0 });
        }
        for (second, expected) in [(1, vec![]), (0, vec![Ticket(1)])] {
            queue.wake(Change::Added, &Term::literal("a", (0, second)).into());
            let woken: Vec<_> = std::iter::from_fn(|| queue.next_woken()).map(|it| it.ticket).collect();
            assert_eq!(woken, expected);
        }
    }
}
