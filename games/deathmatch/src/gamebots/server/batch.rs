//! What a client sees at one moment. Nothing is in it that a bot of the same skill, in the same place, could not see.

use cunning_core::games::{Game, Seat};
use cunning_gamebots::Lines;
use glam::{Vec2, Vec3};

use super::handshake::{self, TEAM};
use super::world::World;
use crate::body::{RemoteBody, angles_of};
use crate::gamebots::{classes, units};
use crate::level::{Goods, WAIST};
use crate::rules::{ITEM_SIGHT, Player, TICK, Trigger, View};

/// As far down as Unreal looks for the floor.
const DEEPEST_FLOOR: f32 = 727.0;

/// One client's eyes.
pub struct Eyes<'a> {
    pub world: &'a World,
    pub view: View<'a>,
    pub body: &'a RemoteBody,
}

pub fn scores(world: &World, lines: &mut Lines) {
    for (id, score) in world.player_ids.iter().zip(&world.game.scores) {
        lines.message("PLS").with("Id", id).with("Score", score.frags).with("Deaths", score.deaths);
    }
}

pub fn rotation_of(player: &Player) -> [f32; 3] {
    units::rotation_out(Vec2::new(player.yaw(), player.pitch()))
}

impl<'a> Eyes<'a> {
    pub fn new(world: &'a World, seat: usize, body: &'a RemoteBody) -> Eyes<'a> {
        Eyes { world, view: world.game.view(Seat(seat)), body }
    }

    pub fn batch(&self, has_scores: bool, lines: &mut Lines) {
        let time = self.world.game.seconds();
        lines.message("ALIVE").with("Time", time);
        lines.message("BEG").with("Time", time);
        if has_scores {
            scores(self.world, lines);
        }
        self.own_state(lines);
        self.players(lines);
        self.items(lines);
        self.points(lines);
        self.movers(lines);
        self.projectiles(lines);
        lines.message("END").with("Time", time);
    }

    /// The id of a player who is in sight.
    pub fn id_if_seen(&self, seat: usize) -> Option<&'a String> {
        let is_seen = self.body.enemies_in_sight(self.view.tick).any(|enemy| enemy.seat == seat);
        (is_seen || seat == self.view.seat).then(|| &self.world.player_ids[seat])
    }

    fn sees(&self, point: Vec3) -> bool {
        let me = self.view.me;
        me.eye().distance_squared(point) < ITEM_SIGHT * ITEM_SIGHT
            && me.faces(point, self.body.view_cosine())
            && self.view.terrain().is_clear(me.eye(), point)
    }

    fn own_state(&self, lines: &mut Lines) {
        let (View { me, seat, .. }, world) = (self.view, self.world);
        let (id, ammo, waist) =
            (&world.player_ids[seat], me.ammo_of(me.weapon).floor(), me.position() + WAIST);
        let floor = self.view.terrain().sweep(waist, waist - Vec3::Z * DEEPEST_FLOOR, Vec3::ZERO);
        let depth = DEEPEST_FLOOR * floor.map_or(1.0, |floor| floor.fraction);
        (lines.message("SLF").with("Id", format!("SELF_{id}")).with("BotId", id))
            .with("Name", world.name_of(seat))
            .with("Vehicle", false)
            .with("Location", units::location_out(me.position()))
            .with("Velocity", units::vector_out(me.motion.velocity))
            .with("Rotation", rotation_of(me))
            .with("Team", TEAM)
            .with("Health", me.health.ceil())
            .with("Armor", me.armour.total().ceil())
            .with("SmallArmor", me.armour.weak.ceil())
            .with("Adrenaline", 0)
            .with("Weapon", world.weapon_id(me.weapon))
            .with("PrimaryAmmo", ammo)
            .with("SecondaryAmmo", ammo)
            .with("Shooting", self.body.firing().is_some())
            .with("AltFiring", self.body.firing() == Some(true))
            .with("Crouched", false)
            .with("Walking", false)
            .with("FloorLocation", units::vector_out(waist - Vec3::Z * depth))
            .with("FloorNormal", units::direction_out(floor.map_or(Vec3::Z, |floor| floor.normal)))
            .with("Combo", "None")
            .with("UDamageTime", me.doubled_until as f32 * TICK);
    }

    fn players(&self, lines: &mut Lines) {
        for enemy in self.body.enemies_in_sight(self.view.tick) {
            let firing = match self.world.game.players[enemy.seat].controls.trigger {
                Trigger::Released => 0,
                Trigger::Primary => 1,
                Trigger::Secondary => 2,
            };
            (lines.message("PLR").with("Id", &self.world.player_ids[enemy.seat]))
                .with("Name", self.world.name_of(enemy.seat))
                .with("Spectator", false)
                .with("Visible", true)
                .with("Location", units::location_out(enemy.position))
                .with("Velocity", units::vector_out(enemy.velocity))
                .with("Rotation", units::rotation_out(angles_of(enemy.aim)))
                .with("Team", TEAM)
                .with("Weapon", classes::weapon(enemy.weapon))
                .with("Crouched", false)
                .with("Firing", firing);
        }
    }

    fn is_stocked(&self, item: usize) -> bool {
        self.world.game.restocked_at[item] <= self.view.tick
    }

    fn items(&self, lines: &mut Lines) {
        let World { game, level, .. } = self.world;
        for (index, item) in game.level.items.iter().enumerate() {
            if self.is_stocked(index) && self.sees(item.position + WAIST) {
                handshake::item(index, true, self.world, lines);
            }
        }
        for dropped in game.dropped.iter().filter(|dropped| self.sees(dropped.position)) {
            let class = classes::pickup(Goods::Weapon(dropped.weapon));
            (lines
                .message("INV")
                .with("Id", format!("{level}.Dropped{}{}", classes::short(&class), dropped.at)))
            .with("Visible", true)
            .with("Location", units::location_out(dropped.position))
            .with("Amount", dropped.ammo.floor())
            .with("Type", class)
            .with("Dropped", true);
        }
    }

    fn points(&self, lines: &mut Lines) {
        let World { game, graph, point_ids, .. } = self.world;
        for (index, point) in graph.points() {
            // Pogamut follows a lift by its point, which moves with it.
            let feet = match (point.lift_centre, point.item) {
                (Some(lift), _) => (self.view.mover(lift))
                    .map(|_| point.position + game.offsets[lift] - game.level.rest_offsets[lift]),
                (None, item) => {
                    let spot = item.map_or(point.position, |item| game.level.items[item].position);
                    self.sees(spot + WAIST).then_some(point.position)
                }
            };
            if let Some(feet) = feet {
                (lines.message("NAV").with("Id", &point_ids[index as usize]))
                    .with("Location", units::location_out(feet))
                    .with("Visible", true)
                    .with_some("ItemSpawned", point.item.map(|item| self.is_stocked(item)));
            }
        }
    }

    fn movers(&self, lines: &mut Lines) {
        for (index, _) in handshake::solid_movers(self.world) {
            let Some((_, bounds)) = self.view.mover(index) else { continue };
            let velocity = (self.world.game.offsets[index] - self.world.offsets_before[index]) / TICK;
            (lines.message("MOV").with("Id", self.world.mover_id(index)))
                .with("Location", units::vector_out(bounds.middle()))
                .with("Visible", true)
                .with("IsMoving", velocity != Vec3::ZERO)
                .with("Velocity", units::vector_out(velocity));
        }
    }

    fn projectiles(&self, lines: &mut Lines) {
        let (View { me, seat, tick, rules, .. }, all) = (self.view, &self.world.game.projectiles);
        let noticing = self.body.notices_after();
        for (index, it) in all.iter().enumerate() {
            if it.shot.by == seat || tick < it.launched_at + noticing || !self.sees(it.position) {
                continue;
            }
            let sibling = all[..index].iter().filter(|other| other.launched_at == it.launched_at).count();
            let (speed, splash) =
                (it.velocity.length(), rules.weapons[it.shot.weapon].fire(it.secondary).splash);
            (lines
                .message("PRJ")
                .with("Id", format!("{}.ProID{}_{sibling}", self.world.level, it.launched_at)))
            .with("Type", classes::projectile(it.shot.weapon, it.secondary))
            .with("Visible", true)
            .with("Location", units::vector_out(it.position))
            .with("Velocity", units::vector_out(it.velocity))
            .with("Direction", units::direction_out(it.velocity))
            .with("Speed", units::length_out(speed))
            // Where it really began could give away someone who is out of sight.
            .with("Origin", units::vector_out(it.position - it.velocity * noticing as f32 * TICK))
            .with("ImpactTime", it.position.distance(me.position() + WAIST) / speed.max(1.0))
            .with("DamageRadius", units::length_out(splash));
        }
    }
}
