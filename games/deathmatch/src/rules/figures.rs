//! The rules file. `assets/deathmatch.toml` gives each value's unit.

use std::collections::BTreeMap;
use std::ops::Index;
use std::sync::LazyLock;

use cunning_core::Problem;
use cunning_core::games::{Limit, RuleError, RuleValues};
use serde::{Deserialize, Serialize};

use super::habits::Habits;
use crate::level::Weapon;

pub const RULES_FILE: &str = "deathmatch.toml";
pub const RULES_VERSION: u32 = 2;
pub const TICKS_PER_SECOND: u32 = 60;
pub const TICK: f32 = 1.0 / TICKS_PER_SECOND as f32;

pub fn ticks(seconds: f32) -> u32 {
    (seconds * TICKS_PER_SECOND as f32).round() as u32
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Rules {
    pub map: String,
    pub players: u32,
    pub frag_limit: u32,
    pub minutes: f32,
    pub movement: Movement,
    pub player: Vitals,
    pub pickups: Pickups,
    pub armour: Absorption,
    pub handling: Handling,
    pub weapons: Arsenal,
    pub hands: Hands,
    #[serde(default = "shipped_habits")]
    pub habits: Habits,
    #[serde(default = "shipped_water")]
    pub water: Water,
}

/// What the shipped file has for the tables that a user's file, or a replay's, may lack.
#[derive(Deserialize)]
struct OptionalTables {
    habits: Habits,
    water: Water,
}

static SHIPPED: LazyLock<OptionalTables> = LazyLock::new(|| {
    toml::from_str(include_str!("../../assets/deathmatch.toml")).expect("the shipped rules are tested")
});

pub fn shipped_habits() -> Habits {
    SHIPPED.habits
}

pub fn shipped_water() -> Water {
    SHIPPED.water
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Water {
    pub swim: f32,
    pub sink: f32,
    pub drag: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Movement {
    pub run: f32,
    pub acceleration: f32,
    pub grip: f32,
    pub air_control: f32,
    pub gravity: f32,
    pub jump: f32,
    pub step: f32,
    pub dodge: f32,
    pub dodge_lift: f32,
    pub dodge_rest: f32,
    pub safe_fall: f32,
    pub fall_damage: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Vitals {
    pub health: f32,
    pub protection: f32,
    pub respawn: f32,
    pub self_damage: f32,
    pub knockback: f32,
    pub hearing: f32,
    pub lava: f32,
    pub slime: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Pickups {
    pub weapons_stay: bool,
    pub respawn: f32,
    pub vial: Boon,
    pub health_pack: Boon,
    pub keg: Boon,
    pub shield: Boon,
    pub super_shield: Boon,
    pub double_damage: Boon,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Boon {
    pub gives: f32,
    pub cap: f32,
    pub respawn: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Absorption {
    pub total_above: f32,
    pub super_shield: f32,
    pub shield: f32,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handling {
    pub switch: f32,
    pub guard_recharge: f32,
    pub spread_growth: f32,
    pub spread_rest: f32,
    pub combo: Combo,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Combo {
    pub damage: f32,
    pub splash: f32,
    pub cost: f32,
}

/// Every weapon, in order.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(try_from = "BTreeMap<Weapon, Gun>", into = "BTreeMap<Weapon, Gun>")]
pub struct Arsenal(Vec<Gun>);

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Gun {
    pub ammo: Magazine,
    pub primary: Fire,
    pub secondary: Option<Fire>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Magazine {
    pub start: f32,
    pub most: f32,
    pub pack: f32,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Fire {
    pub damage: f32,
    pub interval: f32,
    pub cost: f32,
    pub pellets: u32,
    pub spread: f32,
    pub first_spread: Option<f32>,
    pub range: f32,
    pub head_damage: f32,
    /// Seconds of holding the trigger that raise the damage to `charged_damage`.
    pub charge: f32,
    pub charged_damage: f32,
    /// Instead of firing, it stops damage from the front for as long as it has energy.
    pub guards: bool,
    pub speed: f32,
    pub acceleration: f32,
    pub top_speed: f32,
    pub arcs: bool,
    pub splash: f32,
    pub bounces: u32,
    /// It stays where it lands, until it is touched or its life ends.
    pub sticks: bool,
    pub life: f32,
    /// Pellets of the primary fire that its blast throws out.
    pub chunks: u32,
}

impl Default for Fire {
    fn default() -> Fire {
        Fire {
            damage: 0.0,
            interval: 1.0,
            cost: 1.0,
            pellets: 1,
            spread: 0.0,
            first_spread: None,
            range: 8724.0,
            head_damage: 0.0,
            charge: 0.0,
            charged_damage: 0.0,
            guards: false,
            speed: 0.0,
            acceleration: 0.0,
            top_speed: 0.0,
            arcs: false,
            splash: 0.0,
            bounces: 0,
            sticks: false,
            life: 8.0,
            chunks: 0,
        }
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hands {
    pub view: [f32; 8],
    pub turn: [f32; 8],
    pub bits: [f32; 8],
    pub reaction: [f32; 8],
    pub error: [f32; 8],
    pub settling: [f32; 8],
}

impl Gun {
    pub fn fire(&self, secondary: bool) -> &Fire {
        self.secondary.as_ref().filter(|_| secondary).unwrap_or(&self.primary)
    }
}

impl Index<Weapon> for Arsenal {
    type Output = Gun;

    fn index(&self, weapon: Weapon) -> &Gun {
        &self.0[weapon as usize]
    }
}

impl TryFrom<BTreeMap<Weapon, Gun>> for Arsenal {
    type Error = String;

    fn try_from(guns: BTreeMap<Weapon, Gun>) -> Result<Arsenal, String> {
        match Weapon::ALL.iter().find(|weapon| !guns.contains_key(weapon)) {
            Some(missing) => Err(format!("missing key `{}`", missing.name())),
            None => Ok(Arsenal(guns.into_values().collect())),
        }
    }
}

impl From<Arsenal> for BTreeMap<Weapon, Gun> {
    fn from(arsenal: Arsenal) -> Self {
        Weapon::ALL.into_iter().zip(arsenal.0).collect()
    }
}

impl RuleValues for Rules {
    const LIMITS: &'static [Limit] = &[
        Limit("players", 1.0, 16.0),
        Limit("frag_limit", 1.0, 10_000.0),
        Limit("minutes", 0.01, 240.0),
        Limit("movement.run", 50.0, 2000.0),
        Limit("movement.acceleration", 100.0, 20_000.0),
        Limit("movement.grip", 0.0, 60.0),
        Limit("movement.air_control", 0.0, 1.0),
        Limit("movement.gravity", 50.0, 5000.0),
        Limit("movement.step", 1.0, 48.0),
        Limit("movement.*", 0.0, 5000.0),
        Limit("player.health", 1.0, 10_000.0),
        Limit("player.knockback", 0.0, 100.0),
        Limit("armour.super_shield", 0.01, 1.0),
        Limit("armour.shield", 0.01, 1.0),
        Limit("weapons.*.ammo.most", 1.0, 10_000.0),
        Limit("weapons.*.*.interval", 0.016, 60.0),
        Limit("weapons.*.*.pellets", 1.0, 32.0),
        Limit("weapons.*.*.chunks", 0.0, 32.0),
        Limit("weapons.*.*.spread", 0.0, 1.0),
        Limit("weapons.*.*.life", 0.016, 20.0),
        Limit("weapons.*.*.*", 0.0, 20_000.0),
        Limit("hands.view.*", 10.0, 203.0),
        Limit("hands.turn.*", 10.0, 900.0),
        Limit("hands.*.*", 0.0, 10.0),
        Limit("habits.*.usual", 0.0, 1000.0),
        Limit("habits.*.*", 0.0, 3.0),
        Limit("water.*", 0.0, 5000.0),
    ];

    fn errors(&self) -> Vec<RuleError> {
        let bursting = Weapon::ALL.into_iter().filter(|&weapon| self.weapons[weapon].primary.chunks > 0);
        let error = |weapon: Weapon| RuleError {
            key: format!("weapons.{}.primary.chunks", weapon.name()),
            problem: Problem::new("only a secondary fire can burst into chunks"),
        };
        bursting.map(error).collect()
    }
}
