//! An arena shooter on Quake maps. Its bot reasons from cases, and prunes them by gut feeling.

mod body;
mod brains;
pub mod gamebots;
mod level;
mod nav;
mod rules;
#[cfg(test)]
mod tests;

use std::path::Path;

#[doc(hidden)]
pub use brains::Tactician;
use cunning_core::games::{
    Brain, BrainSpec, Files, GameInfo, Limit, MemoryFile, Playable, RuleValues, Seating, Setup,
};
use cunning_core::{HostDeclaration, Problem, Problems, Source, assets};
pub use rules::Deathmatch;
use rules::View;
use ts_rs::TS;

impl Playable for Deathmatch {
    const INFO: &'static GameInfo = &GameInfo {
        name: "deathmatch",
        summary: "A first-person arena shooter, against a bot that remembers what worked on you.",
        rules_version: rules::RULES_VERSION,
        ticks_per_second: rules::TICKS_PER_SECOND,
        rules_file: rules::RULES_FILE,
        seats: rules::SEATS,
        usual_seats: 4,
        brains: brains::BRAINS,
        measures: rules::MEASURES,
        files: assets![
            "deathmatch.toml",
            "bot.scxml",
            "behaviours.toml",
            "cases.csv",
            "cistern.map",
            "foundry.map",
            "sluice.map",
            "spire.map"
        ],
    };

    const CURVE: Option<&'static str> = Some(include_str!("../assets/deathmatch-curve.toml"));

    const LIMITS: &'static [Limit] = rules::Rules::LIMITS;

    fn brain(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Deathmatch>>, Problems> {
        brains::make(view, seating)
    }

    fn usual_seats(setup: &mut Setup) -> Result<usize, Problems> {
        Ok(rules::read_rules(setup)?.players as usize)
    }

    fn keeper(path: &Path, spec: &BrainSpec, files: &mut Files) -> Result<Box<dyn MemoryFile>, Problem> {
        brains::keeper(path, spec, files)
    }

    fn favourites(memory: &[u8]) -> Vec<String> {
        brains::favourites(memory)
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

/// Writes the TypeScript types that the page needs beside the scene and the action.
#[doc(hidden)]
pub fn export_page_types(config: &ts_rs::Config) -> Result<(), ts_rs::ExportError> {
    level::Scenery::export_all(config)?;
    gamebots::RemoteScene::export_all(config)?;
    gamebots::RemoteScenery::export_all(config)?;
    body::Awareness::export_all(config)
}

/// Derives all of a map's navigation afresh, for the benchmark. Returns how many places it has.
#[doc(hidden)]
pub fn derive_navigation(setup: &mut Setup, map: &Source) -> Result<usize, Problems> {
    let atlas = nav::Atlas::derive(&*level::Level::load(map)?, &rules::read_rules(setup)?.movement);
    (0..atlas.landmarks.len()).for_each(|landmark| _ = atlas.cost(0, landmark));
    Ok(atlas.mesh.places.len())
}
