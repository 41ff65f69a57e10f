//! The debugger, on every game and every engine.

mod conditions;
mod drafts;
mod forks;
mod guard;
mod hosted;
mod kept;
mod questions;
mod stealth;
mod steps;
mod winding;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Seed, Source};
use cunning_debugger::History;

fn game(name: &str) -> GameDescriptor {
    GameDescriptor::find(GAMES, name).unwrap()
}

/// One for each engine. Another game need not have files or lanes to show.
fn engine_games() -> [GameDescriptor; 5] {
    ["brawler", "trainer", "rts", "deathmatch", "dungeon"].map(game)
}

/// A live match of the default brains, played for so many ticks or to its end.
fn played(game: GameDescriptor, ticks: u32) -> History {
    let mut history = History::live(game.record(Setup::new(Seed(1))).unwrap());
    play_on(&mut history, ticks);
    history
}

fn play_on(history: &mut History, ticks: u32) {
    (0..ticks).map_while(|_| history.step(false, &mut |_, _| {})).count();
}

fn text_of(history: &History, file: &str) -> String {
    history.head().setup().files.opened().find(|opened| opened.0 == file).unwrap().1.text().to_owned()
}

fn edited(history: &History, file: &str, from: &str, to: &str) -> Vec<(String, Source)> {
    let text = text_of(history, file);
    assert!(text.contains(from), "{file} has no {from}");
    vec![(file.to_owned(), Source::new(file, &text.replacen(from, to, 1)))]
}
