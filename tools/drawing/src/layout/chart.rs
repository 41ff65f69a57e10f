//! Lays out a chart from the inside out. A transition's label is a box of its own, so that nothing can cover it.

use std::collections::HashMap;

use super::free_space::FreeSpace;
use super::layers::{self, Link};
use super::router::{Leg, Router};
use crate::diagram::{Item, ItemKind, lineage};
use crate::geometry::{GRID, Rect, round_up, snap};
use crate::lettering::{self, LINE_HEIGHT};

/// Between a state's border and its children.
const PADDING: i32 = 30;
/// The least between two boxes, which leaves room for an arrow.
const GAP: i32 = 2 * GRID;

/// Layers take long to find, so a chart with so many items has them only for small groups.
const LARGE: usize = 2500;

fn is_row(item: &Item) -> bool {
    item.kind == ItemKind::Transition && item.targets.is_empty()
}

/// The states and labels that lie in each item.
fn members(items: &[Item]) -> Vec<Vec<usize>> {
    let mut members = vec![Vec::new(); items.len()];
    (1..items.len()).for_each(|item| members[items[item].home].push(item));
    members
}

pub fn place(items: &mut [Item]) {
    let members = members(items);
    for item in items.iter_mut().filter(|item| item.kind == ItemKind::Transition) {
        let badge = if item.badge.is_empty() { 0 } else { 9 + 7 * item.badge.len() as i32 };
        let width = round_up(lettering::width(&item.lines) + badge + 16, 2 * GRID);
        item.rect = Rect::new([0, 0], [width, round_up(item.lines.len() as i32 * LINE_HEIGHT + 5, GRID)]);
    }
    // Until the last loop, a box is measured from its home's origin, and an origin from its own box.
    for holder in (0..items.len()).rev() {
        if items[holder].kind != ItemKind::Transition {
            let (rows, inner): (Vec<usize>, _) = members[holder].iter().partition(|&&it| is_row(&items[it]));
            arrange(items, holder, &inner);
            enclose(items, holder, &rows, &inner);
        }
    }
    for holder in 0..items.len() {
        let (corner, [x, y]) = (items[holder].rect.corner(), items[holder].origin);
        items[holder].origin = [corner[0] + x, corner[1] + y];
        for &member in &members[holder] {
            let from = if is_row(&items[member]) { corner } else { items[holder].origin };
            items[member].rect = items[member].rect.moved(from);
        }
    }
}

/// Places one parent's states and labels.
fn arrange(items: &mut [Item], holder: usize, inner: &[usize]) {
    let mut inner = inner.to_vec();
    // What the parent's own transitions lead to comes next after where it starts.
    inner.sort_by_key(|&item| (!items[item].is_initial, items[item].kind == ItemKind::Transition));
    let number: HashMap<usize, usize> =
        inner.iter().enumerate().map(|(number, &item)| (item, number)).collect();
    let lifted =
        |state: usize| lineage(items, state).take_while(|&it| it != holder).last().map(|it| number[&it]);
    let ends = |item: &Item| (lifted(item.parent), item.targets.iter().find_map(|&target| lifted(target)));
    let ends: Vec<_> =
        inner.iter().map(|&it| Some(&items[it]).filter(|it| !it.kind.is_state()).map(ends)).collect();
    let links = ends.iter().enumerate().filter_map(|(label, ends)| match (*ends)? {
        (Some(from), Some(to)) if from != to => Some(Link { from, to, label: Some(label) }),
        (Some(from), _) => Some(Link { from, to: label, label: None }),
        (None, to) => Some(Link { from: label, to: to?, label: None }),
    });
    let mut boxes: Vec<Rect> = inner.iter().map(|&item| items[item].rect).collect();
    layers::place(&mut boxes, &links.collect::<Vec<_>>(), if items.len() < LARGE { 150 } else { 30 });

    let (automatic, mut space) = (boxes.clone(), FreeSpace::default());
    let mut order: Vec<usize> = (0..inner.len()).collect();
    order.sort_by_key(|&it| (items[inner[it]].pin.is_none(), ends[it].is_some()));
    let has_pins = order.first().is_some_and(|&first| items[inner[first]].pin.is_some());
    for member in order.into_iter().filter(|_| has_pins) {
        let (item, own) = (&items[inner[member]], boxes[member]);
        let (from, to) = ends[member].unwrap_or_default();
        let wanted = match (item.pin, from, to) {
            (Some([x, y]), ..) => own.at([x - item.overhang[0], y - item.overhang[1]]),
            (None, Some(from), Some(to)) if [from, to].iter().any(|&end| boxes[end] != automatic[end]) => {
                between(own, boxes[from], boxes[to])
            }
            (None, Some(end), _) | (None, _, Some(end)) => {
                own.moved([boxes[end].x - automatic[end].x, boxes[end].y - automatic[end].y])
            }
            _ => own,
        };
        boxes[member] = space.take(wanted, [GAP; 2]);
    }
    inner.iter().zip(boxes).for_each(|(&item, rect)| items[item].rect = rect);
}

