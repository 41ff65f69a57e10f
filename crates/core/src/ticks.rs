use std::fmt;
use std::ops::{Add, AddAssign, Sub};

use serde::{Deserialize, Serialize};

/// A count of a game's fixed steps: a duration, or a moment counted from the start of a match.
/// Arithmetic saturates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "core.ts"))]
#[serde(transparent)]
pub struct Ticks(pub u32);

impl Ticks {
    /// No time at all, or the start of a match.
    pub const ZERO: Ticks = Ticks(0);
    /// A single step.
    pub const ONE: Ticks = Ticks(1);

    /// This many ticks as game time.
    pub fn seconds(self, ticks_per_second: u32) -> f64 {
        f64::from(self.0) / f64::from(ticks_per_second)
    }
}

impl Add for Ticks {
    type Output = Ticks;

    #[inline]
    fn add(self, other: Ticks) -> Ticks {
        Ticks(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Ticks {
    #[inline]
    fn add_assign(&mut self, other: Ticks) {
        *self = *self + other;
    }
}

impl Sub for Ticks {
    type Output = Ticks;

    #[inline]
    fn sub(self, other: Ticks) -> Ticks {
        Ticks(self.0.saturating_sub(other.0))
    }
}

impl fmt::Display for Ticks {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
