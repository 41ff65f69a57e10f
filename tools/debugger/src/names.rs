//! What a person may call an option, an element or an agent.

use cunning_core::{BrainElement, Candidate, Place};

/// What an option and the element that it came from have in common.
#[derive(Clone, Copy)]
pub(crate) struct Identity<'a> {
    pub id: &'a str,
    pub label: &'a str,
    pub names: &'a [String],
    pub source: Option<&'a Place>,
}

impl<'a> From<&'a Candidate> for Identity<'a> {
    fn from(Candidate { id, label, names, source, .. }: &'a Candidate) -> Self {
        Identity { id, label, names, source: source.as_ref() }
    }
}

impl<'a> From<&'a BrainElement> for Identity<'a> {
    fn from(BrainElement { id, name, names, source, .. }: &'a BrainElement) -> Self {
        Identity { id, label: name, names, source: Some(source) }
    }
}

impl<'a> Identity<'a> {
    /// Its file and its id, which no other element shares. `None` if it is written nowhere.
    pub fn key(self) -> Option<(&'a str, &'a str)> {
        Some((&self.source?.file, self.id))
    }

    /// The names to suggest for a misspelt one.
    pub fn spellings(self) -> impl Iterator<Item = &'a str> {
        self.names.iter().map(String::as_str).chain([self.label])
    }
}

/// Whether a person who types `wanted` means this option or element: its label, its id, one of its names, or its `FILE:LINE`.
pub(crate) fn is_called<'a>(thing: impl Into<Identity<'a>>, wanted: &str) -> bool {
    let (thing, wanted) = (thing.into(), wanted.trim());
    if wanted.contains('→') {
        // The studio draws a label's arrow so.
        return thing.label.eq_ignore_ascii_case(&wanted.replace('→', "->"));
    }
    let is_here = |place: &Place| {
        let is_line = |(file, line): (&str, &str)| {
            line.parse() == Ok(place.line) && place.file.rsplit('/').next() == file.rsplit('/').next()
        };
        wanted.rsplit_once(':').is_some_and(is_line)
    };
    thing.spellings().chain([thing.id]).any(|name| name.eq_ignore_ascii_case(wanted))
        || thing.source.is_some_and(is_here)
}

/// An id without its hash, if it has one: `+!roam` for `+!roam/0b7e44d2~2`.
pub(crate) fn stem_of(id: &str) -> Option<&str> {
    let (stem, hash) = id.rsplit_once('/')?;
    hash.split('~')
        .next()
        .filter(|hash| hash.len() == 8 && hash.bytes().all(|it| it.is_ascii_hexdigit()))
        .map(|_| stem)
}

/// Whether a person who types `wanted` means the agent of this name.
pub fn is_same_agent(name: &str, wanted: &str) -> bool {
    name.eq_ignore_ascii_case(wanted.trim())
}
