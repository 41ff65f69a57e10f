use std::f32::consts::TAU;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::level::Weapon;

/// A whole turn, in the unit of an action's angles.
const TURN: f32 = 65_536.0;
pub const STRAIGHT_UP: i16 = 16_384;

/// The state of one player's controls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct Action {
    /// Anticlockwise from the player's `bearing`, in 65,536ths of a turn.
    pub yaw: u16,
    /// Upward, in the same unit, up to a quarter turn either way.
    pub pitch: i16,
    /// From -127 to 127.
    pub forward: i8,
    /// To the left, from -127 to 127.
    pub left: i8,
    pub trigger: Trigger,
    /// It acts when it changes.
    pub legs: Legs,
    /// The weapon to change to.
    pub weapon: Option<Weapon>,
    /// Throws the weapon away when it becomes true.
    pub throw: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "deathmatch.ts")]
pub enum Trigger {
    #[default]
    Released,
    Primary,
    Secondary,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "deathmatch.ts")]
pub enum Legs {
    #[default]
    Run,
    Jump,
    /// A leap in the direction of travel.
    Dodge,
    /// Gives up this life, which costs a frag.
    Suicide,
}

pub fn to_radians(angle: impl Into<f32>) -> f32 {
    angle.into() * (TAU / TURN)
}

pub fn to_angle(radians: f32) -> u16 {
    (radians * (TURN / TAU)).round() as i32 as u16
}
