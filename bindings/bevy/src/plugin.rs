use std::sync::Mutex;
use std::time::Duration;

use bevy_app::{App, Plugin, PreUpdate};
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_ecs::schedule::{InternedScheduleLabel, ScheduleLabel};

use crate::brain::Thinker;
use crate::file::Loader;
use crate::library::{Library, compile};
use crate::rota::{Pace, Rota, dismiss, enrol};
use crate::society::{Society, forget};
use crate::thinking::think;
use crate::{Acted, Brain, BrainFile, Brains, Engine, Fault, Said, studio_lets_run};

/// The systems in which brains think.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Thinking;

/// Runs every [`Brain<E>`](crate::Brain). Add it after Bevy's asset, task pool and time plugins.
pub struct BrainPlugin<E: Engine> {
    /// Until the plugin is built, which cannot take it by value.
    brains: Mutex<Option<Brains<E::Kind>>>,
    pace: Pace,
    schedule: InternedScheduleLabel,
}

impl<E: Engine> BrainPlugin<E> {
    /// Every brain thinks in every frame, in `PreUpdate`.
    pub fn new(engine: E) -> BrainPlugin<E> {
        let pace = Pace { every: Duration::ZERO, budget: usize::MAX, is_observed: false };
        BrainPlugin { brains: Mutex::new(Some(engine.into_brains())), pace, schedule: PreUpdate.intern() }
    }

    /// Each thinks only this often, and they take it in turns, so that every frame has the same share.
    pub fn every(mut self, period: Duration) -> Self {
        self.pace.every = period;
        self
    }

    /// At most so many think in one frame. The rest are next in line, and lose none of their time.
    pub fn budget(mut self, brains: usize) -> Self {
        self.pace.budget = brains;
        self
    }

    /// Triggers each [`Acted`] for observers, beside writing it as a message.
    pub fn observed(mut self) -> Self {
        self.pace.is_observed = true;
        self
    }

    /// Thinks in another schedule, such as `FixedUpdate`.
    pub fn in_schedule(mut self, schedule: impl ScheduleLabel) -> Self {
        self.schedule = schedule.intern();
        self
    }
}

impl<E: Engine> Plugin for BrainPlugin<E> {
    fn build(&self, app: &mut App) {
        if !app.is_plugin_added::<FilesPlugin>() {
            app.add_plugins(FilesPlugin);
        }
        let brains =
            self.brains.lock().ok().and_then(|mut brains| brains.take()).expect("a plugin is built once");
        let bit = app.world_mut().resource_mut::<Society>().plug::<E>(brains.words.words());
        app.add_observer(move |added: On<Add<Brain<E>>>, mut thinkers: Query<&mut Thinker>| {
            thinkers.get_mut(added.entity).into_iter().for_each(|mut thinker| thinker.plugins |= bit);
        });
        app.add_observer(move |gone: On<Remove<Brain<E>>>, mut thinkers: Query<&mut Thinker>| {
            thinkers.get_mut(gone.entity).into_iter().for_each(|mut thinker| thinker.plugins &= !bit);
        });
        let systems = (enrol::<E>, compile::<E>, think::<E>.run_if(studio_lets_run));
        app.insert_resource(Library::<E>::new(brains))
            .insert_resource(Rota::<E>::new(self.pace, bit))
            .add_message::<Acted<E::Kind>>()
            .add_observer(dismiss::<E>)
            .add_systems(self.schedule, systems.chain().in_set(Thinking));
    }
}

/// What all engines share.
struct FilesPlugin;

impl Plugin for FilesPlugin {
    fn build(&self, app: &mut App) {
        app.init_asset::<BrainFile>()
            .init_asset_loader::<Loader>()
            .add_message::<Fault>()
            .add_message::<Said>();
        app.init_resource::<Society>().add_observer(forget);
    }
}
