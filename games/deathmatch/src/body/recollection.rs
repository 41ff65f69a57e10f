//! What a bot has seen and heard, and still remembers. Moments are ticks.

use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::limits::Limits;
use crate::rules::{EYE, Sighting, TICK, View, is_in_reach, ticks};

const REMEMBER_SECONDS: f32 = 5.0;
/// Someone who is back in sight this soon is no surprise.
const BLINK_SECONDS: f32 = 0.7;
/// An item that was found missing is worth another look after this share of its respawn time.
const LOOK_AGAIN: f32 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recollection {
    pub foes: Vec<Foe>,
    /// For each seat: its deaths, and the damage dealt to it since the last.
    wounds: Vec<(u32, f32)>,
    /// When each item should be there.
    pub stocked_at: Vec<u32>,
    pub noise: Option<(Vec3, u32)>,
    /// The direction of the last blow.
    pub pain: Option<(Vec3, u32)>,
    /// The way to leap from a projectile, and when it was seen.
    pub threat: Option<(Vec3, u32)>,
    pub projectile_seen_at: Option<u32>,
    pub died_at: Option<u32>,
    /// In the whole match.
    pub damage: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Foe {
    pub last: Sighting,
    pub seen_at: u32,
    /// When the bot has reacted to them, or will.
    pub noticed_at: u32,
    /// Their velocity as the eye follows it, which lags every turn.
    pub drift: Vec3,
}

impl Foe {
    pub fn is_visible(&self, tick: u32) -> bool {
        self.seen_at == tick && self.noticed_at <= tick
    }
}

impl Recollection {
    pub fn take_in(&mut self, view: &View<'_>, limits: &Limits) {
        let View { tick, me, senses, .. } = *view;
        self.stocked_at.resize(view.level.items.len(), 0);
        self.wounds.resize(view.scores.len(), (0, 0.0));
        senses.hits.iter().for_each(|&(seat, damage)| self.wounds[seat].1 += damage);
        self.damage += senses.hits.iter().map(|hit| hit.1).sum::<f32>();
        for (seat, score) in view.scores.iter().enumerate() {
            if self.wounds[seat].0 != score.deaths {
                self.wounds[seat] = (score.deaths, 0.0);
                self.foes.retain(|foe| foe.last.seat != seat);
            }
        }
        if !me.is_alive() {
            self.foes.clear();
            (self.noise, self.pain, self.threat, self.died_at) = (None, None, None, Some(tick));
            return;
        }

        for &last in senses.enemies.iter().filter(|enemy| me.faces(enemy.position + EYE, limits.view_cosine))
        {
            let fresh = Foe { last, seen_at: tick, noticed_at: tick + limits.reaction, drift: last.velocity };
            match self.foes.iter_mut().find(|foe| foe.last.seat == last.seat) {
                Some(foe) if tick - foe.seen_at <= ticks(BLINK_SECONDS) => {
                    let drift = foe.drift.lerp(last.velocity, 2.0 / limits.reaction.max(2) as f32);
                    *foe = Foe { noticed_at: foe.noticed_at, drift, ..fresh };
                }
                Some(foe) => *foe = Foe { noticed_at: tick + limits.reaction / 2, ..fresh },
                None => self.foes.push(fresh),
            }
        }
        let is_cold = |foe: &Foe| foe.seen_at < tick && is_in_reach(me.position(), foe.last.position);
        self.foes.retain(|foe| tick - foe.seen_at < ticks(REMEMBER_SECONDS) && !is_cold(foe));

        // A nearer sound takes the place of a recent one.
        let loudness = |(place, at): (Vec3, u32)| -place.distance(me.position()) - (tick - at) as f32 * 8.0;
        for &place in &senses.noises {
            self.noise =
                self.noise.filter(|&noise| loudness(noise) > loudness((place, tick))).or(Some((place, tick)));
        }
        if let Some(from) =
            senses.pain.filter(|_| self.pain.is_none_or(|(_, at)| tick > at + 2 * limits.reaction))
        {
            self.pain = Some((from, tick));
        }
        self.watch_projectiles(view, limits);

        let respawn = |item: usize| view.rules.respawn_of(view.level.items[item].goods);
        senses.taken.iter().for_each(|&item| self.stocked_at[item] = tick + ticks(respawn(item)));
        match senses
            .glimpse
            .filter(|&(item, _)| me.faces(view.level.items[item].position, limits.view_cosine))
        {
            Some((item, true)) => self.stocked_at[item] = 0,
            Some((item, false)) => self.miss(item, view),
            None => {}
        }
    }

    fn watch_projectiles(&mut self, view: &View<'_>, limits: &Limits) {
        let seen = view
            .senses
            .projectiles
            .iter()
            .filter(|projectile| view.me.faces(projectile.0, limits.view_cosine));
        for &(position, velocity) in seen {
            self.projectile_seen_at = Some(view.tick);
            let toward = view.me.eye() - position;
            let seconds = toward.dot(velocity) / velocity.length_squared().max(1.0);
            let miss = toward - velocity * seconds;
            let is_busy = self.threat.is_some_and(|(_, at)| view.tick < at + limits.reaction);
            if !is_busy && seconds > limits.reaction as f32 * TICK && miss.length() < 110.0 {
                let aside = velocity.cross(Vec3::Z).normalize_or_zero();
                self.threat = Some((aside * aside.dot(miss).signum(), view.tick));
            }
        }
    }

    /// Notes that an item is not there.
    pub fn miss(&mut self, item: usize, view: &View<'_>) {
        if self.stocked_at[item] <= view.tick {
            let wait = view.rules.respawn_of(view.level.items[item].goods) * LOOK_AGAIN;
            self.stocked_at[item] = view.tick + ticks(wait.max(5.0));
        }
    }

    /// The foes that have been reacted to.
    pub fn known(&self, tick: u32) -> impl Iterator<Item = &Foe> + Clone {
        self.foes.iter().filter(move |foe| foe.noticed_at <= tick)
    }

    pub fn visible(&self, tick: u32) -> impl Iterator<Item = &Foe> + Clone {
        self.foes.iter().filter(move |foe| foe.is_visible(tick))
    }

    pub fn damage_dealt(&self, seat: usize) -> f32 {
        self.wounds.get(seat).map_or(0.0, |wound| wound.1)
    }
}
