//! Going back in a match, and going on from there by another way.

use std::sync::Arc;

use super::matches::{Playback, Read, Tape};
use super::table::Echo;
use super::{Files, Match, Notes, PERSON, Replay, Seat};
use crate::{Problem, Ticks};

/// A match at one moment. It leaves out the recording, so its size does not grow with the match.
#[derive(Clone)]
pub struct Snapshot {
    state: Match,
    read: Read,
    divergence: Option<Problem>,
}

impl Snapshot {
    /// When it was taken.
    pub fn tick(&self) -> Ticks {
        self.state.tick()
    }

    /// Plays back from that moment, with the brains thinking alongside. `replay` must be of the same match,
    /// and reach that far.
    pub fn re_run(&self, replay: Arc<Replay>) -> Match {
        assert!(replay.actions.len() >= self.read.actions, "the replay ends before the snapshot");
        self.state.with_tape(Tape::Playing(Playback {
            replay,
            read: self.read,
            divergence: self.divergence.clone(),
        }))
    }
}

// For the debugger alone.
#[doc(hidden)]
impl Match {
    /// Keeps this moment of a match that is being recorded or played back.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot {
            state: self.with_tape(Tape::Off),
            read: self.read(),
            divergence: self.divergence().cloned(),
        }
    }

    /// A copy to look ahead with. It records nothing.
    pub fn clone_unrecorded(&self) -> Match {
        self.with_tape(if let Tape::Playing(_) = self.tape { self.tape.clone() } else { Tape::Off })
    }

    /// How many times its files have changed.
    pub fn reloads(&self) -> usize {
        self.read().reloads
    }

    /// The seat that a person can act for now.
    pub fn person(&self) -> Option<Seat> {
        self.table.person().filter(|_| !matches!(self.tape, Tape::Playing(_)))
    }

    /// A live match that shares this one's past, and records it. A person takes the seat `taken`; people's other
    /// seats repeat what they did in the replay. Files that are not yet open are found as `files` finds them.
    pub fn fork(&self, taken: Option<Seat>, files: Files) -> Result<Match, Problem> {
        let (read, tick) = (self.read(), self.tick());
        let (mut replay, script) = match &self.tape {
            Tape::Off => return Err(Problem::new("only a recorded match can be forked")),
            Tape::Recording(replay) => (Replay::clone(replay), None),
            Tape::Playing(playback) => (Replay::clone(&playback.replay), Some(playback.replay.clone())),
        };
        if !self.table.is_seated() {
            return Err(Problem::new("a replay cannot be forked without its brains"));
        }
        replay.actions.truncate(read.actions);
        replay.reloads.truncate(read.reloads);
        replay.handovers.truncate(read.handovers);
        replay.checksums.truncate((tick.0 / Replay::CHECK_EVERY) as usize);

        let mut fork = self.with_tape(Tape::Off);
        fork.setup.files.look_as(files, self.info.files);
        if let Some(seat) = taken {
            let brain = fork.setup.seats.get_mut(seat.0).filter(|_| self.info.seats[seat.0].playable);
            *brain.ok_or_else(|| Problem::new("a person cannot take that seat"))? = PERSON.to_owned();
            replay.handovers.push((tick, seat));
            fork.table.hand_over(seat);
            // The tick limit is for matches without a person.
            (fork.setup.endless, replay.setup.endless) = (true, true);
        }
        fork.table.echo(Echo { script, read: read.actions, taken });
        fork.tape = Tape::Recording(Box::new(replay));
        Ok(fork)
    }

    pub(super) fn with_tape(&self, tape: Tape) -> Match {
        let mut journal = self.journal.clone();
        journal.notes = Notes::default();
        let (setup, deferred) = (self.setup.clone(), self.deferred.clone());
        Match { info: self.info, table: self.table.duplicate(), setup, journal, tape, deferred }
    }

    fn read(&self) -> Read {
        match &self.tape {
            Tape::Off => Read::default(),
            Tape::Playing(playback) => playback.read,
            Tape::Recording(replay) => Read {
                actions: replay.actions.len(),
                reloads: replay.reloads.len(),
                handovers: replay.handovers.len(),
            },
        }
    }
}
