//! One step: the move is posted, the laws react, and the result is read back.

use std::sync::Arc;
use std::time::Duration;

use cunning_core::Ticks;
use cunning_core::games::Journal;

use super::centres::{self, WORDS};
use super::{ARENA, Cell, Cue, Dungeon, HELL, Happening, TICKS_PER_SECOND, Way};

/// A page that skips frames still learns of everything.
const CUES_KEPT: Ticks = Ticks(40);

impl Dungeon {
    pub(super) fn play(&mut self, way: Option<Way>, journal: &mut Journal) {
        let is_watched = journal.watches(ARENA) || journal.watches(HELL);
        if is_watched {
            self.explain_set_up();
        }
        (self.centres.explains, self.blueprint) = (is_watched, None);
        self.centres.capacity = centres::CAPACITY;
        self.tick += Ticks::ONE;
        self.cues.retain(|entry| self.tick - entry.0.tick < CUES_KEPT);
        let mover = self.order.pop().and_then(|seat| self.figures[seat]);
        let step = mover.zip(way).map(|(mover, way)| (mover.seat, mover.cell.toward(way)));
        if let Some((seat, to)) = step {
            self.walk(seat, to, journal);
        }
        self.centres.advance(Duration::from_secs(1) / TICKS_PER_SECOND);
        self.read_back(step);

        self.centres.drain_problems().for_each(|problem| journal.fault(problem));
        for (centre, decision) in self.centres.drain_decisions() {
            let agent = if centre == WORDS.hell { HELL } else { ARENA };
            if journal.watches(agent) {
                journal.decided(agent, decision);
            }
        }
    }

    /// The shipped `hell` reacts only in the set-up. It is done again for a watcher, so that other matches do not pay.
    pub(super) fn explain_set_up(&mut self) {
        if let Some(Ok(centres)) = self.blueprint.take().map(|blueprint| centres::set_up(&blueprint, true)) {
            // Explaining changes no result: it succeeds as it did, and what was read back still holds.
            self.centres = centres;
        }
    }

    fn walk(&mut self, seat: usize, to: Cell, journal: &mut Journal) {
        let sprung =
            centres::has_trap(&mut self.centres, to).then(|| centres::traps_sprung(&mut self.centres, seat));
        centres::post_move(&mut self.centres, seat, to).unwrap_or_else(|problem| journal.fault(problem));
        if let Some(before) = sprung {
            let has_sprung = centres::traps_sprung(&mut self.centres, seat) > before;
            let witnesses =
                self.cue(seat, to, if has_sprung { Happening::Sprang } else { Happening::Disarmed });
            for (known, _) in self.known_traps.iter_mut().zip(witnesses).filter(|pair| pair.1) {
                known.insert(to);
            }
        }
        if let Some(occupant) =
            self.figures.iter().flatten().find(|other| other.seat != seat && other.cell == to)
        {
            self.cue(seat, to, Happening::Attacked(occupant.seat));
        }
    }

    /// Returns who saw it.
    fn cue(&mut self, seat: usize, cell: Cell, what: Happening) -> [bool; 4] {
        let witnesses = self
            .figures
            .map(|eyes| eyes.is_some_and(|eyes| self.floor.in_sight(eyes.cell, cell, self.rules.sight)));
        self.cues.push((Cue { tick: self.tick, seat, cell, what }, witnesses));
        witnesses
    }

    /// `step` is the seat that has just moved, and where to.
    pub(super) fn read_back(&mut self, step: Option<(usize, Cell)>) {
        if self.floor_revision != self.centres.revision(WORDS.hell) {
            (self.floor, self.floor_revision) =
                (Arc::new(centres::floor(&mut self.centres)), self.centres.revision(WORDS.hell));
        }
        let now = [0, 1, 2, 3].map(|seat| centres::figure(&mut self.centres, seat));
        for (was, is) in self.figures.into_iter().zip(now) {
            match (was, is) {
                (Some(was), Some(is)) if was.life != is.life => {
                    self.cue(is.seat, is.cell, Happening::Changed(is.life - was.life));
                }
                (Some(mut was), None) => {
                    was.cell = step.filter(|step| step.0 == was.seat).map_or(was.cell, |step| step.1);
                    self.cue(was.seat, was.cell, Happening::Died);
                    self.graves[was.seat] = Some(was);
                }
                (None, Some(risen)) => self.graves[risen.seat] = None,
                _ => {}
            }
        }
        (self.figures, self.winner) = (now, centres::winner(&mut self.centres));

        self.order.retain(|&seat| now[seat].is_some());
        if self.order.is_empty() {
            self.round += 1;
            for figure in now.iter().flatten() {
                self.order.insert(self.dice.below(self.order.len() + 1), figure.seat);
            }
        }
    }
}
