//! The best play of both sides, by minimax over every throw, move and shield. Nothing is left to habit, so a side
//! with one more option can always do what it did without it.

use std::collections::HashMap;

use super::position::{Key, Next, Position, Question};
use super::{Contender, Duel, Throw};
use crate::rules::Physics;

/// A duel that needs more positions than this is given up. They take about 200 MB.
const MOST_POSITIONS: usize = 3_000_000;
/// So is one that lasts more turns than this, since each takes room on the stack. The usual clock allows 481.
const MOST_TURNS: i32 = 600;
const WIDEST_MARGIN: i32 = 1000;

/// What is known of a position's margin, and the answer that last settled it.
#[derive(Clone, Copy)]
struct Known {
    least: i16,
    most: i16,
    answer: bool,
}

struct Solver<'a> {
    duel: Duel<'a>,
    known: HashMap<Key, Known>,
}

/// The charged moves of a duel at best play, as [`super::line`] gives them, and the ratings that they lead to.
/// `None` if it is too long to solve.
pub fn best_play(physics: &Physics, contenders: [Contender<'_>; 2]) -> Option<(Vec<Throw>, [i32; 2])> {
    let [first, second] = super::ratings(physics, contenders);
    let mut solver = Solver { duel: Duel::new(physics, contenders), known: HashMap::new() };
    let mut position = Position::new(solver.duel.start(contenders));
    let margin = solver.margin(position, first - second)?;

    let mut line = Vec::new();
    while let Next::Ask(side, question) = solver.duel.advance(&mut position, &mut |throw| line.push(throw)) {
        let usual = solver.duel.usual_answer(&position, side, question);
        let target = margin + side as i32;
        let is_best =
            (solver.bound(position.answered(side, question, usual), target)? >= target) == (side == 0);
        position = position.answered(side, question, usual == is_best);
    }
    Some((line, solver.duel.ratings(position.hp())))
}

impl Solver<'_> {
    /// Closes in on the margin from a guess, by asking only whether it reaches a target (MTD(f)).
    fn margin(&mut self, position: Position, mut guess: i32) -> Option<i32> {
        let (mut least, mut most) = (-WIDEST_MARGIN, WIDEST_MARGIN);
        while least < most {
            let target = guess.max(least + 1);
            guess = self.bound(position, target)?;
            if guess >= target { least = guess } else { most = guess }
        }
        Some(least)
    }

    /// If the margin reaches the target, a least value of it that does too; otherwise a greatest value below it.
    fn bound(&mut self, mut position: Position, target: i32) -> Option<i32> {
        let (side, question) = match self.duel.advance(&mut position, &mut |_| {}) {
            Next::Ask(..) if position.state.turn > MOST_TURNS => return None,
            Next::Ask(side, question) => (side, question),
            Next::Over(margin) => return Some(margin),
        };
        let key = (question == Question::Throw).then(|| position.key());
        let mut known = key.and_then(|key| self.known.get(&key).copied()).unwrap_or_else(|| {
            // Nobody heals.
            let [first, second] = position.hp();
            Known {
                least: self.duel.margin([0, second]) as i16,
                most: self.duel.margin([first, 0]) as i16,
                answer: self.duel.usual_answer(&position, side, question),
            }
        });
        if i32::from(known.least) >= target {
            return Some(known.least.into());
        }
        if i32::from(known.most) < target {
            return Some(known.most.into());
        }

        let mut bound = self.bound(position.answered(side, question, known.answer), target)?;
        if (bound >= target) != (side == 0) {
            let other = self.bound(position.answered(side, question, !known.answer), target)?;
            if (other >= target) == (side == 0) {
                known.answer = !known.answer;
            }
            bound = if side == 0 { bound.max(other) } else { bound.min(other) };
        }
        *(if bound >= target { &mut known.least } else { &mut known.most }) = bound as i16;
        self.known.extend(key.map(|key| (key, known)));
        (self.known.len() <= MOST_POSITIONS).then_some(bound)
    }
}
