//! All that is recorded of one brain.

use std::collections::VecDeque;
use std::sync::{Arc, OnceLock};

use cunning_core::{Problem, Source};
use cunning_engine::Words;
use cunning_expr::Handle;

use super::entry::{StoredFiles, append};
use crate::{CompiledBrain, ENGINES};

/// It stays the same for an agent that comes back under its name, and in a fork.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct TrackId(pub u32);

#[derive(Clone)]
pub struct Track {
    pub id: TrackId,
    /// Its agent's name, and after that its file's if it is not the agent's first brain: `bob/barks.toml`.
    pub label: Arc<str>,
    pub agent: Arc<str>,
    pub(super) segments: VecDeque<Arc<Segment>>,
    /// How many segments came before those.
    pub(super) forgotten: usize,
    /// The recorder's, for the last brain that had this track.
    pub(super) number: u32,
}

/// A snapshot, and the calls from there to the next.
#[derive(Clone)]
pub(super) struct Segment {
    pub tick: u32,
    /// The last tick of a brain that is gone.
    pub end: Option<u32>,
    pub handle: Handle,
    pub files: Arc<BrainFiles>,
    pub is_a_break: bool,
    pub saved: Vec<u8>,
    /// Each is its tick and its bytes, in postcard.
    pub calls: Vec<u8>,
    pub positions: Vec<(u32, [f32; 3])>,
    /// The explanations of its agent's senses, kept as the calls are. Each lasts until the next.
    pub senses: Vec<u8>,
}

/// One version of a brain's files, with the words that they were compiled against.
pub struct BrainFiles {
    pub(super) json: String,
    engine: String,
    pub sources: Vec<Source>,
    pub words: Arc<Words>,
    compiled: OnceLock<Result<CompiledBrain, Problem>>,
}

impl BrainFiles {
    pub(super) fn read(json: &str) -> Option<BrainFiles> {
        let StoredFiles { engine, sources, words, strictness } = serde_json::from_str(json).ok()?;
        let words = Arc::new(Words::new(&words, strictness).ok().filter(|_| !sources.is_empty())?);
        Some(BrainFiles { json: json.to_owned(), engine, sources, words, compiled: OnceLock::new() })
    }

    pub fn name(&self) -> &str {
        self.sources[0].name()
    }

    /// It fails only if this release no longer takes the files.
    pub fn compiled(&self) -> Result<&CompiledBrain, Problem> {
        let compile = || {
            let engine = ENGINES.iter().find(|engine| engine.name == self.engine);
            let engine =
                engine.ok_or_else(|| Problem::new(format!("this build has no engine `{}`", self.engine)))?;
            CompiledBrain::with_engine(engine, &self.sources, &self.words)
                .map_err(|mut all| all.0.swap_remove(0))
        };
        self.compiled.get_or_init(compile).as_ref().map_err(Clone::clone)
    }
}

impl Segment {
    pub fn add_call(&mut self, tick: u32, call: &[u8]) {
        append(&(tick, serde_bytes::Bytes::new(call)), &mut self.calls);
    }

    pub fn add_senses(&mut self, tick: u32, explanations: &[u8]) {
        append(&(tick, serde_bytes::Bytes::new(explanations)), &mut self.senses);
    }

    /// The last explanations up to a tick, with their own tick and the offset of the next.
    fn senses_until(&self, tick: u32) -> Option<(u32, &[u8], usize)> {
        let all = std::iter::successors(dated(&self.senses, 0), |last| dated(&self.senses, last.2));
        all.take_while(|senses| senses.0 <= tick).last()
    }

    /// The tick and the bytes of the call at this offset, and the offset of the next.
    pub fn call_at(&self, offset: usize) -> Option<(u32, &[u8], usize)> {
        dated(&self.calls, offset)
    }
}

fn dated(records: &[u8], offset: usize) -> Option<(u32, &[u8], usize)> {
    let ((tick, bytes), rest) = postcard::take_from_bytes(records.get(offset..)?).ok()?;
    Some((tick, bytes, records.len() - rest.len()))
}

impl Track {
    /// The first tick that is recorded of it.
    pub fn first(&self) -> u32 {
        self.segments.front().map_or(0, |first| first.tick)
    }

    /// Its last tick, if it is gone.
    pub fn end(&self) -> Option<u32> {
        self.segments.back()?.end
    }

    pub fn is_alive_at(&self, tick: u32) -> bool {
        self.segment_at(tick).is_some_and(|segment| segment.end.is_none_or(|end| tick <= end))
    }

    /// Whether it is its agent's first brain.
    pub fn is_first(&self) -> bool {
        self.label == self.agent
    }

    pub fn files_at(&self, tick: u32) -> Option<&Arc<BrainFiles>> {
        Some(&self.segment_at(tick)?.files)
    }

    pub fn handle_at(&self, tick: u32) -> Option<Handle> {
        Some(self.segment_at(tick)?.handle)
    }

    pub fn position_at(&self, tick: u32) -> Option<[f32; 3]> {
        let positions = &self.segment_at(tick)?.positions;
        Some(positions[positions.partition_point(|it| it.0 <= tick).checked_sub(1)?].1)
    }

    /// With the tick at which they were written.
    pub(super) fn senses_at(&self, tick: u32) -> Option<(u32, &[u8])> {
        self.segment_at(tick)?.senses_until(tick).map(|(written, bytes, _)| (written, bytes))
    }

    /// Whether it has had a break, such as a reload, after the first of these ticks and up to the second.
    pub fn breaks_between(&self, after: u32, tick: u32) -> bool {
        self.segments.iter().any(|segment| segment.is_a_break && segment.tick > after && segment.tick <= tick)
    }

    /// By its number, which counts those that are forgotten.
    pub(super) fn segment(&self, number: usize) -> Option<&Segment> {
        self.segments.get(number.checked_sub(self.forgotten)?).map(Arc::as_ref)
    }

    pub(super) fn open_segment(&mut self) -> Option<&mut Segment> {
        self.segments.back_mut().map(Arc::make_mut)
    }

    /// As it was at a tick, if it had begun.
    pub(super) fn until(&self, tick: u32) -> Option<Track> {
        let mut track = self.clone();
        track.segments.retain(|segment| segment.tick <= tick);
        let (last, mut length) = (track.open_segment()?, 0);
        while let Some((_, _, next)) = last.call_at(length).filter(|call| call.0 <= tick) {
            length = next;
        }
        last.calls.truncate(length);
        last.positions.retain(|position| position.0 <= tick);
        last.senses.truncate(last.senses_until(tick).map_or(0, |senses| senses.2));
        last.end.take_if(|end| *end > tick);
        Some(track)
    }

    /// It says whether anything is left.
    pub(super) fn forget_before(&mut self, tick: u32) -> bool {
        let count = self.segments.partition_point(|segment| segment.tick < tick).saturating_sub(1);
        self.segments.drain(..count);
        self.forgotten += count;
        self.end().is_none_or(|end| end >= tick)
    }

    fn segment_at(&self, tick: u32) -> Option<&Segment> {
        Some(&self.segments[self.segments.partition_point(|segment| segment.tick <= tick).checked_sub(1)?])
    }
}
