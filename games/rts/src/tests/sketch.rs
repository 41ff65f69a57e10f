//! Makes maps of many sizes, and puts each to the agent in all eight orientations.

use std::collections::BTreeMap;

use cunning_core::Stream;

use super::*;
use crate::decide::Position;

const SKETCHES: u64 = 30;

pub struct Sketch {
    pub dice: Stream,
    pub width: i32,
    pub height: i32,
    pub home: Cell,
    pub away: Cell,
    letters: BTreeMap<Cell, char>,
}

/// What the agent built, as the sketch has its cells.
pub type Builds = [(Kind, Cell)];

impl Sketch {
    /// Two bases, near the top left and the bottom right.
    fn new(seed: u64, least: i32) -> Sketch {
        let dice = Seed(seed).stream();
        let mut sketch =
            Sketch { dice, width: 0, height: 0, home: at(0, 0), away: at(0, 0), letters: BTreeMap::new() };
        let most = least + if seed.is_multiple_of(5) { 70 } else { 10 };
        (sketch.width, sketch.height) = (sketch.roll(least, most), sketch.roll(least, most));
        sketch.home = at(sketch.roll(0, 2), sketch.roll(0, 2));
        sketch.away = at(sketch.width - sketch.roll(1, 3), sketch.height - sketch.roll(1, 3));
        sketch.letters = [(sketch.home, 'B'), (sketch.away, 'b')].into();
        sketch
    }

    pub fn roll(&mut self, least: i32, most: i32) -> i32 {
        least + self.dice.below((most - least + 1) as usize) as i32
    }

    pub fn put(&mut self, letter: char, cell: Cell) {
        assert!((0..self.width).contains(&cell.x) && (0..self.height).contains(&cell.y), "{cell:?}");
        self.letters.entry(cell).or_insert(letter);
    }

    /// Collectors from beside `from` as far as `to`, which it returns.
    pub fn chain(&mut self, letter: char, mut from: Cell, to: Cell) -> Cell {
        while from != to {
            from = at(from.x + (to.x - from.x).clamp(-2, 2), from.y + (to.y - from.y).clamp(-2, 2));
            self.put(letter, from);
        }
        to
    }

    /// Mirrors by the two low bits, and then transposes by the third.
    fn text(&self, orientation: u8) -> String {
        let (across, down) =
            if orientation & 4 == 0 { (self.width, self.height) } else { (self.height, self.width) };
        let letter = |x, y| *self.letters.get(&self.upright(at(x, y), orientation)).unwrap_or(&'.');
        (0..down).flat_map(|y| (0..across).map(move |x| letter(x, y)).chain(['\n'])).collect()
    }

    fn upright(&self, cell: Cell, orientation: u8) -> Cell {
        let Cell { x, y } = if orientation & 4 == 0 { cell } else { at(cell.y, cell.x) };
        at(
            if orientation & 1 == 0 { x } else { self.width - 1 - x },
            if orientation & 2 == 0 { y } else { self.height - 1 - y },
        )
    }

    /// The game after these builds, each of which must be legal in its turn.
    pub fn after(&self, builds: &Builds) -> Rts {
        let mut game = game_with(&self.text(0), &["recharge=1"]);
        for &(kind, cell) in builds {
            assert_eq!(game.view_of(0).check(Action::Build(kind, cell)), Ok(()));
            game.act([Action::Build(kind, cell), Action::Wait]);
        }
        game
    }
}

/// `draw` adds to a sketch whose sides are at least `least` long, and returns what the agent's answer must satisfy.
#[track_caller]
pub fn always<T: Fn(&Builds, &Rts) -> bool>(least: i32, draw: impl Fn(&mut Sketch) -> T) {
    for seed in 0..SKETCHES {
        let mut sketch = Sketch::new(seed, least);
        let is_right = draw(&mut sketch);
        for orientation in 0..8 {
            let text = sketch.text(orientation);
            let position = Position::new(
                &Source::new("sketch.map", &text),
                None,
                Seed(seed + u64::from(orientation)),
                Default::default(),
            );
            let orders = position.unwrap().orders().unwrap();
            let kind = |name| Kind::BUILT.into_iter().find(|kind| kind.name() == name).unwrap();
            let builds = orders.iter().filter(|order| order.action == "build");
            let builds: Vec<_> = builds
                .map(|order| (kind(order.structure), sketch.upright(at(order.x, order.y), orientation)))
                .collect();
            assert!(is_right(&builds, &sketch.after(&builds)), "sketch {seed}:\n{text}{orders:?}");
        }
    }
}
