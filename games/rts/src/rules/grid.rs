//! A value for each cell of a region. Only the tiles that are written to take memory, so a wide map costs little.

use super::Cell;

/// A tile's side, in cells.
const TILE: usize = 16;
/// More than the largest map has. Only a damaged save could ask for more.
const MOST_TILES: usize = 1 << 18;

/// A cell outside the region has the default value, and ignores what is written to it.
#[derive(Clone, Debug)]
pub struct Grid<T> {
    corner: Cell,
    /// In tiles.
    width: usize,
    height: usize,
    /// Where each tile starts among the values. All that are blank share the first.
    starts: Vec<u32>,
    values: Vec<T>,
}

impl<T: Copy + Default> Default for Grid<T> {
    fn default() -> Grid<T> {
        Grid::round(std::iter::empty(), 0)
    }
}

impl<T: Copy + Default> Grid<T> {
    /// Its region has every cell within `margin` of these.
    pub fn round(cells: impl Iterator<Item = Cell>, margin: i32) -> Grid<T> {
        let (least, most) = cells
            .map(|cell| (cell, cell))
            .reduce(|(least, most), (Cell { x, y }, _)| {
                (Cell { x: least.x.min(x), y: least.y.min(y) }, Cell { x: most.x.max(x), y: most.y.max(y) })
            })
            .unwrap_or((Cell { x: 0, y: 0 }, Cell { x: 0, y: 0 }));
        let corner = Cell { x: least.x.saturating_sub(margin), y: least.y.saturating_sub(margin) };
        let tiles = |from: i32, to: i32| to.saturating_add(margin).abs_diff(from) as usize / TILE + 1;
        let width = tiles(corner.x, most.x).min(MOST_TILES);
        let height = tiles(corner.y, most.y).min(MOST_TILES / width);
        let mut values = Vec::with_capacity((1 + (width * height).min(8)) * TILE * TILE);
        values.resize(TILE * TILE, T::default());
        Grid { corner, width, height, starts: vec![0; width * height], values }
    }

    /// A cell's tile, and its place in that.
    #[inline]
    fn locate(&self, cell: Cell) -> Option<(usize, usize)> {
        let x = cell.x.wrapping_sub(self.corner.x) as u32 as usize;
        let y = cell.y.wrapping_sub(self.corner.y) as u32 as usize;
        (x / TILE < self.width && y / TILE < self.height)
            .then(|| (y / TILE * self.width + x / TILE, y % TILE * TILE + x % TILE))
    }

    #[inline]
    pub fn get(&self, cell: Cell) -> T {
        self.locate(cell).map_or_else(T::default, |(tile, at)| self.values[self.starts[tile] as usize + at])
    }

    /// How many of the cells within a radius pass a test.
    #[inline]
    pub fn count_around(&self, centre: Cell, radius: i32, passes: impl Fn(Cell, T) -> bool) -> usize {
        let (end, mut count) = (centre.x + radius + 1, 0);
        for y in centre.y - radius..centre.y + radius + 1 {
            let mut x = centre.x - radius;
            while x < end {
                let row = self.locate(Cell { x, y }).map_or(&self.values[..1], |(tile, at)| {
                    &self.values[self.starts[tile] as usize + at..][..TILE - at % TILE]
                });
                for &value in row.iter().take((end - x) as usize) {
                    count += usize::from(passes(Cell { x, y }, value));
                    x += 1;
                }
            }
        }
        count
    }

    /// The values from a cell to the right edge of its tile; none outside the region.
    #[inline(always)]
    pub fn row_mut(&mut self, cell: Cell) -> &mut [T] {
        let Some((tile, at)) = self.locate(cell) else { return &mut [] };
        if self.starts[tile] == 0 {
            self.add_tile(tile);
        }
        &mut self.values[self.starts[tile] as usize + at..][..TILE - at % TILE]
    }

    #[cold]
    fn add_tile(&mut self, tile: usize) {
        self.starts[tile] = self.values.len() as u32;
        self.values.extend_from_within(..TILE * TILE);
    }

    /// Visits the cells of [`Cell::around`], in its order. They must all be in the region.
    #[inline]
    pub fn update_around(&mut self, centre: Cell, radius: i32, mut update: impl FnMut(Cell, &mut T)) {
        let end = centre.x + radius + 1;
        for y in centre.y - radius..centre.y + radius + 1 {
            let mut x = centre.x - radius;
            while x < end {
                let row = self.row_mut(Cell { x, y });
                let length = row.len().min((end - x) as usize);
                (x..).zip(&mut row[..length]).for_each(|(x, value)| update(Cell { x, y }, value));
                x += length.max(1) as i32;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn squares_that_cross_tiles_are_written_and_counted_cell_by_cell() {
        let centres = [(0, 0), (13, 12), (15, 14), (200, 29)].map(|(x, y)| Cell { x, y });
        let mut grid = Grid::<usize>::round(centres.into_iter(), 3);
        centres.into_iter().for_each(|centre| grid.update_around(centre, 3, |_, count| *count += 1));
        let expected = |cell: Cell| centres.iter().filter(|centre| centre.distance(cell) <= 3).count();
        for cell in centres.into_iter().flat_map(|centre| centre.around(8)) {
            assert_eq!(grid.get(cell), expected(cell), "{cell:?}");
            assert_eq!(grid.count_around(cell, 2, |near, count| count == expected(near)), 25, "{cell:?}");
        }
    }
}
