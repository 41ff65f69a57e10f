//! What a brain can ask of the body.

use serde::{Deserialize, Serialize};

use crate::level::Weapon;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Order {
    pub goal: Goal,
    /// `None` holds fire.
    pub target: Option<Target>,
    /// `None` keeps the weapon in hand.
    pub weapon: Option<Preference>,
    /// A share of the running speed, out of a fight.
    pub pace: f32,
    /// Whether it faces sounds, instead of the way that it is going.
    pub is_alert: bool,
    /// From this range the flak cannon fires shells.
    pub lobs_from: f32,
}

impl Default for Order {
    fn default() -> Order {
        Order { goal: Goal::Roam, target: None, weapon: None, pace: 1.0, is_alert: false, lobs_from: 520.0 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    Roam,
    Fetch(Need),
    Flee,
    /// Goes to the last sound.
    Investigate,
    /// Fights the target from this far, or goes to where it was last seen.
    Engage(f32),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Need {
    Health,
    Armour,
    Protection,
    Arms,
    /// The keg, the super shield or the double damage.
    Prize,
    Anything,
    Weapon(Weapon),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    NearestVisible,
    Nearest,
    Random,
    Furthest,
    FewestFrags,
    MostFrags,
    Weakest,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Preference {
    Speed,
    Ammo,
    Damage,
    Accuracy,
    Suited,
    /// That weapon if it can fire, and else the best suited.
    Only(Weapon),
}

pub const NEEDS: [(&str, Need); 6] = [
    ("health", Need::Health),
    ("armour", Need::Armour),
    ("protection", Need::Protection),
    ("arms", Need::Arms),
    ("prize", Need::Prize),
    ("anything", Need::Anything),
];

pub const TARGETS: [(&str, Target); 7] = [
    ("nearest_visible", Target::NearestVisible),
    ("nearest", Target::Nearest),
    ("random", Target::Random),
    ("furthest", Target::Furthest),
    ("fewest_frags", Target::FewestFrags),
    ("most_frags", Target::MostFrags),
    ("weakest", Target::Weakest),
];

pub const PREFERENCES: [(&str, Preference); 5] = [
    ("speed", Preference::Speed),
    ("ammo", Preference::Ammo),
    ("damage", Preference::Damage),
    ("accuracy", Preference::Accuracy),
    ("suited", Preference::Suited),
];
