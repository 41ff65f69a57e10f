//! The places where a player can stand, and the ways between them, found by trying each with the rules' own movement.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::level::{Effect, Level, Stuff};
use crate::rules::{Motion, Movement, ticks};

/// A level with more places than this is tried again on a coarser grid. On the coarsest, the rest is left unmapped.
const MOST_PLACES: usize = 50_000;
const SPACINGS: [f32; 3] = [16.0, 32.0, 64.0];
const DEEPEST_DROP: f32 = 1024.0;
const LONGEST_FLIGHT_SECONDS: f32 = 5.0;
const ROOMY: u8 = 4;
const AROUND: [(i32, i32); 8] = [(1, 0), (0, 1), (-1, 0), (0, -1), (1, 1), (-1, 1), (-1, -1), (1, -1)];

pub struct Mesh {
    pub spacing: f32,
    pub places: Vec<Place>,
    /// The places over each cell of the grid.
    columns: FxHashMap<IVec2, SmallVec<[u32; 3]>>,
}

pub struct Place {
    pub position: Vec3,
    pub links: SmallVec<[Link; 8]>,
    /// Steps to the nearest wall, edge or gate, up to a few.
    pub clearance: u8,
    /// Whether a step from here can be fatal.
    pub perilous: bool,
    pub is_gate: bool,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub to: u32,
    /// About the distance that could be run in the time, and more for risk.
    pub cost: u32,
    pub way: Way,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Way {
    Walk,
    Drop,
    Jump,
    Teleport,
    Pad,
}

impl Mesh {
    pub fn derive(level: &Level, figures: &Movement) -> Mesh {
        let survey = |spacing| {
            let mesh = Mesh { spacing, places: Vec::new(), columns: FxHashMap::default() };
            let mut survey = Survey { mesh, level, figures };
            survey.flood();
            survey.mesh
        };
        let fine = SPACINGS[..2].iter().copied().map(survey).find(|mesh| mesh.places.len() < MOST_PLACES);
        let mut mesh = fine.unwrap_or_else(|| survey(SPACINGS[2]));
        mesh.measure_clearance();
        mesh
    }

    pub fn place(&self, index: u32) -> &Place {
        &self.places[index as usize]
    }

    fn cell_of(&self, point: Vec3) -> IVec2 {
        (point.xy() / self.spacing).floor().as_ivec2()
    }

    /// The middles of cells lie off the grid that walls are drawn on, so that a box never just touches one.
    fn middle_of(&self, cell: IVec2) -> Vec2 {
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
    fn measure_clearance(&mut self) {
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
        let toll =
            |place: &Place| if place.perilous { 50 } else { [16, 12, 10][place.clearance.min(2) as usize] };
        let tolls: Vec<u32> = self.places.iter().map(toll).collect();
        for link in self.places.iter_mut().flat_map(|place| &mut place.links) {
            link.cost = (link.cost * tolls[link.to as usize] / 10).max(1);
        }
    }
}

struct Survey<'a> {
    mesh: Mesh,
    level: &'a Level,
    figures: &'a Movement,
}

impl Survey<'_> {
    fn flood(&mut self) {
        for spawn in &self.level.spawns {
            self.settle(spawn.position);
        }
        let mut index = 0;
        while let Some(place) = self.mesh.places.get(index) {
            let from = place.position;
            match self.level.gate_at(from) {
                Some(gate) => self.pass(index, from, gate.effect),
                None => AROUND.into_iter().for_each(|side| self.try_side(index, from, side.into())),
            }
            index += 1;
        }
    }

    fn is_deadly(&self, feet: Vec3) -> bool {
        matches!(self.level.liquid_at(feet), Some(Stuff::Lava | Stuff::Slime))
    }

    /// The place at the middle of a cell, which is made if it is new.
    fn place_at(&mut self, position: Vec3) -> Option<u32> {
        self.mesh.under(position, self.figures.step).or_else(|| {
            let index = self.add_place(position)?;
            self.mesh.columns.entry(self.mesh.cell_of(position)).or_default().push(index);
            Some(index)
        })
    }

    fn add_place(&mut self, position: Vec3) -> Option<u32> {
        let index = self.mesh.places.len();
        if index == MOST_PLACES || self.is_deadly(position) {
            return None;
        }
        let is_gate = self.level.gate_at(position).is_some();
        self.mesh.places.push(Place {
            position,
            links: SmallVec::new(),
            clearance: 0,
            perilous: false,
            is_gate,
        });
        Some(index as u32)
    }

