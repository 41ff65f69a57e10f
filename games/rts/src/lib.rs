//! Two energy networks grow toward each other in real time. The opponent is a belief-desire-intention agent, whose strategy
//! is written in AgentSpeak.

mod brains;
#[doc(hidden)]
pub mod decide;
mod rules;
#[cfg(test)]
mod tests;

use cunning_core::games::{Brain, Files, GameInfo, Limit, Playable, RuleValues, SeatInfo, Seating};
use cunning_core::{HostDeclaration, Problem, Problems, Source, assets};
pub use rules::Rts;
use rules::View;

impl Playable for Rts {
    const INFO: &'static GameInfo = &GameInfo {
        name: "rts",
        summary: "Grow a network of power across the void, and cut the other's before it cuts yours.",
        rules_version: 1,
        ticks_per_second: rules::TICKS_PER_SECOND,
        rules_file: rules::RULES_FILE,
        seats: &[
            SeatInfo { name: rules::SEATS[0], default_brain: "bdi", playable: true },
            SeatInfo { name: rules::SEATS[1], default_brain: "bdi", playable: false },
        ],
        usual_seats: 2,
        brains: brains::BRAINS,
        measures: rules::MEASURES,
        files: assets!(
            "rts.toml",
            "commander.asl",
            "attack.asl",
            "defence.asl",
            "resources.asl",
            "rush.asl",
            "turtle.asl",
            "boom.asl",
            "straits.map",
            "crater.map"
        ),
    };

    const TUNABLE: &'static [&'static str] = &[
        "collector.interval=100..170",
        "collector.cost=40..70",
        "collector.health=100..260",
        "attack.cost=50..100",
        "attack.health=120..260",
        "defence.cost=40..100",
        "base.health=1500..4000",
    ];

    const CURVE: Option<&'static str> = Some(include_str!("../assets/rts-curve.toml"));

    const LIMITS: &'static [Limit] = rules::Rules::LIMITS;

    fn brain(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Rts>>, Problems> {
        brains::make(view, seating)
    }

    fn inspect(source: &Source, files: Files) -> Option<Vec<Problem>> {
        brains::inspect(source, files)
    }

    fn offers(file: &str) -> Vec<HostDeclaration> {
        brains::offers(file)
    }

    fn vocabulary() -> String {
        brains::reference()
    }
}
