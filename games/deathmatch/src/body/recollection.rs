//! What a bot has seen and heard, and still remembers. Moments are ticks.

use std::time::Duration;

use cunning_senses::{Cone, Contact, Eye, Profile, Senses, Sound, Target};
use glam::Vec3;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::limits::Limits;
use crate::rules::{EYE, Sighting, TICK, TICKS_PER_SECOND, View, is_in_reach, ticks};

const REMEMBER_SECONDS: f64 = 5.0;
/// Someone who is back in sight this soon is no surprise.
const BLINK_SECONDS: f64 = 0.7;
const NOISE_SECONDS: f64 = 6.0;
/// A new sound takes the place of a nearer one that is as old as the difference, at these units a second.
const NOISE_DECAY: f64 = 480.0;
/// The rules have settled what can be heard, so each sound that arrives carries across any level.
const AUDIBLE: f64 = 1000.0;
/// An item that was found missing is worth another look after this share of its respawn time.
const LOOK_AGAIN: f32 = 0.5;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Recollection {
    pub senses: Senses<Foe>,
    /// The tick that the senses have reached.
    pub(super) looked_at: u32,
    /// For each seat: its deaths, and the damage dealt to it since the last.
    pub(super) wounds: Vec<(u32, f32)>,
    /// When each item should be there.
    pub stocked_at: Vec<u32>,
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
    /// Whether the bot has reacted to them, which the senses say.
    #[serde(skip)]
    is_known: bool,
    /// Their velocity as the eye follows it, which lags every turn.
    pub drift: Vec3,
}

impl Foe {
    /// One who has been reacted to, and is in sight at this tick.
    pub fn in_sight(last: Sighting, tick: u32) -> Foe {
        Foe { last, seen_at: tick, is_known: true, drift: last.velocity }
    }

    pub fn is_visible(&self, tick: u32) -> bool {
        self.seen_at == tick && self.is_known
    }
}

/// What a skill makes of a bot's senses.
pub fn profile(limits: &Limits) -> Profile {
    Profile {
        cones: vec![Cone::new(f64::INFINITY, limits.view.clamp(0.0, 360.0).into())],
        hearing: NOISE_DECAY * NOISE_SECONDS,
        reaction: duration(limits.reaction).as_secs_f64(),
        reaction_again: Some(duration(limits.reaction / 2).as_secs_f64()),
        fade: BLINK_SECONDS,
        memory: REMEMBER_SECONDS,
        noise_memory: NOISE_SECONDS,
    }
}

pub fn duration(ticks: u32) -> Duration {
    Duration::from_secs(ticks.into()) / TICKS_PER_SECOND
}

pub fn target(last: Sighting, seen_at: u32, drift: Vec3) -> Target<Foe> {
    let foe = Foe { last, seen_at, is_known: false, drift };
    Target::new(last.seat as u64, (last.position + EYE).to_array()).with_detail(foe)
}

pub fn sound(place: Vec3) -> Sound {
    Sound::new(place.to_array()).loudness(AUDIBLE)
}

impl Recollection {
    pub fn take_in(&mut self, view: &View<'_>, profile: &Profile, limits: &Limits) {
        let View { tick, me, senses, .. } = *view;
        self.stocked_at.resize(view.level.items.len(), 0);
        self.wounds.resize(view.scores.len(), (0, 0.0));
        senses.hits.iter().for_each(|&(seat, damage)| self.wounds[seat].1 += damage);
        self.damage += senses.hits.iter().map(|hit| hit.1).sum::<f32>();
        for (seat, score) in view.scores.iter().enumerate() {
            if self.wounds[seat].0 != score.deaths {
                self.wounds[seat] = (score.deaths, 0.0);
                self.senses.forget(seat as u64);
            }
        }
        if !me.is_alive() {
            (self.senses, self.pain, self.threat, self.died_at) = (Senses::default(), None, None, Some(tick));
            return;
        }

        self.look_and_listen(view, profile, limits);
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

    /// The senses refuse a place that is not finite, which only a remote server could send. It is then as if unsent.
    fn look_and_listen(&mut self, view: &View<'_>, profile: &Profile, limits: &Limits) {
        let View { tick, me, senses: given, .. } = *view;
        let follow = |&last: &Sighting| {
            let followed = self.senses.contact(last.seat as u64).filter(|contact| contact.awareness() > 0.0);
            let lag = |foe: &Foe| foe.drift.lerp(last.velocity, 2.0 / limits.reaction.max(2) as f32);
            target(last, tick, followed.and_then(Contact::detail).map_or(last.velocity, lag))
        };
        let targets: SmallVec<[_; 4]> = given.enemies.iter().map(follow).collect();
        let elapsed = duration(tick.saturating_sub(std::mem::replace(&mut self.looked_at, tick)));
        // The rules give a bot only those to whom there is a line of sight.
        _ = self.senses.look(
            profile,
            elapsed,
            Eye::new(me.eye().to_array(), me.aim.to_array()),
            targets,
            |_, _| true,
        );
        let is_cold = |foe: &Foe| foe.seen_at < tick && is_in_reach(me.position(), foe.last.position);
        self.senses.retain(|contact| !contact.detail().is_some_and(is_cold));
        for &place in &given.noises {
            _ = self.senses.hear(profile, me.position().to_array(), sound(place));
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

    /// Each enemy that it remembers, whether it has reacted to them or not.
    pub fn foes(&self) -> impl Iterator<Item = Foe> + Clone {
        let contacts = self.senses.contacts().iter();
        contacts.filter_map(|contact| Some(Foe { is_known: !contact.is_reacting(), ..*contact.detail()? }))
    }

    /// The foes that have been reacted to.
    pub fn known(&self) -> impl Iterator<Item = Foe> + Clone {
        self.foes().filter(|foe| foe.is_known)
    }

    pub fn visible(&self, tick: u32) -> impl Iterator<Item = Foe> + Clone {
        self.foes().filter(move |foe| foe.is_visible(tick))
    }

    /// Where it came from, and when.
    pub fn noise(&self) -> Option<(Vec3, u32)> {
        let noise = self.senses.latest_noise()?;
        Some((noise.place.to_f32().into(), self.looked_at.saturating_sub(ticks(noise.age as f32))))
    }

    pub fn damage_dealt(&self, seat: usize) -> f32 {
        self.wounds.get(seat).map_or(0.0, |wound| wound.1)
    }
}