    /// The place that someone who arrives at any point ends up nearest to.
    fn settle(&mut self, feet: Vec3) -> Option<u32> {
        let floor = self.level.floor_below(feet, DEEPEST_DROP).filter(|&floor| !self.is_deadly(floor))?;
        [(0, 0)].into_iter().chain(AROUND).find_map(|side| {
            let middle = self.mesh.middle_of(self.mesh.cell_of(floor) + IVec2::from(side));
            self.place_at(self.level.floor_below(self.stride(floor, middle)?, self.longest_step())?)
        })
    }

    fn longest_step(&self) -> f32 {
        2.0 * self.figures.step + self.mesh.spacing
    }

    /// Walks to above a point, up any steps and slopes on the way.
    fn stride(&self, mut from: Vec3, to: Vec2) -> Option<Vec3> {
        for _ in 0..(self.mesh.spacing / 4.0) as usize {
            let raised = self.level.shove(from, from + Vec3::Z * self.figures.step).0;
            let (reached, met) = self.level.shove(raised, to.extend(raised.z));
            if met.is_none() {
                return Some(reached);
            }
            from = self
                .level
                .floor_below(reached, self.figures.step + 1.0)
                .filter(|floor| floor.z > from.z + 0.5)?;
        }
        None
    }

    fn link(&mut self, index: usize, to: Option<u32>, way: Way, surcharge: f32) {
        let Some(to) = to.filter(|&to| to as usize != index) else { return };
        let across = self.mesh.place(to).position.xy().distance(self.mesh.places[index].position.xy());
        let cost = if way == Way::Teleport { 0.0 } else { across } + surcharge;
        self.mesh.places[index].links.push(Link { to, cost: cost as u32, way });
    }

    fn try_side(&mut self, index: usize, from: Vec3, side: IVec2) {
        let (level, figures) = (self.level, self.figures);
        let beside = self.mesh.middle_of(self.mesh.cell_of(from) + side);
        let Some(above) = self.stride(from, beside) else {
            // A thin trigger against a wall lies between two cells' middles.
            let wall = level.shove(from + Vec3::Z * 0.5, beside.extend(from.z + 0.5)).0;
            if level.gate_at(wall).is_some() {
                let to = self.add_place(wall);
                return self.link(index, to, Way::Walk, 0.0);
            }
            let top = level
                .shove(from, from + Vec3::Z * (figures.jump * figures.jump / 2.0 / figures.gravity - 3.0))
                .0;
            let (over, met) = level.shove(top, beside.extend(top.z));
            let ledge = met.is_none().then(|| level.floor_below(over, top.z - from.z)).flatten();
            let to = ledge.and_then(|ledge| self.place_at(ledge));
            return self.link(index, to, Way::Jump, 160.0);
        };
        let floor =
            level.floor_below(above, self.longest_step()).or_else(|| level.floor_below(above, DEEPEST_DROP));
        let to = floor.and_then(|floor| self.place_at(floor));
        let depth = floor.map_or(DEEPEST_DROP, |floor| above.z - floor.z);
        if to.is_some() && depth <= self.longest_step() {
            return self.link(index, to, Way::Walk, 0.0);
        }
        self.mesh.places[index].perilous |= to.is_none();
        self.link(index, to, Way::Drop, 60.0 + depth * 0.7);

        // From a standing start, so that it needs no run-up.
        let leap = Motion { position: from, velocity: Vec3::Z * figures.jump, grounded: false };
        let landing = self
            .fly(leap, side.as_vec2().normalize())
            .filter(|landing| landing.z > from.z - depth + 48.0 || to.is_none());
        let to = landing.and_then(|landing| self.settle(landing));
        self.link(index, to, Way::Jump, 240.0);
    }

    fn pass(&mut self, index: usize, from: Vec3, effect: Effect) {
        let mut motion = Motion { position: from, ..Motion::default() };
        motion.pass(effect, self.figures);
        if let Effect::Teleport(spot) = effect {
            let to = self.settle(spot.position);
            return self.link(index, to, Way::Teleport, 80.0);
        }
        // A push straight up leads somewhere only by steering.
        let steering = AROUND[..4].iter().filter(|_| matches!(effect, Effect::Push(_)));
        for &side in [(0, 0)].iter().chain(steering) {
            let to = self.fly(motion, IVec2::from(side).as_vec2()).and_then(|landing| self.settle(landing));
            self.link(index, to, Way::Pad, 120.0);
        }
    }

    fn fly(&self, mut motion: Motion, wish: Vec2) -> Option<Vec3> {
        for _ in 0..ticks(LONGEST_FLIGHT_SECONDS) {
            let has_landed = motion.advance(wish, self.figures, self.level).is_some();
            match self.level.gate_at(motion.position).map(|gate| gate.effect) {
                _ if motion.position.z < self.level.low.z => return None,
                Some(Effect::Teleport(spot)) => return Some(spot.position),
                Some(effect) => motion.pass(effect, self.figures),
                None if has_landed => return Some(motion.position),
                None => {}
            }
        }
        None
    }
}
