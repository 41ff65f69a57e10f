//! The studio's copy of one of a game's logs.

use std::collections::VecDeque;

use cunning_attach::log::{Log, Slice};
use cunning_core::{Problem, Ticks};
use cunning_debugger::recorded::Playback;
use cunning_runtime::recording::{Recording, pack};

/// Past this much of the log, the oldest is forgotten. It takes about as much again once it is sorted into tracks.
const MOST_BYTES: usize = 128 << 20;

#[derive(Default)]
pub struct RecordedRun {
    pub playback: Playback,
    /// For saving.
    log: Log,
    /// The tick at which each of its chunks begins.
    chunk_ticks: VecDeque<Ticks>,
    pub last: Option<Slice>,
    /// Why the rest of the log cannot be read.
    pub problem: Option<Problem>,
}

impl RecordedRun {
    pub fn of(recording: Recording) -> RecordedRun {
        RecordedRun { playback: Playback::new(recording), ..RecordedRun::default() }
    }

    pub fn recording(&self) -> &Recording {
        &self.playback.recording
    }

    pub fn range(&self) -> (Ticks, Ticks) {
        (Ticks(self.recording().first()), Ticks(self.recording().end()))
    }

    /// Whether a slice is of this log, with nothing missing before it.
    pub fn can_take(&self, slice: &Slice) -> bool {
        self.last.is_none_or(|last| last.run == slice.run && slice.from <= last.from + last.length)
    }

    /// It skips what it has already, since a game that leaves a fork sends its whole log again.
    pub fn take(&mut self, slice: Slice, bytes: &[u8]) {
        let known = self.last.map_or(0, |last| (last.from + last.length).saturating_sub(slice.from)) as usize;
        let Some(new) = bytes.get(known..).filter(|new| !new.is_empty() && self.problem.is_none()) else {
            return;
        };
        if slice.starts_a_chunk && known == 0 {
            self.log.begin_chunk();
            self.chunk_ticks.push_back(self.range().1);
        }
        self.log.append(new);
        (self.last, self.problem) = (Some(slice), self.playback.add(new).err());
        if self.log.trim_to(MOST_BYTES) {
            self.chunk_ticks.drain(..self.chunk_ticks.len() - self.log.chunks().count());
            self.playback.forget_before(self.chunk_ticks[0]);
        }
    }

    /// The contents of its file. `None` if it came from one.
    pub fn to_bytes(&self) -> Option<Vec<u8>> {
        self.last.map(|_| pack(&self.log))
    }
}
