use cunning_core::{BrainElement, Decision, Place};
use cunning_logic::prolog::Spelt;
use serde::Serialize;

use crate::Centres;
use crate::centre::Centre;

const MOST_SHOWN: usize = 400;

/// Centres as a debugger shows them. Very long lists are cut short.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "tuples.ts"))]
#[non_exhaustive]
pub struct DebugView {
    /// In the order that they were made.
    pub centres: Vec<CentreView>,
}

/// One centre.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "tuples.ts"))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct CentreView {
    /// As it was installed.
    pub name: String,
    /// Newest first.
    pub tuples: Vec<TupleView>,
    /// How many it has in all.
    pub tuple_count: usize,
    /// Such as `elf: in(token)`, oldest first.
    pub waiting: Vec<String>,
    /// In order.
    pub reactions: Vec<ReactionView>,
    /// The latest events that were explained, newest first.
    pub recent: Vec<Decision>,
}

/// One tuple.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "tuples.ts"))]
#[non_exhaustive]
pub struct TupleView {
    /// Such as `holds`. Empty for a list, a number or the like.
    pub name: &'static str,
    /// Such as `holds(elf, token)`. A long one is cut short.
    pub text: String,
}

/// One reaction.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "tuples.ts"))]
#[non_exhaustive]
pub struct ReactionView {
    /// The short comment above it, or else its event.
    pub label: String,
    /// Such as `out(noise(R))`.
    pub event: String,
    /// `None` if `out_s` made it.
    pub source: Option<Place>,
    /// The last explained event that it matched, with itself as the only option. A reaction that `out_s` made has none.
    pub last: Option<Decision>,
}

impl Centres {
    /// What a debugger shows of them.
    pub fn picture(&self) -> DebugView {
        DebugView::of(self)
    }

    /// The reactions in all the centres that came from files.
    pub fn parts(&self) -> Vec<BrainElement> {
        self.all
            .iter()
            .flat_map(|centre| centre.store.reactions.iter())
            .filter_map(|reaction| reaction.part())
            .collect()
    }
}

impl DebugView {
    fn of(centres: &Centres) -> DebugView {
        let centre = |Centre { name, store, .. }: &Centre| CentreView {
            name: name.to_string(),
            tuples: store
                .space
                .all()
                .iter()
                .rev()
                .take(MOST_SHOWN)
                .map(|entry| TupleView {
                    name: entry.1.term.name().map_or("", |name| name.name()),
                    text: format!("{:.160}", Spelt(&entry.1.term)),
                })
                .collect(),
            tuple_count: store.space.len(),
            waiting: store
                .waiting
                .iter()
                .take(MOST_SHOWN)
                .map(|waiting| format!("{}: {:.160}", waiting.source.name(), waiting.request))
                .collect(),
            reactions: (store.reactions.iter().take(MOST_SHOWN))
                .map(|reaction| ReactionView {
                    label: reaction.label(),
                    event: reaction.event(),
                    source: reaction.place(),
                    last: reaction
                        .id()
                        .and_then(|id| centres.reactor.notes.latest.get(&(*name, id.to_owned())).cloned()),
                })
                .collect(),
            recent: centres.reactor.notes.recent.get(name).into_iter().flatten().cloned().collect(),
        };
        DebugView { centres: centres.all.iter().map(centre).collect() }
    }
}
