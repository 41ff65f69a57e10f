//! Map files: one row of cells a line.

use cunning_core::{Problem, Source};

use super::{Cell, Kind, Terrain};

const MOST_STRUCTURES: usize = 5000;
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
        let text = source.text();
        let rows = text.lines().map(str::trim).filter(|row| !row.is_empty() && !row.starts_with(';'));
        let rows: Vec<(usize, &str)> =
            rows.map(|row| (row.as_ptr().addr() - text.as_ptr().addr(), row)).collect();
        let &(first_start, first) =
            rows.first().ok_or_else(|| source.error(0..0, "the map has no rows").with_help(LEGEND))?;
        let (mut rock, mut structures, mut has_base) = (Vec::new(), Vec::new(), [false; 2]);
        for (&(start, row), y) in rows.iter().zip(0..) {
            for (x, letter) in row.char_indices() {
                let at = |message: String| source.error(start + x..start + x + letter.len_utf8(), message);
                rock.push(letter == '#');
                let side = usize::from(letter.is_ascii_lowercase());
                let kind = match letter.to_ascii_uppercase() {
                    '.' | '#' => continue,
                    'B' if std::mem::replace(&mut has_base[side], true) => {
                        return Err(at(format!("this is a second base `{letter}`")));
                    }
                    'B' => Kind::Base,
                    'C' => Kind::Collector,
                    'A' => Kind::Attack,
                    'D' => Kind::Defence,
                    _ => {
                        return Err(
                            at(format!("`{}` is no kind of cell", letter.escape_debug())).with_help(LEGEND)
                        );
                    }
                };
                if structures.len() == MOST_STRUCTURES {
                    return Err(at(format!(
                        "the map has more structures than the limit of {MOST_STRUCTURES}"
                    )));
                }
                structures.push((side, kind, Cell { x: x as i32, y }));
            }
            if row.len() != first.len() {
                let message = format!("this row has {} cells, but the first has {}", row.len(), first.len());
                return Err(source.error(start + row.len().min(first.len())..start + row.len(), message));
            }
        }
        if let Some(side) = has_base.iter().position(|has| !has) {
            let message = format!("the map has no base for the {} seat", ["first", "second"][side]);
            let help = format!("put a `{}` in one of its rows", ["B", "b"][side]);
            return Err(source.error(first_start..first_start + first.len(), message).with_help(help));
        }
        Ok(Map { terrain: Terrain::new(first.len() as i32, rows.len() as i32, rock), structures })
    }
}