/// A label in the middle of the gap between two boxes, or of where they face each other.
fn between(label: Rect, a: Rect, b: Rect) -> Rect {
    let x = (a.x.max(b.x) + a.right().min(b.right()) - label.width) / 2;
    let y = (a.y.max(b.y) + a.bottom().min(b.bottom()) - label.height) / 2;
    label.at([snap(x.into()), snap(y.into())])
}

/// Sizes a state round its name, its actions, its rows and its children.
fn enclose(items: &mut [Item], state: usize, rows: &[usize], inner: &[usize]) {
    if state == 0 {
        return;
    }
    let own = &items[state];
    let signs = 18 * (i32::from(own.is_initial) + i32::from(own.kind != ItemKind::State));
    let mut width =
        (lettering::title_width(own.title()) + signs + 4).max(lettering::width(&own.lines)) + 2 * GRID;
    let mut header =
        round_up(30 + own.lines.len() as i32 * LINE_HEIGHT + 5 * i32::from(!own.lines.is_empty()), GRID);
    for &row in rows {
        items[row].rect = items[row].rect.at([GRID, header]);
        (width, header) =
            (width.max(items[row].rect.width + 2 * GRID), header + items[row].rect.height + GRID);
    }
    let content = inner.iter().map(|&item| items[item].rect).reduce(Rect::union);
    let own = &mut items[state];
    let height = match content.map(|content| content.union(Rect::default())) {
        None => header.max(40),
        Some(content) => {
            own.overhang = [-content.x, -content.y];
            width = width.max(content.width + 2 * PADDING);
            header + content.height + 2 * PADDING
        }
    };
    own.origin = [PADDING + own.overhang[0], header + PADDING + own.overhang[1]];
    own.header = if content.is_some() { header } else { height };
    own.rect = Rect::new([0, 0], [round_up(width.max(80), 2 * GRID), height]);
}

pub fn route(items: &mut [Item]) {
    let mut router = Router::new(items);
    let arrows: Vec<usize> = (0..items.len()).filter(|&item| !items[item].targets.is_empty()).collect();
    let ends = |&arrow: &usize| {
        let all = [items[arrow].parent].into_iter().chain(items[arrow].targets.iter().copied());
        all.enumerate().map(move |(number, end)| (arrow, number, end))
    };
    let mut legs: Vec<(usize, usize, usize)> = arrows.iter().flat_map(ends).collect();
    // Short ones first, so that they get the straight ways.
    legs.sort_by_key(|&(arrow, _, end)| super::router::distance(items[arrow].rect.centre(), items[end].rect));
    arrows.iter().for_each(|&arrow| items[arrow].paths = vec![Vec::new(); 1 + items[arrow].targets.len()]);
    for (arrow, number, end) in legs {
        let (home, Item { rect, header, .. }) = (items[arrow].home, &items[end]);
        let through = lineage(items, end).skip(1).take_while(|&it| it > home).chain([home]).collect();
        let to = if end == home {
            Rect { y: rect.y + header, height: rect.height - header, ..*rect }
        } else {
            *rect
        };
        // Arrows may share their way out of one state, and their way into one.
        let bundle = 2 * end + usize::from(number > 0);
        let mut path = router.route(&Leg { from: items[arrow].rect, to, through, bundle });
        if number == 0 {
            path.reverse();
        }
        items[arrow].paths[number] = path;
    }
}
