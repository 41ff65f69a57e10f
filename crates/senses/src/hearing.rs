//! Sounds, and the one noise that has a character's attention.

use cunning_core::Problem;
use serde::{Deserialize, Serialize};

use crate::profile::check_number;
use crate::{Audibility, HearingExplanation, Profile, SLACK, Vector, count_down};

/// Something that may be heard.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sound {
    /// Where it seems to come from.
    pub place: Vector,
    /// It carries this many times a listener's [`hearing`](Profile::hearing). Lower it for one that comes through a wall.
    pub loudness: f64,
    /// The target who gives themselves away by it. A thrown stone has none.
    pub source: Option<u64>,
}

/// A sound that was heard.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Noise {
    /// Where it came from.
    pub place: Vector,
    /// As the sound had it.
    pub loudness: f64,
    /// Seconds since then.
    pub age: f64,
}

impl Sound {
    /// One of loudness 1, which gives nobody away.
    pub fn new(place: impl Into<Vector>) -> Sound {
        Sound { place: place.into(), loudness: 1.0, source: None }
    }

    /// Has it carry so many times as far.
    pub fn loudness(self, loudness: f64) -> Sound {
        Sound { loudness, ..self }
    }

    /// Has it give away this target, whose last known place it then becomes.
    pub fn made_by(self, source: u64) -> Sound {
        Sound { source: Some(source), ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Problem> {
        self.place.check(format_args!("the sound's place"))?;
        check_number(format_args!("the sound's loudness"), self.loudness, f64::MAX)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Hearing {
    pub latest: Option<Noise>,
    pub known: Option<Noise>,
    /// Seconds until `known` catches up with `latest`.
    reaction_left: f64,
    /// Of the last sound that it was given, heard or not.
    pub explanation: Option<HearingExplanation>,
}

impl Hearing {
    /// The sound's strength if it is heard: from 0 at the edge of earshot to 1 at the ear.
    pub fn hear(&mut self, profile: &Profile, ear: Vector, sound: Sound) -> Option<f64> {
        let Sound { place, loudness, .. } = sound;
        let (distance, reach) = (ear.distance(place), profile.hearing * loudness);
        let noise = Noise { place, loudness, age: 0.0 };
        // Over the time for which it is kept, a noise loses as much as the whole range of hearing would take from it.
        let salience = |noise: Noise| {
            let staleness = if noise.age > 0.0 { noise.age / profile.noise_memory } else { 0.0 };
            profile.hearing * (noise.loudness - staleness) - ear.distance(noise.place)
        };
        let is_heard = distance <= reach && reach > 0.0;
        let audibility = if !is_heard {
            Audibility::TooFar { distance, reach }
        } else if self.latest.is_some_and(|held| salience(held) > salience(noise)) {
            Audibility::Masked
        } else {
            // Further sounds must not put off a reaction that has begun.
            if self.reaction_left == 0.0 {
                self.reaction_left = profile.reaction;
            }
            self.latest = Some(noise);
            Audibility::Reacting
        };
        self.explanation = Some(HearingExplanation { place, audibility, age: 0.0 });
        self.catch_up();
        is_heard.then(|| 1.0 - distance / reach)
    }

    pub fn age(&mut self, profile: &Profile, seconds: f64) {
        for held in [&mut self.latest, &mut self.known] {
            held.iter_mut().for_each(|noise| noise.age += seconds);
            held.take_if(|noise| noise.age >= profile.noise_memory - SLACK);
        }
        self.explanation.iter_mut().for_each(|explanation| explanation.age += seconds);
        self.explanation.take_if(|explanation| explanation.age >= profile.noise_memory - SLACK);
        self.reaction_left = count_down(self.reaction_left, seconds);
        self.catch_up();
    }

    fn catch_up(&mut self) {
        if self.reaction_left == 0.0 {
            self.known = self.latest;
            if let Some(last) = self.explanation.as_mut().filter(|it| it.audibility == Audibility::Reacting) {
                last.audibility = Audibility::Heard;
            }
        }
    }
}
