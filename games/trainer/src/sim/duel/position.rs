//! A duel turn by turn, as a series of questions that each have two answers.

use super::{Duel, State, Style, Throw};

#[derive(Clone, Copy)]
pub(super) struct Position {
    pub state: State,
    in_flight: [u8; 2],
    /// Whether each side throws on this turn, once it has said.
    throws: [Option<bool>; 2],
    /// Whose throw is landing, and the answers about it so far.
    thrower: Option<usize>,
    is_dear: Option<bool>,
    is_shielded: Option<bool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Question {
    Throw,
    DearMove,
    Shield,
}

pub(super) enum Next {
    Ask(usize, Question),
    /// With the first side's rating less the second's.
    Over(i32),
}

/// All that the rest of a duel depends on, when a side is asked whether to throw.
pub(super) type Key = ([i32; 3], u128);

impl Position {
    pub fn new(state: State) -> Position {
        Position {
            state,
            in_flight: [0; 2],
            throws: [None; 2],
            thrower: None,
            is_dear: None,
            is_shielded: None,
        }
    }

    pub fn hp(&self) -> [i32; 2] {
        [self.state.corners[0].hp.max(0), self.state.corners[1].hp.max(0)]
    }

    pub fn key(&self) -> Key {
        let packed = |side: usize| {
            let corner = &self.state.corners[side];
            let ([attack, defence], [cheap, dear]) = (corner.stages, corner.uses);
            let (energy, said) = (corner.energy as u8, self.throws[side].map_or(2, u8::from));
            let bytes = [
                energy,
                attack as u8,
                defence as u8,
                cheap,
                dear,
                corner.shields,
                self.in_flight[side],
                said,
            ];
            u128::from(u64::from_le_bytes(bytes))
        };
        let [first, second] = self.hp();
        ([first, second, self.state.clock], packed(0) << 64 | packed(1))
    }

    pub fn answered(mut self, side: usize, question: Question, answer: bool) -> Position {
        *match question {
            Question::Throw => &mut self.throws[side],
            Question::DearMove => &mut self.is_dear,
            Question::Shield => &mut self.is_shielded,
        } = Some(answer);
        self
    }
}

impl Duel<'_> {
    /// Plays on until a side has a choice.
    pub(super) fn advance(&self, position: &mut Position, note: &mut impl FnMut(Throw)) -> Next {
        loop {
            if let Some(side) = position.thrower {
                if let Some(next) = self.ask_about_throw(position, side) {
                    return next;
                }
                self.land_throw(position, side, note);
                continue;
            }
            if position.hp().contains(&0) || position.state.clock > self.physics.time_limit {
                return Next::Over(self.margin(position.hp()));
            }
            for side in [self.first, 1 - self.first] {
                let is_free = position.throws[side].is_none() && position.in_flight[side] == 0;
                if is_free && self.kits[side].style != Style::Farm && self.affords(position, side, 0) {
                    return Next::Ask(side, Question::Throw);
                }
            }
            self.play_turn(position);
        }
    }

    pub(super) fn margin(&self, hp: [i32; 2]) -> i32 {
        let [first, second] = self.ratings(hp);
        first - second
    }

    /// The answer that is usually right, which a search does well to try first.
    pub(super) fn usual_answer(&self, position: &Position, side: usize, question: Question) -> bool {
        let (corners, best) = (&position.state.corners, self.kits[side].best);
        let is_lethal = |blow: usize| corners[side].damage[blow] >= corners[1 - side].hp;
        match question {
            Question::Throw => is_lethal(0) || self.affords(position, side, best),
            Question::DearMove => {
                position.is_shielded != Some(true) && !is_lethal(0) && (best == 1 || is_lethal(1))
            }
            Question::Shield => true,
        }
    }

    fn affords(&self, position: &Position, side: usize, blow: usize) -> bool {
        self.kits[side].moves[blow].0.energy <= position.state.corners[side].energy
    }

    /// A side that baits outguesses the defender, so it picks its move after the shield. One that does not, before.
    fn ask_about_throw(&self, position: &Position, side: usize) -> Option<Next> {
        let has_choice =
            position.is_dear.is_none() && self.kits[side].has_two && self.affords(position, side, 1);
        let pick = has_choice.then_some(Next::Ask(side, Question::DearMove));
        let can_shield = position.is_shielded.is_none() && position.state.corners[1 - side].shields > 0;
        let shield = can_shield.then_some(Next::Ask(1 - side, Question::Shield));
        if self.kits[side].style == Style::Bait { shield.or(pick) } else { pick.or(shield) }
    }

    fn play_turn(&self, position: &mut Position) {
        position.state.turn += 1;
        for side in 0..2 {
            if position.throws[side] == Some(true) {
                continue;
            }
            if position.in_flight[side] == 0 {
                position.in_flight[side] = self.kits[side].fighter.fast.turns;
            }
            position.in_flight[side] -= 1;
            if position.in_flight[side] == 0 {
                self.land_fasts(&mut position.state, side, 1);
            }
        }
        let throws =
            |&side: &usize| position.throws[side] == Some(true) && position.state.corners[side].hp > 0;
        position.thrower = [self.first, 1 - self.first].into_iter().find(throws);
        if position.thrower.is_some() {
            position.state.clock += self.physics.charged;
        } else {
            position.state.clock += self.physics.turn;
            position.throws = [None; 2];
        }
    }

    fn land_throw(&self, position: &mut Position, side: usize, note: &mut impl FnMut(Throw)) {
        let (blow, foe) = (usize::from(position.is_dear.take() == Some(true)), 1 - side);
        let shielded = position.is_shielded.take() == Some(true);
        let effect = self.strike(&mut position.state, side, blow, shielded);
        let turn = position.state.turn as u32;
        note(Throw { turn, side, slot: self.kits[side].moves[blow].1, shielded, effect });

        let (is_standing, is_tie) = (position.state.corners[foe].hp > 0, self.is_tie());
        position.throws[side] = None;
        if position.throws[foe].take() == Some(true) {
            // In case this throw has fainted its user. If it lands, a later entry says how.
            note(Throw { turn, side: foe, slot: self.kits[foe].moves[0].1, shielded: false, effect: false });
            if is_standing || is_tie {
                position.state.clock += if is_tie && !shielded { 0 } else { self.physics.charged };
                position.thrower = Some(foe);
                return;
            }
        }
        if std::mem::take(&mut position.in_flight[foe]) > 0 && is_standing {
            self.land_fasts(&mut position.state, foe, 1);
        }
        position.thrower = None;
    }
}
