use glam::{Vec2, Vec3};

use crate::rules::Legs as Spring;

/// What the legs are to do in one tick.
#[derive(Clone, Copy, Debug, Default)]
pub struct Stride {
    /// At most 1 long.
    pub way: Vec2,
    pub spring: Spring,
    /// Whether a slip would matter, so that the fingers cannot take their time.
    pub is_exact: bool,
    /// A switch to shoot.
    pub mark: Option<Vec3>,
}

impl Stride {
    pub fn easy(way: Vec2) -> Stride {
        Stride { way, ..Stride::default() }
    }

    pub fn exact(way: Vec2) -> Stride {
        Stride { way, is_exact: true, ..Stride::default() }
    }

    pub fn jumping_if(self, jumps: bool) -> Stride {
        Stride { spring: if jumps { Spring::Jump } else { Spring::Run }, ..self }
    }
}
