//! The brains that a runtime has loaded, and their edits.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use cunning_core::{Problem, Problems, Source};
use cunning_engine::{Output, ReloadReport};
use walkdir::{DirEntry, WalkDir};

use super::{Report, Runtime};
use crate::used_files::{find, missing, named_by};
use crate::{CompiledBrain, engine_for, is_brain, with_used_files};

#[derive(Clone)]
pub(super) struct Loaded {
    pub brain: CompiledBrain,
    /// An index into the runtime's kinds.
    pub kind: usize,
}

/// By their names.
type ReadFiles = BTreeMap<String, Result<Source, Problem>>;

pub(super) struct Folder {
    path: PathBuf,
    /// Each file as it was last read. An edit from the studio must not be undone by one that has not changed.
    read: ReadFiles,
}

/// The files that end as a brain's do, by their names within the folder. Hidden ones are passed over.
fn read_folder(path: &Path) -> Result<ReadFiles, Problem> {
    let is_shown =
        |entry: &DirEntry| entry.depth() == 0 || !entry.file_name().to_string_lossy().starts_with('.');
    let mut files = BTreeMap::new();
    for entry in WalkDir::new(path).into_iter().filter_entry(is_shown) {
        let entry = entry.map_err(|error| Problem::new(format!("cannot read the folder: {error}")))?;
        let parts = entry.path().strip_prefix(path).into_iter().flatten().map(|part| part.to_string_lossy());
        let name = parts.collect::<Vec<_>>().join("/");
        if engine_for(&name).is_ok() && !entry.path().is_dir() {
            let source =
                Source::read(entry.path()).map(|it| it.renamed(&name)).map_err(|it| it.in_file(&name));
            files.insert(name, source);
        }
    }
    Ok(files)
}

/// A TOML or CSV file that cannot be read is no mistake in a brain, unless its name says that it is one.
fn is_named_as_a_brain(name: &str) -> bool {
    engine_for(name).is_ok_and(|engine| name.to_lowercase().ends_with(engine.own_ending))
}

/// The files that [`Runtime::load_folder`] takes for brains, with any that it would refuse as unreadable.
pub fn brains_in_folder(path: &Path) -> Result<Vec<PathBuf>, Problem> {
    let files = read_folder(path)?.into_iter();
    let brains =
        files.filter(|(name, source)| source.as_ref().map_or_else(|_| is_named_as_a_brain(name), is_brain));
    Ok(brains.map(|(name, _)| path.join(name)).collect())
}

/// The names of the files that any of these include or run.
fn used_files<'a>(files: impl Iterator<Item = &'a Result<Source, Problem>>) -> BTreeSet<String> {
    let top = Source::new("", "");
    let sources = files.flatten().filter_map(|source| Some((engine_for(source.name()).ok()?, source)));
    sources.flat_map(|(engine, source)| named_by(engine, &top, source)).collect()
}

