//! The plugin, in headless apps.

mod engines;
mod mixed;
mod perception;
mod running;
mod studio;
mod trees;

use std::time::{Duration, Instant};

use bevy_app::prelude::*;
use bevy_asset::prelude::*;
use bevy_ecs::prelude::*;
use bevy_time::{TimePlugin, TimeUpdateStrategy};
use cunning_bevy::*;

const FRAME: Duration = Duration::from_millis(10);

#[derive(Component)]
struct Health(f32);

struct Orc;

impl Kind for Orc {
    type Senses = &'static Health;
    type Deed = String;
}

fn app_on(assets: AssetPlugin, plugin: impl Plugin) -> App {
    let mut app = App::new();
    app.add_plugins((TaskPoolPlugin::default(), TimePlugin, assets, plugin));
    app.insert_resource(TimeUpdateStrategy::ManualDuration(FRAME)).update();
    app
}

fn app(plugin: impl Plugin) -> App {
    app_on(AssetPlugin { watch_for_changes_override: Some(false), ..AssetPlugin::default() }, plugin)
}

fn file(app: &mut App, name: &str, text: &str) -> Handle<BrainFile> {
    app.world_mut().resource_mut::<Assets<BrainFile>>().add(BrainFile(Source::new(name, text)))
}

fn drain<M: Message>(app: &mut App) -> Vec<M> {
    app.world_mut().resource_mut::<Messages<M>>().drain().collect()
}

/// Plays a frame, and gives its deeds.
fn frame(app: &mut App) -> Vec<String> {
    app.update();
    drain::<Acted<Orc>>(app).into_iter().map(|acted| acted.deed).collect()
}

#[track_caller]
fn until(app: &mut App, mut is_done: impl FnMut(&mut App) -> bool) {
    let began = Instant::now();
    while !is_done(app) {
        assert!(began.elapsed() < Duration::from_secs(30));
        std::thread::sleep(Duration::from_millis(2));
    }
}
