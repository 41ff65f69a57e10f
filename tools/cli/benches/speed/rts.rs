//! Times the agent's decisions with 200 structures, on maps of four sizes, on one thread.

use cunning_core::{Seed, Source};
use cunning_rts::decide::Position;

use crate::{Done, at_most, quantile, seconds};

const SIZES: [(usize, usize); 4] = [(10, 10), (100, 100), (500, 500), (5000, 100)];
const STRUCTURES: usize = 200;
const RUNS: u64 = 101;

/// Two networks that meet along a front in the middle. A map too small for them all is four fifths filled.
fn battle((width, height): (usize, usize), has_rock: bool) -> String {
    let mut rows = vec![vec!['.'; width]; height];
    let stride = if width < 40 { 1 } else { 2 };
    for index in 0..STRUCTURES.min(width * height * 4 / 5) / 2 {
        let (depth, y) = (index / 10, height / 2 - 5 * stride + index % 10 * stride);
        let letter = match (depth, index % 10) {
            (3, 5) => 'B',
            (0, row) => ['A', 'A', 'D', 'C'][row % 4],
            (1, row) => ['C', 'C', 'A'][row % 3],
            _ => 'C',
        };
        rows[y][width / 2 - 2 - depth * stride] = letter;
        rows[y][width / 2 + 1 + depth * stride] = letter.to_ascii_lowercase();
    }
    if has_rock {
        rows[0][width / 2] = '#';
    }
    rows.iter().flat_map(|row| row.iter().chain(&['\n'])).collect()
}

pub fn run() -> Done {
    for (size, has_rock) in SIZES.into_iter().flat_map(|size| [(size, false), (size, true)]) {
        let text = battle(size, has_rock);
        let (map, mut times) = (Source::new("battle.map", &text), Vec::new());
        for seed in 0..RUNS {
            let mut position = Position::new(&map, None, Seed(seed), Default::default())?;
            for _ in 0..3 {
                times.push(
                    1e3 * seconds(|| position.next_order().unwrap().expect("there is something to do")),
                );
            }
        }
        let [median, slow] = [0.5, 0.99].map(|share| quantile(times.clone(), share));
        println!(
            "{}x{}{}, {} structures: median {median:.2} ms, 99th percentile {slow:.2} {}",
            size.0,
            size.1,
            if has_rock { " with rock" } else { "" },
            text.matches(char::is_alphabetic).count(),
            at_most(slow, 3.0)
        );
    }
    Ok(())
}
