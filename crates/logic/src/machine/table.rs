//! The clauses of each predicate, in order, and indexed by every argument.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::BuildHasher;
use std::sync::Arc;

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Bindings, Detached, Goal, Key, MemoryEstimate, SolveError};
use crate::Term;

/// Up to this many clauses are quicker to scan than to look up.
const FEW: usize = 8;
/// Hashing an argument with more parts would cost more than it saves.
const LARGEST_INDEXED: u32 = 64;
/// For each argument of a clause.
const INDEX_BYTES: usize = 64;

/// Where a clause stands in its table. It holds until the table next changes.
pub type Position = i64;

#[derive(Clone, Debug)]
pub struct Clause {
    pub head: Term,
    pub variables: u32,
    /// `None` for a fact.
    pub body: Option<Arc<[Goal]>>,
}

impl Clause {
    pub fn fact(Detached { term, variables }: Detached) -> Clause {
        Clause { head: term, variables, body: None }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Database(FxHashMap<Key, Table>);

impl Database {
    #[inline]
    pub fn table(&self, key: Key) -> Option<&Table> {
        self.0.get(&key)
    }

    #[inline]
    pub fn table_mut(&mut self, key: Key) -> &mut Table {
        self.0.entry(key).or_default()
    }

    pub fn weigh(&self, estimate: &mut MemoryEstimate) {
        for table in self.0.values() {
            estimate.bytes += 2 * size_of::<Table>()
                + table.clauses.capacity() * size_of::<Clause>()
                + table.len * table.indexes.len() * INDEX_BYTES;
            table.iter().for_each(|clause| estimate.add(&clause.head));
        }
    }

    /// Leaves only the rules.
    pub fn forget_facts(&mut self) {
        for (key, table) in std::mem::take(&mut self.0) {
            let rules = table.iter().filter(|clause| clause.body.is_some());
            rules.for_each(|rule| self.table_mut(key).push_back(rule.clone()));
        }
    }

    /// Those that hold anything, by name.
    pub fn tables(&self) -> Vec<(Key, &Table)> {
        let mut tables: Vec<_> =
            self.0.iter().filter(|entry| entry.1.len > 0).map(|(key, table)| (*key, table)).collect();
        tables.sort_by_key(|entry| entry.0);
        tables
    }
}

#[derive(Clone, Debug, Default)]
pub struct Table {
    /// A removed clause leaves a gap, until gaps are the greater part.
    clauses: VecDeque<Option<Clause>>,
    first: Position,
    len: usize,
    /// Rules, and facts with variables.
    general: usize,
    rules: usize,
    /// One for each argument, or none while the table has been small.
    indexes: Vec<Index>,
}

#[derive(Clone, Debug, Default)]
struct Index {
    by_hash: FxHashMap<u64, Bucket>,
    /// Clauses whose argument has no hash, and so may match anything.
    wild: VecDeque<Position>,
}

#[derive(Clone, Debug)]
enum Bucket {
    One(Position),
    Many(VecDeque<Position>),
}

/// The argument to look clauses up by, and its hash; `None` to scan.
#[derive(Clone, Copy, Debug, Default)]
pub struct Probe(Option<(usize, u64)>);

fn hash_of(argument: &Term) -> Option<u64> {
    (argument.is_ground() && argument.size() <= LARGEST_INDEXED).then(|| FxBuildHasher.hash_one(argument))
}

fn first_from(positions: &VecDeque<Position>, from: Position) -> Option<Position> {
    positions.get(positions.partition_point(|&position| position < from)).copied()
}

fn insert_at_an_end(positions: &mut VecDeque<Position>, position: Position) {
    match positions.front() {
        Some(&front) if position < front => positions.push_front(position),
        _ => positions.push_back(position),
    }
}

fn take_out(positions: &mut VecDeque<Position>, position: Position) {
    positions.remove(positions.partition_point(|&other| other < position));
}

impl Index {
    fn insert(&mut self, argument: &Term, position: Position) {
        let Some(hash) = hash_of(argument) else { return insert_at_an_end(&mut self.wild, position) };
        let add = |bucket: &mut Bucket| match bucket {
            Bucket::One(only) => *bucket = Bucket::Many([position.min(*only), position.max(*only)].into()),
            Bucket::Many(positions) => insert_at_an_end(positions, position),
        };
        self.by_hash.entry(hash).and_modify(add).or_insert(Bucket::One(position));
    }

    fn remove(&mut self, argument: &Term, position: Position) {
        match hash_of(argument).map(|hash| self.by_hash.entry(hash)) {
            Some(Entry::Occupied(mut bucket)) => match bucket.get_mut() {
                Bucket::Many(positions) if positions.len() > 1 => take_out(positions, position),
                _ => drop(bucket.remove()),
            },
            _ => take_out(&mut self.wild, position),
        }
    }

    fn count(&self, hash: u64) -> usize {
        self.wild.len()
            + self.by_hash.get(&hash).map_or(0, |bucket| match bucket {
                Bucket::One(_) => 1,
                Bucket::Many(positions) => positions.len(),
            })
    }

    fn next(&self, hash: u64, from: Position) -> Option<Position> {
        let hashed = self.by_hash.get(&hash).and_then(|bucket| match bucket {
            Bucket::One(only) => Some(*only).filter(|&only| only >= from),
            Bucket::Many(positions) => first_from(positions, from),
        });
        hashed.into_iter().chain(first_from(&self.wild, from)).min()
    }
}

impl Table {
    pub fn len(&self) -> usize {
        self.len
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn has_rules(&self) -> bool {
        self.rules > 0
    }

    pub(super) fn has_only_ground_facts(&self) -> bool {
        self.general == 0
    }

    pub fn iter(&self) -> impl Iterator<Item = &Clause> + Clone {
        self.clauses.iter().flatten()
    }

    pub fn push_front(&mut self, clause: Clause) {
        self.first -= 1;
        self.note(&clause, self.first);
        self.clauses.push_front(Some(clause));
        self.index_if_large();
    }

    pub fn push_back(&mut self, clause: Clause) {
        self.note(&clause, self.first + self.clauses.len() as Position);
        self.clauses.push_back(Some(clause));
        self.index_if_large();
    }

    /// Gives a clause other annotations, which no index reads.
    pub fn annotate(&mut self, position: Position, annotations: Term) {
        if let Some(clause) = &mut self.clauses[(position - self.first) as usize] {
            self.general -= usize::from(is_general(clause));
            *clause = Clause::fact(clause.head.with_annotations(annotations).into());
            self.general += usize::from(is_general(clause));
        }
    }

    pub fn at(&self, position: Position) -> Option<&Clause> {
        self.clauses.get((position - self.first) as usize)?.as_ref()
    }

    pub fn remove(&mut self, position: Position) -> Option<Clause> {
        self.take(position).inspect(|_| self.close_gaps())
    }

    pub fn remove_all(&mut self, positions: &[Position]) -> Vec<Clause> {
        let removed = positions.iter().filter_map(|&position| self.take(position)).collect();
        self.close_gaps();
        removed
    }

    fn take(&mut self, position: Position) -> Option<Clause> {
        let clause = self.clauses[(position - self.first) as usize].take()?;
        self.len -= 1;
        self.rules -= usize::from(clause.body.is_some());
        self.general -= usize::from(is_general(&clause));
        self.indexes
            .iter_mut()
            .zip(clause.head.arguments())
            .for_each(|(index, argument)| index.remove(argument, position));
        Some(clause)
    }

    fn close_gaps(&mut self) {
        while self.clauses.pop_front_if(|clause| clause.is_none()).is_some() {
            self.first += 1;
        }
        while self.clauses.pop_back_if(|clause| clause.is_none()).is_some() {}
        if self.clauses.len() > 2 * self.len + FEW {
            self.clauses.retain(Option::is_some);
            self.indexes.clear();
            self.index_if_large();
        }
    }

    fn note(&mut self, clause: &Clause, position: Position) {
        self.len += 1;
        self.rules += usize::from(clause.body.is_some());
        self.general += usize::from(is_general(clause));
        self.indexes
            .iter_mut()
            .zip(clause.head.arguments())
            .for_each(|(index, argument)| index.insert(argument, position));
    }

    fn index_if_large(&mut self) {
        if self.len <= FEW || !self.indexes.is_empty() {
            return;
        }
        for (position, clause) in (self.first..).zip(&self.clauses) {
            let Some(Clause { head, .. }) = clause else { continue };
            self.indexes.resize_with(head.arguments().len(), Index::default);
            self.indexes
                .iter_mut()
                .zip(head.arguments())
                .for_each(|(index, argument)| index.insert(argument, position));
        }
    }

    /// The narrowest way to look a literal up. It depends on the clauses alone and not on the table's past, so that a
    /// restored table costs the same fuel.
    #[inline]
    pub fn probe(&self, literal: &Term, base: u32, bindings: &mut Bindings) -> Result<Probe, SolveError> {
        let (mut best, mut fewest) = (Probe(None), self.len);
        for (place, (index, argument)) in self.indexes.iter().zip(literal.arguments()).enumerate() {
            if self.len <= FEW || fewest <= 1 {
                break;
            }
            if let Some(hash) = hash_of(&bindings.resolve(argument, base)?)
                && index.count(hash) < fewest
            {
                (best, fewest) = (Probe(Some((place, hash))), index.count(hash));
            }
        }
        Ok(best)
    }

    /// The first clause that may match, at or after a position.
    #[inline]
    pub fn next(&self, probe: Probe, from: Position) -> Option<(Position, &Clause)> {
        let mut position = match probe.0 {
            Some((place, hash)) => self.indexes[place].next(hash, from)?,
            None => from.max(self.first),
        };
        loop {
            if let Some(clause) = self.clauses.get((position - self.first) as usize)? {
                return Some((position, clause));
            }
            position += 1;
        }
    }

    /// All the clauses that may match, in order.
    pub fn candidates(&self, probe: Probe) -> impl Iterator<Item = (Position, &Clause)> {
        let mut from = Position::MIN;
        std::iter::from_fn(move || self.next(probe, from).inspect(|found| from = found.0 + 1))
    }
}

fn is_general(clause: &Clause) -> bool {
    clause.body.is_some() || clause.variables > 0
}
