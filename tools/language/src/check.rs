//! Finds whose file a file is, and has the engines or the game say what is wrong with it.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use cunning_adaptive::Curve;
use cunning_core::games::{Files, GameDescriptor};
use cunning_core::{BrainKind, HostDeclaration, Problem, Severity, Source};
use cunning_debugger::{BrainTest, hosted};
use cunning_runtime::{Manifest, engine_for, file_kinds, is_brain, open_on_disk, with_used_files};

use crate::manifest::{self, kind_in_model};
use crate::programs::file_name;

/// A file that runs with no game is still taken for a game's if it has more of its words than this.
const WORDS_BY_CHANCE: usize = 3;

/// Whose words a file uses.
#[derive(Clone, Default)]
pub enum Host {
    /// Nobody's.
    #[default]
    None,
    /// A shipped game's.
    Game(GameDescriptor),
    /// A user's game's, with the manifest or the model that declares them if it is known.
    Kinds(Vec<BrainKind>, Option<Source>),
}

/// Checks brain and rules files.
pub struct Checker<'a> {
    /// The shipped games, one of which a file may turn out to be for.
    pub games: &'a [GameDescriptor],
    /// The host of every file. With [`Host::None`], it is found for each.
    pub host: &'a Host,
    /// Where to look for a manifest, nearest first, as [`project_folders`](crate::project_folders) gives them.
    pub folders: &'a [PathBuf],
    /// Texts that take the place of the files of their names.
    pub unsaved: &'a [Source],
}

/// What came of checking one file.
pub struct Checked {
    /// The host that it was read for.
    pub host: Host,
    /// Its errors and warnings, and those of the files that it names.
    pub problems: Vec<Problem>,
}

impl Host {
    /// The shipped game, if it is one.
    pub fn game(&self) -> Option<GameDescriptor> {
        if let Host::Game(game) = self { Some(*game) } else { None }
    }

    /// The words that a file of this name may use.
    pub fn words(&self, file: &str) -> Vec<HostDeclaration> {
        match self {
            Host::None => Vec::new(),
            Host::Game(game) => game.offers(&file_name(file).to_lowercase()),
            Host::Kinds(kinds, _) => match kinds.iter().find(|kind| kind.has_file(file)) {
                Some(kind) => kind.words.clone(),
                None => kinds
                    .iter()
                    .filter(|kind| kind.files.is_empty())
                    .flat_map(|kind| kind.words.clone())
                    .collect(),
            },
        }
    }
}

