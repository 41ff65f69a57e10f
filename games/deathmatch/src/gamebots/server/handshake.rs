//! What a client is told before it plays: the rules, the kinds of item, and the level as a regular would know it.

use cunning_gamebots::{LineWriter, Lines};

use super::world::World;
use crate::gamebots::{classes, link_flags, units};
use crate::level::{Goods, HALF_BODY, Mover, Weapon};
use crate::nav::{Door, Edge, Point, Way};
use crate::rules::{Rules, TICK};

/// No team.
pub const TEAM: u32 = 255;

pub fn write(world: &World, lines: &mut Lines) {
    let rules = &world.game.rules;
    lines.message("SHS");
    (lines.message("NFO").with("Gametype", "BotDeathMatch").with("Level", &world.level))
        .with("WeaponStay", rules.pickups.weapons_stay)
        .with("TimeLimit", rules.minutes)
        .with("FragLimit", rules.frag_limit)
        .with("GamePaused", false)
        .with("BotsPaused", false);
    type List = fn(&World, &mut Lines);
    let lists: [(&str, List); 6] = [
        ("MUT", |_, _| {}),
        ("ITC", categories),
        ("NAV", points),
        ("MOV", movers),
        ("INV", items),
        ("PLR", players),
    ];
    for (name, list) in lists {
        lines.message(&format!("S{name}"));
        list(world, lines);
        lines.message(&format!("E{name}"));
    }
    lines.message("EHS");
}

/// What a pickup gives at most.
pub fn amount_of(goods: Goods, rules: &Rules) -> u32 {
    let pickups = &rules.pickups;
    (match goods {
        Goods::Vial => pickups.vial.gives,
        Goods::HealthPack => pickups.health_pack.gives,
        Goods::Keg => pickups.keg.gives,
        Goods::Shield => pickups.shield.gives,
        Goods::SuperShield => pickups.super_shield.gives,
        Goods::DoubleDamage => pickups.double_damage.gives,
        Goods::Weapon(weapon) => rules.weapons[weapon].ammo.start,
        Goods::Ammo(ammo) => rules.weapons[ammo.feeds()[0]].ammo.pack,
    }) as u32
}

fn category<'a>(lines: &'a mut Lines, inventory: &str, pickup: &str, category: &str) -> LineWriter<'a> {
    let mut line = lines.message("ITC");
    line.with("InventoryType", inventory).with("PickupType", pickup).with("ItemCategory", category);
    line
}

/// Every kind, whether or not the level has one, since Pogamut's weaponry passes over a weapon that it has no figures for.
fn categories(world: &World, lines: &mut Lines) {
    let rules = &world.game.rules;
    for weapon in Weapon::ALL {
        let mut line =
            category(lines, &classes::weapon(weapon), &classes::pickup(Goods::Weapon(weapon)), "Weapon");
        (line.with("Melee", weapon == Weapon::ShieldGun))
            .with("Sniping", rules.weapons[weapon].primary.head_damage > 0.0)
            .with("UsesAltAmmo", false);
        for prefix in ["Pri", "Sec"] {
            fire(prefix, weapon, rules, &mut line);
            magazine(prefix, weapon, rules, &mut line);
        }
        drop(line);
        let ammo = classes::ammo(weapon);
        let mut line = category(lines, &ammo, &format!("{ammo}Pickup"), "Ammo");
        magazine("Pri", weapon, rules, line.with("Amount", rules.weapons[weapon].ammo.pack as u32));
    }
    for (goods, _) in classes::BOONS {
        let name = match goods {
            Goods::Vial | Goods::HealthPack | Goods::Keg => "Health",
            Goods::Shield | Goods::SuperShield => "Shield",
            _ => "Other",
        };
        (category(lines, "None", &classes::pickup(goods), name).with("Amount", amount_of(goods, rules)))
            .with_some("SuperHeal", (name == "Health").then_some(goods != Goods::HealthPack));
    }
}

