//! Sweeps boxes and rays through brushes, by way of a tree of bounding boxes.

use glam::{Vec3, Vec3A};

use super::{Brush, Stuff};

/// A sweep stops this far short, so that the next never starts inside.
const SKIN: f32 = 1.0 / 32.0;

#[derive(Debug, Default)]
pub struct Solid {
    brushes: Vec<Brush>,
    /// Depth first.
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug)]
struct Node {
    low: Vec3A,
    high: Vec3A,
    /// The node after all of this one's descendants.
    next: u32,
    brush: Option<u32>,
}

#[derive(Clone, Copy, Debug)]
pub struct Hit {
    /// The share of the way that was free.
    pub fraction: f32,
    pub normal: Vec3,
    pub stuff: Stuff,
}

impl Solid {
    pub fn new(brushes: impl IntoIterator<Item = Brush>) -> Solid {
        let mut solid = Solid { brushes: brushes.into_iter().collect(), nodes: Vec::new() };
        if !solid.brushes.is_empty() {
            solid.grow(&mut (0..solid.brushes.len() as u32).collect::<Vec<_>>());
        }
        solid
    }

    pub fn brushes(&self) -> &[Brush] {
        &self.brushes
    }

    fn grow(&mut self, members: &mut [u32]) {
        let brushes = &self.brushes;
        let widen = |(low, high): (Vec3, Vec3), &member: &u32| {
            (low.min(brushes[member as usize].low), high.max(brushes[member as usize].high))
        };
        let (low, high) = members.iter().fold((Vec3::MAX, Vec3::MIN), widen);
        let at = self.nodes.len();
        let brush = (members.len() == 1).then_some(members[0]);
        self.nodes.push(Node { low: (low - 1.0).into(), high: (high + 1.0).into(), next: 0, brush });

        if brush.is_none() {
            let sort = |members: &mut [u32], axis: usize| {
                let middle =
                    |member: u32| (brushes[member as usize].low + brushes[member as usize].high)[axis];
                members.sort_by(|&a, &b| middle(a).total_cmp(&middle(b)).then(a.cmp(&b)));
            };
            // A box is met about as often as it has surface.
            let surface = |bounds: &mut (Vec3, Vec3), member: &u32| {
                *bounds = widen(*bounds, member);
                let size = bounds.1 - bounds.0;
                Some(size.x * size.y + size.y * size.z + size.z * size.x)
            };
            let (count, mut best) = (members.len(), (f32::MAX, 0, 1));
            for axis in 0..3 {
                sort(members, axis);
                let left: Vec<f32> = members.iter().scan((Vec3::MAX, Vec3::MIN), surface).collect();
                let right: Vec<f32> = members.iter().rev().scan((Vec3::MAX, Vec3::MIN), surface).collect();
                // Neither side gets under a tenth, which keeps the tree shallow.
                for cut in count.div_ceil(10)..=count - count.div_ceil(10) {
                    let cost = left[cut - 1] * cut as f32 + right[count - cut - 1] * (count - cut) as f32;
                    if cost < best.0 {
                        best = (cost, axis, cut);
                    }
                }
            }
            sort(members, best.1);
            let (left, right) = members.split_at_mut(best.2);
            self.grow(left);
            self.grow(right);
        }
        self.nodes[at].next = self.nodes.len() as u32;
    }

    /// Offers each brush near the way, with the share of it that still matters, until that is below 0.
    #[inline]
    fn along(&self, from: Vec3, to: Vec3, half: Vec3, mut offer: impl FnMut(&Brush, f32) -> f32) {
        let way = Vec3A::from(to - from);
        let slowness = Vec3A::select(way.abs().cmplt(Vec3A::splat(1e-6)), Vec3A::splat(1e-6), way).recip();
        let (front, back) = (Vec3A::from(from + half), Vec3A::from(from - half));
        let (mut at, mut reach) = (0, 1.0);
        while let Some(node) = self.nodes.get(at).filter(|_| reach >= 0.0) {
            let (a, b) = ((node.low - front) * slowness, (node.high - back) * slowness);
            let (enter, leave) = (a.min(b).max_element(), a.max(b).min_element());
            if enter > leave || enter > reach || leave < 0.0 {
                at = node.next as usize;
                continue;
            }
            at += 1;
            if let Some(brush) = node.brush {
                reach = offer(&self.brushes[brush as usize], reach);
            }
        }
    }

    /// The first brush that a moving box meets. A box that starts inside one may leave it.
    pub fn sweep(&self, from: Vec3, to: Vec3, half: Vec3) -> Option<Hit> {
        let mut first = None;
        self.along(from, to, half, |brush, reach| match enter(brush, from, to, half) {
            Some(hit) if hit.fraction < reach => first.insert(hit).fraction,
            _ => reach,
        });
        first
    }

    pub fn ray(&self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.sweep(from, to, Vec3::ZERO)
    }

    pub fn is_clear(&self, from: Vec3, to: Vec3) -> bool {
        let mut clear = true;
        self.along(from, to, Vec3::ZERO, |brush, reach| {
            clear = enter(brush, from, to, Vec3::ZERO).is_none();
            if clear { reach } else { -1.0 }
        });
        clear
    }

    /// What a box overlaps.
    pub fn stuff_at(&self, centre: Vec3, half: Vec3) -> Option<Stuff> {
        let mut found = None;
        self.along(centre, centre, half, |brush, reach| {
            found = brush.touches(centre, half).then_some(brush.stuff);
            if found.is_some() { -1.0 } else { reach }
        });
        found
    }
}

fn enter(brush: &Brush, from: Vec3, to: Vec3, half: Vec3) -> Option<Hit> {
    let (mut enters, mut leaves, mut normal) = (-1.0, 1.0_f32, Vec3::Z);
    let (mut starts_outside, mut ends_outside) = (false, false);
    for plane in &brush.planes {
        let (start, end) = (plane.height_of(from, half), plane.height_of(to, half));
        if start > 0.0 && (end >= SKIN || end >= start) {
            return None;
        }
        if start > 0.0 {
            starts_outside = true;
            let fraction = ((start - SKIN) / (start - end)).max(0.0);
            if fraction > enters {
                (enters, normal) = (fraction, plane.normal);
            }
        } else if end > 0.0 {
            ends_outside = true;
            leaves = leaves.min(start / (start - end));
        }
    }
    let hits = if starts_outside { enters <= leaves } else { !ends_outside };
    hits.then_some(Hit { fraction: enters.max(0.0), normal, stuff: brush.stuff })
}
