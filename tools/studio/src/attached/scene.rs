//! The world of a user's own game, as the page draws it.

use std::cell::LazyCell;
use std::collections::HashMap;

use cunning_core::games::AgentId;
use cunning_core::{Geometry, Point, Shape, Ticks};
use cunning_runtime::recording::{Layer, Layers};
use serde::Serialize;
use ts_rs::TS;

use crate::messages::Update;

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

/// The layers that the page has been sent as scenery, by their order.
#[derive(Default)]
pub struct Scenery(Option<Vec<usize>>);

impl WorldScene {
    /// The layers that are not scenery. `agents` gives the agents by their handles.
    pub fn changing(
        layers: &Layers,
        tick: Ticks,
        agents: impl FnOnce() -> HashMap<u64, AgentId>,
    ) -> WorldScene {
        WorldScene::of(layers.iter().filter(|layer| !layer.is_constant_from(tick.0)), tick, agents)
    }

    fn of<'a>(
        layers: impl Iterator<Item = &'a Layer>,
        tick: Ticks,
        agents: impl FnOnce() -> HashMap<u64, AgentId>,
    ) -> WorldScene {
        let agents = LazyCell::new(agents);
        let drawn = |Shape { geometry, colour, agent, .. }| DrawnShape {
            geometry,
            colour,
            agent: agent.and_then(|handle| agents.get(&handle).copied()),
        };
        let layer = |layer: &Layer| DrawnLayer {
            name: layer.name.to_string(),
            order: layer.order,
            shapes: layer.shapes_at(tick.0).into_iter().map(drawn).collect(),
        };
        WorldScene { layers: layers.map(layer).collect(), dots: Vec::new() }
    }
}

impl Scenery {
    /// What the page must be sent, if it is not what it has.
    pub fn follow(&mut self, layers: &Layers, tick: Ticks, is_twin: bool) -> Option<Update> {
        let constant = || layers.iter().filter(|layer| layer.is_constant_from(tick.0));
        let orders: Vec<usize> = constant().map(|layer| layer.order).collect();
        (self.0.replace(orders.clone()) != Some(orders)).then(|| Update::Scenery {
            scenery: serde_json::json!(WorldScene::of(constant(), tick, HashMap::new)),
            is_twin,
        })
    }
}
