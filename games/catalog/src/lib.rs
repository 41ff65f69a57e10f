//! The one list of Cunning's games.

use cunning_core::games::Entry;

/// Every game, in the order that tools show them.
// A `const` would compile every game's match again in each crate that used it.
pub static GAMES: &[Entry] = &[
    Entry::of::<cunning_brawler::Brawler>(),
    Entry::of::<cunning_trainer::Trainer>(),
    Entry::of::<cunning_rts::Rts>(),
    Entry::of::<cunning_deathmatch::Deathmatch>(),
    Entry::of::<cunning_dungeon::Dungeon>(),
];
