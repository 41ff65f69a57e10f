//! Every recorded brain, tick by tick, for breakpoints, searches and coverage.

use std::collections::BTreeMap;

use cunning_core::Ticks;
use cunning_runtime::recording::{Player, Recording, Rerun, Track, TrackId};

use super::history::Read;
use crate::Step;

pub struct AllAgents {
    /// `None` for a brain that cannot be played.
    players: BTreeMap<TrackId, Option<Player>>,
    /// The tick of the last step, or the one to start from.
    reached: u32,
}

impl AllAgents {
    /// Just before the calls of a tick.
    pub fn before(Ticks(from): Ticks) -> AllAgents {
        AllAgents { players: BTreeMap::new(), reached: from }
    }

    /// The next tick in which any brain is called, unless that is later than `until`. In a recording that grows, a tick
    /// may come twice. The step's agents are those that chose or entered something.
    pub fn next(&mut self, recording: &Recording, until: Ticks, notes_facts: bool) -> Option<Step> {
        // No player is put at a tick that the recording has yet to reach.
        if until.0 < self.reached {
            return None;
        }
        let tick = recording.tracks().filter_map(|track| self.next_tick(recording, track)).min()?;
        if tick > until.0 {
            return None;
        }
        let mut step = Step { tick: Ticks(tick), ..Step::default() };
        for (id, place) in &mut self.players {
            let Some((track, player)) = recording.track(*id).zip(place.as_mut()) else { continue };
            let (said, mut read) = ((step.explanations.len(), step.entered.len()), Read::default());
            let played = loop {
                match player.next(recording, tick, true) {
                    Ok(Some(Rerun { call, outputs })) => {
                        notes_facts.then(|| read.take_in(&call, player.runner()));
                        super::note(&mut step, track, outputs);
                    }
                    other => break other,
                }
            };
            if step.entered.len() > said.1
                || step.explanations[said.0..].iter().any(|decision| decision.chose)
            {
                let agent = step.agents.push_mut(super::agent_of(track)).id;
                step.facts.extend(notes_facts.then(|| (agent, read.known(player.runner(), recording))));
            } else {
                step.explanations.truncate(said.0);
            }
            place.take_if(|_| played.is_err());
        }
        self.reached = tick;
        Some(step)
    }

    fn next_tick(&mut self, recording: &Recording, track: &Track) -> Option<u32> {
        let known = self.players.get(&track.id);
        if track.end().is_some_and(|end| end < self.reached) {
            self.players.remove(&track.id);
            return None;
        }
        if known.is_none_or(|player| player.as_ref().is_some_and(|player| player.is_lost(recording))) {
            self.players.insert(track.id, Player::before(recording, track, self.reached).ok());
        }
        self.players.get(&track.id)?.as_ref()?.next_tick(recording)
    }
}
