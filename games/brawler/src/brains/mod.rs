//! The brains that can take the brawler's seats.

mod baseline;
mod casting;
mod huddle;
mod motor;
mod reference;
#[cfg(test)]
mod tests;
mod troupe;
mod words;

use cunning_core::Problems;
use cunning_core::games::{Brain, BrainInfo, OptionInfo, OptionValues, Seating};

use self::casting::Casting;
use crate::rules::{Brawler, View};
pub use casting::inspect;
pub use reference::{offers, reference};

pub const BRAINS: &[BrainInfo] = &[
    BrainInfo { name: "idle", summary: "Stands still.", extension: None, options: &[] },
    BrainInfo { name: "random", summary: "Presses anything legal.", extension: None, options: &[] },
    BrainInfo {
        name: "scripted",
        summary: "The shipped statecharts, or one of your own.",
        extension: Some("scxml"),
        options: &[SKILL],
    },
    BrainInfo {
        name: "tree",
        summary: "The same, with the hoods as a behaviour tree; or a tree of your own.",
        extension: Some("xml"),
        options: &[SKILL],
    },
];

const SKILL: OptionInfo = OptionInfo {
    name: "skill",
    summary: "Sets how quickly and how keenly the charts act, never their figures.",
    values: OptionValues::Number { least: 0.0, most: 1.0, default: 0.5 },
};

pub fn make(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Brawler>>, Problems> {
    let Seating { spec, seed, files, .. } = seating;
    Ok(match spec.name() {
        "idle" => baseline::idle(),
        "random" => baseline::random(seed),
        name => {
            let casting = Casting { file: spec.file().map(str::to_owned), has_trees: name == "tree" };
            Box::new(troupe::Troupe::new(view, casting, spec.number("skill"), seed, files)?)
        }
    })
}