impl<W: 'static> Runtime<W> {
    /// Loads every brain in a folder and below it, each under its name there, such as `guard.scxml`. Other TOML and
    /// CSV files are passed over, and so are files that are loaded already. After an error, none is loaded.
    pub fn load_folder(&mut self, path: impl AsRef<Path>) -> Result<(), Problems> {
        let (read, mut problems) = (read_folder(path.as_ref())?, Vec::new());
        for (name, source) in read.iter().filter(|(name, source)| source.is_ok() || is_named_as_a_brain(name))
        {
            let is_another = |folder: &Folder| folder.read.get(name).is_some_and(|other| other != source);
            if self.has_file(name) && self.folders.iter().any(|it| it.path != path.as_ref() && is_another(it))
            {
                problems.push(Problem::new("another folder has a brain of this name").in_file(name));
            }
            problems.extend(source.as_ref().err().cloned());
        }
        let compiled = self.compile_all(&read).map_err(|found| problems.extend(found.0));
        let brains = compiled.ok().filter(|_| problems.is_empty()).ok_or(Problems(problems))?;
        if !read.values().flatten().any(|source| self.has_file(source.name())) && brains.is_empty() {
            let problem = Problem::new("there is no brain in this folder")
                .in_file(&path.as_ref().display().to_string());
            return Err(problem.with_help(format!("a brain is {}", crate::file_kinds())).into());
        }
        brains.into_iter().for_each(|loaded| self.shelve(loaded));
        self.folders.push(Folder { path: path.as_ref().to_owned(), read });
        Ok(())
    }

    /// Loads every brain among these files, as if they were a folder's. They may name one another, in any order.
    pub fn load_all(&mut self, sources: impl IntoIterator<Item = Source>) -> Result<(), Problems> {
        let read = sources.into_iter().map(|source| (source.name().to_owned(), Ok(source))).collect();
        self.compile_all(&read).map(|brains| brains.into_iter().for_each(|loaded| self.shelve(loaded)))
    }

    /// Loads one brain, under the name of its first file. Several files of plans make one agent, and several of
    /// reactions make centres that can link. A file that it includes or runs is given after it, or loaded before.
    pub fn load(&mut self, sources: &[Source]) -> Result<(), Problems> {
        let loaded = self.compile(sources, &ReadFiles::new())?;
        if self.brains.contains_key(loaded.brain.name()) {
            let problem = Problem::new("this file is loaded already").in_file(loaded.brain.name());
            return Err(problem.with_help("`reload` takes up another version").into());
        }
        self.shelve(loaded);
        Ok(())
    }

    /// Takes up another version of a file that is loaded. Agents keep what still fits, and those that a fault had
    /// stopped start afresh. A file with a mistake changes nothing.
    pub fn reload(&mut self, source: Source, world: &mut W) -> Result<ReloadReport, Problems> {
        // Two files that use each other's names may be sound only when both are edited.
        let waiting: Vec<Source> =
            self.refused.values().filter(|it| it.name() != source.name()).cloned().collect();
        let together = || self.edited(&[std::slice::from_ref(&source), &waiting].concat());
        let edited =
            self.edited(std::slice::from_ref(&source)).or_else(|alone| together().map_err(|_| alone));
        self.refused.insert(source.name().to_owned(), source.clone());
        let edited = edited.inspect_err(|it| {
            self.recorder_mut().into_iter().for_each(|recorder| recorder.refuse(&source, true, it))
        })?;
        let is_taken_up = |edit: &Source| edited.iter().any(|loaded| loaded.brain.sources().contains(edit));
        self.refused.retain(|_, edit| *edit != source && !is_taken_up(edit));
        if !self.has_file(source.name()) {
            return Err(self.unknown(source.name()).into());
        }
        let mut report = ReloadReport::default();
        for loaded in edited {
            let brain = loaded.brain.clone();
            self.shelve(loaded);
            for place in 0..self.characters.len() {
                let seats =
                    self.characters[place].iter().flat_map(|character| character.brains.iter().enumerate());
                let users: Vec<usize> = seats
                    .filter(|seat| seat.1.runner.brain().name() == brain.name())
                    .map(|it| it.0)
                    .collect();
                for index in users {
                    report.merge(
                        self.call((place, index), world, |runner, context| runner.reload(&brain, context)),
                    );
                    self.pass_on(place);
                }
            }
        }
        self.flush_recording();
        Ok(report)
    }

    /// Reads the loaded folders again, and takes up the files that are new or have changed. The next step returns
    /// what came of each. It reads every brain file, so call it about once a second, or at the press of a key.
    pub fn reload_folders(&mut self, world: &mut W) {
        for index in 0..self.folders.len() {
            let read = match read_folder(&self.folders[index].path) {
                Ok(read) => read,
                Err(problem) => {
                    self.report_on_file("", Output::Problem(problem));
                    continue;
                }
            };
            let before = std::mem::replace(&mut self.folders[index].read, read.clone());
            let is_changed = |(name, source): &(&String, &_)| before.get(*name) != Some(source);
            let (used, has_more) =
                (used_files(read.iter().filter(is_changed).map(|it| it.1)), read.len() > before.len());
            // An edit may have been refused for want of a file that is here now.
            for (name, source) in read
                .iter()
                .filter(|it| is_changed(it) || has_more && self.refused.contains_key(it.0))
                .collect::<Vec<_>>()
            {
                match source.clone() {
                    Ok(source) if self.has_file(name) => self.reload_and_report(source, world),
                    Ok(source) if !is_brain(&source) || used.contains(name) => {}
                    Ok(source) => {
                        self.load(&[source]).unwrap_or_else(|problems| self.report_problems(name, problems))
                    }
                    Err(_) if !self.has_file(name) && !is_named_as_a_brain(name) => {}
                    Err(problem) => self.report_problems(name, problem.into()),
                }
            }
        }
    }

    pub(super) fn reload_and_report(&mut self, source: Source, world: &mut W) {
        let name = source.name().to_owned();
        match self.reload(source, world) {
            Ok(report) => self.report_on_file(&name, Output::Reloaded(name.clone(), report)),
            Err(problems) => self.report_problems(&name, problems),
        }
    }

    /// A file that another brain uses is compiled as a brain of its own only when an agent is given it.
    pub(super) fn load_if_used(&mut self, file: &str) -> Result<(), Problem> {
        match (!self.brains.contains_key(file)).then(|| self.known(file).ok()).flatten().filter(is_brain) {
            Some(source) => self.load(&[source]).map_err(|mut problems| problems.0.swap_remove(0)),
            None => Ok(()),
        }
    }

    pub(super) fn loaded(&self, file: &str) -> Result<&Loaded, Problem> {
        self.brains.get(file).ok_or_else(|| self.unknown(file))
    }

    fn unknown(&self, file: &str) -> Problem {
        if let Some(Err(unread)) = self.folders.iter().find_map(|folder| folder.read.get(file)) {
            return unread.clone();
        }
        let problem = Problem::new(format!("no brain `{file}` is loaded"));
        match engine_for(file).ok().filter(|_| self.folders.iter().any(|it| it.read.contains_key(file))) {
            Some(engine) if !self.has_file(file) => problem
                .with_help(format!("it does not look like {}; `load` it by itself to see why", engine.holds)),
            _ => problem.suggesting(file, self.brains.keys()),
        }
    }

    fn has_file(&self, name: &str) -> bool {
        self.brains.values().any(|loaded| loaded.brain.sources().iter().any(|source| source.name() == name))
    }

    /// A file as the loaded brains have it, or else as a folder does.
    fn known(&self, name: &str) -> Result<Source, Problem> {
        let mut loaded = self.brains.values().flat_map(|loaded| loaded.brain.sources());
        let in_a_folder = || self.folders.iter().find_map(|folder| folder.read.get(name).cloned());
        loaded
            .find(|it| it.name() == name)
            .cloned()
            .map(Ok)
            .or_else(in_a_folder)
            .unwrap_or_else(|| Err(missing(name)))
    }

    /// The files that it names may also be among `others`.
    fn compile(&self, sources: &[Source], others: &ReadFiles) -> Result<Loaded, Problems> {
        let name = sources.first().map_or("", Source::name);
        let kind = self.kinds.iter().rposition(|kind| kind.described.has_file(name)).unwrap_or(0);
        let (first, given) = sources.split_at(sources.len().min(1));
        let open = |name: &str| {
            find(name, given).or_else(|_| others.get(name).cloned().unwrap_or_else(|| self.known(name)))
        };
        let mut all = with_used_files(first, open)?;
        let joined: Vec<Source> = given.iter().filter(|it| !all.contains(it)).cloned().collect();
        if !joined.is_empty() {
            all = with_used_files(&[first, &joined].concat(), open)?;
        }
        Ok(Loaded { brain: CompiledBrain::new(&all, self.kinds[kind].vocabulary.words())?, kind })
    }

    /// The brains among some files that are neither loaded nor used by another.
    fn compile_all(&self, files: &ReadFiles) -> Result<Vec<Loaded>, Problems> {
        let (used, mut brains, mut problems) = (used_files(files.values()), Vec::<Loaded>::new(), Vec::new());
        let new = files.values().flatten().filter(|source| is_brain(source) && !self.has_file(source.name()));
        let (inner, outer): (Vec<_>, Vec<_>) = new.partition(|source| used.contains(source.name()));
        // One that is used, but by none of those, is in a circle.
        for (source, is_used) in
            outer.into_iter().map(|it| (it, false)).chain(inner.into_iter().map(|it| (it, true)))
        {
            if !is_used || problems.is_empty() && brains.iter().all(|it| !it.brain.sources().contains(source))
            {
                let compiled = self.compile(std::slice::from_ref(source), files);
                compiled.map_or_else(|found| problems.extend(found.0), |loaded| brains.push(loaded));
            }
        }
        if problems.is_empty() { Ok(brains) } else { Err(Problems(problems)) }
    }

    /// The brains that have any of these files, compiled with them.
    fn edited(&self, edits: &[Source]) -> Result<Vec<Loaded>, Problems> {
        let has_one = |it: &&Loaded| edits.iter().any(|edit| find(edit.name(), it.brain.sources()).is_ok());
        let edit = |Loaded { brain, kind }: &Loaded| {
            let open = |name: &str| {
                find(name, edits.iter().chain(brain.sources())).or_else(|_| self.known(name)).ok()
            };
            Ok(Loaded { brain: brain.with_edits(open)?, kind: *kind })
        };
        self.brains.values().filter(has_one).map(edit).collect()
    }

    fn shelve(&mut self, loaded: Loaded) {
        self.recorder_mut().into_iter().for_each(|recorder| recorder.offer(&loaded.brain));
        self.report_problems(loaded.brain.name(), Problems(loaded.brain.warnings().to_vec()));
        self.brains.insert(loaded.brain.name().to_owned(), loaded);
    }

    fn report_problems(&mut self, file: &str, problems: Problems) {
        problems.0.into_iter().for_each(|problem| self.report_on_file(file, Output::Problem(problem)));
    }

    pub(super) fn report_on_file(&mut self, file: &str, output: Output) {
        self.reports.push(Report { agent: None, about: file.into(), output });
    }
}
