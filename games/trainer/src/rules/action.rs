use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::{Order, TEAM_SIZE};
use crate::data::Build;

/// One seat's answer to what it is asked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub enum Action {
    /// Three creatures, or six for a tournament.
    Roster(Vec<Build>),
    /// Places in the roster; the first leads.
    Pick([usize; TEAM_SIZE]),
    Order(Order),
    /// How well the charged move was charged, from 0 to 100.
    Charge(u8),
    Shield(bool),
    /// Who comes in after a faint, and after how many milliseconds.
    Replace {
        place: usize,
        pause: i32,
    },
    /// On to the next round.
    Proceed,
}

/// What a seat is asked for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "trainer.ts")]
pub enum Question {
    Roster,
    Pick,
    Order,
    Charge,
    Shield,
    Replace,
    Proceed,
}

impl Action {
    pub fn answers(&self) -> Question {
        match self {
            Action::Roster(_) => Question::Roster,
            Action::Pick(_) => Question::Pick,
            Action::Order(_) => Question::Order,
            Action::Charge(_) => Question::Charge,
            Action::Shield(_) => Question::Shield,
            Action::Replace { .. } => Question::Replace,
            Action::Proceed => Question::Proceed,
        }
    }
}
