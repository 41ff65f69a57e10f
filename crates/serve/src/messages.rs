use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// One match that the lab asks for.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Request {
    /// Take all of the match's randomness from this, so that it can be played again.
    pub seed: u64,
    /// In the order of `cunning.toml`.
    pub seats: Vec<Seat>,
    /// Every value of the rules file by its dotted key, such as `alarm.range`, with the lab's changes.
    #[serde(default)]
    pub rules: BTreeMap<String, serde_json::Value>,
    /// The text of each file, by name. Use these and not the disk: the lab may send a file that is not there.
    #[serde(default)]
    pub files: BTreeMap<String, String>,
}

/// Who takes one seat.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[non_exhaustive]
pub struct Seat {
    /// One of the seat's `brains` in `cunning.toml`.
    pub brain: String,
    /// Every option of that brain, defaults included.
    #[serde(default)]
    pub options: BTreeMap<String, f64>,
    /// If the brain is a file, its name among [`Request::files`].
    pub file: Option<String>,
}

/// How a match ended.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Answer {
    winner: Option<usize>,
    scores: Vec<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    seconds: Option<f64>,
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    measures: BTreeMap<String, f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    failed: Option<usize>,
    #[serde(skip_serializing_if = "Option::is_none")]
    error: Option<String>,
}

impl Answer {
    /// `winner` is a seat's index, or `None` for a draw. There is one score for each seat, and higher is better.
    pub fn new(winner: Option<usize>, scores: impl IntoIterator<Item = f64>) -> Answer {
        let scores = scores.into_iter().collect();
        Answer { winner, scores, seconds: None, measures: BTreeMap::new(), failed: None, error: None }
    }

    /// Says how long the match took in game time.
    pub fn with_seconds(self, seconds: f64) -> Answer {
        Answer { seconds: Some(seconds), ..self }
    }

    /// Adds a figure of the game's own, which an experiment averages.
    pub fn with_measure(mut self, name: impl Into<String>, value: f64) -> Answer {
        self.measures.insert(name.into(), value);
        self
    }

    /// Says that this seat's brain failed, and so loses the match.
    pub fn forfeited_by(self, seat: usize, why: impl ToString) -> Answer {
        Answer { failed: Some(seat), error: Some(why.to_string()), ..self }
    }
}
