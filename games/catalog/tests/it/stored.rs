//! Replays written by earlier releases. Add a file for each new format or rules version; never rewrite one.

use std::path::Path;
use std::sync::Arc;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Replay, Setup};
use cunning_core::{Seed, Source};

#[test]
fn every_game_has_a_stored_replay_that_still_verifies() {
    let mut games = Vec::new();
    for file in Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/replays").read_dir().unwrap() {
        let replay = Arc::new(Replay::read(&file.unwrap().path()).unwrap());
        let mut playing =
            GameDescriptor::find(GAMES, replay.game()).unwrap().play_back(replay.clone()).unwrap();
        playing.run().unwrap();
        assert_eq!(playing.tick(), replay.ticks());
        games.push(playing.info().name);
    }
    assert!(GAMES.iter().all(|game| games.contains(&game.info().name)));
}

#[test]
fn a_replay_made_under_other_defaults_shows_the_match_as_it_was() {
    let game = GameDescriptor::find(GAMES, "dungeon").unwrap();
    let play = |setup| {
        let mut playing = game.record(setup).unwrap();
        playing.run().unwrap();
        playing
    };
    let mut earlier = Setup::new(Seed(1));
    for (name, text) in game.info().files {
        earlier.files.insert(name, Source::new(name, &text.replace("life = 200", "life = 20")));
    }
    let (then, now) = (play(earlier), play(Setup::new(Seed(1))));
    assert_ne!(then.scene(None), now.scene(None));

    let stored = Replay::from_bytes(&then.replay().unwrap().to_bytes()).unwrap();
    let mut shown = game.play_back(Arc::new(stored)).unwrap();
    shown.run().unwrap();
    assert_eq!(shown.scene(None), then.scene(None));
}

#[test]
fn a_match_that_a_reload_has_ended_verifies() {
    let game = GameDescriptor::find(GAMES, "dungeon").unwrap();
    let mut playing = game.record(Setup::new(Seed(1))).unwrap();
    (0..20).for_each(|_| _ = playing.step().unwrap());
    let laws = format!(
        "{}\nreaction(time(0), true, out('Troll wins')).",
        playing.setup().files.look_up("arena.rsp").unwrap().text()
    );
    playing.reload(&[("arena.rsp".to_owned(), Source::new("arena.rsp", &laws))]).unwrap();
    assert!(playing.is_over());

    let mut shown = game.play_back(Arc::new(playing.replay().unwrap())).unwrap();
    shown.run().unwrap();
    assert_eq!((shown.tick(), shown.outcome()), (playing.tick(), playing.outcome()));
}
