//! The calls by which a game that is recorded meets the studio.

use std::io;

use cunning_attach::Link;
use cunning_attach::pipe::Pipe;
use cunning_core::{BrainKind, Problem, Problems, Source};

use crate::recording::TICKS_A_SECOND;
use crate::studio_link::{ForkOrder, StudioLink};
use crate::{CompiledBrain, Recorder};

impl Recorder {
    /// Lets `cunning studio --attach PORT` show the recording, and send edits. Port 0 takes any free one of 127.0.0.1;
    /// the port is returned.
    pub fn listen(&mut self, port: u16) -> io::Result<u16> {
        Ok(self.use_link(Link::listen(&self.options.game, TICKS_A_SECOND, port)?, None))
    }

    pub(crate) fn open_pipe(&mut self) {
        let (link, pipe) = Link::piped(&self.options.game, TICKS_A_SECOND);
        self.use_link(link, Some(pipe));
    }

    /// Gives its port.
    fn use_link(&mut self, mut link: Link, pipe: Option<Pipe>) -> u16 {
        link.send_log(&self.log);
        self.studio.insert(StudioLink::new(link, pipe)).link.port()
    }

    /// The port that it listens on.
    pub fn port(&self) -> Option<u16> {
        Some(self.studio.as_ref()?.link.port())
    }

    /// Gives the editor the words of some files.
    pub fn describe_kind(&mut self, kind: BrainKind) {
        self.link().into_iter().for_each(|link| link.describe_kind(kind.clone()));
    }

    /// Shows a brain's files in the editor, at first and after each reload.
    pub fn offer(&mut self, brain: &CompiledBrain) {
        let Some(link) = self.link() else { return };
        let elements = brain.elements();
        for source in brain.sources() {
            let own = elements.iter().filter(|element| &*element.source.file == source.name());
            link.offer(source, own.cloned().collect());
        }
    }

    /// Says why a file was not taken up. One that has never compiled is shown as it is, so that it can be mended there.
    pub fn refuse(&mut self, source: &Source, has_compiled: bool, problems: &Problems) {
        let Some(link) = self.link() else { return };
        if !has_compiled {
            link.offer(source, Vec::new());
        }
        let placed =
            |it: &Problem| if it.file.is_some() { it.clone() } else { it.clone().in_file(source.name()) };
        link.refuse(Problems(problems.0.iter().map(placed).collect()));
    }

    /// The offered files that were edited in the studio since this was last called.
    pub fn reloads(&mut self) -> Vec<Source> {
        self.link().map(Link::reloads).unwrap_or_default()
    }

    /// Whether the studio wants the game to skip this frame. A game that asks before each frame can be paused and
    /// stepped, and stops at breakpoints. It is false whenever no studio is attached.
    pub fn is_paused(&mut self) -> bool {
        self.hear_studio();
        let Some(studio) = &mut self.studio else { return false };
        let Some(halt) = studio.begin_halt() else { return studio.skips_frame() };
        self.write_halt(halt);
        true
    }

    pub(crate) fn hear_studio(&mut self) {
        let tick = self.tick();
        self.studio.iter_mut().for_each(|studio| studio.hear(tick));
    }

    pub(crate) fn take_fork_order(&mut self) -> Option<ForkOrder> {
        self.studio.as_mut()?.take_fork_order()
    }

    pub(crate) fn link(&mut self) -> Option<&mut Link> {
        Some(&mut self.studio.as_mut()?.link)
    }
}
