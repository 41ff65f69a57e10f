//! Finds each arrow's way along the lines of a grid, by A*: round the boxes, with few bends and crossings.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::diagram::{Item, ItemKind};
use crate::geometry::{GRID, Point, Rect, snap};

/// Past any of these, an arrow takes the direct way, whatever is in it.
const MOST_CELLS: usize = 4 << 20;
const MOST_STEPS: usize = 12_000_000;
const MOST_STEPS_EACH: usize = 500_000;
/// For the good ways of all the legs. A leg that uses up its share of these takes the first way that it finds.
const CAREFUL_STEPS: usize = 3_000_000;

const STEP: u32 = 4;
const SHARED_STEP: u32 = 3;
const BESIDE_A_BOX: u32 = 2;
const BEND: u32 = 20;
const CROSSING: u32 = 16;
const OVERLAP: u32 = 120;

/// Right, down, left and up. The first bit of a heading is its axis.
const HEADINGS: [Point; 4] = [[1, 0], [0, 1], [-1, 0], [0, -1]];
const START: u8 = 4;

/// One stretch of an arrow, from the border of one rectangle to that of another, which may lie round it.
pub struct Leg {
    pub from: Rect,
    pub to: Rect,
    /// The items that it may pass through.
    pub through: Vec<usize>,
    /// Legs with the same number may run together.
    pub bundle: usize,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    /// The innermost item here.
    owner: u16,
    /// For each axis, one more than the bundle that runs along it.
    bundles: [u16; 2],
    /// For each axis, whether a box is in the way, or just beside it.
    is_closed: [bool; 2],
    is_near: [bool; 2],
}

pub struct Router {
    area: Rect,
    columns: usize,
    cells: Vec<Cell>,
    /// For each cell and heading, one more than the least cost so far, and the heading before.
    costs: Vec<u32>,
    earlier: Vec<u8>,
    steps: usize,
    careful_steps_each: usize,
}

/// Along the axes, to the nearest point of a rectangle's border.
pub fn distance([x, y]: Point, rect: Rect) -> i32 {
    let [across, down] = [(rect.x - x).max(x - rect.right()), (rect.y - y).max(y - rect.bottom())];
    if across.max(down) < 0 { -across.max(down) } else { across.max(0) + down.max(0) }
}

impl Router {
    pub fn new(items: &[Item]) -> Router {
        let area =
            items[1..].iter().map(|item| item.rect).reduce(Rect::union).unwrap_or_default().grown(8 * GRID);
        let [columns, rows] = [area.width, area.height].map(|length| (length / GRID + 1) as usize);
        let count = Some(columns * rows).filter(|&count| count <= MOST_CELLS).unwrap_or(0);
        let (cells, costs, earlier) = (vec![Cell::default(); count], vec![0; 4 * count], vec![0; 4 * count]);
        let careful_steps_each = (CAREFUL_STEPS / items.len()).min(MOST_STEPS_EACH);
        let mut router = Router { area, columns, cells, costs, earlier, steps: 0, careful_steps_each };
        let (labels, boxes): (Vec<_>, _) =
            (1..items.len()).partition(|&it| items[it].kind == ItemKind::Transition);
        boxes
            .into_iter()
            .chain(labels)
            .filter(|_| count > 0)
            .for_each(|index| router.paint(index, &items[index]));
        router
    }

    fn paint(&mut self, index: usize, item: &Item) {
        let (rect, around) = (item.rect, item.rect.grown(GRID));
        let solid = if item.kind == ItemKind::Transition { rect.height } else { item.header };
        for y in (around.y..=around.bottom()).step_by(GRID as usize) {
            for x in (around.x..=around.right()).step_by(GRID as usize) {
                let Some(cell) = self.index([x, y]).map(|index| &mut self.cells[index]) else { continue };
                let depth = [(y - rect.y).min(rect.bottom() - y), (x - rect.x).min(rect.right() - x)];
                if depth[0].min(depth[1]) >= 0 {
                    cell.owner = index as u16;
                    cell.is_closed = depth.map(|depth| depth == 0 || y <= rect.y + solid);
                }
                cell.is_near = [0, 1].map(|axis| cell.is_near[axis] || depth[axis].abs() == GRID);
            }
        }
    }

    fn index(&self, [x, y]: Point) -> Option<usize> {
        let (column, row) = (usize::try_from(x - self.area.x).ok()?, usize::try_from(y - self.area.y).ok()?);
        let (column, row) = (column / GRID as usize, row / GRID as usize);
        Some(row * self.columns + column).filter(|&index| column < self.columns && index < self.cells.len())
    }

    fn point(&self, index: usize) -> Point {
        [
            self.area.x + (index % self.columns) as i32 * GRID,
            self.area.y + (index / self.columns) as i32 * GRID,
        ]
    }

    /// The corners of its way.
    pub fn route(&mut self, leg: &Leg) -> Vec<Point> {
        let found = [
            (STEP + 1, self.careful_steps_each),
            (3 * STEP, self.careful_steps_each),
            (2 * OVERLAP, MOST_STEPS_EACH),
        ]
        .into_iter()
        .find_map(|(haste, steps)| self.search(leg, haste, steps));
        let Some(states) = found else { return direct(leg.from, leg.to) };
        for &state in &states[1..states.len() - 1] {
            self.cells[state / 4].bundles[state % 2] = leg.bundle as u16 + 1;
        }
        let bends = states.windows(2).filter(|pair| pair[0] % 4 != pair[1] % 4);
        let bends: Vec<_> = bends.map(|pair| (pair[0] / 4, pair[1] % 2)).collect();
        bends.iter().for_each(|&(cell, axis)| self.cells[cell].bundles[axis] = leg.bundle as u16 + 1);
        let cells = [states[0] / 4].into_iter().chain(bends.iter().map(|bend| bend.0));
        cells.chain([states[states.len() - 1] / 4]).map(|cell| self.point(cell)).collect()
    }

