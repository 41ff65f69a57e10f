//! The front, in a form that can be played forward quickly, a volley at a time.

use crate::rules::{Cell, Kind, Rules};

/// It looks as far ahead as one gun takes to destroy so many others. Any less, and a lost fight seems worth prolonging.
const HORIZON: f64 = 3.0;
/// Bounds the work. Where there are more shots, each volley stands for several.
const MOST_VOLLEYS: f64 = 24.0;
/// What happens at the horizon counts this much, since both sides will have built more by then.
const LAST_WEIGHT: f64 = 0.4;
/// The share of a structure's worth that is lost only when it falls. The rest goes with its health.
const FALL: f64 = 0.5;
/// The share of its worth that is lost by what is dark at the horizon.
const DARK: f64 = 0.3;

/// A set of pieces, by index.
type Set = u128;
pub const MOST_PIECES: usize = Set::BITS as usize;

fn members(mut set: Set) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(index)
    })
}

/// A structure at the front.
#[derive(Clone, Copy)]
pub struct Piece {
    pub side: usize,
    pub kind: Kind,
    pub cell: Cell,
    health: f64,
    /// In resources; less than 0 for the enemy's.
    worth: f64,
    target: Option<usize>,
    /// What it can power, fire at or shield; and what can shield it.
    reaches: Set,
    shields: Set,
}

impl Piece {
    /// `target` is an index among the fight's pieces.
    pub fn new(side: usize, kind: Kind, cell: Cell, health: u32, worth: f64, target: Option<usize>) -> Piece {
        Piece { side, kind, cell, health: health.into(), worth, target, reaches: 0, shields: 0 }
    }
}

#[derive(Clone)]
pub struct Fight<'a> {
    rules: &'a Rules,
    /// The share of a shot that a shield takes.
    shield: f64,
    pieces: Vec<Piece>,
    standing: Set,
    /// Those whose power comes from behind the front.
    roots: Set,
    guns: Set,
}

impl<'a> Fight<'a> {
    pub fn new(rules: &'a Rules, is_late: bool) -> Fight<'a> {
        let shield = if is_late { rules.late.shield } else { 1.0 };
        Fight { rules, shield, pieces: Vec::new(), standing: 0, roots: 0, guns: 0 }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// A copy with one more piece, whose power comes from the others.
    pub fn with(&self, piece: Piece) -> Fight<'a> {
        let mut pieces = Vec::with_capacity(self.pieces.len() + 1);
        pieces.extend_from_slice(&self.pieces);
        let mut fight = Fight { pieces, ..*self };
        fight.add(piece, false);
        fight
    }

    pub fn add(&mut self, mut piece: Piece, is_root: bool) {
        let (index, rules) = (self.pieces.len(), self.rules);
        let reaches = |from: &Piece, to: &Piece| {
            from.cell.distance(to.cell) <= rules.of(from.kind).radius
                && (from.side != to.side) == (from.kind == Kind::Attack)
        };
        let shields = |from: &Piece, to: &Piece| {
            from.kind == Kind::Defence && to.kind != Kind::Defence && reaches(from, to)
        };
        for (at, other) in self.pieces.iter_mut().enumerate() {
            piece.reaches |= Set::from(reaches(&piece, other)) << at;
            piece.shields |= Set::from(shields(other, &piece)) << at;
            other.reaches |= Set::from(reaches(other, &piece)) << index;
            other.shields |= Set::from(shields(&piece, other)) << index;
        }
        self.standing |= 1 << index;
        self.roots |= Set::from(is_root) << index;
        self.guns |= Set::from(piece.kind == Kind::Attack) << index;
        self.pieces.push(piece);
    }

    fn powered(&self) -> Set {
        let (mut powered, mut fresh) = (0, self.roots & self.standing);
        while fresh != 0 {
            powered |= fresh;
            let feeders = members(fresh).map(|at| &self.pieces[at]).filter(|it| it.kind.gives_power());
            fresh = feeders.fold(0, |set, feeder| set | feeder.reaches) & self.standing & !powered;
        }
        powered
    }

    /// Keeps or chooses a gun's target, as the rules do.
    fn aim(&mut self, gun: usize) -> Option<usize> {
        let Piece { cell, target, reaches, .. } = self.pieces[gun];
        let remoteness =
            |&at: &usize| (self.pieces[at].cell.distance(cell), self.pieces[at].cell.straight(cell));
        let kept = target.filter(|&at| self.standing >> at & 1 == 1);
        self.pieces[gun].target = kept.or_else(|| members(reaches & self.standing).min_by_key(remoteness));
        self.pieces[gun].target
    }

    /// Returns the worth that is lost.
    fn hit(&mut self, at: usize, damage: f64) -> f64 {
        let piece = &mut self.pieces[at];
        let taken = damage.min(piece.health);
        piece.health -= taken;
        let fall = if taken > 0.0 && piece.health <= 0.0 { FALL } else { 0.0 };
        piece.worth * ((1.0 - FALL) * taken / f64::from(self.rules.of(piece.kind).health) + fall)
    }

    /// The enemy's losses less its own.
    pub fn play_out(mut self) -> f64 {
        let gun = self.rules.of(Kind::Attack);
        let shots = HORIZON * f64::from(gun.health) / f64::from(gun.amount.max(1));
        let volleys = shots.clamp(1.0, MOST_VOLLEYS).round();
        let damage = f64::from(gun.amount) * shots / volleys;
        let (mut powered, mut balance) = (self.powered(), 0.0);
        for volley in 0..volleys as u32 {
            let (weight, mut struck) = (1.0 - (1.0 - LAST_WEIGHT) * f64::from(volley) / volleys, 0);
            for gun in members(self.guns & powered) {
                let Some(target) = self.aim(gun) else {
                    self.guns &= !(1 << gun);
                    continue;
                };
                let shields = members(self.pieces[target].shields & powered);
                let shield = shields.max_by(|&a, &b| self.pieces[a].health.total_cmp(&self.pieces[b].health));
                let shielded = shield.map_or(0.0, |_| damage * self.shield);
                for (at, damage) in [(target, damage - shielded), (shield.unwrap_or(target), shielded)] {
                    balance -= weight * self.hit(at, damage);
                    struck |= 1 << at;
                }
            }
            let fallen = members(struck).filter(|&at| self.pieces[at].health <= 0.0);
            let standing = fallen.fold(self.standing, |set, at| set & !(1 << at));
            if standing != std::mem::replace(&mut self.standing, standing) {
                powered = self.powered();
            }
        }
        let dark = members(self.standing & !powered).map(|at| self.pieces[at].worth).sum::<f64>();
        balance - DARK * dark
    }
}
