//! Thins a mesh of many thousand places to a graph of a few hundred points.
//!
//! Points go at the items and spawn points, and then wherever there is most room until everywhere is near one. Each
//! place belongs to the region of its nearest point. Where the mesh leads from one region to another much more cheaply
//! than the graph does so far, that way is added, with a point at each of its bends.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};

use glam::{Vec3, Vec3Swizzles};
use petgraph::algo::{astar, kosaraju_scc};
use petgraph::graph::NodeIndex;

use super::{Atlas, Door, Edge, Graph, Link, Mesh, Point, Way, open_places};
use crate::level::{Effect, Level};
use crate::rules::{Motion, Movement, ticks};

/// The spacing of points is the side of a square of which so many cover the floor, within the bounds that follow.
const SQUARES: f32 = 260.0;
const SPACING: (f32, f32) = (64.0, 400.0);
/// In spacings: the longest link that is added only because it is straight.
const LONGEST_SHORTCUT: f32 = 2.3;
/// So many places back from a lift or a gate, there is room to stand.
const STAND_BACK: usize = 2;
/// The longest link into a gate.
const RUN_UP: f32 = 320.0;
/// What a locked door adds to a way, so that any other way is worth having too.
const LOCKED: f32 = 5000.0;

/// How a place is reached from the point of its region.
#[derive(Clone, Copy)]
struct Reach {
    point: NodeIndex,
    cost: u32,
    /// The next place on the way back. The point's own place has itself.
    parent: u32,
}

struct Thinning<'a> {
    level: &'a Level,
    mesh: &'a Mesh,
    figures: &'a Movement,
    is_open: Vec<bool>,
    /// For each mover, whether it can be ridden.
    is_lift: Vec<bool>,
    /// For each place, its walks that can be made both ways, and that stay on firm ground.
    steps: Vec<Vec<Link>>,
    reach: Vec<Option<Reach>>,
    graph: Graph,
    /// By their places.
    points: BTreeMap<u32, NodeIndex>,
}

impl Graph {
    pub fn derive(level: &Level, figures: &Movement) -> Graph {
        let atlas = Atlas::of(level, figures);
        let mut thinning = Thinning::new(level, &atlas.mesh, figures);
        let area = thinning.firm_places().count() as f32 * atlas.mesh.spacing.powi(2);
        let spacing = (area / SQUARES).sqrt().clamp(SPACING.0, SPACING.1);
        thinning.mark_items_and_starts(&atlas);
        thinning.cover(spacing);
        thinning.add_shortcuts(spacing * LONGEST_SHORTCUT);
        thinning.join_regions(Way::Walk, 1.4, spacing);
        thinning.add_gates();
        (0..level.movers.len()).for_each(|mover| _ = thinning.add_lift(mover));
        // A client takes these less surely, so they must save more.
        thinning.join_regions(Way::Drop, 1.5, 300.0);
        thinning.join_regions(Way::Jump, 2.0, 600.0);
        thinning.join_regions(Way::Swim, 2.0, 600.0);
        thinning.add_shortcuts(spacing * LONGEST_SHORTCUT);
        thinning.graph.without_traps()
    }

    /// Keeps the largest part that can be crossed both ways, and any part with a spawn point.
    fn without_traps(self) -> Graph {
        let parts = kosaraju_scc(&self.0);
        let (largest, mut is_kept) = (parts.iter().map(Vec::len).max(), vec![false; self.0.node_count()]);
        for part in &parts {
            let keeps = Some(part.len()) == largest || part.iter().any(|&point| self.0[point].is_start);
            part.iter().for_each(|point| is_kept[point.index()] = keeps);
        }
        Graph(
            self.0.filter_map(|index, point| is_kept[index.index()].then_some(*point), |_, edge| Some(*edge)),
        )
    }
}

