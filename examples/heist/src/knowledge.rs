//! What one person can know. It never gives a foe's true place, but only what was seen or heard of him.

use cunning_senses::{Eye, LastKnown, Profile};

use crate::museum::{MUSEUM, Routes, Tile};
use crate::person::{Person, Role};
use crate::vector::{Place, Vector};
use crate::world::{STEP, World, is_clear};

/// Seconds for which the thief steers clear of where a guard was.
const MEMORY: f64 = 3.0;

pub fn landmarks(kind: &str) -> Vec<Place> {
    let marked = match kind {
        "door" => MUSEUM.marked(b'+'),
        "exit" => MUSEUM.marked(b'E'),
        _ => Vec::new(),
    };
    marked.into_iter().map(Vector::place).collect()
}

/// A place a short walk from `near`. `which` is from 0 to 1.
pub fn nook(near: Place, which: f64) -> Place {
    let routes = MUSEUM.routes(near.into(), &vec![0; MUSEUM.tiles().len()], |_, cost| cost > 60);
    let is_nook = |&tile: &Tile| routes.costs[tile].is_some_and(|cost| (30..=60).contains(&cost));
    let nooks: Vec<Tile> = MUSEUM.tiles().filter(is_nook).collect();
    nooks.get((which * nooks.len() as f64) as usize).map_or(near, |&tile| MUSEUM.middle(tile).place())
}

pub struct Knowledge<'a> {
    world: &'a World,
    me: &'a Person,
}

impl World {
    pub fn known_to(&self, who: u64) -> Knowledge<'_> {
        Knowledge { world: self, me: &self.people[who as usize] }
    }
}

impl Knowledge<'_> {
    pub fn position(&self) -> Place {
        self.me.at.place()
    }

    pub fn mood(&self) -> &str {
        &self.me.mood
    }

    pub fn is_on_the_way(&self) -> bool {
        !self.me.route.is_empty()
    }

    pub fn is_watched(&self) -> bool {
        let guard = self.world.guards_profile();
        self.foes_within(0.0).any(|foe| foe.has_in_view(&guard, self.me.at))
    }

    pub fn waypoint(&self, number: usize) -> Place {
        self.me.waypoints[number % self.me.waypoints.len()].place()
    }

    /// One of the jewels that are left, or else the safest exit.
    pub fn prize(&self, number: usize) -> Place {
        let jewels = &self.world.jewels;
        if !jewels.is_empty() {
            return jewels[number % jewels.len()].place();
        }
        let routes = self.routes(None);
        let exits = MUSEUM.marked(b'E').into_iter();
        exits.min_by_key(|&exit| routes.costs[MUSEUM.tile(exit)]).unwrap_or(self.me.at).place()
    }

    /// A place that is safe to reach, far from the foes that he knows of, and out of their sight.
    pub fn cover(&self) -> Place {
        let threat = |at: Vector, foe: &Sighting| {
            let nearness = (12.0 - foe.at.distance(at)).max(0.0);
            nearness * if nearness > 0.0 && MUSEUM.is_clear(foe.at, at) { 30.0 } else { 18.0 }
        };
        let score = |tile, cost| {
            self.foes_within(MEMORY).fold(f64::from(cost), |sum, foe| sum + threat(MUSEUM.middle(tile), &foe))
        };
        MUSEUM.middle(self.routes(None).best(score)).place()
    }

    /// To one tile, or to all.
    pub fn routes(&self, goal: Option<Tile>) -> Routes {
        let extra = if self.me.role == Role::Thief { self.danger() } else { self.crowding() };
        MUSEUM.routes(self.me.at, &extra, |tile, _| Some(tile) == goal)
    }

    /// Guards who run take different ways, and so close in from several sides.
    fn crowding(&self) -> Vec<u32> {
        let mut crowding = vec![0; MUSEUM.tiles().len()];
        let runs_too = |it: &&Person| it.role == Role::Guard && it.is_running && it.name != self.me.name;
        for &at in self.world.people.iter().filter(runs_too).flat_map(|other| &other.route) {
            crowding[MUSEUM.tile(at)] += 12;
        }
        crowding
    }

    fn danger(&self) -> Vec<u32> {
        let (mut danger, guard) = (vec![0; MUSEUM.tiles().len()], self.world.guards_profile());
        for foe in self.foes_within(MEMORY) {
            for tile in MUSEUM.tiles().filter(|&tile| !MUSEUM.is_wall(tile)) {
                let at = MUSEUM.middle(tile);
                let nearness = 3.0 - foe.at.distance(at);
                if nearness > 0.0 && MUSEUM.is_clear(foe.at, at) {
                    danger[tile] += (nearness * 100.0) as u32;
                }
                if foe.has_in_view(&guard, at) {
                    danger[tile] += 60;
                }
            }
        }
        danger
    }

    fn foes_within(&self, seconds: f64) -> impl Iterator<Item = Sighting> {
        let foes = self.me.senses.known().map(|(_, last)| Sighting::new(last, self.world));
        foes.filter(move |foe| self.world.time() - foe.time <= seconds)
    }
}

/// Someone of the other side, as he was when last seen or heard.
struct Sighting {
    at: Vector,
    facing: Vector,
    time: f64,
}

impl Sighting {
    fn new(last: LastKnown, world: &World) -> Sighting {
        let step = f64::from(world.steps) - (last.age / STEP).round();
        Sighting { at: last.place.into(), facing: last.heading.into(), time: step * STEP }
    }

    fn has_in_view(&self, profile: &Profile, place: Vector) -> bool {
        profile.has_in_view(Eye::new(self.at, self.facing), place, is_clear)
    }
}
