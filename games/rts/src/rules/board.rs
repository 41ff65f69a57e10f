//! The structures, and what follows from where they stand: power, targets and shields.

use std::cmp::Reverse;

use cunning_core::Ticks;
use serde::{Deserialize, Serialize};

use super::{Cell, Grid, Kind, Rules};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "rts.ts")]
pub struct Structure {
    /// Older ones have smaller ids.
    pub id: u32,
    pub side: usize,
    pub kind: Kind,
    pub cell: Cell,
    pub health: u32,
    /// Powered time toward its next yield or shot.
    pub charge: Ticks,
    /// The base or collector that powers it, and for a base itself; `None` while it is dark.
    pub feeder: Option<Cell>,
    /// The id of what it fires at.
    pub target: Option<u32>,
}

impl Structure {
    pub fn is_powered(&self) -> bool {
        self.feeder.is_some()
    }

    /// Whether it is of this side and kind, and powered.
    pub fn is_live(&self, side: usize, kind: Kind) -> bool {
        self.side == side && self.kind == kind && self.is_powered()
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(from = "(Vec<Structure>, u32)", into = "(Vec<Structure>, u32)")]
pub struct Board {
    /// Oldest first. Only [`Board::add`] and [`Board::remove_if`] may change where they stand.
    pub structures: Vec<Structure>,
    built: u32,
    /// One more than the index of the structure on each cell, or 0.
    places: Grid<u32>,
}

impl From<(Vec<Structure>, u32)> for Board {
    fn from((structures, built): (Vec<Structure>, u32)) -> Board {
        let mut places = Grid::round(structures.iter().map(|structure| structure.cell), 0);
        for (structure, number) in structures.iter().zip(1..) {
            if let Some(place) = places.row_mut(structure.cell).first_mut() {
                *place = number;
            }
        }
        Board { structures, built, places }
    }
}

impl From<Board> for (Vec<Structure>, u32) {
    fn from(board: Board) -> Self {
        (board.structures, board.built)
    }
}

impl Board {
    #[inline]
    pub fn index_at(&self, cell: Cell) -> Option<usize> {
        (self.places.get(cell) as usize).checked_sub(1)
    }

    #[inline]
    pub fn at(&self, cell: Cell) -> Option<&Structure> {
        self.index_at(cell).map(|index| &self.structures[index])
    }

    pub fn index_of(&self, id: u32) -> Option<usize> {
        self.structures.binary_search_by_key(&id, |structure| structure.id).ok()
    }

    pub fn within(&self, cell: Cell, radius: i32) -> impl Iterator<Item = &Structure> + Clone {
        cell.around(radius).filter_map(|near| self.at(near))
    }

    pub fn of(&self, side: usize) -> impl Iterator<Item = &Structure> + Clone {
        self.structures.iter().filter(move |structure| structure.side == side)
    }

    pub fn base(&self, side: usize) -> Option<&Structure> {
        self.of(side).find(|structure| structure.kind == Kind::Base)
    }

    /// 0 once either has fallen.
    pub fn distance_between_bases(&self) -> u32 {
        self.base(0).zip(self.base(1)).map_or(0, |(a, b)| a.cell.distance(b.cell) as u32)
    }

    pub fn powered(&self, side: usize) -> usize {
        self.of(side).filter(|structure| structure.is_powered()).count()
    }

    pub fn powers(&self, side: usize, cell: Cell, rules: &Rules) -> bool {
        self.within(cell, rules.farthest_power()).any(|near| {
            near.kind.gives_power()
                && near.is_live(side, near.kind)
                && near.cell.distance(cell) <= rules.of(near.kind).radius
        })
    }

    /// What a side's attack structure on this cell would choose to fire at.
    pub fn nearest_enemy(&self, side: usize, cell: Cell, rules: &Rules) -> Option<&Structure> {
        let enemies = self.within(cell, rules.of(Kind::Attack).radius).filter(|near| near.side != side);
        enemies.min_by_key(|enemy| (enemy.cell.distance(cell), enemy.cell.straight(cell), enemy.id))
    }

    /// The defence that takes the damage aimed at a structure: the healthiest in reach.
    pub fn shield(&self, structure: &Structure, rules: &Rules) -> Option<&Structure> {
        let near = self.within(structure.cell, rules.of(Kind::Defence).radius);
        let shields = near
            .filter(|near| near.is_live(structure.side, Kind::Defence) && structure.kind != Kind::Defence);
        shields.min_by_key(|shield| (Reverse(shield.health), shield.id))
    }

    pub fn add(&mut self, side: usize, kind: Kind, cell: Cell, rules: &Rules) {
        self.built += 1;
        let (id, health) = (self.built, rules.of(kind).health);
        self.structures.push(Structure {
            id,
            side,
            kind,
            cell,
            health,
            charge: Ticks::ZERO,
            feeder: None,
            target: None,
        });
        match self.places.row_mut(cell).first_mut() {
            Some(place) => *place = self.structures.len() as u32,
            None => self.index_afresh(),
        }
    }

    fn index_afresh(&mut self) {
        *self = Board::from((std::mem::take(&mut self.structures), self.built));
    }

    pub fn remove_if(&mut self, goes: impl Fn(&Structure) -> bool) -> Vec<Structure> {
        let gone: Vec<Structure> = self.structures.extract_if(.., |structure| goes(structure)).collect();
        if !gone.is_empty() {
            self.index_afresh();
        }
        gone
    }

    /// Works out power and targets, after anything has come or gone.
    pub fn rewire(&mut self, rules: &Rules) {
        let mut reached = Vec::new();
        for (index, structure) in self.structures.iter_mut().enumerate() {
            structure.feeder = (structure.kind == Kind::Base).then_some(structure.cell);
            reached.extend(structure.feeder.map(|_| index));
        }
        let mut done = 0;
        while let Some(&index) = reached.get(done) {
            let Structure { side, kind, cell, .. } = self.structures[index];
            for near in cell.around(rules.of(kind).radius) {
                let Some(near) = self.index_at(near) else { continue };
                let fed = &mut self.structures[near];
                if fed.side == side && !fed.is_powered() {
                    fed.feeder = Some(cell);
                    reached.extend(fed.kind.gives_power().then_some(near));
                }
            }
            done += 1;
        }
        for index in 0..self.structures.len() {
            let gun = &self.structures[index];
            let is_in_range = |target: usize| {
                self.structures[target].cell.distance(gun.cell) <= rules.of(Kind::Attack).radius
            };
            let kept = gun.target.filter(|&id| self.index_of(id).is_some_and(is_in_range));
            let nearest = || {
                gun.is_live(gun.side, Kind::Attack)
                    .then(|| Some(self.nearest_enemy(gun.side, gun.cell, rules)?.id))?
            };
            self.structures[index].target = kept.or_else(nearest);
        }
    }
}