impl<'a> Thinning<'a> {
    fn new(level: &'a Level, mesh: &'a Mesh, figures: &'a Movement) -> Thinning<'a> {
        let mut is_lift = vec![false; level.movers.len()];
        let ridden = mesh.places.iter().filter(|place| place.links.iter().any(|link| link.way == Way::Ride));
        ridden.filter_map(|place| place.rests_on).for_each(|mover| is_lift[mover] = true);
        let (is_open, reach) = (open_places(mesh, level), vec![None; mesh.places.len()]);
        let (steps, graph, points) = Default::default();
        let mut thinning = Thinning { level, mesh, figures, is_open, is_lift, steps, reach, graph, points };
        let steps_from = |from: u32| {
            let is_step =
                |link: &Link| thinning.is_firm(link.to) && thinning.walks(link.to).any(|it| it.to == from);
            thinning.walks(from).filter(|link| thinning.is_firm(from) && is_step(link)).collect()
        };
        thinning.steps = (0..mesh.places.len() as u32).map(steps_from).collect();
        thinning
    }

    fn walks(&self, from: u32) -> impl Iterator<Item = Link> + use<'a> {
        self.mesh.place(from).links.iter().copied().filter(|link| link.way == Way::Walk)
    }

    fn is_firm(&self, index: u32) -> bool {
        let place = self.mesh.place(index);
        let is_on_a_lift = place.rests_on.or(place.needs).is_some_and(|mover| self.is_lift[mover]);
        self.is_open[index as usize] && !place.is_gate && !is_on_a_lift
    }

    fn firm_places(&self) -> impl Iterator<Item = u32> {
        (0..self.mesh.places.len() as u32).filter(|&place| self.is_firm(place))
    }

    fn position(&self, place: u32) -> Vec3 {
        self.mesh.place(place).position
    }

    fn point_at(&mut self, place: u32) -> NodeIndex {
        let point = Point { position: self.position(place), ..Point::default() };
        *self.points.entry(place).or_insert_with(|| self.graph.0.add_node(point))
    }

    /// Puts a point at a place, and gives it the places that are nearer to it than to any other.
    fn start_region(&mut self, place: u32) -> &mut Point {
        let point = self.point_at(place);
        let mut open = BinaryHeap::from([Reverse((0, place, place))]);
        while let Some(Reverse((cost, at, parent))) = open.pop() {
            if self.reach[at as usize].is_none_or(|reach| cost < reach.cost) {
                self.reach[at as usize] = Some(Reach { point, cost, parent });
                open.extend(
                    self.steps[at as usize].iter().map(|link| Reverse((cost + link.cost, link.to, at))),
                );
            }
        }
        &mut self.graph.0[point]
    }

    fn mark_items_and_starts(&mut self, atlas: &Atlas) {
        for (item, landmark) in atlas.landmarks.iter().enumerate().take(self.level.items.len()) {
            // A point has one item, so a second in the same place gets the next.
            let beside =
                landmark.place.into_iter().flat_map(|place| &self.steps[place as usize]).map(|it| it.to);
            let mut places = landmark.place.into_iter().chain(beside);
            if let Some(place) = places.find(|place| self.is_firm(*place) && !self.points.contains_key(place))
            {
                self.start_region(place).item = Some(item);
            }
        }
        for spawn in &self.level.spawns {
            if let Some(place) = self.mesh.nearest(spawn.position, 1).filter(|&place| self.is_firm(place)) {
                self.start_region(place).is_start = true;
            }
        }
    }

    fn cover(&mut self, spacing: f32) {
        let mut places: Vec<u32> =
            self.firm_places().filter(|&it| self.mesh.place(it).needs.is_none()).collect();
        places.sort_by_key(|&place| Reverse(self.mesh.place(place).clearance));
        for place in places {
            // A strip along a wall needs no points of its own.
            let furthest = spacing * if self.mesh.place(place).clearance == 0 { 2.5 } else { 1.0 };
            if self.reach[place as usize].is_none_or(|reach| reach.cost as f32 > furthest) {
                self.start_region(place);
            }
        }
    }

    fn door_on(&self, link: Link) -> Door {
        match self.mesh.place(link.to).needs {
            _ if link.switch.is_some() => Door::Locked,
            Some(_) => Door::Automatic,
            None => Door::None,
        }
    }

