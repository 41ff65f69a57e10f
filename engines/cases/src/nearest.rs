//! Exact nearest-neighbour search. Points are packed eight to a block, one vector for each feature; many of them
//! also get a tree of boxes, eight to a branch.

use wide::f32x8;

const LANES: usize = 8;
const LEAF_POINTS: usize = 32;
/// Below this many points, scanning them all is quicker than a tree.
const WORTH_A_TREE: usize = 256;
const NOBODY: u32 = u32::MAX;

/// A case's place in its base, and its weighted situation.
pub(crate) type Point = (u32, Vec<f32>);

#[derive(Clone, Debug, Default)]
pub(crate) struct NearestIndex {
    width: usize,
    /// `width` vectors for each block. An empty lane is infinitely far away.
    blocks: Vec<f32x8>,
    owners: Vec<u32>,
    branches: Vec<[Child; LANES]>,
    /// For each branch and feature, its children's lowest and highest values.
    boxes: Vec<[f32x8; 2]>,
    root: Child,
    /// The lanes from here on were added after the tree was built.
    loose_from: usize,
}

#[derive(Clone, Copy, Debug)]
enum Child {
    Blocks(u32, u32),
    Branch(u32),
}

impl Default for Child {
    fn default() -> Child {
        Child::Blocks(0, 0)
    }
}

struct Search<'a, F> {
    query: &'a [f32],
    /// Whether the first owner wins a tie with the second.
    prefers: F,
    owner: u32,
    distance: f32,
}

impl NearestIndex {
    pub fn new(width: usize, mut points: Vec<Point>) -> NearestIndex {
        let mut nearest = NearestIndex { width, ..NearestIndex::default() };
        nearest.root =
            if points.len() < WORTH_A_TREE { nearest.leaf(&points) } else { nearest.tree(&mut points) };
        nearest.loose_from = nearest.owners.len();
        nearest
    }

    /// Whether so many points lie outside the tree that a new index would pay.
    pub fn is_untidy(&self) -> bool {
        self.owners.len() - self.loose_from > WORTH_A_TREE.max(self.loose_from / 32)
    }

    pub fn push(&mut self, (owner, point): &Point) {
        let lane = self.owners.len() % LANES;
        if lane == 0 {
            self.blocks.resize(self.blocks.len() + self.width, f32x8::splat(f32::INFINITY));
        }
        let block = self.blocks.len() - self.width;
        for (column, &value) in self.blocks[block..].iter_mut().zip(point) {
            column.as_mut_array()[lane] = value;
        }
        self.owners.push(*owner);
    }

    pub fn remove(&mut self, owner: u32) {
        if let Some(at) = self.owners.iter().rposition(|&other| other == owner) {
            self.owners[at] = NOBODY;
            self.blocks[at / LANES * self.width].as_mut_array()[at % LANES] = f32::INFINITY;
        }
    }

    fn leaf(&mut self, points: &[Point]) -> Child {
        let first = self.owners.len() / LANES;
        points.iter().for_each(|point| self.push(point));
        self.owners.resize(self.owners.len().next_multiple_of(LANES), NOBODY);
        Child::Blocks(first as u32, (self.owners.len() / LANES) as u32)
    }

    fn tree(&mut self, points: &mut [Point]) -> Child {
        if points.len() <= LEAF_POINTS {
            return self.leaf(points);
        }
        let mut parts = vec![points];
        for _ in 0..LANES.ilog2() {
            parts = parts.into_iter().flat_map(|part| halve(part, self.width)).collect();
        }
        parts.retain(|part| !part.is_empty());
        let branch = self.branches.len();
        self.branches.push([Child::default(); LANES]);
        self.boxes.resize(self.boxes.len() + self.width, [f32x8::splat(f32::INFINITY); 2]);
        for (lane, part) in parts.into_iter().enumerate() {
            for feature in 0..self.width {
                let [low, high] = &mut self.boxes[branch * self.width + feature];
                (low.as_mut_array()[lane], high.as_mut_array()[lane]) = extent(part, feature);
            }
            self.branches[branch][lane] = self.tree(part);
        }
        Child::Branch(branch as u32)
    }

    /// The nearest point's owner, and its distance.
    pub fn nearest(&self, query: &[f32], prefers: impl Fn(u32, u32) -> bool) -> Option<(u32, f32)> {
        let mut search = Search { query, prefers, owner: NOBODY, distance: f32::MAX };
        self.visit(self.root, &mut search);
        self.scan(self.loose_from / LANES, self.owners.len().div_ceil(LANES), &mut search);
        (search.owner != NOBODY).then_some((search.owner, search.distance))
    }

    fn visit(&self, child: Child, search: &mut Search<'_, impl Fn(u32, u32) -> bool>) {
        let branch = match child {
            Child::Blocks(first, end) => return self.scan(first as usize, end as usize, search),
            Child::Branch(branch) => branch as usize,
        };
        // Summed in the same order as a distance, so that rounding never lifts a bound above one.
        let mut bounds = f32x8::ZERO;
        for (&[low, high], &value) in self.boxes[branch * self.width..].iter().zip(search.query) {
            let value = f32x8::splat(value);
            bounds += (low - value).fast_max(value - high).fast_max(f32x8::ZERO);
        }
        let mut order: [u64; LANES] = std::array::from_fn(|lane| {
            u64::from(bounds.as_array()[lane].abs().to_bits()) << 32 | lane as u64
        });
        order.sort_unstable();
        for lane in order.map(|key| key as usize % LANES) {
            if bounds.as_array()[lane] > search.distance {
                break;
            }
            self.visit(self.branches[branch][lane], search);
        }
    }

    fn scan(&self, first: usize, end: usize, search: &mut Search<'_, impl Fn(u32, u32) -> bool>) {
        for block in first..end {
            let mut distances = f32x8::ZERO;
            for (&column, &value) in self.blocks[block * self.width..].iter().zip(search.query) {
                distances += (column - f32x8::splat(value)).abs();
            }
            let mut rivals = distances.simd_le(f32x8::splat(search.distance)).to_bitmask();
            while rivals != 0 {
                let lane = rivals.trailing_zeros() as usize;
                rivals &= rivals - 1;
                let (owner, distance) = (self.owners[block * LANES + lane], distances.as_array()[lane]);
                if distance < search.distance
                    || distance == search.distance && (search.prefers)(owner, search.owner)
                {
                    (search.owner, search.distance) = (owner, distance);
                }
            }
        }
    }
}

fn extent(points: &[Point], feature: usize) -> (f32, f32) {
    let values = points.iter().map(|point| point.1[feature]);
    values.fold((f32::MAX, f32::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

/// Splits along the widest feature, so that the first half fills whole leaves.
fn halve(points: &mut [Point], width: usize) -> [&mut [Point]; 2] {
    if points.len() <= LEAF_POINTS {
        return [points, &mut []];
    }
    let spread = |feature| (feature, extent(points, feature));
    let widest = (0..width).map(spread).max_by(|(_, a), (_, b)| (a.1 - a.0).total_cmp(&(b.1 - b.0)));
    let feature = widest.map_or(0, |widest| widest.0);
    let middle = points.len().div_ceil(LEAF_POINTS) / 2 * LEAF_POINTS;
    points.select_nth_unstable_by(middle, |a, b| a.1[feature].total_cmp(&b.1[feature]));
    points.split_at_mut(middle).into()
}
