use std::sync::Arc;
use std::time::Duration;

use bevy_asset::Handle;
use bevy_ecs::prelude::*;
use cunning_core::{Problem, Seed};

use crate::engine::Turn;
use crate::{BrainFile, Engine};

/// Marks an entity with a brain of any engine.
#[derive(Component, Default)]
pub struct Thinker;

/// An entity's brain. It starts at its first turn after its file has loaded, and takes up each new version of that.
#[derive(Component)]
#[require(Thinker)]
pub struct Brain<E: Engine> {
    pub(crate) file: Handle<BrainFile>,
    seed: Seed,
    /// With no mind, it could not start on that version.
    running: Option<(Arc<E::Compiled>, Option<E::Mind>)>,
    pub(crate) news: Vec<E::News>,
    pub(crate) thought_at: Option<Duration>,
}

impl<E: Engine> Brain<E> {
    /// The seed decides all its chances.
    pub fn new(file: Handle<BrainFile>, seed: Seed) -> Brain<E> {
        Brain { file, seed, running: None, news: Vec::new(), thought_at: None }
    }

    /// Gives it something to hear at its next turn.
    pub fn tell(&mut self, news: E::News) {
        self.news.push(news);
    }

    /// Its compiled file and its state, in the engine's own types, once it has started.
    pub fn mind(&self) -> Option<(&E::Compiled, &E::Mind)> {
        let (compiled, mind) = self.running.as_ref()?;
        Some((compiled, mind.as_ref()?))
    }

    pub(crate) fn take_turn(
        &mut self,
        engine: &E,
        latest: &Arc<E::Compiled>,
        turn: &mut Turn<'_, E>,
    ) -> Result<(), Problem> {
        if self.running.as_ref().is_none_or(|running| !Arc::ptr_eq(&running.0, latest)) {
            let before = self.running.replace((latest.clone(), None));
            let mind = match before {
                Some((old, Some(mut mind))) => engine.adopt(&old, latest, &mut mind, turn).map(|()| mind),
                _ => engine.start(latest, self.seed, turn),
            };
            self.running = Some((latest.clone(), Some(mind?)));
        }
        match &mut self.running {
            Some((compiled, Some(mind))) => engine.think(compiled, mind, turn),
            _ => Ok(()),
        }
    }
}
