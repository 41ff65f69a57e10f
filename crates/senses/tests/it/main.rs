//! The senses, as a game would use them.

mod hearing;
mod input;
mod saving;
mod sight;

use std::time::Duration;

use cunning_senses::*;

const FRAME: Duration = Duration::from_millis(100);
const EYE: Eye = Eye { place: Vector([0.0; 3]), facing: Vector([1.0, 0.0, 0.0]) };
const AHEAD: [f64; 2] = [5.0, 0.0];
const BEHIND: [f64; 2] = [-5.0, 0.0];

/// A character at the origin who looks along x, with a wall across his view at x = 8.
struct Guard {
    profile: Profile,
    senses: Senses,
}

impl Guard {
    /// He sees 10 metres over 90 degrees, and needs no time to react.
    fn new() -> Guard {
        Guard {
            profile: Profile { reaction: 0.0, ..Profile::new([Cone::new(10.0, 90.0)]) },
            senses: Senses::new(),
        }
    }

    fn look(&mut self, frames: usize, targets: &[Target]) {
        for _ in 0..frames {
            self.senses.look(&self.profile, FRAME, EYE, targets.to_vec(), |_, to| to.x() < 8.0).unwrap();
        }
    }

    /// How target 1 stands after some frames at a place.
    fn watch(&mut self, frames: usize, place: impl Into<Vector>) -> Visibility {
        self.look(frames, &[Target::new(1, place)]);
        self.senses.explain(1).visibility
    }

    fn hear(&mut self, sound: Sound) -> bool {
        self.senses.hear(&self.profile, EYE.place, sound).unwrap()
    }

    fn last_known(&self) -> Option<Vector> {
        Some(self.senses.contact(1)?.last_known()?.place)
    }

    fn awareness(&self) -> f64 {
        (self.senses.suspect().map_or(0.0, Contact::awareness) * 100.0).round() / 100.0
    }
}
