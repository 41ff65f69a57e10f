use cunning_core::Ticks;

use super::{Action, Board, Cell, Kind, Refusal, Rules, Structure, TICKS_PER_SECOND, Terrain};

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
        let per_cell = if earner.kind == Kind::Collector { self.rules.collector.per_cell } else { 0 };
        let from_ground = if per_cell == 0 { 0 } else { per_cell * self.own_ground(earner) };
        self.rules.of(earner.kind).amount.saturating_add(from_ground)
    }

    /// Resources a second.
    pub(crate) fn income(&self, side: usize) -> f64 {
        let earners =
            self.board.of(side).filter(|structure| structure.kind.gives_power() && structure.is_powered());
        let interval = |earner: &Structure| self.rules.of(earner.kind).interval.seconds(TICKS_PER_SECOND);
        earners.fold(0.0, |sum, earner| sum + f64::from(self.yield_of(earner)) / interval(earner))
    }

    /// The free cells that it powers, once each.
    pub(crate) fn sites(&self) -> Vec<Cell> {
        let feeders = self
            .board
            .of(self.side)
            .filter(|structure| structure.kind.gives_power() && structure.is_powered());
        let powered = feeders.flat_map(|feeder| feeder.cell.around(self.rules.of(feeder.kind).radius));
        let mut seen = rustc_hash::FxHashSet::default();
        powered.filter(|&cell| seen.insert(cell) && self.is_free(cell)).collect()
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
