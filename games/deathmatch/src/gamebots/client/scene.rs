//! What the studio draws of a client's match: the server's graph from above, and whoever is in sight.

use glam::{Vec3, Vec3Swizzles};
use serde::Serialize;
use ts_rs::TS;

use super::arena::Arena;
use super::knowledge::Knowledge;
use crate::rules::Score;

#[derive(Serialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct RemoteScene {
    /// The client's own is the first.
    players: Vec<RemoteFigure>,
    health: f32,
    armour: f32,
}

#[derive(Serialize, TS)]
#[ts(export_to = "deathmatch.ts")]
struct RemoteFigure {
    name: String,
    score: Score,
    /// Where they are and which way they face, unless they are dead or out of sight.
    pose: Option<([f32; 2], [f32; 2])>,
}

#[derive(Serialize, TS)]
#[ts(export_to = "deathmatch.ts")]
pub struct RemoteScenery {
    level: String,
    points: Vec<[f32; 2]>,
    links: Vec<(u32, u32)>,
    items: Vec<[f32; 2]>,
}

fn flat(point: Vec3) -> [f32; 2] {
    point.xy().round().into()
}

impl RemoteScene {
    pub(super) fn of(known: &Knowledge) -> RemoteScene {
        let Knowledge { me, senses, .. } = known;
        let figure = |(seat, ((_, name), &score)): (usize, (&(String, String), &Score))| {
            let seen = senses.enemies.iter().find(|enemy| enemy.seat == seat).map(|it| (it.position, it.aim));
            let own = (seat == 0 && me.is_alive()).then_some((me.position(), me.aim));
            let pose = own.or(seen).map(|(feet, aim)| (flat(feet), aim.xy().normalize_or_zero().into()));
            RemoteFigure { name: name.clone(), score, pose }
        };
        let players = known.players.iter().zip(&known.scores).enumerate().map(figure).collect();
        RemoteScene { players, health: me.health, armour: me.armour.total() }
    }
}

impl RemoteScenery {
    pub(super) fn of(Arena { level, graph, facts, .. }: &Arena) -> RemoteScenery {
        RemoteScenery {
            level: facts.name.clone(),
            points: graph.points().map(|(_, point)| flat(point.position)).collect(),
            links: graph
                .points()
                .flat_map(|(from, _)| graph.links(from).map(move |link| (from, link.0)))
                .collect(),
            items: level.items.iter().map(|item| flat(item.position)).collect(),
        }
    }
}
