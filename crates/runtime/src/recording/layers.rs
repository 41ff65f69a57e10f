//! The shapes that a game has drawn, at any tick.

use std::collections::{BTreeMap, VecDeque};
use std::sync::Arc;

use cunning_core::Shape;
use cunning_engine::{decode, encode};

/// A layer that is larger is not drawn. It has room for some 50,000 shapes.
pub(super) const MOST_BYTES: usize = 2 << 20;

#[derive(Clone, Default)]
pub struct Layers {
    by_name: BTreeMap<Arc<str>, Layer>,
    last_order: usize,
}

#[derive(Clone)]
pub struct Layer {
    pub name: Arc<str>,
    /// The lowest was drawn first.
    pub order: usize,
    /// Each lasts until the next. The shapes are in postcard.
    versions: VecDeque<(u32, Arc<[u8]>)>,
    is_constant: bool,
}

impl Layers {
    pub fn draw(&mut self, tick: u32, name: &str, shapes: &[Shape]) {
        self.add(tick, name, &encode(&shapes));
    }

    pub(super) fn add(&mut self, tick: u32, name: &str, shapes: &[u8]) {
        let layer = self.by_name.entry(name.into()).or_insert_with_key(|name| {
            self.last_order += 1;
            Layer {
                name: name.clone(),
                order: self.last_order,
                versions: VecDeque::new(),
                is_constant: false,
            }
        });
        if layer.versions.back().is_none_or(|last| *last.1 != *shapes) {
            layer.versions.push_back((tick, shapes.into()));
            layer.is_constant =
                layer.versions.len() == 1 && layer.shapes_at(tick).iter().all(|it| it.agent.is_none());
        }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Layer> {
        self.by_name.values()
    }

    /// As they were at a tick.
    pub(super) fn until(&self, tick: u32) -> Layers {
        let mut layers = self.clone();
        layers.by_name.values_mut().for_each(|layer| layer.versions.retain(|version| version.0 <= tick));
        layers
    }

    pub fn forget_before(&mut self, tick: u32) {
        self.by_name.retain(|_, Layer { versions, .. }| {
            versions.drain(..versions.partition_point(|it| it.0 <= tick).saturating_sub(1));
            versions.len() > 1 || versions.iter().any(|it| it.1.len() > 1)
        });
    }
}

impl Layer {
    /// Whether it had been drawn by this tick, has never changed, and has nothing to do with agents, which come and go.
    pub fn is_constant_from(&self, tick: u32) -> bool {
        self.is_constant && self.versions.iter().all(|version| version.0 <= tick)
    }

    fn version_at(&self, tick: u32) -> Option<&[u8]> {
        self.versions.partition_point(|it| it.0 <= tick).checked_sub(1).map(|it| &*self.versions[it].1)
    }

    /// How many shapes it has at a tick, and the bytes that they are stored in. It reads none of them.
    pub fn size_at(&self, tick: u32) -> (usize, usize) {
        // A list starts with its length.
        self.version_at(tick).map_or((0, 0), |bytes| (decode(bytes).unwrap_or(0), bytes.len()))
    }

    pub fn shapes_at(&self, tick: u32) -> Vec<Shape> {
        self.version_at(tick)
            .filter(|bytes| bytes.len() <= MOST_BYTES)
            .and_then(|bytes| decode(bytes).ok())
            .unwrap_or_default()
    }
}
