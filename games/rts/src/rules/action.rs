use serde::{Deserialize, Serialize};

use super::{Cell, Kind};

/// What a seat does in one tick.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "rts.ts")]
pub enum Action {
    Wait,
    Build(Kind, Cell),
    Scrap(Cell),
}

/// Why an action cannot be taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    Recharging,
    Base,
    NoGround,
    Occupied,
    Unpowered,
    TooCostly { short_by: u32 },
    NotYours,
}

impl std::fmt::Display for Refusal {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Refusal::Recharging => "it is too soon after the last action",
            Refusal::Base => "a base cannot be built or scrapped",
            Refusal::NoGround => "that cell is rock, or off the map",
            Refusal::Occupied => "that cell is taken",
            Refusal::Unpowered => "your power does not reach that cell",
            Refusal::TooCostly { short_by } => return write!(f, "that needs {short_by} more resources"),
            Refusal::NotYours => "you have no structure there",
        })
    }
}
