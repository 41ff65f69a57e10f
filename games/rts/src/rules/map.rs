//! Map files: one row of cells a line.

use cunning_core::{Problem, Source};

use super::{Cell, Kind, Terrain};

const MOST_STRUCTURES: usize = 5000;
const MOST_CELLS: usize = 1_000_000;
const LEGEND: &str = "`.` is empty, `#` rock, `B` a base, `C` a collector, `A` attack and `D` defence; the second seat's are small letters";

pub struct Map {
    pub terrain: Terrain,
    /// Each with its side.
    pub structures: Vec<(usize, Kind, Cell)>,
}

impl Map {
    /// Bases in opposite corners, as far in as their power reaches.
    pub fn open_field(width: i32, height: i32) -> Map {
        let corners = [Cell { x: 2, y: 2 }, Cell { x: width - 3, y: height - 3 }];
        Map {
            terrain: Terrain::new(width, height, Vec::new()),
            structures: (0..2).map(|side| (side, Kind::Base, corners[side])).collect(),
        }
    }

    pub fn read(source: &Source) -> Result<Map, Problem> {
        let (mut rock, mut structures, mut has_base, mut last) =
            (Vec::new(), Vec::new(), [false; 2], Cell { x: 0, y: 0 });
        let first_row = source.grid(LEGEND, |x, y, letter| {
            last = Cell { x, y };
            rock.push(letter == '#');
            if rock.len() > MOST_CELLS {
                return Err(format!("the map has more cells than the limit of {MOST_CELLS}"));
            }
            let side = usize::from(letter.is_ascii_lowercase());
            let kind = match letter.to_ascii_uppercase() {
                '.' | '#' => return Ok(()),
                'B' if std::mem::replace(&mut has_base[side], true) => {
                    return Err(format!("this is a second base `{letter}`"));
                }
                'B' => Kind::Base,
                'C' => Kind::Collector,
                'A' => Kind::Attack,
                'D' => Kind::Defence,
                _ => return Err(format!("`{}` is no kind of cell", letter.escape_debug())),
            };
            if structures.len() == MOST_STRUCTURES {
                return Err(format!("the map has more structures than the limit of {MOST_STRUCTURES}"));
            }
            structures.push((side, kind, last));
            Ok(())
        })?;
        if let Some(side) = has_base.iter().position(|has| !has) {
            let message = format!("the map has no base for the {} seat", ["first", "second"][side]);
            return Err(source
                .error(first_row, message)
                .with_help(format!("put a `{}` in one of its rows", ["B", "b"][side])));
        }
        Ok(Map { terrain: Terrain::new(last.x + 1, last.y + 1, rock), structures })
    }
}
