//! The geometry that plans call on. It starts from the structures and never walks the map, so its cost does not grow with
//! the cells. It ranks cells for a purpose; which purpose to serve is for the plans.

mod fight;
mod forecast;
mod links;
mod sectors;
mod sites;

use std::cell::OnceCell;
use std::hash::BuildHasher;

use fight::Fight;
use forecast::Prospect;
use rustc_hash::FxBuildHasher;
pub use sectors::SECTORS;

use crate::rules::{Cell, Grid, Kind, Structure, View};

/// What bears on one cell. The widest radius takes in 169 cells, so each count fits a byte.
#[derive(Clone, Copy, Default)]
pub struct Bearing {
    /// Powered attack structures that have it in range: the enemy's, and its own.
    pub exposure: u8,
    pub cover: u8,
    pub is_shielded: bool,
    /// Its own powered bases and collectors that reach it.
    pub feeders: u8,
}

pub struct Survey<'a> {
    pub view: View<'a>,
    /// Breaks ties, so that no direction is favoured.
    salt: u64,
    sites: OnceCell<Vec<(Cell, Bearing)>>,
    bearings: OnceCell<Grid<Bearing>>,
    contested: OnceCell<Grid<bool>>,
    earning_site: OnceCell<Option<(Cell, f64)>>,
    weak_links: [OnceCell<Vec<(Cell, usize)>>; 2],
    /// The front, and how it ends if nothing is built.
    fight: OnceCell<(Fight, f64)>,
    forecasts: [OnceCell<Vec<Prospect>>; Kind::ALL.len()],
}

impl<'a> Survey<'a> {
    pub fn new(view: View<'a>, salt: u64) -> Survey<'a> {
        Survey {
            view,
            salt,
            sites: OnceCell::new(),
            bearings: OnceCell::new(),
            contested: OnceCell::new(),
            earning_site: OnceCell::new(),
            weak_links: Default::default(),
            fight: OnceCell::new(),
            forecasts: Default::default(),
        }
    }

    fn radius(&self, kind: Kind) -> i32 {
        self.view.rules.of(kind).radius
    }

    fn own(&self) -> impl Iterator<Item = &'a Structure> + Clone + use<'a> {
        self.view.board.of(self.view.side)
    }

    fn enemies(&self) -> impl Iterator<Item = &'a Structure> + Clone + use<'a> {
        self.view.board.of(self.view.foe())
    }

    /// A side's base; once that has fallen, anywhere will do.
    pub fn base(&self, side: usize) -> Cell {
        self.view.board.base(side).map_or(Cell { x: 0, y: 0 }, |base| base.cell)
    }

    #[inline]
    pub fn bearing(&self, cell: Cell) -> Bearing {
        self.bearings().get(cell)
    }

    #[inline]
    fn bearings(&self) -> &Grid<Bearing> {
        self.bearings.get_or_init(|| {
            let powered = self.view.board.structures.iter().filter(|structure| {
                structure.is_powered() && (structure.side == self.view.side || structure.kind == Kind::Attack)
            });
            let margin = Kind::ALL.map(|kind| self.radius(kind)).into_iter().max().unwrap_or_default();
            let mut grid = Grid::<Bearing>::round(powered.clone().map(|structure| structure.cell), margin);
            for &Structure { side, kind, cell, .. } in powered {
                let radius = self.radius(kind);
                match kind {
                    _ if side != self.view.side => grid.update_around(cell, radius, |_, it| it.exposure += 1),
                    Kind::Attack => grid.update_around(cell, radius, |_, it| it.cover += 1),
                    Kind::Defence => grid.update_around(cell, radius, |_, it| it.is_shielded = true),
                    Kind::Base | Kind::Collector => grid.update_around(cell, radius, |_, it| it.feeders += 1),
                }
            }
            grid
        })
    }

    /// Whether the enemy powers a cell from which to fire at this one.
    fn is_contested(&self, cell: Cell) -> bool {
        let contested = self.contested.get_or_init(|| {
            let (feeders, range) = (self.view.feeders(self.view.foe()), self.radius(Kind::Attack));
            let margin = range + self.view.rules.farthest_power();
            let mut grid = Grid::round(feeders.clone().map(|feeder| feeder.cell), margin);
            for feeder in feeders {
                grid.update_around(feeder.cell, range + self.radius(feeder.kind), |_, it| *it = true);
            }
            grid
        });
        contested.get(cell)
    }

    pub fn sites(&self) -> &[(Cell, Bearing)] {
        self.sites
            .get_or_init(|| self.view.sites().into_iter().map(|cell| (cell, self.bearing(cell))).collect())
    }

    fn sites_near(&self, centre: Cell, radius: i32) -> impl Iterator<Item = (Cell, Bearing)> {
        let bearings = self.bearings();
        let cells = centre.around(radius).map(|cell| (cell, bearings.get(cell)));
        cells.filter(|(cell, bearing)| bearing.feeders > 0 && self.view.is_free(*cell))
    }

    fn lot(&self, cell: Cell) -> u64 {
        FxBuildHasher.hash_one((self.salt, cell.x ^ (self.salt >> 40) as i32, cell.y, self.salt))
    }

    /// The site with the least key.
    fn best<K: Ord>(
        &self,
        sites: impl Iterator<Item = (Cell, Bearing)>,
        key: impl Fn(Cell, Bearing) -> K,
    ) -> Option<Cell> {
        sites.min_by_key(|&(cell, bearing)| (key(cell, bearing), self.lot(cell))).map(|site| site.0)
    }

    /// A side's structures that have one of the other side's within `reach`.
    fn in_contact(&self, side: usize, reach: i32) -> impl Iterator<Item = &'a Structure> {
        let mut others = Vec::with_capacity(self.view.board.structures.len());
        others.extend(self.view.board.of(1 - side).map(|other| other.cell));
        others.sort_unstable_by_key(|other| other.x);
        self.view.board.of(side).filter(move |&&Structure { cell, .. }| {
            let first = others.partition_point(|other| cell.x - other.x > reach);
            let mut columns = others[first..].iter().take_while(|other| other.x - cell.x <= reach);
            columns.any(|other| (other.y - cell.y).abs() <= reach)
        })
    }

    /// Enemy structures within `reach` of one of its own, the nearest to its base first.
    pub fn enemies_within(&self, reach: i32) -> Vec<&'a Structure> {
        let mut near: Vec<_> = self.in_contact(self.view.foe(), reach).collect();
        let home = self.base(self.view.side);
        near.sort_by_cached_key(|enemy| {
            (enemy.cell.distance(home), enemy.cell.straight(home), self.lot(enemy.cell))
        });
        near
    }

    /// The enemy structure that is nearest to a cell.
    pub fn nearest_enemy(&self, cell: Cell) -> Option<&'a Structure> {
        self.enemies()
            .min_by_key(|enemy| (enemy.cell.distance(cell), enemy.cell.straight(cell), self.lot(enemy.cell)))
    }

    /// Its structures that are fired at, each with the count of those that fire.
    pub fn under_fire(&self) -> Vec<(&'a Structure, usize)> {
        let mut targets: Vec<u32> =
            self.enemies().filter(|gun| gun.is_powered()).filter_map(|gun| gun.target).collect();
        targets.sort_unstable();
        let victim = |same: &[u32]| {
            Some((&self.view.board.structures[self.view.board.index_of(same[0])?], same.len()))
        };
        targets.chunk_by(|a, b| a == b).filter_map(victim).collect()
    }
}
