//! Four characters fight to the last in a dungeon whose laws are the reactions of two tuple centres.

mod brains;
mod rules;
#[cfg(test)]
mod tests;

use cunning_core::games::{Brain, Files, GameInfo, Limit, Playable, RuleValues, SeatInfo, Seating};
use cunning_core::{HostDeclaration, Problem, Problems, Source, assets};
pub use rules::Dungeon;
use rules::{NAMES, View};

impl Playable for Dungeon {
    const INFO: &'static GameInfo = &GameInfo {
        name: "dungeon",
        summary: "Four stalk one another by torchlight, under laws that you can rewrite as they fight.",
        rules_version: 1,
        ticks_per_second: rules::TICKS_PER_SECOND,
        rules_file: rules::RULES_FILE,
        seats: &[
            SeatInfo { name: NAMES[0], default_brain: "bdi", playable: true },
            SeatInfo { name: NAMES[1], default_brain: "scripted", playable: true },
            SeatInfo { name: NAMES[2], default_brain: "scripted", playable: true },
            SeatInfo { name: NAMES[3], default_brain: "scripted", playable: true },
        ],
        usual_seats: NAMES.len(),
        brains: brains::BRAINS,
        measures: rules::MEASURES,
        files: assets!("dungeon.toml", "dungeon.map", "arena.rsp", "hell.rsp", "skulker.asl"),
    };

    const LIMITS: &'static [Limit] = rules::Rules::LIMITS;

    fn brain(_view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Dungeon>>, Problems> {
        brains::make(seating)
    }

    fn inspect(source: &Source, files: Files) -> Option<Vec<Problem>> {
        brains::inspect(source, files.clone())
            .or_else(|| Some(rules::inspect(source, files)?.unwrap_or_else(|problems| problems.0)))
    }

    fn offers(file: &str) -> Vec<HostDeclaration> {
        brains::offers(file)
    }

    fn vocabulary() -> String {
        brains::reference()
    }
}
