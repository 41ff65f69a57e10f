//! Alpha-beta over the throws and shields of a duel.

use std::hint::select_unpredictable;

use super::habit::{Chance, Outlook};
use super::{Duel, Ending, MOST_ENDINGS, State, Throw};

/// Alpha and beta: the leads that the first side and the second already have in hand.
#[derive(Clone, Copy)]
pub(super) struct Window(pub i32, pub i32);

/// How often each side may yet depart from habit.
type Departures = [u8; 2];

/// A point between two throws, from which the coming chances are taken or passed.
struct Lull<'s> {
    state: &'s State,
    outlook: Outlook,
}

// `SIDE` is whoever throws. As a constant, it lets a state stay in registers.
impl Duel<'_> {
    #[inline(always)]
    pub(super) fn search(&mut self, state: &State, departures: Departures, window: Window) -> Ending {
        if state.corners[0].hp <= 0 || state.corners[1].hp <= 0 || state.clock > self.physics.time_limit {
            return self.end([state.corners[0].hp, state.corners[1].hp]);
        }
        self.walk(state, departures, window)
    }

    fn walk(&mut self, state: &State, departures: Departures, window: Window) -> Ending {
        let (outlook, habits) = self.look_ahead(state);
        self.walk_on(&Lull { state, outlook }, habits, Chance::BEFORE_ALL, departures, window)
    }

    /// Follows habit to the next throw. Then, from that chance back to the first, each owner tries the opposite.
    #[inline(always)]
    fn walk_on(
        &mut self,
        lull: &Lull<'_>,
        habits: [Chance; 2],
        after: Chance,
        departures: Departures,
        window: Window,
    ) -> Ending {
        let (Lull { state, outlook }, mut chance) = (lull, habits[0].min(habits[1]));
        let mut best = if chance == Chance::NONE {
            let left = |side: usize| {
                let fasts = outlook.last_turn / self.kits[1 - side].fast_turns;
                state.corners[side].hp - fasts * state.corners[1 - side].damage[2]
            };
            self.end([left(0), left(1)])
        } else {
            self.throw_by(usize::from(chance == habits[1]), lull, habits, chance, departures, window)
        };
        if departures == [0; 2] {
            return best;
        }
        let mut is_habit = chance != Chance::NONE;
        loop {
            if !is_habit {
                let earlier = |side: usize| outlook.last_of(side, chance, departures[side] > 0);
                chance = earlier(0).max(earlier(1));
            }
            if chance <= after || self.endings > MOST_ENDINGS {
                return best;
            }
            let (side, mut fewer, mut narrowed) = (chance.side(self.first), departures, window);
            if departures[side] > 0 && !narrowed.closes(side, best) {
                fewer[side] -= 1;
                let other = if is_habit {
                    let mut habits = habits;
                    habits[side] = outlook.next_of(side, chance);
                    self.pass(lull, habits, chance, fewer, narrowed)
                } else {
                    self.throw_by(side, lull, habits, chance, fewer, narrowed)
                };
                best = better(side, best, other);
            }
            is_habit = false;
        }
    }

    /// Lets a chance go by that habit would have taken.
    #[inline(never)]
    fn pass(
        &mut self,
        lull: &Lull<'_>,
        habits: [Chance; 2],
        passed: Chance,
        departures: Departures,
        window: Window,
    ) -> Ending {
        self.walk_on(lull, habits, passed, departures, window)
    }

    #[inline(always)]
    fn throw_by(
        &mut self,
        side: usize,
        lull: &Lull<'_>,
        habits: [Chance; 2],
        chance: Chance,
        departures: Departures,
        window: Window,
    ) -> Ending {
        match side {
            0 => self.throw::<0>(lull, chance, habits[1], departures, window),
            _ => self.throw::<1>(lull, chance, habits[0], departures, window),
        }
    }

    /// Plays the fast moves up to a chance, and then its throw. `reply` is the foe's habit.
    fn throw<const SIDE: usize>(
        &mut self,
        Lull { state, outlook }: &Lull<'_>,
        chance: Chance,
        reply: Chance,
        departures: Departures,
        window: Window,
    ) -> Ending {
        let (mut state, turn, foe) = (**state, chance.turn(), 1 - SIDE);
        let length = self.kits[foe].fast_turns;
        let (foe_fasts, sequel) = if reply.turn() == turn {
            (outlook.fasts_before(foe, reply), Sequel::Charged(reply.blow() as u8))
        } else {
            let (fasts, rest) = (turn as u32 / length as u32, turn as u32 % length as u32);
            (fasts as i32, Sequel::Fasts(u8::from(rest > 0)))
        };
        self.land_fasts(&mut state, SIDE, outlook.fasts_before(SIDE, chance));
        self.land_fasts(&mut state, foe, foe_fasts);
        state.clock += (turn - 1) * self.physics.turn + self.physics.charged;
        state.turn += turn;
        self.defend::<SIDE>(state, chance.blow(), sequel, departures, window)
    }

    /// The defender shields by habit. It is not told the move, so it can only choose to take one when nothing
    /// worse could be coming.
    #[inline(always)]
    fn defend<const SIDE: usize>(
        &mut self,
        state: State,
        blow: usize,
        sequel: Sequel,
        mut departures: Departures,
        mut window: Window,
    ) -> Ending {
        let ([user, target], foe) = ([state.corners[SIDE], state.corners[1 - SIDE]], 1 - SIDE);
        let (damage, other_damage) = (user.dealt_by(blow), user.dealt_by(1 - blow));
        let could_be_worse = (other_damage > damage) & (user.energy >= self.kits[SIDE].costs[1 - blow]);
        let has_a_choice =
            (target.shields > 0) & (departures[foe] > 0) & !could_be_worse & (damage < target.hp);
        let usual = self.land::<SIDE>(state, blow, target.shields > 0, sequel, departures, window);
        if !has_a_choice || window.closes(foe, usual) {
            return usual;
        }
        departures[foe] -= 1;
        better(foe, usual, self.land::<SIDE>(state, blow, false, sequel, departures, window))
    }

    #[inline(always)]
    fn land<const SIDE: usize>(
        &mut self,
        mut state: State,
        blow: usize,
        shielded: bool,
        sequel: Sequel,
        departures: Departures,
        window: Window,
    ) -> Ending {
        let (effect, foe) = (self.strike(&mut state, SIDE, blow, shielded), 1 - SIDE);
        if self.record.is_some() {
            let slot = self.kits[SIDE].moves[blow].1;
            self.note(Throw { turn: state.turn as u32, side: SIDE, slot, shielded, effect }, sequel);
        }
        let is_standing = state.corners[foe].hp > 0;
        let ending = match sequel {
            Sequel::Charged(reply) if is_standing || self.is_tie() => {
                state.clock += if self.is_tie() && !shielded { 0 } else { self.physics.charged };
                self.reply(foe, state, reply.into(), departures, window)
            }
            _ => {
                let fasts = if let Sequel::Fasts(count) = sequel { count & u8::from(is_standing) } else { 0 };
                self.land_fasts(&mut state, foe, fasts.into());
                self.search(&{ state }, departures, window)
            }
        };
        if let Some((line, _)) = &mut self.record {
            line.truncate(line.len() - 1 - usize::from(matches!(sequel, Sequel::Charged(_))));
        }
        ending
    }

    /// The second of two throws on one turn.
    #[inline(never)]
    fn reply(
        &mut self,
        side: usize,
        state: State,
        blow: usize,
        departures: Departures,
        window: Window,
    ) -> Ending {
        match side {
            0 => self.defend::<0>(state, blow, Sequel::Fasts(0), departures, window),
            _ => self.defend::<1>(state, blow, Sequel::Fasts(0), departures, window),
        }
    }

    #[cold]
    fn note(&mut self, throw: Throw, sequel: Sequel) {
        let Some((line, _)) = &mut self.record else { return };
        line.push(throw);
        if let Sequel::Charged(reply) = sequel {
            // In case this one faints its user. If it lands, a later entry says how.
            let (side, shielded, effect) = (1 - throw.side, false, false);
            line.push(Throw {
                side,
                slot: self.kits[side].moves[usize::from(reply)].1,
                shielded,
                effect,
                ..throw
            });
        }
    }

    /// Keeps the line so far, and returns its number.
    #[cold]
    fn keep_line(&mut self) -> u32 {
        let Some((line, lines)) = &mut self.record else { return 0 };
        lines.push(line.clone());
        lines.len() as u32 - 1
    }

    #[inline(always)]
    fn end(&mut self, hp: [i32; 2]) -> Ending {
        self.endings += 1;
        let hp = [hp[0].max(0), hp[1].max(0)];
        let lead = hp[0] * self.kits[1].fighter.full_hp - hp[1] * self.kits[0].fighter.full_hp;
        Ending { lead, hp, line: if self.record.is_some() { self.keep_line() } else { 0 } }
    }
}

/// What the defender has under way when a charged move lands.
#[derive(Clone, Copy)]
enum Sequel {
    /// One or none.
    Fasts(u8),
    Charged(u8),
}

impl Window {
    /// Narrows it by what a side has in hand. True if nothing else that the side might do can matter.
    #[inline(always)]
    fn closes(&mut self, side: usize, ending: Ending) -> bool {
        self.0 = select_unpredictable(side == 0, ending.lead.max(self.0), self.0);
        self.1 = select_unpredictable(side == 1, ending.lead.min(self.1), self.1);
        self.0 >= self.1
    }
}

#[inline]
fn better(side: usize, usual: Ending, other: Ending) -> Ending {
    if if side == 0 { other.lead > usual.lead } else { other.lead < usual.lead } { other } else { usual }
}
