//! Turns a server's batches and events into what a brain would be given in a match of its own.

use std::collections::VecDeque;

use cunning_gamebots::{Message, ParseError};
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::arena::Arena;
use crate::gamebots::{classes, printable, units};
use crate::level::{Goods, Spot, Weapon, heading};
use crate::rules::{Action, Player, Rules, Score, Senses, Sighting, TICK, Trigger, ticks, to_angle};

/// Unreal's own limit. Any more are not noticed.
const MOST_PLAYERS: usize = 32;
/// No score is larger, so that sums of scores fit.
const HIGHEST_SCORE: f64 = 1e6;

#[derive(Clone, Serialize, Deserialize)]
pub struct Knowledge {
    pub tick: u32,
    pub me: Player,
    pub senses: Senses,
    /// For each seat: the bot's own first, and the others' in the order that they were heard of.
    pub scores: Vec<Score>,
    /// Each one's id and name.
    pub players: Vec<(String, String)>,
    /// The id of each weapon in the inventory.
    pub weapon_ids: [Option<String>; 9],
    /// How far each mover is above where the handshake had it.
    pub rises: Vec<f32>,
    pub has_new_batch: bool,
    pub is_over: bool,
    /// Who died in the last tick, and who killed them.
    pub deaths: Vec<(usize, usize)>,
    /// Items' places that were in sight, and whether each was stocked. A body takes in one a tick.
    glimpses: VecDeque<(usize, bool)>,
    /// Whether it was hit in this tick, with the attacker if they were seen.
    blow: Option<Option<usize>>,
}

fn unplaced(tick: u32, rules: &Rules) -> Player {
    Player::spawn(Spot { position: Vec3::ZERO, degrees: 0.0 }, Action::default(), tick, rules)
}

impl Knowledge {
    pub fn new(arena: &Arena, rules: &Rules) -> Knowledge {
        let players: Vec<_> = arena.facts.players.iter().take(MOST_PLAYERS).cloned().collect();
        let (senses, weapon_ids, has_new_batch, is_over, deaths, glimpses, blow) = Default::default();
        Knowledge {
            tick: 0,
            me: Player { died_at: Some(0), ammo: [None; 9], ..unplaced(0, rules) },
            senses,
            scores: vec![Score::default(); players.len()],
            players,
            weapon_ids,
            rises: vec![0.0; arena.facts.movers.len()],
            has_new_batch,
            is_over,
            deaths,
            glimpses,
            blow,
        }
    }

    /// Plays a tick, in which these lines came. Between batches, those in sight are taken to keep their course.
    pub fn advance(&mut self, lines: &str, arena: &Arena, rules: &Rules) {
        let mut enemies = std::mem::take(&mut self.senses.enemies);
        enemies.iter_mut().for_each(|enemy| enemy.position += enemy.velocity * TICK);
        (self.tick, self.senses, self.has_new_batch) =
            (self.tick + 1, Senses { enemies, ..Senses::default() }, false);
        self.deaths.clear();
        for line in lines.lines() {
            // What cannot be read is as if unsent, since the next batch puts it right.
            _ = Message::parse(line).and_then(|message| self.read(&message, arena, rules));
        }
        self.senses.glimpse = self.glimpses.pop_front();
        // The protocol does not say where a blow came from, so it goes by what was seen or heard.
        self.senses.pain = self.blow.take().map(|attacker| {
            let seen =
                self.senses.enemies.iter().find(|enemy| Some(enemy.seat) == attacker).map(|it| it.position);
            let source = seen.or(self.senses.noises.last().copied());
            source.and_then(|it| (it - self.me.position()).try_normalize()).unwrap_or(-self.me.aim)
        });
    }

    /// The seat of the player whose id is under a key.
    fn seat(&mut self, message: &Message<'_>, key: &str) -> Option<usize> {
        let id = message.text(key).filter(|&id| id != "None")?;
        self.players.iter().position(|player| player.0 == id).or_else(|| {
            (self.players.len() < MOST_PLAYERS).then(|| {
                self.players.push((id.to_owned(), printable(id)));
                self.scores.push(Score::default());
                self.players.len() - 1
            })
        })
    }

