use std::fs;
use std::io::Write;
use std::path::PathBuf;

use cunning_catalog::GAMES;
use cunning_core::Problem;
use cunning_core::games::GameDescriptor;

use crate::failure::Done;
use crate::output::stdout;

/// Write out a game's rules and brains, ready to edit
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning new brawler my")]
pub struct New {
    /// One of those that `cunning games` lists
    game: String,
    /// Made if it does not exist. No file in it is ever overwritten
    dir: PathBuf,
}

impl New {
    pub fn run(&self) -> Done {
        let game = GameDescriptor::find(GAMES, &self.game)?;
        let (reference, vocabulary) = (format!("{}-vocabulary.md", self.game), game.vocabulary());
        let files = game.info().files.iter().copied().chain([(reference.as_str(), vocabulary.as_str())]);
        let files: Vec<(PathBuf, &str)> = files.map(|(name, text)| (self.dir.join(name), text)).collect();

        let edited = |(path, text): &&(PathBuf, &str)| {
            path.symlink_metadata().is_ok() && fs::read(path).ok().as_deref() != Some(text.as_bytes())
        };
        if let Some((path, _)) = files.iter().find(edited) {
            let problem = Problem::new(format!("{} already exists, so nothing was written", path.display()));
            return Err(problem.with_help("move it away, or choose another folder").into());
        }
        for (path, text) in files.iter().filter(|file| !file.0.exists()) {
            fs::create_dir_all(&self.dir)
                .and_then(|()| fs::write(path, text))
                .map_err(|error| Problem::new(format!("cannot write {}: {error}", path.display())))?;
        }
        for (path, _) in &files {
            writeln!(stdout(), "{}", path.display())?;
        }
        eprintln!("Run `cunning studio` in {}: each file takes effect when you save it.", self.dir.display());
        Ok(())
    }
}
