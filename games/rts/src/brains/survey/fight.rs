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
    radius: i32,
    health: f64,
    full_health: f64,
    /// In resources; less than 0 for the enemy's.
    worth: f64,
    /// An index among the fight's pieces.
    target: Option<u8>,
    /// What it can power, fire at or shield; and what can shield it.
    reaches: Set,
    shields: Set,
}

impl Piece {
    /// As it would be built.
    pub fn new(rules: &Rules, side: usize, kind: Kind, cell: Cell, worth: f64) -> Piece {
        let (radius, health) = (rules.of(kind).radius, rules.of(kind).health.into());
        Piece {
            side,
            kind,
            cell,
            radius,
            health,
            full_health: health,
            worth,
            target: None,
            reaches: 0,
            shields: 0,
        }
    }

    pub fn in_action(self, health: u32, target: Option<usize>) -> Piece {
        Piece { health: health.into(), target: target.map(|at| at as u8), ..self }
    }

    fn reaches(&self, other: &Piece, distance: i32) -> bool {
        distance <= self.radius && (self.side != other.side) == (self.kind == Kind::Attack)
    }

    fn would_shield(&self, other: &Piece) -> bool {
        self.kind == Kind::Defence && other.kind != Kind::Defence
    }
}

/// What one gun does in each volley, until something falls.
struct Shot {
    target: usize,
    /// Those that are powered.
    shields: Set,
}

#[derive(Clone)]
pub struct Fight {
    volleys: f64,
    /// Of one gun in one volley, and the part of that which a shield takes.
    damage: f64,
    shielded: f64,
    pieces: Vec<Piece>,
    standing: Set,
    /// Those whose power comes from behind the front.
    roots: Set,
    feeders: Set,
    /// Those that have something in range.
    guns: Set,
}

impl Fight {
    pub fn new(rules: &Rules, is_late: bool) -> Fight {
        let gun = rules.of(Kind::Attack);
        let shots = HORIZON * f64::from(gun.health) / f64::from(gun.amount.max(1));
        let volleys = shots.clamp(1.0, MOST_VOLLEYS).round();
        let damage = f64::from(gun.amount) * shots / volleys;
        let shielded = damage * if is_late { rules.late.shield } else { 1.0 };
        let pieces = Vec::with_capacity(MOST_PIECES);
        Fight { volleys, damage, shielded, pieces, standing: 0, roots: 0, feeders: 0, guns: 0 }
    }

    pub fn pieces(&self) -> &[Piece] {
        &self.pieces
    }

    /// A copy with more pieces, whose power comes from the others.
    pub fn with<const COUNT: usize>(&self, new: [Piece; COUNT]) -> Fight {
        let mut pieces = Vec::with_capacity(self.pieces.len() + COUNT);
        pieces.extend_from_slice(&self.pieces);
        let mut fight = Fight { pieces, ..*self };
        new.into_iter().for_each(|piece| fight.add(piece, false));
        fight
    }

    pub fn add(&mut self, mut piece: Piece, is_root: bool) {
        let this: Set = 1 << self.pieces.len();
        for (at, other) in self.pieces.iter_mut().enumerate() {
            let distance = piece.cell.distance(other.cell);
            if distance > piece.radius.max(other.radius) {
                continue;
            }
            let that: Set = 1 << at;
            if piece.reaches(other, distance) {
                piece.reaches |= that;
                other.shields |= if piece.would_shield(other) { this } else { 0 };
                self.guns |= if piece.kind == Kind::Attack { this } else { 0 };
            }
            if other.reaches(&piece, distance) {
                other.reaches |= this;
                piece.shields |= if other.would_shield(&piece) { that } else { 0 };
                self.guns |= if other.kind == Kind::Attack { that } else { 0 };
            }
        }
        self.standing |= this;
        self.roots |= if is_root { this } else { 0 };
        self.feeders |= if piece.kind.gives_power() { this } else { 0 };
        self.guns |= if piece.target.is_some() && piece.kind == Kind::Attack { this } else { 0 };
        self.pieces.push(piece);
    }

    fn powered(&self) -> Set {
        let (mut powered, mut fresh) = (0, self.roots & self.standing);
        while fresh != 0 {
            powered |= fresh;
            let reached = members(fresh & self.feeders).fold(0, |set, at| set | self.pieces[at].reaches);
            fresh = reached & self.standing & !powered;
        }
        powered
    }

    /// Keeps or chooses a gun's target, as the rules do.
    #[inline]
    fn aim(&mut self, gun: usize) -> Option<usize> {
        let Piece { cell, target, reaches, .. } = self.pieces[gun];
        let remoteness =
            |&at: &usize| (self.pieces[at].cell.distance(cell), self.pieces[at].cell.straight(cell));
        let kept = target.map(usize::from).filter(|&at| self.standing >> at & 1 == 1);
        let target = kept.or_else(|| members(reaches & self.standing).min_by_key(remoteness));
        self.pieces[gun].target = target.map(|at| at as u8);
        target
    }

    fn aim_all(&mut self, powered: Set, shots: &mut Vec<Shot>) {
        shots.clear();
        for gun in members(self.guns & powered) {
            match self.aim(gun) {
                Some(target) => shots.push(Shot { target, shields: self.pieces[target].shields & powered }),
                None => self.guns &= !(1 << gun),
            }
        }
    }

    /// Returns the worth that is lost.
    #[inline]
    fn hit(&mut self, at: usize, damage: f64, fallen: &mut Set) -> f64 {
        let piece = &mut self.pieces[at];
        if damage < piece.health {
            piece.health -= damage;
            return piece.worth * ((1.0 - FALL) * damage / piece.full_health);
        }
        let taken = std::mem::take(&mut piece.health);
        *fallen |= 1 << at;
        piece.worth * ((1.0 - FALL) * taken / piece.full_health + if taken > 0.0 { FALL } else { 0.0 })
    }

    /// The enemy's losses less its own.
    pub fn play_out(mut self) -> f64 {
        let (mut powered, mut balance) = (self.powered(), 0.0);
        let mut shots = Vec::with_capacity(self.guns.count_ones() as usize);
        self.aim_all(powered, &mut shots);
        for volley in 0..self.volleys as u32 {
            if shots.is_empty() {
                break;
            }
            let (weight, mut fallen) = (1.0 - (1.0 - LAST_WEIGHT) * f64::from(volley) / self.volleys, 0);
            for &Shot { target, shields } in &shots {
                let by_health =
                    |&a: &usize, &b: &usize| self.pieces[a].health.total_cmp(&self.pieces[b].health);
                let Some(shield) = members(shields).max_by(by_health) else {
                    balance -= weight * self.hit(target, self.damage, &mut fallen);
                    continue;
                };
                if self.shielded != self.damage {
                    balance -= weight * self.hit(target, self.damage - self.shielded, &mut fallen);
                }
                balance -= weight * self.hit(shield, self.shielded, &mut fallen);
            }
            if fallen != 0 {
                self.standing &= !fallen;
                powered = if fallen & self.feeders == 0 { powered & !fallen } else { self.powered() };
                self.aim_all(powered, &mut shots);
            }
        }
        let dark = members(self.standing & !powered).map(|at| self.pieces[at].worth).sum::<f64>();
        balance - DARK * dark
    }
}