    fn read(&mut self, message: &Message<'_>, arena: &Arena, rules: &Rules) -> Result<(), ParseError> {
        let item = |key| message.text(key).and_then(|id| arena.facts.items.get(id).copied());
        match message.kind() {
            "BEG" => self.senses.enemies.clear(),
            "END" => self.has_new_batch = true,
            "FIN" => self.is_over = true,
            "SPW" => self.me = Player { ammo: self.me.ammo, ..unplaced(self.tick, rules) },
            "SLF" => self.read_own_state(message, rules)?,
            "PLR" | "JOIN" => self.read_player(message)?,
            "PLS" | "DIE" | "KIL" => self.read_score(message)?,
            "AIN" | "WUP" | "CWP" | "IPK" => {
                self.read_inventory(message, rules)?;
                self.take(item("Id"));
            }
            "NAV" if message.text("ItemSpawned").is_some() => {
                if let Some(item) = item("Id") {
                    let is_stocked = message.flag("ItemSpawned")?;
                    match self.glimpses.iter_mut().find(|glimpse| glimpse.0 == item) {
                        Some(glimpse) => glimpse.1 = is_stocked,
                        None => self.glimpses.push_back((item, is_stocked)),
                    }
                }
            }
            "MOV" => {
                let mover = message.text("Id").and_then(|id| arena.facts.movers.get(id));
                if let Some((&(number, rest), at)) = mover.zip(message.vector("Location")?) {
                    self.rises[number] = units::vector_in(at).z - rest;
                }
            }
            "PRJ" => {
                let motion = message.vector("Location")?.zip(message.vector("Velocity")?);
                self.senses
                    .projectiles
                    .extend(motion.map(|it| (units::vector_in(it.0), units::vector_in(it.1))));
            }
            "HRN" | "HRP" => {
                let angles = units::rotation_in(message.vector("Rotation")?.unwrap_or_default());
                let distance = units::length_in(message.number("Distance")?.unwrap_or(0.0));
                self.senses.noises.push(self.me.position() + heading(angles.x, angles.y) * distance);
                self.take(item("Source"));
            }
            "HIT" => {
                let damage = message.number("Damage")?.unwrap_or(0.0).clamp(0.0, HIGHEST_SCORE) as f32;
                let victim = self.seat(message, "Id").filter(|&seat| seat != 0);
                self.senses.hits.extend(victim.map(|seat| (seat, damage)));
            }
            "DAM" if !message.flag("CausedByWorld")? => {
                self.blow = Some(self.seat(message, "Instigator")).filter(|&by| by != Some(0)).or(self.blow);
            }
            _ => {}
        }
        Ok(())
    }

    fn take(&mut self, item: Option<usize>) {
        self.senses.taken.extend(item);
        self.glimpses.retain(|glimpse| Some(glimpse.0) != item);
    }

    fn weapon_with_id(&self, id: Option<&str>) -> Option<Weapon> {
        Weapon::ALL
            .into_iter()
            .find(|&weapon| id.is_some() && self.weapon_ids[weapon as usize].as_deref() == id)
    }

    fn load(&mut self, weapon: Weapon, rounds: f64, rules: &Rules) {
        self.me.ammo[weapon as usize] = Some((rounds as f32).clamp(0.0, rules.weapons[weapon].ammo.most));
    }

    fn read_own_state(&mut self, message: &Message<'_>, rules: &Rules) -> Result<(), ParseError> {
        let number = |key| message.number(key).map(|it| it.unwrap_or(0.0).clamp(0.0, HIGHEST_SCORE) as f32);
        if let Some(weapon) = self.weapon_with_id(message.text("Weapon")) {
            self.me.weapon = weapon;
            self.load(weapon, number("PrimaryAmmo")?.into(), rules);
        }
        let me = &mut self.me;
        me.motion.position = message.vector("Location")?.map_or(me.position(), units::location_in);
        me.motion.velocity = units::vector_in(message.vector("Velocity")?.unwrap_or_default());
        me.motion.grounded = me.motion.velocity.z == 0.0;
        (me.health, me.armour.weak) = (number("Health")?, number("SmallArmor")?);
        me.armour.strong = (number("Armor")? - me.armour.weak).max(0.0);
        let angles = units::rotation_in(message.vector("Rotation")?.unwrap_or_default());
        let trigger = if message.flag("Shooting")? { Trigger::Primary } else { Trigger::Released };
        me.take(Action {
            yaw: to_angle(angles.x),
            pitch: to_angle(angles.y).cast_signed(),
            trigger,
            ..me.controls
        });
        if trigger != Trigger::Released {
            me.protected_until = 0;
        }
        Ok(())
    }

