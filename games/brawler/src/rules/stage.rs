//! The gym's floor, and the porch behind the entrance in its back wall.

use glam::Vec3;

use super::figures::Stage;

impl Stage {
    /// Where the partner sits.
    pub fn bench(&self) -> Vec3 {
        Vec3::new(self.bench_x, 0.0, -self.half_depth)
    }

    /// The far side of the porch, where enemies arrive and leave.
    pub fn street(&self) -> Vec3 {
        Vec3::new(self.entrance_x, 0.0, -self.half_depth - self.porch)
    }

    pub fn is_inside(&self, point: Vec3) -> bool {
        point.z >= -self.half_depth
    }

    /// Whether a carrier here has got away.
    pub fn is_past_entrance(&self, point: Vec3) -> bool {
        point.z <= -self.half_depth - self.porch * 0.8
    }

    pub fn is_across_entrance(&self, x: f32) -> bool {
        (x - self.entrance_x).abs() <= self.entrance_width / 2.0
    }

    /// The nearest point that is on the floor, or above it.
    pub fn onto_floor(&self, point: Vec3) -> Vec3 {
        let (x, z) = (self.half_width, self.half_depth);
        Vec3::new(point.x.clamp(-x, x), point.y, point.z.clamp(-z, z))
    }

    /// Where a step that may use the entrance ends, once the walls have had their say.
    pub fn confine(&self, from: Vec3, to: Vec3) -> Vec3 {
        if self.is_inside(to) || (self.is_inside(from) && !self.is_across_entrance(to.x)) {
            return self.onto_floor(to);
        }
        let half = self.entrance_width / 2.0;
        Vec3::new(to.x.clamp(self.entrance_x - half, self.entrance_x + half), to.y, to.z.max(self.street().z))
    }
}
