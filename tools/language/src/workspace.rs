//! The files that an editor has open, among those on the disk.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use cunning_core::games::{Files, GameDescriptor};
use cunning_core::{HostDeclaration, Problem, Severity, Source};
use cunning_debugger::{BrainTest, hosted};
use cunning_runtime::{ENGINES, engine_for, is_brain};

use crate::check::{errors, is_beside};
use crate::language::Language;
use crate::languages::{rules, weights};
use crate::manifest::{self, files_in, is_project_file};
use crate::programs::{file_name, join_path};
use crate::{Analysis, Checked, Checker, FileEdit, Host, project_folders};

/// Of the files that are read for the sake of one, and their bytes.
const MOST_NEIGHBOURS: usize = 1000;
const MOST_BYTES: usize = 32 << 20;
/// Of those bytes, without maps and cases. An index may be a hundred times as large as its text.
const MOST_INDEXED: usize = 4 << 20;
/// What one search or one rename may read again of those files, by [`effort`].
const MOST_EFFORT: usize = 16 << 20;

/// Finds each open file's host and neighbours. A file is named by its whole path. It writes nothing, and runs nothing.
pub struct Workspace {
    games: &'static [GameDescriptor],
    roots: Vec<PathBuf>,
    host: Host,
    open: Vec<Source>,
    /// What each open file was last checked for. Guessing takes too long to do for each question.
    hosts: BTreeMap<String, Host>,
}

impl Workspace {
    /// `roots` are the folders that the editor was opened on. With [`Host::None`], each file's host is found.
    pub fn new(games: &'static [GameDescriptor], roots: Vec<PathBuf>, host: Host) -> Workspace {
        Workspace { games, roots, host, open: Vec::new(), hosts: BTreeMap::new() }
    }

    /// Has a text take the place of the file of its name, until that is closed.
    pub fn open(&mut self, source: Source) {
        self.open.retain(|other| other.name() != source.name());
        self.open.push(source);
    }

    /// Goes back to the file on the disk.
    pub fn close(&mut self, name: &str) {
        self.open.retain(|source| source.name() != name);
        self.hosts.remove(name);
    }

    /// The errors and warnings of an open file, as `cunning check` finds them. They may lie in the files that it names.
    /// Any TOML, XML or CSV that is not a brain or a game's has none.
    pub fn check(&mut self, source: &Source) -> Vec<Problem> {
        let Checked { host, problems } = self.check_among(source, &self.open);
        // A new file has no words to guess by, so it is offered those of the game whose folder it is in.
        let has_words = |game: &&GameDescriptor| {
            is_beside(game, source) && !Host::Game(**game).words(source.name()).is_empty()
        };
        let beside = self.games.iter().find(has_words).filter(|_| matches!(host, Host::None));
        self.hosts.insert(source.name().to_owned(), beside.map_or(host, |game| Host::Game(*game)));
        problems
    }

    /// For the questions about an open file. `None` if it is none of ours.
    pub fn analysis(&mut self, source: &Source) -> Option<Analysis> {
        if !self.hosts.contains_key(source.name()) {
            self.check(source);
        }
        let (host, (neighbours, passed_limit)) =
            (self.hosts.get(source.name())?, self.neighbours(source, &self.open));
        self.is_ours(source, &neighbours).then_some(())?;
        // Most files of one host have the same words, which are then kept once.
        let known = RefCell::new(Vec::<Arc<[HostDeclaration]>>::new());
        let words = |file: &str| {
            let (words, mut known) = (host.words(file), known.borrow_mut());
            let same = known.iter().find(|it| it[..] == words).cloned();
            same.unwrap_or_else(|| known.push_mut(words.into()).clone())
        };
        let manifest = if let Host::Kinds(_, manifest) = host { manifest.clone() } else { None };
        let analysis = Analysis::new(source, &neighbours, words, host.game()).with_manifest(manifest);
        Some(Analysis { passed_limit: passed_limit.or(analysis.passed_limit), ..analysis })
    }

    /// As [`Analysis::rename`], but it is also refused if it would add an error, as in a shipped file that is not here.
    pub fn rename(&mut self, source: &Source, at: usize, name: &str) -> Result<Vec<FileEdit>, Problem> {
        let analysis =
            self.analysis(source).ok_or_else(|| Problem::new("this is not a brain or a rules file"))?;
        let edits = analysis.rename(at, name)?;
        let unsaved: Vec<Source> =
            edits.iter().map(FileEdit::apply).chain(self.open.iter().cloned()).collect();
        // Each trial reads all the neighbours again, so among very many only the first files are tried.
        let each: usize = analysis.files.iter().map(|file| effort(&file.source)).sum();
        for (edit, edited) in edits.iter().zip(&unsaved).take(MOST_EFFORT.div_ceil(each)) {
            let after = self.check_among(edited, &unsaved).problems;
            if errors(&after) > 0 && errors(&self.check_among(&edit.source, &self.open).problems) == 0 {
                let first = after.into_iter().find(|problem| problem.severity == Severity::Error);
                let (message, file) =
                    first.map(|it| (it.message, it.file.unwrap_or_default())).unwrap_or_default();
                return Err(Problem::new(format!("the rename would leave an error in {file}: {message}")));
            }
        }
        Ok(edits)
    }

