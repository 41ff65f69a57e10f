//! What each seat can ask for. An action that a body is in no state to carry out is legal, and does
//! nothing, like a button pressed while stunned.

use cunning_core::games::{AgentId, Seat};
use glam::Vec2;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::body::Facing;
use super::{GANG_SEAT, HERO_SEAT};

/// One seat's input for one tick.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub enum Action {
    Hero(Pad),
    /// In order of id. An enemy with no order stands still.
    #[ts(skip)]
    Gang(Vec<(AgentId, Order)>),
    #[ts(skip)]
    Partner(Order),
}

/// The hero's controls, as held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export_to = "brawler.ts")]
pub struct Pad {
    /// -1, 0 or 1.
    pub x: i8,
    /// -1, 0 or 1; 1 is toward the camera.
    pub z: i8,
    pub jump: bool,
    pub attack: bool,
}

impl Pad {
    pub fn direction(self) -> Vec2 {
        Vec2::new(self.x.into(), self.z.into())
    }
}

/// The controls of an enemy or of the partner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Order {
    /// Along x and z, in hundredths of full speed.
    pub walk: [i8; 2],
    /// `None` faces the way of the walk.
    pub face: Option<Facing>,
    pub gaze: Option<AgentId>,
    pub deed: Option<Deed>,
}

impl Order {
    pub const FULL_SPEED: i8 = 100;

    pub fn direction(self) -> Vec2 {
        Vec2::new(self.walk[0].into(), self.walk[1].into()) / f32::from(Self::FULL_SPEED)
    }

    pub fn facing(self) -> Option<Facing> {
        self.face.or(Facing::along(self.direction().x))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub enum Deed {
    /// By its place in the class's list of moves.
    Strike(u8),
    Block,
    Taunt,
    Astonished,
    Call,
    Lift,
    Sit,
    Toss,
    Cry,
    Struggle,
}

impl Deed {
    pub const PARTNERS: [Deed; 4] = [Deed::Sit, Deed::Toss, Deed::Cry, Deed::Struggle];
}

impl Action {
    pub(crate) fn nothing(seat: Seat) -> Action {
        match seat {
            HERO_SEAT => Action::Hero(Pad::default()),
            GANG_SEAT => Action::Gang(Vec::new()),
            _ => Action::Partner(Order::default()),
        }
    }
}
