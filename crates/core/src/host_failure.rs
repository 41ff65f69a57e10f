//! Finds the line of a brain at which one of the host's functions failed, for bindings whose languages have exceptions.
//!
//! A failure is rare and a call on the host is not, so no place is passed down. The binding [notes](note) the failure,
//! and the innermost [`Watch`] that was kept round the call places it afterwards.

use std::cell::RefCell;
use std::sync::atomic::{AtomicU32, Ordering::Relaxed};

use crate::{Place, Source};

/// On all threads together. It is cheaper to read than a thread's own.
static NOTED: AtomicU32 = AtomicU32::new(0);

struct Failure {
    /// [`NOTED`] just before it.
    number: u32,
    word: String,
    place: Option<Place>,
}

thread_local!(static LAST: RefCell<Option<Failure>> = const { RefCell::new(None) });

/// The function behind this word has failed.
pub fn note(word: &str) {
    LAST.set(Some(Failure { number: NOTED.fetch_add(1, Relaxed), word: word.to_owned(), place: None }));
}

/// Where the failure that this thread noted last came from, if a brain was running.
pub fn take_place() -> Option<Place> {
    LAST.take()?.place
}

/// Begun before work that may call the host.
#[derive(Clone, Copy)]
pub struct Watch(u32);

impl Watch {
    /// It costs one load.
    #[inline(always)]
    pub fn begin() -> Watch {
        Watch(NOTED.load(Relaxed))
    }

    /// Places a failure since it began, unless that has a place already. `place` is given the word.
    #[inline(always)]
    pub fn end(self, place: impl FnOnce(&str) -> Option<Place>) {
        if NOTED.load(Relaxed) != self.0 {
            self.place(place);
        }
    }

    #[cold]
    #[inline(never)]
    fn place(self, place: impl FnOnce(&str) -> Option<Place>) {
        LAST.with_borrow_mut(|last| {
            let is_since = |failure: &&mut Failure| failure.number.wrapping_sub(self.0) < u32::MAX / 2;
            if let Some(failure) = last.as_mut().filter(is_since).filter(|failure| failure.place.is_none()) {
                failure.place = place(&failure.word);
            }
        });
    }
}

/// Where some files first have a word. It serves where no one line asks, as for a percept or a column of cases.
pub fn first_mention(sources: &[Source], word: &str) -> Option<Place> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let find = |source: &Source| {
        let text = source.text();
        let is_whole = |at: &usize| {
            !text[..*at].ends_with(is_in_word) && !text[at + word.len()..].starts_with(is_in_word)
        };
        text.match_indices(word).map(|found| found.0).find(is_whole).map(|at| source.place(at))
    };
    sources.iter().find_map(find).or_else(|| Some(sources.first()?.place(0)))
}
