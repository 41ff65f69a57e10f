//! What a runtime's words can reach.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::sync::Arc;

use cunning_runtime::Handle;

use crate::call::CunningPhase;
use crate::inbox::Inbox;

/// What a runtime lends to its words.
#[derive(Default)]
pub(crate) struct World {
    pub(crate) crowd: Crowd,
    pub(crate) inbox: Arc<Inbox>,
}

/// One action of a crowd's step.
#[repr(C)]
#[derive(Clone, Copy, Debug)]
pub struct CunningAction {
    /// Whose it is.
    pub agent: u64,
    /// Of an action that runs, for cunning_finish.
    pub id: u64,
    /// Its place among the actions that were declared with no function, from 0.
    pub word: u32,
    /// CUNNING_START or CUNNING_CANCEL.
    pub phase: CunningPhase,
    /// Written as the facts are.
    pub arguments: [f64; 12],
}

/// Counts the words that have no function, as a runtime is made.
#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) struct Columns {
    pub(crate) facts: usize,
    pub(crate) actions: u32,
}

/// The last step's facts, which brains also read between steps, and the actions since.
#[derive(Default)]
pub(crate) struct Crowd {
    pub(crate) columns: Columns,
    pub(crate) agents: Vec<u64>,
    pub(crate) facts: Vec<f64>,
    /// The row that was read last. Agents usually take their turns in the order of their rows.
    pub(crate) cursor: Cell<usize>,
    pub(crate) rows: OnceCell<HashMap<u64, usize>>,
    pub(crate) actions: Vec<CunningAction>,
    /// Those that the game has been given.
    pub(crate) lent: Vec<CunningAction>,
}

impl Crowd {
    #[inline]
    pub(crate) fn row(&self, agent: Handle) -> Option<&[f64]> {
        let last = self.cursor.get();
        let near = [last, last + 1].into_iter().find(|&row| self.agents.get(row) == Some(&agent.0));
        let row = near.or_else(|| {
            self.rows.get_or_init(|| self.agents.iter().copied().zip(0..).collect()).get(&agent.0).copied()
        })?;
        self.cursor.set(row);
        Some(&self.facts[row * self.columns.facts..])
    }
}
