//! A recording's bytes, for as far back as there is room. The game adds to them, and the link sends them on.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

/// It is forgotten a chunk at a time, so each chunk repeats what a reader needs in order to start there.
#[derive(Default)]
pub struct Log {
    pub run: Run,
    /// Each with the count of the bytes before it, forgotten ones included.
    chunks: VecDeque<(u64, Vec<u8>)>,
    /// The room of a chunk that was forgotten. Fresh memory would cost the game a page fault for every few calls.
    spare: Vec<u8>,
}

/// Tells one log from another.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Run {
    pub number: u64,
    /// The tick from which it plays with edits, if it is a fork.
    pub forked_at: Option<u32>,
}

/// Says where the bytes that follow it on the line belong.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Slice {
    pub run: Run,
    pub from: u64,
    pub length: u64,
    pub starts_a_chunk: bool,
}

#[derive(Clone, Default)]
pub struct SharedLog(Arc<Mutex<Log>>);

impl SharedLog {
    pub fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Log {
    pub fn of(run: Run) -> Log {
        Log { run, ..Log::default() }
    }

    /// How many bytes it has ever been given.
    pub fn end(&self) -> u64 {
        self.chunks.back().map_or(0, |(from, bytes)| from + bytes.len() as u64)
    }

    /// How many it holds.
    pub fn size(&self) -> usize {
        self.chunks.front().map_or(0, |first| (self.end() - first.0) as usize)
    }

    pub fn last_chunk_size(&self) -> usize {
        self.chunks.back().map_or(0, |last| last.1.len())
    }

    pub fn begin_chunk(&mut self) {
        if let Some((_, last)) = self.chunks.back_mut() {
            last.shrink_to(last.len() + last.len() / 32);
        }
        self.spare.clear();
        self.chunks.push_back((self.end(), std::mem::take(&mut self.spare)));
    }

    pub fn append(&mut self, bytes: &[u8]) {
        if self.chunks.is_empty() {
            self.begin_chunk();
        }
        self.chunks.back_mut().into_iter().for_each(|last| last.1.extend_from_slice(bytes));
    }

    /// Forgets the oldest chunks, but never the last. It says whether any went.
    pub fn trim_to(&mut self, size: usize) -> bool {
        let count = self.chunks.len();
        while self.size() > size && self.chunks.len() > 1 {
            self.spare = self.chunks.pop_front().unwrap_or_default().1;
        }
        self.chunks.len() < count
    }

    pub fn chunks(&self) -> impl Iterator<Item = &[u8]> {
        self.chunks.iter().map(|chunk| &chunk.1[..])
    }

    /// What follows the slice that a reader had last, up to the end of a chunk. A reader that is too far behind, or
    /// in another run, starts again at the oldest.
    pub fn after(&self, last: Option<Slice>) -> Option<(Slice, Vec<u8>)> {
        let reached = last.filter(|last| last.run == self.run).map_or(0, |last| last.from + last.length);
        let (start, bytes) = self.chunks.iter().find(|(from, bytes)| from + bytes.len() as u64 > reached)?;
        let from = reached.max(*start);
        let rest = bytes[(from - start) as usize..].to_vec();
        Some((Slice { run: self.run, from, length: rest.len() as u64, starts_a_chunk: from == *start }, rest))
    }
}

impl Slice {
    /// Whether nothing is missing between the two.
    pub fn follows(&self, last: &Slice) -> bool {
        self.run == last.run && self.from == last.from + last.length
    }
}
