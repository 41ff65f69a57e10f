//! One battle, turn by turn. The game, the recorded battles and the opponent's searches all run this.

use std::cmp::Ordering;

use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::fighter::Side;
use super::figures::{MOST_ENERGY, Physics};
use crate::data::MoveId;

/// What a free side does with a turn.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub enum Order {
    Fast,
    Wait,
    /// Its first or second charged move.
    Charged(usize),
    /// To this place in the team.
    Switch(usize),
}

/// What the battle needs next.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Prompt {
    Turn,
    /// The charge of this side's move, and whether the other shields it.
    Charged {
        side: usize,
        slot: usize,
    },
    /// A replacement for each active fighter that has fainted.
    Replace,
    Over,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Deed {
    Began(MoveId),
    Landed { blow: MoveId, damage: i32, gained: i32, wasted: i32 },
    Threw { blow: MoveId, damage: i32, shielded: bool, effect: bool },
    Entered { by_choice: bool },
    Fainted { energy: i32 },
}

/// Something that a side's fighter did.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Event {
    pub side: usize,
    pub place: usize,
    pub deed: Deed,
}

/// Hears of each event, with the battle as it then stands.
pub trait Witness: FnMut(&Battle, Event) {}

impl<F: FnMut(&Battle, Event)> Witness for F {}

pub fn unwitnessed(_: &Battle, _: Event) {}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Battle {
    pub physics: Physics,
    pub sides: [Side; 2],
    /// The last turn begun, from 1.
    pub turn: u32,
    /// In milliseconds.
    pub clock: i32,
    pub prompt: Prompt,
    /// Whose charged move lands first when attacks are equal.
    pub first_on_ties: usize,
    /// The other side's charged move of this turn, still to land.
    second: Option<usize>,
    /// What this turn's charged moves add to the clock.
    spent: i32,
}

impl Battle {
    pub fn new(physics: Physics, sides: [Side; 2], first_on_ties: usize) -> Battle {
        Battle {
            physics,
            sides,
            turn: 0,
            clock: 0,
            prompt: Prompt::Turn,
            first_on_ties,
            second: None,
            spent: 0,
        }
    }

    /// The same moment with one side replaced, and with nothing kept of which charged move anyone chose.
    pub fn with_side(mut self, index: usize, side: Side) -> Battle {
        (self.sides[index], self.second) = (side, None);
        if let Prompt::Charged { slot, .. } = &mut self.prompt {
            *slot = 0;
        }
        self
    }

