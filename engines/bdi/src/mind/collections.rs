//! Sets, queues and maps that change in place. A term holds only the number of one.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use cunning_logic::Term;
use cunning_logic::machine::{Answers, Bindings, Form, LARGEST, MemoryEstimate, SolveError};
use serde::{Deserialize, Serialize};

use crate::library::{ArgumentError, Change, Given, each, misfit};

/// Fewer than this many are never swept.
const FEW: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
enum Shape {
    Set,
    Queue,
    PriorityQueue,
    Map,
}

#[derive(Clone, Serialize, Deserialize)]
struct Collection {
    shape: Shape,
    /// Sorted, unless it is a plain queue. They have no variables.
    items: VecDeque<Term>,
    /// One for each of a map's keys.
    values: VecDeque<Term>,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Collections {
    all: BTreeMap<u64, Arc<Collection>>,
    made: u64,
    /// How many the last sweep left.
    survivors: usize,
}

fn number_of(term: &Term) -> Option<u64> {
    let number = term.arguments().first().filter(|_| term.form() == Some(Form::Object))?.number()?;
    Some(number as u64)
}

fn object(name: &str, part: Term) -> Term {
    Term::compound(name.into(), Form::Object, [part][..].into(), Term::Nil)
}

/// The numbers of those that a term holds.
pub fn find_collections(term: &Term, found: &mut Vec<u64>) {
    found.extend(number_of(term));
    let parts = term.arguments().iter().chain(term.items()).chain(term.annotations().items());
    parts.for_each(|part| find_collections(part, found));
}

impl Shape {
    fn name(self) -> &'static str {
        match self {
            Shape::Set => "set",
            Shape::Queue | Shape::PriorityQueue => "queue",
            Shape::Map => "map",
        }
    }
}

impl Collection {
    fn insert(&mut self, item: Term, value: Option<Term>) {
        match (self.shape, self.items.binary_search(&item)) {
            (Shape::Queue, _) => self.items.push_back(item),
            (Shape::PriorityQueue, Ok(place)) | (_, Err(place)) => {
                self.items.insert(place, item);
                value.into_iter().for_each(|value| self.values.insert(place, value));
            }
            (_, Ok(place)) => value.into_iter().for_each(|value| self.values[place] = value),
        }
    }

    fn value(&self, key: &Term) -> Option<&Term> {
        self.values.get(self.items.binary_search(key).ok()?)
    }

    fn text(&self) -> String {
        let items = self.items.iter().map(Term::to_string);
        match self.shape {
            Shape::Set => format!("{{{}}}", items.collect::<Vec<_>>().join(",")),
            Shape::Map => {
                let pairs = items.zip(&self.values).map(|(key, value)| format!("{key}->{value}"));
                format!("{{{}}}", pairs.collect::<Vec<_>>().join(","))
            }
            _ => format!("[{}]", items.collect::<Vec<_>>().join(", ")),
        }
    }

    fn size(&self) -> u32 {
        self.items.iter().chain(&self.values).fold(0, |sum, item| sum.saturating_add(item.size()))
    }
}

