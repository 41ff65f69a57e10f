//! The brains that can take the brawler's seats.

mod baseline;

use cunning_core::games::{Brain, BrainInfo, Files, OptionInfo, OptionValues, Seating};
use cunning_core::{Problem, Problems, Source};

use crate::rules::{Brawler, View};

pub const BRAINS: &[BrainInfo] = &[
    BrainInfo { name: "idle", summary: "Stands still.", extension: None, options: &[] },
    BrainInfo { name: "random", summary: "Presses anything legal.", extension: None, options: &[] },
    BrainInfo {
        name: "scripted",
        summary: "The shipped statecharts, or one of your own.",
        extension: Some("scxml"),
        options: &[OptionInfo {
            name: "skill",
            summary: "Sets how quickly and how keenly the charts act, never their figures.",
            values: OptionValues::Number { least: 0.0, most: 1.0, default: 0.5 },
        }],
    },
];

pub fn make(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Brawler>>, Problems> {
    Ok(match seating.spec.name() {
        "idle" => Box::new(baseline::Idle),
        _ => Box::new(baseline::Random::new(seating.seed)),
    })
}
pub fn inspect(source: &Source, files: Files) -> Option<Vec<Problem>> {
    None
}
pub fn reference() -> String {
    String::new()
}
