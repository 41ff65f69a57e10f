//! Places the states and labels that lie side by side in one parent: in layers, from the top down.

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{EdgeLabel, LabelPos, LayoutOptions, NodeLabel, RankAlign};

use crate::geometry::{GRID, Point, Rect, snap};

/// How many times the area of its boxes a group may take, unless it is small.
const SPARSEST: f64 = 5.0;
const SMALL_AREA: f64 = 3e6;
const GAP: i32 = 40;
/// The width for each unit of height that rows aim at.
const SHAPE: f64 = 1.7;

/// An arrow between two boxes, perhaps through a third that is its label.
#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub label: Option<usize>,
}

/// Moves the boxes, whose sizes are given. Those that come first are put nearest the top. A connected group of
/// more than `most_layered` is put in rows.
pub fn place(boxes: &mut [Rect], links: &[Link], most_layered: usize) {
    let (mut leaving, mut neighbours) = (vec![Vec::new(); boxes.len()], vec![Vec::new(); boxes.len()]);
    let mut is_seen = vec![false; boxes.len()];
    for link in links {
        leaving[link.from].push(*link);
        neighbours[link.from].push(link.to);
        link.label.into_iter().for_each(|label| is_seen[label] = true);
    }
    links.iter().for_each(|link| neighbours[link.to].push(link.from));
    let mut groups = Vec::new();
    for first in 0..boxes.len() {
        let (mut nodes, mut waiting) = (Vec::new(), vec![first]);
        while let Some(node) = waiting.pop() {
            if !std::mem::replace(&mut is_seen[node], true) {
                nodes.push(node);
                waiting.extend(neighbours[node].iter().rev());
            }
        }
        if !nodes.is_empty() {
            groups.push(place_group(boxes, &nodes, &leaving, most_layered));
        }
    }
    pack(boxes, &groups, GAP);
}

/// Gives all its boxes, labels included.
fn place_group(
    boxes: &mut [Rect],
    nodes: &[usize],
    leaving: &[Vec<Link>],
    most_layered: usize,
) -> Vec<usize> {
    let with_labels =
        |&node: &usize| [node].into_iter().chain(leaving[node].iter().filter_map(|it| it.label)).collect();
    let columns: Vec<Vec<usize>> = nodes.iter().map(with_labels).collect();
    let all = columns.concat();
    if (2..=most_layered).contains(&all.len()) {
        in_layers(boxes, nodes, leaving);
        let extent = extent(boxes, &all);
        let filled: f64 = all.iter().map(|&member| area(boxes[member].grown(GRID))).sum();
        // A long chain, or many arrows across many layers, leaves a tall or an empty page.
        if extent.height < 2000.max(3 * extent.width) && area(extent) < (SPARSEST * filled).max(SMALL_AREA) {
            return all;
        }
    }
    // Each state stands above its labels, in rows. The order of the search keeps neighbours near.
    for column in &columns {
        let mut y = 0;
        for &member in column {
            boxes[member] = boxes[member].at([snap(f64::from(-boxes[member].width / 2)), y]);
            y += boxes[member].height + 20;
        }
    }
    pack(boxes, &columns, 2 * GAP);
    all
}

fn in_layers(boxes: &mut [Rect], nodes: &[usize], leaving: &[Vec<Link>]) {
    let mut graph = Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
    let (size, name) =
        (|rect: Rect| (f64::from(rect.width), f64::from(rect.height)), |node: usize| format!("n{node:05}"));
    for &node in nodes {
        let (width, height) = size(boxes[node]);
        graph.set_node(name(node), Some(NodeLabel { width, height, ..NodeLabel::default() }));
    }
    let links: Vec<Link> = nodes.iter().flat_map(|&node| leaving[node].iter().copied()).collect();
    for (index, link) in links.iter().enumerate() {
        let (width, height) = size(link.label.map(|label| boxes[label]).unwrap_or_default());
        let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
        graph.set_edge(name(link.from), name(link.to), Some(label), Some(&name(index)));
    }
    let options = LayoutOptions {
        nodesep: 40.0,
        edgesep: 30.0,
        ranksep: 70.0,
        rank_align: RankAlign::Top,
        tie_keep_first: true,
        ..LayoutOptions::default()
    };
    dagre::layout(&mut graph, Some(options));
    let mut centre = |member: usize, x: Option<f64>, y: Option<f64>| {
        let (width, height) = size(boxes[member]);
        boxes[member] =
            boxes[member].at([snap(x.unwrap_or(0.0) - width / 2.0), snap(y.unwrap_or(0.0) - height / 2.0)]);
    };
    for &node in nodes {
        graph.node(&name(node)).into_iter().for_each(|placed| centre(node, placed.x, placed.y));
    }
    for (index, link) in links.iter().enumerate() {
        let placed = graph.edge(&name(link.from), &name(link.to), Some(&name(index)));
        link.label.zip(placed).into_iter().for_each(|(label, placed)| centre(label, placed.x, placed.y));
    }
}

fn area(rect: Rect) -> f64 {
    f64::from(rect.width) * f64::from(rect.height)
}

fn extent(boxes: &[Rect], group: &[usize]) -> Rect {
    group.iter().map(|&member| boxes[member]).reduce(Rect::union).unwrap_or_default()
}

/// Lays groups out in rows, from the origin.
fn pack(boxes: &mut [Rect], groups: &[Vec<usize>], gap: i32) {
    let extents: Vec<Rect> = groups.iter().map(|group| extent(boxes, group)).collect();
    let total: f64 = extents.iter().map(|it| area(it.grown(gap / 2))).sum();
    let widest = extents.iter().map(|it| it.width).fold(((total * SHAPE).sqrt() as i32).max(500), i32::max);
    let ([mut x, mut y], mut bottom): (Point, i32) = ([0, 0], 0);
    for (group, extent) in groups.iter().zip(extents) {
        if x > 0 && x + extent.width > widest {
            [x, y] = [0, bottom + gap];
        }
        group.iter().for_each(|&member| boxes[member] = boxes[member].moved([x - extent.x, y - extent.y]));
        (x, bottom) = (x + extent.width + gap, bottom.max(y + extent.height));
    }
}
