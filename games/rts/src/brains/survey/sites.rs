//! The best cell for each purpose.

use std::cmp::Reverse;

use super::{Bearing, Survey};
use crate::rules::{Cell, Kind, Structure, TICKS_PER_SECOND};

impl<'a> Survey<'a> {
    /// What an attack structure of its own on this cell would fire at.
    pub fn aim(&self, cell: Cell) -> Option<&'a Structure> {
        self.view.board.nearest_enemy(self.view.side, cell, self.view.rules)
    }

    /// In range of a target: one that would fire at that very target if there is one, and then the safest.
    pub fn firing_site(&self, target: Cell) -> Option<Cell> {
        let home = self.base(self.view.side);
        self.best(self.sites_near(target, self.radius(Kind::Attack)), |cell, bearing| {
            let is_distracted = self.aim(cell).is_none_or(|aim| aim.cell != target);
            (
                is_distracted,
                bearing.exposure,
                !bearing.is_shielded,
                Reverse(bearing.feeders.min(2)),
                cell.straight(home),
            )
        })
    }

    /// Beside one of its structures, where a defence would shield the most that are in the enemy's range and have no shield.
    pub fn shield_site(&self, ward: Cell) -> Option<(Cell, usize)> {
        let radius = self.radius(Kind::Defence);
        let wards = |cell: Cell| {
            let own = self
                .view
                .board
                .within(cell, radius)
                .filter(|near| near.side == self.view.side && near.kind != Kind::Defence);
            own.map(|near| self.bearing(near.cell))
                .filter(|bearing| bearing.exposure > 0 && !bearing.is_shielded)
                .count()
        };
        let enemy = self.nearest_enemy(ward)?.cell;
        let site =
            self.best(self.sites_near(ward, radius), |cell, _| (Reverse(wards(cell)), cell.straight(enemy)))?;
        Some((site, wards(site)))
    }

    /// As near to a target as can be, whatever the danger, and perhaps within one sector.
    pub fn nearest_site(&self, target: Cell, sector: Option<usize>) -> Option<Cell> {
        let sites = self
            .sites()
            .iter()
            .copied()
            .filter(|site| sector.is_none_or(|sector| self.sector_of(site.0) == sector));
        self.best(sites, |cell, _| (cell.distance(target), cell.straight(target)))
    }

    /// Where a collector, out of the enemy's range, carries its power nearer to a target than it is.
    pub fn step_toward(&self, target: Cell) -> Option<Cell> {
        self.best_step(target, self.sites().iter().copied())
    }

    /// Its attack or defence structure, with no enemy in range, that stands where such a collector should.
    pub fn obstruction(&self, target: Cell) -> Option<Cell> {
        let arms = self.own().filter(|own| !own.kind.gives_power() && own.is_powered());
        let idle = arms.map(|arm| arm.cell).filter(|&cell| self.aim(cell).is_none());
        self.best_step(target, idle.map(|cell| (cell, self.bearing(cell))))
    }

    /// The way to the enemy's base goes round rocks.
    fn best_step(&self, target: Cell, cells: impl Iterator<Item = (Cell, Bearing)>) -> Option<Cell> {
        let (terrain, is_base) = (self.view.terrain, target == self.base(self.view.foe()));
        let route = is_base.then(|| terrain.route(target, self.radius(Kind::Collector))).flatten();
        let remoteness =
            |cell: Cell| (route.as_ref().map_or(0, |route| terrain.hops(route, cell)), cell.straight(target));
        let reached = self.view.feeders(self.view.side).map(|feeder| remoteness(feeder.cell)).min()?;
        let onward = cells.filter(|(cell, bearing)| bearing.exposure == 0 && remoteness(*cell) < reached);
        self.best(onward, |cell, _| remoteness(cell))
    }

    /// What a new collector would yield in each of its intervals.
    pub(super) fn yield_at(&self, site: Cell) -> u64 {
        let (figures, per_cell) = (self.view.rules.of(Kind::Collector), self.view.rules.collector.per_cell);
        let is_new = |cell, bearing: Bearing| bearing.feeders == 0 && self.view.terrain.is_ground(cell);
        let new = self.bearings().count_around(site, figures.radius, is_new);
        u64::from(figures.amount) + u64::from(per_cell) * new as u64
    }

    /// Where a collector would earn most, and the seconds in which it would earn its cost.
    pub fn earning_site(&self) -> Option<(Cell, f64)> {
        *self.earning_site.get_or_init(|| self.find_earning_site())
    }

    fn find_earning_site(&self) -> Option<(Cell, f64)> {
        let figures = self.view.rules.of(Kind::Collector);
        let unexposed = self.sites().iter().copied().filter(|site| site.1.exposure == 0);
        let site = self.best(unexposed, |cell, bearing| {
            (
                Reverse(self.yield_at(cell) * if self.is_contested(cell) { 1 } else { 2 }),
                Reverse(bearing.feeders.min(2)),
            )
        })?;
        let intervals = f64::from(figures.cost) / Some(self.yield_at(site)).filter(|&it| it > 0)? as f64;
        Some((site, intervals * figures.interval.seconds(TICKS_PER_SECOND)))
    }

    /// For a collector that is only to earn: out of the enemy's reach, fed twice if it can be, and as near to a cell as
    /// that allows.
    pub fn sheltered_site(&self, near: Cell) -> Option<Cell> {
        let unexposed = self.sites().iter().copied().filter(|site| site.1.exposure == 0);
        self.best(unexposed, |cell, bearing| {
            (self.is_contested(cell), Reverse(bearing.feeders.min(2)), cell.straight(near))
        })
    }
}
