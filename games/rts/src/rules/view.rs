use cunning_core::Ticks;

use super::{Action, Board, Cell, Grid, Kind, Refusal, Rules, Structure, TICKS_PER_SECOND, Terrain};

/// What a seat knows: the whole board, and its own purse but not the other's.
#[derive(Clone, Copy)]
pub struct View<'a> {
    pub(crate) side: usize,
    pub(crate) tick: Ticks,
    pub(crate) resources: u32,
    /// Until it may act again.
    pub(crate) recharge: Ticks,
    pub(crate) rules: &'a Rules,
    pub(crate) terrain: &'a Terrain,
    pub(crate) board: &'a Board,
}

impl View<'_> {
    pub(crate) fn foe(&self) -> usize {
        1 - self.side
    }

    pub(crate) fn is_late(&self) -> bool {
        self.tick >= self.rules.late.after
    }

    #[inline]
    pub(crate) fn is_free(&self, cell: Cell) -> bool {
        self.terrain.is_ground(cell) && self.board.at(cell).is_none()
    }

    /// The cells that a collector powers, and that neither its base nor an older collector does.
    fn own_ground(&self, collector: &Structure) -> u32 {
        let radius = self.rules.of(Kind::Collector).radius;
        let elders: Vec<(Cell, i32)> =
            (self.board.within(collector.cell, radius + self.rules.farthest_power()))
                .filter(|near| near.kind.gives_power() && near.is_live(collector.side, near.kind))
                .filter(|near| near.kind == Kind::Base || near.id < collector.id)
                .map(|near| (near.cell, self.rules.of(near.kind).radius))
                .collect();
        let is_taken = |cell: Cell| elders.iter().any(|&(elder, radius)| elder.distance(cell) <= radius);
        collector.cell.around(radius).filter(|&cell| self.terrain.is_ground(cell) && !is_taken(cell)).count()
            as u32
    }

    /// What a powered base or collector yields in each of its intervals.
    pub(crate) fn yield_of(&self, earner: &Structure) -> u32 {
        self.yield_from(earner.kind, || self.own_ground(earner))
    }

    fn yield_from(&self, kind: Kind, own_ground: impl FnOnce() -> u32) -> u32 {
        let per_cell = if kind == Kind::Collector { self.rules.collector.per_cell } else { 0 };
        let from_ground = if per_cell == 0 { 0 } else { per_cell * own_ground() };
        self.rules.of(kind).amount.saturating_add(from_ground)
    }

    /// A side's powered base and collectors, oldest first.
    pub(crate) fn feeders(&self, side: usize) -> impl Iterator<Item = &Structure> + Clone {
        self.board.of(side).filter(|structure| structure.kind.gives_power() && structure.is_powered())
    }

    /// With room for all that a side powers.
    fn blank_grid(&self, side: usize) -> Grid<bool> {
        Grid::round(self.feeders(side).map(|feeder| feeder.cell), self.rules.farthest_power())
    }

    /// Resources a second.
    pub(crate) fn income(&self, side: usize) -> f64 {
        // Each claims its ground in turn, which is quicker than each looking for its elders.
        let mut taken = self.blank_grid(side);
        let mut claim = |earner: &Structure| {
            let mut ground = 0;
            taken.update_around(earner.cell, self.rules.of(earner.kind).radius, |cell, is_taken| {
                ground += u32::from(!std::mem::replace(is_taken, true) && self.terrain.is_ground(cell));
            });
            ground
        };
        self.board.base(side).map(&mut claim);
        self.feeders(side).fold(0.0, |sum, earner| {
            let interval = self.rules.of(earner.kind).interval.seconds(TICKS_PER_SECOND);
            sum + f64::from(self.yield_from(earner.kind, || claim(earner))) / interval
        })
    }

    /// The free cells that it powers, once each.
    pub(crate) fn sites(&self) -> Vec<Cell> {
        let (mut seen, mut sites) =
            (self.blank_grid(self.side), Vec::with_capacity(4 * self.board.structures.len()));
        for feeder in self.feeders(self.side) {
            seen.update_around(feeder.cell, self.rules.of(feeder.kind).radius, |cell, is_seen| {
                if !std::mem::replace(is_seen, true) && self.is_free(cell) {
                    sites.push(cell);
                }
            });
        }
        sites
    }

    pub(crate) fn check(&self, action: Action) -> Result<(), Refusal> {
        Err(match action {
            Action::Wait => return Ok(()),
            _ if self.recharge > Ticks::ZERO => Refusal::Recharging,
            Action::Build(Kind::Base, _) => Refusal::Base,
            Action::Build(_, cell) if !self.terrain.is_ground(cell) => Refusal::NoGround,
            Action::Build(_, cell) if self.board.at(cell).is_some() => Refusal::Occupied,
            Action::Build(_, cell) if !self.board.powers(self.side, cell, self.rules) => Refusal::Unpowered,
            Action::Build(kind, _) => match self.rules.of(kind).cost.saturating_sub(self.resources) {
                0 => return Ok(()),
                short_by => Refusal::TooCostly { short_by },
            },
            Action::Scrap(cell) => {
                match self.board.at(cell).filter(|structure| structure.side == self.side) {
                    None => Refusal::NotYours,
                    Some(structure) if structure.kind == Kind::Base => Refusal::Base,
                    Some(_) => return Ok(()),
                }
            }
        })
    }
}
