//! What lies about on a level, and the names that maps have for it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export_to = "deathmatch.ts")]
pub enum Weapon {
    ShieldGun,
    AssaultRifle,
    BioRifle,
    ShockRifle,
    LinkGun,
    Minigun,
    FlakCannon,
    RocketLauncher,
    LightningGun,
}

impl Weapon {
    pub const ALL: [Weapon; 9] = {
        use Weapon::*;
        [
            ShieldGun,
            AssaultRifle,
            BioRifle,
            ShockRifle,
            LinkGun,
            Minigun,
            FlakCannon,
            RocketLauncher,
            LightningGun,
        ]
    };
    pub const NAMES: [&str; 9] = [
        "shield_gun",
        "assault_rifle",
        "bio_rifle",
        "shock_rifle",
        "link_gun",
        "minigun",
        "flak_cannon",
        "rocket_launcher",
        "lightning_gun",
    ];

    pub fn name(self) -> &'static str {
        Weapon::NAMES[self as usize]
    }
}

/// Quake has four kinds of ammunition, so each feeds two weapons.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export_to = "deathmatch.ts")]
pub enum Ammo {
    Shells,
    Spikes,
    Rockets,
    Cells,
}

impl Ammo {
    pub fn feeds(self) -> [Weapon; 2] {
        match self {
            Ammo::Shells => [Weapon::FlakCannon, Weapon::AssaultRifle],
            Ammo::Spikes => [Weapon::Minigun, Weapon::LinkGun],
            Ammo::Rockets => [Weapon::RocketLauncher, Weapon::BioRifle],
            Ammo::Cells => [Weapon::LightningGun, Weapon::ShockRifle],
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
#[ts(export_to = "deathmatch.ts")]
pub enum Goods {
    Vial,
    HealthPack,
    Keg,
    Shield,
    SuperShield,
    DoubleDamage,
    #[serde(untagged)]
    Weapon(Weapon),
    #[serde(untagged)]
    Ammo(Ammo),
}

impl Goods {
    pub fn of(class: &str, flags: u32) -> Option<Goods> {
        Some(match class {
            "item_health" if flags & 1 != 0 => Goods::Vial,
            "item_health" if flags & 2 != 0 => Goods::Keg,
            "item_health" => Goods::HealthPack,
            "item_armor1" => Goods::Shield,
            "item_armor2" | "item_armorInv" => Goods::SuperShield,
            "item_artifact_super_damage" => Goods::DoubleDamage,
            "item_weapon" if flags & 2 != 0 => Goods::Ammo(Ammo::Rockets),
            "item_weapon" if flags & 4 != 0 => Goods::Ammo(Ammo::Spikes),
            "item_shells" | "item_weapon" => Goods::Ammo(Ammo::Shells),
            "item_spikes" => Goods::Ammo(Ammo::Spikes),
            "item_rockets" => Goods::Ammo(Ammo::Rockets),
            "item_cells" => Goods::Ammo(Ammo::Cells),
            _ => Goods::Weapon(match class.strip_prefix("weapon_")? {
                "supershotgun" => Weapon::FlakCannon,
                "nailgun" => Weapon::LinkGun,
                "supernailgun" => Weapon::Minigun,
                "grenadelauncher" => Weapon::BioRifle,
                "rocketlauncher" => Weapon::RocketLauncher,
                "lightning" => Weapon::LightningGun,
                own => Weapon::ALL.into_iter().find(|weapon| weapon.name() == own)?,
            }),
        })
    }

    /// Whether Quake puts its origin at a corner of its box, not in the middle.
    pub fn is_a_crate(self) -> bool {
        matches!(self, Goods::Vial | Goods::HealthPack | Goods::Keg | Goods::Ammo(_))
    }
}
