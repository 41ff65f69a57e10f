//! The brains that can take a character.

mod planner;
mod scripted;
mod senses;

use cunning_core::games::{Brain, BrainInfo, Files, Seating, reflex};
use cunning_core::{HostDeclaration, Problem, Problems, Source, Stream};
use cunning_runtime::{CompiledBrain, share_an_engine};
pub use senses::reference;

use crate::rules::{Dungeon, View, Way};

pub const BRAINS: &[BrainInfo] = &[
    BrainInfo { name: "random", summary: "A random walk.", extension: None, options: &[] },
    BrainInfo {
        name: "scripted",
        summary: "Goes round the traps that it knows, hunts those it can beat, and avoids the rest.",
        extension: None,
        options: &[],
    },
    BrainInfo {
        name: "bdi",
        summary: "An AgentSpeak character, whose actions are the tuple primitives.",
        extension: Some("asl"),
        options: &[],
    },
];

pub fn offers(file: &str) -> Vec<HostDeclaration> {
    if share_an_engine(file, planner::PLANS) { senses::ACTIONS.offers() } else { Vec::new() }
}

pub fn inspect(source: &Source, mut files: Files) -> Option<Vec<Problem>> {
    share_an_engine(source.name(), planner::PLANS)
        .then(|| CompiledBrain::inspect_beside(source, &mut files, planner::VOCABULARY.words()))
}

pub fn make(Seating { spec, seed, files, .. }: Seating<'_>) -> Result<Box<dyn Brain<Dungeon>>, Problems> {
    Ok(match spec.name() {
        "random" => reflex::<Dungeon, _>(seed.stream(), |dice, view, _| stumble(view, dice)),
        "scripted" => Box::new(scripted::Scripted::new(seed)),
        _ => Box::new(planner::Planner::new(spec.file().unwrap_or(planner::PLANS), seed, files)?),
    })
}

fn stumble(view: &View<'_>, dice: &mut Stream) -> Way {
    dice.pick(&view.floor.exits(view.me().cell).collect::<Vec<_>>()).map_or(Way::Stay, |exit| exit.0)
}
