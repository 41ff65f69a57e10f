//! The parts of a file, as a tree.

use std::cmp::Reverse;
use std::ops::Range;

use crate::{Analysis, Kind};

/// In characters, for a name or a detail.
const LONGEST: usize = 100;
/// Some clients refuse JSON that nests much deeper. What is below this is listed at this depth.
const DEEPEST: usize = 48;

/// One part of a file, such as a state, a node or a plan.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutlineItem {
    /// What it is.
    pub kind: Kind,
    /// One line, which is never empty.
    pub name: String,
    /// What tells it from its like, such as a transition's condition.
    pub detail: String,
    /// All of it.
    pub span: Range<usize>,
    /// Where to put the cursor. It is inside `span`.
    pub name_span: Range<usize>,
    /// The parts inside it, in the order written.
    pub children: Vec<OutlineItem>,
}

/// A text as one short line.
pub(crate) fn brief(text: &str) -> String {
    let mut letters = text.split_whitespace().flat_map(|word| [" ", word]).skip(1).flat_map(str::chars);
    let line: String = letters.by_ref().take(LONGEST).collect();
    if letters.next().is_some() { line + "…" } else { line }
}

impl OutlineItem {
    pub(crate) fn new(
        kind: Kind,
        (name, detail): (&str, &str),
        name_span: Range<usize>,
        span: Range<usize>,
    ) -> Self {
        let name =
            Some(brief(name)).filter(|name| !name.is_empty()).unwrap_or_else(|| format!("({})", kind.noun()));
        let span = span.start.min(name_span.start)..span.end.max(name_span.end);
        OutlineItem { kind, name, detail: brief(detail), span, name_span, children: Vec::new() }
    }
}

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
