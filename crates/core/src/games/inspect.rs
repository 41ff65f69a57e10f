//! Checks one of a game's files as a match would load it.

use std::cell::LazyCell;
use std::path::Path;

use toml::Table;

use super::{Files, GameDescriptor, Setup};
use crate::{Problem, Severity, Source};

impl GameDescriptor {
    /// The errors and warnings in a file, or `None` if the game reads no such file. `files` are those beside it.
    ///
    /// What [`Playable::inspect`](super::Playable::inspect) passes is then tried in a match, so that the two cannot
    /// disagree. A rules file answers for every file that the match loads, and any other for the errors that it causes there.
    pub fn inspect(&self, source: &Source, mut files: Files) -> Option<Vec<Problem>> {
        files.shipped = self.info().files;
        let mut problems = (self.inspect)(source, files.clone())?;
        let is_map = Path::new(source.name()).extension().is_some_and(|it| it.eq_ignore_ascii_case("map"));
        let name = self.stands_for(source).or(is_map.then_some(source.name()));
        let Some(name) = name.filter(|_| problems.iter().all(|problem| problem.severity != Severity::Error))
        else {
            return Some(problems);
        };
        let mut without = Setup { files: files.clone(), ..Setup::default() };
        if let Some((_, text)) = self.info().files.iter().find(|file| file.0 == name) {
            without.files.insert(name, Source::new(name, text));
        }
        let is_the_cause = LazyCell::new(|| name == self.info().rules_file || self.start(without).is_ok());
        files.insert(name, source.clone());
        let setup = Setup { files, map: is_map.then(|| name.to_owned()), ..Setup::default() };
        let found = self.start(setup).map_or_else(|problems| problems.0, |playing| playing.warnings());
        let is_its_own = |problem: &Problem| match problem.file.as_deref() {
            Some(file) if file == name || file == source.name() => true,
            Some(_) => problem.severity == Severity::Error && *is_the_cause,
            None => true,
        };
        let new: Vec<_> = found.into_iter().filter(|it| is_its_own(it) && !problems.contains(it)).collect();
        problems.extend(new);
        Some(problems)
    }

    /// The shipped file that this one would replace: the one of its name or, for TOML, the one with most of its keys.
    pub fn stands_for(&self, source: &Source) -> Option<&'static str> {
        let (shipped, path) = (self.info().files, Path::new(source.name()));
        let has_its_keys = || {
            let own: Table = source.toml().ok()?;
            shipped.iter().filter(|file| file.0.ends_with(".toml")).find(|file| {
                let theirs: Table = file.1.parse().unwrap_or_default();
                2 * own.keys().filter(|key| theirs.contains_key(*key)).count() > own.len()
            })
        };
        let is_toml = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml"));
        let named = shipped.iter().find(|file| path.ends_with(file.0));
        named.or_else(|| is_toml.then(has_its_keys)?).map(|file| file.0)
    }
}
