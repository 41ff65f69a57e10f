//! What befalls a client in one tick, and what it hears.

use cunning_gamebots::{LineWriter, Lines};
use glam::{Vec3, Vec3Swizzles};

use super::batch::Eyes;
use super::handshake::amount_of;
use crate::body::angles_of;
use crate::gamebots::{classes, units};
use crate::level::{FLOOR, Goods, HALF_BODY, Weapon};
use crate::rules::{Cue, Event, Player, View, heard_at, ticks};

/// A wall, a bump or a noise from one place is told of at most once in so many seconds.
const REPEATS_AFTER: f32 = 0.5;
/// How far ahead a wall or a player counts as touched.
const TOUCH: f32 = 2.0;

#[derive(Default)]
pub struct Events {
    /// The player as the client was last told of them. `None` from a death until the next spawn.
    before: Option<Player>,
    /// The ticks before which no wall, and no bump, is told of.
    quiet_until: [u32; 2],
    /// The places of recent noises, each with its tick.
    noises: Vec<(Vec3, u32)>,
}

fn cause(weapon: Option<Weapon>, eyes: &Eyes<'_>, line: &mut LineWriter<'_>) {
    let is_a_bullet = weapon.is_some_and(|weapon| eyes.view.rules.weapons[weapon].primary.speed == 0.0);
    (line.with("DamageType", classes::damage(weapon)))
        .with("DirectDamage", weapon.is_some())
        .with("BulletHit", is_a_bullet);
}

fn ammunition(kind: &str, weapon: Weapon, eyes: &Eyes<'_>, lines: &mut Lines) {
    let ammo = eyes.view.me.ammo_of(weapon).floor();
    (lines.message(kind).with("Id", eyes.world.weapon_id(weapon)))
        .with("PrimaryAmmo", ammo)
        .with("SecondaryAmmo", ammo)
        .with(if kind == "WUP" { "InventoryType" } else { "Type" }, classes::weapon(weapon));
}

impl Events {
    /// Returns whether the client has just spawned.
    pub fn report(&mut self, eyes: &Eyes<'_>, lines: &mut Lines) -> bool {
        let me = eyes.view.me;
        let has_spawned = me.is_alive() && self.before.is_none();
        if has_spawned {
            lines.message("SPW");
        }
        if me.is_alive() {
            self.inventory(eyes, lines);
            self.footing(eyes, lines);
            self.hearing(eyes, lines);
        }
        eyes.world.game.latest_cues().for_each(|cue| self.harm(cue, eyes, lines));
        self.before = me.is_alive().then(|| me.clone());
        has_spawned
    }

    fn harm(&self, cue: &Cue, eyes: &Eyes<'_>, lines: &mut Lines) {
        let (ids, seat) = (&eyes.world.player_ids, eyes.view.seat);
        let weapon_of = |by: usize| {
            let blow = eyes.world.game.players[cue.seat].last_blow;
            blow.filter(|blow| blow.by == by).and_then(|blow| blow.weapon)
        };
        match cue.event {
            Event::Hurt { by, damage, .. } if cue.seat == seat && self.before.is_some() => {
                let (weapon, mut line) = (weapon_of(by), lines.message("DAM"));
                cause(weapon, eyes, line.with("Damage", damage.round()));
                (line.with("CausedByWorld", weapon.is_none() && by == seat))
                    .with_some("Instigator", weapon.and(eyes.id_if_seen(by)));
            }
            Event::Hurt { by, damage, .. } if by == seat && cue.seat != seat => {
                let mut line = lines.message("HIT");
                cause(weapon_of(by), eyes, line.with("Id", &ids[cue.seat]).with("Damage", damage.round()));
            }
            Event::Died { by, weapon } if cue.seat != seat || self.before.is_some() => {
                let mut line = lines.message(if cue.seat == seat { "DIE" } else { "KIL" });
                line.with_some("Id", (cue.seat != seat).then(|| &ids[cue.seat])).with("Killer", &ids[by]);
                cause(weapon, eyes, line.with("CausedByWorld", weapon.is_none()));
            }
            _ => {}
        }
    }

