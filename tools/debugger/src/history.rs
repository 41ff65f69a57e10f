//! A match that can be wound both ways, whether it is live or a replay.
//!
//! The head is the furthest that the match has been played. To show an earlier tick, a cursor plays the head's own
//! recording from the nearest bookmark.

use std::sync::Arc;

use cunning_core::games::{Files, GameDescriptor, Match, PERSON, Replay, Seat, Snapshot};
use cunning_core::{Problem, Problems, Source, Ticks};
use serde_json::Value;

use crate::run::Ledger;
use crate::{Lanes, REMOTE, Run, Step, player_of};

/// Past this many, every other one is dropped. So memory is bounded, and a seek plays at most 1/48 of a long match.
const MOST_BOOKMARKS: usize = 96;
const FIRST_SPACING: Ticks = Ticks(75);

#[derive(Clone)]
struct Bookmark {
    snapshot: Snapshot,
    tick: Ticks,
    ledger: Ledger,
    reloads: usize,
}

pub struct History {
    head: Run,
    cursor: Option<Run>,
    bookmarks: Vec<Bookmark>,
    spacing: Ticks,
    /// The file that is played back, or the head's recording as it was when last needed.
    replay: Option<Arc<Replay>>,
    is_live: bool,
    /// How far [`History::survey`] plays the head.
    horizon: Ticks,
    pub lanes: Lanes,
}

impl History {
    /// `playing` is being recorded, and at its first tick.
    pub fn live(playing: Match) -> History {
        let head = Run::new(playing);
        let (cursor, replay, horizon, lanes) = Default::default();
        History {
            bookmarks: vec![Bookmark::of(&head)],
            head,
            cursor,
            spacing: FIRST_SPACING,
            replay,
            is_live: true,
            horizon,
            lanes,
        }
    }

    /// With a warning if the replay's brains no longer load.
    pub fn replay(game: GameDescriptor, replay: Arc<Replay>) -> Result<(History, Option<Problem>), Problems> {
        let (playing, warning) = match game.re_run(replay.clone()) {
            Ok(playing) => (playing, None),
            Err(_) => {
                let message = "this replay's brains no longer load, so it is shown without their minds";
                (game.play_back(replay.clone())?, Some(Problem::new(message).into_warning()))
            }
        };
        Ok((
            History {
                horizon: replay.ticks(),
                replay: Some(replay),
                is_live: false,
                ..History::live(playing)
            },
            warning,
        ))
    }

    /// A live history that shares this one's past up to the tick shown, and then takes up `edited`.
    pub fn fork(
        &self,
        taken: Option<Seat>,
        files: Files,
        edited: &[(String, Source)],
    ) -> Result<History, Problems> {
        let (shown, tick) = (self.shown(), self.tick());
        let mut playing = shown.playing.fork(taken, files)?;
        if !edited.is_empty() {
            playing.reload(edited)?;
        }
        let mut lanes = self.lanes.clone();
        lanes.forget_from(tick);
        Ok(History {
            head: Run { playing, broken: None, ledger: shown.ledger.clone(), reloads: shown.reloads },
            cursor: None,
            bookmarks: self.bookmarks.iter().filter(|bookmark| bookmark.tick <= tick).cloned().collect(),
            spacing: self.spacing,
            replay: None,
            is_live: true,
            horizon: if taken.is_some() { tick } else { self.end() },
            lanes,
        })
    }

    pub fn shown(&self) -> &Run {
        self.cursor.as_ref().unwrap_or(&self.head)
    }

    pub fn head(&self) -> &Match {
        &self.head.playing
    }

    /// The match, if it is live and its latest tick is the one shown.
    pub fn present(&mut self) -> Option<&mut Match> {
        (self.is_live && self.cursor.is_none()).then_some(&mut self.head.playing)
    }

    /// Queues a person's action for the head's next tick, whichever tick is shown.
    pub fn submit(&mut self, seat: Seat, action: Value) -> Result<(), Problem> {
        self.head.playing.submit(seat, action)
    }

    pub fn is_live(&self) -> bool {
        self.is_live
    }

    pub fn tick(&self) -> Ticks {
        self.shown().tick()
    }

    /// The last tick, as far as is known.
    pub fn end(&self) -> Ticks {
        self.head.tick().max(self.horizon)
    }

    pub fn has_ended(&self) -> bool {
        self.cursor.is_none() && self.head.has_ended()
    }

    pub fn is_surveyed(&self) -> bool {
        self.head.tick() >= self.horizon
    }

