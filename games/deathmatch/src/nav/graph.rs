//! A navigation graph of the kind that Unreal's bots use: a few hundred points, and straight links between them.

use std::collections::BTreeMap;

use glam::Vec3;
use petgraph::algo::astar;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{EdgeFiltered, EdgeRef};

use super::{Atlas, Landmark, Link, Mesh, Place, Way};
use crate::level::Item;

/// The side of the cells in which an atlas of a graph looks for the point nearest to another.
const CELL: f32 = 128.0;
/// No link counts as longer than this, which bounds the buckets of a search.
const LONGEST_LINK: f32 = 20_000.0;

#[derive(Clone, Default)]
pub struct Graph(pub DiGraph<Point, Edge>);

#[derive(Clone, Copy, Debug, Default)]
pub struct Point {
    /// Of the feet.
    pub position: Vec3,
    pub is_start: bool,
    /// The level's item that lies here.
    pub item: Option<usize>,
    /// Either end of one.
    pub is_teleporter: bool,
    pub is_pad: bool,
    /// The mover on which it lies, while that is at rest.
    pub lift_centre: Option<usize>,
    /// The mover beside which it lies.
    pub lift_exit: Option<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Edge {
    pub way: Way,
    pub door: Door,
    /// About the distance that could be run in the time.
    pub cost: f32,
}

/// The most awkward door on a link.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Door {
    None,
    /// It opens to anyone near.
    Automatic,
    /// It needs a button or a shot, which a link cannot ask for.
    Locked,
}

impl Edge {
    pub fn new(from: Vec3, to: Vec3, way: Way, door: Door) -> Edge {
        let length = from.distance(to).min(LONGEST_LINK);
        let cost = match way {
            Way::Walk | Way::Drop => length,
            Way::Teleport => 80.0,
            Way::Pad => length * 0.7 + 120.0,
            Way::Jump | Way::Ride => length + 240.0,
            Way::Swim => length * 1.5 + 120.0,
        };
        Edge { way, door, cost: cost.max(1.0) }
    }
}

impl Point {
    /// Whether someone could stop here, and is not carried off.
    pub fn is_firm(&self) -> bool {
        !self.is_teleporter && !self.is_pad && self.lift_centre.is_none()
    }
}

impl Graph {
    pub fn point(&self, index: u32) -> &Point {
        &self.0[NodeIndex::from(index)]
    }

    pub fn points(&self) -> impl Iterator<Item = (u32, &Point)> {
        (0..).zip(self.0.node_weights())
    }

    /// The links out of a point, each with the point that it leads to.
    pub fn links(&self, from: u32) -> impl Iterator<Item = (u32, Edge)> {
        self.0.edges(from.into()).map(|edge| (edge.target().index() as u32, *edge.weight()))
    }

    pub fn link(&self, from: u32, to: u32) -> Option<Edge> {
        self.0.find_edge(from.into(), to.into()).map(|edge| self.0[edge])
    }

    /// The points in order of their distance from a place. Height counts for more, to keep to its floor.
    pub fn by_distance(&self, feet: Vec3) -> Vec<u32> {
        let remoteness = |point: &Point| ((point.position - feet) * Vec3::new(1.0, 1.0, 2.5)).length();
        let mut points: Vec<_> = self.points().map(|(index, point)| (remoteness(point), index)).collect();
        points.sort_by(|a, b| a.0.total_cmp(&b.0));
        points.into_iter().map(|point| point.1).collect()
    }

    /// The points of the cheapest way that passes no locked door, with both ends.
    pub fn route(&self, from: u32, to: u32) -> Option<Vec<u32>> {
        let open = EdgeFiltered::from_fn(&self.0, |edge| edge.weight().door != Door::Locked);
        let (_, points) =
            astar(&open, from.into(), |at| at == to.into(), |edge| edge.weight().cost, |_| 0.0)?;
        Some(points.into_iter().map(|point| point.index() as u32).collect())
    }
}

impl Atlas {
    /// One whose places are a graph's points, with the same numbers. Its landmarks are the items, and then the firm points.
    pub fn of_graph(graph: &Graph, items: &[Item]) -> Atlas {
        let mut mesh = Mesh { spacing: CELL, places: Vec::new(), columns: Default::default() };
        for (index, point) in graph.points() {
            let open = graph.links(index).filter(|link| link.1.door != Door::Locked);
            let links =
                open.map(|(to, edge)| Link { to, cost: edge.cost as u32, way: edge.way, switch: None });
            mesh.columns.entry(mesh.cell_of(point.position)).or_default().push(index);
            mesh.places.push(Place {
                position: point.position,
                links: links.collect(),
                clearance: 0,
                perilous: false,
                is_edge: false,
                is_gate: !point.is_firm(),
                needs: None,
                rests_on: None,
            });
        }
        let spots: BTreeMap<usize, u32> =
            graph.points().filter_map(|(index, point)| Some((point.item?, index))).collect();
        let items =
            (0..).zip(items).map(|(index, item)| Landmark::new(item.position, spots.get(&index).copied()));
        let firm = graph.points().filter(|(_, point)| point.is_firm());
        let landmarks = items.chain(firm.map(|(index, point)| Landmark::new(point.position, Some(index))));
        Atlas::new(mesh, landmarks.collect(), BTreeMap::new())
    }
}