    /// Pogamut must hear of a weapon before its pickup, and counts ammunition itself until it is corrected.
    fn inventory(&self, eyes: &Eyes<'_>, lines: &mut Lines) {
        let (View { me, seat, rules, level, .. }, world) = (eyes.view, eyes.world);
        let had = |weapon: Weapon| self.before.as_ref().and_then(|before| before.ammo[weapon as usize]);
        let held = || Weapon::ALL.into_iter().filter(|&weapon| me.holds(weapon));
        for weapon in held().filter(|&weapon| had(weapon).is_none()) {
            (lines.message("AIN").with("Id", world.weapon_id(weapon)).with("Type", classes::weapon(weapon)))
                .with("PickupType", classes::pickup(Goods::Weapon(weapon)));
        }
        // The shield gun fills by itself.
        let gain = |weapon| {
            had(weapon).map_or(Some(me.ammo_of(weapon)), |had| {
                Some(me.ammo_of(weapon) - had).filter(|&gain| gain > 0.0 && weapon != Weapon::ShieldGun)
            })
        };
        for cue in world.game.latest_cues().filter(|cue| cue.seat == seat) {
            let Event::Took { item } = cue.event else { continue };
            let stocked = item.map(|at| (&world.item_ids[at], level.items[at].goods));
            let stocked = stocked.map(|(id, goods)| (id.clone(), goods, amount_of(goods, rules)));
            let dropped = || {
                let (weapon, gain) = held().find_map(|weapon| Some((weapon, gain(weapon)?)))?;
                Some((format!("{}.Dropped{}", world.level, cue.id), Goods::Weapon(weapon), gain as u32))
            };
            let Some((id, goods, amount)) = stocked.or_else(dropped) else { continue };
            let inventory =
                if let Goods::Weapon(weapon) = goods { world.weapon_id(weapon) } else { "None".to_owned() };
            (lines.message("IPK").with("Id", id).with("InventoryId", inventory))
                .with("Location", units::location_out(cue.at))
                .with("Type", classes::pickup(goods))
                .with("Amount", amount)
                .with("AmountSec", 0)
                .with("Dropped", item.is_none());
        }
        let put_away = self.before.as_ref().map(|before| before.weapon);
        let is_news =
            |&weapon: &Weapon| gain(weapon).is_some() || put_away == Some(weapon) && weapon != me.weapon;
        held().filter(is_news).for_each(|weapon| ammunition("WUP", weapon, eyes, lines));
        if put_away != Some(me.weapon) {
            ammunition("CWP", me.weapon, eyes, lines);
        }
    }

    fn footing(&mut self, eyes: &Eyes<'_>, lines: &mut Lines) {
        let (View { me, seat, tick, rules, .. }, world) = (eyes.view, eyes.world);
        let Some(before) = &self.before else { return };
        let (feet, location) = (me.position(), units::location_out(me.position()));
        match (before.motion.grounded, me.motion.grounded) {
            (true, false) if me.motion.velocity.z <= 0.0 => {
                lines.message("FAL").with("Fell", true).with("Location", location);
            }
            (false, true) => _ = lines.message("LAND").with("HitNormal", [0.0, 0.0, 1.0]),
            _ => {}
        }
        // Pogamut answers a wall with a jump, so one that is only brushed past is not told of.
        let is_held_up = me.motion.grounded && me.motion.velocity.length() < rules.movement.run / 4.0;
        if is_held_up && tick >= self.quiet_until[0] && me.wish().length() > 0.5 {
            let (raised, way) = (feet + Vec3::Z * rules.movement.step, me.wish().normalize().extend(0.0));
            let wall = eyes.view.terrain().shove(raised, raised + way * TOUCH).1;
            if let Some(normal) = wall.filter(|normal| normal.z < FLOOR && normal.dot(way) < -0.7) {
                (lines.message("WAL").with("Id", format!("{}.LevelInfo0", world.level)))
                    .with("Normal", units::direction_out(normal))
                    .with("Location", location);
                self.quiet_until[0] = tick + ticks(REPEATS_AFTER);
            }
        }
        let touches = |(other, player): &(usize, &Player)| {
            let apart = player.position() - feet;
            let is_near =
                apart.xy().length() < 2.0 * HALF_BODY.x + TOUCH && apart.z.abs() < 2.0 * HALF_BODY.z;
            *other != seat && player.is_alive() && is_near && tick >= self.quiet_until[1]
        };
        if let Some((other, player)) = world.game.players.iter().enumerate().find(touches) {
            (lines.message("BMP").with("Id", &world.player_ids[other]))
                .with("Location", units::location_out(player.position()));
            self.quiet_until[1] = tick + ticks(REPEATS_AFTER);
        }
    }

    /// The view has what can be heard, and how roughly. It does not say who made a noise.
    fn hearing(&mut self, eyes: &Eyes<'_>, lines: &mut Lines) {
        let (View { me, tick, senses, level, .. }, world) = (eyes.view, eyes.world);
        self.noises.retain(|&(_, at)| tick < at + ticks(REPEATS_AFTER));
        for &place in &senses.noises {
            let item =
                senses.taken.iter().copied().find(|&item| heard_at(level.items[item].position) == place);
            if item.is_none() && self.noises.iter().any(|noise| noise.0 == place) {
                continue;
            }
            self.noises.push((place, tick));
            let way = place - me.position();
            (lines.message(if item.is_some() { "HRP" } else { "HRN" }))
                .with("Source", item.map_or("None", |item| &world.item_ids[item]))
                .with(
                    "Type",
                    item.map_or("XGame.xPawn".to_owned(), |item| classes::pickup(level.items[item].goods)),
                )
                .with("Rotation", units::rotation_out(angles_of(way)))
                .with("Distance", units::length_out(way.length()));
        }
    }
}