impl Collections {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.all.is_empty()
    }

    fn get(&self, term: &Term) -> Option<&Collection> {
        self.all.get(&number_of(term)?).map(Arc::as_ref)
    }

    pub fn length(&self, term: &Term) -> Option<usize> {
        self.get(term).map(|collection| collection.items.len())
    }

    /// `None` unless it is a set.
    pub fn set_contains(&self, set: &Term, item: &Term) -> Option<bool> {
        let set = self.get(set).filter(|it| it.shape == Shape::Set && item.is_ground())?;
        Some(set.items.binary_search(item).is_ok())
    }

    /// Its items or its keys, if it is a collection.
    pub fn as_list(&self, term: &Term, bindings: &mut Bindings) -> Result<Term, SolveError> {
        let Some(collection) = self.get(term) else { return Ok(term.clone()) };
        bindings.spend(collection.items.len() as u32)?;
        Term::list(collection.items.iter().cloned()).checked()
    }

    /// The same term, to be printed with the contents of each collection in it.
    pub fn shown(&self, term: &Term, bindings: &mut Bindings) -> Result<Term, SolveError> {
        let mut numbers = Vec::new();
        find_collections(term, &mut numbers);
        let mut size = 0_u32;
        for collection in numbers.iter().filter_map(|number| self.all.get(number)) {
            size = size.saturating_add(collection.size());
            bindings.spend(collection.size())?;
        }
        if size > LARGEST {
            return Err(SolveError::TooLarge);
        }
        Ok(term.replaced(&mut |part| self.get(part).map(|it| object(it.shape.name(), Term::text(it.text())))))
    }

    fn keep(&mut self, collection: Collection) -> Term {
        self.made += 1;
        let term = object(collection.shape.name(), (self.made as f64).into());
        self.all.insert(self.made, Arc::new(collection));
        term
    }

    /// `name` is the whole name of the internal action, such as `.set.add`.
    pub fn act(
        &mut self,
        (name, change): (&str, Change),
        given: Given<'_>,
        bindings: &mut Bindings,
    ) -> Result<Answers, ArgumentError> {
        let (terms, yes) = (given.0, Answers::Holds(true));
        let (shape, expected) = match name.split('.').nth(1) {
            Some("set") => (Shape::Set, "a set"),
            Some("map") => (Shape::Map, "a map"),
            _ if change == Change::Create && terms.get(1) == Some(&"priority".into()) => {
                (Shape::PriorityQueue, "")
            }
            _ => (Shape::Queue, "a queue"),
        };
        let mut own = terms[0].clone();
        if change == Change::Create || own.is_variable() && matches!(change, Change::Add | Change::AddAll) {
            bindings.spend(16)?;
            own = self.keep(Collection { shape, items: VecDeque::new(), values: VecDeque::new() });
            if !bindings.unify((&terms[0], 0), (&own, 0))? || change == Change::Create {
                return Ok(Answers::Holds(terms[0].is_variable()));
            }
        }
        let ground = |index: usize| {
            Some(terms[index].clone()).filter(Term::is_ground).ok_or(misfit(index, "free of variables"))
        };
        let mut others = Vec::new();
        if matches!(change, Change::AddAll | Change::Intersect | Change::Subtract) {
            others = Given(&[own.clone(), self.as_list(&ground(1)?, bindings)?]).list(1)?;
        }
        let found = number_of(&own).and_then(|number| self.all.get_mut(&number));
        let shared = found.filter(|it| it.shape.name() == shape.name()).ok_or(misfit(0, expected))?;
        let (count, is_quick) = (shared.items.len(), shared.shape == Shape::Queue);
        let reads_all = !matches!(
            change,
            Change::Add | Change::AddAll | Change::Remove | Change::Head | Change::Put | Change::Get
        );
        let each_item = if reads_all {
            count
        } else if is_quick {
            0
        } else {
            count / 256
        };
        let work = terms.iter().map(|term| term.size() as usize).sum::<usize>() + 8 * others.len();
        let repeats = if change == Change::AddAll { others.len() } else { 1 };
        bindings.spend((work + each_item * repeats).try_into().unwrap_or(u32::MAX))?;
        if count + others.len() > LARGEST as usize {
            return Err(SolveError::TooLarge.into());
        }
        let maybe = |wanted: &Term, found: Option<Term>| {
            found.map_or(Answers::Holds(false), |found| Answers::Unify(wanted.clone(), found))
        };
        match change {
            Change::Head => return Ok(maybe(&terms[1], shared.items.front().cloned())),
            Change::Get => return Ok(maybe(&terms[2], shared.value(&terms[1]).or(terms.get(3)).cloned())),
            Change::Key => return Ok(each(&terms[1], shared.items.clone().into_iter())),
            Change::Value => return Ok(each(&terms[1], shared.values.clone().into_iter())),
            Change::ToList => return Ok(given.result(Term::list(shared.items.iter().cloned()))),
            Change::Copy => {
                let copy = Collection::clone(shared);
                return Ok(given.result(self.keep(copy)));
            }
            _ => {}
        }
        let collection = Arc::make_mut(shared);
        match change {
            Change::Add => collection.insert(ground(1)?, None),
            Change::Put => collection.insert(ground(1)?, Some(ground(2)?)),
            Change::AddAll => others.into_iter().for_each(|item| collection.insert(item, None)),
            Change::Intersect | Change::Subtract => {
                others.sort();
                collection
                    .items
                    .retain(|it| others.binary_search(it).is_ok() == (change == Change::Intersect));
            }
            Change::Remove if shape == Shape::Queue => {
                return Ok(maybe(&terms[1], collection.items.pop_front()));
            }
            Change::Remove => {
                let place = collection.items.binary_search(&terms[1]).ok();
                let value = place
                    .and_then(|place| collection.items.remove(place).and(collection.values.remove(place)));
                return Ok(terms.get(2).map_or(yes, |wanted| maybe(wanted, value)));
            }
            _ => (collection.items, collection.values) = Default::default(),
        }
        Ok(yes)
    }

    #[inline]
    pub fn is_due_a_sweep(&self) -> bool {
        self.all.len() > self.survivors.saturating_mul(2).saturating_add(FEW)
    }

    /// Forgets all but these, and those that they hold.
    pub fn sweep(&mut self, mut unread: Vec<u64>) {
        let mut kept = BTreeSet::new();
        while let Some(number) = unread.pop() {
            if let Some(collection) = self.all.get(&number).filter(|_| kept.insert(number)) {
                collection
                    .items
                    .iter()
                    .chain(&collection.values)
                    .for_each(|it| find_collections(it, &mut unread));
            }
        }
        self.all.retain(|number, _| kept.contains(number));
        self.survivors = self.all.len();
    }

    pub fn forget_all(&mut self) {
        self.all.clear();
    }

    pub fn weigh(&self, estimate: &mut MemoryEstimate) {
        for collection in self.all.values() {
            estimate.bytes += 2 * size_of::<Collection>();
            estimate.add_each(collection.items.iter().chain(&collection.values), |item| item);
        }
    }

    /// Whether those that were read from outside are safe to use.
    pub fn is_sound(&self) -> bool {
        // A collection's number is held in a float.
        self.made < 1 << f64::MANTISSA_DIGITS
            && self.all.values().all(|it| {
                it.values.len() == if it.shape == Shape::Map { it.items.len() } else { 0 }
                    && it.items.iter().chain(&it.values).all(Term::is_ground)
            })
    }

    /// Rewrites all that they hold, and sorts them again.
    #[cfg(feature = "engine")]
    pub fn rewrite(&mut self, mut change: impl FnMut(&mut Term)) {
        for collection in self.all.values_mut().map(Arc::make_mut) {
            let (mut items, mut values) =
                (std::mem::take(&mut collection.items), std::mem::take(&mut collection.values));
            items.iter_mut().chain(&mut values).for_each(&mut change);
            let is_a_map = collection.shape == Shape::Map;
            for item in items {
                collection.insert(item, is_a_map.then(|| values.pop_front().unwrap_or_default()));
            }
        }
    }
}
