//! The rules of one night. The thief wins if he takes every jewel and reaches an exit; a guard's touch ends that.

use crate::museum::MUSEUM;
use crate::person::{CAST, Person, Role, Sighting};
use crate::rules::Rules;
use crate::vector::{Place, Vector};

/// Seconds of game time.
pub const STEP: f64 = 1.0 / 30.0;
pub const STEP_TIME: std::time::Duration = std::time::Duration::from_nanos((STEP * 1e9) as u64);
pub const THIEF: usize = 0;
/// A guard notices someone who is this near, even behind him.
const ELBOW_ROOM: f64 = 1.2;
/// Steps between the noises of running feet.
const FOOTFALL: u32 = 20;

#[derive(Clone, Copy, PartialEq)]
pub enum Outcome {
    Escaped,
    CaughtBy(&'static str),
    Dawn,
}

/// What the world has to tell the brains, or to ask of them.
#[derive(Clone)]
pub enum News {
    /// Who hears it, and where it is.
    Noise(u64, Place),
    Bark(u64),
    Milestone(String),
}

#[derive(Clone)]
pub struct World {
    pub rules: Rules,
    pub steps: u32,
    pub people: Vec<Person>,
    /// Those that are still in their cases.
    pub jewels: Vec<Vector>,
    /// Seconds that the thief has spent on the case that he is at.
    pub cracked: f64,
    pub alarm_until: f64,
    pub alarms: u32,
    /// The latest noise, and its time.
    pub noise: Option<(Vector, f64)>,
    pub outcome: Option<Outcome>,
    /// The night stands still for a step after its outcome, in which that is drawn.
    pub is_done: bool,
    pub news: Vec<News>,
}

impl World {
    pub fn new(rules: Rules) -> World {
        let (steps, cracked, alarm_until, alarms, noise, outcome, is_done, news) = Default::default();
        let (people, jewels) = (CAST.map(Person::new).into(), MUSEUM.marked(b'*'));
        World { rules, steps, people, jewels, cracked, alarm_until, alarms, noise, outcome, is_done, news }
    }

    pub fn time(&self) -> f64 {
        f64::from(self.steps) * STEP
    }

    pub fn is_alarm_on(&self) -> bool {
        self.time() < self.alarm_until
    }

    pub fn guards_sight(&self) -> f64 {
        if self.is_alarm_on() { self.rules.alarm_sight } else { self.rules.guard.sight }
    }

    /// Whether a guard who stands at `eye` would see someone at `place`.
    pub fn is_in_view(&self, eye: Vector, facing: Vector, place: Vector) -> bool {
        let distance = eye.distance(place);
        let is_ahead = || facing.dot(place - eye) >= distance * (self.rules.angle / 2.0).cos();
        distance <= self.guards_sight()
            && (is_ahead() || distance < ELBOW_ROOM)
            && MUSEUM.is_clear(eye, place)
    }

    /// Plays one step, and returns what has happened since the last.
    pub fn advance(&mut self) -> Vec<News> {
        if self.outcome.is_some() {
            self.is_done = true;
            return Vec::new();
        }
        self.steps += 1;
        for person in &mut self.people {
            let can = if person.role == Role::Thief { &self.rules.thief } else { &self.rules.guard };
            person.advance(STEP * if person.is_running { can.run } else { can.walk });
        }
        self.look();
        let thief = &self.people[THIEF];
        if thief.is_running && !thief.route.is_empty() && self.steps.is_multiple_of(FOOTFALL) {
            self.make_noise(false);
        }
        self.crack();
        self.outcome = self.judge();
        self.news.extend(self.outcome.map(|outcome| News::Milestone(outcome.to_string())));
        std::mem::take(&mut self.news)
    }

    fn look(&mut self) {
        let time = self.time();
        let sighting = |person: &Person| Sighting { at: person.at, facing: person.facing, time };
        let (thief, can) = (sighting(&self.people[THIEF]), self.rules.thief.clone());
        for who in 0..self.people.len() {
            if self.people[who].role != Role::Guard {
                continue;
            }
            let guard = sighting(&self.people[who]);
            if self.is_in_view(guard.at, guard.facing, thief.at) {
                self.people[who].foes.insert(THIEF, thief);
            }
            let distance = thief.at.distance(guard.at);
            if distance <= can.hearing || (distance <= can.sight && MUSEUM.is_clear(guard.at, thief.at)) {
                self.people[THIEF].foes.insert(who, guard);
            }
        }
    }

    /// The captain's panel tells him of a broken case, wherever that is.
    fn make_noise(&mut self, is_a_case: bool) {
        let at = self.people[THIEF].at;
        self.noise = Some((at, self.time()));
        for (hearer, person) in (0..).zip(&self.people) {
            let is_near = person.role == Role::Guard && person.at.distance(at) <= self.rules.guard.hearing;
            if is_near || (is_a_case && person.role == Role::Captain) {
                self.news.push(News::Noise(hearer, at.place()));
            }
        }
    }

    fn crack(&mut self) {
        let case = self.jewels.iter().position(|jewel| jewel.distance(self.people[THIEF].at) < 0.5);
        self.cracked = if case.is_some() { self.cracked + STEP } else { 0.0 };
        if let Some(case) = case.filter(|_| self.cracked >= self.rules.cracking) {
            self.jewels.remove(case);
            self.make_noise(true);
            self.news.push(News::Milestone("a jewel is stolen".into()));
        }
    }

    fn judge(&self) -> Option<Outcome> {
        let thief = self.people[THIEF].at;
        let holds = |it: &&Person| it.role == Role::Guard && it.at.distance(thief) <= self.rules.reach;
        if self.jewels.is_empty() && MUSEUM.marked(b'E').iter().any(|exit| exit.distance(thief) < 0.5) {
            Some(Outcome::Escaped)
        } else if let Some(guard) = self.people.iter().find(holds) {
            Some(Outcome::CaughtBy(guard.name))
        } else {
            (self.time() >= self.rules.night).then_some(Outcome::Dawn)
        }
    }
}

impl std::fmt::Display for Outcome {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Outcome::Escaped => write!(f, "the thief escapes"),
            Outcome::CaughtBy(guard) => write!(f, "{guard} catches the thief"),
            Outcome::Dawn => write!(f, "dawn breaks with the thief inside"),
        }
    }
}
