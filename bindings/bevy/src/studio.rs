//! Records every brain, and lets the studio watch, edit and pause the game.

use bevy_app::{App, First, Last, Plugin};
use bevy_asset::Assets;
use bevy_ecs::prelude::*;
use bevy_time::{Time, TimeSystems, Virtual};
use cunning_runtime::{IS_SHIPPING, Problem, RecordOptions, Recorder, Shape};

use crate::society::Society;
use crate::{BrainFile, Fault};

/// Records all that each brain is told, and lets `cunning studio --attach PORT` show that, pause the game and step it.
///
/// In a build that was made with `CUNNING_SHIPPING=1`, it adds only a [`Studio`] that does nothing.
pub struct StudioPlugin {
    options: RecordOptions,
    port: Option<u16>,
    always: Vec<String>,
}

/// The recording, and the line to the studio.
#[derive(Resource)]
pub struct Studio {
    recorder: Option<Recorder>,
    is_paused: bool,
    /// Whether the plugin has paused virtual time for this frame, and not the game.
    holds_time: bool,
}

impl StudioPlugin {
    /// `name` is the game's. Port 0 takes any free one of 127.0.0.1. If the port is busy, that is logged, and the game
    /// goes on and is recorded.
    pub fn new(name: &str, port: u16) -> StudioPlugin {
        StudioPlugin { port: Some(port), ..StudioPlugin::recording_only(name) }
    }

    /// One that opens no port, as for a build whose testers send in [recordings](Studio::write_recording).
    pub fn recording_only(name: &str) -> StudioPlugin {
        StudioPlugin { options: RecordOptions::new(name), port: None, always: Vec::new() }
    }

    /// Records these facts at every turn, whether a brain reads them or not. An edit that reads them can then be tried
    /// on the past.
    pub fn always(mut self, facts: impl IntoIterator<Item = impl Into<String>>) -> StudioPlugin {
        self.always.extend(facts.into_iter().map(Into::into));
        self
    }

    /// Changes how much is recorded, or has a fault write the recording: `.options(|it| it.on_fault("reports"))`.
    pub fn options(self, change: impl FnOnce(RecordOptions) -> RecordOptions) -> StudioPlugin {
        StudioPlugin { options: change(self.options), ..self }
    }
}

impl Studio {
    /// The port that it listens on, or 0 if there is none.
    pub fn port(&self) -> u16 {
        self.recorder().and_then(Recorder::port).unwrap_or_default()
    }

    /// Whether the studio is holding this frame: no virtual time passes in it, and no brain thinks.
    pub fn is_paused(&self) -> bool {
        !IS_SHIPPING && self.is_paused
    }

    /// Marks an event on the studio's timeline.
    pub fn mark(&self, text: &str) {
        self.recorder().inspect(|recorder| recorder.mark(text));
    }

    /// Has the studio draw these shapes from the next frame on, in place of those of the same layer. Layers are painted
    /// in the order in which they were first drawn. `shapes` is not called in a shipping build.
    pub fn draw<I: IntoIterator<Item = Shape>>(&mut self, layer: &str, shapes: impl FnOnce() -> I) {
        if let Some(recorder) = self.recorder_mut() {
            recorder.draw(layer, shapes());
        }
    }

    /// The contents of a file with all that is still recorded, or `None` in a shipping build.
    pub fn recording(&self) -> Option<Vec<u8>> {
        self.recorder().map(Recorder::to_bytes)
    }

    /// Writes the [`recording`](Studio::recording) to a file, whose name should end in `.recording`. `cunning replay`
    /// and `cunning why` open that with no game. It replaces only an earlier recording.
    #[cfg(not(target_family = "wasm"))]
    pub fn write_recording(&self, path: impl AsRef<std::path::Path>) -> Result<(), Problem> {
        self.recorder().map_or(Ok(()), |recorder| recorder.write_file(path))
    }

    #[inline]
    pub(crate) fn recorder(&self) -> Option<&Recorder> {
        if IS_SHIPPING { None } else { self.recorder.as_ref() }
    }

    #[inline]
    pub(crate) fn recorder_mut(&mut self) -> Option<&mut Recorder> {
        if IS_SHIPPING { None } else { self.recorder.as_mut() }
    }
}

/// A run condition for a system that moves the game on without looking at the time. It holds unless the studio has
/// paused the game, and so always holds with no [`StudioPlugin`].
pub fn studio_lets_run(studio: Option<Res<Studio>>) -> bool {
    studio.is_none_or(|studio| !studio.is_paused())
}

impl Plugin for StudioPlugin {
    fn build(&self, app: &mut App) {
        let mut studio = Studio { recorder: None, is_paused: false, holds_time: false };
        if !IS_SHIPPING {
            studio.recorder = Recorder::new(self.options.clone().always(&self.always));
            if let (Some(recorder), Some(port)) = (&mut studio.recorder, self.port)
                && let Err(error) = recorder.listen(port)
            {
                log::warn!("the studio cannot attach on port {port}: {error}");
            }
            let always = self.always.clone();
            app.add_message::<Fault>()
                .add_systems(First, (hold_time.before(TimeSystems), begin_frame.after(TimeSystems)))
                .add_systems(Last, (move |world: &mut World| check_facts(&always, world)).run_if(run_once));
            #[cfg(not(target_family = "wasm"))]
            app.add_systems(Last, write_after_fault);
        }
        app.insert_resource(studio);
    }
}

/// Time is paused only while Bevy works out this frame's, so that the game's own pause stays its own.
fn hold_time(mut studio: ResMut<Studio>, mut time: ResMut<Time<Virtual>>) {
    studio.is_paused = studio.recorder_mut().is_some_and(Recorder::is_paused);
    studio.holds_time = studio.is_paused && !time.is_paused();
    if studio.holds_time {
        time.pause();
    }
}

fn begin_frame(
    mut studio: ResMut<Studio>,
    mut files: Option<ResMut<Assets<BrainFile>>>,
    mut time: ResMut<Time<Virtual>>,
) {
    if studio.holds_time {
        time.unpause();
    }
    let is_paused = studio.is_paused;
    let Some(recorder) = studio.recorder_mut() else { return };
    if !is_paused {
        recorder.frame(Recorder::tick_at(time.elapsed()));
    }
    for source in recorder.reloads() {
        let Some(files) = &mut files else { return };
        let id = files.iter().find(|file| file.1.0.name() == source.name()).map(|file| file.0);
        if let Some(mut file) = id.and_then(|id| files.get_mut(id)) {
            file.0 = source;
        }
    }
}

/// It waits for the first frame, since a `BrainPlugin` may be added after this one.
fn check_facts(always: &[String], world: &mut World) {
    let facts = world.get_resource::<Society>().map(|society| society.facts.clone()).unwrap_or_default();
    for name in always.iter().filter(|name| !facts.contains(*name)) {
        let problem = Problem::new(format!("there is no fact `{name}` to record")).suggesting(name, &facts);
        world.write_message(Fault::logged(None, problem));
    }
}

#[cfg(not(target_family = "wasm"))]
fn write_after_fault(mut studio: ResMut<Studio>, mut faults: MessageWriter<Fault>) {
    match studio.recorder_mut().and_then(Recorder::write_after_fault) {
        Some(Ok(path)) => log::warn!("{} is a recording that shows the fault", path.display()),
        Some(Err(problem)) => _ = faults.write(Fault::logged(None, problem)),
        None => {}
    }
}
