//! Gives each item its rectangle, and then each arrow its way. The same file always gives the same drawing.

pub mod chart;
mod free_space;
mod layers;
mod router;
pub mod tree;

use crate::diagram::{Item, ItemKind};
use crate::geometry::Rect;

const MARGIN: i32 = 30;

pub fn can_be_pinned(item: &Item) -> bool {
    item.kind != ItemKind::Root && (item.kind != ItemKind::Transition || !item.targets.is_empty())
}

pub fn bounds(items: &[Item]) -> Rect {
    let corners = items.iter().flat_map(|item| item.paths.concat()).map(|point| Rect::new(point, [0, 0]));
    let all = items[1..].iter().map(|item| item.rect).chain(corners);
    all.reduce(Rect::union).unwrap_or_default().grown(MARGIN)
}
