//! The flags that choose a game's rules and map, and the files that they and the brains name.

use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::games::{BrainSpec, Files, GameInfo, PERSON, Setup, split_setting};
use cunning_core::{Problem, Seed, Source};
use cunning_lab::Simulator;

use crate::folder::Folder;

#[derive(clap::Args)]
pub struct Conditions {
    /// The first match's seed; each further match adds one
    #[arg(long, value_name = "N", default_value_t = 1)]
    pub seed: u64,
    /// A rules file. The game's other files are then taken from beside it, and not from the current folder
    #[arg(long, value_name = "FILE")]
    rules: Option<PathBuf>,
    /// Change one value of the rules, such as hero.health=200
    #[arg(long, value_name = "KEY=VALUE")]
    set: Vec<String>,
    /// The map, in a game that has them
    #[arg(long, value_name = "FILE")]
    map: Option<PathBuf>,
    #[command(flatten)]
    folder: Folder,
}

impl Conditions {
    pub fn setup(&self, game: &Simulator) -> Result<Setup, Problem> {
        let mut setup = Setup::new(Seed(self.seed));
        setup.set = self.set.clone();
        match game {
            Simulator::Shipped(game) => self.open_files(game.info(), &mut setup)?,
            Simulator::Program(_) if self.map.is_some() => return Err(only_for_shipped("--map")),
            Simulator::Program(_) if self.folder.shipped => return Err(only_for_shipped("--shipped")),
            Simulator::Program(_) => {
                if let Some(rules) = &self.rules {
                    setup.files.insert(game.rules_file()?, Source::read(rules)?);
                }
            }
        }
        Ok(setup)
    }

    fn open_files(&self, game: &'static GameInfo, setup: &mut Setup) -> Result<(), Problem> {
        setup.files =
            self.rules.as_ref().map_or_else(|| self.folder.files(), |it| self.folder.files_beside(it));
        if let Some(rules) = &self.rules {
            setup.files.insert_path(game.rules_file, rules)?;
        }
        open_files_named(&self.set, &mut setup.files, game, &self.folder)?;
        if let Some(map) = &self.map {
            setup.map = Some(open_map(map, &mut setup.files, game)?.name().to_owned());
        }
        Ok(())
    }
}

/// A shipped game by its name, or the user's own by its folder, which is a path from `base`.
pub fn find_game(name: &str, base: &Path) -> Result<Simulator, Problem> {
    let game = Simulator::find(GAMES, name, base)?;
    if let Simulator::Program(program) = &game {
        eprintln!("note: the game is {}", program.describe());
    }
    Ok(game)
}

pub fn only_for_shipped(flag: &str) -> Problem {
    Problem::new(format!("`{flag}` is only for the shipped games"))
}

/// A rule value may name a file, as `data=gamemaster.json` does. That is a path from the current folder.
pub fn open_files_named(
    set: &[String],
    files: &mut Files,
    game: &GameInfo,
    folder: &Folder,
) -> Result<(), Problem> {
    for (_, name) in set.iter().filter_map(|change| split_setting(change)) {
        let is_path = name.contains(['.', '/']) && name.parse::<f64>().is_err();
        let is_wanted = match ships(game, name) {
            true => !folder.shipped && Path::new(name).is_file(),
            false if name.to_lowercase().ends_with(".json") && files.look_up(name).is_err() => true,
            false => is_path && Path::new(name).is_file(),
        };
        if is_wanted {
            files.insert_path(name, Path::new(name))?;
        }
    }
    Ok(())
}

/// A path, or the name of one of the game's own maps.
pub fn open_map(map: &Path, files: &mut Files, game: &'static GameInfo) -> Result<Source, Problem> {
    let name = map.to_string_lossy();
    if ships(game, &name) && map.symlink_metadata().is_err() {
        return files.clone().or_shipped(game).open(&name);
    }
    files.insert_path(&name, map)
}

fn ships(game: &GameInfo, name: &str) -> bool {
    game.files.iter().any(|shipped| shipped.0 == name)
}

/// Reads a brain's file into the set-up, if it has one, and gives its name for a seat.
pub fn admit(game: &Simulator, setup: &mut Setup, brain: &str) -> Result<String, Problem> {
    let game = match game {
        Simulator::Shipped(game) => game.info(),
        Simulator::Program(program) => return program.admit(setup, brain),
    };
    if brain.trim() == PERSON {
        return Err(Problem::new("a person can only play in the studio"));
    }
    // One seat's `enemy.scxml` must not replace the file of that name for the others.
    let mut prefix = "";
    if let Some(file) = BrainSpec::parse(game, brain)?.file() {
        prefix = if ships(game, file) { "./" } else { "" };
        setup.files.insert_path(&format!("{prefix}{file}"), Path::new(file))?;
    }
    Ok(format!("{prefix}{}", brain.trim()))
}