/// A weapon with no second fire uses its first for both.
fn fire(prefix: &str, weapon: Weapon, rules: &Rules, line: &mut LineWriter<'_>) {
    let (gun, key) = (&rules.weapons[weapon], |name: &str| format!("{prefix}{name}"));
    let is_second = prefix == "Sec" && gun.secondary.is_some();
    let (fire, ending) = (gun.fire(is_second), if is_second { "AltFire" } else { "Fire" });
    let projectile = (fire.speed > 0.0).then(|| classes::projectile(weapon, is_second));
    (line.with(&key("FireModeType"), classes::weapon(weapon) + ending))
        .with(&key("SplashDamage"), fire.splash > 0.0)
        .with(&key("RecomSplashDamage"), fire.splash > 0.0)
        .with(&key("Tossed"), fire.arcs)
        .with(&key("LeadTarget"), projectile.is_some())
        .with(&key("InstantHit"), projectile.is_none())
        .with(&key("FireOnRelease"), fire.charge > 0.0)
        .with(&key("FireRate"), fire.interval)
        .with(&key("AmmoPerFire"), fire.cost.ceil())
        .with(&key("Spread"), fire.spread)
        .with(&key("MaxRange"), units::length_out(fire.range).round())
        .with(&key("DamageType"), classes::damage(Some(weapon)))
        .with(&key("ArmorStops"), true)
        .with(&key("ProjType"), projectile.as_deref().unwrap_or("None"))
        .with(&key("Damage"), fire.damage)
        .with(&key("DamageMin"), fire.damage.floor())
        .with(&key("DamageMax"), fire.damage.max(fire.charged_damage).ceil())
        .with(&key("Speed"), units::length_out(fire.speed).round())
        .with(&key("MaxSpeed"), units::length_out(fire.speed.max(fire.top_speed)).round())
        .with(&key("LifeSpan"), fire.life)
        .with(&key("DamageRadius"), units::length_out(fire.splash).round());
}

fn magazine(prefix: &str, weapon: Weapon, rules: &Rules, line: &mut LineWriter<'_>) {
    let ammo = rules.weapons[weapon].ammo;
    (line.with(&format!("{prefix}AmmoType"), classes::ammo(weapon)))
        .with(&format!("{prefix}InitialAmount"), ammo.start as u32)
        .with(&format!("{prefix}MaxAmount"), ammo.most as u32);
}

fn flags(edge: Edge) -> u32 {
    let way = match edge.way {
        Way::Walk | Way::Drop => link_flags::WALK,
        // Pogamut takes no link that is flagged as a swim, and would never leave a pool. The body swims up by itself.
        Way::Jump | Way::Swim => link_flags::WALK | link_flags::JUMP,
        Way::Teleport | Way::Pad | Way::Ride => link_flags::SPECIAL,
    };
    way | match edge.door {
        Door::None => 0,
        Door::Automatic => link_flags::DOOR,
        Door::Locked => link_flags::DOOR | link_flags::FORBIDDEN,
    }
}

fn describe(point: &Point, world: &World, line: &mut LineWriter<'_>) {
    line.with("Location", units::location_out(point.position)).with("Visible", false);
    if let Some(item) = point.item {
        // Whether it is really there is for the eyes to find out.
        (line.with("InvSpot", true).with("Item", &world.item_ids[item]))
            .with("ItemClass", classes::pickup(world.game.level.items[item].goods))
            .with("ItemSpawned", true);
    }
    let kinds = [
        ("PlayerStart", point.is_start),
        ("Teleporter", point.is_teleporter),
        ("JumpPad", point.is_pad),
        ("LiftCenter", point.lift_centre.is_some()),
        ("LiftExit", point.lift_exit.is_some()),
    ];
    kinds.into_iter().filter(|kind| kind.1).for_each(|kind| _ = line.with(kind.0, true));
    (line.with_some("Mover", point.lift_centre.or(point.lift_exit).map(|mover| world.mover_id(mover))))
        .with_some(
            "LiftOffset",
            point.lift_centre.map(|mover| units::vector_out(point.position - resting_middle(mover, world))),
        );
}

