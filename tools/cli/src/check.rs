use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use cunning_adaptive::Curve;
use cunning_attach::Manifest;
use cunning_catalog::GAMES;
use cunning_core::games::{Files, GameDescriptor};
use cunning_core::{BrainKind, Problem, Severity, Source};
use cunning_debugger::{BrainTest, hosted};
use cunning_runtime::{engine_for, file_kinds, with_used_files_on_disk};

use crate::failure::{Done, Failure, print_json};
use crate::folder::Folder;
use crate::host::{Host, kinds_in_model};
use crate::output::stdout;

/// A file that runs with no game is still taken for a game's if it has more of its words than this.
const WORDS_BY_CHANCE: usize = 3;

/// Find errors in brain and rules files, and warn of parts that can never run
#[derive(clap::Args)]
#[command(after_help = "Example:\n  cunning check --game brawler my/*.scxml my/brawler.toml")]
pub struct Check {
    /// The game whose facts, events and actions the files use [default: the one that fits, or none]
    #[arg(long, conflicts_with = "host")]
    game: Option<String>,
    #[command(flatten)]
    host: Host,
    #[command(flatten)]
    folder: Folder,
    /// Print the problems as one JSON array
    #[arg(long)]
    json: bool,
    /// Charts (.scxml), trees (.xml), plans (.asl), reactions (.rsp), rules, weights and curves (.toml), maps (.map), cases (.csv) and data (.json)
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

/// The game that a file was read for, and what is wrong with it.
type Reading = (Option<GameDescriptor>, Vec<Problem>);

impl Check {
    pub fn run(&self) -> Done {
        let game = self.game.as_deref().map(|name| GameDescriptor::find(GAMES, name)).transpose()?;
        let (host, mut all) = (self.host.kinds()?, Vec::new());
        let gather = |path: &PathBuf| with_used_files_on_disk(&[Source::read(path)?]);
        let brains: Vec<Vec<Source>> =
            self.files.iter().flat_map(gather).filter(|files| files.len() > 1).collect();
        for path in &self.files {
            if let Some([outer, used @ ..]) = hosted::brain_with(&path.display().to_string(), &brains)
                && used.iter().any(|source| Path::new(source.name()) == path)
            {
                if !self.json {
                    writeln!(stdout(), "{}: checked with {}", path.display(), outer.name())?;
                }
                continue;
            }
            let (fitted, problems) =
                self.inspect(path, game, host.as_deref()).unwrap_or_else(|problem| (None, vec![problem]));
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

    fn inspect(
        &self,
        path: &Path,
        game: Option<GameDescriptor>,
        host: Option<&[BrainKind]>,
    ) -> Result<Reading, Problem> {
        let source = Source::read(path)?;
        refuse_other_commands_file(&source)?;
        if source.span_of_key("points").is_ok() && source.span_of_key("option").is_ok() {
            return Ok((None, Curve::read(&source).err().into_iter().collect()));
        }
        let files = self.folder.files_beside(path);
        let own = vec![source.clone()];
        let sources = if game.is_none() && engine_for(source.name()).is_ok() {
            with_used_files_on_disk(&own)?
        } else {
            own
        };
        // Groot2 saves a model of the game's nodes in each tree's file.
        let models = sources
            .iter()
            .filter(|it| it.text().contains("<TreeNodesModel"))
            .flat_map(kinds_in_model)
            .flatten();
        let model =
            models.flatten().reduce(|all, next| BrainKind { words: [all.words, next.words].concat(), ..all });
        let model = model.filter(|model| game.is_none() && !model.words.is_empty());
        let reading = match (host.or(model.as_ref().map(std::slice::from_ref)), game) {
            (Some(host), _) => hosted::inspect(&sources, host)
                .or_else(|| Some(vec![pass_over(&source)?]))
                .map(|it| (None, it)),
            (None, Some(game)) => game.inspect(&source, files).map(|problems| (Some(game), problems)),
            (None, None) => guess(&sources, &files),
        };
        reading.ok_or_else(|| {
            let problem =
                Problem::new("this is not a kind of file that can be checked").in_file(source.name());
            problem.with_help(format!(
                "it checks {}, and a game's rules (.toml), maps (.map) and data (.json)",
                file_kinds()
            ))
        })
    }
}

/// A game keeps other TOML and CSV files beside its brains, and they are no mistake.
fn pass_over(source: &Source) -> Option<Problem> {
    let message =
        format!("this does not look like {}, so it is not checked", engine_for(source.name()).ok()?.holds);
    let help = "if it is a brain, name it in the `files` of one of the manifest's kinds";
    Some(Problem::new(message).in_file(source.name()).with_help(help).into_warning())
}

/// These end as a game's files do, and would get that game's errors.
fn refuse_other_commands_file(source: &Source) -> Result<(), Problem> {
    let (kind, help) = if source.name().ends_with(BrainTest::ENDING) {
        ("a kept test", "run it with `cunning test`")
    } else if source.span_of_key("study.0").is_ok() {
        ("an experiment", "`cunning experiment` checks it before it plays a match")
    } else if Manifest::read(source).is_ok() {
        ("a manifest", "give it as --host, with the brains to check")
    } else {
        return Ok(());
    };
    Err(Problem::new(format!("this is {kind}, not a game's file")).in_file(source.name()).with_help(help))
}

/// Reads a file as the game's whose file it stands for, or else whose words it uses most. Only between equals does the
/// reading that gets furthest win: a slip on an early line says nothing of whose file it is.
fn guess(sources: &[Source], files: &Files) -> Option<Reading> {
    let source = &sources[0];
    let read = |game: &GameDescriptor| Some((Some(*game), game.inspect(source, files.clone())?));
    // A chart of the user's own game may well be called `enemy.scxml`.
    let is_its_file = |game: &&GameDescriptor| {
        game.stands_for(source).is_some_and(|name| {
            !name.ends_with(".scxml")
                || Path::new(source.name()).with_file_name(game.info().rules_file).exists()
        })
    };
    if let Some(game) = GAMES.iter().find(is_its_file) {
        return read(game);
    }
    let words: BTreeSet<&str> = source.text().split(|it: char| !it.is_alphanumeric() && it != '_').collect();
    let fit = |(game, problems): &Reading| match game {
        Some(game) => {
            let offers = game.offers(&source.name().to_lowercase());
            let known: BTreeSet<&str> = offers.iter().map(|it| it.name.trim_start_matches('.')).collect();
            known.intersection(&words).count()
        }
        None if errors(problems) == 0 => WORDS_BY_CHANCE,
        None => 0,
    };
    let alone = hosted::inspect(sources, &[]).map(|problems| (None, problems));
    let readings: Vec<Reading> = alone.into_iter().chain(GAMES.iter().filter_map(read)).collect();
    let is_sound_in_a_game = |reading: &Reading| reading.0.is_some() && errors(&reading.1) == 0;
    let needs_a_game = readings.iter().all(|reading| reading.0.is_some() || errors(&reading.1) > 0);
    readings.into_iter().min_by_key(|reading| {
        let (is_settled, problems) = (needs_a_game && is_sound_in_a_game(reading), &reading.1);
        (Reverse((is_settled, fit(reading), first_bad_line(problems))), errors(problems), problems.len())
    })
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
