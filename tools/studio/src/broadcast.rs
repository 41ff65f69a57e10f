//! A match that the command plays, whatever the pages do. Each page follows it by playing a copy with the same inputs.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

use cunning_core::games::{GameDescriptor, Match, Seat, Setup};
use cunning_core::{Problem, Ticks};
use serde_json::Value;

/// While the match has not begun, a person's older actions are dropped.
const MOST_WAITING: usize = 6;

/// What the command and the pages share of a match.
pub struct Broadcast {
    pub(crate) game: GameDescriptor,
    pub(crate) setup: Setup,
    /// The seat that a page's controls play.
    pub(crate) person: Option<Seat>,
    /// For each tick so far, what was submitted before it. As JSON text, a long match takes a tenth of the memory.
    inputs: Mutex<Vec<Vec<(Seat, String)>>>,
    waiting: Mutex<VecDeque<Value>>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Broadcast {
    /// `playing` has not yet been stepped.
    pub fn new(game: GameDescriptor, playing: &Match, person: Option<Seat>) -> Broadcast {
        let (inputs, waiting) = Default::default();
        Broadcast { game, setup: playing.setup().clone(), person, inputs, waiting }
    }

    /// What the person has done since the last call.
    pub fn take_actions(&self) -> Vec<(Seat, Value)> {
        lock(&self.waiting).drain(..).filter_map(|action| Some((self.person?, action))).collect()
    }

    /// Call it once for each step, with all that the match accepted before that step.
    pub fn publish(&self, inputs: &[(Seat, Value)]) {
        lock(&self.inputs).push(inputs.iter().map(|(seat, action)| (*seat, action.to_string())).collect());
    }

    pub(crate) fn act(&self, action: Value) {
        let mut waiting = lock(&self.waiting);
        if waiting.len() == MOST_WAITING {
            waiting.pop_front();
        }
        waiting.push_back(action);
    }

    /// Gives a copy the inputs of its next step. `None` if the match has not played that yet.
    pub(crate) fn feed(&self, copy: &mut Match) -> Option<()> {
        let Ticks(tick) = copy.tick();
        let inputs = lock(&self.inputs).get(tick as usize)?.clone();
        inputs
            .into_iter()
            .try_for_each(|(seat, action)| copy.submit(seat, serde_json::from_str(&action).ok()?).ok())
    }

    /// Refuses what would need the match to be played again apart from the command, unless its game is one of these.
    pub(crate) fn needs_one_of(&self, games: &[GameDescriptor]) -> Result<(), Problem> {
        let refusal = |_| Problem::new("this cannot be done with a match that is played on a server");
        GameDescriptor::find(games, self.game.info().name).map(drop).map_err(refusal)
    }
}
