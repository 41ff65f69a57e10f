//! A user's own game: a folder whose `cunning.toml` names a command that plays matches.

mod answer;
mod brains;
mod files;
mod group;
mod log;
mod manifest;
mod outline;
mod playing;
mod process;
mod rules;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

pub use answer::Answer;
use brains::SeatedBrain;
use cunning_core::games::split_brain;
use cunning_core::games::{Files, Setup};
use cunning_core::{Problem, Source};
use manifest::Manifest;
pub use outline::ProgramOutline;
use playing::Playing;
use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::digest::digest;
use crate::number::NumberOption;
use crate::toml_text;

/// A user's game. Its processes start when matches are asked for, and end when it is dropped.
pub struct Program {
    /// As the user wrote it.
    folder: PathBuf,
    pub(crate) absolute_folder: PathBuf,
    /// Changes with all that it is known to depend on: its manifest, its files, and any file that the command names.
    pub(crate) fingerprint: String,
    source: Source,
    manifest: Manifest,
    /// Those that go with every request.
    files: BTreeMap<String, Source>,
    rules: Option<Source>,
    playing: Playing,
}

#[derive(Serialize)]
struct Request<'a> {
    seed: u64,
    seats: Vec<SeatedBrain<'a>>,
    rules: rules::Rules,
    files: BTreeMap<&'a str, String>,
}

impl Program {
    /// The file that makes a folder a program's.
    pub const MANIFEST: &str = "cunning.toml";

    pub(crate) fn open(folder: &Path) -> Result<Program, Problem> {
        let folder: PathBuf = folder.components().collect();
        let path = folder.join(Program::MANIFEST);
        let absolute_folder = folder.canonicalize().ok().filter(|_| path.is_file()).ok_or_else(|| {
            Problem::new(format!("there is no file `{}`", path.display()))
                .with_help("a name with a slash, or `.`, is the folder of a game of your own")
        })?;
        let source = Source::read(path)?;
        let manifest = Manifest::read(&source)?;
        let files = files::read_sent(&folder, &manifest, &source)?;
        let rules = manifest.rules.as_ref().map(|name| files::read(&folder, name.get_ref(), name, &source));
        let rules = rules.transpose()?;
        let named =
            manifest.command.get_ref().iter().map(|word| folder.join(word)).filter(|path| path.is_file());
        let named: Vec<_> = named.map(|path| std::fs::read(path).ok().map(|bytes| xxh3_64(&bytes))).collect();
        let texts: Vec<_> = files.values().chain(&rules).chain([&source]).map(Source::text).collect();
        let fingerprint = digest(&(absolute_folder.to_string_lossy(), named, texts));
        Ok(Program {
            folder,
            absolute_folder,
            fingerprint,
            source,
            manifest,
            files,
            rules,
            playing: Playing::default(),
        })
    }

    /// The program and its arguments.
    pub fn command(&self) -> &[String] {
        self.manifest.command.get_ref()
    }

    /// The command and its folder, to show to the user.
    pub fn describe(&self) -> String {
        let command = self.command().join(" ");
        format!("`{}` in {}", log::printable(&command, usize::MAX), self.folder.display())
    }

    /// Reads a brain's file into the set-up if it is a path from the current folder, and gives its name for a seat.
    pub fn admit(&self, setup: &mut Setup, brain: &str) -> Result<String, Problem> {
        let (name, brain) = (split_brain(brain).0, brain.trim());
        SeatedBrain::parse(&self.manifest, brain, None)?;
        if self.manifest.brains_for(None).contains(&name) || !Path::new(name).is_file() {
            return Ok(brain.to_owned());
        }
        // One seat's file must not replace the program's own of that name for the others.
        let source = Source::read(name)?;
        let prefix =
            if self.files.get(name).is_some_and(|own| own.text() != source.text()) { "./" } else { "" };
        setup.files.insert(&format!("{prefix}{name}"), source);
        Ok(format!("{prefix}{brain}"))
    }

