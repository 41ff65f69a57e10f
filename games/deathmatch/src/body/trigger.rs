//! The finger on the trigger. It fires in bursts, and lets go a little late.

use cunning_core::Stream;
use serde::{Deserialize, Serialize};

use crate::rules::{Habits, Trigger, ticks};

/// What the eye tells the finger.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Urge {
    /// There is nothing to shoot at.
    Idle,
    Fire(Trigger),
    /// The moment matters, whatever the finger's habits.
    Now(Trigger),
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Finger {
    held: Trigger,
    /// It stays down, or up, until this tick.
    kept_until: u32,
    /// When it would let go with nothing to shoot at, and when it lets go regardless.
    lingers: u32,
    idle_at: u32,
    tires_at: u32,
}

impl Finger {
    pub fn work(&mut self, urge: Urge, tick: u32, habits: &Habits, stream: &mut Stream) -> Trigger {
        let is_down = self.held != Trigger::Released;
        if matches!(urge, Urge::Fire(_) | Urge::Now(Trigger::Primary | Trigger::Secondary)) {
            self.idle_at = tick + self.lingers;
        }
        let next = match urge {
            Urge::Now(trigger) => trigger,
            _ if is_down && tick >= self.kept_until && tick >= self.idle_at.min(self.tires_at) => {
                Trigger::Released
            }
            Urge::Fire(trigger) if is_down || tick >= self.kept_until => trigger,
            _ => self.held,
        };
        match (is_down, next != Trigger::Released) {
            (false, true) => {
                self.kept_until = tick + ticks(habits.trigger_down.draw(stream));
                self.lingers = ticks(habits.trigger_lingers.draw(stream)).max(1);
                self.tires_at = tick + ticks(habits.trigger_tires.draw(stream));
            }
            (true, false) => self.kept_until = tick + ticks(habits.trigger_up.draw(stream)),
            _ => {}
        }
        self.held = next;
        next
    }
}
