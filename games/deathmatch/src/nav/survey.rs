//! Finds a level's places and the ways between them, by trying each with the rules' own movement.

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::mesh::{AROUND, Link, Mesh, Place, Way};
use crate::level::{Effect, Level, Mover, Stuff, Terrain};
use crate::rules::{Motion, Movement, TICK, ticks};

/// A level with more places than this is tried again on a coarser grid. On the coarsest, the rest is left unmapped.
const MOST_PLACES: usize = 50_000;
const SPACINGS: [f32; 3] = [16.0, 32.0, 64.0];
const DEEPEST_DROP: f32 = 1024.0;
const LONGEST_FLIGHT_SECONDS: f32 = 5.0;
const LONGEST_RIDE_SECONDS: f32 = 20.0;
/// The water above a place is searched for ledges in steps of this height.
const SOUNDING: f32 = 24.0;

impl Mesh {
    pub fn derive(level: &Level, figures: &Movement) -> Mesh {
        let survey = |spacing| {
            survey(Mesh { spacing, places: Vec::new(), columns: FxHashMap::default() }, level, figures)
        };
        let fine = SPACINGS[..2].iter().copied().map(survey).find(|mesh| mesh.places.len() < MOST_PLACES);
        let mut mesh = fine.unwrap_or_else(|| survey(SPACINGS[2]));
        mesh.measure_clearance();
        mesh
    }
}

fn survey(mesh: Mesh, level: &Level, figures: &Movement) -> Mesh {
    let worked = |mover: &Mover| {
        let mut offsets = level.rest_offsets.clone();
        mover.team.iter().for_each(|&member| offsets[member] = level.movers[member].offset_at(u32::MAX));
        offsets
    };
    let worked: Vec<Vec<Vec3>> = level.movers.iter().map(worked).collect();
    let mut survey = Survey { mesh, level, figures, worked: &worked, active: None };
    survey.flood();
    survey.mesh
}

struct Survey<'a> {
    mesh: Mesh,
    level: &'a Level,
    figures: &'a Movement,
    /// For each mover, the offsets of all of them while it is at its end.
    worked: &'a [Vec<Vec3>],
    /// The mover that is taken to be at its end. All others are at rest.
    active: Option<usize>,
}

