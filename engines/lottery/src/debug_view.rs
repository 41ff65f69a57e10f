use cunning_expr::Host;
use serde::Serialize;

use crate::{Chooser, Draw, Weights};

/// An agent's state of mind, as the studio draws it.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
#[non_exhaustive]
pub struct DebugView {
    /// The weights file's name.
    pub file: String,
    /// The agent's level.
    pub level: f64,
    /// Every ability, and whether the agent has it now.
    pub abilities: Vec<(String, bool)>,
    /// Each lottery that it is committed in, and the ticket.
    pub commitments: Vec<(String, String)>,
    /// For the host to fill with the draws worth showing, newest first.
    pub draws: Vec<Draw>,
    /// For the host to fill with what the agent knows.
    pub boards: Vec<Board>,
}

/// A small table in a [`DebugView`].
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS), ts(export_to = "lottery.ts"))]
pub struct Board {
    /// Its heading.
    pub title: String,
    /// The first row heads the columns. A cell is text, and may have a bar behind it from 0 to 1.
    pub rows: Vec<Vec<(String, Option<f64>)>>,
}

impl<H: Host> Weights<H> {
    /// A chooser's abilities and commitments.
    pub fn picture(&self, chooser: &Chooser) -> DebugView {
        DebugView {
            file: self.source.name().to_owned(),
            level: chooser.level(),
            abilities: self
                .model
                .abilities
                .iter()
                .map(|(name, _)| (name.clone(), self.can(chooser, name)))
                .collect(),
            commitments: chooser.commitments.clone().into_iter().collect(),
            draws: Vec::new(),
            boards: Vec::new(),
        }
    }
}
