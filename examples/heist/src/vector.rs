//! Plane geometry in 64 bits, which Python's numbers have too, so that the twin plays the same nights.

use std::ops::{Add, Mul, Sub};

/// A place, as brains and shapes have it.
pub type Place = [f32; 3];

#[derive(Clone, Copy)]
pub struct Vector {
    pub x: f64,
    pub y: f64,
}

impl Vector {
    pub const fn new(x: f64, y: f64) -> Vector {
        Vector { x, y }
    }

    pub fn from_angle(radians: f64) -> Vector {
        Vector::new(radians.cos(), radians.sin())
    }

    pub fn place(self) -> Place {
        [self.x as f32, self.y as f32, 0.0]
    }

    pub fn dot(self, other: Vector) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn distance(self, other: Vector) -> f64 {
        (self - other).dot(self - other).sqrt()
    }

    /// A quarter turn to the left.
    pub fn left(self) -> Vector {
        Vector::new(-self.y, self.x)
    }

    /// `by` has the angle's cosine and sine.
    pub fn turned(self, by: Vector) -> Vector {
        self * by.x + self.left() * by.y
    }
}

impl From<Place> for Vector {
    fn from([x, y, _]: Place) -> Vector {
        Vector::new(x.into(), y.into())
    }
}

impl From<cunning_senses::Vector> for Vector {
    fn from(sensed: cunning_senses::Vector) -> Vector {
        Vector::new(sensed.x(), sensed.y())
    }
}

impl From<Vector> for cunning_senses::Vector {
    fn from(vector: Vector) -> cunning_senses::Vector {
        [vector.x, vector.y].into()
    }
}

impl Add for Vector {
    type Output = Vector;

    fn add(self, other: Vector) -> Vector {
        Vector::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Vector {
    type Output = Vector;

    fn sub(self, other: Vector) -> Vector {
        Vector::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Vector {
    type Output = Vector;

    fn mul(self, factor: f64) -> Vector {
        Vector::new(self.x * factor, self.y * factor)
    }
}
