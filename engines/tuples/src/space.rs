//! The tuples, filed by name and arity. A large table gets an index for each shape of template that is put to it.

use std::collections::BTreeSet;
use std::hash::{Hash, Hasher};

use cunning_logic::Term;
use cunning_logic::machine::{Bindings, Detached, Form, Key, SolveError};
use rustc_hash::{FxHashMap, FxHasher};
use smallvec::SmallVec;

use crate::by_age::{Age, ByAge};

/// Up to this many tuples are quicker to scan than to look up.
const FEW: usize = 8;
/// For one table. Each costs memory, and time on every change; the oldest gives way.
const MOST_INDEXES: usize = 8;
const LONGEST_SHAPE: usize = 32;
/// Stands for the hash of a tuple that has a variable where a shape looks, and so may match anything.
pub const WILD: u64 = 0;

/// A table is never freed, and takes as much memory as this many parts of a term.
const PARTS_A_TABLE: usize = 10;

#[derive(Clone, Default)]
pub struct Space {
    tables: Vec<Table>,
    places: FxHashMap<Option<Key>, usize>,
    /// The table that was used last is usually the next.
    latest: Option<(Option<Key>, usize)>,
    added: Age,
    len: usize,
    parts: usize,
}

#[derive(Clone, Default)]
struct Table {
    tuples: ByAge,
    indexes: Vec<Index>,
}

/// What a template fixes, part by part from the top.
#[derive(Clone, Copy, PartialEq)]
pub enum ShapePart {
    Open,
    Fixed,
    /// A structure of this many arguments, or a list of a head and a tail, whose parts follow.
    Partly(usize),
}

pub type Shape = SmallVec<[ShapePart; 8]>;

#[derive(Clone)]
struct Index {
    shape: Shape,
    entries: BTreeSet<(u64, Age)>,
}

fn children(term: &Term) -> impl Iterator<Item = &Term> {
    let link = if let Term::List(link) = term { Some([&link.head, &link.tail]) } else { None };
    term.arguments().iter().chain(link.into_iter().flatten())
}

pub fn outline(template: &Term, shape: &mut Shape) {
    let count = children(template).count();
    if template.is_ground() {
        shape.push(ShapePart::Fixed);
    } else if template.is_variable() || shape.len() > LONGEST_SHAPE {
        shape.push(ShapePart::Open);
    } else {
        shape.push(ShapePart::Partly(count));
        children(template).for_each(|child| outline(child, shape));
    }
}

pub fn hash(shape: &Shape, term: &Term) -> u64 {
    /// `Err(true)` at a variable, and `Err(false)` where the term cannot match whatever follows.
    fn feed(
        parts: &mut std::slice::Iter<'_, ShapePart>,
        term: &Term,
        hasher: &mut FxHasher,
    ) -> Result<(), bool> {
        match parts.next() {
            Some(ShapePart::Fixed) if term.is_ground() => term.hash(hasher),
            Some(&ShapePart::Partly(count)) if !term.is_variable() => {
                if children(term).count() != count {
                    return Err(false);
                }
                term.name().hash(hasher);
                children(term).try_for_each(|child| feed(parts, child, hasher))?;
            }
            Some(ShapePart::Open) | None => {}
            _ => return Err(true),
        }
        Ok(())
    }
    let mut hasher = FxHasher::default();
    if feed(&mut shape.iter(), term, &mut hasher) == Err(true) { WILD } else { hasher.finish() | 1 }
}

impl Table {
    /// The tuples that may match, oldest first, until `visit` returns `true`.
    #[inline(always)]
    fn candidates(
        &mut self,
        template: &Term,
        mut visit: impl FnMut(Age, &Detached) -> Result<bool, SolveError>,
    ) -> Result<(), SolveError> {
        match self.tuples.only() {
            Some((age, tuple)) => visit(*age, tuple).map(drop),
            None if self.tuples.len() == 0 => Ok(()),
            None => self.candidates_of_many(template, &mut visit),
        }
    }