    fn check_among(&self, source: &Source, unsaved: &[Source]) -> Checked {
        let (neighbours, _) = self.neighbours(source, unsaved);
        let only = |problems| Checked { host: Host::None, problems };
        if source.text().len() as u64 > Source::MAX_BYTES && engine_for(source.name()).is_ok() {
            let message = format!("the file is larger than the limit of {} MiB", Source::MAX_BYTES >> 20);
            return only(vec![Problem::new(message).in_file(source.name())]);
        } else if !self.is_ours(source, &neighbours) || is_project_file(source) {
            return only(Vec::new());
        } else if is_projects_rules(source, &neighbours) {
            return only(
                source
                    .span_of_key("")
                    .err()
                    .map(|it| it.1)
                    .filter(|it| it.excerpt.is_some())
                    .into_iter()
                    .collect(),
            );
        }
        let folders = project_folders(Path::new(source.name()), &self.roots);
        let checker = Checker { games: self.games, host: &self.host, folders: &folders, unsaved };
        // A file that another names is checked as a part of that one, since it may make no sense alone.
        let own_name = file_name(source.name());
        let is_named = neighbours.iter().any(|other| other.text().contains(own_name));
        let spent = Cell::new(0);
        let users = neighbours.iter().filter(|it| is_named && may_name_a_file(it.text()));
        let gather = |user| checker.gather(user, |used| spent.update(|it| it + effort(used)));
        let gathered = users.take_while(|_| spent.get() < MOST_EFFORT).flat_map(gather);
        let brains: Vec<Vec<Source>> = gathered.collect();
        let outer = hosted::brain_with(source.name(), &brains).map_or(source, |files| &files[0]);
        let folder = Path::new(outer.name()).parent().unwrap_or(Path::new(""));
        let mut files = Files::in_folders(vec![folder.to_owned()], |_| {});
        for open in unsaved.iter().rev() {
            let below = Path::new(open.name()).strip_prefix(folder).ok().and_then(Path::to_str);
            below
                .into_iter()
                .flat_map(|name| [name, open.name()])
                .for_each(|name| files.insert(name, open.clone()));
        }
        let mut checked = checker.check(outer, files);
        for file in checked.problems.iter_mut().filter_map(|problem| problem.file.as_mut()) {
            *file = folder.join(&file).display().to_string();
        }
        let is_own_game =
            neighbours.iter().any(is_project_file) && !self.games.iter().any(|game| is_beside(game, source));
        if is_own_game && !matches!(checked.host, Host::Kinds(..)) && matches!(self.host, Host::None) {
            return without_manifest(source, checker.with_used_files(outer), checked);
        }
        checked
    }

    /// Whether a file is for Cunning. Much that ends in `.toml`, `.xml` or `.csv` is not.
    fn is_ours(&self, source: &Source, neighbours: &[Source]) -> bool {
        let is_named = || {
            neighbours.iter().any(|other| {
                is_brain(other)
                    && !other.name().ends_with(".toml")
                    && other.text().contains(&format!("{}\"", file_name(source.name())))
            })
        };
        let is_shipped = |game: &GameDescriptor| {
            game.info().files.iter().any(|file| Path::new(source.name()).ends_with(file.0))
        };
        match Language::of(source, None) {
            _ if source.name().ends_with(BrainTest::ENDING) => false,
            Some(Language::Weights | Language::Rules) => {
                is_project_file(source)
                    || is_projects_rules(source, neighbours)
                    || self.games.iter().any(|game| rules::shipped(source, *game).is_some())
                    || is_brain(source) && (weights::has_telling_key(source) || is_named())
            }
            Some(_) => {
                is_brain(source)
                    || is_named()
                    || source.text().contains("BTCPP_format") && !source.text().contains("<TreeNodesModel")
            }
            None => self.games.iter().any(|game| is_shipped(game) && is_beside(game, source)),
        }
    }

