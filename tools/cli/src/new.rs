use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::Problem;
use cunning_core::games::GameDescriptor;

use crate::failure::Done;
use crate::output::stdout;
use crate::starter::{Language, Origin};

/// Write out a game's rules and brains, ready to edit, or start a game of your own
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  cunning new brawler my\n  cunning new --project yard --language python")]
pub struct New {
    /// One of those that `cunning games` lists
    #[arg(required_unless_present = "project")]
    game: Option<String>,
    /// Made if it does not exist. No file in it is ever overwritten
    #[arg(required_unless_present = "project")]
    dir: Option<PathBuf>,
    /// Write a small game of your own into this folder, with brains, a test, and the studio and the lab set up
    #[arg(long, value_name = "DIR", conflicts_with_all = ["game", "dir"])]
    project: Option<PathBuf>,
    /// The project's language [default: rust]
    #[arg(long, requires = "project", conflicts_with = "game")]
    language: Option<Language>,
    /// Where the project gets Cunning from [default: the checkout that this command was built from]
    #[arg(long, value_name = "PATH_OR_GIT_URL", requires = "project", conflicts_with = "game")]
    cunning: Option<String>,
}

impl New {
    pub fn run(&self) -> Done {
        match (&self.project, &self.game, &self.dir) {
            (Some(dir), ..) => self.start_project(dir),
            (None, Some(game), Some(dir)) => write_game(game, dir),
            _ => unreachable!("clap asks for a project, or for a game and a folder"),
        }
    }

    fn start_project(&self, dir: &Path) -> Done {
        let (language, origin) = (self.language.unwrap_or_default(), Origin::find(self.cunning.as_deref())?);
        write_new(dir, language.starter(&origin).iter().map(|(name, text)| (*name, text.as_str())))?;
        eprintln!(
            "{} takes Cunning from {}; edit it if that moves.\n{} says what to run.",
            language.dependency_file(),
            origin.as_str(),
            dir.join("README.md").display()
        );
        Ok(())
    }
}

fn write_game(name: &str, dir: &Path) -> Done {
    let game = GameDescriptor::find(GAMES, name)?;
    let (reference, vocabulary) = (format!("{name}-vocabulary.md"), game.vocabulary());
    write_new(dir, game.info().files.iter().copied().chain([(reference.as_str(), vocabulary.as_str())]))?;
    eprintln!("Run `cunning studio` in {}: each file takes effect when you save it.", dir.display());
    Ok(())
}

/// Writes these files and prints their paths, unless one of them is there with other contents.
fn write_new<'a>(dir: &Path, files: impl Iterator<Item = (&'a str, &'a str)>) -> Done {
    let files: Vec<(PathBuf, &str)> = files.map(|(name, text)| (dir.join(name), text)).collect();
    let edited = |(path, text): &&(PathBuf, &str)| {
        path.symlink_metadata().is_ok() && fs::read(path).ok().as_deref() != Some(text.as_bytes())
    };
    if let Some((path, _)) = files.iter().find(edited) {
        let problem = Problem::new(format!("{} already exists, so nothing was written", path.display()));
        return Err(problem.with_help("move it away, or choose another folder").into());
    }
    for (path, text) in files.iter().filter(|file| !file.0.exists()) {
        fs::create_dir_all(path.parent().unwrap_or(dir))
            .and_then(|()| File::create_new(path)?.write_all(text.as_bytes()))
            .map_err(|error| Problem::new(format!("cannot write {}: {error}", path.display())))?;
    }
    Ok(files.iter().try_for_each(|(path, _)| writeln!(stdout(), "{}", path.display()))?)
}
