//! The world of a user's own game, as the page draws it.

use cunning_core::games::AgentId;
use cunning_core::{Geometry, Point};
use serde::Serialize;
use ts_rs::TS;

/// A frame's scene. The scenery is one too, with the layers that have never changed.
#[derive(Debug, Default, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct WorldScene {
    pub layers: Vec<DrawnLayer>,
    /// The agents that have a fact `position`.
    pub dots: Vec<Dot>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct DrawnLayer {
    pub name: String,
    /// Among the layers of the scene and the scenery together. The lowest is drawn first.
    pub order: usize,
    pub shapes: Vec<DrawnShape>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct DrawnShape {
    pub geometry: Geometry,
    pub colour: Option<u32>,
    pub agent: Option<AgentId>,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "messages.ts")]
pub struct Dot {
    pub agent: AgentId,
    pub name: String,
    pub at: Point,
}
