//! An estimate of the memory that terms hold, for stopping a program that hoards.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Term;

/// The most that one query may hold, and that an agent may unless its host says otherwise.
pub const MOST_BYTES: usize = 192 << 20;
/// A unit of work makes about 64 bytes at most, so little can pile up between counts this far apart.
pub const WORK_BETWEEN_COUNTS: i64 = 1 << 20;
const LINK_BYTES: usize = 64;
const STRUCTURE_BYTES: usize = 112;

/// A running total, in which a shared part counts once.
#[derive(Default)]
pub struct MemoryEstimate {
    pub bytes: usize,
    shared: FxHashSet<usize>,
}

impl MemoryEstimate {
    pub fn add(&mut self, mut term: &Term) {
        loop {
            match term {
                Term::Text(text) if self.is_new(text) => return self.bytes += LINK_BYTES + text.len(),
                Term::List(link) if self.is_new(link) => {
                    self.bytes += LINK_BYTES;
                    self.add(&link.head);
                    term = &link.tail;
                }
                Term::Compound(compound) if self.is_new(compound) => {
                    self.bytes += STRUCTURE_BYTES + size_of_val(&compound.arguments[..]);
                    compound.arguments.iter().for_each(|argument| self.add(argument));
                    term = &compound.annotations;
                }
                _ => return,
            }
        }
    }

    /// Adds the items' own bytes, and the term in each.
    pub fn add_each<'a, T: 'a>(
        &mut self,
        items: impl IntoIterator<Item = &'a T>,
        term: impl Fn(&T) -> &Term,
    ) {
        for item in items {
            self.bytes += size_of::<T>();
            self.add(term(item));
        }
    }

    fn is_new<T>(&mut self, part: &Arc<T>) -> bool {
        Arc::strong_count(part) == 1 || self.shared.insert(Arc::as_ptr(part).addr())
    }
}
