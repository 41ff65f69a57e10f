//! The parts of a file, as a tree.

use std::cmp::Reverse;

use crate::{Analysis, OutlineItem};

/// Some clients refuse JSON that nests much deeper. What is below this is listed at this depth.
const DEEPEST: usize = 48;

impl Analysis {
    /// The file's parts, each with those inside it.
    pub fn outline(&self) -> Vec<OutlineItem> {
        let mut items = self.file().index.outline.clone();
        items.sort_by_key(|item| (item.span.start, Reverse(item.span.end)));
        let (mut top, mut open) = (Vec::new(), Vec::<OutlineItem>::new());
        for item in items.into_iter().map(Some).chain([None]) {
            while let is_full = open.len() >= DEEPEST
                && let Some(ended) = open
                    .pop_if(|last| is_full || item.as_ref().is_none_or(|item| item.span.end > last.span.end))
            {
                open.last_mut().map_or(&mut top, |parent| &mut parent.children).push(ended);
            }
            open.extend(item);
        }
        top
    }
}
