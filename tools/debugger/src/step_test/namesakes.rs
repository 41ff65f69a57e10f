//! Names one of several elements that share a label, in a way that outlasts an edit of its own line.
//!
//! An id such as `+!roam/0b7e44d2` changes with its element's condition. So a kept test also lists the ids of the
//! others. While those are all still there, the one that is new is the element that was edited.

use cunning_core::{BrainElement, BrainElementKind, Status};
use cunning_runtime::Output;

use crate::is_called;
use crate::names::{Identity, stem_of};

/// The ids of the other elements that differ from this one only in their hashes.
pub fn namesakes<'a>(id: &'a str, elements: &'a [BrainElement]) -> impl Iterator<Item = &'a str> {
    let ids = elements.iter().map(|element| element.id.as_str());
    ids.filter(move |&other| other != id && stem_of(other).is_some_and(|stem| Some(stem) == stem_of(id)))
}

/// The id that an element has now, if `id` is gone and its `listed` namesakes tell.
pub fn successor(id: &str, listed: &[String], elements: &[BrainElement]) -> Option<String> {
    let (old, new): (Vec<_>, Vec<_>) =
        namesakes(id, elements).partition(|&it| listed.iter().any(|known| known == it));
    let is_gone = elements.iter().all(|element| element.id != id);
    (is_gone && !listed.is_empty() && old.len() == listed.len() && new.len() == 1).then(|| new[0].to_owned())
}

/// A name for what was chosen as `wanted` that no other element answers to, or else another could pass the test in its
/// place. One who names something broader than a label, such as the state that it leads to, means any of those.
pub fn exact_name(outputs: &[Output], wanted: &str, elements: &[BrainElement]) -> Option<String> {
    let chosen = outputs.iter().flat_map(|output| match output {
        Output::Decided(decision) => {
            decision.options.iter().filter(|it| it.status == Status::Chosen).map(Identity::from).collect()
        }
        Output::Entered(element) => vec![Identity::from(element)],
        _ => Vec::new(),
    });
    // The last, unless `wanted` is the very id of another: a node and the option that chose it share a label.
    let taken = chosen.filter(|taken| is_called(*taken, wanted)).max_by_key(|taken| taken.id == wanted)?;
    let is_unique = |name: &str| elements.iter().filter(|element| is_called(*element, name)).count() <= 1;
    let is_a_state = elements.iter().any(|it| it.id == wanted && it.kind == BrainElementKind::State);
    if is_a_state || !taken.label.eq_ignore_ascii_case(&wanted.trim().replace('→', "->")) {
        return Some(wanted.to_owned());
    }
    let names =
        [wanted.to_owned(), taken.id.to_owned()].into_iter().chain(taken.source.map(ToString::to_string));
    Some(names.into_iter().find(|name| is_unique(name)).unwrap_or_else(|| taken.id.to_owned()))
}
