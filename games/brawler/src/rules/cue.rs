//! Things that happen in an instant. The page turns them into effects and sound, and brains into events.

use cunning_core::Ticks;
use cunning_core::games::{AgentId, Incident};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::agent_name;
use super::body::Body;

const KEPT_FOR: Ticks = Ticks(30);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub enum CueKind {
    /// A move turns active.
    Swing,
    Hit,
    /// A strong hit, or the last one.
    KnockDown,
    Blocked,
    Dodged,
    Jump,
    Land,
    /// A thrown body meets the floor.
    Crash,
    Demolished,
    PowerFull,
    /// A move that hits all round turns active.
    ShockWave,
    OutCold,
    Mash,
    Woke,
    BottleThrown,
    BottleLanded,
    Healed,
    Taunt,
    Astonished,
    Call,
    Cry,
    Lifted,
    Dropped,
    CarriedOut,
    Entered,
    Wave,
    Lost,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[ts(export_to = "brawler.ts")]
pub struct Cue {
    /// The first tick that shows its result.
    pub tick: Ticks,
    pub kind: CueKind,
    /// Whom it happened to.
    pub who: AgentId,
    /// Who did it to them.
    pub by: Option<AgentId>,
    pub position: [f32; 3],
    /// Damage, health healed, or the wave's number.
    pub amount: u32,
    /// Score gained.
    pub points: u32,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Cues {
    now: Ticks,
    recent: Vec<Cue>,
}

impl Cues {
    pub fn begin_tick(&mut self, now: Ticks) {
        self.now = now;
        self.recent.retain(|cue| now - cue.tick < KEPT_FOR);
    }

    /// Notes something that happened to a body. The caller fills in the rest.
    pub fn add(&mut self, kind: CueKind, who: &Body) -> &mut Cue {
        let position = who.position.to_array();
        self.recent.push_mut(Cue {
            tick: self.now,
            kind,
            who: who.id,
            by: None,
            position,
            amount: 0,
            points: 0,
        })
    }

    pub fn recent(&self) -> &[Cue] {
        &self.recent
    }

    /// Those of the last tick played.
    pub fn latest(&self) -> &[Cue] {
        &self.recent[self.recent.partition_point(|cue| cue.tick < self.now)..]
    }
}

impl Cue {
    /// `None` for what happens too often to be worth a mark.
    pub fn incident(&self) -> Option<Incident> {
        let befell = match self.kind {
            CueKind::Wave => {
                return Some(Incident { agent: None, text: format!("wave {} begins", self.amount) });
            }
            CueKind::KnockDown => "is knocked down",
            CueKind::Demolished => "is demolished",
            CueKind::ShockWave => "lets loose a shock wave",
            CueKind::OutCold => "is out cold",
            CueKind::Healed => "is healed",
            CueKind::Lifted => "is carried off",
            CueKind::Lost => "has lost",
            _ => return None,
        };
        Some(Incident { agent: Some(self.who), text: format!("{} {befell}", agent_name(self.who)) })
    }
}
