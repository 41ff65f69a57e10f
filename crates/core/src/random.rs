use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;
use serde::{Deserialize, Serialize};

/// The one number that all of a match's randomness comes from.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seed(pub u64);

impl Seed {
    /// An unrelated seed for one part of a match, such as `("agent", 7)`, so that what one part draws
    /// never shifts what another gets.
    pub fn derive(self, purpose: &str, index: u64) -> Seed {
        let parts = purpose.bytes().map(u64::from).chain([index]);
        Seed(parts.fold(self.0, |seed, part| Pcg32::seed_from_u64(seed).next_u64() ^ part))
    }

    /// The random numbers that this seed stands for.
    pub fn stream(self) -> Stream {
        Stream(Pcg32::seed_from_u64(self.0))
    }
}

/// Seeded random numbers, the same on every machine.
///
/// The sampling is spelt out here, not taken from `rand`, whose results may change between versions:
/// stored replays depend on every draw.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stream(Pcg32);

impl Stream {
    /// A number from 0 up to, but not including, 1.
    #[inline]
    pub fn unit(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// True with the given probability.
    #[inline]
    pub fn chance(&mut self, probability: f64) -> bool {
        self.unit() < probability
    }

    /// A whole number below `bound`, or 0 when `bound` is 0.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.0.next_u64()) * bound as u128) >> 64) as usize
    }

    /// A number from `low` up to `high`.
    #[inline]
    pub fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.unit() as f32
    }

    /// One of the items, each as likely as any other.
    pub fn pick<'a, T>(&mut self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.below(items.len()))
    }
}
