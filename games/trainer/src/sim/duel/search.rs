//! Alpha-beta over the throws and shields of a duel.

use super::habit::{Chance, Outlook};
use super::{Duel, Ending, MOST_ENDINGS, State, Throw};

impl Duel<'_> {
    pub(super) fn search(&mut self, state: &State, alpha: i32, beta: i32) -> Ending {
        if state.corners[0].hp <= 0 || state.corners[1].hp <= 0 || state.clock > self.physics.time_limit {
            return self.end([state.corners[0].hp, state.corners[1].hp]);
        }
        let (outlook, habits) = self.look_ahead(state);
        self.walk(*state, &outlook, habits, 0, alpha, beta)
    }

    /// Lets the owner of each chance in turn take it or pass.
    fn walk(
        &mut self,
        mut state: State,
        outlook: &Outlook,
        mut habits: [usize; 2],
        mut place: usize,
        mut alpha: i32,
        mut beta: i32,
    ) -> Ending {
        let is_idle = |place: usize| {
            let side = usize::from(outlook.chances[place].side);
            habits[side] != place && state.corners[side].departures == 0
        };
        while place < outlook.count && is_idle(place) {
            place += 1;
        }
        if place == outlook.count {
            let left = |side: usize| {
                state.corners[side].hp
                    - outlook.last_turn / i32::from(self.kits[1 - side].fighter.fast.turns)
                        * state.corners[1 - side].damage[2]
            };
            return self.end([left(0), left(1)]);
        }
        let side = usize::from(outlook.chances[place].side);
        let is_habit = habits[side] == place;
        let usual = match is_habit {
            true => self.throw(state, outlook, habits, place, alpha, beta),
            false => self.walk(state, outlook, habits, place + 1, alpha, beta),
        };
        if state.corners[side].departures == 0
            || self.endings > MOST_ENDINGS
            || narrow(side, usual, &mut alpha, &mut beta)
        {
            return usual;
        }
        state.corners[side].departures -= 1;
        let other = if is_habit {
            habits[side] = outlook.next_of(side, place);
            self.walk(state, outlook, habits, place + 1, alpha, beta)
        } else {
            self.throw(state, outlook, habits, place, alpha, beta)
        };
        better(side, usual, other)
    }

    /// Plays the fast moves up to a chance, and then its throw.
    fn throw(
        &mut self,
        mut state: State,
        outlook: &Outlook,
        habits: [usize; 2],
        place: usize,
        alpha: i32,
        beta: i32,
    ) -> Ending {
        let Chance { turn, fasts, side, blow } = outlook.chances[place];
        let (side, foe) = (usize::from(side), usize::from(1 - side));
        let reply =
            outlook.chances.get(habits[foe]).filter(|reply| habits[foe] > place && reply.turn == turn);
        let length = i32::from(self.kits[foe].fighter.fast.turns);
        let foe_fasts = reply.map_or(turn / length, |reply| reply.fasts);
        self.land_fasts(&mut state, side, fasts);
        self.land_fasts(&mut state, foe, foe_fasts);
        state.clock += (turn - 1) * self.physics.turn + self.physics.charged;
        state.turn += turn;
        let sequel = reply
            .map_or(if foe_fasts * length < turn { Sequel::Fast } else { Sequel::Nothing }, |reply| {
                Sequel::Charged(usize::from(reply.blow))
            });
        self.defend(state, side, usize::from(blow), sequel, alpha, beta)
    }

    /// The defender shields by habit. It is not told the move, so it can only choose to take one when nothing
    /// worse could be coming.
    fn defend(
        &mut self,
        mut state: State,
        side: usize,
        blow: usize,
        sequel: Sequel,
        mut alpha: i32,
        mut beta: i32,
    ) -> Ending {
        let (user, target) = (state.corners[side], state.corners[1 - side]);
        let usual = self.land(state, (side, blow, target.shields > 0), sequel, alpha, beta);
        let could_be_worse = user.damage[1 - blow] > user.damage[blow]
            && user.energy >= self.kits[side].moves[1 - blow].0.energy;
        if target.shields == 0
            || target.departures == 0
            || could_be_worse
            || user.damage[blow] >= target.hp
            || narrow(1 - side, usual, &mut alpha, &mut beta)
        {
            return usual;
        }
        state.corners[1 - side].departures -= 1;
        better(1 - side, usual, self.land(state, (side, blow, false), sequel, alpha, beta))
    }

    fn land(
        &mut self,
        mut state: State,
        (side, blow, shielded): (usize, usize, bool),
        sequel: Sequel,
        alpha: i32,
        beta: i32,
    ) -> Ending {
        let (slot, foe) = (self.kits[side].moves[blow].1, 1 - side);
        let effect = self.strike(&mut state, side, blow, shielded);
        if let Some((line, _)) = &mut self.record {
            let throw = Throw { turn: state.turn as u32, side, slot, shielded, effect };
            line.push(throw);
            if let Sequel::Charged(reply) = sequel {
                // In case this one faints its user. If it lands, a later entry says how.
                line.push(Throw {
                    side: foe,
                    slot: self.kits[foe].moves[reply].1,
                    shielded: false,
                    effect: false,
                    ..throw
                });
            }
        }
        let (is_standing, is_tie) = (state.corners[foe].hp > 0, self.is_tie());
        let ending = match sequel {
            Sequel::Charged(reply) if is_standing || is_tie => {
                state.clock += if is_tie && !shielded { 0 } else { self.physics.charged };
                self.defend(state, foe, reply, Sequel::Nothing, alpha, beta)
            }
            _ => {
                self.land_fasts(&mut state, foe, i32::from(is_standing && matches!(sequel, Sequel::Fast)));
                self.search(&state, alpha, beta)
            }
        };
        if let Some((line, _)) = &mut self.record {
            line.truncate(line.len() - 1 - usize::from(matches!(sequel, Sequel::Charged(_))));
        }
        ending
    }

    fn end(&mut self, hp: [i32; 2]) -> Ending {
        self.endings += 1;
        let hp = hp.map(|hp| hp.max(0));
        let mut ending = Ending {
            lead: hp[0] * self.kits[1].fighter.full_hp - hp[1] * self.kits[0].fighter.full_hp,
            hp,
            line: 0,
        };
        if let Some((line, lines)) = &mut self.record {
            ending.line = lines.len() as u32;
            lines.push(line.clone());
        }
        ending
    }
}

/// What the defender has under way when a charged move lands.
#[derive(Clone, Copy)]
enum Sequel {
    Nothing,
    Fast,
    Charged(usize),
}

/// Narrows the window by what a side has in hand. True if nothing else that it might do can matter.
#[inline]
fn narrow(side: usize, ending: Ending, alpha: &mut i32, beta: &mut i32) -> bool {
    if side == 0 {
        *alpha = ending.lead.max(*alpha)
    } else {
        *beta = ending.lead.min(*beta)
    }
    alpha >= beta
}

#[inline]
fn better(side: usize, usual: Ending, other: Ending) -> Ending {
    if if side == 0 { other.lead > usual.lead } else { other.lead < usual.lead } { other } else { usual }
}
