//! Runs one brain again from its track, with no game.

use cunning_core::Problem;
use cunning_engine::{NoEnvironment, Output};

use super::entry::damaged;
use super::track::Segment;
use super::{Call, Difference, Played, Recording, Track, TrackId, delta, replay};
use crate::{Runner, SavedBrain, StepContext};

/// One brain at a place in its track. It goes on as the recording grows.
#[derive(Clone)]
pub struct Player {
    track: TrackId,
    runner: Runner,
    segment: usize,
    /// Of its next call there.
    offset: usize,
    last_call: Vec<u8>,
    breaks: u32,
    divergence: Option<Problem>,
}

/// A call that has been played again.
pub struct Rerun {
    pub call: Call,
    pub outputs: Vec<Output>,
}

fn restore(recording: &Recording, segment: &Segment) -> Result<Runner, Problem> {
    recording.cancellation.check()?;
    let (brain, saved) = (segment.files.compiled()?, SavedBrain::from_bytes(&segment.saved)?);
    Ok(Runner::restore(brain, saved, &mut StepContext::new(&mut NoEnvironment, &mut Vec::new()))?.0)
}

impl Player {
    /// At the last snapshot from which all of a tick's calls can be played, or else at the first.
    pub fn near(recording: &Recording, track: &Track, tick: u32) -> Result<Player, Problem> {
        let index = track.segments.partition_point(|segment| segment.tick < tick).saturating_sub(1);
        let runner = restore(recording, track.segments.get(index).ok_or_else(damaged)?)?;
        Ok(Player {
            track: track.id,
            runner,
            segment: track.forgotten + index,
            offset: 0,
            last_call: Vec::new(),
            breaks: 0,
            divergence: None,
        })
    }

    /// Just before the calls of a tick, and after any reload that preceded them.
    pub fn before(recording: &Recording, track: &Track, tick: u32) -> Result<Player, Problem> {
        let mut player = Player::near(recording, track, tick)?;
        while let Some(last) = tick.checked_sub(1)
            && player.next(recording, last, false)?.is_some()
        {}
        player.cross_snapshots(recording, track, tick).map(|()| player)
    }

    pub fn runner(&self) -> &Runner {
        &self.runner
    }

    /// How often something other than its calls has changed it, such as a reload.
    pub fn breaks(&self) -> u32 {
        self.breaks
    }

    /// The first time that it did not do as it was recorded to. It is right again from the next snapshot.
    pub fn divergence(&self) -> Option<&Problem> {
        self.divergence.as_ref()
    }

    /// Whether its place has been forgotten.
    pub fn is_lost(&self, recording: &Recording) -> bool {
        recording.track(self.track).is_none_or(|track| track.segment(self.segment).is_none())
    }

    /// That of its next call or snapshot.
    pub fn next_tick(&self, recording: &Recording) -> Option<u32> {
        let track = recording.track(self.track)?;
        let call = track.segment(self.segment)?.call_at(self.offset);
        call.map(|call| call.0).or_else(|| Some(track.segment(self.segment + 1)?.tick))
    }

    /// Plays its next call, unless that is later than `until`.
    pub fn next(
        &mut self,
        recording: &Recording,
        until: u32,
        explains: bool,
    ) -> Result<Option<Rerun>, Problem> {
        let Some(track) = recording.track(self.track) else { return Ok(None) };
        self.cross_snapshots(recording, track, until)?;
        let next = track.segment(self.segment).and_then(|segment| segment.call_at(self.offset));
        let Some((tick, bytes, offset)) = next.filter(|next| next.0 <= until) else { return Ok(None) };
        recording.cancellation.check()?;
        self.offset = offset;
        let bytes = delta::read(&mut self.last_call, bytes).ok_or_else(damaged)?;
        let call = Call::decode(tick, bytes, self.runner.brain().words())?;
        let Played { outputs, difference, .. } = replay(&mut self.runner, &call, recording, explains);
        if let Some(difference) = difference {
            let nothing = || "does nothing".to_owned();
            let how = match difference {
                Difference::Unknown { asked, .. } => format!("asks for `{asked}`, which it did not"),
                Difference::Deed { was, now } => {
                    format!(
                        "{}, but in the recording it {}",
                        now.unwrap_or_else(nothing),
                        was.unwrap_or_else(nothing)
                    )
                }
            };
            self.diverge(track, tick, &how);
        }
        Ok(Some(Rerun { call, outputs }))
    }

    fn cross_snapshots(&mut self, recording: &Recording, track: &Track, until: u32) -> Result<(), Problem> {
        while track.segment(self.segment).is_some_and(|segment| self.offset >= segment.calls.len())
            && let Some(next) = track.segment(self.segment + 1).filter(|next| next.tick <= until)
        {
            (self.segment, self.offset) = (self.segment + 1, 0);
            self.last_call.clear();
            let recorded = restore(recording, next)?;
            // Where they agree, its own runner is kept for the history that its panel shows.
            let is_same = recorded.brain() == self.runner.brain() && recorded.has_the_state_of(&self.runner);
            if next.is_a_break {
                self.breaks += 1;
            } else if !is_same {
                self.diverge(track, next.tick, "is not in the state that was recorded");
            }
            if next.is_a_break || !is_same {
                self.runner = recorded;
            }
        }
        Ok(())
    }

    fn diverge(&mut self, track: &Track, tick: u32, how: &str) {
        self.divergence.get_or_insert_with(|| {
            Problem::new(format!("at tick {tick}, {} {how}", track.label))
                .in_file(self.runner.brain().name())
                .with_help("it may have been recorded with another release of Cunning")
        });
    }
}
