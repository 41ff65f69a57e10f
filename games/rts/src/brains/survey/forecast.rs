//! Judges a build by playing the fighting forward with it and without it.

use std::cmp::Reverse;

use super::Survey;
use super::fight::{Fight, MOST_PIECES, Piece};
use crate::rules::{Cell, Grid, Kind, Structure};

/// A base is worth so many attack structures.
const BASE_WORTH: f64 = 5.0;
/// What a collector is worth more for each structure that it alone powers, as a share of its cost.
const DEPENDANT: f64 = 0.5;
/// Gains that are nearer than this are equal, and one below it is none.
const GRAIN: f64 = 0.02;
/// A collector and its gun.
const MOST_NEW: usize = 2;

/// A build, and what it would destroy and save, less what it would lose, over its cost.
#[derive(Clone, Copy)]
pub struct Prospect {
    pub cell: Cell,
    pub gain: f64,
}

impl Survey<'_> {
    /// The cells where a structure would help if nothing else were built, the best first.
    pub fn forecast(&self, kind: Kind) -> &[Prospect] {
        self.forecasts[kind as usize].get_or_init(|| {
            let (&(ref fight, without), side) = (self.fight(), self.view.side);
            let prospect = |cell: Cell| {
                let outcome = fight.with([self.new_piece(kind, cell)]).play_out();
                Prospect { cell, gain: (outcome - without) / self.cost(kind) }
            };
            let is_concerned = |piece: &Piece| match kind {
                Kind::Defence => piece.side == side && self.bearing(piece.cell).exposure > 0,
                _ => piece.side != side,
            };
            let radius = self.radius(if kind == Kind::Defence { kind } else { Kind::Attack });
            let is_wanted = |cell| (self.bearing(cell).feeders == 0) == kind.gives_power();
            let cells = self.cells_near(is_concerned, radius, is_wanted).into_iter();
            let mut prospects: Vec<Prospect> = match kind.gives_power() {
                true => cells.filter_map(|gun| self.staging(gun, without)).collect(),
                false => cells.map(prospect).collect(),
            };
            prospects.retain(|prospect| prospect.gain >= GRAIN);
            prospects.sort_by_cached_key(|it| (Reverse((it.gain / GRAIN) as i64), self.lot(it.cell)));
            prospects
        })
    }

    /// The free cells near some of the front's pieces, once each.
    fn cells_near(
        &self,
        is_concerned: impl Fn(&Piece) -> bool,
        radius: i32,
        is_wanted: impl Fn(Cell) -> bool,
    ) -> Vec<Cell> {
        let pieces = self.fight().0.pieces().iter().filter(|piece| is_concerned(piece));
        let centres = pieces.map(|piece| piece.cell);
        let (mut seen, mut cells) = (Grid::round(centres.clone(), radius), Vec::new());
        for centre in centres {
            seen.update_around(centre, radius, |cell, is_seen| {
                if !std::mem::replace(is_seen, true) && is_wanted(cell) && self.view.is_free(cell) {
                    cells.push(cell);
                }
            });
        }
        cells.sort_unstable();
        cells
    }

    /// The collector that would power a gun on a cell beyond its reach, with the gain of the two together.
    fn staging(&self, gun: Cell, without: f64) -> Option<Prospect> {
        let stages = self.sites_near(gun, self.radius(Kind::Collector)).filter(|site| site.1.exposure == 0);
        let cell = self.best(stages, |cell, _| (self.is_contested(cell), Reverse(self.yield_at(cell))))?;
        let fight =
            self.fight().0.with([self.new_piece(Kind::Collector, cell), self.new_piece(Kind::Attack, gun)]);
        let cost = self.cost(Kind::Collector) + self.cost(Kind::Attack);
        Some(Prospect { cell, gain: (fight.play_out() - without) / cost })
    }

    fn cost(&self, kind: Kind) -> f64 {
        self.view.rules.of(kind).cost.max(1).into()
    }

    /// Less than 0 for the enemy's.
    fn worth(&self, side: usize, kind: Kind, dependants: usize) -> f64 {
        let cost = if kind == Kind::Base { BASE_WORTH * self.cost(Kind::Attack) } else { self.cost(kind) };
        cost * (1.0 + DEPENDANT * dependants as f64) * if side == self.view.side { 1.0 } else { -1.0 }
    }

    fn new_piece(&self, kind: Kind, cell: Cell) -> Piece {
        let side = self.view.side;
        Piece::new(self.view.rules, side, kind, cell, self.worth(side, kind, 0))
    }

    /// The structures that one more collector and its gun could reach. If they are too many, those nearest to its base.
    fn fight(&self) -> &(Fight, f64) {
        self.fight.get_or_init(|| {
            let (rules, home) = (self.view.rules, self.base(self.view.side));
            let reach = self.radius(Kind::Attack) + 2 * rules.farthest_power();
            let mut front: Vec<&Structure> = (0..2).flat_map(|side| self.in_contact(side, reach)).collect();
            if front.len() > MOST_PIECES - MOST_NEW {
                front.sort_by_key(|structure| structure.cell.distance(home));
                front.truncate(MOST_PIECES - MOST_NEW);
            }
            front.sort_by_key(|structure| structure.id);
            let mut fight = Fight::new(rules, self.view.is_late());
            // By the board's indexes.
            let (board, mut places) = (self.view.board, vec![None; self.view.board.structures.len()]);
            let mut dependants = vec![0; places.len()];
            for (place, structure) in front.iter().enumerate() {
                board.index_at(structure.cell).into_iter().for_each(|index| places[index] = Some(place));
            }
            for &(link, loss) in (0..2).filter(|_| !front.is_empty()).flat_map(|side| self.weak_links(side)) {
                board.index_at(link).into_iter().for_each(|index| dependants[index] = loss);
            }
            for &&Structure { side, kind, cell, health, feeder, target, .. } in &front {
                let is_root = feeder
                    .is_some_and(|it| it == cell || board.index_at(it).and_then(|at| places[at]).is_none());
                let target = target.and_then(|id| places[board.index_of(id)?]);
                let dependants = board.index_at(cell).map_or(0, |index| dependants[index]);
                let piece = Piece::new(rules, side, kind, cell, self.worth(side, kind, dependants));
                fight.add(piece.in_action(health, target), is_root);
            }
            let without = fight.clone().play_out();
            (fight, without)
        })
    }
}
