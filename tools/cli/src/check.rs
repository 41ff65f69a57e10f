use std::cmp::Reverse;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use cunning_catalog::GAMES;
use cunning_core::games::{Entry, Files};
use cunning_core::{Offer, Problem, Severity, Source};

use crate::failure::{Done, Failure, print_json};
use crate::host::Host;
use crate::run;

/// Find errors in brain and rules files, and warn of parts that can never run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning check --game brawler my/*.scxml my/brawler.toml")]
pub struct Check {
    /// The game whose facts, events and actions the files use [default: the one that fits, or none]
    #[arg(long, conflicts_with = "host")]
    game: Option<String>,
    #[command(flatten)]
    host: Host,
    /// Print the problems as one JSON array
    #[arg(long)]
    json: bool,
    /// Charts (.scxml), plans (.asl), reactions (.rsp), rules and weights (.toml), maps (.map), and data (.json)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

impl Check {
    pub fn run(&self) -> Done {
        let game = self.game.as_deref().map(|name| Entry::find(GAMES, name)).transpose()?;
        let (host, mut all) = (self.host.words()?, Vec::new());
        for path in &self.files {
            let (fitted, problems) =
                inspect(path, game, host.as_deref()).unwrap_or_else(|problem| (None, vec![problem]));
            if !self.json {
                problems.iter().for_each(|problem| eprintln!("{problem}\n"));
                let host = fitted.map(|game| format!(" ({})", game.info().name)).unwrap_or_default();
                writeln!(io::stdout(), "{}{host}: {}", path.display(), summary(&problems))?;
            }
            all.extend(problems);
        }
        if self.json {
            print_json(&all)?;
        }
        if errors(&all) == 0 { Ok(()) } else { Err(Failure::Reported) }
    }
}

/// With no game named, a file is read alone and as each game's, and the reading that gets furthest stands.
/// Counting errors would not do: an early one can hide the rest.
fn inspect(
    path: &Path,
    game: Option<Entry>,
    host: Option<&[Offer]>,
) -> Result<(Option<Entry>, Vec<Problem>), Problem> {
    let source = Source::read(path)?;
    let as_part_of = |game: Entry| Some((Some(game), game.inspect(&source, files_beside(path))?));
    let ships_it = |game: &Entry| {
        game.info().files.iter().any(|shipped| path.ends_with(shipped.0) && !shipped.0.ends_with(".scxml"))
    };
    let reading = match game.or_else(|| GAMES.iter().copied().find(ships_it)) {
        _ if host.is_some() => host
            .and_then(|host| cunning_debugger::hosted::inspect(&source, host))
            .map(|problems| (None, problems)),
        Some(game) => as_part_of(game),
        None => {
            let alone = run::inspect(&source).map(|problems| (None, problems));
            alone.into_iter().chain(GAMES.iter().copied().filter_map(as_part_of)).min_by_key(|reading| {
                (Reverse(first_bad_line(&reading.1)), errors(&reading.1), reading.1.len())
            })
        }
    };
    reading.ok_or_else(|| {
        let problem = Problem::new("this is not a kind of file that can be checked").in_file(source.name());
        problem
            .with_help("a chart ends in .scxml, plans in .asl, reactions in .rsp, rules and weights in .toml, a map in .map, and data in .json")
    })
}

/// The game's files in the folder that holds this one.
pub fn files_beside(path: &Path) -> Files {
    Files::in_folder(Path::new(".").join(path.parent().unwrap_or(path)))
}

fn first_bad_line(problems: &[Problem]) -> u32 {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    errors.map(|error| error.excerpt.as_ref().map_or(0, |excerpt| excerpt.line)).min().unwrap_or(u32::MAX)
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