impl<'a> Survey<'a> {
    fn terrain(&self) -> Terrain<'a> {
        self.active.map_or(self.level.at_rest(), |mover| self.level.with(&self.worked[mover]))
    }

    /// The first of the team of a door or lift that a player would meet on a way, unless it is too slow to wait for.
    fn mover_on(&self, terrain: Terrain<'_>, from: Vec3, to: Vec3) -> Option<usize> {
        let mover = &self.level.movers[terrain.mover_on(from, to)?];
        (!mover.kind.is_a_switch() && mover.travel <= ticks(LONGEST_RIDE_SECONDS)).then_some(mover.team[0])
    }

    fn flood(&mut self) {
        for spawn in &self.level.spawns {
            self.settle(spawn.position);
        }
        let mut index = 0;
        while let Some(place) = self.mesh.places.get(index) {
            let (from, needs) = (place.position, place.needs);
            self.active = needs;
            match self.level.gate_at(from) {
                Some(gate) => self.pass(index, from, gate.effect),
                None => {
                    let top = self.swimmers_reach(from);
                    for side in AROUND.map(IVec2::from) {
                        self.try_side(index, from, side);
                        if let Some(top) = top {
                            self.try_swimming(index, from, top, side);
                        }
                        self.try_door(index, from, side);
                    }
                    self.try_ride(index, from);
                }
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
        let (rest, just_below) = (self.level.at_rest(), position - Vec3::Z * 2.0);
        let is_always_there =
            || rest.mover_on(position, position).is_none() && rest.floor_below(position, 2.0).is_some();
        let needs = self.active.filter(|_| !is_always_there());
        let rests_on = self.mover_on(rest, position, just_below).filter(|_| needs.is_none());
        self.mesh.places.push(Place {
            position,
            links: SmallVec::new(),
            clearance: 0,
            perilous: false,
            is_edge: false,
            is_gate,
            needs,
            rests_on,
        });
        Some(index as u32)
    }

    /// The place that someone who arrives at any point ends up nearest to.
    fn settle(&mut self, feet: Vec3) -> Option<u32> {
        let floor = self.terrain().floor_below(feet, DEEPEST_DROP).filter(|&floor| !self.is_deadly(floor))?;
        [(0, 0)].into_iter().chain(AROUND).find_map(|side| {
            let middle = self.mesh.middle_of(self.mesh.cell_of(floor) + IVec2::from(side));
            self.place_at(self.terrain().floor_below(self.stride(floor, middle)?, self.longest_step())?)
        })
    }

    fn jump_height(&self) -> f32 {
        self.figures.jump * self.figures.jump / 2.0 / self.figures.gravity - 3.0
    }

    fn longest_step(&self) -> f32 {
        2.0 * self.figures.step + self.mesh.spacing
    }

    /// Walks to above a point, up any steps and slopes on the way.
    fn stride(&self, mut from: Vec3, to: Vec2) -> Option<Vec3> {
        for _ in 0..(self.mesh.spacing / 4.0) as usize {
            let raised = self.terrain().shove(from, from + Vec3::Z * self.figures.step).0;
            let (reached, met) = self.terrain().shove(raised, to.extend(raised.z));
            if met.is_none() {
                return Some(reached);
            }
            from = self
                .terrain()
                .floor_below(reached, self.figures.step + 1.0)
                .filter(|floor| floor.z > from.z + 0.5)?;
        }
        None
    }

    fn link(&mut self, index: usize, to: Option<u32>, way: Way, surcharge: f32) {
        let Some(to) = to.filter(|&to| to as usize != index) else { return };
        let across = self.mesh.place(to).position.xy().distance(self.mesh.places[index].position.xy());
        let cost = if way == Way::Teleport { 0.0 } else { across } + surcharge;
        self.mesh.places[index].links.push(Link { to, cost: cost as u32, way, switch: None });
    }

    fn try_side(&mut self, index: usize, from: Vec3, side: IVec2) {
        let (terrain, figures) = (self.terrain(), self.figures);
        let beside = self.mesh.middle_of(self.mesh.cell_of(from) + side);
        let Some(above) = self.stride(from, beside) else {
            // A thin trigger against a wall lies between two cells' middles.
            let wall = terrain.shove(from + Vec3::Z * 0.5, beside.extend(from.z + 0.5)).0;
            if self.level.gate_at(wall).is_some() {
                let to = self.add_place(wall);
                return self.link(index, to, Way::Walk, 0.0);
            }
            let top = terrain.shove(from, from + Vec3::Z * self.jump_height()).0;
            let (over, met) = terrain.shove(top, beside.extend(top.z));
            let ledge = met.is_none().then(|| terrain.floor_below(over, top.z - from.z)).flatten();
            let to = ledge.and_then(|ledge| self.place_at(ledge));
            return self.link(index, to, Way::Jump, 160.0);
        };
        let floor = terrain
            .floor_below(above, self.longest_step())
            .or_else(|| terrain.floor_below(above, DEEPEST_DROP));
        let to = floor.and_then(|floor| self.place_at(floor));
        let depth = floor.map_or(DEEPEST_DROP, |floor| above.z - floor.z);
        if to.is_some() && depth <= self.longest_step() {
            return self.link(index, to, Way::Walk, 0.0);
        }
        self.mesh.places[index].is_edge = true;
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

    /// How high a swimmer gets above a place, with a last jump out of the water. `None` if it is not deep.
    fn swimmers_reach(&self, from: Vec3) -> Option<Vec3> {
        if !self.level.is_deep_at(from) {
            return None;
        }
        let heights = (1..(DEEPEST_DROP / 4.0) as usize).map(|step| from + Vec3::Z * 4.0 * step as f32);
        let surface = heights.take_while(|&feet| self.level.liquid_at(feet).is_some()).last().unwrap_or(from);
        Some(self.terrain().shove(from, surface + Vec3::Z * self.jump_height()).0)
    }

    /// Swims up from the bottom to the highest ledge on one side: the shore, or the mouth of a tunnel.
    fn try_swimming(&mut self, index: usize, from: Vec3, top: Vec3, side: IVec2) {
        let (terrain, beside) = (self.terrain(), self.mesh.middle_of(self.mesh.cell_of(from) + side));
        let soundings = std::iter::successors(Some(top), |&feet| Some(feet - Vec3::Z * SOUNDING));
        let over = (soundings.take_while(|feet| feet.z > from.z + self.figures.step))
            .map(|feet| terrain.shove(feet, beside.extend(feet.z)))
            .find_map(|(reached, met)| met.is_none().then_some(reached));
        let ledge = over.and_then(|over| terrain.floor_below(over, over.z - from.z - self.figures.step));
        let to = ledge.and_then(|ledge| self.place_at(ledge));
        self.link(index, to, Way::Swim, 120.0 + ledge.map_or(0.0, |ledge| ledge.z - from.z) * 1.5);
    }

    /// Tries a side again as if the door on it were open. Whether a bot can open it is settled later.
    fn try_door(&mut self, index: usize, from: Vec3, side: IVec2) {
        let raised = from + Vec3::Z * self.figures.step;
        let beside = self.mesh.middle_of(self.mesh.cell_of(from) + side).extend(raised.z);
        if let Some(door) = self.mover_on(self.terrain(), raised, beside).filter(|_| self.active.is_none()) {
            self.active = Some(door);
            self.try_side(index, from, side);
            self.active = None;
        }
    }

    /// Finds where someone ends up who stands on a lift, or on a hatch, while it makes its journey out or back.
    fn try_ride(&mut self, index: usize, from: Vec3) {
        let Some(number) = self.mover_on(self.terrain(), from, from - Vec3::Z * 2.0) else { return };
        let (mover, before) = (&self.level.movers[number], self.active);
        let journey = mover.offset_at(u32::MAX) - mover.offset_at(0);
        let lift = if journey.xy().length() < 1.0 { journey } else { Vec3::ZERO };
        let is_prompt = mover.wait.is_some_and(|wait| wait <= ticks(LONGEST_RIDE_SECONDS));
        // One with a field stays out for as long as it is stood on.
        let comes_back = before == Some(number) && mover.field.is_none() && lift != Vec3::ZERO;
        if !is_prompt || before.is_some() && !comes_back {
            return;
        }
        let (lift, wait) = if comes_back { (-lift, mover.wait.unwrap_or(0)) } else { (lift, 0) };
        let fixed = self.level.with(&[]);
        if let (carried, None) = fixed.shove(from, from + lift.max(Vec3::ZERO)) {
            self.active = Some(number).filter(|_| !comes_back);
            let to = self
                .terrain()
                .floor_below(carried + Vec3::Z, DEEPEST_DROP)
                .and_then(|floor| self.place_at(floor));
            self.link(index, to, Way::Ride, 100.0 + (mover.travel + wait) as f32 * TICK * self.figures.run);
            self.active = before;
        }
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
            let has_landed = motion.advance(wish, self.figures, self.terrain()).is_some();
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
