//! A beat 'em up in which every character that the player does not control is a statechart.

mod brains;
mod rules;

use cunning_core::games::{Brain, Files, GameInfo, Limit, Playable, RuleValues, SeatInfo, Seating};
use cunning_core::{HostDeclaration, Problem, Problems, Source, assets};

pub use rules::Brawler;
use rules::View;

impl Playable for Brawler {
    const INFO: &'static GameInfo = &GameInfo {
        name: "brawler",
        summary: "A 1970s beat 'em up in which every enemy, and your partner, is a statechart.",
        rules_version: 1,
        ticks_per_second: rules::TICKS_PER_SECOND,
        rules_file: rules::RULES_FILE,
        seats: &[
            SeatInfo { name: "hero", default_brain: "scripted", playable: true },
            SeatInfo { name: "gang", default_brain: "scripted", playable: false },
            SeatInfo { name: "partner", default_brain: "scripted", playable: false },
        ],
        usual_seats: 3,
        brains: brains::BRAINS,
        measures: rules::MEASURES,
        files: assets![
            "brawler.toml",
            "hero.scxml",
            "partner.scxml",
            "enemy.scxml",
            "fast.scxml",
            "heavy.scxml",
            "muscle.scxml",
            "acrobat.scxml",
            "martial_artist.scxml",
            "boss.scxml",
            "hood.xml",
            "gang.rsp"
        ],
    };

    const LIMITS: &'static [Limit] = rules::Rules::LIMITS;

    fn brain(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Brawler>>, Problems> {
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