    /// The door on a straight run between two places, if there is such a run. It comes no nearer to a wall or an edge than its ends do.
    fn straight(&self, from: u32, to: u32) -> Option<Door> {
        let ends = [from, to].map(|end| self.mesh.place(end));
        let (needs_room, may_skirt) =
            (ends.iter().all(|it| it.clearance > 0), ends.iter().any(|it| it.is_edge));
        let samples =
            (ends[0].position.xy().distance(ends[1].position.xy()) / self.mesh.spacing * 4.0) as u32 | 1;
        let (mut at, mut door, mut is_level) = (from, Door::None, true);
        for sample in 1..=samples {
            let cell =
                self.mesh.cell_of(ends[0].position.lerp(ends[1].position, sample as f32 / samples as f32));
            let is_in_cell = |place: u32| self.mesh.cell_of(self.position(place)) == cell;
            if !is_in_cell(at) {
                let link = *self.steps[at as usize].iter().find(|link| is_in_cell(link.to))?;
                let next = self.mesh.place(link.to);
                if needs_room && next.clearance == 0 || next.is_edge && !may_skirt {
                    return None;
                }
                (at, door) = (link.to, door.max(self.door_on(link)));
                is_level &= (next.position.z - ends[0].position.z).abs() < 1.0;
            }
        }
        // Between the middles of cells, a slope or a stair may have a side that is too high. A door would be shut for a trial.
        let [a, b] = ends.map(|end| end.position);
        (at == to && (is_level || door != Door::None || self.can_run(a, b) && self.can_run(b, a)))
            .then_some(door)
    }

    /// Tries a straight run with the rules' own movement.
    fn can_run(&self, from: Vec3, to: Vec3) -> bool {
        let mut motion = Motion { position: from, velocity: Vec3::ZERO, grounded: true };
        (0..ticks(from.distance(to) / self.figures.run * 1.5 + 0.5)).any(|_| {
            motion.advance(
                (to - motion.position).xy().normalize_or_zero(),
                self.figures,
                self.level.at_rest(),
            );
            motion.position.distance(to) < self.figures.step
        })
    }

    fn link(&mut self, from: NodeIndex, to: NodeIndex, way: Way, door: Door) {
        let graph = &mut self.graph.0;
        if from != to && !graph.contains_edge(from, to) {
            graph.add_edge(from, to, Edge::new(graph[from].position, graph[to].position, way, door));
        }
    }

    fn link_both_ways(&mut self, a: u32, b: u32, door: Door) {
        // A door's switch is noted on the step into it, which a run that starts inside does not take.
        let door = door.max(self.straight(b, a).unwrap_or(door));
        let (a, b) = (self.point_at(a), self.point_at(b));
        self.link(a, b, Way::Walk, door);
        self.link(b, a, Way::Walk, door);
    }

    fn cost_between(&self, from: NodeIndex, to: NodeIndex) -> f32 {
        let graph = &self.graph.0;
        let cost = |edge: &Edge| edge.cost + if edge.door == Door::Locked { LOCKED } else { 0.0 };
        let beeline = |at: NodeIndex| graph[at].position.distance(graph[to].position);
        astar(graph, from, |at| at == to, |edge| cost(edge.weight()), beeline).map_or(f32::MAX, |way| way.0)
    }

    /// Links points that are a straight run apart, the nearest first, unless the graph already has nearly as short a way.
    fn add_shortcuts(&mut self, longest: f32) {
        let places: Vec<u32> = self.points.keys().copied().collect();
        let pairs = places.iter().enumerate().flat_map(|(at, &a)| places[..at].iter().map(move |&b| (a, b)));
        let measured = pairs.map(|(a, b)| (self.position(a).distance(self.position(b)), a, b));
        let mut near: Vec<_> = measured.filter(|pair| pair.0 <= longest).collect();
        near.sort_by(|a, b| a.0.total_cmp(&b.0));
        for (length, a, b) in near {
            if let Some(door) = self.straight(a, b)
                && self.cost_between(self.points[&a], self.points[&b]) > length * 1.08
            {
                self.link_both_ways(a, b, door);
            }
        }
    }

