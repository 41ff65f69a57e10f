//! Each target's first inputs: those in `seeds/`, and the shipped files that it reads.

use std::fs;
use std::path::Path;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Seed, Source};

use crate::{is_game_data, is_grid_map, replays, shipped};

/// Writes them where `cargo fuzz` looks.
pub fn sow(target: &str) {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let corpus = root.join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    for seed in root.join("seeds").join(target).read_dir().into_iter().flatten().flatten() {
        fs::copy(seed.path(), corpus.join(seed.file_name())).unwrap();
    }
    for (_, name, text) in shipped() {
        let input = match (target, name.rsplit('.').next()) {
            ("chart", Some("scxml"))
            | ("tree", Some("xml"))
            | ("plans", Some("asl"))
            | ("reactions", Some("rsp")) => text.to_owned(),
            ("grid_map", _) if is_grid_map(name) => format!("{name}\n{text}"),
            ("game_data", _) if is_game_data(name) => format!("{name}\n{text}"),
            _ => continue,
        };
        fs::write(corpus.join(name), input).unwrap();
    }
    for game in GAMES.iter().filter(|_| target == "replay") {
        fs::write(corpus.join(game.info().name), short_replay(game)).unwrap();
    }
}

/// Writes one that a target has made itself.
pub fn sow_one(target: &str, name: &str, input: impl AsRef<[u8]>) {
    let corpus = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    fs::create_dir_all(&corpus).unwrap();
    fs::write(corpus.join(name), input).unwrap();
}

/// Long enough to have a reload and a checksum.
fn short_replay(game: &GameDescriptor) -> Vec<u8> {
    let mut playing = game.record(Setup::new(Seed(1))).unwrap();
    for tick in 0..70 {
        if tick == 20 {
            let (name, text) = game.info().files[1];
            playing.reload(&[(name.to_owned(), Source::new(name, text))]).unwrap();
        }
        playing.step().unwrap();
    }
    replays::abridge(&playing.replay().unwrap())
}
