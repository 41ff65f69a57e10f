//! The one list of Cunning's games.

use cunning_core::games::GameDescriptor;

/// A digest of the games' code, from `build.rs`.
const BUILD: &str = env!("CUNNING_BUILD");

/// Every game, in the order that tools show them.
// A `const` would compile every game's match again in each crate that used it.
pub static GAMES: &[GameDescriptor] = &[
    GameDescriptor::of::<cunning_brawler::Brawler>().with_build(BUILD),
    GameDescriptor::of::<cunning_trainer::Trainer>().with_build(BUILD),
    GameDescriptor::of::<cunning_rts::Rts>().with_build(BUILD),
    GameDescriptor::of::<cunning_deathmatch::Deathmatch>().with_build(BUILD),
    GameDescriptor::of::<cunning_dungeon::Dungeon>().with_build(BUILD),
];
