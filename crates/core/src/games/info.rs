//! What a game says about itself, so that tools can list it and drive it without knowing it.

use serde::{Deserialize, Serialize};
use ts_rs::TS;

/// A side that a person or a brain can take, counted from 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(export_to = "core.ts")]
pub struct Seat(pub usize);

/// One of a seat's characters. An id is never reused within a match.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[ts(export_to = "core.ts")]
pub struct AgentId(pub u32);

/// An agent that is in the game now.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, TS)]
#[ts(export_to = "core.ts")]
pub struct AgentInfo {
    /// Its id.
    pub id: AgentId,
    /// Whose it is; `None` for one that the rules themselves run.
    pub seat: Option<Seat>,
    /// Unique within the match and free of spaces, such as `enemy-3`.
    pub name: String,
}

/// A game's fixed description.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "core.ts")]
pub struct GameInfo {
    /// As typed on the command line.
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// Raised when the rules' code changes in a way that no rule value can undo.
    pub rules_version: u32,
    /// Steps in a second of game time.
    pub ticks_per_second: u32,
    /// The name of its TOML rules file.
    pub rules_file: &'static str,
    /// Every seat that it can have.
    pub seats: &'static [SeatInfo],
    /// How many of them are filled when fewer are named, under the shipped rules.
    pub usual_seats: usize,
    /// The built-in brains.
    pub brains: &'static [BrainInfo],
    /// What [`Game::measures`](super::Game::measures) reports, in order.
    pub measures: &'static [MeasureInfo],
    /// The rules file and the brain files, as shipped: name and text.
    #[serde(skip)]
    pub files: &'static [(&'static str, &'static str)],
}

/// One seat of a game.
#[derive(Debug, Serialize, TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "core.ts")]
pub struct SeatInfo {
    /// Such as `hero`.
    pub name: &'static str,
    /// The brain that takes it when none is named.
    pub default_brain: &'static str,
    /// Whether the studio has controls for a person in it.
    pub playable: bool,
}

/// A kind of brain that a game offers in each of its seats.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "core.ts")]
pub struct BrainInfo {
    /// Such as `scripted`.
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// A file with this extension can be named in its place, and takes the same options.
    pub extension: Option<&'static str>,
    /// What may follow the colon, as in `scripted:skill=0.5`.
    pub options: &'static [OptionInfo],
}

/// One option of a brain.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "core.ts")]
pub struct OptionInfo {
    /// Such as `skill`.
    pub name: &'static str,
    /// One sentence.
    pub summary: &'static str,
    /// What it accepts.
    pub values: OptionValues,
}

/// The values that an option accepts.
#[derive(Debug, Serialize, TS)]
#[serde(tag = "kind", rename_all = "camelCase")]
#[ts(export_to = "core.ts")]
#[non_exhaustive]
pub enum OptionValues {
    /// Any number in a range.
    Number {
        /// The lowest allowed.
        least: f64,
        /// The highest allowed.
        most: f64,
        /// Used when the option is left out.
        default: f64,
    },
    /// One word of a list.
    Word {
        /// The first is the default.
        choices: &'static [&'static str],
    },
    /// The file that a learner's memory is kept in; see [`MemoryFiles`](super::MemoryFiles).
    Memory,
}

/// A figure that a game reports about a match, beside the scores.
#[derive(Debug, Serialize, TS)]
#[ts(export_to = "core.ts")]
pub struct MeasureInfo {
    /// Such as `knockouts`.
    pub name: &'static str,
    /// What it counts.
    pub summary: &'static str,
}

/// How a match stands, or how it ended.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, TS)]
#[ts(export_to = "core.ts")]
pub struct Outcome {
    /// `None` for a draw.
    pub winner: Option<Seat>,
    /// One for each seat, in the game's own unit.
    #[ts(type = "Array<number>")]
    pub scores: Vec<i64>,
}

/// The value of [`GameInfo::files`] for these names in the calling crate's `assets/` folder.
#[doc(hidden)]
#[macro_export]
macro_rules! assets {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/assets/", $name)))),*]
    };
}
