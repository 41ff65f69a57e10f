//! One guard on patrol, for twenty seconds. Given a port, he walks on in real time for `cunning studio --attach PORT`.

mod wall;

use bevy_ecs::prelude::*;
use bevy_time::Time;
use cunning_bevy::statechart::Event;
use cunning_bevy::{Acted, BrainPlugin, Seed, StudioPlugin};
use wall::{Guard, GuardBrain};

fn main() -> Result {
    let (port, mut app) = (std::env::args().nth(1).map(|port| port.parse()).transpose()?, wall::app());
    app.add_plugins(BrainPlugin::new(wall::engine()).observed());
    if let Some(port) = port {
        app.add_plugins(StudioPlugin::new("The wall", port));
    }
    let brain = GuardBrain::new(wall::load(&mut app)?, Seed(1));
    let report = |acted: On<Acted<Guard>>, time: Res<Time>| {
        println!("{:5.1} s  {:?}", time.elapsed_secs(), acted.deed)
    };
    let guard = app.world_mut().spawn((Name::new("guard"), wall::body(0.0), brain)).observe(report).id();

    let mut has_chased = false;
    for frame in 0..if port.is_some() { u32::MAX } else { 20 * 60 } {
        let mut brain = app.world_mut().get_mut::<GuardBrain>(guard).ok_or("the guard has gone")?;
        has_chased |= brain.is_in("Chase");
        if frame % 600 == 200 {
            brain.tell(Event::new("noise"));
        }
        app.update();
        port.inspect(|_| std::thread::sleep(wall::FRAME));
    }
    if has_chased { Ok(()) } else { Err("the thief was never chased".into()) }
}
