//! The rules of the game.

use cunning_runtime::Seed;

pub type Place = [f32; 3];

/// In metres.
pub const CORNER: Place = [20.0, 12.0, 0.0];
pub const COINS_TO_WIN: u32 = 3;
const REACH: f32 = 0.5;

/// Each is also a seat's place in `cunning.toml`, and an agent's handle.
pub const THIEF: usize = 0;
pub const GUARD: usize = 1;

#[derive(Clone)]
pub struct World {
    pub seed: Seed,
    pub places: [Place; 2],
    pub coins: u32,
}

pub fn distance(from: Place, to: Place) -> f32 {
    (to[0] - from[0]).hypot(to[1] - from[1])
}

impl World {
    pub fn new(seed: Seed) -> World {
        World { seed, places: [[0.0; 3], CORNER], coins: 0 }
    }

    /// Where the next one lies.
    pub fn coin(&self) -> Place {
        let mut dice = self.seed.derive("coin", self.coins.into()).stream();
        CORNER.map(|side| dice.between(0.0, side))
    }

    /// The corner that is farthest from the guard.
    pub fn hideout(&self) -> Place {
        let guard = self.places[GUARD];
        std::array::from_fn(|axis| if guard[axis] < CORNER[axis] / 2.0 { CORNER[axis] } else { 0.0 })
    }

    pub fn gap(&self) -> f32 {
        distance(self.places[THIEF], self.places[GUARD])
    }

    /// Moves someone by at most so many metres, and says whether he has arrived.
    pub fn move_towards(&mut self, who: usize, goal: Place, metres: f32) -> bool {
        let (from, left) = (self.places[who], distance(self.places[who], goal));
        let share = if left > metres { metres / left } else { 1.0 };
        self.places[who] = std::array::from_fn(|axis| from[axis] + (goal[axis] - from[axis]) * share);
        left <= metres
    }

    /// Ends a frame, and gives the winner if there is one.
    pub fn settle(&mut self) -> Option<usize> {
        if distance(self.places[THIEF], self.coin()) < REACH {
            self.coins += 1;
        }
        if self.gap() < REACH { Some(GUARD) } else { (self.coins >= COINS_TO_WIN).then_some(THIEF) }
    }
}