    /// Each state of the way is a cell's number times four, plus the heading that reached it. `haste` is what a step
    /// that is still to go is taken to cost: above `STEP`, ways are found sooner and are a little worse.
    fn search(&mut self, leg: &Leg, haste: u32, steps: usize) -> Option<Vec<usize>> {
        let (mut waiting, mut touched, limit) = (BinaryHeap::new(), Vec::new(), self.steps + steps);
        let mut reach =
            |router: &mut Router, waiting: &mut BinaryHeap<_>, state: usize, cost: u32, earlier: u8| {
                if router.costs[state] == 0 || cost < router.costs[state] {
                    (router.costs[state], router.earlier[state]) = (cost, earlier);
                    let left = (distance(router.point(state / 4), leg.to) / GRID) as u32;
                    waiting.push((Reverse(cost + left * haste), cost, state));
                    touched.push(state);
                }
            };
        for (port, heading) in ports(leg.from) {
            let state = self.index(port)? * 4 + heading;
            reach(self, &mut waiting, state, 2 + 4 * off_centre(port, heading, leg.from), START);
        }
        let mut end = None;
        while let Some((_, cost, state)) = waiting.pop().filter(|_| self.steps < limit.min(MOST_STEPS)) {
            let ([x, y], heading, is_start) =
                (self.point(state / 4), state % 4, self.earlier[state] == START);
            if cost > self.costs[state] {
                continue;
            } else if !is_start && is_port([x, y], heading, leg.to) {
                end = Some(state);
                break;
            }
            // No later way is cheaper than this, so a state is searched from only once.
            (self.costs[state], self.steps) = (1, self.steps + 1);
            for next in
                [heading, (heading + 1) % 4, (heading + 3) % 4].into_iter().take(if is_start { 1 } else { 3 })
            {
                let point = [x + HEADINGS[next][0] * GRID, y + HEADINGS[next][1] * GRID];
                let Some(cell) = self.index(point) else { continue };
                let Some(step) = self.cost(leg, (state / 4, cell), point, next, next != heading) else {
                    continue;
                };
                reach(self, &mut waiting, cell * 4 + next, cost + step, heading as u8);
            }
        }
        let before = |&state: &usize| {
            let ([x, y], [across, down]) = (self.point(state / 4), HEADINGS[state % 4]);
            let earlier = Some(self.earlier[state]).filter(|&earlier| earlier != START)?;
            Some(self.index([x - across * GRID, y - down * GRID])? * 4 + usize::from(earlier))
        };
        let states = end.map(|end| std::iter::successors(Some(end), before).collect::<Vec<_>>());
        touched.into_iter().for_each(|state| self.costs[state] = 0);
        states.map(|states| states.into_iter().rev().collect())
    }

    fn cost(
        &self,
        leg: &Leg,
        (from, to): (usize, usize),
        point: Point,
        heading: usize,
        bends: bool,
    ) -> Option<u32> {
        let (here, cell, axis) = (self.cells[from], self.cells[to], heading % 2);
        let is_anothers = |bundle: u16| bundle != 0 && usize::from(bundle) != leg.bundle + 1;
        if bends && here.is_closed[axis] {
            return None;
        }
        let bend = if bends { BEND + OVERLAP * u32::from(is_anothers(here.bundles[axis])) } else { 0 };
        if is_port(point, heading, leg.to) {
            // A bend needs room before the arrow's head.
            let is_large = leg.to.width.max(leg.to.height) > 30 * GRID;
            return Some(2 * bend + STEP + if is_large { 0 } else { 2 * off_centre(point, heading, leg.to) });
        } else if cell.is_closed[axis] || !leg.through.contains(&usize::from(cell.owner)) {
            return None;
        }
        let along = match cell.bundles[axis] {
            0 => STEP + BESIDE_A_BOX * u32::from(cell.is_near[axis]),
            bundle if is_anothers(bundle) => OVERLAP,
            _ => SHARED_STEP,
        };
        Some(bend + along + CROSSING * u32::from(is_anothers(cell.bundles[1 - axis])))
    }
}

/// The points of a border, but for its corners, each with the heading that leaves it.
fn ports(rect: Rect) -> impl Iterator<Item = (Point, usize)> {
    let inner = |from: i32, to: i32| (from + GRID..to).step_by(GRID as usize);
    let level = inner(rect.x, rect.right()).flat_map(move |x| [([x, rect.bottom()], 1), ([x, rect.y], 3)]);
    level.chain(inner(rect.y, rect.bottom()).flat_map(move |y| [([rect.right(), y], 0), ([rect.x, y], 2)]))
}

/// Whether a point is on a side that lies across the heading, and is no corner.
fn is_port([x, y]: Point, heading: usize, rect: Rect) -> bool {
    match heading % 2 {
        0 => (x == rect.x || x == rect.right()) && rect.y < y && y < rect.bottom(),
        _ => (y == rect.y || y == rect.bottom()) && rect.x < x && x < rect.right(),
    }
}

/// In cells, from the middle of its side.
fn off_centre(point: Point, heading: usize, rect: Rect) -> u32 {
    let axis = 1 - heading % 2;
    point[axis].abs_diff(rect.centre()[axis]) / GRID as u32
}

fn direct(from: Rect, to: Rect) -> Vec<Point> {
    let [start, end] = [from, to].map(|rect| snap(rect.centre()[0].into()));
    let (near, far) = if from.y < to.y { (from.bottom(), to.y) } else { (from.y, to.bottom()) };
    let middle = snap(f64::from(near + far) / 2.0);
    vec![[start, near], [start, middle], [end, middle], [end, far]]
}
