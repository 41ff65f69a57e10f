use cunning_core::ReadingKind;
use cunning_core::Stream;
use cunning_expr::{Frame, Local, Value};
use smallvec::SmallVec;

use crate::model::{Layout, Model, ROOT, Slot};
use crate::{Event, bits};

/// One running copy of a [`Chart`](crate::Chart): its active states, variables, timers and random numbers.
///
/// It is 64 bytes. It takes more on the heap only if its chart has over 63 states or three words of
/// variables, clock, entry times and timers.
#[derive(Debug, PartialEq)]
pub struct Agent {
    /// See [`Layout`]. The header is the chart's number, two flags, and the leaf that was last entered.
    pub(crate) words: SmallVec<[u64; 5]>,
    pub(crate) stream: Stream,
}

pub(crate) const LEAF: u64 = 0xffff;
pub(crate) const FINISHED: u64 = 1 << 16;
pub(crate) const STOPPED: u64 = 1 << 17;

impl Agent {
    pub(crate) fn blank(chart: u32, layout: &Layout, stream: Stream) -> Agent {
        let mut words = SmallVec::with_capacity(layout.capacity);
        words.resize(layout.timers, 0);
        words[0] = u64::from(chart) << 32;
        bits::add(&mut words[layout.active.clone()], ROOT);
        Agent { words, stream }
    }

    /// Whether it has entered a top-level `<final>`. It then ignores events and time.
    pub fn is_finished(&self) -> bool {
        self.words[0] & FINISHED != 0
    }

    /// Whether a fault stopped it. It then ignores events and time until a chart [adopts](crate::Chart::adopt) it.
    pub fn is_stopped(&self) -> bool {
        self.words[0] & STOPPED != 0
    }

    #[inline]
    pub(crate) fn is_running(&self) -> bool {
        self.words[0] & (FINISHED | STOPPED) == 0
    }

    /// Sets a flag. The root, as a leaf, has no routes, so that no short cut misses the flag.
    pub(crate) fn halt(&mut self, flag: u64) {
        self.words[0] = self.words[0] & !LEAF | flag;
    }

    #[inline]
    pub(crate) fn active(&self, layout: &Layout) -> &[u64] {
        &self.words[layout.active.clone()]
    }

    #[inline]
    pub(crate) fn clock(&self, layout: &Layout) -> u64 {
        layout.clock.map_or(0, |word| self.words[word])
    }

    pub(crate) fn timers(&self, layout: &Layout) -> impl ExactSizeIterator<Item = &[u64]> {
        self.words[layout.timers..].chunks(layout.timer_words)
    }

    /// Adds a timer after those that are due no later.
    pub(crate) fn add_timer(&mut self, model: &Model, due: u64, send: usize, event: &Event) {
        let layout = &model.layout;
        let start = layout.timers
            + self.timers(layout).take_while(|timer| timer[0] <= due).count() * layout.timer_words;
        self.words.insert_many(start, std::iter::repeat_n(0, layout.timer_words));
        (self.words[start], self.words[start + 1]) = (due, send as u64);
        for ((field, value), words) in
            model.sends[send].data.iter().zip(self.words[start + 2..].chunks_mut(2))
        {
            event.field(*field, value.kind()).pack(words);
        }
    }

    pub(crate) fn remove_timer(&mut self, layout: &Layout, index: usize) {
        let start = layout.timers + index * layout.timer_words;
        self.words.drain(start..start + layout.timer_words);
    }
}

pub(crate) fn timer_event(model: &Model, timer: &[u64]) -> Event {
    let send = &model.sends[timer[1] as usize];
    let data = send.data.iter().zip(timer[2..].chunks(2));
    data.fold(Event::named(send.event), |event, ((field, value), words)| {
        event.with_field(*field, value.kind().unpack(words))
    })
}

// A derived clone would drop the room that is kept for timers, and the next step would allocate.
impl Clone for Agent {
    fn clone(&self) -> Agent {
        let mut words = SmallVec::with_capacity(self.words.capacity());
        words.extend_from_slice(&self.words);
        Agent { words, stream: self.stream.clone() }
    }
}

/// An agent as its chart's expressions see it.
pub(crate) struct AgentFrame<'a> {
    pub(crate) model: &'a Model,
    pub(crate) words: &'a [u64],
    pub(crate) event: &'a Event,
    pub(crate) stream: &'a mut Stream,
}

impl Frame for AgentFrame<'_> {
    #[inline]
    fn local(&self, local: Local) -> Value {
        let layout = &self.model.layout;
        match self.model.slots[local.0 as usize] {
            Slot::Variable { word, kind } => kind.unpack(&self.words[word..]),
            Slot::In(state) => bits::has(&self.words[layout.active.clone()], state).into(),
            Slot::TimeSince { stamp } => {
                let now = layout.clock.map_or(0, |word| self.words[word]);
                (now.saturating_sub(self.words[stamp]) as f64 / 1e9).into()
            }
            Slot::EventName => self.event.name.into(),
            Slot::EventData(field, kind) => self.event.field(field, kind),
        }
    }

    fn kind_of(&self, local: Local) -> ReadingKind {
        match self.model.slots[local.0 as usize] {
            Slot::Variable { .. } | Slot::TimeSince { .. } => ReadingKind::Variable,
            Slot::EventData(..) => ReadingKind::EventData,
            Slot::In(_) | Slot::EventName => ReadingKind::Derived,
        }
    }

    #[inline]
    fn stream(&mut self) -> &mut Stream {
        self.stream
    }
}