    /// The places from one back to the point of its region.
    fn way_back(&self, place: u32) -> Vec<u32> {
        let parent =
            |&at: &u32| self.reach[at as usize].map(|reach| reach.parent).filter(|&parent| parent != at);
        std::iter::successors(Some(place), parent).collect()
    }

    /// Links the ends of a walk by as few straight runs as it can.
    fn add_walk(&mut self, mut places: &[u32]) {
        while let [from, next, ..] = *places {
            let mut runs =
                (1..places.len()).rev().filter_map(|end| Some((end, self.straight(from, places[end])?)));
            let step =
                || self.walks(from).find(|link| link.to == next).map_or(Door::None, |it| self.door_on(it));
            let (end, door) = runs.next().unwrap_or_else(|| (1, step()));
            drop(runs);
            self.link_both_ways(from, places[end], door);
            places = &places[end..];
        }
    }

    /// A point so many places back from one, which is linked to the point of its region.
    fn attach(&mut self, place: u32, back: usize) -> NodeIndex {
        let places = self.way_back(place);
        let places = &places[back.min(places.len() - 1)..];
        self.add_walk(places);
        self.point_at(places[0])
    }

    /// Adds the cheapest way of one kind from each region to each other, if the graph's costs more by a factor and a margin.
    fn join_regions(&mut self, way: Way, factor: f32, margin: f32) {
        let mut cheapest = BTreeMap::new();
        for from in self.firm_places() {
            for &link in &self.mesh.place(from).links {
                let is_step = self.steps[from as usize].iter().any(|step| step.to == link.to);
                let kind = if link.way == Way::Walk && !is_step { Way::Drop } else { link.way };
                let ends = self.reach[from as usize].zip(self.reach[link.to as usize]);
                if let Some((a, b)) = ends.filter(|(a, b)| kind == way && a.point != b.point) {
                    let found = (a.cost + link.cost + b.cost, from, link);
                    let best = cheapest.entry((a.point, b.point)).or_insert(found);
                    *best = if found.0 < best.0 { found } else { *best };
                }
            }
        }
        let mut crossings: Vec<_> = cheapest.into_iter().collect();
        crossings.sort_by_key(|crossing| crossing.1.0);
        for ((a, b), (cost, from, link)) in crossings {
            if self.cost_between(a, b) <= cost as f32 * factor + margin {
                continue;
            }
            if way == Way::Walk {
                let places: Vec<u32> =
                    self.way_back(from).into_iter().rev().chain(self.way_back(link.to)).collect();
                self.add_walk(&places);
            } else {
                let (start, end) = (self.attach(from, 0), self.attach(link.to, 0));
                self.link(start, end, way, self.door_on(link));
            }
        }
    }

    /// For each region that has a walk to one of some places, the walk that is most nearly on the way to a point among them.
    fn approaches(&self, is_goal: impl Fn(u32) -> bool, middle: Vec3) -> Vec<(f32, u32, Link)> {
        let mut best: BTreeMap<NodeIndex, (f32, u32, Link)> = BTreeMap::new();
        for (from, reach) in self.firm_places().filter_map(|place| Some((place, self.reach[place as usize]?)))
        {
            for link in self.walks(from).filter(|link| is_goal(link.to)) {
                let found =
                    (self.position(from).xy().distance(middle.xy()) + reach.cost as f32 * 0.2, from, link);
                let known = best.entry(reach.point).or_insert(found);
                *known = if found.0 < known.0 { found } else { *known };
            }
        }
        best.into_values().collect()
    }

