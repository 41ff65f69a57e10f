//! When each side could next throw, and what it would throw by habit.

use std::hint::select_unpredictable;

use super::{Duel, State, Style};

/// Later than any turn, and small enough to be made a [`Chance`].
const NEVER: i32 = i32::MAX >> 3;

/// A moment at which a side could throw. It is packed so that one which comes sooner is less: by its turn, then by
/// whose move lands first, and then by its [`Throwing`].
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Chance(i32);

#[derive(Clone, Copy)]
enum Throwing {
    Cheap,
    /// The cheap move, once it could afford the dear one.
    Bait,
    Dear,
}

impl Chance {
    pub const BEFORE_ALL: Chance = Chance(0);
    pub const NONE: Chance = Chance(i32::MAX);

    #[inline(always)]
    fn new(turn: i32, lands_second: bool, throwing: Throwing) -> Chance {
        Chance(turn << 3 | i32::from(lands_second) << 2 | throwing as i32)
    }

    #[inline(always)]
    fn only_if(self, holds: bool) -> Chance {
        Chance(self.0 | (i32::from(!holds) * i32::MAX))
    }

    #[inline(always)]
    pub fn turn(self) -> i32 {
        self.0 >> 3
    }

    /// `first` is the side whose move lands first.
    #[inline(always)]
    pub fn side(self, first: usize) -> usize {
        (self.0 as usize >> 2 ^ first) & 1
    }

    /// 0 for the cheap move, and 1 for the dear one.
    #[inline(always)]
    pub fn blow(self) -> usize {
        usize::from(self.0 & 3 == Throwing::Dear as i32)
    }
}

/// The chances before the battle would end without a throw.
pub(super) struct Outlook {
    chances: [[Chance; 3]; 2],
    /// The fast moves before each side can afford each charged one.
    fasts: [[i32; 2]; 2],
    pub last_turn: i32,
}

impl Outlook {
    #[inline(always)]
    pub fn next_of(&self, side: usize, after: Chance) -> Chance {
        let [cheap, bait, dear] = self.chances[side];
        cheap.only_if(cheap > after).min(bait.only_if(bait > after)).min(dear.only_if(dear > after))
    }

    /// [`Chance::BEFORE_ALL`] if there is none, or if it is not wanted.
    #[inline(always)]
    pub fn last_of(&self, side: usize, before: Chance, is_wanted: bool) -> Chance {
        let earlier =
            |chance| select_unpredictable(is_wanted & (chance < before), chance, Chance::BEFORE_ALL);
        let [cheap, bait, dear] = self.chances[side];
        earlier(cheap).max(earlier(bait)).max(earlier(dear))
    }

    #[inline(always)]
    pub fn fasts_before(&self, side: usize, chance: Chance) -> i32 {
        self.fasts[side][usize::from(chance.0 & 3 != Throwing::Cheap as i32)]
    }
}

#[inline(always)]
fn div_up(amount: i32, each: i32) -> i32 {
    ((amount + each - 1) as u32 / each as u32) as i32
}

/// When one side can afford its cheap move and its dear one.
struct Readiness {
    fasts: [i32; 2],
    turns: [i32; 2],
    is_lethal: [bool; 2],
}

// The outcomes here are hard for a processor to guess, so conditions are joined by `&` and `|`, which do not branch.
impl Duel<'_> {
    /// The coming chances, and the one that each side would take by habit.
    #[inline(always)]
    pub(super) fn look_ahead(&self, state: &State) -> (Outlook, [Chance; 2]) {
        let ([first, second], kits) = (&state.corners, &self.kits);
        let wins_on = [
            div_up(second.hp, first.damage[2]) * kits[0].fast_turns,
            div_up(first.hp, second.damage[2]) * kits[1].fast_turns,
        ];
        let mut last_turn = wins_on[0].min(wins_on[1]);
        if state.clock + last_turn * self.physics.turn > self.physics.time_limit {
            last_turn = (self.physics.time_limit - state.clock) / self.physics.turn + 1;
        }
        let ready = [
            self.readiness(state, 0, last_turn.min(wins_on[1] - 1)),
            self.readiness(state, 1, last_turn.min(wins_on[0] - 1)),
        ];
        let (first, second) =
            (self.chances(state, 0, &ready, wins_on), self.chances(state, 1, &ready, wins_on));
        let outlook =
            Outlook { chances: [first.0, second.0], fasts: [ready[0].fasts, ready[1].fasts], last_turn };
        (outlook, [first.1, second.1])
    }

    #[inline(always)]
    fn readiness(&self, state: &State, side: usize, latest: i32) -> Readiness {
        let (kit, corner, foe) = (&self.kits[side], &state.corners[side], &state.corners[1 - side]);
        let mut ready = Readiness { fasts: [0; 2], turns: [NEVER; 2], is_lethal: [false; 2] };
        for blow in 0..2 {
            let short = (kit.costs[blow] - corner.energy).max(0);
            let fasts = div_up(short, kit.fast_energy.max(1));
            let turn = fasts * kit.fast_turns + 1;
            let is_in_time = kit.may_throw[blow] & ((short == 0) | (kit.fast_energy > 0)) & (turn <= latest);
            ready.fasts[blow] = fasts;
            ready.turns[blow] = select_unpredictable(is_in_time, turn, NEVER);
            ready.is_lethal[blow] =
                is_in_time & (foe.shields == 0) & (corner.damage[blow] + fasts * corner.damage[2] >= foe.hp);
        }
        ready
    }

    /// A side's chances, and its habit.
    #[inline(always)]
    fn chances(
        &self,
        state: &State,
        side: usize,
        ready: &[Readiness; 2],
        wins_on: [i32; 2],
    ) -> ([Chance; 3], Chance) {
        let (kit, own, foe, lands_second) =
            (&self.kits[side], &ready[side], &ready[1 - side], side != self.first);
        let [cheap_turn, dear_turn] = own.turns;
        let doomed_on = select_unpredictable(foe.is_lethal[0], foe.turns[0], foe.turns[1]);
        let is_doomed = foe.is_lethal[0] | foe.is_lethal[1];
        let doom = select_unpredictable(is_doomed, doomed_on - i32::from(lands_second), NEVER - 1);
        let (has_time, is_shielded) = (dear_turn <= doom, state.corners[1 - side].shields > 0);
        let prefers_dear = has_time & (kit.best == 1);
        let baits = is_shielded & prefers_dear & (kit.style == Style::Bait);
        let length = self.kits[1 - side].fast_turns;
        let needs_no_throw = (wins_on[side] < wins_on[1 - side].min(cheap_turn + length))
            & (wins_on[side] <= foe.turns[0])
            && wins_on[side] / length <= cheap_turn / length;

        let cheap = Chance::new(cheap_turn, lands_second, Throwing::Cheap);
        let dear = Chance::new(dear_turn, lands_second, Throwing::Dear);
        let bait = Chance::new(dear_turn, lands_second, Throwing::Bait);
        let bait = select_unpredictable(dear_turn == cheap_turn, cheap, bait);
        let unbaited = select_unpredictable(prefers_dear | has_time & own.is_lethal[1], dear, cheap);
        let habit =
            select_unpredictable(own.is_lethal[0], cheap, select_unpredictable(baits, bait, unbaited));
        let can_throw = cheap_turn != NEVER;
        let chances = [
            cheap.only_if(can_throw & (!(is_shielded & prefers_dear) | baits)),
            bait.only_if(baits),
            dear.only_if(dear_turn != NEVER),
        ];
        (chances, habit.only_if(can_throw & !needs_no_throw))
    }
}
