use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ts_rs::TS)]
#[serde(rename_all = "camelCase")]
#[ts(export_to = "rts.ts")]
pub enum Kind {
    Base,
    Collector,
    Attack,
    Defence,
}

impl Kind {
    pub const ALL: [Kind; 4] = [Kind::Base, Kind::Collector, Kind::Attack, Kind::Defence];
    pub const BUILT: [Kind; 3] = [Kind::Collector, Kind::Attack, Kind::Defence];

    pub fn name(self) -> &'static str {
        ["base", "collector", "attack", "defence"][self as usize]
    }

    pub fn gives_power(self) -> bool {
        matches!(self, Kind::Base | Kind::Collector)
    }
}
