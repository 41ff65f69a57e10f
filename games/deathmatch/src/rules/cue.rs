//! Things that happen, for ears and for the page.

use cunning_core::games::{AgentId, Incident};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Deathmatch, SEATS};
use crate::level::Weapon;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct Cue {
    /// Counts up through the match.
    pub id: u32,
    pub tick: u32,
    /// Who did it, or whom it befell.
    pub seat: usize,
    #[ts(as = "[f32; 3]")]
    pub at: Vec3,
    pub event: Event,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "deathmatch.ts")]
pub enum Event {
    Fired {
        weapon: Weapon,
        secondary: bool,
    },
    /// Where a shot that hits at once ended.
    Traced {
        weapon: Weapon,
        to: [f32; 3],
    },
    /// With no radius, a projectile that simply struck.
    Burst {
        weapon: Weapon,
        radius: f32,
    },
    Hurt {
        by: usize,
        damage: f32,
        from: [f32; 3],
    },
    /// A guard, or spawn protection, stopped a hit.
    Parried {
        by: usize,
    },
    Died {
        by: usize,
        weapon: Option<Weapon>,
    },
    /// The index of one of the level's items; `None` for a weapon that was dropped.
    Took {
        item: Option<usize>,
    },
    Spawned {},
    Jumped {},
    Landed {},
    Teleported {},
    Launched {},
    /// They set a door, a lift or a button going.
    Moved {},
}

impl Cue {
    pub fn incident(&self) -> Option<Incident> {
        let Event::Died { by, .. } = self.event else { return None };
        let (victim, killer) = (SEATS[self.seat].name, SEATS[by].name);
        let text =
            if by == self.seat { format!("{victim} dies") } else { format!("{killer} frags {victim}") };
        Some(Incident { agent: Some(AgentId(self.seat as u32)), text })
    }
}

impl Deathmatch {
    /// Those of the last tick, in order.
    pub(crate) fn latest_cues(&self) -> impl Iterator<Item = &Cue> {
        self.cues.iter().filter(|cue| cue.tick == self.tick)
    }

    pub(super) fn cue(&mut self, seat: usize, at: Vec3, event: Event) {
        self.cues_given += 1;
        self.cues.push_back(Cue { id: self.cues_given, tick: self.tick, seat, at, event });
    }
}
