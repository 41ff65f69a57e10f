//! A tick of the doors, lifts and buttons: what starts them, and whom they carry, push and crush.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::Deathmatch;
use super::cue::Event;
use super::figures::TICKS_PER_SECOND;
use super::player::crosses;
use crate::level::{HALF_BODY, MoverKind, WAIST};

/// A raised lift stays for this many ticks after its rider has gone.
const LIFT_LINGERS: u32 = TICKS_PER_SECOND;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    #[default]
    Resting,
    Going,
    /// At its end, until a tick.
    Waiting(u32),
    Returning,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct MoverState {
    pub phase: Phase,
    /// Ticks of travel from its rest.
    progress: u32,
    /// The seat that last started it.
    user: usize,
    /// When its targets start.
    fires_at: Option<u32>,
}

impl Deathmatch {
    pub(super) fn touch_movers(&mut self, seat: usize) {
        let feet = self.players[seat].position();
        for index in 0..self.movers.len() {
            let mover = &self.level.movers[index];
            // Someone under a raised lift does not keep it up.
            let is_beneath = mover.kind == MoverKind::Lift
                && self.movers[index].phase != Phase::Resting
                && feet.z < mover.bounds.high.z + self.offsets[index].z - WAIST.z;
            let is_left_open = mover.wait.is_none() && self.movers[index].phase != Phase::Resting;
            if mover.is_touched_at(feet) && !is_beneath && !is_left_open {
                self.start_mover(index, seat);
            }
        }
    }

    pub(super) fn shoot_movers(&mut self, seat: usize, from: Vec3, way: Vec3) {
        for index in 0..self.movers.len() {
            let mover = &self.level.movers[index];
            let bounds = mover.bounds.moved(self.offsets[index]).grown(Vec3::ONE);
            if mover.is_shootable
                && self.movers[index].phase == Phase::Resting
                && crosses(bounds.middle(), bounds.high - bounds.middle(), from, way).is_some()
            {
                self.start_mover(index, seat);
            }
        }
    }

    fn start_mover(&mut self, index: usize, user: usize) {
        for at in 0..self.level.movers[index].team.len() {
            let member = self.level.movers[index].team[at];
            let (mover, state) = (&self.level.movers[member], &mut self.movers[member]);
            let was_still = matches!(state.phase, Phase::Resting | Phase::Waiting(_));
            let next = match (state.phase, mover.kind) {
                (Phase::Resting, _) | (Phase::Returning, MoverKind::Door) => Phase::Going,
                (Phase::Waiting(_) | Phase::Going, _) if mover.toggles => Phase::Returning,
                (Phase::Waiting(_), MoverKind::Lift) => Phase::Waiting(self.tick + LIFT_LINGERS),
                (Phase::Waiting(_), MoverKind::Door) => Phase::Waiting(until(self.tick, mover.wait)),
                (phase, _) => phase,
            };
            if state.phase == Phase::Resting && !mover.kind.is_a_switch() {
                state.fires_at.get_or_insert(self.tick.saturating_add(mover.delay));
            }
            (state.phase, state.user) = (next, user);
            if was_still && !matches!(next, Phase::Waiting(_)) && mover.kind != MoverKind::Trigger {
                self.cue(user, mover.bounds.middle() + self.offsets[member], Event::Moved {});
            }
        }
    }

    pub(super) fn run_movers(&mut self) {
        for index in 0..self.movers.len() {
            let MoverState { phase, progress, .. } = self.movers[index];
            match phase {
                Phase::Going => self.shift(index, progress + 1),
                Phase::Returning => self.shift(index, progress.saturating_sub(1)),
                Phase::Waiting(until) if self.tick >= until => self.movers[index].phase = Phase::Returning,
                _ => {}
            }
            if self.movers[index].fires_at.take_if(|&mut at| self.tick >= at).is_some() {
                for target in self.level.movers[index].targets.clone() {
                    self.start_mover(target, self.movers[index].user);
                }
            }
        }
    }

    /// Moves one on by a tick, with whoever is on it or in its way. If one of them has nowhere to go, it turns back.
    fn shift(&mut self, index: usize, progress: u32) {
        let level = self.level.clone();
        let mover = &level.movers[index];
        let (before, after) = (self.offsets[index], mover.offset_at(progress));
        let is_inside =
            |feet: Vec3, offset: Vec3| mover.barriers.stuff_at(feet + WAIST - offset, HALF_BODY).is_some();
        let (mut carried, mut blockers) = (Vec::new(), Vec::new());
        for (seat, player) in self.players.iter().enumerate().filter(|(_, player)| player.is_alive()) {
            let feet = player.position();
            let rides = player.motion.grounded && is_inside(feet - Vec3::Z, before);
            // Someone who spawned inside it is let out as it opens.
            if (rides || is_inside(feet, after)) && !is_inside(feet, before) {
                // It is kept out of their way while they move.
                self.offsets[index] = after + Vec3::splat(1e6);
                let moved = level.with(&self.offsets).shove(feet, feet + after - before).0;
                if is_inside(moved, after) { blockers.push(seat) } else { carried.push((seat, moved)) }
            }
        }

        self.offsets[index] = if blockers.is_empty() { after } else { before };
        let state = &mut self.movers[index];
        if !blockers.is_empty() {
            if mover.wait.is_some() || mover.toggles {
                state.phase = if state.phase == Phase::Going { Phase::Returning } else { Phase::Going };
            }
            if mover.crush > 0.0 {
                blockers.into_iter().for_each(|seat| self.suffer(seat, mover.crush));
            }
            return;
        }
        carried.into_iter().for_each(|(seat, moved)| self.players[seat].motion.position = moved);
        state.progress = progress.min(mover.travel);
        if progress == 0 {
            state.phase = Phase::Resting;
        } else if progress >= mover.travel {
            state.phase = Phase::Waiting(until(self.tick, mover.wait));
            if mover.kind.is_a_switch() {
                state.fires_at.get_or_insert(self.tick.saturating_add(mover.delay));
            }
        }
    }
}

fn until(tick: u32, wait: Option<u32>) -> u32 {
    wait.map_or(u32::MAX, |wait| tick.saturating_add(wait))
}