    fn read_player(&mut self, message: &Message<'_>) -> Result<(), ParseError> {
        let Some(seat) = self.seat(message, "Id").filter(|&seat| seat != 0) else { return Ok(()) };
        if let Some(name) = message.text("Name") {
            self.players[seat].1 = printable(name);
        }
        // Unreal leaves `Visible` out of a batch.
        let is_visible = message.text("Visible").is_none() || message.flag("Visible")?;
        if let Some(location) = message.vector("Location")?.filter(|_| is_visible) {
            let velocity = units::vector_in(message.vector("Velocity")?.unwrap_or_default());
            let angles = units::rotation_in(message.vector("Rotation")?.unwrap_or_default());
            self.senses.enemies.retain(|enemy| enemy.seat != seat);
            self.senses.enemies.push(Sighting {
                seat,
                position: units::location_in(location),
                velocity,
                aim: heading(angles.x, angles.y),
                weapon: message
                    .text("Weapon")
                    .and_then(classes::weapon_named)
                    .unwrap_or(Weapon::AssaultRifle),
                grounded: velocity.z == 0.0,
                protected: false,
            });
        }
        Ok(())
    }

    /// Scores come only now and then, so it counts each death itself in between.
    fn read_score(&mut self, message: &Message<'_>) -> Result<(), ParseError> {
        let Some(seat) = (if message.kind() == "DIE" { Some(0) } else { self.seat(message, "Id") }) else {
            return Ok(());
        };
        if message.kind() == "PLS" {
            let number =
                |key| message.number(key).map(|it| it.unwrap_or(0.0).clamp(-HIGHEST_SCORE, HIGHEST_SCORE));
            let deaths = self.scores[seat].deaths.max(number("Deaths")? as u32);
            self.scores[seat] = Score { frags: number("Score")? as i32, deaths };
            return Ok(());
        }
        let killer = self.seat(message, "Killer").unwrap_or(seat);
        self.scores[seat].deaths = self.scores[seat].deaths.saturating_add(1);
        self.scores[killer].frags =
            self.scores[killer].frags.saturating_add(if killer == seat { -1 } else { 1 });
        self.deaths.push((seat, killer));
        self.senses.enemies.retain(|enemy| seat != 0 && enemy.seat != seat);
        if seat == 0 {
            (self.me.died_at, self.me.health, self.me.ammo) = (Some(self.tick), 0.0, [None; 9]);
        }
        Ok(())
    }

    fn read_inventory(&mut self, message: &Message<'_>, rules: &Rules) -> Result<(), ParseError> {
        let (id, class) = (message.text("Id"), message.text("Type").unwrap_or_default());
        let named = classes::weapon_named(class);
        match (message.kind(), named, self.weapon_with_id(id)) {
            ("AIN", Some(weapon), _) => {
                self.weapon_ids[weapon as usize] = id.map(str::to_owned);
                self.load(weapon, self.me.ammo_of(weapon).into(), rules);
            }
            ("WUP" | "CWP", _, Some(weapon)) if self.me.holds(weapon) => {
                self.load(weapon, message.number("PrimaryAmmo")?.unwrap_or(0.0), rules)
            }
            ("IPK", ..) if classes::goods_named(class) == Some(Goods::DoubleDamage) => {
                self.me.doubled_until = self.tick + ticks(rules.pickups.double_damage.gives)
            }
            ("IPK", ..) => {
                if let Some(weapon) = named.or(classes::weapon_fed_by(class)).filter(|&it| self.me.holds(it))
                {
                    let amount = message.number("Amount")?.unwrap_or(0.0);
                    self.load(weapon, f64::from(self.me.ammo_of(weapon)) + amount, rules);
                }
            }
            _ => {}
        }
        Ok(())
    }
}
