//! For each shipped map and two public ones: the time to derive navigation, then how fast four
//! `scripted` bots play on one core, and how they move.

use std::time::Instant;

use cunning_core::games::{GameDescriptor, Playable, Setup};
use cunning_core::{Seed, Source};
use cunning_deathmatch::{Deathmatch, derive_navigation};

use crate::{Done, data};

const MATCHES: u64 = 20;

pub fn run() -> Done {
    let shipped = Deathmatch::INFO.files.iter().filter(|file| file.0.ends_with(".map"));
    let mut maps: Vec<Source> = shipped.map(|(name, text)| Source::new(name, text)).collect();
    for name in ["dm4.map", "dm6.map"] {
        maps.push(data(&format!("maps/{name}"))?.renamed(name));
    }
    let game = GameDescriptor::of::<Deathmatch>();
    for map in maps {
        let mut setup = Setup::default();
        (setup.seats, setup.map) = (vec!["scripted".to_owned(); 4], Some(map.name().to_owned()));
        setup.files.insert(map.name(), map.clone());
        let mut setup = game.start(setup)?.setup().clone();
        let start = Instant::now();
        let places = derive_navigation(&mut setup, &map)?;
        let derived = start.elapsed();

        let (start, mut seconds, mut stuck, mut spread, mut finished) = (Instant::now(), 0.0, 0.0, 0.0, 0);
        for seed in 1..=MATCHES {
            setup.seed = Seed(seed);
            let mut playing = game.start(setup.clone())?;
            playing.run()?;
            let measures = playing.measures();
            (seconds, stuck, spread) =
                (seconds + playing.seconds(), stuck + measures[2], spread + measures[3]);
            finished += u64::from(playing.outcome().scores.iter().any(|&frags| frags >= 25));
        }
        let (speed, count) = (seconds / start.elapsed().as_secs_f64(), MATCHES as f64);
        print!("{}: {places} places in {derived:.0?}; {speed:.0}x real time; ", map.name());
        println!(
            "{finished} of {MATCHES} reach the limit; stuck {:.2}%, spread {:.0}%",
            stuck / count,
            spread / count
        );
    }
    Ok(())
}
