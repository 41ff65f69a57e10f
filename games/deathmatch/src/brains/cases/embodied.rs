//! All that the case-based bot needs of a body, so that it can play in another game's.

use cunning_expr::{Call, Expr, Frame, Value};

use crate::brains::words::{Situation, WORDS};
use crate::rules::Score;

pub trait Embodied {
    fn value(&self, expression: &Expr, frame: &mut impl Frame) -> Value;
    fn run(&mut self, call: &Call, frame: &mut impl Frame);
    fn forget_order(&mut self);
    fn tally(&self) -> Tally;
}

/// How it stands, for judging a behaviour.
#[derive(Clone, Copy, Default)]
pub struct Tally {
    pub tick: u32,
    pub is_alive: bool,
    pub score: Score,
    pub health: f32,
    /// That it has dealt in the match.
    pub damage: f32,
}

impl Embodied for Situation<'_> {
    fn value(&self, expression: &Expr, frame: &mut impl Frame) -> Value {
        expression.value(frame, &WORDS, self)
    }

    fn run(&mut self, call: &Call, frame: &mut impl Frame) {
        call.run(frame, &WORDS, self);
    }

    fn forget_order(&mut self) {
        self.body.order = Default::default();
    }

    fn tally(&self) -> Tally {
        let Situation { view, body, .. } = self;
        let (tick, score) = (view.tick, view.scores[view.seat]);
        Tally {
            tick,
            is_alive: view.me.is_alive(),
            score,
            health: view.me.health,
            damage: body.recollection.damage,
        }
    }
}