    pub(crate) fn name(&self) -> &str {
        self.manifest.name.get_ref()
    }

    pub(crate) fn seats(&self) -> Vec<&str> {
        self.manifest.seats.get_ref().iter().map(|seat| seat.name.get_ref().as_str()).collect()
    }

    pub(crate) fn rules_file(&self) -> Result<&str, Problem> {
        self.manifest.rules.as_ref().map(|name| name.get_ref().as_str()).ok_or_else(|| {
            (Problem::new(format!("{} has no rules to change", self.name())).in_file(self.source.name()))
                .with_help("name a TOML file of them, as in rules = \"rules.toml\"")
        })
    }

    pub(crate) fn number_options(&self, brain: &str) -> Result<(&str, Vec<NumberOption>), Problem> {
        let SeatedBrain { brain, given, .. } = SeatedBrain::parse(&self.manifest, brain, None)?;
        let options = self.manifest.options_of(brain).map(|(name, range)| NumberOption {
            name: name.to_owned(),
            least: range.min,
            most: range.max,
            is_given: given.contains(&name),
        });
        Ok((brain, options.collect()))
    }

    /// Adds its own files, but for those that something already stands in for.
    pub(crate) fn supply(&self, files: &mut Files) {
        let own = self.files.iter().map(|(name, source)| (name.as_str(), source));
        for (name, source) in self.rules_file().ok().zip(self.rules.as_ref()).into_iter().chain(own) {
            if opened(files, name).is_none() {
                files.insert(name, source.clone());
            }
        }
    }

    /// Fills the seats that are left, reads the files, and checks that a request can be made of it.
    pub(crate) fn complete(&self, mut setup: Setup) -> Result<Setup, Problem> {
        let seats = self.manifest.seats.get_ref();
        if setup.seats.len() > seats.len() {
            let message = format!("{} has {} seats, not {}", self.name(), seats.len(), setup.seats.len());
            return Err(Problem::new(message).with_help(format!("in order: {}", self.seats().join(", "))));
        }
        let defaults = seats[setup.seats.len()..].iter().map(|seat| seat.brains.get_ref()[0].to_string());
        setup.seats.extend(defaults);
        self.supply(&mut setup.files);
        for file in self.seated(&setup)?.into_iter().filter_map(|seat| seat.file) {
            if let Err(problem) = setup.files.open(&file) {
                let path = Some(self.folder.join(&file)).filter(|path| path.is_file()).ok_or(problem)?;
                setup.files.insert(&file, Source::read(path)?);
            }
        }
        self.request(&setup)?;
        Ok(setup)
    }

    fn seated(&self, setup: &Setup) -> Result<Vec<SeatedBrain<'_>>, Problem> {
        let seats = setup.seats.iter().take(self.seats().len()).enumerate();
        seats.map(|(seat, brain)| SeatedBrain::parse(&self.manifest, brain, Some(seat))).collect()
    }

    fn request(&self, setup: &Setup) -> Result<String, Problem> {
        let mut files: BTreeMap<_, _> =
            setup.files.opened().map(|it| (it.0, it.1.text().to_owned())).collect();
        let mut rules = rules::Rules::new();
        if self.rules.is_some() || !setup.set.is_empty() {
            let name = self.rules_file()?;
            let source = setup.files.clone().open(name)?;
            rules = rules::read(&source, &setup.set)?;
            files.remove(name);
            // If `files` asks for the rules' text too, that must agree with the values.
            if self.files.contains_key(name) {
                files.insert(name, toml_text::with_settings(&source, &setup.set)?.text().to_owned());
            }
        }
        let request = Request { seed: setup.seed.0, seats: self.seated(setup)?, rules, files };
        Ok(serde_json::to_string(&request).expect("every key is a string"))
    }
}

fn opened<'a>(files: &'a Files, name: &str) -> Option<&'a Source> {
    files.opened().find(|file| file.0 == name).map(|file| file.1)
}
