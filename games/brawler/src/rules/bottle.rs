use cunning_core::{Stream, Ticks};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::TICK_SECONDS;
use super::figures::Rules;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub enum BottleSize {
    Small,
    Medium,
    Large,
}

/// What anyone can see of the bottle.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Bottle {
    pub size: BottleSize,
    pub position: Vec3,
    pub landed: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct ThrownBottle {
    pub seen: Bottle,
    pub heals: u32,
    from: Vec3,
    to: Vec3,
    flown: Ticks,
}

impl ThrownBottle {
    /// Draws its size, its amount and a spot near the hero.
    pub fn new(from: Vec3, hero: Vec3, rules: &Rules, random: &mut Stream) -> ThrownBottle {
        let bottles = &rules.bottles;
        let kinds = [
            (BottleSize::Small, bottles.small),
            (BottleSize::Medium, bottles.medium),
            (BottleSize::Large, bottles.large),
        ];
        let (size, [least, most]) = kinds[random.below(kinds.len())];
        let heals = least + random.below((most - least + 1) as usize) as u32;
        let mut scatter = || random.between(-bottles.scatter, bottles.scatter);
        let to = rules.stage.onto_floor(Vec3::new(hero.x + scatter(), 0.0, hero.z + scatter() / 2.0));
        ThrownBottle {
            seen: Bottle { size, position: from, landed: false },
            heals,
            from,
            to,
            flown: Ticks::ZERO,
        }
    }

    /// Flies for a tick. Returns true on the tick that it lands.
    pub fn fly(&mut self, rules: &Rules) -> bool {
        if self.seen.landed {
            self.seen.position = rules.stage.onto_floor(self.to);
            return false;
        }
        self.flown += Ticks::ONE;
        let share = (self.flown.0 as f32 / rules.bottles.flight.0 as f32).min(1.0);
        let seconds = rules.bottles.flight.0 as f32 * TICK_SECONDS;
        let arc = rules.bodies.gravity * seconds * seconds / 2.0 * share * (1.0 - share);
        self.seen.position = self.from + (self.to - self.from) * share + Vec3::Y * arc;
        self.seen.landed = share >= 1.0;
        self.seen.landed
    }
}
