//! Jobs for the deathmatch, whose maps and matches can be of any size.

use std::fmt::Write;
use std::time::Instant;

use cunning_catalog::GAMES;
use cunning_core::games::{GameDescriptor, Setup};
use cunning_core::{Seed, Source};

use crate::{Done, lines};

/// A floor of tiles, every fourth a crate.
pub fn brushes(count: usize) -> Done {
    let (mut text, side) = ("{\n\"classname\" \"worldspawn\"\n".to_owned(), count.isqrt());
    for index in 0..count {
        let (x, y, top) = (index % side * 64, index / side * 64, if index % 4 == 3 { 16 } else { 0 });
        let (far_x, far_y) = (x + 64, y + 64);
        let faces = [
            [(x, 0, 0), (x, 1, 0), (x, 0, 1)],
            [(0, y, 0), (0, y, 1), (1, y, 0)],
            [(far_x, 0, 0), (far_x, 0, 1), (far_x, 1, 0)],
            [(0, far_y, 0), (1, far_y, 0), (0, far_y, 1)],
            [(0, 0, top), (0, 1, top), (1, 0, top)],
            [(0, 0, -16), (1, 0, -16), (0, 1, -16)],
        ];
        let face =
            |at: usize| faces[at].map(|(x, y, z)| format!("( {x} {y} {z} ) ")).concat() + "stone 0 0 0 1 1";
        writeln!(text, "{{\n{}}}", lines(6, face)).unwrap();
    }
    text += "}\n";
    text += &lines(2, |at| {
        format!("{{\n\"classname\" \"info_player_deathmatch\"\n\"origin\" \"{} 96 48\"\n}}", 96 + 256 * at)
    });
    let mut setup = Setup::new(Seed(1));
    // A new name each time, so that no level is remembered.
    let name = format!("{:?}.map", Instant::now());
    setup.files.insert(&name, Source::new(&name, &format!("// {name}\n{text}")));
    setup.map = Some(name);
    let mut playing = GameDescriptor::find(GAMES, "deathmatch")?.start(setup)?;
    (0..60).try_for_each(|_| playing.step().map(drop))
}

pub fn minutes(count: usize) -> Done {
    let mut setup = Setup::new(Seed(1));
    setup.set = vec![format!("minutes={count}"), "frag_limit=1000".to_owned()];
    let mut playing = GameDescriptor::find(GAMES, "deathmatch")?.record(setup)?;
    playing.run().map(drop)
}
