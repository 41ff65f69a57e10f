//! What a program at the other end of a socket can ask of its body.

use glam::{Vec2, Vec3};

use crate::level::Weapon;

/// Running, looking and firing each last until they are replaced, or until death.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Instruction {
    /// A straight run to where the feet should be, and then perhaps another. With no `look` it faces the way ahead.
    Move {
        first: Vec3,
        second: Option<Vec3>,
        look: Option<Look>,
    },
    RunAhead,
    Stop,
    Turn(Look),
    /// By a yaw and a pitch, from where it faces now.
    Rotate(Vec2),
    /// With the seconds until a second jump, if one is wanted.
    Jump(Option<f32>),
    /// Forward and left, as it faces.
    Dodge(Vec2),
    /// At a player while they are in sight, or else at a point, or else straight ahead.
    Shoot {
        player: Option<usize>,
        point: Option<Vec3>,
        is_second: bool,
    },
    StopShooting,
    /// `None` for the best suited.
    ChangeWeapon(Option<Weapon>),
    Suicide,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Look {
    /// At someone who would stand here.
    Toward(Vec3),
    /// A yaw and a pitch.
    Angles(Vec2),
    /// At a seat's player, or where they were last seen.
    Player(usize),
}
