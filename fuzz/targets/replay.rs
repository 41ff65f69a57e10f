#![no_main]

use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Replay};
use cunning_fuzz::{accepted, play_on, replays};

fn run(bytes: &[u8]) -> Option<()> {
    accepted(Replay::from_bytes(bytes));
    let replay = Arc::new(accepted(Replay::from_bytes(&replays::expand(bytes)))?);
    let game = accepted(GameDescriptor::find(GAMES, replay.game()))?;
    play_on(&mut accepted(game.play_back(replay.clone()))?, 80);
    play_on(&mut accepted(game.re_run(replay))?, 80)
}

libfuzzer_sys::fuzz_target!(init: cunning_fuzz::sow("replay"), |bytes: &[u8]| {
    run(bytes);
});
