//! What each player can see and hear.

use std::sync::Arc;

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::cue::Event;
use super::figures::{Rules, ticks};
use super::machinery::{MoverState, Phase};
use super::player::Player;
use super::{Deathmatch, Score};
use crate::level::{Bounds, Level, Terrain, WAIST, Weapon};

/// The cosine of half the widest field of view, 203 degrees. A bot's skill narrows it further.
const WIDEST: f32 = -0.2;
const SIGHT: f32 = 8724.0;
/// Someone out of sight is looked for this often; someone in sight is checked every tick.
const LOOK_EVERY: usize = 4;
const SPOT_PROJECTILES_EVERY: u32 = 6;
pub const ITEM_SIGHT: f32 = 1200.0;
const MOVER_EARSHOT: f32 = 640.0;
/// A sound is placed only to within a cube of this size.
const EAR: f32 = 192.0;

/// All that a brain is given. It knows the level, as a regular would.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub seat: usize,
    pub tick: u32,
    pub me: &'a Player,
    pub senses: &'a Senses,
    pub scores: &'a [Score],
    pub rules: &'a Rules,
    pub level: &'a Arc<Level>,
    pub(crate) movers: &'a [MoverState],
    pub(crate) offsets: &'a [Vec3],
}

/// What reached one player in the last tick.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Senses {
    pub enemies: Vec<Sighting>,
    /// The position and velocity of others' projectiles, ten times a second.
    pub projectiles: Vec<(Vec3, Vec3)>,
    /// Roughly where someone fired, or took something.
    pub noises: Vec<Vec3>,
    /// Items that were heard being taken.
    pub taken: Vec<usize>,
    /// An item's place that the eye fell on, and whether it was there.
    pub glimpse: Option<(usize, bool)>,
    /// The direction that a blow came from.
    pub pain: Option<Vec3>,
    /// Whom the player's shots hit, and how hard.
    pub hits: Vec<(usize, f32)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    pub seat: usize,
    pub position: Vec3,
    pub velocity: Vec3,
    pub aim: Vec3,
    pub weapon: Weapon,
    pub grounded: bool,
    pub protected: bool,
}

/// Where a sound seems to come from.
pub fn heard_at(source: Vec3) -> Vec3 {
    ((source / EAR).floor() + 0.5) * EAR
}

impl View<'_> {
    pub fn ticks_left(&self) -> u32 {
        ticks(self.rules.minutes * 60.0).saturating_sub(self.tick)
    }

    /// What a door, lift or button is doing, and where it is. One that is far off would give away who is using it.
    pub fn mover(&self, index: usize) -> Option<(Phase, Bounds)> {
        let bounds = self.level.movers.get(index)?.bounds.moved(self.offsets[index]);
        (bounds.distance_to(self.me.eye()) < MOVER_EARSHOT).then_some((self.movers[index].phase, bounds))
    }

    /// How far the player can see in a direction, as a share of it.
    pub fn open_share(&self, way: Vec3) -> f32 {
        self.terrain().ray(self.me.eye(), self.me.eye() + way).map_or(1.0, |hit| hit.fraction)
    }

    pub(crate) fn terrain(&self) -> Terrain<'_> {
        self.level.with(self.offsets)
    }
}

impl Player {
    /// Whether a point is within an angle, given by its cosine, of where they look.
    pub fn faces(&self, point: Vec3, cosine: f32) -> bool {
        let way = point - self.eye();
        way.dot(self.aim) >= cosine * way.length()
    }
}

impl Deathmatch {
    pub(super) fn sense(&mut self) {
        for seat in 0..self.players.len() {
            let mut senses = std::mem::take(&mut self.senses[seat]);
            let seen = senses.enemies.iter().fold(0, |seen, enemy| seen | 1 << enemy.seat);
            senses.enemies.clear();
            senses.projectiles.clear();
            senses.noises.clear();
            senses.taken.clear();
            senses.hits.clear();
            (senses.glimpse, senses.pain) = (None, None);
            if self.players[seat].is_alive() {
                self.look(seat, seen, &mut senses);
                self.listen(seat, &mut senses);
            }
            self.senses[seat] = senses;
        }
    }

    fn look(&self, seat: usize, seen: u32, senses: &mut Senses) {
        let (me, turn) = (&self.players[seat], self.tick as usize + seat);
        let sees = |point: Vec3, range: f32| {
            me.eye().distance_squared(point) < range * range
                && me.faces(point, WIDEST)
                && self.terrain().is_clear(me.eye(), point)
        };
        for (other, player) in
            self.players.iter().enumerate().filter(|(other, player)| *other != seat && player.is_alive())
        {
            if (seen >> other & 1 == 1 || (turn + other).is_multiple_of(LOOK_EVERY))
                && sees(player.eye(), SIGHT)
            {
                senses.enemies.push(Sighting {
                    seat: other,
                    position: player.position(),
                    velocity: player.motion.velocity,
                    aim: player.aim,
                    weapon: player.weapon,
                    grounded: player.motion.grounded,
                    protected: self.tick < player.protected_until,
                });
            }
        }
        if self.tick.is_multiple_of(SPOT_PROJECTILES_EVERY) {
            let others = self.projectiles.iter().filter(|projectile| projectile.shot.by != seat);
            let seen = others.filter(|projectile| sees(projectile.position, ITEM_SIGHT));
            senses.projectiles.extend(seen.map(|projectile| (projectile.position, projectile.velocity)));
        }
        if let Some(index) = turn.checked_rem(self.level.items.len())
            && sees(self.level.items[index].position + WAIST, ITEM_SIGHT)
        {
            senses.glimpse = Some((index, self.restocked_at[index] <= self.tick));
        }
    }

    fn listen(&self, seat: usize, senses: &mut Senses) {
        let ear = self.players[seat].eye();
        for cue in self.cues.iter().rev().take_while(|cue| cue.tick == self.tick) {
            let is_heard = cue.at.distance(ear) < self.rules.player.hearing;
            match cue.event {
                Event::Hurt { by, from, .. } if cue.seat == seat && by != seat => {
                    senses.pain = Some(from.into())
                }
                Event::Hurt { by, damage, .. } if by == seat && cue.seat != seat => {
                    senses.hits.push((cue.seat, damage))
                }
                Event::Took { item: Some(item) } if is_heard => senses.taken.push(item),
                _ => {}
            }
            if is_heard && cue.seat != seat && matches!(cue.event, Event::Fired { .. } | Event::Took { .. }) {
                senses.noises.push(heard_at(cue.at));
            }
        }
    }
}
