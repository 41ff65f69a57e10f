//! What the page draws. Lengths are metres: x runs right, y up, and z toward the camera.

use cunning_core::Ticks;
use cunning_core::games::AgentId;
use serde::Serialize;
use ts_rs::TS;

use super::body::{Body, Pose};
use super::bottle::BottleSize;
use super::cue::Cue;
use super::figures::{self, Animation, Look, Mode};
use super::{Brawler, View};

/// One frame of the game.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
pub struct Scene {
    stage: Stage,
    mode: Mode,
    /// From 1; always 0 in `classic`.
    wave: u32,
    score: u32,
    /// Blows that the hero has landed in a row, without a long pause or taking one.
    combo: u32,
    demolished: u32,
    /// The power bar, from 0 to 1.
    power: f32,
    /// The wake-up bar, from 0 to 1.
    wake: f32,
    /// The hero, the partner unless she is gone, then the enemies.
    figures: Vec<Figure>,
    bottle: Option<BottleFigure>,
    /// The enemy that the hero hit last, while it is on the stage.
    last_hit: Option<AgentId>,
    /// What happened in the last half second, oldest first, so that a skipped frame loses no sound.
    cues: Vec<Cue>,
    partner_gone: bool,
    lost: bool,
}

/// The floor spans plus and minus the half sizes, which bodies' centres can reach. The entrance and the
/// bench are along the back wall, and `porch` metres of street lie behind the entrance.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
struct Stage {
    half_width: f32,
    half_depth: f32,
    entrance_x: f32,
    entrance_width: f32,
    porch: f32,
    bench_x: f32,
}

#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "brawler.ts")]
struct Figure {
    id: AgentId,
    look: Look,
    /// For the HUD. It comes from the rules file.
    title: String,
    /// Of the feet.
    position: [f32; 3],
    /// 1 for right, -1 for left.
    facing: i8,
    pose: Pose,
    /// Time in this pose, which stands still during hit-stop.
    pose_ticks: Ticks,
    /// Set when the pose is `strike`.
    strike: Option<Strike>,
    health: u32,
    full_health: u32,
    /// In hit-stop.
    frozen: bool,
    /// Cannot be hit for a moment, having just got up.
    shielded: bool,
    /// Has the partner over his shoulder, whatever his pose.
    carrying: bool,
    /// The point that the eyes follow.
    gaze: Option<[f32; 3]>,
}

/// A move in progress: wind-up for `startup` ticks, dangerous for `active`, then `recovery`.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "brawler.ts")]
struct Strike {
    animation: Animation,
    startup: Ticks,
    active: Ticks,
    recovery: Ticks,
    reach: f32,
}

#[derive(Debug, Serialize, TS)]
#[ts(export_to = "brawler.ts")]
struct BottleFigure {
    size: BottleSize,
    position: [f32; 3],
    landed: bool,
}

impl Scene {
    pub(super) fn of(game: &Brawler) -> Scene {
        let view = game.public_view();
        let bodies = [view.hero, view.partner].into_iter().chain(view.enemies);
        let bodies = bodies.filter(|body| body.pose != Pose::Gone);
        Scene {
            stage: Stage::of(view.rules.stage),
            mode: view.rules.mode,
            wave: view.wave,
            score: game.tally.score,
            combo: game.tally.combo,
            demolished: view.demolished,
            power: view.power,
            wake: view.wake,
            figures: bodies.map(|body| Figure::of(body, &view)).collect(),
            bottle: view.bottle.map(|bottle| BottleFigure {
                size: bottle.size,
                position: bottle.position.to_array(),
                landed: bottle.landed,
            }),
            last_hit: game.tally.last_hit.filter(|&id| view.body(id).is_some()),
            cues: game.cues.recent().to_vec(),
            partner_gone: view.partner.pose == Pose::Gone,
            lost: game.is_lost(),
        }
    }
}

impl Stage {
    fn of(stage: figures::Stage) -> Stage {
        let figures::Stage { half_width, half_depth, entrance_x, entrance_width, porch, bench_x } = stage;
        Stage { half_width, half_depth, entrance_x, entrance_width, porch, bench_x }
    }
}

impl Figure {
    fn of(body: &Body, view: &View<'_>) -> Figure {
        let (look, title) = view.rules.appearance(body.role);
        Figure {
            id: body.id,
            look,
            title: title.to_owned(),
            position: body.position.to_array(),
            facing: body.facing.sign() as i8,
            pose: body.pose,
            pose_ticks: body.pose_ticks,
            strike: body.current_move(view.rules).map(|blow| Strike {
                animation: blow.animation,
                startup: blow.startup,
                active: blow.active,
                recovery: blow.recovery,
                reach: blow.reach,
            }),
            health: body.health,
            full_health: view.rules.full_health(body.role),
            frozen: body.is_frozen(),
            shielded: body.shielded > Ticks::ZERO,
            carrying: view.carrier == Some(body.id),
            gaze: body.gaze.and_then(|id| view.body(id)).map(|other| other.position.to_array()),
        }
    }
}
