use std::fmt;

use cunning_core::{ExactValue, Problem};
use serde::{Deserialize, Serialize};

/// Brains hold places in 32 bits, and a square of this is still finite in 64.
const LARGEST: f64 = f32::MAX as f64;

/// A place or a direction, in the game's own units. It is made from an array of two numbers or three; with two, the
/// third is 0. No axis is taken to be up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Vector(pub [f64; 3]);

impl Vector {
    /// Its first part.
    #[inline]
    pub fn x(self) -> f64 {
        self.0[0]
    }

    /// Its second part.
    #[inline]
    pub fn y(self) -> f64 {
        self.0[1]
    }

    /// Its third part.
    #[inline]
    pub fn z(self) -> f64 {
        self.0[2]
    }

    /// As brains and most game engines hold it.
    #[inline]
    pub fn to_f32(self) -> [f32; 3] {
        self.0.map(|part| part as f32)
    }

    /// The length of the straight line to another place.
    #[inline]
    pub fn distance(self, other: Vector) -> f64 {
        self.to(other).length()
    }

    #[inline]
    pub(crate) fn to(self, other: Vector) -> Vector {
        Vector([other.x() - self.x(), other.y() - self.y(), other.z() - self.z()])
    }

    #[inline]
    pub(crate) fn dot(self, other: Vector) -> f64 {
        self.x() * other.x() + self.y() * other.y() + self.z() * other.z()
    }

    #[inline]
    pub(crate) fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    #[inline]
    pub(crate) fn check(self, name: fmt::Arguments<'_>) -> Result<(), Problem> {
        if self.0.iter().all(|part| part.abs() <= LARGEST) {
            return Ok(());
        }
        Err(Problem::new(format!("{name} must be finite, not {self}")))
    }
}

impl From<[f64; 3]> for Vector {
    #[inline]
    fn from(parts: [f64; 3]) -> Vector {
        Vector(parts)
    }
}

impl From<[f64; 2]> for Vector {
    #[inline]
    fn from([x, y]: [f64; 2]) -> Vector {
        Vector([x, y, 0.0])
    }
}

impl From<[f32; 3]> for Vector {
    #[inline]
    fn from(parts: [f32; 3]) -> Vector {
        Vector(parts.map(f64::from))
    }
}

impl From<[f32; 2]> for Vector {
    #[inline]
    fn from(parts: [f32; 2]) -> Vector {
        parts.map(f64::from).into()
    }
}

impl fmt::Display for Vector {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        ExactValue::Vector(self.to_f32()).fmt(f)
    }
}
