//! Places the states and labels that lie side by side in one parent: in layers, from the top down.

use std::cell::RefCell;
use std::collections::HashMap;

use dagre::graph::{Graph, GraphOptions};
use dagre::layout::types::{EdgeLabel, LabelPos, LayoutOptions, NodeLabel, RankAlign};

use crate::geometry::{GRID, Point, Rect, snap};

/// How many times the area of its boxes a group may take, unless it is small.
const SPARSEST: f64 = 5.0;
const SMALL_AREA: f64 = 3e6;
const MOST_REMEMBERED: usize = 1000;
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

/// A connected group, numbered by itself: the size of each box, and each link with the size of its label.
#[derive(PartialEq, Eq, Hash)]
struct Group {
    sizes: Vec<[i32; 2]>,
    links: Vec<(usize, usize, [i32; 2])>,
}

thread_local! {
    /// Layers take most of a drawing's time, and an edit changes only a few groups.
    static CORNERS: RefCell<HashMap<Group, Vec<Point>>> = RefCell::default();
}

fn in_layers(boxes: &mut [Rect], nodes: &[usize], leaving: &[Vec<Link>]) {
    let links: Vec<Link> = nodes.iter().flat_map(|&node| leaving[node].iter().copied()).collect();
    let size = |member: usize| [boxes[member].width, boxes[member].height];
    let number = |node: usize| nodes.iter().position(|&other| other == node).unwrap_or(0);
    let group = Group {
        sizes: nodes.iter().map(|&node| size(node)).collect(),
        links: links
            .iter()
            .map(|it| (number(it.from), number(it.to), it.label.map_or([0, 0], size)))
            .collect(),
    };
    let corners = CORNERS.with_borrow_mut(|known| {
        if known.len() >= MOST_REMEMBERED {
            known.clear();
        }
        known.entry(group).or_insert_with_key(Group::corners).clone()
    });
    let members = nodes.iter().map(|&node| Some(node)).chain(links.iter().map(|link| link.label));
    for (member, corner) in members.zip(corners) {
        member.into_iter().for_each(|member| boxes[member] = boxes[member].at(corner));
    }
}

impl Group {
    /// Of its boxes, and then of its labels.
    fn corners(&self) -> Vec<Point> {
        let mut graph =
            Graph::with_options(GraphOptions { directed: true, multigraph: true, compound: true });
        let name = |number: usize| format!("n{number:05}");
        for (number, size) in self.sizes.iter().enumerate() {
            let [width, height] = size.map(f64::from);
            graph.set_node(name(number), Some(NodeLabel { width, height, ..NodeLabel::default() }));
        }
        for (number, &(from, to, size)) in self.links.iter().enumerate() {
            let [width, height] = size.map(f64::from);
            let label = EdgeLabel { width, height, labelpos: LabelPos::Center, ..EdgeLabel::default() };
            graph.set_edge(name(from), name(to), Some(label), Some(&name(number)));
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
        let corner = |centre: Option<[Option<f64>; 2]>, size: [i32; 2]| {
            [0, 1]
                .map(|axis| snap(centre.and_then(|it| it[axis]).unwrap_or(0.0) - f64::from(size[axis]) / 2.0))
        };
        let boxes = self.sizes.iter().enumerate();
        let boxes =
            boxes.map(|(number, &size)| corner(graph.node(&name(number)).map(|it| [it.x, it.y]), size));
        let labels = self.links.iter().enumerate().map(|(number, &(from, to, size))| {
            corner(graph.edge(&name(from), &name(to), Some(&name(number))).map(|it| [it.x, it.y]), size)
        });
        boxes.chain(labels).collect()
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
