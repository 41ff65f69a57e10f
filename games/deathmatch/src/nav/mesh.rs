//! The places where a player can stand, and the ways between them.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

const ROOMY: u8 = 4;
pub const AROUND: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

pub struct Mesh {
    pub spacing: f32,
    pub places: Vec<Place>,
    /// The places over each cell of the grid.
    pub(super) columns: FxHashMap<IVec2, SmallVec<[u32; 3]>>,
}

pub struct Place {
    pub position: Vec3,
    pub links: SmallVec<[Link; 8]>,
    /// Steps to the nearest wall, edge or gate, up to a few.
    pub clearance: u8,
    /// Whether a step from here can be fatal.
    pub perilous: bool,
    /// Whether a step from here can be a fall of any kind.
    pub is_edge: bool,
    pub is_gate: bool,
    /// A mover that must be at its end for anyone to stand here, such as an open door or a raised lift.
    pub needs: Option<usize>,
    /// A mover that is the floor here while it is at rest.
    pub rests_on: Option<usize>,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub to: u32,
    /// About the distance that could be run in the time, and more for risk.
    pub cost: u32,
    pub way: Way,
    /// The mover to touch or shoot first, where the one in the way does not start by itself.
    pub switch: Option<u16>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Walk,
    Drop,
    Jump,
    Teleport,
    Pad,
    /// Up from the bottom of deep water.
    Swim,
    /// Standing on a mover while it travels.
    Ride,
}

impl Mesh {
    /// The mover that must be started for a link from a place.
    pub fn mover_for(&self, from: &Place, link: Link) -> Option<usize> {
        match link.way {
            Way::Ride => from.rests_on,
            _ => self.place(link.to).needs.filter(|&mover| from.needs != Some(mover)),
        }
    }

    pub fn place(&self, index: u32) -> &Place {
        &self.places[index as usize]
    }

    pub(super) fn cell_of(&self, point: Vec3) -> IVec2 {
        (point.xy() / self.spacing).floor().as_ivec2()
    }

    /// The middles of cells lie off the grid that walls are drawn on, so that a box never just touches one.
    pub(super) fn middle_of(&self, cell: IVec2) -> Vec2 {
        (cell.as_vec2() + 0.5) * self.spacing
    }

    /// The place in a point's own cell, if there is one within a height of it.
    pub fn under(&self, point: Vec3, height: f32) -> Option<u32> {
        let column = self.columns.get(&self.cell_of(point))?;
        column.iter().copied().find(|&index| (self.place(index).position.z - point.z).abs() <= height)
    }

    /// The nearest place in the cells within a radius. One that is above the point counts as much further.
    pub fn nearest(&self, point: Vec3, radius: i32) -> Option<u32> {
        let cells = (-radius..=radius).flat_map(|x| (-radius..=radius).map(move |y| IVec2::new(x, y)));
        let columns = cells.filter_map(|offset| self.columns.get(&(self.cell_of(point) + offset)));
        let remoteness = |index: u32| {
            let way = self.place(index).position - point;
            way.xy().length() + (way.z - 18.0).max(0.0) * 8.0 + way.z.abs() * 0.5
        };
        columns
            .flatten()
            .map(|&index| (remoteness(index), index))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|best| best.1)
    }

    /// Also makes the ways along walls and edges dearer, so that routes keep to the middle.
    pub(super) fn measure_clearance(&mut self) {
        for clearance in 1..=ROOMY {
            let is_inside = |place: &Place| {
                let walks =
                    place.links.iter().filter(|link| link.way == Way::Walk).map(|link| self.place(link.to));
                walks.filter(|next| !next.is_gate && next.clearance >= clearance - 1).count() == AROUND.len()
            };
            let inside: Vec<bool> = self.places.iter().map(is_inside).collect();
            self.places
                .iter_mut()
                .zip(inside)
                .filter(|pair| pair.1)
                .for_each(|(place, _)| place.clearance = clearance);
        }
        let toll = |place: &Place| match place {
            Place { perilous: true, .. } => 50,
            Place { rests_on: Some(_), .. } => 20,
            _ => [16, 12, 10][place.clearance.min(2) as usize],
        };
        let tolls: Vec<u32> = self.places.iter().map(toll).collect();
        for link in self.places.iter_mut().flat_map(|place| &mut place.links) {
            link.cost = (link.cost * tolls[link.to as usize] / 10).max(1);
        }
    }
}
