//! Whole matches of each game with its default brains, set-up included.

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Problems, Seed};

use crate::{Done, at_least, median, seconds};

const MATCHES: u64 = 10;
const ROUNDS: usize = 3;
const TARGETS: [(&str, f64); 3] = [("deathmatch", 1000.0), ("brawler", 5000.0), ("rts", 5000.0)];

/// Returns the seconds of game time.
pub fn play(game: GameDescriptor, matches: u64) -> Result<f64, Problems> {
    let play = |seed| {
        let mut playing = game.start(Setup::new(Seed(seed)))?;
        playing.run().map(|_| playing.seconds())
    };
    (1..=matches).map(play).sum()
}

pub fn run() -> Done {
    for game in GAMES {
        let (name, played) = (game.info().name, play(*game, MATCHES)?);
        let taken = median((0..ROUNDS).map(|_| seconds(|| play(*game, MATCHES))));
        let verdict =
            TARGETS.iter().find(|target| target.0 == name).map(|target| at_least(played / taken, target.1));
        let each = taken * 1e3 / MATCHES as f64;
        println!(
            "{name}: {each:.1} ms a match; {:.0}x real time {}",
            played / taken,
            verdict.unwrap_or_default()
        );
    }
    Ok(())
}
