use std::io::Write;
use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::games::GameDescriptor;
use cunning_core::{Problem, Severity, Source};
use cunning_debugger::hosted;
use cunning_language::{Checked, Checker, project_folders};
use cunning_runtime::{brains_in_folder, with_used_files_on_disk};

use crate::failure::{Done, Failure, print_json};
use crate::folder::Folder;
use crate::host::Host;
use crate::output::stdout;

/// Find errors in brain and rules files, and warn of parts that can never run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning check --game brawler my/*.scxml my/brawler.toml")]
pub struct Check {
    /// The game whose facts, events and actions the files use [default: a manifest in the project, the game that fits, or none]
    #[arg(long, conflicts_with = "host")]
    game: Option<String>,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    folder: Folder,
    /// Print the problems as one JSON array
    #[arg(long)]
    json: bool,
    /// Charts (.scxml), trees (.xml), plans (.asl), reactions (.rsp), rules, weights and curves (.toml), maps (.map), cases (.csv) and data (.json). A folder stands for the brains in and below it
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Check {
    pub fn run(&self) -> Done {
        let (host, mut all) = (self.host.or_game(self.game.as_deref())?, Vec::new());
        let files = self.with_folders_opened()?;
        let gather = |path: &PathBuf| with_used_files_on_disk(&[Source::read(path)?]);
        let brains: Vec<Vec<Source>> =
            files.iter().flat_map(gather).filter(|files| files.len() > 1).collect();
        for path in &files {
            if let Some([outer, used @ ..]) = hosted::brain_with(&path.display().to_string(), &brains)
                && used.iter().any(|source| Path::new(source.name()) == path)
            {
                if !self.json {
                    writeln!(stdout(), "{}: checked with {}", path.display(), outer.name())?;
                }
                continue;
            }
            let (fitted, problems) =
                self.inspect(path, &host).unwrap_or_else(|problem| (None, vec![problem]));
            if !self.json {
                problems.iter().for_each(|problem| eprintln!("{problem}\n"));
                let host = fitted.map(|game| format!(" ({})", game.info().name)).unwrap_or_default();
                writeln!(stdout(), "{}{host}: {}", path.display(), summary(&problems))?;
            }
            all.extend(problems);
        }
        if self.json {
            print_json(&all)?;
        }
        if errors(&all) == 0 { Ok(()) } else { Err(Failure::Reported) }
    }

    /// To find nothing is an error, or a wrong folder would pass.
    fn with_folders_opened(&self) -> Result<Vec<PathBuf>, Problem> {
        let mut files = Vec::new();
        for path in &self.files {
            files.extend(if path.is_dir() { brains_in_folder(path)? } else { vec![path.clone()] });
        }
        match files.is_empty() {
            true => {
                Err(Problem::new("there is no brain in this folder")
                    .in_file(&self.files[0].to_string_lossy()))
            }
            false => Ok(files),
        }
    }

    /// The game that a file was read for, and what is wrong with it.
    fn inspect(
        &self,
        path: &Path,
        host: &cunning_language::Host,
    ) -> Result<(Option<GameDescriptor>, Vec<Problem>), Problem> {
        let here = Vec::from_iter(std::env::current_dir());
        let folders = if self.folder.shipped { Vec::new() } else { project_folders(path, &here) };
        let checker = Checker { games: GAMES, host, folders: &folders, unsaved: &[] };
        let Checked { host, problems } = checker.check(&Source::read(path)?, self.folder.files_beside(path));
        Ok((host.game(), problems))
    }
}

fn errors(problems: &[Problem]) -> usize {
    problems.iter().filter(|problem| problem.severity == Severity::Error).count()
}

fn summary(problems: &[Problem]) -> String {
    let counts = [(errors(problems), "error"), (problems.len() - errors(problems), "warning")];
    let parts = counts.iter().filter(|count| count.0 > 0);
    let parts: Vec<_> =
        parts.map(|&(count, kind)| format!("{count} {kind}{}", if count == 1 { "" } else { "s" })).collect();
    if parts.is_empty() { "ok".to_owned() } else { parts.join(", ") }
}
