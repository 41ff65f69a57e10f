//! Turns an order's wishes into a particular enemy, weapon and place.

use glam::Vec3;

use super::order::{Goal, Need, Preference, Target};
use super::recollection::Foe;
use super::{Body, aim};
use crate::level::{Goods, HALF_BODY, Weapon};
use crate::nav::Atlas;
use crate::rules::{View, ticks};

/// How much better another weapon, target or item must be before the bot changes its mind.
const LOYALTY: f32 = 1.3;
/// The range to be ready for while nobody is in sight.
const USUAL_RANGE: f32 = 400.0;

fn best<T>(scored: impl Iterator<Item = (f32, T)>) -> Option<T> {
    scored.max_by(|a, b| a.0.total_cmp(&b.0)).map(|best| best.1)
}

impl Body {
    pub fn foe(&self) -> Option<Foe> {
        self.recollection.foes().find(|foe| Some(foe.last.seat) == self.target)
    }

    pub fn noise(&self) -> Option<Vec3> {
        self.recollection.noise().map(|noise| noise.0)
    }

    pub(super) fn choose_target(&mut self, wanted: Target, view: &View<'_>) -> Option<usize> {
        let lot = self.stream.below(view.scores.len());
        let score = |foe: Foe| {
            let (seat, distance) = (foe.last.seat, foe.last.position.distance(view.me.position()));
            let is_current = Some(seat) == self.target;
            let nearness = -distance / if is_current { LOYALTY } else { 1.0 };
            let merit = match wanted {
                Target::NearestVisible | Target::Nearest => nearness,
                Target::Random => {
                    if is_current {
                        99.0
                    } else {
                        ((seat + lot) % view.scores.len()) as f32
                    }
                }
                Target::Furthest => distance * if is_current { LOYALTY } else { 1.0 },
                Target::FewestFrags => nearness - 1e4 * view.scores[seat].frags as f32,
                Target::MostFrags => nearness + 1e4 * view.scores[seat].frags as f32,
                Target::Weakest => {
                    nearness + 4.0 * self.recollection.damage_dealt(seat)
                        - 1e4 * f32::from(foe.last.protected)
                }
            };
            (merit, seat)
        };
        best(self.recollection.visible(view.tick).map(score)).or_else(|| {
            let needs_sight = matches!(wanted, Target::NearestVisible | Target::Random | Target::Furthest);
            best(self.recollection.known().filter(|_| !needs_sight).map(score))
        })
    }

    pub(super) fn choose_weapon(&self, preference: Preference, view: &View<'_>) -> Weapon {
        let View { me, rules, .. } = *view;
        let range = self.foe().map_or(USUAL_RANGE, |foe| foe.last.position.distance(me.position()));
        let score = |weapon: Weapon| {
            let fire = &rules.weapons[weapon].primary;
            let blow = fire.damage * fire.pellets as f32;
            let merit = match preference {
                Preference::Speed => -fire.interval,
                Preference::Ammo => me.ammo_of(weapon),
                Preference::Damage => blow,
                Preference::Accuracy => blow / 1e4 - fire.spread - f32::from(fire.speed > 0.0),
                Preference::Only(wanted) if wanted == weapon => f32::MAX,
                Preference::Suited | Preference::Only(_) => {
                    let flight =
                        if fire.speed > 0.0 { range / fire.speed.max(fire.top_speed / 2.0) } else { 0.0 };
                    let miss = range * (aim::error_of(weapon) * self.limits.error + fire.spread)
                        + flight * rules.movement.run / 2.0;
                    let chance = ((HALF_BODY.x + fire.splash / 4.0) / miss).min(1.0);
                    let risk = if range < fire.splash { 0.3 } else { 1.0 };
                    blow / fire.interval * chance * risk
                }
            };
            (
                if weapon == me.weapon && merit > 0.0 && preference != Preference::Damage {
                    merit * LOYALTY
                } else {
                    merit
                },
                weapon,
            )
        };
        // What it spawned with is a last resort.
        let is_fit =
            |&weapon: &Weapon| weapon > Weapon::AssaultRifle || preference == Preference::Only(weapon);
        let found = best(me.usable(rules).filter(is_fit).map(score));
        found.or(me.usable(rules).last()).unwrap_or(Weapon::ShieldGun)
    }