    #[inline(never)]
    fn candidates_of_many(
        &mut self,
        template: &Term,
        mut visit: impl FnMut(Age, &Detached) -> Result<bool, SolveError>,
    ) -> Result<(), SolveError> {
        let mut shape = Shape::new();
        if self.tuples.len() > FEW {
            outline(template, &mut shape);
        }
        if shape.first() != Some(&ShapePart::Fixed)
            && shape.iter().skip(1).all(|&part| part == ShapePart::Open)
        {
            for (age, tuple) in self.tuples.iter() {
                if visit(age, tuple)? {
                    break;
                }
            }
            return Ok(());
        }
        let (wanted, index) = (hash(&shape, template), self.index_for(shape));
        let entries = &self.indexes[index].entries;
        let [mut keyed, mut wild] = [wanted, WILD]
            .map(|hash| entries.range((hash, 0)..=(hash, Age::MAX)).map(|entry| entry.1).peekable());
        while let Some(age) =
            keyed.next_if(|age| wild.peek().is_none_or(|other| age < other)).or_else(|| wild.next())
        {
            if self.tuples.get(age).map_or(Ok(false), |tuple| visit(age, tuple))? {
                break;
            }
        }
        Ok(())
    }

    fn index_for(&mut self, shape: Shape) -> usize {
        self.indexes.iter().position(|index| index.shape == shape).unwrap_or_else(|| {
            if self.indexes.len() == MOST_INDEXES {
                self.indexes.remove(0);
            }
            let entries = self.tuples.iter().map(|(age, tuple)| (hash(&shape, &tuple.term), age)).collect();
            self.indexes.push(Index { shape, entries });
            self.indexes.len() - 1
        })
    }
}

/// Whether two terms that share no variable unify. `scratch` pays for the work.
#[inline]
pub fn fits(template: &Detached, other: &Detached, scratch: &mut Bindings) -> Result<bool, SolveError> {
    match fits_plainly(&template.term, other) {
        Some(fits) => scratch.spend(2 + template.term.arguments().len() as u32).map(|()| fits),
        None => unifies(template, other, scratch),
    }
}

/// The usual case needs no bindings: a tuple without variables, and a template of numbers, atoms and distinct variables.
#[inline(always)]
fn fits_plainly(template: &Term, tuple: &Detached) -> Option<bool> {
    let (Term::Compound(a), Term::Compound(b), 0) = (template, &tuple.term, tuple.variables) else {
        return None;
    };
    let is_alike = a.name == b.name && a.arguments.len() == b.arguments.len();
    if !(is_alike && matches!((a.form, b.form), (Form::Plain, Form::Plain)) && a.annotations.is_nil()) {
        return None;
    }
    let mut latest = None;
    for pair in a.arguments.iter().zip(&b.arguments) {
        match pair {
            // Slots that rise are all different.
            (Term::Variable(slot, _), _) if latest.replace(*slot) < Some(*slot) => {}
            (Term::Number(_), Term::Number(_)) | (Term::Atom(_), Term::Atom(_)) if pair.0 == pair.1 => {}
            (Term::Number(_), Term::Number(_)) | (Term::Atom(_), Term::Atom(_)) => return Some(false),
            _ => return None,
        }
    }
    Some(true)
}

fn unifies(template: &Detached, other: &Detached, scratch: &mut Bindings) -> Result<bool, SolveError> {
    let mark = scratch.mark();
    let (left, right) = (scratch.allocate(template.variables), scratch.allocate(other.variables));
    let fits = scratch.spend(1).and_then(|()| scratch.unify((&template.term, left), (&other.term, right)));
    scratch.undo(mark);
    fits
}

impl Space {
    pub fn len(&self) -> usize {
        self.len
    }

    /// A measure of its memory.
    pub fn parts(&self) -> usize {
        self.parts + self.len + PARTS_A_TABLE * self.tables.len()
    }

    #[inline(always)]
    fn place_of(&mut self, key: Option<Key>) -> Option<usize> {
        if self.latest.is_none_or(|latest| latest.0 != key) {
            self.latest = Some((key, *self.places.get(&key)?));
        }
        self.latest.map(|latest| latest.1)
    }

    #[inline(always)]
    pub fn add(&mut self, tuple: Detached) -> Age {
        self.added += 1;
        let age = self.added;
        self.file(age, &tuple.term).push(age, tuple);
        age
    }

    pub fn put_back(&mut self, age: Age, tuple: Detached) {
        self.file(age, &tuple.term).insert(age, tuple);
    }

    /// Counts and indexes a tuple, and returns where it belongs.
    #[inline(always)]
    fn file(&mut self, age: Age, tuple: &Term) -> &mut ByAge {
        let place = self.place_of(tuple.key()).unwrap_or_else(|| self.add_table(tuple.key()));
        (self.len, self.parts) = (self.len + 1, self.parts + tuple.size() as usize);
        let table = &mut self.tables[place];
        for index in &mut table.indexes {
            index.entries.insert((hash(&index.shape, tuple), age));
        }
        &mut table.tuples
    }

