//! What a bot knows of a level: the way from everywhere to each landmark. No route is searched for in play.

mod graph;
mod mesh;
mod survey;
mod switches;
mod thinning;

use std::collections::{BTreeMap, VecDeque};
use std::convert::Infallible;
use std::sync::{Arc, OnceLock};

use cunning_core::Source;
use cunning_core::games::Recent;
use glam::Vec3;
pub use graph::{Door, Edge, Graph, Point};
pub use mesh::{Link, Mesh, Place, Way};
use petgraph::graph::DiGraph;

use crate::level::Level;
use crate::rules::{Movement, is_in_reach};

/// Landmarks are added until nowhere roomy is further than this from one.
const LANDMARK_SPACING: f32 = 210.0;
const MOST_EXTRA_LANDMARKS: usize = 160;
const BUCKET: usize = 16;
const NO_WAY: u32 = u32::MAX;

pub struct Atlas {
    pub mesh: Mesh,
    /// The level's items in their order, then places spread between them, and then where to stand for each switch.
    pub landmarks: Vec<Landmark>,
    /// By their movers, the landmarks of the switches that are worked by touch.
    pub switches: BTreeMap<usize, usize>,
    /// For each place, the places that lead to it, with the cost.
    arrivals: Vec<Vec<(u32, u32)>>,
}

pub struct Landmark {
    pub position: Vec3,
    /// `None` where no player can get to, or back from.
    place: Option<u32>,
    /// From each place.
    costs: OnceLock<Vec<u32>>,
}

impl Landmark {
    fn new(position: Vec3, place: Option<u32>) -> Landmark {
        Landmark { position, place, costs: OnceLock::new() }
    }
}

impl Atlas {
    pub fn of(level: &Level, figures: &Movement) -> Arc<Atlas> {
        static RECENT: Recent<(u32, Source, Movement), Atlas> = Recent::new();
        let Ok(atlas) = RECENT.get_or_make((level.rules_version, level.source.clone(), *figures), |_| {
            Ok::<_, Infallible>(Atlas::derive(level, figures))
        });
        atlas
    }

    pub fn derive(level: &Level, figures: &Movement) -> Atlas {
        let mut mesh = Mesh::derive(level, figures);
        let stands = switches::wire(&mut mesh, level, figures);
        let (is_open, landmark) = (open_places(&mesh, level), Landmark::new);
        let beside = |item: Vec3| {
            let is_fit = |&place: &u32| {
                is_open[place as usize] && is_in_reach(mesh.place(place).position, item.with_z(item.z + 8.0))
            };
            let near = mesh.nearest(item, 2);
            landmark(
                item,
                near.filter(is_fit).or(near.filter(|&place| is_open[place as usize] && mesh.spacing > 16.0)),
            )
        };
        let mut landmarks: Vec<Landmark> = level.items.iter().map(|item| beside(item.position)).collect();

        let is_roomy = |&index: &u32| {
            let place = mesh.place(index);
            is_open[index as usize]
                && !place.is_gate
                && place.clearance > 0
                && place.needs.or(place.rests_on).is_none()
        };
        let remoteness = |index: u32, from: Vec3| {
            ((mesh.place(index).position - from) * Vec3::new(1.0, 1.0, 2.5)).length()
        };
        let mut candidates: Vec<(f32, u32)> =
            (0..mesh.places.len() as u32).filter(is_roomy).map(|index| (f32::MAX, index)).collect();
        for _ in 0..MOST_EXTRA_LANDMARKS {
            let furthest = candidates.iter().max_by(|a, b| a.0.total_cmp(&b.0));
            let Some(&(_, index)) = furthest.filter(|furthest| furthest.0 > LANDMARK_SPACING) else { break };
            let position = mesh.place(index).position;
            landmarks.push(landmark(position, Some(index)));
            candidates.iter_mut().for_each(|(least, other)| *least = least.min(remoteness(*other, position)));
        }
        let switches = stands.keys().copied().zip(landmarks.len()..).collect();
        landmarks.extend(stands.values().map(|&place| landmark(mesh.place(place).position, Some(place))));
        Atlas::new(mesh, landmarks, switches)
    }

