//! Where an agent keeps its state: a few words in itself, or more on the heap.

use std::ops::{Deref, DerefMut, Range};

const INLINE: usize = 5;

/// A small vector of words whose heap form also has room for a session, so that an agent stays 64 bytes.
#[derive(Debug)]
pub(crate) enum Memory<S> {
    Inline { length: u8, words: [u64; INLINE] },
    Heap { words: Vec<u64>, session: Option<Box<S>> },
}

impl<S> Memory<S> {
    /// `length` zeros, with room for `capacity`.
    pub(crate) fn new(length: usize, capacity: usize, session: Option<Box<S>>) -> Memory<S> {
        if capacity <= INLINE && session.is_none() {
            return Memory::Inline { length: length as u8, words: [0; INLINE] };
        }
        let mut words = Vec::with_capacity(capacity);
        words.resize(length, 0);
        Memory::Heap { words, session }
    }

    #[inline]
    pub(crate) fn session(&self) -> Option<&S> {
        if let Memory::Heap { session, .. } = self { session.as_deref() } else { None }
    }

    #[inline]
    pub(crate) fn session_mut(&mut self) -> Option<&mut S> {
        if let Memory::Heap { session, .. } = self { session.as_deref_mut() } else { None }
    }

    #[inline(always)]
    pub(crate) fn split(&mut self) -> (&mut [u64], &Option<Box<S>>) {
        match self {
            Memory::Inline { length, words } => (&mut words[..usize::from(*length).min(INLINE)], &None),
            Memory::Heap { words, session } => (words, session),
        }
    }

    pub(crate) fn insert_zeros(&mut self, start: usize, count: usize) {
        let old = self.len();
        self.resize(old + count);
        self.copy_within(start..old, start + count);
        self[start..start + count].fill(0);
    }

    pub(crate) fn remove(&mut self, range: Range<usize>) {
        self.copy_within(range.end.., range.start);
        self.resize(self.len() - range.len());
    }

    fn resize(&mut self, wanted: usize) {
        match self {
            Memory::Inline { length, .. } if wanted <= INLINE => *length = wanted as u8,
            Memory::Inline { .. } => {
                *self = Memory::Heap { words: self.to_vec(), session: None };
                self.resize(wanted);
            }
            Memory::Heap { words, .. } => words.resize(wanted, 0),
        }
    }
}

impl<S> Deref for Memory<S> {
    type Target = [u64];

    #[inline(always)]
    fn deref(&self) -> &[u64] {
        match self {
            Memory::Inline { length, words } => &words[..usize::from(*length).min(INLINE)],
            Memory::Heap { words, .. } => words,
        }
    }
}

impl<S> DerefMut for Memory<S> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [u64] {
        self.split().0
    }
}

// A derived clone would drop the room that is kept for timers, and the next step would allocate.
impl<S: Clone> Clone for Memory<S> {
    fn clone(&self) -> Memory<S> {
        match self {
            Memory::Inline { length, words } => Memory::Inline { length: *length, words: *words },
            Memory::Heap { words, session } => {
                let mut copy = Memory::new(words.len(), words.capacity(), session.clone());
                copy.copy_from_slice(words);
                copy
            }
        }
    }
}

impl<S: PartialEq> PartialEq for Memory<S> {
    fn eq(&self, other: &Memory<S>) -> bool {
        (&**self, self.session()) == (&**other, other.session())
    }
}