    /// Why a free side may not give an order.
    pub fn refusal(&self, side: usize, order: Order) -> Option<&'static str> {
        let side = &self.sides[side];
        match order {
            Order::Charged(slot) => match side.fighter().charged().get(slot) {
                None => Some("there is no such charged move"),
                Some(blow) => (blow.energy > side.fighter().energy).then_some("there is not enough energy"),
            },
            Order::Switch(_) if side.switch_clock > 0 => Some("the switch clock is still running"),
            Order::Switch(place) if side.reserves().all(|reserve| reserve != place) => {
                Some("that creature cannot come in")
            }
            _ => None,
        }
    }

    /// The orders must be legal. That of a side which is not free is ignored.
    pub fn play_turn(&mut self, mut orders: [Order; 2], witness: &mut impl Witness) {
        self.turn += 1;
        for (index, order) in orders.iter_mut().enumerate() {
            let side = &mut self.sides[index];
            if side.in_flight > 0 {
                *order = Order::Wait;
            } else if *order == Order::Fast {
                let fast = side.fighter().fast;
                side.in_flight = fast.turns;
                self.tell(index, Deed::Began(fast.id), witness);
            }
        }
        for side in 0..2 {
            match self.sides[side].in_flight {
                0 => {}
                1 => self.land_fast(side, witness),
                _ => self.sides[side].in_flight -= 1,
            }
        }
        let mut thrown = [None; 2];
        for (side, order) in orders.into_iter().enumerate() {
            match order {
                _ if !self.sides[side].fighter().is_standing() => {}
                Order::Switch(place) => {
                    self.sides[side].switch_clock = self.physics.switch_clock;
                    self.send_in(side, place, true, witness);
                }
                Order::Charged(slot) => thrown[side] = Some(slot),
                _ => {}
            }
        }
        let side = match thrown {
            [None, None] => return self.end_turn(self.physics.turn, witness),
            [Some(_), None] => 0,
            [None, Some(_)] => 1,
            _ => match self.sides[0].fighter().attack.total_cmp(&self.sides[1].fighter().attack) {
                Ordering::Greater => 0,
                Ordering::Less => 1,
                Ordering::Equal => self.first_on_ties,
            },
        };
        (self.second, self.spent) = (thrown[1 - side], self.physics.charged);
        self.prompt = Prompt::Charged { side, slot: thrown[side].unwrap_or_default() };
    }

    /// Answers [`Prompt::Charged`]. `effect` is the roll for the move's effect.
    pub fn land_charged(&mut self, charge: f64, shield: bool, effect: bool, witness: &mut impl Witness) {
        let Prompt::Charged { side, slot } = self.prompt else { return };
        let (physics, [first, second]) = (&self.physics, &mut self.sides);
        let (user, target) = if side == 0 { (first, second) } else { (second, first) };
        let shielded = shield && target.shields > 0;
        target.shields -= u8::from(shielded);
        let (attacker, defender) = (user.fighter_mut(), target.fighter_mut());
        let blow = attacker.charged()[slot];
        let advantage = physics.advantage(attacker, attacker.stages[0], defender, defender.stages[1]);
        let damage = if shielded {
            1
        } else {
            physics.damage_at(
                physics.force(&blow, attacker),
                advantage,
                physics.potency(&blow, defender),
                charge,
            )
        };
        attacker.energy -= blow.energy;
        defender.hp = (defender.hp - damage).max(0);
        if effect {
            attacker.stages = physics.staged(attacker.stages, blow.own_stages);
            defender.stages = physics.staged(defender.stages, blow.foe_stages);
        }
        let (is_tie, is_standing) = (attacker.attack == defender.attack, defender.is_standing());
        self.tell(side, Deed::Threw { blow: blow.id, damage, shielded, effect }, witness);

        if let Some(slot) = self.second.take().filter(|_| is_standing || is_tie) {
            self.spent += if is_tie && !shielded { 0 } else { self.physics.charged };
            self.prompt = Prompt::Charged { side: 1 - side, slot };
            return;
        }
        if self.sides[1 - side].in_flight > 0 && is_standing {
            self.land_fast(1 - side, witness);
        }
        self.end_turn(self.spent, witness);
    }

    /// Answers [`Prompt::Replace`] after a pause. A side that names no reserve gets its first.
    pub fn replace(&mut self, places: [Option<usize>; 2], pause: i32, witness: &mut impl Witness) {
        for (index, wanted) in places.into_iter().enumerate() {
            let side = &self.sides[index];
            let place = side.reserves().find(|&place| Some(place) == wanted).or(side.reserves().next());
            if let Some(place) = place.filter(|_| !side.fighter().is_standing()) {
                self.send_in(index, place, false, witness);
            }
        }
        self.turn += 1;
        self.end_turn(pause + self.physics.turn, witness);
    }

    /// The side with more HP left. A side that has none has lost, and two such draw.
    pub fn leader(&self) -> Option<usize> {
        match self.sides[0].hp().cmp(&self.sides[1].hp()) {
            Ordering::Greater => Some(0),
            Ordering::Less => Some(1),
            Ordering::Equal => None,
        }
    }

    #[inline]
    fn land_fast(&mut self, side: usize, witness: &mut impl Witness) {
        let attacker = self.sides[side].fighter();
        let (blow, gained) = (attacker.fast, attacker.fast.energy.min(MOST_ENERGY - attacker.energy));
        let damage = self.physics.damage(&blow, attacker, self.sides[1 - side].fighter());
        self.sides[side].in_flight = 0;
        self.sides[side].fighter_mut().energy += gained;
        let defender = self.sides[1 - side].fighter_mut();
        defender.hp = (defender.hp - damage).max(0);
        self.tell(
            side,
            Deed::Landed { blow: blow.id, damage, gained, wasted: blow.energy - gained },
            witness,
        );
    }

    fn send_in(&mut self, side: usize, place: usize, by_choice: bool, witness: &mut impl Witness) {
        self.sides[side].fighter_mut().stages = [0, 0];
        self.sides[side].active = place;
        self.tell(side, Deed::Entered { by_choice }, witness);
    }

    #[inline]
    fn end_turn(&mut self, elapsed: i32, witness: &mut impl Witness) {
        self.clock += elapsed;
        self.prompt = if self.clock > self.physics.time_limit { Prompt::Over } else { Prompt::Turn };
        for index in 0..2 {
            let side = &mut self.sides[index];
            side.switch_clock = (side.switch_clock - elapsed).max(0);
            if !side.fighter().is_standing() {
                let (energy, is_beaten) = (side.fighter().energy, side.hp() == 0);
                self.prompt =
                    if is_beaten || self.prompt == Prompt::Over { Prompt::Over } else { Prompt::Replace };
                self.sides.iter_mut().for_each(|side| side.in_flight = 0);
                self.tell(index, Deed::Fainted { energy }, witness);
            }
        }
    }

    #[inline]
    fn tell(&self, side: usize, deed: Deed, witness: &mut impl Witness) {
        witness(self, Event { side, place: self.sides[side].active, deed });
    }
}
