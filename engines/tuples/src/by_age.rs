//! The tuples of one name and arity, oldest first.

use std::collections::BTreeMap;

use cunning_logic::machine::Detached;

/// Older tuples have smaller ones.
pub type Age = u64;

/// The newest is kept apart, so that a counter or a position, which is taken and put again and again, touches no tree.
#[derive(Clone, Default)]
pub struct ByAge {
    older: BTreeMap<Age, Detached>,
    newest: Option<(Age, Detached)>,
}

impl ByAge {
    #[inline]
    pub fn len(&self) -> usize {
        self.older.len() + usize::from(self.newest.is_some())
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = (Age, &Detached)> {
        let older = self.older.iter().map(|(&age, tuple)| (age, tuple));
        older.chain(self.newest.iter().map(|(age, tuple)| (*age, tuple)))
    }

    /// Its one tuple, if that is the newest that it has had.
    #[inline]
    pub fn only(&self) -> Option<&(Age, Detached)> {
        self.newest.as_ref().filter(|_| self.older.is_empty())
    }

    #[inline]
    pub fn get(&self, age: Age) -> Option<&Detached> {
        self.newest
            .as_ref()
            .filter(|newest| newest.0 == age)
            .map(|newest| &newest.1)
            .or_else(|| self.older.get(&age))
    }

    /// It must be younger than all the others.
    #[inline]
    pub fn push(&mut self, age: Age, tuple: Detached) {
        if let Some((age, tuple)) = self.newest.replace((age, tuple)) {
            self.older.insert(age, tuple);
        }
    }

    pub fn insert(&mut self, age: Age, tuple: Detached) {
        let youngest = self.newest.as_ref().map(|it| it.0).or_else(|| Some(*self.older.last_key_value()?.0));
        if youngest < Some(age) {
            self.push(age, tuple);
        } else {
            self.older.insert(age, tuple);
        }
    }

    #[inline]
    pub fn remove(&mut self, age: Age) -> Option<Detached> {
        match self.newest.take_if(|newest| newest.0 == age) {
            Some((_, tuple)) => Some(tuple),
            None => self.older.remove(&age),
        }
    }
}