    /// The files that may name this one, which are in its folder or above, and all that any of them names. With them
    /// comes the limit for which some were left out, if any were.
    fn neighbours(&self, source: &Source, unsaved: &[Source]) -> (Vec<Source>, Option<String>) {
        let folders = project_folders(Path::new(source.name()), &self.roots);
        let is_wanted = |name: &str| engine_for(name).is_ok() || name.ends_with(".map");
        let is_near = |path: &PathBuf| folders.iter().any(|folder| path.parent() == Some(folder));
        let not_yet_saved = unsaved
            .iter()
            .filter(|it| is_wanted(it.name()))
            .map(|it| PathBuf::from(it.name()))
            .filter(is_near);
        let mut waiting: Vec<PathBuf> =
            not_yet_saved.chain(folders.iter().flat_map(|it| files_in(it, is_wanted))).collect();
        waiting.reverse();
        // Two links to one file must not both be edited.
        let real = |path: &Path| path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let (mut seen, mut bytes, mut indexed) = (BTreeSet::from([real(Path::new(source.name()))]), 0, 0);
        let (mut found, mut next) = (Vec::new(), Some(source.clone()));
        let top = folders.last().map(|top| real(top)).unwrap_or_default();
        let may_lead_further = |from: &Source| match is_near(&from.name().into()) {
            true => from.text().lines().any(|line| line.contains(['/', '\\']) && may_name_a_file(line)),
            false => may_name_a_file(from.text()),
        };
        loop {
            if let Some((from, language)) = next
                .as_ref()
                .filter(|it| may_lead_further(it))
                .and_then(|from| Some((from, Language::of(from, None)?)))
            {
                let links = language
                    .index(from, &[])
                    .links
                    .into_iter()
                    .filter(|link| link.path.contains(['/', '\\']) || !is_near(&from.name().into()));
                waiting.extend(
                    links
                        .map(|link| PathBuf::from(join_path(from.name(), &link.path)))
                        .filter(|path| real(path).starts_with(&top)),
                );
            }
            let Some(path) = waiting.pop() else { return (found, None) };
            next = seen.insert(real(&path)).then(|| manifest::read(&path, unsaved)).flatten();
            // A game keeps much other XML and CSV, such as its levels.
            next.take_if(|it| {
                matches!(Language::of(it, None), Some(Language::Tree | Language::Cases)) && !is_brain(it)
            });
            let Some(next) = &next else { continue };
            bytes += next.text().len();
            indexed += if is_indexed(next) { next.text().len() } else { 0 };
            let limit = if found.len() == MOST_NEIGHBOURS {
                format!("{MOST_NEIGHBOURS} files")
            } else if bytes > MOST_BYTES {
                format!("{} MiB", MOST_BYTES >> 20)
            } else if indexed > MOST_INDEXED {
                format!("{} MiB of brains and rules", MOST_INDEXED >> 20)
            } else {
                found.push(next.clone());
                continue;
            };
            return (found, Some(limit));
        }
    }
}

/// Of a map nothing is indexed, and of cases little.
fn is_indexed(source: &Source) -> bool {
    engine_for(source.name()).is_ok_and(|engine| engine.extension != "csv")
}

/// The work of reading a file, in bytes of a brain. To open one costs as much as some thousands.
fn effort(source: &Source) -> usize {
    (source.text().len() / if is_indexed(source) { 1 } else { 16 }).max(4096)
}

/// Spares most files from being indexed for their links.
fn may_name_a_file(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    ENGINES
        .iter()
        .map(|engine| engine.extension)
        .chain(["map"])
        .any(|ending| text.contains(&format!(".{ending}")))
}

/// Whether a `cunning.toml` gives this file as its game's rules, which only that game can judge.
fn is_projects_rules(source: &Source, neighbours: &[Source]) -> bool {
    let mut named = neighbours
        .iter()
        .filter(|it| is_project_file(it))
        .filter_map(|it| manifest::named_by(it, "rules")?.1);
    named.any(|name| Path::new(&name) == Path::new(source.name()))
}

/// A user's own game is not one of the shipped ones, however many words they share.
fn without_manifest(source: &Source, sources: Result<Vec<Source>, Problem>, checked: Checked) -> Checked {
    let alone =
        || sources.map_or_else(|problem| vec![problem], |it| hosted::inspect(&it, &[]).unwrap_or_default());
    let mut problems = if checked.host.game().is_some() { alone() } else { checked.problems };
    if errors(&problems) > 0 {
        let problem = Problem::new("no manifest was found for this file, so the game's words are not known");
        let help =
            "write the game's manifest to tests/manifest.json, or give its path as `host` in cunning.toml";
        problems.insert(0, problem.in_file(source.name()).with_help(help).into_warning());
    }
    Checked { host: Host::None, problems }
}
