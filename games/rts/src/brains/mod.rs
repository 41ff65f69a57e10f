//! The brains that can take a seat.

mod pace;
mod percept_cache;
mod percepts;
mod planner;
mod random;
pub mod survey;
mod words;

use std::path::Path;

use cunning_core::games::{Brain, BrainInfo, Files, OptionInfo, OptionValues, RuleValues, Seating, reflex};
use cunning_core::{HostDeclaration, Problem, Problems, Source};
use cunning_runtime::{CompiledBrain, share_an_engine};
pub use planner::Planner;
pub use words::reference;

use crate::rules::{Map, RULES_FILE, Rts, Rules, View};

/// The files of `bdi`.
const STAFF: [&str; 4] = ["commander.asl", "defence.asl", "attack.asl", "resources.asl"];

const fn plain(name: &'static str, summary: &'static str) -> BrainInfo {
    BrainInfo { name, summary, extension: None, options: &[] }
}

pub const BRAINS: &[BrainInfo] = &[
    plain("random", "Builds anything, anywhere that it can."),
    plain("rush", "Runs a line of collectors at the enemy, and opens fire at once."),
    plain("turtle", "Earns behind a wall in the middle of the map, and then moves forward."),
    plain("boom", "Builds a large income first, and then spends it on one push."),
    BrainInfo {
        name: "bdi",
        summary: "Three controllers in AgentSpeak, whose proposals a commander weighs.",
        extension: Some("asl"),
        options: &[OptionInfo {
            name: "skill",
            summary: "Lower is slower and more careless; its resources are the same.",
            values: OptionValues::Number { least: 0.0, most: 1.0, default: 1.0 },
        }],
    },
];

/// The files of an agent. One that is named like one of `bdi`'s takes that one's place, and brings the others that
/// are beside it; any other stands alone.
pub fn files_of(file: Option<&str>, files: &Files) -> Vec<String> {
    match file {
        None => STAFF.map(str::to_owned).into(),
        Some(file) if STAFF.iter().any(|member| Path::new(file).ends_with(member)) => {
            let name = |member| {
                if Path::new(file).ends_with(member) { file.to_owned() } else { files.beside(file, member) }
            };
            STAFF.map(name).into()
        }
        Some(file) => vec![file.to_owned()],
    }
}

pub fn offers(file: &str) -> Vec<HostDeclaration> {
    if share_an_engine(file, STAFF[0]) { words::WORDS.offers() } else { Vec::new() }
}

pub fn make(
    view: &View<'_>,
    Seating { spec, seed, files, .. }: Seating<'_>,
) -> Result<Box<dyn Brain<Rts>>, Problems> {
    Ok(match spec.name() {
        "random" => reflex::<Rts, _>(pace::Pace::new(seed, 1.0), random::act),
        "bdi" => {
            Box::new(Planner::new(view, files_of(spec.file(), files), spec.number("skill"), seed, files)?)
        }
        fixed => Box::new(Planner::new(view, vec![format!("{fixed}.asl")], 1.0, seed, files)?),
    })
}

pub fn inspect(source: &Source, mut files: Files) -> Option<Vec<Problem>> {
    let checked = match source.name().rsplit_once('.')?.1.to_lowercase().as_str() {
        _ if share_an_engine(source.name(), STAFF[0]) => {
            files.insert(source.name(), source.clone());
            let names = files_of(Some(source.name()), &files);
            CompiledBrain::open(&mut files, &names, planner::VOCABULARY.words())
                .map(|brain| brain.warnings().to_vec())
        }
        "toml" if source.name().ends_with(RULES_FILE) || source.text().contains("[collector]") => {
            Rules::read(source, &[]).and_then(|rules| {
                if !rules.map.is_empty() {
                    Map::read(&files.open(&rules.map).map_err(|problem| source.at_key("map", problem))?)?;
                }
                Ok(Vec::new())
            })
        }
        "map" | "txt" => Map::read(source).map(|_| Vec::new()).map_err(Problems::from),
        _ => return None,
    };
    Some(checked.unwrap_or_else(|problems| problems.0))
}