    #[cold]
    fn add_table(&mut self, key: Option<Key>) -> usize {
        self.places.insert(key, self.tables.len());
        self.tables.push(Table::default());
        self.tables.len() - 1
    }

    #[inline(always)]
    pub fn remove(&mut self, key: Option<Key>, age: Age) -> Option<Detached> {
        let table = self.place_of(key).map(|place| &mut self.tables[place])?;
        let tuple = table.tuples.remove(age)?;
        for index in &mut table.indexes {
            index.entries.remove(&(hash(&index.shape, &tuple.term), age));
        }
        (self.len, self.parts) = (self.len - 1, self.parts - tuple.term.size() as usize);
        Some(tuple)
    }

    pub fn get(&mut self, key: Option<Key>, age: Age) -> Option<&Detached> {
        self.place_of(key).and_then(|place| self.tables[place].tuples.get(age))
    }

    /// Oldest first.
    pub fn all(&self) -> Vec<(Age, &Detached)> {
        let mut all: Vec<_> = self.tables.iter().flat_map(|table| table.tuples.iter()).collect();
        all.sort_unstable_by_key(|entry| entry.0);
        all
    }

    /// Like [`Self::first`], with no copies, and with the work that it took. `None` unless the table is small, and
    /// the template and the tuples are plain.
    #[inline(always)]
    pub fn first_if_plain(&mut self, template: &Term) -> Option<(Option<(Age, &Detached)>, u32)> {
        let key = template.key()?;
        let tuples = self.place_of(Some(key)).map(|place| &self.tables[place].tuples)?;
        let work = 2 + template.arguments().len() as u32;
        if let Some((age, tuple)) = tuples.only() {
            return Some((fits_plainly(template, tuple)?.then_some((*age, tuple)), work));
        }
        if tuples.len() > FEW {
            return None;
        }
        for (found, tried) in tuples.iter().zip(1..) {
            if fits_plainly(template, found.1)? {
                return Some((Some(found), work * tried));
            }
        }
        Some((None, work * tuples.len() as u32))
    }

    #[cold]
    fn oldest(&self, scratch: &mut Bindings) -> Result<Option<(Age, Detached)>, SolveError> {
        let firsts = self.tables.iter().filter_map(|table| table.tuples.iter().next());
        scratch.spend(self.tables.iter().filter(|table| table.tuples.len() > 0).count() as u32)?;
        Ok(firsts.min_by_key(|entry| entry.0).map(|(age, tuple)| (age, tuple.clone())))
    }

    #[inline(always)]
    pub fn first(
        &mut self,
        template: &Detached,
        scratch: &mut Bindings,
    ) -> Result<Option<(Age, Detached)>, SolveError> {
        if template.term.is_variable() {
            return self.oldest(scratch);
        }
        let mut found = None;
        self.visit(template, scratch, |age, tuple| found.replace((age, tuple.clone())).is_none())?;
        Ok(found)
    }

    /// Oldest first.
    pub fn matches(
        &mut self,
        template: &Detached,
        scratch: &mut Bindings,
    ) -> Result<Vec<(Age, Detached)>, SolveError> {
        let mut found = Vec::new();
        self.each_match(template, scratch, |age, tuple| found.push((age, tuple.clone())))?;
        Ok(found)
    }

    /// Oldest first.
    pub fn each_match(
        &mut self,
        template: &Detached,
        scratch: &mut Bindings,
        mut visit: impl FnMut(Age, &Detached),
    ) -> Result<(), SolveError> {
        if template.term.is_variable() {
            scratch.spend(self.len as u32)?;
            self.all().into_iter().for_each(|(age, tuple)| visit(age, tuple));
            return Ok(());
        }
        self.visit(template, scratch, |age, tuple| {
            visit(age, tuple);
            false
        })
    }

    #[inline(always)]
    fn visit(
        &mut self,
        template: &Detached,
        scratch: &mut Bindings,
        mut is_enough: impl FnMut(Age, &Detached) -> bool,
    ) -> Result<(), SolveError> {
        let Some(table) = self.place_of(template.term.key()).map(|place| &mut self.tables[place]) else {
            return Ok(());
        };
        table.candidates(&template.term, |age, tuple| {
            Ok(fits(template, tuple, scratch)? && is_enough(age, tuple))
        })
    }
}
