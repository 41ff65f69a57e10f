use bevy_app::{App, First, Plugin};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeSystems};
use cunning_runtime::{RecordOptions, Recorder};

use crate::BrainFile;

/// Lets `cunning studio --attach PORT` show every brain. If the port is busy, that is logged and the game goes on.
pub struct StudioPlugin {
    name: String,
    port: u16,
}

/// The line to the studio.
#[derive(Resource)]
pub struct Studio(pub(crate) Recorder);

impl StudioPlugin {
    /// `name` is the game's. Port 0 takes any free one of 127.0.0.1.
    pub fn new(name: &str, port: u16) -> StudioPlugin {
        StudioPlugin { name: name.to_owned(), port }
    }
}

impl Studio {
    /// The port that it listens on.
    pub fn port(&self) -> u16 {
        self.0.port().unwrap_or_default()
    }

    /// Marks an event on the studio's timeline.
    pub fn mark(&self, text: &str) {
        self.0.mark(text);
    }
}

impl Plugin for StudioPlugin {
    fn build(&self, app: &mut App) {
        let Some(mut recorder) = Recorder::new(RecordOptions::new(&self.name)) else { return };
        match recorder.listen(self.port) {
            Ok(_) => {
                _ = app.insert_resource(Studio(recorder)).add_systems(First, begin_frame.after(TimeSystems))
            }
            Err(error) => log::warn!("the studio cannot attach on port {}: {error}", self.port),
        }
    }
}

fn begin_frame(mut studio: ResMut<Studio>, mut files: Option<ResMut<Assets<BrainFile>>>, time: Res<Time>) {
    studio.0.frame(Recorder::tick_at(time.elapsed()));
    for source in studio.0.reloads() {
        let Some(files) = &mut files else { return };
        let id = files.iter().find(|file| file.1.0.name() == source.name()).map(|file| file.0);
        if let Some(mut file) = id.and_then(|id| files.get_mut(id)) {
            file.0 = source;
        }
    }
}