impl Checker<'_> {
    /// Checks a file that is named by its path. `files` are those beside it, for a shipped game to read.
    pub fn check(&self, source: &Source, files: Files) -> Checked {
        let own = std::slice::from_ref(source);
        if let Err(problem) = refuse_other_commands_file(source) {
            return Checked { host: Host::None, problems: vec![problem] };
        } else if source.span_of_key("points").is_ok() && source.span_of_key("option").is_ok() {
            return Checked { host: Host::None, problems: Curve::read(source).err().into_iter().collect() };
        }
        let names_files = self.host.game().is_none() && engine_for(source.name()).is_ok();
        let sources = if names_files { self.with_used_files(source) } else { Ok(own.to_vec()) };
        let checked = self.inspect(sources.as_deref().unwrap_or(own), files);
        let (host, problems) = checked.unwrap_or_else(|problem| (Host::None, vec![problem]));
        Checked { host, problems: sources.map_or_else(|problem| vec![problem], |_| problems) }
    }

    /// A brain's file, and after it all that it names.
    pub fn with_used_files(&self, source: &Source) -> Result<Vec<Source>, Problem> {
        self.gather(source, |_| {})
    }

    /// The same. `opened` hears of each file that is read, even if a later one fails.
    pub(crate) fn gather(
        &self,
        source: &Source,
        mut opened: impl FnMut(&Source),
    ) -> Result<Vec<Source>, Problem> {
        let own = std::slice::from_ref(source);
        let unsaved =
            |name: &str| self.unsaved.iter().find(|it| Path::new(it.name()) == Path::new(name)).cloned();
        with_used_files(own, |name| {
            unsaved(name).map_or_else(|| open_on_disk(own, name), Ok).inspect(&mut opened)
        })
    }

    fn inspect(&self, sources: &[Source], files: Files) -> Result<(Host, Vec<Problem>), Problem> {
        let source = &sources[0];
        let host = if let Host::None = self.host { self.declared_host(sources)? } else { self.host.clone() };
        let reading = match &host {
            Host::Kinds(kinds, _) => hosted::inspect(sources, kinds)
                .or_else(|| Some(vec![pass_over(source)?]))
                .map(|it| (host, it)),
            Host::Game(game) => game.inspect(source, files).map(|problems| (host, problems)),
            Host::None => {
                self.guess(sources, &files).map(|(game, it)| (game.map_or(Host::None, Host::Game), it))
            }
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

    /// The model in a tree's own files, or else a manifest in its folders.
    fn declared_host(&self, sources: &[Source]) -> Result<Host, Problem> {
        let source = &sources[0];
        // Groot2 saves a model of the game's nodes in each tree's file.
        let models = sources
            .iter()
            .filter(|it| it.text().contains("<TreeNodesModel"))
            .flat_map(kind_in_model)
            .flatten();
        let model = models.reduce(|all, next| BrainKind { words: [all.words, next.words].concat(), ..all });
        if let Some(model) = model.filter(|model| !model.words.is_empty()) {
            return Ok(Host::Kinds(vec![model], None));
        }
        let is_a_games =
            self.games.iter().any(|game| is_beside(game, source) && game.stands_for(source).is_some());
        if is_a_games || !is_brain(source) {
            return Ok(Host::None);
        }
        let found = manifest::find(source, self.folders, self.unsaved)?;
        Ok(found.map_or(Host::None, |(kinds, manifest)| Host::Kinds(kinds, Some(manifest))))
    }

    /// Reads a file as the game's whose file it stands for, or else whose words it uses most. Only between equals does the
    /// reading that gets furthest win: a slip on an early line says nothing of whose file it is.
    fn guess(&self, sources: &[Source], files: &Files) -> Option<Reading> {
        let source = &sources[0];
        let read = |game: &GameDescriptor| Some((Some(*game), game.inspect(source, files.clone())?));
        // A chart of the user's own game may well be called `enemy.scxml`.
        let is_its_file = |game: &&GameDescriptor| {
            game.stands_for(source).is_some_and(|name| !name.ends_with(".scxml") || is_beside(game, source))
        };
        if let Some(game) = self.games.iter().find(is_its_file) {
            return read(game);
        }
        let words: BTreeSet<&str> =
            source.text().split(|it: char| !it.is_alphanumeric() && it != '_').collect();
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
        let readings: Vec<Reading> = alone.into_iter().chain(self.games.iter().filter_map(read)).collect();
        let is_sound_in_a_game = |reading: &Reading| reading.0.is_some() && errors(&reading.1) == 0;
        let needs_a_game = readings.iter().all(|reading| reading.0.is_some() || errors(&reading.1) > 0);
        readings.into_iter().min_by_key(|reading| {
            let (is_settled, problems) = (needs_a_game && is_sound_in_a_game(reading), &reading.1);
            let is_near = reading.0.is_some_and(|game| is_beside(&game, source));
            (
                Reverse((is_settled, fit(reading), first_bad_line(problems))),
                errors(problems),
                problems.len(),
                !is_near,
            )
        })
    }
}

/// The game that a file was read for, and what is wrong with it.
type Reading = (Option<GameDescriptor>, Vec<Problem>);

/// Whether a game's rules are in a file's folder.
pub(crate) fn is_beside(game: &GameDescriptor, source: &Source) -> bool {
    Path::new(source.name()).with_file_name(game.info().rules_file).exists()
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

fn first_bad_line(problems: &[Problem]) -> u32 {
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error);
    errors.map(|error| error.excerpt.as_ref().map_or(0, |excerpt| excerpt.line)).min().unwrap_or(u32::MAX)
}

pub(crate) fn errors(problems: &[Problem]) -> usize {
    problems.iter().filter(|problem| problem.severity == Severity::Error).count()
}
