//! What a runtime does for the debugger. In a build that was made with `CUNNING_SHIPPING=1`, all of it does nothing.

use std::io;

use cunning_attach::IS_SHIPPING;
use cunning_attach::pipe::Pipe;
use cunning_core::{Problem, Role, Shape};

use super::Runtime;
use crate::{RecordOptions, Recorder};

impl<W: 'static> Runtime<W> {
    /// Records all that each brain is told from now on, so that it can be run again with no game. If that has begun
    /// already, it goes on with these options. Call it after [`add_kind`](Runtime::add_kind).
    pub fn record(&mut self, options: RecordOptions) -> Result<(), Problem> {
        let facts = || self.kinds.iter().flat_map(|kind| kind.vocabulary.words().with_role(Role::Fact));
        if let Some(name) = options.always.iter().find(|name| facts().all(|fact| fact.1.name != **name)) {
            let problem = Problem::new(format!("there is no fact `{name}` to record"));
            return Err(problem.suggesting(name, facts().map(|fact| &fact.1.name)));
        }
        match self.recorder_mut() {
            Some(recorder) => recorder.options = options,
            None => self.begin_recording(options),
        }
        Ok(())
    }

    /// Lets `cunning studio --attach PORT` show and rewind every brain, and send edits. It begins to
    /// [`record`](Runtime::record) if that has not been asked for. Port 0 takes any free one of 127.0.0.1; the port is
    /// returned. Only a studio of the same user can attach.
    pub fn attach_studio(&mut self, game: &str, port: u16) -> io::Result<u16> {
        self.open_link(game, |recorder| recorder.listen(port)).unwrap_or(Ok(port))
    }

    /// The same where there are no sockets. The host carries the bytes of [`Runtime::studio_pipe`].
    #[doc(hidden)]
    pub fn attach_studio_by_pipe(&mut self, game: &str) {
        self.open_link(game, Recorder::open_pipe);
    }

    #[doc(hidden)]
    pub fn studio_pipe(&mut self) -> Option<&mut Pipe> {
        self.recorder_mut()?.studio.as_mut()?.pipe.as_mut()
    }

    /// `None` in a build for players.
    fn open_link<T>(&mut self, game: &str, open: impl FnOnce(&mut Recorder) -> T) -> Option<T> {
        if !self.is_recording() {
            self.begin_recording(RecordOptions::new(game));
        }
        let recorder = self.recorder.as_mut().filter(|_| !IS_SHIPPING)?;
        game.clone_into(&mut recorder.options.game);
        let opened = open(recorder);
        self.kinds.iter().for_each(|kind| recorder.describe_kind(kind.described.clone()));
        self.brains.values().for_each(|loaded| recorder.offer(&loaded.brain));
        Some(opened)
    }

    /// Whether [`record`](Runtime::record) or [`attach_studio`](Runtime::attach_studio) has taken effect.
    pub fn is_recording(&self) -> bool {
        self.recorder().is_some()
    }

    /// The contents of a file with all that is still recorded, if anything is. `cunning replay` and `cunning why` open
    /// that with no game.
    pub fn recording(&self) -> Option<Vec<u8>> {
        self.recorder().map(Recorder::to_bytes)
    }

    /// Writes the [`recording`](Runtime::recording) to a file, whose name should end in `.recording`. It replaces only
    /// an earlier recording.
    #[cfg(not(target_family = "wasm"))]
    pub fn write_recording(&self, path: impl AsRef<std::path::Path>) -> Result<(), Problem> {
        match self.recorder() {
            Some(recorder) => recorder.write_file(path),
            None if IS_SHIPPING => Ok(()),
            None => {
                Err(Problem::new("nothing has been recorded")
                    .with_help("call `record` or `attach_studio` first"))
            }
        }
    }

    /// Marks something that happened on the studio's timeline, such as "the alarm goes off".
    pub fn mark(&self, text: &str) {
        self.recorder().inspect(|recorder| recorder.mark(text));
    }

    /// Has the studio draw these shapes from the next step on, in place of those of the same layer. Layers are painted
    /// in the order in which they were first drawn. `shapes` is called only while the runtime records.
    pub fn draw<I: IntoIterator<Item = Shape>>(&mut self, layer: &str, shapes: impl FnOnce() -> I) {
        if let Some(recorder) = self.recorder_mut() {
            recorder.draw(layer, shapes());
        }
    }

    /// Whether the studio wants the game to skip this frame, its [`step`](Runtime::step) included. A game that asks
    /// before each frame can be paused and stepped, and stops at breakpoints. It is false while no studio is attached.
    ///
    /// If the game [offers saves](Runtime::offer_saves), this is where its world is saved and loaded.
    pub fn is_paused(&mut self, world: &mut W) -> bool {
        let Some(recorder) = self.recorder_mut() else { return false };
        let is_paused = recorder.is_paused();
        self.obey_fork_order(world);
        self.take_up_edits(world);
        if !is_paused {
            self.save_if_due(world);
        }
        self.flush_recording();
        is_paused
    }

    #[inline]
    pub(super) fn recorder(&self) -> Option<&Recorder> {
        self.recorder.as_deref().filter(|_| !IS_SHIPPING)
    }

    #[inline]
    pub(super) fn recorder_mut(&mut self) -> Option<&mut Recorder> {
        self.recorder.as_deref_mut().filter(|_| !IS_SHIPPING)
    }

    pub(super) fn begin_frame(&mut self, world: &mut W) {
        let tick = self.tick;
        let Some(recorder) = self.recorder_mut() else { return };
        recorder.frame(tick);
        self.take_up_edits(world);
    }

    /// Call this after any calls on brains.
    pub(super) fn flush_recording(&mut self) {
        let Some(recorder) = self.recorder.as_mut().filter(|_| !IS_SHIPPING) else { return };
        recorder.flush(&mut self.calls);
        recorder.make_room();
        #[cfg(not(target_family = "wasm"))]
        match recorder.write_after_fault() {
            Some(Ok(path)) => {
                let said = cunning_engine::Output::Printed("this recording shows the fault".to_owned());
                self.report_on_file(&path.display().to_string(), said)
            }
            Some(Err(problem)) => self.report_on_file("", cunning_engine::Output::Problem(problem)),
            None => {}
        }
    }

    fn begin_recording(&mut self, options: RecordOptions) {
        self.recorder = Recorder::new(options).map(Box::new);
        self.recorder.iter_mut().for_each(|recorder| recorder.frame(self.tick));
    }

    fn take_up_edits(&mut self, world: &mut W) {
        let Some(recorder) = self.recorder_mut() else { return };
        let (saved, tick) = (recorder.reloads(), recorder.tick());
        let forked = self.saves.as_mut().map(|saves| saves.edits_due(tick)).unwrap_or_default();
        for source in forked.into_iter().chain(saved) {
            self.reload_and_report(source, world);
        }
    }
}
