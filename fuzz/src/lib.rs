//! What the fuzz targets share. A target passes if nothing panics, hangs or exhausts memory.

mod corpus;
pub mod game;
pub mod recordings;
pub mod replays;

use std::fmt::Display;
use std::time::Duration;

use cunning_catalog::GAMES;
use cunning_core::games::{Files, GameDescriptor, Match, Progress, Setup, Watch};
use cunning_core::{Seed, Source};
use cunning_statechart::{Chart, Detail, Event, Scratch, Vocabulary};

pub use corpus::{sow, sow_one};

/// The value, if there is one. An error is rendered, since that can go wrong too.
pub fn accepted<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| assert!(!error.to_string().is_empty())).ok()
}

/// Compiles a chart, and sends it the events that it names.
pub fn run_chart(text: &str) -> Option<()> {
    let chart = accepted(Chart::<()>::compile(&Source::new("fuzz.scxml", text), &Vocabulary::new()))?;
    let mut scratch = Scratch::new();
    (scratch.detail, scratch.budget) = (Detail::Decisions, 200);
    let mut agent = accepted(chart.start(Seed(1), &mut (), &mut scratch))?;
    for name in text.split("event=\"").skip(1).filter_map(|rest| rest.split(['"', ' ']).next()).take(12) {
        accepted(chart.send(&mut agent, &Event::new(name), &mut (), &mut scratch))?;
        accepted(chart.advance(&mut agent, Duration::from_millis(700), &mut (), &mut scratch))?;
    }
    let saved = serde_json::to_string(&chart.save(&agent)).unwrap();
    let restored = chart.restore(&serde_json::from_str(&saved).unwrap(), &mut (), &mut scratch).unwrap();
    chart.picture(&restored, &Default::default(), |_| String::new());
    assert_eq!(serde_json::to_string(&chart.save(&restored)).unwrap(), saved);
    Some(())
}

/// Reads a name, a line break and a text. Checks the text as a shipped file of that name, and plays a little with it.
pub fn play_with(input: &str, is_wanted: impl Fn(&str) -> bool) -> Option<()> {
    let (name, text) = input.split_once('\n').filter(|(name, _)| is_wanted(name))?;
    let game = GAMES.iter().find(|game| game.info().files.iter().any(|file| file.0 == name))?;
    let (source, mut setup) = (Source::new(name, text), Setup::new(Seed(1)));
    for problem in game.inspect(&source, Files::default())? {
        accepted::<()>(Err(problem));
    }
    setup.files.insert(name, source);
    setup.map = name.ends_with(".map").then(|| name.to_owned());
    play_on(&mut accepted(game.start(setup))?, 40)
}

/// Plays some ticks, asking all that the studio would.
pub fn play_on(playing: &mut Match, ticks: usize) -> Option<()> {
    playing.watch(Watch::Everyone);
    for _ in 0..ticks {
        if accepted(playing.step())? != Progress::Played {
            break;
        }
    }
    playing.scene(None);
    playing.agents().iter().for_each(|agent| drop(playing.mind(agent.id)));
    Some(())
}

/// Every shipped file, with its game.
pub fn shipped() -> impl Iterator<Item = (GameDescriptor, &'static str, &'static str)> {
    GAMES.iter().flat_map(|game| game.info().files.iter().map(|&(name, text)| (*game, name, text)))
}

/// Whether a shipped file of this name is a Quake map.
pub fn is_quake_map(name: &str) -> bool {
    name.ends_with(".map") && shipped().any(|file| file.1 == name && file.0.info().name == "deathmatch")
}

/// Whether a shipped file of this name is a map of letters.
pub fn is_grid_map(name: &str) -> bool {
    name.ends_with(".map") && !is_quake_map(name)
}

/// Whether it names rules, weights, behaviours, cases or creatures.
pub fn is_game_data(name: &str) -> bool {
    [".toml", ".csv", ".json"].iter().any(|ending| name.ends_with(ending))
}
