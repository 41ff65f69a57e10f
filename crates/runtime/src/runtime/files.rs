//! The brains that a runtime has loaded, and their edits.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use cunning_core::{Problem, Problems, Source};
use cunning_engine::{Output, ReloadReport};
use walkdir::{DirEntry, WalkDir};

use super::{Report, Runtime};
use crate::{CompiledBrain, engine_for, is_brain};

#[derive(Clone)]
pub(super) struct Loaded {
    pub brain: CompiledBrain,
    /// An index into the runtime's kinds.
    pub kind: usize,
}

pub(super) struct Folder {
    path: PathBuf,
    /// Each file as it was last read. An edit from the studio must not be undone by one that has not changed.
    read: BTreeMap<String, Result<Source, Problem>>,
}

/// The files that end as a brain's do, by their names within the folder. Hidden ones are passed over.
fn read_folder(path: &Path) -> Result<BTreeMap<String, Result<Source, Problem>>, Problem> {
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

impl<W: 'static> Runtime<W> {
    /// Loads every brain in a folder and below it, each under its name there, such as `guard.scxml`. Other TOML and
    /// CSV files are passed over, and so are files that are loaded already. After an error, none is loaded.
    pub fn load_folder(&mut self, path: impl AsRef<Path>) -> Result<(), Problems> {
        let (read, mut problems, mut brains) = (read_folder(path.as_ref())?, Vec::new(), Vec::new());
        for (name, source) in &read {
            if source.is_err() && !is_named_as_a_brain(name) {
                continue;
            }
            let is_another = |folder: &Folder| folder.read.get(name).is_some_and(|other| other != source);
            if self.has_file(name) && self.folders.iter().any(|it| it.path != path.as_ref() && is_another(it))
            {
                problems.push(Problem::new("another folder has a brain of this name").in_file(name));
            }
            let new = source
                .as_ref()
                .map(|source| (is_brain(source) && !self.has_file(source.name())).then_some(source));
            let compiled = new
                .map_err(|problem| problem.clone().into())
                .and_then(|new| new.map(|it| self.compile(std::slice::from_ref(it))).transpose());
            compiled.map_or_else(|found: Problems| problems.extend(found.0), |loaded| brains.extend(loaded));
        }
        if !problems.is_empty() {
            return Err(Problems(problems));
        }
        if !read.values().flatten().any(|source| self.has_file(source.name())) && brains.is_empty() {
            let problem = Problem::new("there is no brain in this folder")
                .in_file(&path.as_ref().display().to_string());
            return Err(problem.with_help(format!("a brain is {}", crate::file_kinds())).into());
        }
        brains.into_iter().for_each(|loaded| self.shelve(loaded));
        self.folders.push(Folder { path: path.as_ref().to_owned(), read });
        Ok(())
    }

    /// Loads one brain, under the name of its first file. Several files of plans make one agent, and several of
    /// reactions make centres that can link.
    pub fn load(&mut self, sources: &[Source]) -> Result<(), Problems> {
        let loaded = self.compile(sources)?;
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
        let edit = |old: &Source| if old.name() == source.name() { source.clone() } else { old.clone() };
        let users = self
            .brains
            .values()
            .filter(|it| it.brain.sources().iter().any(|old| old.name() == source.name()));
        let edited = users.map(|Loaded { brain, kind }| {
            let sources: Vec<Source> = brain.sources().iter().map(edit).collect();
            Ok(Loaded { brain: CompiledBrain::new(&sources, brain.words())?, kind: *kind })
        });
        let edited = edited.collect::<Result<Vec<_>, Problems>>();
        let edited = edited.inspect_err(|it| {
            self.recorder_mut().into_iter().for_each(|recorder| recorder.refuse(&source, true, it))
        })?;
        if edited.is_empty() {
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
            for (name, source) in read.into_iter().filter(|(name, source)| before.get(name) != Some(source)) {
                match source {
                    Ok(source) if self.has_file(&name) => self.reload_and_report(source, world),
                    Ok(source) if !is_brain(&source) => {}
                    Ok(source) => {
                        self.load(&[source]).unwrap_or_else(|problems| self.report_problems(&name, problems))
                    }
                    Err(_) if !self.has_file(&name) && !is_named_as_a_brain(&name) => {}
                    Err(problem) => self.report_problems(&name, problem.into()),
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

    fn compile(&self, sources: &[Source]) -> Result<Loaded, Problems> {
        let name = sources.first().map_or("", Source::name);
        let kind = self.kinds.iter().rposition(|kind| kind.described.has_file(name)).unwrap_or(0);
        Ok(Loaded { brain: CompiledBrain::new(sources, self.kinds[kind].vocabulary.words())?, kind })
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