    /// Shows the next tick. `on_new` is told of a tick that had not been played before.
    pub fn step(&mut self, notes_facts: bool, on_new: &mut impl FnMut(&Step, &Match)) -> Option<Step> {
        let Some(cursor) = &mut self.cursor else { return self.extend(notes_facts, on_new) };
        cursor.playing.note_facts(notes_facts);
        let step = cursor.step();
        self.mend_cursor();
        step
    }

    /// Plays the head on toward the horizon for as long as `has_time` allows, and shows the same tick as before.
    pub fn survey(&mut self, mut has_time: impl FnMut() -> bool, on_new: &mut impl FnMut(&Step, &Match)) {
        if self.is_surveyed() {
            return;
        }
        let here = self.cursor.is_none().then(|| Bookmark::of(&self.head));
        while !self.is_surveyed() && has_time() {
            if self.extend(false, on_new).is_none() {
                self.horizon = self.head.tick();
            }
        }
        if let Some(here) = here {
            self.cursor = Some(here.re_run(self.recording()));
        }
        self.mend_cursor();
    }

    /// Lets [`History::survey`] play a live match on to this tick.
    pub fn look_ahead_to(&mut self, tick: Ticks) {
        self.horizon = if self.is_live { self.horizon.max(tick) } else { self.horizon };
    }

    /// Shows a tick, or the head if it has not come so far.
    pub fn seek(&mut self, tick: Ticks) {
        if tick >= self.head.tick() {
            self.cursor = None;
            return;
        }
        let index = self.bookmarks.partition_point(|bookmark| bookmark.tick <= tick) - 1;
        if self
            .cursor
            .as_ref()
            .is_none_or(|cursor| !(self.bookmarks[index].tick..=tick).contains(&cursor.tick()))
        {
            let replay = self.recording();
            self.cursor = Some(self.bookmarks[index].re_run(replay));
        }
        while self.tick() < tick && self.step(false, &mut |_, _| {}).is_some() {}
    }

    /// All that has been played: a live match's recording, or the replay.
    pub fn recording(&mut self) -> Arc<Replay> {
        let tick = self.head.tick();
        let kept = self.replay.take().filter(|replay| !self.is_live || replay.ticks() == tick);
        let replay =
            kept.or_else(|| self.head.playing.replay().map(Arc::new)).expect("a live history is recorded");
        self.replay.insert(replay).clone()
    }

    /// The match from its first tick, to be played apart from this one.
    pub fn rerun(&mut self) -> Match {
        let replay = self.recording();
        self.bookmarks[0].re_run(replay).playing
    }

    fn extend(&mut self, notes_facts: bool, on_new: &mut impl FnMut(&Step, &Match)) -> Option<Step> {
        self.head.playing.note_facts(notes_facts);
        let step = self.head.step()?;
        let playing = &self.head.playing;
        self.lanes.record(&step, |id| playing.doing(step.agents.iter().find(|agent| agent.id == id)?));
        for agent in step.agents.iter() {
            match agent.seat.map(|seat| player_of(playing.setup(), seat)) {
                Some(PERSON) => self.lanes.relabel(agent.id, step.tick, "played by a person"),
                Some(REMOTE) => self.lanes.relabel(agent.id, step.tick, "played over a socket"),
                _ => {}
            }
        }
        playing.incidents().into_iter().for_each(|incident| self.lanes.mark(step.tick, incident));
        on_new(&step, playing);

        if self.head.tick().0.is_multiple_of(self.spacing.0) {
            self.bookmarks.push(Bookmark::of(&self.head));
        }
        if self.bookmarks.len() > MOST_BOOKMARKS {
            self.spacing += self.spacing;
            self.bookmarks.retain(|bookmark| bookmark.tick.0.is_multiple_of(self.spacing.0));
        }
        Some(step)
    }

    /// A cursor that has caught up gives way to the head. One that has run out of tape gets what was recorded since.
    fn mend_cursor(&mut self) {
        let Some(cursor) = self.cursor.take().filter(|cursor| cursor.tick() < self.head.tick()) else {
            return;
        };
        let is_short = cursor.playing.is_over();
        self.cursor = Some(if is_short { Bookmark::of(&cursor).re_run(self.recording()) } else { cursor });
    }
}

impl Bookmark {
    fn of(run: &Run) -> Bookmark {
        Bookmark {
            snapshot: run.playing.snapshot(),
            ledger: run.ledger.clone(),
            reloads: run.reloads,
            tick: run.tick(),
        }
    }

    fn re_run(&self, replay: Arc<Replay>) -> Run {
        Run {
            playing: self.snapshot.re_run(replay),
            broken: None,
            ledger: self.ledger.clone(),
            reloads: self.reloads,
        }
    }
}