    /// The item that best repays the way to it, and the cost of that way.
    pub fn choose_item(&self, need: Need, view: &View<'_>, atlas: &Atlas) -> Option<(usize, f32)> {
        let View { me, rules, .. } = *view;
        let (here, guns) =
            (self.legs.place?, me.usable(rules).filter(|&weapon| weapon > Weapon::AssaultRifle).count());
        let score = |(index, item): (usize, &crate::level::Item)| {
            let gain = me.gain_from(item.goods, rules);
            let (kind, worth) = match item.goods {
                Goods::Vial | Goods::HealthPack | Goods::Keg => {
                    (Need::Health, gain * 100.0 / me.health.clamp(30.0, 100.0))
                }
                Goods::Shield | Goods::SuperShield => (Need::Armour, gain * 0.8),
                Goods::DoubleDamage => (Need::Arms, 120.0),
                Goods::Weapon(_) => (Need::Arms, 150.0 / (1 + 2 * guns) as f32),
                Goods::Ammo(_) => (Need::Arms, 8.0),
            };
            let is_a_prize = matches!(item.goods, Goods::Keg | Goods::SuperShield | Goods::DoubleDamage);
            let is_wanted = need == kind
                || matches!((need, item.goods), (Need::Weapon(a), Goods::Weapon(b)) if a == b)
                || need == Need::Prize && is_a_prize
                || need == Need::Anything
                || need == Need::Protection && kind != Need::Arms;
            let cost = atlas.cost(here, index).filter(|_| is_wanted && gain > 0.0)?;
            let arrival = view.tick + ticks(cost / rules.movement.run * 0.7);
            let loyalty = if Some(index) == self.legs.destination { LOYALTY } else { 1.0 };
            (self.recollection.stocked_at[index] <= arrival.min(view.tick + ticks(2.0))
                && (cost > 48.0 || self.recollection.stocked_at[index] <= view.tick))
                .then_some((worth * loyalty / (cost + 250.0), (index, cost)))
        };
        best(view.level.items.iter().enumerate().filter_map(score))
    }

    pub(super) fn choose_destination(&mut self, view: &View<'_>, atlas: &Atlas) -> Option<usize> {
        let here = self.legs.place?;
        let is_worth_going = |&landmark: &usize| atlas.cost(here, landmark).is_some_and(|cost| cost > 48.0);
        let wanted = match self.order.goal {
            Goal::Roam => None,
            Goal::Fetch(need) => self.choose_item(need, view, atlas).map(|item| item.0),
            Goal::Flee => self.choose_refuge(view, atlas),
            Goal::Engage(_) => {
                self.foe().and_then(|foe| atlas.landmark_by(foe.last.position)).filter(is_worth_going)
            }
            Goal::Investigate => {
                let source = self.noise().and_then(|noise| atlas.landmark_by(noise)).filter(is_worth_going);
                if source.is_none() {
                    self.recollection.senses.forget_noise();
                }
                source
            }
        };
        wanted.or_else(|| {
            let mut anywhere = std::iter::repeat_with(|| self.stream.below(atlas.landmarks.len())).take(8);
            self.haunt = self.haunt.filter(is_worth_going).or_else(|| anywhere.find(is_worth_going));
            self.haunt
        })
    }

    fn choose_refuge(&self, view: &View<'_>, atlas: &Atlas) -> Option<usize> {
        let (here, feet) = (self.legs.place?, view.me.position());
        let foes = self.recollection.known().map(|foe| foe.last.position);
        let danger = best(foes.map(|place| (-place.distance(feet), place))).or(self.noise())?;
        let theirs = atlas.mesh.nearest(danger, 2);
        let score = |landmark: usize| {
            let mine = atlas.cost(here, landmark).filter(|&cost| cost > 100.0)?;
            let beeline = atlas.landmarks[landmark].position.distance(danger);
            let theirs = theirs.and_then(|theirs| atlas.cost(theirs, landmark)).unwrap_or(beeline);
            let loyalty = if Some(landmark) == self.legs.destination { 150.0 } else { 0.0 };
            Some((theirs - mine + beeline * 0.2 + loyalty, landmark))
        };
        best((0..atlas.landmarks.len()).filter_map(score))
    }
}
