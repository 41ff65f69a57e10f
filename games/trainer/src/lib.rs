//! Three-on-three creature battles, against an opponent that decides by weighted lotteries and sees only
//! what a person would.

mod brains;
#[doc(hidden)]
pub mod commands;
mod data;
mod rules;
mod sim;
#[cfg(test)]
mod tests;

use cunning_core::games::{Brain, Files, GameInfo, Limit, Playable, RuleValues, SeatInfo, Seating};
use cunning_core::{HostDeclaration, Problem, Problems, Source};

pub use rules::Trainer;
use rules::View;

impl Playable for Trainer {
    const INFO: &'static GameInfo = &GameInfo {
        name: "trainer",
        summary: "Three-on-three creature battles against a sparring partner who baits, bluffs and never peeks.",
        rules_version: 2,
        ticks_per_second: 2,
        rules_file: rules::RULES_FILE,
        seats: &[
            SeatInfo { name: "near", default_brain: "elite", playable: true },
            SeatInfo { name: "far", default_brain: "elite", playable: false },
        ],
        usual_seats: 2,
        brains: brains::BRAINS,
        measures: rules::MEASURES,
        files: &[
            (rules::RULES_FILE, rules::SHIPPED_RULES),
            (brains::WEIGHTS_FILE, include_str!("../assets/weights.toml")),
            ("creatures.json", include_str!("../assets/creatures.json")),
        ],
    };

    const CURVE: Option<&'static str> = Some(include_str!("../assets/trainer-curve.toml"));

    const LIMITS: &'static [Limit] = rules::Rules::LIMITS;

    fn brain(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Trainer>>, Problems> {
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
