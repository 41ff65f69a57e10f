//! A game with no picture: guards walk a wall, and a thief creeps up and down it.

use std::time::Duration;

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy};
use cunning_bevy::statechart::{Statechart, Vocabulary};
use cunning_bevy::{Acted, Brain, BrainFile, Kind, Of};

pub const FRAME: Duration = Duration::from_nanos(16_666_667);

/// In metres, and metres a second.
#[derive(Component, Default)]
pub struct Legs {
    pub place: f32,
    speed: f32,
}

/// Metres to the thief, who is east if it is above 0.
#[derive(Component)]
pub struct Eyes(pub f32);

pub struct Guard;

#[derive(Clone, Debug)]
pub enum Deed {
    Walk(f32),
    Shout,
}

impl Kind for Guard {
    type Senses = (&'static Legs, &'static Eyes);
    type Deed = Deed;
}

pub type GuardBrain = Brain<Statechart<Guard>>;

pub fn engine() -> Statechart<Guard> {
    Statechart::new(
        Vocabulary::<Of<Guard>>::new()
            .fact("place", "Metres east of the gate.", |guard| guard.senses.0.place)
            .fact("distance", "Metres to the thief.", |guard| guard.senses.1.0.abs())
            .fact("toward", "1 if the thief is east, or else -1.", |guard| guard.senses.1.0.signum())
            .action("walk(speed)", "Eastward, in metres a second.", |guard, speed: f32| {
                guard.act(Deed::Walk(speed))
            })
            .action("shout()", "Raises the alarm.", |guard, ()| guard.act(Deed::Shout))
            .event("noise", &[], "Something has fallen."),
    )
}

pub fn app() -> App {
    let mut app = App::new();
    let assets = AssetPlugin {
        file_path: concat!(env!("CARGO_MANIFEST_DIR"), "/assets").into(),
        ..AssetPlugin::default()
    };
    // Bevy keeps two cores for other work, which on a small machine leaves its systems one thread.
    let mut pools = TaskPoolPlugin::default();
    pools.task_pool_options.compute.min_threads = std::thread::available_parallelism().map_or(1, usize::from);
    app.add_plugins((pools, TimePlugin, assets))
        .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
        .add_systems(Update, (obey, walk).chain());
    app
}

/// A game would show a loading screen.
pub fn load(app: &mut App) -> Result<Handle<BrainFile>, BevyError> {
    let server = app.world().resource::<AssetServer>().clone();
    let chart = server.load("guard.scxml");
    while !server.is_loaded(&chart) {
        if let bevy_asset::LoadState::Failed(error) = server.load_state(&chart) {
            return Err(error.into());
        }
        app.world_mut().run_schedule(PreUpdate);
    }
    Ok(chart)
}

pub fn body(place: f32) -> (Legs, Eyes) {
    (Legs { place, speed: 0.0 }, Eyes(f32::MAX))
}

fn obey(mut acted: MessageReader<Acted<Guard>>, mut legs: Query<&mut Legs>) -> Result {
    for Acted { entity, deed } in acted.read() {
        if let Deed::Walk(speed) = deed {
            legs.get_mut(*entity)?.speed = *speed;
        }
    }
    Ok(())
}

fn walk(time: Res<Time>, mut guards: Query<(&mut Legs, &mut Eyes)>) {
    let thief = 30.0 * (time.elapsed_secs() / 6.0).cos();
    for (mut legs, mut eyes) in &mut guards {
        legs.place += legs.speed * time.delta_secs();
        eyes.0 = thief - legs.place;
    }
}
