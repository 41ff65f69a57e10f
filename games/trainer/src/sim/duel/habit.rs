//! When each side could next throw, and what it would throw by habit.

use super::{Duel, State, Style};

const NEVER: i32 = i32::MAX;

/// A moment at which a side could throw, after this many fast moves.
#[derive(Clone, Copy, Default)]
pub(super) struct Chance {
    pub turn: i32,
    pub fasts: i32,
    pub side: u8,
    pub blow: u8,
}

/// The chances before the battle would end without a throw, in the order that they come.
pub(super) struct Outlook {
    pub chances: [Chance; 6],
    pub count: usize,
    pub last_turn: i32,
}

impl Outlook {
    fn add(&mut self, chance: Chance, first: usize) {
        let order = |chance: &Chance| chance.turn * 2 + i32::from(usize::from(chance.side) != first);
        let mut place = self.count;
        while place > 0 && order(&self.chances[place - 1]) > order(&chance) {
            self.chances[place] = self.chances[place - 1];
            place -= 1;
        }
        self.chances[place] = chance;
        self.count += 1;
    }

    pub fn next_of(&self, side: usize, after: usize) -> usize {
        (after + 1..self.count)
            .find(|&place| usize::from(self.chances[place].side) == side)
            .unwrap_or(usize::MAX)
    }
}

#[inline]
fn div_up(amount: i32, each: i32) -> i32 {
    ((amount + each - 1) as u32 / each as u32) as i32
}

impl Duel<'_> {
    /// The coming chances, and the place among them of the one that each side would take by habit.
    pub(super) fn look_ahead(&self, state: &State) -> (Outlook, [usize; 2]) {
        let corners = &state.corners;
        let wins_on = [0, 1].map(|side| {
            div_up(corners[1 - side].hp, corners[side].damage[2])
                * i32::from(self.kits[side].fighter.fast.turns)
        });
        let mut last_turn = wins_on[0].min(wins_on[1]);
        if state.clock + last_turn * self.physics.turn > self.physics.time_limit {
            last_turn = (self.physics.time_limit - state.clock) / self.physics.turn + 1;
        }
        let mut ready = [[Chance { turn: NEVER, ..Chance::default() }; 2]; 2];
        let mut lethal = [[false; 2]; 2];
        for side in 0..2 {
            let (kit, corner, foe) = (&self.kits[side], &corners[side], &corners[1 - side]);
            let fast = &kit.fighter.fast;
            for blow in 0..if kit.style == Style::Farm { 0 } else { 1 + usize::from(kit.has_two) } {
                let fasts = match kit.moves[blow].0.energy - corner.energy {
                    ..=0 => 0,
                    _ if fast.energy == 0 => break,
                    short => div_up(short, fast.energy),
                };
                let turn = fasts * i32::from(fast.turns) + 1;
                if turn <= last_turn && turn < wins_on[1 - side] {
                    ready[side][blow] = Chance { turn, fasts, side: side as u8, blow: blow as u8 };
                    lethal[side][blow] =
                        foe.shields == 0 && corner.damage[blow] + fasts * corner.damage[2] >= foe.hp;
                }
            }
        }

        let mut outlook = Outlook { chances: [Chance::default(); 6], count: 0, last_turn };
        let mut habits = [Chance { turn: NEVER, ..Chance::default() }; 2];
        for side in 0..2 {
            let (kit, [cheap, dear]) = (&self.kits[side], ready[side]);
            if cheap.turn == NEVER {
                continue;
            }
            let doom = (0..2)
                .find(|&blow| lethal[1 - side][blow])
                .map_or(NEVER - 1, |blow| ready[1 - side][blow].turn - i32::from(side != self.first));
            let (has_time, is_shielded) = (dear.turn <= doom, corners[1 - side].shields > 0);
            let prefers_dear = has_time && kit.best == 1;
            let bait = Chance { blow: 0, ..dear };
            let baits = is_shielded && prefers_dear && kit.style == Style::Bait;
            let length = i32::from(self.kits[1 - side].fighter.fast.turns);
            let needs_no_throw = wins_on[side] < wins_on[1 - side].min(cheap.turn + length)
                && wins_on[side] <= ready[1 - side][0].turn
                && wins_on[side] / length <= cheap.turn / length;
            habits[side] = match () {
                _ if needs_no_throw => habits[side],
                _ if lethal[side][0] => cheap,
                _ if baits => bait,
                _ if prefers_dear || has_time && lethal[side][1] => dear,
                _ => cheap,
            };
            if !(is_shielded && prefers_dear) || baits {
                outlook.add(cheap, self.first);
            }
            if baits && bait.turn != cheap.turn {
                outlook.add(bait, self.first);
            }
            if dear.turn != NEVER {
                outlook.add(dear, self.first);
            }
        }
        let place_of = |habit: Chance| {
            let is_it = |chance: &Chance| {
                (chance.turn, chance.side, chance.blow) == (habit.turn, habit.side, habit.blow)
            };
            outlook.chances[..outlook.count].iter().position(is_it).unwrap_or(usize::MAX)
        };
        let habits = habits.map(place_of);
        (outlook, habits)
    }
}
