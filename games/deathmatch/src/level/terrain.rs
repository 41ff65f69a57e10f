//! What is solid at one moment: the level's fixed parts, and its movers where they now are.

use glam::Vec3;

use super::solid::Hit;
use super::{Bounds, HALF_BODY, Level, Mover, Solid, WAIST};

/// The least upward part of a surface's normal that can be stood on: about 45 degrees.
pub const FLOOR: f32 = 0.7;

#[derive(Clone, Copy)]
pub struct Terrain<'a> {
    level: &'a Level,
    offsets: &'a [Vec3],
}

impl Level {
    /// `offsets` has one for each mover.
    pub fn with<'a>(&'a self, offsets: &'a [Vec3]) -> Terrain<'a> {
        Terrain { level: self, offsets }
    }

    pub fn at_rest(&self) -> Terrain<'_> {
        self.with(&self.rest_offsets)
    }
}

impl<'a> Terrain<'a> {
    /// The movers that a moving box comes near, with their numbers and offsets.
    fn near(self, from: Vec3, to: Vec3, half: Vec3) -> impl Iterator<Item = (usize, &'a Mover, Vec3)> {
        let swept = Bounds { low: from.min(to), high: from.max(to) }.grown(half + 1.0);
        let movers = self.level.movers.iter().zip(self.offsets).enumerate();
        movers
            .map(|(index, (mover, &offset))| (index, mover, offset))
            .filter(move |(_, mover, offset)| mover.bounds.moved(*offset).overlaps(swept))
    }

    fn first_hit(
        self,
        fixed: &Solid,
        part: fn(&Mover) -> &Solid,
        [from, to, half]: [Vec3; 3],
    ) -> Option<Hit> {
        let mut first = fixed.sweep(from, to, half);
        for (_, mover, offset) in self.near(from, to, half) {
            let hit = part(mover).sweep(from - offset, to - offset, half);
            first = hit.filter(|hit| first.is_none_or(|first| hit.fraction < first.fraction)).or(first);
        }
        first
    }

    /// The first barrier that a moving box meets.
    pub fn sweep(self, from: Vec3, to: Vec3, half: Vec3) -> Option<Hit> {
        self.first_hit(&self.level.barriers, |mover| &mover.barriers, [from, to, half])
    }

    /// The first wall that a shot meets.
    pub fn ray(self, from: Vec3, to: Vec3) -> Option<Hit> {
        self.first_hit(&self.level.walls, |mover| &mover.walls, [from, to, Vec3::ZERO])
    }

    pub fn is_clear(self, from: Vec3, to: Vec3) -> bool {
        self.level.walls.is_clear(from, to)
            && (self.near(from, to, Vec3::ZERO))
                .all(|(_, mover, offset)| mover.walls.is_clear(from - offset, to - offset))
    }

    /// How far a player's feet get toward a point, and the normal of what stops them.
    pub fn shove(self, from: Vec3, to: Vec3) -> (Vec3, Option<Vec3>) {
        match self.sweep(from + WAIST, to + WAIST, HALF_BODY) {
            Some(hit) => (from.lerp(to, hit.fraction), Some(hit.normal)),
            None => (to, None),
        }
    }

    /// The floor that a player would drop onto within a depth.
    pub fn floor_below(self, feet: Vec3, depth: f32) -> Option<Vec3> {
        let (landing, normal) = self.shove(feet, feet - Vec3::Z * depth);
        (normal?.z >= FLOOR).then_some(landing)
    }

    /// A mover that a player's box would meet on a way, whatever else is in it.
    pub fn mover_on(self, feet: Vec3, to: Vec3) -> Option<usize> {
        let (from, to) = (feet + WAIST, to + WAIST);
        self.near(from, to, HALF_BODY)
            .find(|(_, mover, offset)| {
                mover.barriers.sweep(from - *offset, to - *offset, HALF_BODY).is_some()
            })
            .map(|met| met.0)
    }
}
