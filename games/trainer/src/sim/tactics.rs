//! The sums that a good player does in the middle of a fight.

use crate::data::Move;
use crate::rules::{Battle, Fighter, MOST_ENERGY, Physics, Side};

/// A trainer wins by fast moves alone when that costs less than this share of its full HP.
pub const CHEAP_FARM: f64 = 0.15;

/// The two fighters in play, from one side's point of view.
#[derive(Clone, Copy)]
pub struct Bout<'a> {
    pub battle: &'a Battle,
    pub side: usize,
    pub physics: &'a Physics,
    pub own: &'a Side,
    pub foe: &'a Side,
}

impl<'a> Bout<'a> {
    pub fn of(battle: &'a Battle, side: usize) -> Bout<'a> {
        Bout {
            battle,
            side,
            physics: &battle.physics,
            own: &battle.sides[side],
            foe: &battle.sides[1 - side],
        }
    }

    pub fn reversed(self) -> Bout<'a> {
        Bout { side: 1 - self.side, own: self.foe, foe: self.own, ..self }
    }

    pub fn damage(self, blow: &Move) -> i32 {
        self.physics.damage(blow, self.own.fighter(), self.foe.fighter())
    }

    /// Damage for each unit of energy, allowing for its effect.
    pub fn worth(self, blow: &Move) -> f64 {
        f64::from(self.damage(blow)) * blow.worth_of_effect() / f64::from(blow.energy)
    }

    /// The charged moves that it could throw now, with their slots.
    pub fn affordable(self) -> impl Iterator<Item = (usize, &'a Move)> {
        let fighter = self.own.fighter();
        fighter.charged().iter().enumerate().filter(|(_, blow)| blow.energy <= fighter.energy)
    }

    /// The most damage that it could throw now.
    pub fn hardest_damage(self) -> i32 {
        self.affordable().map(|(_, blow)| self.damage(blow)).max().unwrap_or(0)
    }

    /// Whether one more fast move would waste energy.
    pub fn overflows(self) -> bool {
        self.own.fighter().energy + self.own.fighter().fast.energy > MOST_ENERGY
    }

    /// How many of the foe's fast moves land in the coming turns.
    fn hits_within(self, turns: i32) -> i32 {
        let length = i32::from(self.foe.fighter().fast.turns);
        let first = if self.foe.in_flight > 0 { i32::from(self.foe.in_flight) } else { length };
        if turns < first { 0 } else { 1 + (turns - first) / length }
    }

    /// The most damage that a charged move of the foe's could do in the coming turns.
    fn threat_within(self, turns: i32) -> i32 {
        let foe = self.foe.fighter();
        if i32::from(self.foe.in_flight) >= turns {
            return 0;
        }
        let energy = foe.energy + self.hits_within(turns - 1) * foe.fast.energy;
        foe.charged()
            .iter()
            .filter(|blow| blow.energy <= energy)
            .map(|blow| self.reversed().damage(blow))
            .max()
            .unwrap_or(0)
    }

    /// Whether after one more fast move it would not live to throw.
    pub fn is_doomed(self) -> bool {
        let (own, foe) = (self.own.fighter(), self.foe.fighter());
        let turns = i32::from(own.fast.turns) + 1;
        let threat = if self.own.shields > 0 {
            0
        } else {
            self.threat_within(turns - i32::from(own.attack > foe.attack))
        };
        self.hits_within(turns) * self.reversed().damage(&foe.fast) + threat >= own.hp
    }

    /// What winning by fast moves alone would cost, as a share of its full HP; infinite if it would faint first.
    pub fn cost_of_farming(self) -> f64 {
        let (own, foe) = (self.own.fighter(), self.foe.fighter());
        let turns =
            (foe.hp + self.damage(&own.fast) - 1) / self.damage(&own.fast) * i32::from(own.fast.turns);
        let cost =
            self.hits_within(turns) * self.reversed().damage(&foe.fast) + self.threat_within(turns - 1);
        if cost >= own.hp { f64::INFINITY } else { f64::from(cost) / f64::from(own.full_hp) }
    }

    /// A charged move cuts the foe's fast move short, which gives it those turns for nothing. This is how many
    /// fewer it would get if the throw waited for one or two more fast moves.
    pub fn turns_saved_by_waiting(self) -> i32 {
        let (length, own_length) =
            (i32::from(self.foe.fighter().fast.turns), i32::from(self.own.fighter().fast.turns));
        let given = |fasts: i32| (i32::from(self.foe.in_flight) - 1 - fasts * own_length).rem_euclid(length);
        given(0) - given(1).min(given(2))
    }

    /// Whether the foe could throw before one more fast move is done.
    pub fn is_foe_about_to_throw(self) -> bool {
        self.threat_within(i32::from(self.own.fighter().fast.turns) + 1) > 0
    }

    /// The slot of the move that a sensible trainer would throw on this turn, if any.
    pub fn usual_throw(self) -> Option<usize> {
        let (cheap_slot, cheap) = self.affordable().min_by_key(|(_, blow)| blow.energy)?;
        let (hard_slot, hard) = self.affordable().max_by_key(|(_, blow)| self.damage(blow))?;
        let (own, foe) = (self.own.fighter(), self.foe.fighter());
        let knockout = match self.damage(cheap) >= foe.hp {
            true => Some(cheap_slot),
            false => (self.foe.shields == 0 && self.damage(hard) >= foe.hp).then_some(hard_slot),
        };
        if self.is_doomed() {
            return knockout.or(Some(hard_slot));
        }
        let charged = own.charged();
        let best = usize::from(charged.len() > 1 && self.worth(&charged[1]) > self.worth(&charged[0]));
        let slot = knockout.or((charged[best].energy <= own.energy).then_some(best))?;
        let has_next = self.foe.reserves().next().is_some();
        let is_pressed = self.overflows() || knockout.is_some() && self.is_foe_about_to_throw();
        let banks = knockout.is_some() && has_next && self.foe.shields == 0;
        let holds = !is_pressed && (banks || self.turns_saved_by_waiting() > 0)
            || has_next && self.cost_of_farming() < CHEAP_FARM;
        (!holds).then_some(slot)
    }

    /// The same for one that farms, and so throws only energy that it would otherwise lose.
    pub fn farmers_throw(self) -> Option<usize> {
        self.affordable().next()?;
        if self.overflows() || self.is_doomed() { self.usual_throw() } else { None }
    }
}

/// How many times longer a fighter would outlast a foe than the foe would outlast it. A quick stand-in for a duel.
pub fn edge(physics: &Physics, fighter: &Fighter, foe: &Fighter) -> f64 {
    let turns_to_win = |attacker: &Fighter, defender: &Fighter| {
        let each_energy = attacker
            .charged()
            .iter()
            .map(|blow| f64::from(physics.damage(blow, attacker, defender)) / f64::from(blow.energy))
            .fold(0.0, f64::max);
        let each_fast = f64::from(physics.damage(&attacker.fast, attacker, defender))
            + each_energy * f64::from(attacker.fast.energy);
        (f64::from(defender.hp) - 0.6 * each_energy * f64::from(attacker.energy)).max(8.0)
            * f64::from(attacker.fast.turns)
            / each_fast
    };
    turns_to_win(foe, fighter) / turns_to_win(fighter, foe)
}