    fn add_gates(&mut self) {
        for gate in &self.level.gates {
            let is_inside = |place: u32| {
                self.mesh.place(place).is_gate
                    && self.level.gate_at(self.position(place)).is_some_and(|it| std::ptr::eq(it, gate))
            };
            let middle = gate.brush.low.midpoint(gate.brush.high);
            let approaches = self.approaches(is_inside, middle);
            let Some(&(_, from, link)) = approaches.iter().min_by(|a, b| a.0.total_cmp(&b.0)) else {
                continue;
            };
            // The mesh stops at the rim, where a run that ends a little short would not touch it.
            let rim = self.position(link.to);
            let inward = (middle - rim).with_z(0.0).clamp_length_max(self.mesh.spacing);
            let is_teleporter = matches!(gate.effect, Effect::Teleport(_));
            let point =
                Point { position: rim + inward, is_teleporter, is_pad: !is_teleporter, ..Point::default() };
            let (approach, point) = (self.attach(from, STAND_BACK), self.graph.0.add_node(point));
            self.link(approach, point, Way::Walk, self.door_on(link));
            self.add_run_ups(from, point, self.door_on(link));
            for flight in &self.mesh.place(link.to).links {
                let goes_somewhere = self.position(flight.to).distance(rim) > SPACING.0;
                if goes_somewhere && self.reach[flight.to as usize].is_some() {
                    let landing = self.attach(flight.to, 0);
                    self.graph.0[landing].is_teleporter |= is_teleporter;
                    self.link(point, landing, flight.way, Door::None);
                }
            }
        }
    }

    /// Links a gate from the points that are in line with its threshold. A client that passes two points between batches
    /// would be carried off while it still meant to reach the first.
    fn add_run_ups(&mut self, threshold: u32, gate: NodeIndex, door: Door) {
        let goal = self.graph.0[gate].position.xy();
        for (place, point) in self.points.clone() {
            let (way, length) = (goal - self.position(place).xy()).normalize_and_length();
            let aside = way.perp_dot(goal - self.position(threshold).xy()).abs();
            if length < RUN_UP
                && aside < self.mesh.spacing
                && let Some(on_the_way) = self.straight(place, threshold)
            {
                self.link(point, gate, Way::Walk, door.max(on_the_way));
            }
        }
    }

    /// A point in the middle of a lift, with exits beside it at rest and at its end.
    fn add_lift(&mut self, mover: usize) -> Option<()> {
        let (mesh, middle) = (self.mesh, self.level.movers[mover].bounds.middle());
        let aboard = mesh.places.iter().filter(|place| place.rests_on == Some(mover));
        let rides =
            aboard.filter_map(|it| Some((it.position, *it.links.iter().find(|link| link.way == Way::Ride)?)));
        let off_centre = |position: Vec3| position.xy().distance(middle.xy());
        let (position, ride) = rides.min_by(|a, b| off_centre(a.0).total_cmp(&off_centre(b.0)))?;
        let centre = self.graph.0.add_node(Point { position, lift_centre: Some(mover), ..Point::default() });
        let at_rest = self.approaches(|place| mesh.place(place).rests_on == Some(mover), middle);
        // Firm ground has no walks onto a lift that is away, so those are looked for from the lift.
        let raised = mesh.places.iter().filter(|place| place.needs == Some(mover));
        let landings = raised.flat_map(|place| &place.links).filter(|link| link.way == Way::Walk);
        let mut landings: Vec<_> =
            landings.filter_map(|it| Some((self.reach[it.to as usize]?.point, it.to))).collect();
        landings.sort_by(|a, b| {
            a.0.cmp(&b.0).then(off_centre(self.position(a.1)).total_cmp(&off_centre(self.position(b.1))))
        });
        landings.dedup_by_key(|landing| landing.0);
        let exits = at_rest.iter().map(|it| (it.1, true)).chain(landings.iter().map(|it| (it.1, false)));
        for (place, is_at_rest) in exits {
            let exit = self.attach(place, STAND_BACK);
            self.graph.0[exit].lift_exit = Some(mover);
            if is_at_rest {
                self.link(exit, centre, Way::Ride, Door::None);
            }
            let door = if ride.switch.is_some() && !is_at_rest { Door::Locked } else { Door::None };
            self.link(centre, exit, Way::Ride, door);
        }
        Some(())
    }
}
