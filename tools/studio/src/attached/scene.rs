//! The world of a user's own game, as the page draws it.

use std::cell::LazyCell;
use std::collections::HashMap;

use cunning_core::games::AgentId;
use cunning_core::{Geometry, Point, Shape, Ticks};
use cunning_runtime::recording::{Layer, Layers};
use serde::Serialize;
use ts_rs::TS;

use crate::messages::Update;

/// Of one scene. Several may wait for a slow page, in a form that takes over a kilobyte for each shape.
const MOST_SHAPES: usize = 50_000;
const MOST_BYTES: usize = 4 << 20;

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
        let mut room = (MOST_SHAPES, MOST_BYTES);
        let mut shapes_of = |layer: &Layer| {
            let (count, bytes) = layer.size_at(tick.0);
            let Some(left) = room.0.checked_sub(count).zip(room.1.checked_sub(bytes)) else {
                let limit = format!("{MOST_SHAPES} shapes or {} MiB", MOST_BYTES >> 20);
                let text = format!("`{:.60}` would take the scene past the limit of {limit}", layer.name);
                return vec![Shape::label([0.0, 0.0], text)];
            };
            room = left;
            layer.shapes_at(tick.0)
        };
        let layer = |layer: &Layer| DrawnLayer {
            name: layer.name.to_string(),
            order: layer.order,
            shapes: shapes_of(layer).into_iter().map(drawn).collect(),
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_label_stands_in_for_a_layer_that_does_not_fit_in_the_scene() {
        let mut layers = Layers::default();
        for (name, count) in [("a", 49_998), ("b", 3), ("c", 2)] {
            layers.draw(0, name, &vec![Shape::point([0.0, 0.0], 1.0); count]);
        }
        let scene = WorldScene::of(layers.iter(), Ticks::ZERO, HashMap::new);
        assert_eq!(scene.layers.iter().map(|it| it.shapes.len()).collect::<Vec<_>>(), [49_998, 1, 2]);
        assert!(format!("{:?}", scene.layers[1]).contains("limit of 50000 shapes"));
    }
}
