//! One body, and what it remembers.

use cunning_senses::Senses;

use crate::museum::MUSEUM;
use crate::vector::Vector;

/// The cosine and sine of the most that anyone turns in a step.
const TURN: Vector = Vector::new(40.0 / 41.0, 9.0 / 41.0);

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Thief,
    Guard,
    Captain,
    Radio,
}

/// Each has a name, a role and a mark in the floor plan. An index into this is the agent's handle.
pub const CAST: [(&str, Role, u8); 7] = [
    ("thief", Role::Thief, b'T'),
    ("ada", Role::Guard, b'a'),
    ("bob", Role::Guard, b'b'),
    ("cy", Role::Guard, b'c'),
    ("dot", Role::Guard, b'd'),
    ("radio", Role::Radio, b'R'),
    ("captain", Role::Captain, b'C'),
];

#[derive(Clone)]
pub struct Person {
    pub name: &'static str,
    pub role: Role,
    pub waypoints: Vec<Vector>,
    pub at: Vector,
    pub facing: Vector,
    /// The direction that he is turning to.
    pub gaze: Vector,
    /// The places that he has yet to pass, with the next one last.
    pub route: Vec<Vector>,
    /// The id of the action that set him on that route.
    pub walk: u64,
    pub is_running: bool,
    pub senses: Senses,
    pub mood: String,
    /// What he said last, and when.
    pub speech: Option<(String, f64)>,
}

impl Person {
    pub fn new((name, role, mark): (&'static str, Role, u8)) -> Person {
        let waypoints = MUSEUM.marked(mark);
        let (route, walk, is_running, senses, mood, speech) = Default::default();
        let (at, facing) = (waypoints[waypoints.len() - 1], Vector::new(0.0, -1.0));
        Person {
            name,
            role,
            waypoints,
            at,
            facing,
            gaze: facing,
            route,
            walk,
            is_running,
            senses,
            mood,
            speech,
        }
    }

    pub fn look_at(&mut self, place: Vector) {
        let distance = place.distance(self.at);
        if distance > 1e-6 && distance.is_finite() {
            self.gaze = (place - self.at) * (1.0 / distance);
        }
    }

    /// Goes so many metres along his route, and turns a little.
    pub fn advance(&mut self, mut metres: f64) {
        while let Some(&next) = self.route.last() {
            self.look_at(next);
            let distance = self.at.distance(next);
            if distance > metres {
                self.at = self.at + self.gaze * metres;
                break;
            }
            (self.at, metres) = (next, metres - distance);
            self.route.pop();
        }
        self.facing = if self.facing.dot(self.gaze) >= TURN.x {
            self.gaze
        } else {
            let side = if self.facing.left().dot(self.gaze) < 0.0 { -1.0 } else { 1.0 };
            self.facing.turned(Vector::new(TURN.x, TURN.y * side))
        };
    }
}