    fn new(mesh: Mesh, landmarks: Vec<Landmark>, switches: BTreeMap<usize, usize>) -> Atlas {
        let mut arrivals = vec![Vec::new(); mesh.places.len()];
        for (place, from) in mesh.places.iter().zip(0..) {
            place.links.iter().for_each(|link| arrivals[link.to as usize].push((from, link.cost)));
        }
        Atlas { mesh, landmarks, switches, arrivals }
    }

    /// Whether places and landmarks have the same numbers in both.
    pub fn is_like(&self, other: &Atlas) -> bool {
        let positions = |atlas: &Atlas| -> Vec<Vec3> {
            atlas
                .mesh
                .places
                .iter()
                .map(|place| place.position)
                .chain(atlas.landmarks.iter().map(|it| it.position))
                .collect()
        };
        positions(self) == positions(other)
    }

    /// The cost of the way from a place to a landmark, if there is one.
    pub fn cost(&self, from: u32, landmark: usize) -> Option<f32> {
        let cost = *self.costs(landmark).get(from as usize)?;
        (cost != NO_WAY).then_some(cost as f32)
    }

    /// The first link of that way; `None` at its end.
    pub fn next(&self, from: u32, landmark: usize) -> Option<Link> {
        let costs = self.costs(landmark);
        let here = *costs.get(from as usize).filter(|&&cost| cost != NO_WAY)?;
        self.mesh
            .place(from)
            .links
            .iter()
            .copied()
            .find(|link| costs[link.to as usize].saturating_add(link.cost) == here)
    }

    /// The links of that way.
    pub fn route(&self, from: u32, landmark: usize) -> impl Iterator<Item = Link> {
        std::iter::successors(self.next(from, landmark), move |link| self.next(link.to, landmark))
    }

    /// The landmark from which a point is best reached.
    pub fn landmark_by(&self, point: Vec3) -> Option<usize> {
        let remoteness =
            |landmark: &Landmark| ((landmark.position - point) * Vec3::new(1.0, 1.0, 2.5)).length_squared();
        let open = self.landmarks.iter().enumerate().filter(|(_, landmark)| landmark.place.is_some());
        open.map(|(index, landmark)| (remoteness(landmark), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|best| best.1)
    }

    fn costs(&self, landmark: usize) -> &[u32] {
        let Some(Landmark { place: Some(goal), costs, .. }) = self.landmarks.get(landmark) else {
            return &[];
        };
        costs.get_or_init(|| {
            let mut costs = vec![NO_WAY; self.arrivals.len()];
            // Dijkstra's search with buckets for a heap. A place that is reached more cheaply is simply queued again.
            let mut buckets = VecDeque::from([vec![(*goal, 0)]]);
            let mut done = 0;
            costs[*goal as usize] = 0;
            while let Some(bucket) = buckets.pop_front() {
                done += 1;
                for (place, cost) in bucket {
                    if cost > costs[place as usize] {
                        continue;
                    }
                    for &(from, step) in &self.arrivals[place as usize] {
                        if cost + step < costs[from as usize] {
                            costs[from as usize] = cost + step;
                            let later = ((cost + step) as usize / BUCKET).saturating_sub(done);
                            if later >= buckets.len() {
                                buckets.resize_with(later + 1, || Vec::with_capacity(128));
                            }
                            buckets[later].push((from, cost + step));
                        }
                    }
                }
            }
            costs
        })
    }
}

/// The places that are no trap: those of the largest part that can be crossed both ways, and of any part with a spawn point.
fn open_places(mesh: &Mesh, level: &Level) -> Vec<bool> {
    let links = mesh
        .places
        .iter()
        .zip(0..)
        .flat_map(|(place, from)| place.links.iter().map(move |link| (from, link.to)));
    let parts = petgraph::algo::kosaraju_scc(&DiGraph::<(), ()>::from_edges(links));
    let largest = parts.iter().map(Vec::len).max();
    let mut has_spawn = vec![false; mesh.places.len()];
    level
        .spawns
        .iter()
        .filter_map(|spawn| mesh.nearest(spawn.position, 1))
        .for_each(|place| has_spawn[place as usize] = true);
    let mut is_open = vec![false; mesh.places.len()];
    for part in parts
        .iter()
        .filter(|part| Some(part.len()) == largest || part.iter().any(|place| has_spawn[place.index()]))
    {
        part.iter().for_each(|place| is_open[place.index()] = true);
    }
    is_open
}
