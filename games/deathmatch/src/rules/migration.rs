//! Reads the game's state in a saved match of format 1 or 2, which has no movers and two tables fewer in its rules.

use cunning_core::Problem;
use cunning_core::games::{decode_start, encode};
use glam::Vec3;

use super::figures::{
    Absorption, Arsenal, Handling, Hands, Movement, Pickups, Vitals, shipped_habits, shipped_water,
};
use super::machinery::MoverState;

type StoredRules = (String, u32, u32, f32, Movement, Vitals, Pickups, Absorption, Handling, Arsenal, Hands);

pub fn migrate(saved: &[u8]) -> Result<Vec<u8>, Problem> {
    let (rules, from_the_level_on): (StoredRules, _) = decode_start(saved)?;
    let (movers, offsets, rules_version) = (Vec::<MoverState>::new(), Vec::<Vec3>::new(), 1_u32);
    let start = encode(&(rules, shipped_habits(), shipped_water(), movers, offsets, rules_version));
    Ok([&start, from_the_level_on].concat())
}
