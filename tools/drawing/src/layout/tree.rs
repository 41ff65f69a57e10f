//! Lays out trees from left to right. A node's children are in their order from the top, as the file has them.

use super::free_space::FreeSpace;
use super::router::{Leg, Router};
use crate::diagram::{Item, ItemKind};
use crate::geometry::{GRID, Point, Rect, round_up};
use crate::lettering::{self, LINE_HEIGHT};

const COLUMN_GAP: i32 = 40;
const TREE_GAP: i32 = 40;
/// How far below a node's top its wires meet it.
const PORT: i32 = 20;

pub fn place(items: &mut [Item]) {
    // In the order of the file, a first child is level with its parent, and any other is below all that came before.
    let mut bottom = -TREE_GAP - GRID;
    for index in 1..items.len() {
        let (item, parent) = (&items[index], &items[items[index].parent]);
        let width = (lettering::title_width(item.title()) + 22).max(lettering::width(&item.lines)) + 2 * GRID;
        let height = round_up(28 + item.lines.len() as i32 * LINE_HEIGHT + 2, GRID).max(2 * PORT);
        let corner = match item.parent {
            0 => [0, bottom + GRID + TREE_GAP],
            first if first + 1 == index => [parent.rect.right() + COLUMN_GAP, parent.rect.y],
            _ => [parent.rect.right() + COLUMN_GAP, bottom + GRID],
        };
        let rect = Rect::new(corner, [round_up(width, GRID), height]);
        (items[index].rect, items[index].header, bottom) = (rect, height, bottom.max(rect.bottom()));
        items[index].origin = corner;
    }
    if items.iter().any(|item| item.is_pinned) {
        keep_pins(items);
    }
}

/// A pinned node takes its branch with it, and the others make way.
fn keep_pins(items: &mut [Item]) {
    let mut shifts: Vec<Point> = vec![[0, 0]; items.len()];
    for index in 1..items.len() {
        let (item, [x, y]) = (&items[index], items[items[index].home].origin);
        shifts[index] =
            item.pin.map_or(shifts[item.parent], |pin| [x + pin[0] - item.rect.x, y + pin[1] - item.rect.y]);
        items[index].rect = items[index].rect.moved(shifts[index]);
        items[index].origin = items[index].rect.corner();
    }
    let (mut order, mut space) = ((1..items.len()).collect::<Vec<_>>(), FreeSpace::default());
    order.sort_by_key(|&item| (!items[item].is_pinned, shifts[item] == [0, 0]));
    order.into_iter().for_each(|item| items[item].rect = space.take(items[item].rect, [COLUMN_GAP, GRID]));

    let mut children = vec![Vec::new(); items.len()];
    (1..items.len()).for_each(|item| children[items[item].parent].push(item));
    for siblings in &children[1..] {
        if !siblings.is_sorted_by(|&a, &b| items[a].rect.bottom() <= items[b].rect.y) {
            siblings.iter().zip(1..).for_each(|(&child, turn)| items[child].turn = Some(turn));
        }
    }
}

pub fn route(items: &mut [Item]) {
    let mut router = items.iter().any(|item| item.is_pinned).then(|| Router::new(items));
    for index in (1..items.len()).filter(|&it| items[it].kind != ItemKind::Tree).collect::<Vec<_>>() {
        let (child, parent) = (items[index].rect, items[items[index].parent].rect);
        let (from, to) = ([child.x, child.y + PORT], [parent.right(), parent.y + PORT]);
        let path = match &mut router {
            None => vec![from, [from[0] - COLUMN_GAP / 2, from[1]], [from[0] - COLUMN_GAP / 2, to[1]], to],
            // All but one side of each of these small squares is inside its node.
            Some(router) => router.route(&Leg {
                from: Rect::new([from[0], from[1] - GRID], [2 * GRID; 2]),
                to: Rect::new([to[0] - 2 * GRID, to[1] - GRID], [2 * GRID; 2]),
                through: vec![0],
                bundle: items[index].parent,
            }),
        };
        items[index].paths = vec![path];
    }
}
