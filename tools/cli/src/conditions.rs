//! The flags that choose a game's rules and map, and the files that they and the brains name.

use std::path::{Path, PathBuf};

use cunning_core::games::{BrainSpec, GameInfo, PERSON, Setup};
use cunning_core::{Problem, Seed, Source};

use crate::check::files_beside;

#[derive(clap::Args)]
pub struct Conditions {
    /// The first match's seed; each further match adds one
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// A rules file. The game's brain files beside it are used too, in place of the shipped ones
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Change one value of the rules, such as hero.health=200
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The map, in a game that has them
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
}

impl Conditions {
    pub fn setup(&self, game: &GameInfo) -> Result<Setup, Problem> {
        let mut setup = Setup::new(Seed(self.seed));
        setup.set = self.set.clone();
        if let Some(rules) = &self.rules {
            setup.files = files_beside(rules);
            setup.files.insert(game.rules_file, Source::read(rules)?);
        } else if Path::new(game.rules_file).exists() {
            eprintln!("note: playing the shipped game; `--rules {}` plays this folder's", game.rules_file);
        }
        // A rule value may name a file, as `data=gamemaster.json` does.
        for (_, value) in self.set.iter().filter_map(|change| change.split_once('=')) {
            let name = value.trim().trim_matches(['"', '\'']);
            let is_path = name.contains(['.', '/']) && name.parse::<f64>().is_err();
            let is_missing_json = name.to_lowercase().ends_with(".json")
                && setup.files.look_up(name).is_err()
                && game.files.iter().all(|shipped| shipped.0 != name);
            if is_path && Path::new(name).is_file() || is_missing_json {
                setup.files.insert(name, Source::read(name)?);
            }
        }
        if let Some(map) = &self.map {
            let source = Source::read(map)?;
            setup.map = Some(source.name().to_owned());
            setup.files.insert(source.name(), source.clone());
        }
        Ok(setup)
    }
}

/// Reads a brain's file into the set-up, if it has one, and gives its name for a seat.
pub fn admit(game: &GameInfo, setup: &mut Setup, brain: &str) -> Result<String, Problem> {
    if brain.trim() == PERSON {
        return Err(Problem::new("a person can only play in the studio"));
    }
    // One seat's `enemy.scxml` must not replace the shipped file of that name for the others.
    let mut prefix = "";
    if let Some(file) = BrainSpec::parse(game, brain)?.file() {
        prefix = if game.files.iter().any(|shipped| shipped.0 == file) { "./" } else { "" };
        setup.files.insert(&format!("{prefix}{file}"), Source::read(file)?);
    }
    Ok(format!("{prefix}{}", brain.trim()))
}
