//! Where a network would break, and how to mend it.

use std::cmp::Reverse;

use petgraph::algo::dominators;
use petgraph::graph::{DiGraph, NodeIndex};
use petgraph::visit::{DfsPostOrder, Walker};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Survey;
use crate::rules::{Cell, Kind, Structure};

/// A branch that needs more collectors than this is given up.
const LONGEST_REPAIR: u32 = 6;
/// Cells that one search for a repair may visit.
const MOST_VISITS: usize = 1500;

pub struct Repair {
    /// The first of the collectors that it needs.
    pub site: Cell,
    pub length: u32,
    /// The structures that it lights.
    pub gain: usize,
}

impl Survey<'_> {
    /// A side's powered collectors, each with the count of other structures that its loss would darken. The worst come first.
    pub fn weak_links(&self, side: usize) -> &[(Cell, usize)] {
        self.weak_links[side].get_or_init(|| {
            let board = self.view.board;
            let feeders = board
                .structures
                .iter()
                .enumerate()
                .filter(|(_, feeder)| feeder.kind.gives_power() && feeder.is_live(side, feeder.kind));
            let feeds = feeders.clone().flat_map(|(from, feeder)| {
                let near =
                    feeder.cell.around(self.radius(feeder.kind)).filter_map(|cell| board.index_at(cell));
                near.filter(|&to| board.structures[to].side == side).map(move |to| (from as u32, to as u32))
            });
            let Some(root) = board.index_at(self.base(side)).filter(|_| board.base(side).is_some()) else {
                return Vec::new();
            };
            let count = board.structures.len();
            let (mut graph, root_node) =
                (DiGraph::<(), ()>::with_capacity(count, 16 * count), NodeIndex::new(root));
            graph.extend_with_edges(feeds);
            let tree = dominators::simple_fast(&graph, root_node);
            let mut losses = vec![0; board.structures.len()];
            // In this order, each structure comes before the links that it hangs on.
            for node in DfsPostOrder::new(&graph, root_node).iter(&graph) {
                if let Some(link) = tree.immediate_dominator(node) {
                    losses[link.index()] += 1 + losses[node.index()];
                }
            }
            let mut links: Vec<_> = feeders
                .filter(|feeder| feeder.0 != root)
                .map(|(index, link)| (link.cell, losses[index]))
                .collect();
            links.sort_by_cached_key(|&(cell, loss)| (Reverse(loss), self.lot(cell)));
            links
        })
    }

    /// Where a collector would carry power round one of its own weak links.
    pub fn bypass(&self, link: Cell) -> Option<Cell> {
        let (board, side, radius) = (self.view.board, self.view.side, self.radius(Kind::Collector));
        let fed = self.spread(self.base(side), |structure| structure.is_powered() && structure.cell != link);
        let joins = |cell: Cell| {
            let (mut is_fed, mut worth) = (false, 0);
            for near in
                board.within(cell, radius).filter(|it| it.side == side && it.is_powered() && it.cell != link)
            {
                match (fed.contains(&near.cell), near.kind.gives_power()) {
                    (true, gives_power) => is_fed |= gives_power,
                    (false, gives_power) => worth += if gives_power { 3 } else { 1 },
                }
            }
            if is_fed { worth } else { 0 }
        };
        let sites =
            self.sites_near(link, 2 * radius).filter(|site| site.1.exposure == 0 && joins(site.0) > 0);
        self.best(sites, |cell, _| (Reverse(joins(cell)), self.is_contested(cell)))
    }

    /// The cells of its own structures that power from a cell would reach, through those that may pass it.
    fn spread(&self, from: Cell, may_take: impl Fn(&Structure) -> bool) -> FxHashSet<Cell> {
        let (mut reached, mut open) = (FxHashSet::default(), vec![from]);
        while let Some(cell) = open.pop() {
            let radius = self.radius(self.view.board.at(cell).map_or(Kind::Collector, |feeder| feeder.kind));
            for near in self
                .view
                .board
                .within(cell, radius)
                .filter(|near| near.side == self.view.side && may_take(near))
            {
                if reached.insert(near.cell) && near.kind.gives_power() {
                    open.push(near.cell);
                }
            }
        }
        reached
    }

    /// The shortest chain of collectors to a dark structure, and of those the one that is safest and lights most.
    pub fn repair(&self) -> Option<Repair> {
        let radius = self.radius(Kind::Collector);
        let dark: Vec<&Structure> = self.own().filter(|own| !own.is_powered()).collect();
        // Each cell of a ring is one collector further from the dark, and knows the cell at the far end of its chain.
        let mut ends = FxHashMap::<Cell, Cell>::default();
        let mut ring: Vec<Cell> = dark.iter().map(|dark| dark.cell).collect();
        for length in 1..=LONGEST_REPAIR {
            let mut next = Vec::new();
            for &from in ring
                .iter()
                .take(MOST_VISITS.saturating_sub(ends.len()).max(usize::from(length == 1) * ring.len()))
            {
                let end = ends.get(&from).copied();
                for cell in from.around(radius) {
                    if !ends.contains_key(&cell) && self.view.is_free(cell) {
                        ends.insert(cell, end.unwrap_or(cell));
                        next.push(cell);
                    }
                }
            }
            let sites = next.iter().map(|&cell| (cell, self.bearing(cell))).filter(|site| site.1.feeders > 0);
            let gain = |cell: Cell| self.spread(ends[&cell], |structure| !structure.is_powered()).len();
            if let Some(site) = self.best(sites, |cell, bearing| {
                (Reverse(gain(cell)), bearing.exposure, !bearing.is_shielded, Reverse(bearing.cover))
            }) {
                return Some(Repair { site, length, gain: gain(site) });
            }
            ring = next;
        }
        None
    }
}
