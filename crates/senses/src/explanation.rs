//! Why a character does or does not know of something. These tell of what it missed, so they are not for its brain.

use std::fmt;

use cunning_core::ExactValue;
use serde::{Deserialize, Serialize};

use crate::{LastKnown, Sense, Vector, Visibility};

/// One thing that a character sensed or missed. It prints as a sentence, with its times in seconds.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Explanation {
    /// Of a target.
    Sight(SightExplanation),
    /// Of a sound.
    Hearing(HearingExplanation),
}

/// Whether a target is seen, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct SightExplanation {
    /// Its id.
    pub target: u64,
    /// How it stands.
    pub visibility: Visibility,
    /// Seconds for which that has been so. `None` for a target of which the character has no record.
    pub seconds: Option<f64>,
    /// What the character remembers of a target that it does not see.
    pub last_known: Option<LastKnown>,
}

/// Whether a sound was heard, or why not.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct HearingExplanation {
    /// Where it came from.
    pub place: Vector,
    /// What became of it.
    pub audibility: Audibility,
    /// Seconds since it was made.
    pub age: f64,
}

/// What became of a sound.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Audibility {
    /// It was heard and reacted to.
    Heard,
    /// It was heard, but the reaction time has not passed.
    Reacting,
    /// It was heard, but a stronger noise kept the character's attention.
    Masked,
    /// It was out of earshot.
    TooFar {
        /// From the ear.
        distance: f64,
        /// How far it carried for this listener.
        reach: f64,
    },
}

/// How a sentence gives its times.
#[derive(Clone, Copy)]
enum Clock {
    Seconds,
    Ticks { now: u32, per_second: u32 },
}

impl Explanation {
    /// The target that it is about, if it is not about a sound.
    pub fn target(&self) -> Option<u64> {
        if let Explanation::Sight(sight) = self { Some(sight.target) } else { None }
    }

    /// Its sentence with the times in ticks, such as "not seen: behind a wall since tick 410". `now` is the tick of the
    /// last look.
    pub fn at_tick(&self, now: u32, ticks_per_second: u32) -> String {
        self.sentence(Clock::Ticks { now, per_second: ticks_per_second })
    }

    /// Whether this is an earlier one, but for the time that has passed since. A log need not repeat it then.
    pub fn follows_from(&self, earlier: &Explanation, seconds: f64, tolerance: f64) -> bool {
        let has_aged = |now: f64, then: f64| (now - then - seconds).abs() <= tolerance;
        match (self, earlier) {
            (Explanation::Sight(now), Explanation::Sight(then)) => {
                let story = |it: &SightExplanation| {
                    (it.target, it.visibility, it.last_known.map(|last| (last.place, last.sense)))
                };
                let ages = now.last_known.zip(then.last_known).map(|(now, then)| (now.age, then.age));
                let mut times = now.seconds.zip(then.seconds).into_iter().chain(ages);
                story(now) == story(then) && times.all(|(now, then)| has_aged(now, then))
            }
            (Explanation::Hearing(now), Explanation::Hearing(then)) => {
                (now.place, now.audibility) == (then.place, then.audibility) && has_aged(now.age, then.age)
            }
            _ => false,
        }
    }

    fn sentence(&self, clock: Clock) -> String {
        match self {
            Explanation::Sight(sight) => sight.sentence(clock),
            Explanation::Hearing(hearing) => hearing.sentence(clock),
        }
    }
}

impl SightExplanation {
    fn sentence(&self, clock: Clock) -> String {
        let mut sentence = String::from(match self.visibility {
            Visibility::Seen => "seen",
            Visibility::Reacting => "not seen yet: reacting",
            Visibility::Noticing => "not seen yet: awareness building",
            Visibility::Blocked => "not seen: behind a wall",
            Visibility::Hidden => "not seen: hidden",
            Visibility::OutOfView => "not seen: outside the field of view",
            Visibility::OutOfRange => "not seen: out of range",
            Visibility::Absent => "not seen: out of sight",
        });
        sentence.extend(self.seconds.map(|seconds| format!(" {}", clock.since(seconds))));
        if let Some(LastKnown { place, age, sense, .. }) = self.last_known {
            let sensed = match sense {
                Sense::Sight => "seen",
                Sense::Hearing => "heard",
                Sense::Report => "reported",
            };
            sentence += &format!("; last {sensed} at {place} {}", clock.ago(age));
        }
        sentence
    }
}

impl HearingExplanation {
    fn sentence(&self, clock: Clock) -> String {
        let sound = format!("a sound at {} {}", self.place, clock.ago(self.age));
        match self.audibility {
            Audibility::Heard => format!("heard: {sound}"),
            Audibility::Reacting => format!("not heard yet: reacting to {sound}"),
            Audibility::Masked => format!("ignored: {sound} was weaker than an earlier one"),
            Audibility::TooFar { distance, reach } => {
                let [distance, reach] = [distance, reach].map(ExactValue::Number);
                format!("not heard: {sound} was {distance} away, and carried {reach}")
            }
        }
    }
}

impl Clock {
    fn tick(self, age: f64) -> Option<u32> {
        let Clock::Ticks { now, per_second } = self else { return None };
        Some(now.saturating_sub((age * f64::from(per_second)).round() as u32))
    }

    fn since(self, age: f64) -> String {
        self.tick(age).map_or_else(|| format!("for {age:.1} s"), |tick| format!("since tick {tick}"))
    }

    fn ago(self, age: f64) -> String {
        self.tick(age).map_or_else(|| format!("{age:.1} s ago"), |tick| format!("in tick {tick}"))
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.sentence(Clock::Seconds))
    }
}

impl fmt::Display for SightExplanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Explanation::Sight(*self).fmt(f)
    }
}

impl fmt::Display for HearingExplanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Explanation::Hearing(*self).fmt(f)
    }
}
