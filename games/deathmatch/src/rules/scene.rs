//! What the page draws on each tick.

use serde::Serialize;
use ts_rs::TS;

use super::cue::Cue;
use super::figures::{TICK, ticks};
use super::player::Player;
use super::{Deathmatch, SEATS, Score};
use crate::level::Weapon;

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "deathmatch.ts")]
pub struct Scene {
    frag_limit: u32,
    seconds_left: f32,
    players: Vec<Figure>,
    /// Each one's weapon, whether it is the secondary fire, its position and its velocity.
    projectiles: Vec<(Weapon, bool, [f32; 3], [f32; 3])>,
    dropped: Vec<(Weapon, [f32; 3])>,
    /// For each of the level's items.
    stocked: Vec<bool>,
    /// How far each door, lift and button is from where the map draws it.
    movers: Vec<[f32; 3]>,
    /// Of the last half second.
    cues: Vec<Cue>,
    /// The latest deaths, newest first.
    feed: Vec<Cue>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "deathmatch.ts")]
struct Figure {
    name: &'static str,
    score: Score,
    position: [f32; 3],
    velocity: [f32; 3],
    /// In radians.
    yaw: f32,
    pitch: f32,
    grounded: bool,
    /// Whether their eyes are under a liquid.
    submerged: bool,
    weapon: Weapon,
    died_at: Option<u32>,
    protected: bool,
    /// Seconds of double damage.
    doubled: f32,
    guarding: bool,
    /// Hidden from the other players.
    kit: Option<Kit>,
}

#[derive(Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "deathmatch.ts")]
struct Kit {
    bearing: u16,
    health: f32,
    armour: f32,
    /// For each weapon that is held.
    ammo: [Option<f32>; 9],
    /// From 1 down to 0, as a weapon is changed.
    drawing: f32,
    /// From 0 to 1.
    charge: f32,
}

impl Scene {
    pub(super) fn of(game: &Deathmatch, viewer: Option<usize>) -> Scene {
        let until = |tick: u32| tick.saturating_sub(game.tick) as f32 * TICK;
        let kit = |player: &Player| Kit {
            bearing: player.bearing,
            health: player.health.ceil(),
            armour: player.armour.total().ceil(),
            ammo: player.ammo.map(|rounds| rounds.map(f32::floor)),
            drawing: until(player.drawn_at) / game.rules.handling.switch.max(TICK),
            charge: player.charge / game.rules.weapons[player.weapon].primary.charge.max(TICK),
        };
        let figure = |(seat, player): (usize, &Player)| Figure {
            name: SEATS[seat].name,
            score: game.scores[seat],
            position: player.position().into(),
            velocity: player.motion.velocity.round().into(),
            yaw: player.yaw(),
            pitch: player.pitch(),
            grounded: player.motion.grounded,
            submerged: game.level.liquid_at(player.eye()).is_some(),
            weapon: player.weapon,
            died_at: player.died_at,
            protected: game.tick < player.protected_until,
            doubled: until(player.doubled_until),
            guarding: player.guarding,
            kit: viewer.is_none_or(|viewer| viewer == seat).then(|| kit(player)),
        };
        Scene {
            frag_limit: game.rules.frag_limit,
            seconds_left: until(ticks(game.rules.minutes * 60.0)),
            players: game.players.iter().enumerate().map(figure).collect(),
            projectiles: (game.projectiles.iter())
                .map(|it| {
                    (it.shot.weapon, it.secondary, it.position.round().into(), it.velocity.round().into())
                })
                .collect(),
            dropped: game
                .dropped
                .iter()
                .map(|dropped| (dropped.weapon, dropped.position.round().into()))
                .collect(),
            stocked: game.restocked_at.iter().map(|&at| at <= game.tick).collect(),
            movers: game.offsets.iter().map(|&offset| offset.into()).collect(),
            cues: game.cues.iter().copied().collect(),
            feed: game.feed.iter().copied().collect(),
        }
    }
}
