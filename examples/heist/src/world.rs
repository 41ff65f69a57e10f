//! The rules of one night. The thief wins if he takes every jewel and reaches an exit; a guard's touch ends that.

use cunning_senses::{Cone, Eye, Profile, Sound, Target};

use crate::museum::MUSEUM;
use crate::person::{CAST, Person, Role};
use crate::rules::{Abilities, Rules};
use crate::vector::{Place, Vector};

/// Seconds of game time.
pub const STEP: f64 = 1.0 / 30.0;
pub const STEP_TIME: std::time::Duration = std::time::Duration::from_nanos((STEP * 1e9) as u64);
pub const THIEF: usize = 0;
/// A guard notices someone who is this near, even behind him.
const ELBOW_ROOM: f64 = 1.2;
/// Steps between the noises of running feet.
const FOOTFALL: u32 = 20;
const CHECKED: &str = "the rules were checked when they were read";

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

/// The line-of-sight test that the senses are given.
pub fn is_clear(from: cunning_senses::Vector, to: cunning_senses::Vector) -> bool {
    MUSEUM.is_clear(from.into(), to.into())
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

    /// He needs no time to react here, since his chart has a doubt that depends on his skill and on the alarm.
    pub fn guards_profile(&self) -> Profile {
        let cones = [
            Cone::new(self.guards_sight(), self.rules.angle),
            Cone::new(ELBOW_ROOM.min(self.guards_sight()), 360.0),
        ];
        Profile {
            hearing: self.rules.guard.hearing,
            reaction: 0.0,
            memory: f64::INFINITY,
            ..Profile::new(cones)
        }
    }

    fn thiefs_profile(&self) -> Profile {
        let Abilities { sight, hearing, .. } = self.rules.thief;
        let cones = [Cone::new(sight, 360.0), Cone::new(hearing, 360.0).through_walls()];
        Profile { reaction: 0.0, memory: f64::INFINITY, ..Profile::new(cones) }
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
        for (role, foes, profile) in [
            (Role::Guard, Role::Thief, self.guards_profile()),
            (Role::Thief, Role::Guard, self.thiefs_profile()),
        ] {
            let foes = (0..).zip(&self.people).filter(|(_, person)| person.role == foes);
            let targets: Vec<_> =
                foes.map(|(who, foe)| Target::new(who, foe.at).heading(foe.facing)).collect();
            for Person { senses, at, facing, .. } in
                self.people.iter_mut().filter(|person| person.role == role)
            {
                let eye = Eye::new(*at, *facing);
                senses.look(&profile, STEP_TIME, eye, targets.iter().copied(), is_clear).expect(CHECKED);
            }
        }
    }

    /// The captain's panel tells him of a broken case, wherever that is.
    fn make_noise(&mut self, is_a_case: bool) {
        let (at, guard) = (self.people[THIEF].at, self.guards_profile());
        self.noise = Some((at, self.time()));
        for (hearer, person) in (0..).zip(&mut self.people) {
            let hears = person.role == Role::Guard
                && person.senses.hear(&guard, person.at, Sound::new(at)).expect(CHECKED);
            if hears || (is_a_case && person.role == Role::Captain) {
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
