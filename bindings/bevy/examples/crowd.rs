//! A crowd of 100,000 guards for ten seconds, and what their thinking costs a frame.

mod wall;

use std::time::{Duration, Instant};

use bevy_app::PreUpdate;
use bevy_ecs::prelude::*;
use cunning_bevy::{BrainPlugin, Seed, Thinking};
use wall::GuardBrain;

const GUARDS: u64 = 100_000;
const FRAMES: u32 = 600;

#[derive(Resource)]
struct Stopwatch(Instant, Duration);

fn main() -> Result {
    let periods = [("ten times a second", Duration::from_millis(100)), ("in every frame", Duration::ZERO)];
    // A debug build is too slow for the second to be worth waiting for.
    for (name, period) in periods.into_iter().take(if cfg!(debug_assertions) { 1 } else { 2 }) {
        let mut app = wall::app();
        let start = |mut watch: ResMut<Stopwatch>| watch.0 = Instant::now();
        let stop = |mut watch: ResMut<Stopwatch>| watch.1 = watch.1 + watch.0.elapsed();
        app.add_plugins(BrainPlugin::new(wall::engine()).every(period))
            .insert_resource(Stopwatch(Instant::now(), Duration::ZERO))
            .add_systems(PreUpdate, (start.before(Thinking), stop.after(Thinking)));
        let chart = wall::load(&mut app)?;
        let guard =
            |id| (wall::body((id % 160) as f32 / 10.0 - 8.0), GuardBrain::new(chart.clone(), Seed(id)));
        app.world_mut().spawn_batch((0..GUARDS).map(guard));
        (0..FRAMES).for_each(|_| app.update());

        let world = app.world_mut();
        let chasing = world.query::<&GuardBrain>().iter(world).filter(|brain| brain.is_in("Chase")).count();
        println!(
            "thinking {name}: {:.2?} a frame; {chasing} of {GUARDS} are chasing",
            world.resource::<Stopwatch>().1 / FRAMES
        );
        if chasing == 0 {
            return Err("nobody has seen the thief".into());
        }
    }
    Ok(())
}
