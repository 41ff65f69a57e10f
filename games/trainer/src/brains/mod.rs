//! The brains that can take a trainer's seat.

mod beliefs;
mod catching;
mod debug_view;
mod evidence;
mod fighting;
mod notebook;
mod opponent;
pub mod picking;
#[cfg(test)]
mod position_tests;
mod random;
mod roster;
mod shielding;
pub mod slots;
mod switching;
mod throwing;
mod words;

use cunning_core::games::{Brain, BrainInfo, Files, OptionInfo, OptionValues, RuleValues, Seating};
use cunning_core::{HostDeclaration, Problem, Problems, Source};

use crate::commands::Workshop;
use crate::data::teams::{self, Teams};
use crate::data::{League, json};
use crate::rules::{RULES_FILE, Rules, Trainer, View};
use opponent::Opponent;
pub use words::reference;

pub const WEIGHTS_FILE: &str = "weights.toml";
const PVPOKE_DATA: &str = "gamemaster.json";
const LEVELS: [&str; 5] = ["novice", "rival", "elite", "champion", "master"];

const fn plain(name: &'static str, summary: &'static str) -> BrainInfo {
    BrainInfo { name, summary, extension: None, options: &[] }
}

pub const BRAINS: &[BrainInfo] = &[
    plain("random", "Draws a roster as the others do, and then does anything legal but wait."),
    plain(LEVELS[0], "Shields, and uses one charged move."),
    plain(LEVELS[1], "Also uses its second charged move, and switches."),
    plain(LEVELS[2], "Also farms energy and baits shields."),
    plain(LEVELS[3], "Also times its throws, catches yours with a switch, and manages the switch clock."),
    plain(LEVELS[4], "Also searches over the teams and moves that fit what it has seen."),
    BrainInfo {
        name: "tuned",
        summary: "Any level in between, with the shipped weights or a file of your own.",
        extension: Some("toml"),
        options: &[OptionInfo {
            name: "level",
            summary: "From 0, novice, to 4, master.",
            values: OptionValues::Number { least: 0.0, most: 4.0, default: 2.5 },
        }],
    },
];

pub fn offers(file: &str) -> Vec<HostDeclaration> {
    if file.ends_with(".toml") && file != RULES_FILE { words::vocabulary().offers() } else { Vec::new() }
}

pub fn make(view: &View<'_>, seating: Seating<'_>) -> Result<Box<dyn Brain<Trainer>>, Problems> {
    let Seating { spec, seed, files, .. } = seating;
    let level = match spec.name() {
        "tuned" => spec.number("level"),
        name => LEVELS.iter().position(|level| *level == name).unwrap_or(0) as f64,
    };
    let opponent = Opponent::new(view, spec.file().unwrap_or(WEIGHTS_FILE), level, seed, files)?;
    Ok(if spec.name() == "random" { Box::new(random::Random(opponent)) } else { Box::new(opponent) })
}

pub fn inspect(source: &Source, mut files: Files) -> Option<Vec<Problem>> {
    let has_line = |start: &str| source.text().lines().any(|line| line.trim_start().starts_with(start));
    let checked = match source.name().rsplit_once('.')?.1.to_lowercase().as_str() {
        "toml" if source.name().ends_with(RULES_FILE) || has_line("[battle") => Rules::read(source, &[])
            .and_then(|rules| {
                let league = League::open(
                    rules.charter(&mut files).map_err(|problem| source.at_key("data", problem))?,
                )?;
                Ok(slots::open(&league, &rules, &mut files)?.warnings.clone())
            }),
        "toml" => words::compile(source).map(|weights| weights.warnings().to_vec()),
        "json" if !json::is_a_list(source) && !teams::is_of_teams(source) => {
            Workshop::open(Some(source.clone()), &[], files).map(|workshop| workshop.warnings())
        }
        "json" => inspect_list(source, files),
        _ => return None,
    };
    Some(checked.unwrap_or_else(|problems| problems.0))
}

/// A pool or slots, for the creatures of the rules or else for PvPoke's, if its data is beside them.
fn inspect_list(source: &Source, files: Files) -> Result<Vec<Problem>, Problems> {
    let read = |data: Option<Source>| -> Result<Vec<Problem>, Problems> {
        let workshop = Workshop::open(data, &[], files.clone())?;
        if teams::is_of_teams(source) {
            teams::check_keys(source)?;
            return Ok(Teams::read(&workshop.league, source)?.warnings);
        }
        Ok(workshop.read_pool(source)?.warnings)
    };
    read(None).or_else(|problems| {
        let data = files.on_disk(PVPOKE_DATA).ok().flatten();
        let mut warnings = data.and_then(|data| read(Some(data)).ok()).ok_or(problems)?;
        let note =
            Problem::new(format!("its creatures are those of {PVPOKE_DATA}, which the rules do not name"));
        warnings.push(
            note.with_help("give that file as --data, or as `data` in the rules")
                .in_file(source.name())
                .into_warning(),
        );
        Ok(warnings)
    })
}
