use std::sync::Arc;

use cunning_core::Stream;
use cunning_expr::{Datum, Failure, Type};

use crate::memory::Memory;
use crate::message::{Letter, Message, Target};
use crate::model::{Layout, Model, ROOT, Variable};
use crate::statement::Send;
use crate::{Event, bits};

/// One running copy of a [`Chart`](crate::Chart): its active states, variables, timers and random numbers.
///
/// It is 64 bytes. It takes more on the heap only if its chart has over 63 states or three words of
/// variables, clock, entry times and timers, or has lists, records or invoked charts.
#[derive(Clone, Debug, PartialEq)]
pub struct Agent {
    /// See [`Layout`]. The header is the chart's number, two flags, and the leaf that was last entered.
    pub(crate) words: Memory<Session>,
    pub(crate) stream: Stream,
}

/// What does not fit in words. Only the agents of a chart that needs it have one.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Session {
    /// `_sessionid`
    pub(crate) id: Arc<str>,
    /// What the chart that invoked this one calls it.
    pub(crate) invoke_id: Option<Arc<str>>,
    /// The variables whose type is known only while running.
    pub(crate) data: Vec<Datum>,
    /// `_event`, between calls.
    pub(crate) event: Message,
    /// One for each timer, if the chart has envelopes.
    pub(crate) letters: Vec<Letter>,
    /// One for each `<invoke>` of a chart.
    pub(crate) children: Vec<Invocation>,
    /// How many ids it has made up.
    pub(crate) ids: u32,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Invocation {
    /// Its state is not active, or has yet to settle.
    Idle,
    /// An error kept it from starting.
    Failed,
    /// It is kept when it has finished, until its state is left.
    Started(Agent),
}

pub(crate) const LEAF: u64 = 0xffff;
pub(crate) const FINISHED: u64 = 1 << 16;
pub(crate) const STOPPED: u64 = 1 << 17;

impl Agent {
    pub(crate) fn blank(chart: u32, model: &Model, stream: Stream) -> Agent {
        let layout = &model.layout;
        let session = model.has_session().then(|| Session {
            id: "agent".into(),
            invoke_id: None,
            data: vec![Datum::Undefined; layout.data],
            event: Message::none(),
            letters: Vec::new(),
            children: vec![Invocation::Idle; model.invokes.len()],
            ids: 0,
        });
        let mut words = Memory::new(layout.timers, layout.capacity, session.map(Box::new));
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

    pub(crate) fn get(&self, variable: &Variable) -> Datum {
        match self.words.session() {
            Some(session) if variable.kind == Type::Any => session.data[variable.word].clone(),
            _ => variable.kind.unpack(&self.words[variable.word..]).into(),
        }
    }

    /// Fails if the variable has another type.
    pub(crate) fn set(&mut self, variable: &Variable, datum: Datum) -> Result<(), Failure> {
        match self.words.session_mut() {
            Some(session) if variable.kind == Type::Any => session.data[variable.word] = datum,
            _ => datum.to_value(variable.kind)?.pack(&mut self.words[variable.word..]),
        }
        Ok(())
    }

    /// Adds a timer after those that are due no later.
    pub(crate) fn add_timer(&mut self, model: &Model, due: u64, send: usize, letter: Letter) {
        let layout = &model.layout;
        let index = self.timers(layout).take_while(|timer| timer[0] <= due).count();
        let start = layout.timers + index * layout.timer_words;
        self.words.insert_zeros(start, layout.timer_words);
        (self.words[start], self.words[start + 1]) = (due, send as u64);
        match self.words.session_mut() {
            Some(session) if model.has_envelopes => session.letters.insert(index, letter),
            _ => (model.sends[send].data.fields.iter().zip(self.words[start + 2..].chunks_mut(2))).for_each(
                |((field, code), words)| letter.message.typed_field(*field, code.kind()).pack(words),
            ),
        }
    }

    pub(crate) fn remove_timer(&mut self, layout: &Layout, index: usize) {
        let start = layout.timers + index * layout.timer_words;
        self.words.remove(start..start + layout.timer_words);
        if let Some(session) = self.words.session_mut().filter(|session| index < session.letters.len()) {
            session.letters.remove(index);
        }
    }

    pub(crate) fn remove_timers(&mut self, layout: &Layout) {
        self.words.remove(layout.timers..self.words.len());
        self.words.session_mut().into_iter().for_each(|session| session.letters.clear());
    }

    /// The `<send>` that set a timer.
    pub(crate) fn timer_send<'a>(&self, model: &'a Model, index: usize) -> &'a Send {
        &model.sends[self.words[model.layout.timers + index * model.layout.timer_words + 1] as usize]
    }

    /// What a timer delivers.
    pub(crate) fn timer_letter(&self, model: &Model, index: usize) -> Letter {
        if let Some(letter) = self.words.session().and_then(|session| session.letters.get(index)) {
            return letter.clone();
        }
        let (send, start) =
            (self.timer_send(model, index), model.layout.timers + index * model.layout.timer_words);
        let data = send.data.fields.iter().zip(self.words[start + 2..].chunks(2));
        let event = data.fold(Event::named(send.event), |event, ((field, code), words)| {
            event.with_field(*field, code.kind().unpack(words))
        });
        Letter { message: event.into(), target: Target::Itself }
    }
}
