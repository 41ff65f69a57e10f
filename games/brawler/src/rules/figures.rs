//! The rules file, as types. The file itself explains each figure and gives its unit.

use std::collections::BTreeMap;

use cunning_core::Ticks;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub mode: Mode,
    pub tick_limit: Ticks,
    pub stage: Stage,
    pub bodies: Bodies,
    pub hero: HeroFigures,
    pub waking: Waking,
    pub partner: PartnerFigures,
    pub bottles: Bottles,
    pub gang: Gang,
    pub classic: Classic,
    pub waves: Waves,
    pub classes: Rows<Class>,
    pub moves: Rows<Move>,
}

/// Whose figures a body has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Role {
    Hero,
    Partner,
    Enemy(RowId),
}

impl Rules {
    pub fn class(&self, role: Role) -> Option<&Class> {
        match role {
            Role::Enemy(class) => Some(&self.classes[class]),
            Role::Hero | Role::Partner => None,
        }
    }

    pub fn full_health(&self, role: Role) -> u32 {
        self.class(role).map_or(self.hero.health, |class| class.health)
    }

    pub fn appearance(&self, role: Role) -> (Look, &str) {
        match role {
            Role::Hero => (Look::Hero, &self.hero.title),
            Role::Partner => (Look::Partner, &self.partner.title),
            Role::Enemy(class) => (self.classes[class].look, &self.classes[class].title),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export_to = "brawler.ts")]
pub enum Mode {
    Classic,
    Waves,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Stage {
    pub half_width: f32,
    pub half_depth: f32,
    pub entrance_x: f32,
    pub entrance_width: f32,
    pub porch: f32,
    pub bench_x: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bodies {
    pub gravity: f32,
    pub slide: f32,
    pub depth_speed: f32,
    pub width: f32,
    pub throw_speed: f32,
    pub hit_stop: Ticks,
    pub strong_hit_stop: Ticks,
    pub lie: Ticks,
    pub get_up: Ticks,
    pub shielded: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct HeroFigures {
    pub title: String,
    pub health: u32,
    pub speed: f32,
    pub jump_speed: f32,
    pub stun: f32,
    pub chain: Vec<String>,
    pub chain_window: Ticks,
    pub air_move: String,
    pub power_move: String,
    pub power_delay: Ticks,
    pub power_fill: Ticks,
    pub press_memory: Ticks,
    pub combo_window: Ticks,
    pub drink: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waking {
    pub press: f32,
    pub fatigue: f32,
    pub weakest_press: f32,
    pub drain: f32,
    pub health: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PartnerFigures {
    pub title: String,
    pub speed: f32,
    pub risk_ceilings: Vec<u32>,
    pub risk_floor: u32,
    pub toss: Ticks,
    pub toss_release: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Bottles {
    pub small: [u32; 2],
    pub medium: [u32; 2],
    pub large: [u32; 2],
    pub flight: Ticks,
    pub scatter: f32,
    pub reach: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gang {
    pub most: u32,
    pub arrival_gap: Ticks,
    pub taunt: Ticks,
    pub astonished: Ticks,
    pub block: Ticks,
    pub call: Ticks,
    pub lift: Ticks,
    pub lift_reach: f32,
    pub carry_speed: f32,
    pub removal: Ticks,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Classic {
    pub class: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Waves {
    pub rest: Ticks,
    pub boss: String,
    pub boss_every: u32,
    pub lineups: Vec<Vec<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Class {
    pub title: String,
    pub look: Look,
    /// The rules never read it: it tells the gang's brain which file runs this class.
    pub chart: String,
    pub health: u32,
    pub speed: f32,
    pub stun: f32,
    pub moves: Vec<String>,
    #[serde(default)]
    pub blocks: bool,
    #[serde(default)]
    pub allies: Vec<String>,
    pub hit_score: u32,
    pub demolish_score: u32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Move {
    pub animation: Animation,
    pub startup: Ticks,
    pub active: Ticks,
    pub recovery: Ticks,
    #[serde(default)]
    pub reach: f32,
    #[serde(default)]
    pub depth: f32,
    #[serde(default)]
    pub height: f32,
    #[serde(default)]
    pub damage: u32,
    #[serde(default)]
    pub stun: Ticks,
    #[serde(default)]
    pub push: f32,
    #[serde(default)]
    pub knock_down: bool,
    #[serde(default)]
    pub all_round: bool,
    #[serde(default)]
    pub lunge: f32,
    #[serde(default)]
    pub evades: bool,
    #[serde(default)]
    pub drain: f32,
}

/// Which figure the page draws.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub enum Look {
    Hero,
    Partner,
    Standard,
    Fast,
    Heavy,
    Muscle,
    Acrobat,
    MartialArtist,
    Boss,
}

/// How the page acts a move out, stretched to the move's own timing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub enum Animation {
    Jab,
    Cross,
    Hook,
    Uppercut,
    Kick,
    Sweep,
    Roundhouse,
    FlyingKick,
    ShockWave,
    Stomp,
    Charge,
    Slam,
    Tumble,
    Throw,
    Duck,
    Backstep,
    Quake,
}

/// The position of a row among [`Rows`], good only until the rules reload.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RowId(usize);

impl RowId {
    pub fn index(self) -> usize {
        self.0
    }
}

/// A table's named rows, in order of name.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(from = "BTreeMap<String, T>", into = "BTreeMap<String, T>")]
pub struct Rows<T: Clone>(Vec<(String, T)>);

impl<T: Clone> Rows<T> {
    pub fn find(&self, name: &str) -> Option<RowId> {
        self.0.binary_search_by(|row| row.0.as_str().cmp(name)).ok().map(RowId)
    }

    pub fn name(&self, id: RowId) -> &str {
        &self.0[id.0].0
    }

    pub fn iter(&self) -> impl Iterator<Item = (&str, &T)> {
        self.0.iter().map(|(name, row)| (name.as_str(), row))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|row| row.0)
    }
}

impl<T: Clone> std::ops::Index<RowId> for Rows<T> {
    type Output = T;

    fn index(&self, id: RowId) -> &T {
        &self.0[id.0].1
    }
}

impl<T: Clone> From<BTreeMap<String, T>> for Rows<T> {
    fn from(rows: BTreeMap<String, T>) -> Rows<T> {
        Rows(rows.into_iter().collect())
    }
}

impl<T: Clone> From<Rows<T>> for BTreeMap<String, T> {
    fn from(rows: Rows<T>) -> BTreeMap<String, T> {
        rows.0.into_iter().collect()
    }
}
