//! What the studio asks of a game that is recorded: edits, pauses, breakpoints and forks.

use std::io;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use cunning_attach::Link;
use cunning_attach::pipe::Pipe;
use cunning_attach::wire::{Breakpoint, MOST_WATCHED, Order};
use cunning_core::{BrainKind, Problem, Problems, Source, Status};
use cunning_engine::Output;

use crate::recording::TICKS_A_SECOND;
use crate::{CompiledBrain, Recorder};

/// How many brains past the recorder's limit one search may add.
const MOST_FOUND: u32 = 100;

pub(crate) struct StudioLink {
    pub link: Link,
    /// If the host carries the link's bytes.
    pub pipe: Option<Pipe>,
    wishes: Wishes,
    /// Whether the game asks if it is paused.
    can_pause: bool,
    last_halt: u32,
    fork_order: Option<ForkOrder>,
}

/// These end when the studio goes, so that no game is left waiting.
#[derive(Default)]
struct Wishes {
    /// The recorder's numbers of the brains that were selected.
    watched: Vec<u32>,
    /// The search, the last tick in which it is tried, and how many it has found.
    sought: Option<(String, u32, AtomicU32)>,
    breakpoints: Vec<Breakpoint>,
    needs_facts: bool,
    is_paused: bool,
    steps: u32,
    may_have_hit: AtomicBool,
    is_halted: bool,
}

pub(crate) enum ForkOrder {
    Begin(u32, Vec<Source>),
    Leave,
}

impl StudioLink {
    #[inline]
    pub fn wants_reasons(&self, brain: Option<u32>) -> bool {
        let Wishes { watched, breakpoints, .. } = &self.wishes;
        brain.is_some_and(|brain| watched.contains(&brain)) || self.can_pause && !breakpoints.is_empty()
    }

    #[inline]
    pub fn wants_every_fact(&self, brain: u32) -> bool {
        self.wishes.needs_facts || self.wishes.watched.contains(&brain)
    }

    /// Whether the studio's search asks for an agent that is not recorded.
    #[inline]
    pub fn finds(&self, name: &str) -> bool {
        self.wishes.sought.as_ref().is_some_and(|(text, _, found)| {
            found.load(Relaxed) < MOST_FOUND
                && name.to_lowercase().contains(text)
                && found.fetch_add(1, Relaxed) < MOST_FOUND
        })
    }

    pub fn test_breakpoints(&self, agent: &str, outputs: &[Output]) {
        let fits = |id: &String, label: &String, others: &[String]| {
            self.wishes.breakpoints.iter().any(|Breakpoint { names, agent: wanted, .. }| {
                let is_named = |name: &String| names.iter().any(|wanted| wanted.eq_ignore_ascii_case(name));
                (wanted.is_empty() || wanted.eq_ignore_ascii_case(agent))
                    && (names.is_empty() || [id, label].into_iter().chain(others).any(is_named))
            })
        };
        let may_hit = |output: &Output| match output {
            Output::Decided(decision) => decision
                .options
                .iter()
                .any(|it| it.status == Status::Chosen && fits(&it.id, &it.label, &it.names)),
            Output::Entered(element) => fits(&element.id, &element.name, &element.names),
            _ => false,
        };
        if self.can_pause && outputs.iter().any(may_hit) {
            self.wishes.may_have_hit.store(true, Relaxed);
        }
    }

    fn obey(&mut self, order: Order, tick: u32) {
        let wishes = &mut self.wishes;
        match order {
            Order::Watch(ids) => {
                wishes.watched = ids.into_iter().take(MOST_WATCHED).map(|id| id as u32).collect()
            }
            Order::Find(text) => {
                let until = tick.saturating_add(2 * TICKS_A_SECOND);
                wishes.sought = (!text.is_empty()).then(|| (text.to_lowercase(), until, 0.into()));
            }
            Order::Pause(is_paused) => (wishes.is_paused, wishes.steps) = (is_paused, 0),
            Order::Step => wishes.steps = wishes.steps.saturating_add(1),
            Order::Breakpoints(all) => {
                (wishes.needs_facts, wishes.breakpoints) = (all.iter().any(|it| it.needs_facts), all);
            }
            Order::Release(halt) => wishes.is_halted &= halt != self.last_halt,
            Order::Fork(tick, edits) => self.fork_order = Some(ForkOrder::Begin(tick, edits)),
            Order::LeaveFork => self.fork_order = Some(ForkOrder::Leave),
            Order::Reload(_) => {}
        }
    }
}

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
        let (wishes, can_pause, last_halt, fork_order) = Default::default();
        self.studio.insert(StudioLink { link, pipe, wishes, can_pause, last_halt, fork_order }).link.port()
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
        if !std::mem::replace(&mut studio.can_pause, true) {
            studio.link.change(|game| game.can_pause = true);
        }
        let Wishes { is_paused, steps, may_have_hit, is_halted, .. } = &mut studio.wishes;
        if std::mem::take(may_have_hit.get_mut()) {
            (*is_halted, studio.last_halt) = (true, studio.last_halt.wrapping_add(1));
            let number = studio.last_halt;
            self.write_halt(number);
            return true;
        }
        *is_halted || *is_paused && steps.checked_sub(1).map(|left| *steps = left).is_none()
    }

    pub(crate) fn hear_studio(&mut self) {
        let tick = self.tick();
        let Some(studio) = &mut self.studio else { return };
        studio.link.frame(tick);
        studio.link.take_orders().into_iter().for_each(|order| studio.obey(order, tick));
        studio.wishes.sought.take_if(|sought| tick > sought.1);
        if !studio.link.is_attached() {
            (studio.wishes, studio.fork_order) = (Wishes::default(), Some(ForkOrder::Leave));
        }
    }

    pub(crate) fn take_fork_order(&mut self) -> Option<ForkOrder> {
        let studio = self.studio.as_mut()?;
        // The log that a halt was written to is about to be put aside.
        studio
            .fork_order
            .take()
            .inspect(|_| (studio.wishes.is_halted, studio.wishes.may_have_hit) = Default::default())
    }

    pub(crate) fn link(&mut self) -> Option<&mut Link> {
        Some(&mut self.studio.as_mut()?.link)
    }
}
