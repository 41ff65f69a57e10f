use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use super::stored::{Format, MAX_BYTES};
use super::{Outcome, Output, PERSON, Seat, Setup};
use crate::source::{LONGEST_NAME, read_at_most};
use crate::{Cancellation, Problem, Source, Ticks};

const FORMAT: Format = Format { name: "replay", version: 2 };

/// A whole match: its set-up and files, every seat's actions, its reloads, and checksums on the way.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Replay {
    pub(super) game: String,
    pub(super) setup: Setup,
    pub(super) ticks: Ticks,
    /// For each tick, the encoded list of each seat's action.
    #[serde(with = "serde_bytes")]
    pub(super) actions: Vec<u8>,
    /// In order of tick.
    pub(super) reloads: Vec<Reload>,
    /// After every [`Replay::CHECK_EVERY`] ticks.
    pub(super) checksums: Vec<u64>,
    pub(super) last_checksum: u64,
    pub(super) outcome: Outcome,
    /// The seats that a person took from their brains, each just before a tick. In order of tick.
    pub(super) handovers: Vec<(Ticks, Seat)>,
}

/// Files that changed just before a tick was played.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Reload {
    pub tick: Ticks,
    pub files: Vec<(String, Source)>,
}

impl Replay {
    pub(super) const CHECK_EVERY: u32 = 60;

    /// The name of its game.
    pub fn game(&self) -> &str {
        &self.game
    }

    /// Its length.
    pub fn ticks(&self) -> Ticks {
        self.ticks
    }

    /// Who played each seat, a brain or [`PERSON`], and over which ticks. A seat that a person took over has two entries.
    pub fn players(&self) -> Vec<(Seat, &str, Range<Ticks>)> {
        let mut players = Vec::new();
        for (seat, brain) in self.setup.seats.iter().enumerate().map(|(at, brain)| (Seat(at), brain.as_str()))
        {
            let taken = self.handovers.iter().find(|handover| handover.1 == seat && brain != PERSON);
            let taken = taken.map_or(self.ticks, |handover| handover.0.min(self.ticks));
            players.extend([(seat, brain, Ticks::ZERO..taken), (seat, PERSON, taken..self.ticks)]);
        }
        players.retain(|player| !player.2.is_empty());
        players
    }

    /// The same replay, whose matches and their forks fail at their next step once that is cancelled.
    #[doc(hidden)]
    pub fn with_cancellation(mut self, cancellation: Cancellation) -> Replay {
        self.setup.cancellation = cancellation;
        self
    }

    /// The contents of a replay file. People share those, so it holds no absolute path.
    pub fn to_bytes(&self) -> Vec<u8> {
        FORMAT.pack(&self.without_absolute_paths())
    }

    /// Reads the contents of a replay file.
    pub fn from_bytes(bytes: &[u8]) -> Result<Replay, Problem> {
        let replay: Replay = FORMAT.unpack(bytes)?;
        let reloaded = replay.reloads.iter().flat_map(|reload| &reload.files).map(|file| file.0.as_str());
        let names = replay.setup.files.opened().map(|file| file.0).chain(reloaded).chain([replay.game()]);
        if names.map(str::len).any(|length| length > LONGEST_NAME) {
            return Err(Problem::new(format!("a name in the replay is longer than {LONGEST_NAME} bytes")));
        }
        Ok(replay)
    }

    /// Reads a replay file.
    pub fn read(path: &Path) -> Result<Replay, Problem> {
        Replay::from_bytes(&read_at_most(path, MAX_BYTES)?)
            .map_err(|problem| problem.in_file(&path.display().to_string()))
    }

    /// Checks, before a match is played, that its replay can be written to a path.
    pub fn claim(path: &Path) -> Result<Output, Problem> {
        Output::claim(path, FORMAT.name, |head| FORMAT.header(head).is_some())
    }

    /// Writes a replay file. It replaces no other kind of file, and if it is interrupted the old one is still whole.
    pub fn write(&self, path: &Path) -> Result<(), Problem> {
        Replay::claim(path)?.write(&self.to_bytes())
    }
}
