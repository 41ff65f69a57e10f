//! A client that has a seat: its body, and when it is told what.

use cunning_core::Seed;
use cunning_core::games::{Game, Seat};
use cunning_gamebots::Lines;

use super::batch::{Eyes, rotation_of};
use super::events::Events;
use super::world::World;
use crate::body::{Instruction, RemoteBody};
use crate::gamebots::commands::Named;
use crate::gamebots::units;
use crate::rules::Action;

/// Unreal's own figures: the ticks between two `UPD`s, the batches between two lists of scores, and the points of a path.
pub const POSE_EVERY: u32 = 3;
const SCORES_EVERY: u32 = 5;
const LONGEST_PATH: usize = 16;

pub struct RemotePlayer {
    pub seat: usize,
    body: RemoteBody,
    events: Events,
    batches: u32,
    last_batch: u32,
}

impl RemotePlayer {
    pub fn new(seat: usize, skill: f32, seed: Seed, world: &World) -> RemotePlayer {
        let body = RemoteBody::new(skill, seed.derive("client", seat as u64), &world.game.view(Seat(seat)));
        RemotePlayer { seat, body, events: Events::default(), batches: 0, last_batch: 0 }
    }

    /// Writes all that is due at this tick. Returns whether that included a batch.
    pub fn report(&mut self, batch_every: u32, world: &World, lines: &mut Lines) -> bool {
        let view = world.game.view(Seat(self.seat));
        self.body.take_in(&view);
        let eyes = Eyes::new(world, self.seat, &self.body);
        let has_spawned = self.events.report(&eyes, lines);
        let is_due = view.me.is_alive() && (has_spawned || view.tick >= self.last_batch + batch_every);
        if is_due {
            eyes.batch(self.batches.is_multiple_of(SCORES_EVERY), lines);
            (self.batches, self.last_batch) = (self.batches + 1, view.tick);
        }
        if view.me.is_alive() && (view.tick - self.last_batch).is_multiple_of(POSE_EVERY) {
            (lines.message("UPD").with("Loc", units::location_out(view.me.position())))
                .with("Rot", rotation_of(view.me))
                .with("Vel", units::vector_out(view.me.motion.velocity));
        }
        is_due
    }

    pub fn obey(&mut self, instruction: Instruction, world: &World) {
        self.body.obey(instruction, &world.game.view(Seat(self.seat)));
    }

    pub fn act(&mut self, world: &World) -> Action {
        self.body.act(&world.game.view(Seat(self.seat)))
    }

    /// The answer to `GETPATH`. The way to a player leads to where they were last seen.
    pub fn path(&self, id: &str, goal: Option<Named>, world: &World, lines: &mut Lines) {
        let (me, goal) = (
            &world.game.players[self.seat],
            match goal {
                Some(Named::Player(seat)) => self.body.last_saw(seat),
                Some(Named::Place(feet)) => Some(feet),
                _ => None,
            },
        );
        lines.message("SPTH").with("MessageId", id);
        let points = goal.filter(|_| me.is_alive()).map(|goal| world.path(me.position(), goal));
        for point in points.into_iter().flatten().take(LONGEST_PATH) {
            (lines.message("IPTH").with("RouteId", &world.point_ids[point as usize]))
                .with("Location", units::location_out(world.graph.point(point).position));
        }
        lines.message("EPTH");
    }
}