fn points(world: &World, lines: &mut Lines) {
    // Pogamut's planners may leave out a link that is no roomier than a character.
    let [radius, height] = [HALF_BODY.x, HALF_BODY.z].map(|half| units::length_out(half * 2.0).ceil());
    for (index, point) in world.graph.points() {
        describe(point, world, lines.message("NAV").with("Id", &world.point_ids[index as usize]));
        lines.message("SNGP");
        for (to, edge) in world.graph.links(index) {
            (lines.message("INGP").with("Id", &world.point_ids[to as usize]).with("Flags", flags(edge)))
                .with("CollisionR", radius)
                .with("CollisionH", height);
        }
        lines.message("ENGP");
    }
}

fn resting_middle(mover: usize, world: &World) -> glam::Vec3 {
    world.game.level.movers[mover].bounds.middle() + world.game.level.rest_offsets[mover]
}

/// The doors and lifts, with their numbers.
pub fn solid_movers(world: &World) -> impl Iterator<Item = (usize, &Mover)> {
    world.game.level.movers.iter().enumerate().filter(|(_, mover)| !mover.kind.is_a_switch())
}

fn movers(world: &World, lines: &mut Lines) {
    for (index, mover) in solid_movers(world) {
        let rest = units::vector_out(resting_middle(index, world));
        let marker = world.graph.points().find(|(_, point)| point.lift_centre == Some(index));
        (lines.message("MOV").with("Id", world.mover_id(index)).with("Location", rest))
            .with("Visible", false)
            .with("DamageTrig", mover.is_shootable)
            .with("Type", "Engine.Mover")
            .with("IsMoving", false)
            .with("Velocity", [0.0; 3])
            .with("MoveTime", mover.travel as f32 * TICK)
            .with("OpenTime", mover.wait.unwrap_or(0) as f32 * TICK)
            .with("BasePos", rest)
            .with("BaseRot", [0.0; 3])
            .with("DelayTime", 0)
            .with("State", if marker.is_some() { "StandOpenTimed" } else { "TriggerOpenTimed" })
            .with_some("NavPointMarker", marker.map(|(point, _)| &world.point_ids[point as usize]));
    }
}

/// The start of the message about one of the level's items.
pub fn item<'a>(index: usize, is_visible: bool, world: &World, lines: &'a mut Lines) -> LineWriter<'a> {
    let (item, mut line) = (world.game.level.items[index], lines.message("INV"));
    let point = world.graph.points().find(|(_, point)| point.item == Some(index));
    (line.with("Id", &world.item_ids[index]))
        .with_some("NavPointId", point.map(|(point, _)| &world.point_ids[point as usize]))
        .with("Visible", is_visible)
        .with("Location", units::location_out(item.position))
        .with("Amount", amount_of(item.goods, &world.game.rules))
        .with("Type", classes::pickup(item.goods))
        .with("Dropped", false);
    line
}

fn items(world: &World, lines: &mut Lines) {
    (0..world.item_ids.len()).for_each(|index| _ = item(index, false, world, lines));
}

fn players(world: &World, lines: &mut Lines) {
    for (id, name) in world.player_ids.iter().zip(&world.names) {
        if let Some(name) = name {
            (lines.message("PLR").with("Id", id).with("Name", name).with("Spectator", false))
                .with("Visible", false)
                .with("Team", TEAM);
        }
    }
}

/// The answer to `INIT`, after `CONFCH`.
pub fn inited(seat: usize, world: &World, lines: &mut Lines) {
    let Rules { player, pickups, movement, water, .. } = &*world.game.rules;
    (lines.message("INITED").with("BotId", &world.player_ids[seat]))
        .with("HealthStart", player.health.round())
        .with("HealthFull", pickups.health_pack.cap.round())
        .with("HealthMax", pickups.keg.cap.round())
        .with("AdrenalineStart", 0)
        .with("AdrenalineMax", 100)
        .with("ShieldStrengthStart", 0)
        .with("ShieldStrengthMax", pickups.super_shield.cap.round())
        .with("MaxMultiJump", 1)
        .with("DamageScaling", 1)
        .with("GroundSpeed", units::length_out(movement.run))
        .with("WaterSpeed", units::length_out(water.swim))
        .with("AirSpeed", units::length_out(movement.run))
        .with("AccelRate", units::length_out(movement.acceleration))
        .with("JumpZ", units::length_out(movement.jump))
        .with("AirControl", movement.air_control);
}
