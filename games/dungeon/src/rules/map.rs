//! Map files: one row of cells a line.

use cunning_core::{Problem, Source};

use super::NAMES;
use super::floor::{Cell, WIDEST};

const LEGEND: &str =
    "`.` is floor, `#` a wall and `^` a trap; `G`, `T`, `R` and `P` are where the characters start";

#[derive(Default)]
pub struct Map {
    pub width: i32,
    pub height: i32,
    pub walls: Vec<Cell>,
    pub traps: Vec<Cell>,
    /// By seat.
    pub starts: [Cell; 4],
}

impl Map {
    pub fn read(source: &Source) -> Result<Map, Problem> {
        let (mut map, mut starts) = (Map::default(), [None; 4]);
        let first_row = source.grid(LEGEND, |x, y, letter| {
            let cell = Cell { x, y };
            (map.width, map.height) = (map.width.max(x + 1), y + 1);
            match (letter, NAMES.iter().position(|name| name.starts_with(letter))) {
                _ if x.max(y) >= WIDEST => {
                    return Err(format!("a dungeon is at most {WIDEST} cells each way"));
                }
                ('.', _) => {}
                ('#', _) => map.walls.push(cell),
                ('^', _) => map.traps.push(cell),
                (_, Some(seat)) if starts[seat].replace(cell).is_some() => {
                    return Err(format!("this is a second `{letter}`"));
                }
                (_, Some(_)) => {}
                _ => return Err(format!("`{}` is no kind of cell", letter.escape_debug())),
            }
            Ok(())
        })?;
        for (seat, name) in NAMES.iter().enumerate() {
            let missing = || {
                source.error(
                    first_row.clone(),
                    format!("the map has no `{name:.1}`, for the {name} to start on"),
                )
            };
            map.starts[seat] = starts[seat].ok_or_else(missing)?;
        }
        Ok(map)
    }
}
