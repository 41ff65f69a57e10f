mod brains;
mod laws;

use cunning_core::games::{Game, GameDescriptor, Journal, Playable, Setup};
use cunning_core::{Seed, Source};
use cunning_tuples::spell;

use crate::rules::{Dungeon, WORDS, Way};

const GAME: GameDescriptor = GameDescriptor::of::<Dungeon>();
const GOBLIN: usize = 0;
const TROLL: usize = 1;
const RANGER: usize = 2;
const PALADIN: usize = 3;

fn shipped(name: &str) -> &'static str {
    Dungeon::INFO.files.iter().find(|file| file.0 == name).unwrap().1
}

/// The rows of a map are parted by `/`.
fn setup(seed: u64, rows: &str, set: &[&str]) -> Setup {
    let mut setup = Setup::new(Seed(seed));
    Dungeon::INFO.files.iter().for_each(|(name, text)| setup.files.insert(name, Source::new(name, text)));
    if !rows.is_empty() {
        setup.files.insert("dungeon.map", Source::new("dungeon.map", &rows.replace('/', "\n")));
    }
    setup.set = set.iter().map(|change| change.to_string()).collect();
    setup
}

fn game(rows: &str, set: &[&str]) -> Dungeon {
    Dungeon::start(&mut setup(1, rows, set)).unwrap()
}

/// Whoever's turn it was.
fn walk(game: &mut Dungeon, seat: usize, ways: &[Way]) {
    for &way in ways {
        game.order = vec![seat];
        game.step(&[Some(way); 4], &mut Journal::default());
    }
}

fn arena(game: &Dungeon) -> Vec<String> {
    game.centres.tuples(WORDS.arena).iter().map(spell).collect()
}

#[track_caller]
fn assert_holds(game: &Dungeon, tuples: &[&str]) {
    let all = arena(game);
    assert!(tuples.iter().all(|tuple| all.iter().any(|held| held == tuple)), "{all:?}");
}
