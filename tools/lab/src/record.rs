//! How a match went.

use std::collections::BTreeMap;

use cunning_core::Problem;
use serde::{Deserialize, Serialize};

use crate::Number;

/// For each seat, what its brain has learnt.
pub type Memories = Vec<Option<Vec<u8>>>;

/// How one match went.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Record {
    pub id: String,
    pub seed: u64,
    pub ticks: u32,
    pub seconds: Option<f64>,
    pub winner: Option<usize>,
    pub scores: Vec<Number>,
    pub measures: Vec<f64>,
    /// What the measures are for whoever had the second seat; see `Game::measures_for`.
    #[serde(default)]
    pub second_seat_measures: Vec<Option<f64>>,
    pub checksum: String,
    pub forfeit: Option<Forfeit>,
    /// A program's measures, which it does not declare beforehand.
    #[serde(default)]
    pub named_measures: BTreeMap<String, f64>,
    /// A program gave no result, for the reason in `forfeit`. Such a match is in no figure, and is not stored.
    #[serde(default)]
    pub is_left_out: bool,
}

/// The failure that ended a match.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Forfeit {
    /// `None` if it was the rules that failed, which makes a draw.
    pub seat: Option<usize>,
    pub reason: String,
}

impl Record {
    /// Why it is left out, if it is.
    pub fn left_out(&self) -> Option<&str> {
        self.forfeit.as_ref().filter(|_| self.is_left_out).map(|forfeit| forfeit.reason.as_str())
    }

    /// The seat that won. A forfeit makes a winner only where it leaves one seat.
    pub fn winning_seat(&self) -> Option<usize> {
        match &self.forfeit {
            Some(forfeit) => forfeit.seat.filter(|_| self.scores.len() == 2).map(|seat| 1 - seat),
            None => self.winner,
        }
    }

    /// 1 if a seat of ours won or one of theirs forfeited, and 0 for the reverse. It is `None` for a draw, or if that
    /// seat is on neither side.
    pub fn won_by(&self, is_ours: impl Fn(usize) -> Option<bool>) -> Option<f64> {
        match &self.forfeit {
            Some(forfeit) => is_ours(forfeit.seat?).map(|is_ours| f64::from(!is_ours)),
            None => is_ours(self.winner?).map(f64::from),
        }
    }
}

/// The error for a match that was given up, and so has no record.
pub(crate) fn stopped() -> Problem {
    Problem::new("the run was stopped; run it again to resume").into_warning()
}
