//! What the studio has asked of a game that is recorded: whom it watches, and its pauses, breakpoints and forks.

use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};

use cunning_attach::Link;
use cunning_attach::pipe::Pipe;
use cunning_attach::wire::{Breakpoint, MOST_WATCHED, Order};
use cunning_core::{Source, Status};
use cunning_engine::Output;

use crate::recording::TICKS_A_SECOND;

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
    pub fn new(link: Link, pipe: Option<Pipe>) -> StudioLink {
        let (wishes, can_pause, last_halt, fork_order) = Default::default();
        StudioLink { link, pipe, wishes, can_pause, last_halt, fork_order }
    }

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

    /// The number of a new halt, if a breakpoint may have been hit. To ask tells the studio that the game can pause.
    pub fn begin_halt(&mut self) -> Option<u32> {
        if !std::mem::replace(&mut self.can_pause, true) {
            self.link.change(|game| game.can_pause = true);
        }
        std::mem::take(self.wishes.may_have_hit.get_mut()).then(|| {
            (self.wishes.is_halted, self.last_halt) = (true, self.last_halt.wrapping_add(1));
            self.last_halt
        })
    }

    /// A frame that is not skipped in a pause uses up one of the steps that were asked for.
    pub fn skips_frame(&mut self) -> bool {
        let Wishes { is_paused, steps, is_halted, .. } = &mut self.wishes;
        *is_halted || *is_paused && steps.checked_sub(1).map(|left| *steps = left).is_none()
    }

    pub fn hear(&mut self, tick: u32) {
        self.link.frame(tick);
        self.link.take_orders().into_iter().for_each(|order| self.obey(order, tick));
        self.wishes.sought.take_if(|sought| tick > sought.1);
        if !self.link.is_attached() {
            (self.wishes, self.fork_order) = (Wishes::default(), Some(ForkOrder::Leave));
        }
    }

    pub fn take_fork_order(&mut self) -> Option<ForkOrder> {
        // The log that a halt was written to is about to be put aside.
        self.fork_order
            .take()
            .inspect(|_| (self.wishes.is_halted, self.wishes.may_have_hit) = Default::default())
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
