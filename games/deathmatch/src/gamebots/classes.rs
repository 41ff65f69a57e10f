//! The names of Unreal's classes for this game's things, as Pogamut knows them.

use crate::level::{Ammo, Goods, Weapon};

/// For each weapon, in order: itself, its ammunition, its damage, and its projectile if it has one.
const WEAPONS: [[&str; 4]; 9] = [
    ["ShieldGun", "Shield", "ShieldImpact", ""],
    ["AssaultRifle", "Assault", "AssaultBullet", "Grenade"],
    ["BioRifle", "Bio", "BioGlob", "BioGlob"],
    ["ShockRifle", "Shock", "ShockBeam", "ShockProjectile"],
    ["LinkGun", "Link", "LinkPlasma", "LinkProjectile"],
    ["Minigun", "Minigun", "MinigunBullet", ""],
    ["FlakCannon", "Flak", "FlakChunk", "FlakChunk"],
    ["RocketLauncher", "Rocket", "Rocket", "RocketProj"],
    ["SniperRifle", "Sniper", "SniperShot", ""],
];

pub const BOONS: [(Goods, &str); 6] = [
    (Goods::Vial, "MiniHealthPack"),
    (Goods::HealthPack, "HealthPack"),
    (Goods::Keg, "SuperHealthPack"),
    (Goods::Shield, "ShieldPack"),
    (Goods::SuperShield, "SuperShieldPack"),
    (Goods::DoubleDamage, "UDamagePack"),
];

/// A class's name without its package.
pub fn short(class: &str) -> &str {
    class.rsplit('.').next().unwrap_or(class)
}

pub fn weapon(weapon: Weapon) -> String {
    format!("XWeapons.{}", WEAPONS[weapon as usize][0])
}

pub fn ammo(weapon: Weapon) -> String {
    format!("XWeapons.{}Ammo", WEAPONS[weapon as usize][1])
}

/// `None` is a fall, lava or the like.
pub fn damage(weapon: Option<Weapon>) -> String {
    weapon.map_or("Engine.Fell".to_owned(), |it| format!("XWeapons.DamType{}", WEAPONS[it as usize][2]))
}

/// Edited rules may give a projectile to a weapon that has none in Unreal. That one goes as a rocket.
pub fn projectile(weapon: Weapon, is_second: bool) -> String {
    let name = match WEAPONS[weapon as usize][3] {
        _ if weapon == Weapon::FlakCannon && is_second => "FlakShell",
        "" => "RocketProj",
        name => name,
    };
    format!("XWeapons.{name}")
}

/// A box of ammunition feeds two weapons here, and goes by the name of the first.
pub fn pickup(goods: Goods) -> String {
    match goods {
        Goods::Weapon(it) => weapon(it) + "Pickup",
        Goods::Ammo(it) => ammo(it.feeds()[0]) + "Pickup",
        _ => format!("XPickups.{}", BOONS.iter().find(|boon| boon.0 == goods).map_or("", |boon| boon.1)),
    }
}

/// Which of a weapon's names a class has, whatever its package or case, and whether or not it is the pickup.
fn find_weapon(class: &str, column: usize, ending: &str) -> Option<Weapon> {
    let name = short(class).to_ascii_lowercase();
    let name = name.trim_end_matches("pickup").strip_suffix(ending)?;
    Weapon::ALL.into_iter().find(|&weapon| WEAPONS[weapon as usize][column].eq_ignore_ascii_case(name))
}

pub fn weapon_named(class: &str) -> Option<Weapon> {
    find_weapon(class, 0, "")
}

/// The weapon that a class of ammunition is for.
pub fn weapon_fed_by(class: &str) -> Option<Weapon> {
    find_weapon(class, 1, "ammo")
}

/// `None` for what this game lacks, such as adrenaline.
pub fn goods_named(class: &str) -> Option<Goods> {
    let boxes = [Ammo::Shells, Ammo::Spikes, Ammo::Rockets, Ammo::Cells];
    let ammo = weapon_fed_by(class).and_then(|fed| boxes.into_iter().find(|it| it.feeds().contains(&fed)));
    let boon = BOONS.iter().find(|boon| boon.1.eq_ignore_ascii_case(short(class))).map(|boon| boon.0);
    weapon_named(class).map(Goods::Weapon).or(ammo.map(Goods::Ammo)).or(boon)
}
