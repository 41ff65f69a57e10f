//! Replays written by earlier releases. Add a file for each new format or rules version; never rewrite one.

use std::path::Path;
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{Entry, Replay};

#[test]
fn every_game_has_a_stored_replay_that_still_verifies() {
    let mut games = Vec::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays").read_dir().unwrap() {
        let replay = Arc::new(Replay::read(&file.unwrap().path()).unwrap());
        let mut playing = Entry::find(GAMES, replay.game()).unwrap().play_back(replay.clone()).unwrap();
        playing.run().unwrap();
        assert_eq!(playing.tick(), replay.ticks());
        games.push(playing.info().name);
    }
    assert!(GAMES.iter().all(|game| games.contains(&game.info().name)));
}
